//! A player that sees what a person sees, and gives the same orders.

use super::{
    Board, Manoeuvre, Order, Seat,
    rules::{RANGE, is_at_beacon},
};
use bevy::prelude::*;
use bevy_wayline::{prelude::*, wayline::Pathfinder};
use std::time::Duration;

/// About as often as a person gets round to each beacon.
const THINKING: Duration = Duration::from_secs(4);
/// Going this many cells farther weighs as much as needing one more unit.
const CELLS_FOR_A_UNIT: f32 = 12.0;

/// Plays one seat.
#[derive(Component)]
pub struct Bot {
    pause: Timer,
    rng: fastrand::Rng,
    finder: Pathfinder,
}

fn distance(a: UVec2, b: UVec2) -> f32 {
    a.as_vec2().distance(b.as_vec2())
}

impl Bot {
    /// Bots with one seed play alike.
    pub fn new(seed: u64) -> Self {
        Self { pause: Timer::default(), rng: fastrand::Rng::with_seed(seed), finder: Pathfinder::default() }
    }

    /// The orders that it gives after so much more time. Mostly there are none.
    pub fn think(&mut self, board: &Board, seat: Seat, delta: Duration) -> Vec<Order> {
        let Some(arena) = board.arena_in_play() else { return Vec::new() };
        if !self.pause.tick(delta).is_finished() {
            return Vec::new();
        }
        self.pause = Timer::new(THINKING.mul_f32(0.75 + self.rng.f32() / 2.0), TimerMode::Once);
        let mut orders = self.deploy(board, seat);
        orders.extend(self.obstruct(board, seat, arena.grid()).map(Order::Barricade));
        orders
    }

    /// Just after it has thought, has those at one of its beacons fire at a rival who is in range of that.
    pub(crate) fn defend(&mut self, board: &Board, seat: Seat) -> Option<Manoeuvre> {
        board.arena_in_play().filter(|_| self.pause.elapsed().is_zero())?;
        let held: Vec<_> = board.beacons().filter(|&(_, holder)| holder == Some(seat)).collect();
        let (beacon, _) = self.rng.choice(held)?;
        let (target, ..) =
            board.soldiers().find(|&(_, side, cell)| side != seat && distance(cell, beacon) <= *RANGE.end())?;
        let guards = board.soldiers().filter(|&(_, side, cell)| side == seat && is_at_beacon(cell, beacon));
        Some(Manoeuvre::Engage { units: guards.map(|(unit, ..)| unit).collect(), target })
    }

    /// Outnumbers the others at the cheapest beacons first, and sends those left over to the dearest that it took on.
    fn deploy(&mut self, board: &Board, seat: Seat) -> Vec<Order> {
        let own = board.soldiers().filter(|&(_, owner, _)| owner == seat);
        let mut free: Vec<(Entity, UVec2)> = own.map(|(unit, _, cell)| (unit, cell)).collect();
        let assess = |(beacon, _)| {
            let present = |side| board.soldiers().filter(|&(_, of, at)| of == side && is_at_beacon(at, beacon)).count();
            let rivals = board.players().map(|(side, ..)| side).filter(|&side| side != seat);
            let needed = rivals.map(present).max().unwrap_or(0) + 1 + self.rng.usize(..2);
            let nearest = free.iter().map(|&(_, cell)| distance(cell, beacon)).fold(f32::MAX, f32::min);
            (needed as f32 + nearest / CELLS_FOR_A_UNIT + self.rng.f32(), needed, beacon)
        };
        let mut aims: Vec<_> = board.beacons().map(assess).collect();
        aims.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut parties: Vec<(UVec2, Vec<_>)> = Vec::new();
        for (_, needed, beacon) in aims {
            if needed <= free.len() || parties.is_empty() {
                free.sort_by(|a, b| distance(a.1, beacon).total_cmp(&distance(b.1, beacon)));
                parties.push((beacon, free.drain(..needed.min(free.len())).collect()));
            }
        }
        parties.last_mut().into_iter().for_each(|(_, party)| party.append(&mut free));
        let order = |(beacon, party): (UVec2, Vec<(Entity, UVec2)>)| {
            let away = party.iter().filter(|&&(_, cell)| !is_at_beacon(cell, beacon));
            let units: Vec<_> = away.map(|&(unit, _)| unit).collect();
            (!units.is_empty()).then_some(Order::Move(units, beacon))
        };
        parties.into_iter().filter_map(order).collect()
    }

    /// The narrowest cell between a beacon that it holds and the nearest rival outside.
    fn obstruct(&mut self, board: &Board, seat: Seat, grid: &Grid) -> Option<UVec2> {
        let held: Vec<_> = board.beacons().filter(|&(_, holder)| holder == Some(seat)).collect();
        let (beacon, _) = self.rng.choice(held).filter(|_| board.barricades_left(seat) > 0)?;
        let rivals = board.soldiers().filter(|&(_, side, cell)| side != seat && !is_at_beacon(cell, beacon));
        let (.., rival) = rivals.min_by(|a, b| distance(a.2, beacon).total_cmp(&distance(b.2, beacon)))?;
        let route = self.finder.find(grid, &PathQuery::new(rival, beacon).avoiding(board.barricades())).ok()?;
        let is_free = |&cell: &UVec2| {
            board.beacons().all(|(beacon, _)| !is_at_beacon(cell, beacon))
                && board.soldiers().all(|(.., at)| at != cell)
        };
        let walls_beside = |cell: &UVec2| {
            let beside = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|step| cell.wrapping_add_signed(step));
            beside.into_iter().filter(|&cell| grid.get(cell).is_none_or(Terrain::is_wall)).count()
        };
        route.cells().filter(is_free).max_by_key(walls_beside)
    }
}
