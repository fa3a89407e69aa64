//! Units that stand at their goals for a time before they arrive.

use super::outcomes::{Arrival, Lingering, RequestId};
use crate::{
    requests::RequestRecord,
    schedule::SameThread,
    units::{Inbox, NavState, Unit},
};
use bevy::prelude::*;

/// A unit that ends up more cells than this from where it began to wait goes back first.
const NEAR_ENOUGH: u32 = 1;

pub(super) fn count_down(
    mut units: Query<(Entity, &mut Lingering, &Unit, &mut RequestRecord, &NavState)>,
    time: Res<Time>,
    mut inbox: ResMut<Inbox>,
    mut commands: Commands,
    _: SameThread,
) {
    let mut done = Vec::new();
    for (entity, mut lingering, unit, ..) in &mut units {
        lingering.left = lingering.left.saturating_sub(time.delta());
        done.extend(lingering.left.is_zero().then_some((unit.seniority, entity)));
    }
    // Queries run in an order that depends on unrelated components.
    done.sort_unstable();
    for (_, entity) in done {
        let Ok((_, lingering, unit, mut record, state)) = units.get_mut(entity) else { continue };
        let (id, Lingering { at, reach, .. }) = (RequestId::new(entity, &record), *lingering);
        let is_near = |cell: IVec2| cell.chebyshev_distance(at.cell) <= NEAR_ENOUGH;
        if unit.map() == Some(at.map) && state.signed_cell().is_some_and(is_near) {
            commands.queue(move |world: &mut World| id.arrive(world, at, reach, Arrival::AfterWait));
        } else if record.is_open() {
            record.send_again();
            inbox.push(entity);
        }
        commands.entity(entity).try_remove::<Lingering>();
    }
}
