//! Keeps requests aimed at entities that move.

use super::state::{Chase, Errand, Inbox, Pursuit, Traffic, Unit};
use crate::{Goal, NavState, PathRequest, footprint::Whereabouts};
use bevy::prelude::*;
use wayline::{PathError, crowd::Activity};

/// A route is kept until its target has moved by this share of the distance to it. So a chase over n cells takes
/// about log n searches, and is exact at close quarters.
const DRIFT: f32 = 0.25;

pub(crate) fn pursue(
    mut units: Query<(&mut Unit, Option<&NavState>)>,
    requests: Query<&PathRequest>,
    maps: Query<&Traffic>,
    whereabouts: Whereabouts,
    mut inbox: ResMut<Inbox>,
    mut commands: Commands,
) {
    let Inbox { pursuers, units: to_send, .. } = &mut *inbox;
    pursuers.retain(|&entity| {
        let Ok(&Goal::Entity(target)) = requests.get(entity).map(PathRequest::goal) else { return false };
        let home = units.get(target).ok().and_then(|(target, _)| home_of_displaced(target, &maps));
        let Ok((mut unit, state)) = units.get_mut(entity) else { return false };
        let Some(map) = unit.tie.map(|tie| tie.map).or_else(|| whereabouts.map_of(entity)) else { return true };
        let cells = match whereabouts.cells_as_if_on(map, target, home) {
            Some(cells) if !cells.is_empty() => cells,
            found => {
                let reason = if found.is_some() { PathError::GoalOutside } else { PathError::TargetLost };
                commands.queue(unit.order(entity).fail(reason));
                return false;
            }
        };
        let is_sent = unit.errand == Errand::Sent;
        match unit.pursuit.as_mut().filter(|_| is_sent) {
            Some(pursuit) if !state.is_some_and(|state| pursuit.needs_new_route(&cells, state)) => {
                if pursuit.cells != cells {
                    pursuit.chase = Chase::Outdated;
                }
            }
            _ => {
                (unit.pursuit, unit.errand) =
                    (Some(Box::new(Pursuit { cells, chase: Chase::OnTarget })), Errand::Unsent);
                to_send.push(entity);
            }
        }
        true
    });
}

/// Where an idle unit will come to rest. A chaser that aimed at where it has pushed its target might never catch it.
fn home_of_displaced(unit: &Unit, maps: &Query<&Traffic>) -> Option<UVec2> {
    let (crowd, walker) = (&maps.get(unit.tie?.map).ok()?.crowd, unit.tie?.walker);
    crowd.state(walker).filter(|state| state.activity == Activity::Idle && state.distance_left > 0.0)?;
    crowd.way_ahead(walker).last()
}

impl Pursuit {
    fn needs_new_route(&self, cells: &[UVec2], state: &NavState) -> bool {
        let distance = |from: UVec2| from.as_vec2().distance(cells[0].as_vec2());
        match self.chase {
            Chase::Resting(cell) => self.cells != cells || state.cell != Some(cell),
            // A new search would go to the back of the queue, so a restless target could starve it.
            _ if state.activity == Activity::Planning => false,
            _ => state.cell.is_some_and(|cell| distance(self.cells[0]) > distance(cell) * DRIFT),
        }
    }
}
