//! Fields the units, and copies where Wayline has moved them into what is replicated.

use crate::game::{Contest, Seat, Soldier, Spot, Stage, Trail, rules};
use bevy::{platform::collections::HashSet, prelude::*};
use bevy_replicon::prelude::*;
use bevy_wayline::{prelude::*, wayline::MoveRange};

/// A trail is sent anew at each turn, so only the next few and the goal are in it.
const TURNS_SHOWN: usize = 12;

/// Where each unit starts.
#[derive(Resource)]
pub(super) struct Muster(Vec<(Seat, UVec2)>);

impl Muster {
    /// Fills the cells nearest each camp. `None` if the squads would take up over half of the ground.
    pub(super) fn new(grid: &Grid, camps: &[UVec2], squad: u8) -> Option<Self> {
        let mut places = Vec::new();
        let mut taken = HashSet::new();
        for (seat, &camp) in (0..).map(Seat).zip(camps) {
            let mut cells: Vec<_> = MoveRange::new(grid, &PathQuery::from_cell(camp), f64::MAX).ok()?.cells().collect();
            if cells.len() < 2 * camps.len() * usize::from(squad) {
                return None;
            }
            cells.sort_by(|a, b| a.1.total_cmp(&b.1));
            let free = cells.into_iter().filter(|&(cell, _)| taken.insert(cell));
            places.extend(free.take(squad.into()).map(|(cell, _)| (seat, cell)));
        }
        Some(Self(places))
    }

    pub(super) fn field(&self, commands: &mut Commands) {
        for &(seat, cell) in &self.0 {
            let at = Transform::from_translation(cell.as_vec2().extend(0.0));
            let walking = (at, Mover::new(rules::SPEED), Solid, NavTeam(seat.0.into()));
            commands.spawn((Replicated, Soldier, seat, Spot(cell), Trail::default(), walking));
        }
    }
}

pub(super) fn plugin(app: &mut App) {
    // The result stands as it was at the win, though a paused unit may still turn round on its step.
    let is_undecided = |contest: Single<&Contest>| !matches!(contest.stage, Stage::Won(..));
    app.add_systems(FixedUpdate, publish.after(NavSystems::Move).run_if(is_undecided));
}

/// Writing only what differs is what keeps idle units off the wire.
pub(super) fn publish(
    mut soldiers: Query<(Entity, &mut Spot, &mut Trail, Has<PathRequest>)>,
    navigation: Navigation,
    mut turns: Local<Vec<UVec2>>,
) {
    for (soldier, mut spot, mut trail, has_order) in &mut soldiers {
        let Some(unit) = navigation.unit(soldier) else { continue };
        spot.set_if_neq(Spot(unit.start()));
        turns.clear();
        turns.extend(unit.waypoints().filter(|_| has_order));
        if turns.len() > TURNS_SHOWN {
            let last = turns.len() - 1;
            turns.drain(TURNS_SHOWN - 1..last);
        }
        if trail.0 != *turns {
            trail.0.clone_from(&turns);
        }
    }
}
