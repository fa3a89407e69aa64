//! Fields the units.

use crate::game::{Firing, Number, Place, Seat, Soldier, Spot, Trail, Wounds, rules};
use bevy::{platform::collections::HashSet, prelude::*};
use bevy_replicon::prelude::*;
use bevy_wayline::{prelude::*, wayline::MoveRange};

/// Where each unit starts.
#[derive(Resource)]
pub(super) struct Muster {
    places: Vec<(Seat, UVec2)>,
    /// Numbers run on from match to match, so that late news of an old unit is not taken for a new one's.
    last_number: Number,
}

/// The cell from which a unit set out.
#[derive(Component)]
pub(super) struct Tent(pub(super) UVec2);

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
        Some(Self { places, last_number: Number::default() })
    }

    pub(super) fn field(&mut self, commands: &mut Commands) {
        for &(seat, cell) in &self.places {
            self.last_number.0 = self.last_number.0.wrapping_add(1);
            let at = (Transform::from_translation(cell.as_vec2().extend(0.0)), Spot(cell), Place::new(cell.as_vec2()));
            let walking =
                (Mover::new(rules::SPEED), Steering::default(), Solid, NavTeam(seat.0.into()), Trail::default());
            let fighting = (Firing::default(), Wounds::default(), Tent(cell));
            commands.spawn((Replicated, Soldier, seat, self.last_number, at, walking, fighting));
        }
    }
}
