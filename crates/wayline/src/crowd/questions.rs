//! What a crowd can be asked.

use super::{Crowd, DeadReckoning, Notice, Order, ReckoningSample, WalkerId, WalkerState};
use crate::{
    Grid, Overlay, PathQuery, Profile, RoomChanges,
    agents::{Presence, Slot},
    following::links,
    orders::{Orders, feeling, routing},
    space::{Cell, Cost},
};
use glam::{UVec2, Vec2};
use std::{iter::once, time::Duration};

/// Questions.
impl Crowd {
    /// The agents whose state may have changed by the end of the last [`Crowd::advance`]. Some of them may have been
    /// removed. If an agent is listed twice, the later entry counts.
    pub fn changed(&self) -> &[(WalkerId, WalkerState)] {
        &self.changed
    }

    /// The current position of an agent, worked out from its [`WalkerState::reckoning`] alone. The result is right only
    /// while the agent still has that `reckoning`.
    #[inline]
    pub fn sample(&self, reckoning: &DeadReckoning) -> ReckoningSample {
        reckoning.sample(self.agents.lattice(), self.motors.stride())
    }

    /// The agents that have a [`WalkerState::reckoning`].
    pub fn reckoning(&self) -> impl Iterator<Item = WalkerId> {
        self.motors.all().into_iter().flat_map(|motor| motor.reckoning()).map(|slot| self.agents.id(slot))
    }

    /// Hands over what has happened since the last call, in order. Notices pile up until they are taken.
    pub fn take_notices(&mut self) -> Vec<(WalkerId, Notice)> {
        self.agents.take_notices()
    }

    /// The cells that agents under [fog](Grid::set_fog) may touch in a tick of length `delta`, and do not know as they
    /// are now. Agents move by what they know, so [reveal](Grid::reveal) these cells before each tick, or the agents
    /// walk through walls.
    pub fn discoveries(&self, grid: &Grid, delta: Duration) -> Vec<(Overlay, UVec2)> {
        let has_fog = self.is_for(grid) && grid.overlays().any(|overlay| grid.has_fog(overlay));
        if has_fog { feeling::discoveries(&self.agents, &self.motors, grid, delta.as_secs_f32()) } else { Vec::new() }
    }

    /// Where each of `walkers` would stand, along the tiling's axes, if they were given an `order`
    /// [in formation](Order::in_formation). Agents for which there is no room are left out. With
    /// `Formation::keeping_pace`, the agents may end up on the same places in a different order.
    pub fn preview(
        &self,
        grid: &Grid,
        walkers: impl IntoIterator<Item = WalkerId>,
        order: &Order,
    ) -> Vec<(WalkerId, Vec2)> {
        let slots: Vec<Slot> =
            walkers.into_iter().filter_map(|walker| self.agents.find(walker)).filter(|_| self.is_for(grid)).collect();
        let places = Orders::preview(&self.agents, &self.motors, grid, &slots, order);
        places.into_iter().map(|(slot, point)| (self.agents.id(slot), point)).collect()
    }

    /// The place that an agent is walking to as a member of a group: a cell, and a point along the tiling's axes.
    pub fn place_of(&self, walker: WalkerId) -> Option<(UVec2, Vec2)> {
        let agent = &self.agents[self.agents.find(walker)?];
        let place = agent.assignment()?.place()?;
        Some((
            place.cell.xy(),
            place.point.unwrap_or(self.agents.lattice().axes(place.cell).as_vec2() + agent.extent().shift()),
        ))
    }

    /// The movement points that an agent with a [limited](Order::spending_at_most) order will have left when it has
    /// finished its current step.
    pub fn points_left(&self, walker: WalkerId) -> Option<f64> {
        let slot = self.agents.find(walker)?;
        let [start, _] = self.motors.of(&self.agents, slot).start_and_next(&self.agents, slot);
        Some(self.agents.latest_assignment(slot)?.allowance()?.left_on(self.agents.lattice(), start).steps())
    }

    /// How much of a link's cost the agent has paid so far, in steps over open ground. `None` unless it is partway
    /// through a link.
    pub fn link_progress(&self, walker: WalkerId) -> Option<f64> {
        self.agents.find(walker).map(|slot| self.agents.link_wait(slot).steps()).filter(|&steps| steps > 0.0)
    }

    /// The entry and the exit of the link that an agent is in, and the fraction of the link that it has passed, from 0
    /// to 1.
    pub fn link_passage(&self, grid: &Grid, walker: WalkerId) -> Option<([UVec2; 2], f32)> {
        let slot = self.agents.find(walker).filter(|_| self.is_for(grid))?;
        let (hop, waited) = (links::next_hop(&self.agents, grid, slot)?, self.agents.link_wait(slot));
        let is_inside = waited > Cost::ZERO || self.agents[slot].presence() == Presence::InLink;
        is_inside.then(|| ([hop.from.xy(), hop.to.xy()], Cost::share(waited.min(hop.cost).0, hop.cost.0.max(1))))
    }

    /// Adapts `query` to an agent, as an order to the agent would. The result starts from the agent's cell, uses its
    /// profile and its width, and leads out of any wall that it is in. `None` if the agent was removed.
    pub fn query_for(&self, walker: WalkerId, query: PathQuery) -> Option<PathQuery> {
        let slot = self.agents.find(walker)?;
        let [start, _] = self.motors.of(&self.agents, slot).start_and_next(&self.agents, slot);
        Some(routing::suited_to(&self.agents, slot, query.starting_on(start.xy())))
    }

    /// Adapts `profile` to where an agent is now. If the agent is on ground that an area forbids to it, the result lets
    /// it cross the cells of its way back to allowed ground.
    pub fn profile_for(&self, walker: WalkerId, profile: &Profile) -> Profile {
        profile.with_way_back(
            self.agents.find(walker).and_then(|slot| self.agents[slot].profile().bans().way_back.clone()),
        )
    }

    /// Where rooms have changed since the last tick began. Before the first tick, it is `RoomChanges::Anywhere`.
    pub fn room_changes(&self, grid: &Grid) -> RoomChanges {
        if self.agents.clock().tick() == 0 { RoomChanges::Anywhere } else { grid.room_changes(self.agents.revision()) }
    }

    /// How many agents were still waiting for searches after the last [`Crowd::plan`].
    pub fn searches_waiting(&self) -> usize {
        self.planner.queued() + self.orders.queued()
    }

    /// Where an agent is and what it is doing, or `None` if it was removed.
    pub fn state(&self, walker: WalkerId) -> Option<WalkerState> {
        self.agents.find(walker).map(|slot| self.motors.state(&self.agents, slot))
    }

    /// The velocity that an agent's [`Driver`](super::Driver) should give it now, in cells per second along the
    /// tiling's axes.
    pub fn desired_velocity(&self, walker: WalkerId) -> Option<Vec2> {
        self.agents.find(walker).map(|slot| self.motors.of(&self.agents, slot).desired_velocity(&self.agents, slot))
    }

    /// The cell that an agent is stepping to or standing on, then the cells where it plans to turn or take a link.
    pub fn way_ahead(&self, walker: WalkerId) -> impl Iterator<Item = UVec2> {
        let cells = self.agents.find(walker).into_iter().flat_map(|slot| {
            let (corridor, [start, next]) =
                (self.agents[slot].corridor(), self.motors.of(&self.agents, slot).start_and_next(&self.agents, slot));
            let legs = once((next, corridor)).chain(corridor.later_legs());
            let turns =
                legs.flat_map(|(first, leg)| once(first).chain(leg.turns().skip_while(move |&turn| turn == first)));
            (start != next).then_some(start).into_iter().chain(turns)
        });
        cells.map(Cell::xy)
    }

    /// The solid agent that stands on `cell` or is entering it. If there is none, the solid agent that is still leaving
    /// the cell.
    pub fn occupant(&self, cell: impl Into<UVec2>) -> Option<WalkerId> {
        let cell = self.agents.lattice().cell(cell.into())?;
        self.motors
            .all()
            .into_iter()
            .find_map(|motor| motor.occupant(&self.agents, cell))
            .map(|slot| self.agents.id(slot))
    }

    /// Every cell that a solid agent occupies, with that agent. A cell may be listed twice.
    pub fn occupied(&self) -> impl Iterator<Item = (UVec2, WalkerId)> {
        let solid = self.agents.iter().filter(|(_, agent)| agent.is_solid());
        solid.flat_map(move |(slot, _)| {
            self.motors
                .of(&self.agents, slot)
                .cells_of(&self.agents, slot)
                .into_iter()
                .map(move |cell| (cell.xy(), self.agents.id(slot)))
        })
    }
}
