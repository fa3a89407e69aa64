//! A crowd as one value, for rollback and for peers.

use super::{Crowd, TargetId};
use crate::Checksum;
use glam::Vec2;
use std::hash::{Hash, Hasher};

/// Copies.
impl Crowd {
    /// A number that is the same, on every platform, for crowds that have had the same calls. It differs as soon as an
    /// agent's position, motion, traits, route or goal differs.
    pub fn checksum(&self) -> u64 {
        let Self { agents, motors, .. } = self;
        let bits = |vector: Vec2| vector.to_array().map(f32::to_bits);
        let mut sum = Checksum::default();
        (agents.clock().now(), agents.tickets_issued(), self.searches_waiting()).hash(&mut sum);
        for (slot, agent) in agents.iter().filter(|&(slot, _)| agents.is_present(slot)) {
            let state = motors.state(agents, slot);
            (slot, state.activity as u8, bits(state.position), bits(state.velocity), state.distance_left.to_bits())
                .hash(&mut sum);
            let end = agent.corridor().destination().unwrap_or(agent.cell());
            (
                agent.traits().speed().to_bits(),
                agent.traits().allegiance(),
                agent.right_of_way().0,
                state.heading.to_array(),
                agent.presence() as u8,
                end,
                agents.reserved_goals().of(slot),
            )
                .hash(&mut sum);
        }
        sum.finish()
    }

    /// Replaces each target's id with the result of `rename`. No two targets may get the same id.
    pub fn rename_targets(&mut self, mut rename: impl FnMut(TargetId) -> TargetId) {
        self.agents.targets_mut().rename(&mut rename);
        self.orders.rename_targets(rename);
    }
}
