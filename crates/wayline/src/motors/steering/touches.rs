//! What a body touches.

use super::{store::SteeringStore, walls::Walls};
use crate::{
    Grid,
    agents::{Agents, Slot},
    motors::{Groups, Motor},
};

/// Bodies slow down as they close, so they count as touching when this near. Nothing slows a throw at a wall.
const BODY_GAP: f32 = 0.03;
const WALL_GAP: f32 = 0.005;

/// `None` is a wall.
pub(super) fn of(
    store: &SteeringStore,
    agents: &Agents,
    walkers: &dyn Motor,
    grid: &Grid,
    slot: Slot,
) -> impl Iterator<Item = Option<Slot>> + use<> {
    let (body, position, mut touched) = (&store.bodies[slot], store.discs.position(slot), Vec::new());
    let reach = body.radius + BODY_GAP;
    if agents[slot].is_solid() {
        store
            .discs
            .near(body.groups, position, reach, |other, _, _| touched.extend((other != slot).then_some(Some(other))));
    }
    if agents[slot].is_solid() && body.groups.meets(Groups::ORDINARY) {
        walkers.steps_near(agents, position, reach, &mut |walking| {
            touched
                .extend((walking.position.distance(position) < reach + walking.radius).then_some(Some(walking.slot)));
        });
    }
    let walls = Walls::new(grid, agents[slot].profile(), position, body.bound_for(), body.radius);
    touched.extend(walls.faces(position, WALL_GAP).iter().any(|face| face.gap < WALL_GAP).then_some(None));
    touched.into_iter()
}
