//! What a seed puts in a scene.

use super::terrain::{Model, SIZE, square};
use crate::game::Way;
use bevy::prelude::*;
use bevy_wayline::{Formation, prelude::*};
use fastrand::Rng;
use std::collections::HashSet;

/// The map is parted here, or just beyond.
const PARTING: i32 = 14;

#[derive(Clone, Copy)]
pub enum Cast {
    All(Way),
    Mixed,
}

pub struct Role {
    /// Its lowest cell.
    pub start: IVec2,
    pub goal: IVec2,
    pub side: i32,
    pub speed: f32,
    pub way: Way,
}

#[derive(Debug)]
pub enum Orders {
    EachAlone,
    Together(Option<Formation>),
}

/// Something that happens during the walk, to the unit with this number.
#[derive(Clone, Copy, Debug)]
pub enum Incident {
    Pause(usize),
    Resume(usize),
    Building { on: usize, side: i32 },
    Save,
}

pub struct Plan {
    pub model: Model,
    pub moves: Moves,
    pub doors: Vec<IVec2>,
    pub has_fog: bool,
    pub roles: Vec<Role>,
    /// Enemies that hold their ground.
    pub sentries: Vec<(IVec2, Way)>,
    pub orders: Orders,
    /// By tick.
    pub incidents: Vec<(u32, Incident)>,
}

fn any_cell(rng: &mut Rng) -> IVec2 {
    IVec2::new(rng.i32(1..SIZE.x - 1), rng.i32(1..SIZE.y - 1))
}

fn any_way(rng: &mut Rng) -> Way {
    if rng.bool() { Way::OnCells } else { Way::Freely }
}

/// Returns the doors.
fn part(model: &mut Model, rng: &mut Rng) -> Vec<IVec2> {
    let gap = rng.i32(1..SIZE.y - 4);
    let (in_gap, beside): (Vec<IVec2>, Vec<IVec2>) =
        (0..SIZE.y).map(|y| IVec2::new(PARTING, y)).partition(|cell| (gap..gap + 3).contains(&cell.y));
    let over = |&cell: &IVec2| (cell, cell + IVec2::X);
    match rng.u8(..7) {
        0 => {}
        1 => model.walls.extend(beside),
        2 => {
            model.walls.extend(beside);
            return in_gap;
        }
        3 => model.walls.extend(beside.into_iter().chain(in_gap)),
        4 => model.barred.extend(beside.iter().map(over).flat_map(|(a, b)| [(a, b), (b, a)])),
        5 => model.barred.extend(beside.iter().map(over)),
        _ => model.barred.extend(beside.iter().chain(&in_gap).map(over).map(|(a, b)| (b, a))),
    }
    Vec::new()
}

impl Plan {
    pub fn new(seed: u64) -> Self {
        let (rng, mut model) = (&mut Rng::with_seed(seed), Model::default());
        let doors = part(&mut model, rng);
        for _ in 0..rng.u8(..14) {
            model.walls.extend(Some(any_cell(rng)).filter(|cell| (cell.x - PARTING).abs() > 3));
        }
        // Nothing is put right beside a link's end or a sentry, or in the gap.
        let mut taken: HashSet<IVec2> = (0..SIZE.y).map(|y| IVec2::new(PARTING, y)).collect();
        let mut take = |model: &Model, rng: &mut Rng, side: i32, margin: i32| loop {
            let cell = any_cell(rng);
            let round = || square(cell - margin, side + 2 * margin);
            if model.fits(cell, side) && round().all(|cell| !taken.contains(&cell) && model.is_open(cell)) {
                taken.extend(round());
                break cell;
            }
        };
        if rng.u8(..4) == 0 {
            let [a, b] = [(); 2].map(|()| take(&model, rng, 2, 1));
            model.links.extend([(a, b), (b, a)]);
        }
        let sentries = (0..rng.u8(..4)).map(|_| (take(&model, rng, 1, 1), any_way(rng))).collect();
        let formation = [Formation::square(), Formation::line(), Formation::wedge()][rng.usize(..3)].clone();
        let orders = match rng.u8(..5) {
            0 | 1 => Orders::EachAlone,
            2 => Orders::Together(None),
            3 => Orders::Together(Some(formation)),
            _ => Orders::Together(Some(formation.keeping_pace())),
        };
        let (has_large, rally) = (rng.u8(..3) == 0, take(&model, rng, 2, 0));
        let role = |number: usize| {
            let side = if has_large && number < 2 { 2 } else { 1 };
            let start = take(&model, rng, side, 0);
            let goal = if matches!(orders, Orders::EachAlone) { take(&model, rng, side, 0) } else { rally };
            Role { start, goal, side, speed: 3.0 + rng.u8(..3) as f32, way: any_way(rng) }
        };
        let roles: Vec<Role> = (0..2 + seed as usize % 11).map(role).collect();
        let mut incidents = Vec::new();
        if rng.u8(..3) == 0 {
            let (tick, unit) = (rng.u32(..100), rng.usize(..roles.len()));
            incidents.extend([(tick, Incident::Pause(unit)), (tick + rng.u32(1..120), Incident::Resume(unit))]);
        }
        if rng.u8(..3) == 0 {
            incidents.push((rng.u32(..300), Incident::Building { on: rng.usize(..roles.len()), side: rng.i32(1..5) }));
        }
        if rng.u8(..3) == 0 {
            incidents.push((rng.u32(..300), Incident::Save));
        }
        let moves = if rng.u8(..3) == 0 { Moves::Four } else { Moves::Eight };
        Self { model, moves, doors, has_fog: rng.u8(..4) == 0, roles, sentries, orders, incidents }
    }

    pub fn has_building(&self) -> bool {
        self.incidents.iter().any(|(_, incident)| matches!(incident, Incident::Building { .. }))
    }

    /// Where a building goes up, and what is seen first, depend on where units happen to be.
    pub fn depends_on_timing(&self) -> bool {
        self.has_building() || (self.has_fog && !(self.model.links.is_empty() && self.model.barred.is_empty()))
    }
}
