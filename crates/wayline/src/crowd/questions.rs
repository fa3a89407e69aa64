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
    /// The walkers whose state may have changed by the end of the last [`Crowd::advance`]. Some may have been removed,
    /// and of two entries for one walker the later counts.
    pub fn changed(&self) -> &[(WalkerId, WalkerState)] {
        &self.changed
    }

    /// How far a walker has got that is still on this [`WalkerState::reckoning`]. It reads nothing about the walker.
    #[inline]
    pub fn sample(&self, reckoning: &DeadReckoning) -> ReckoningSample {
        reckoning.sample(self.agents.lattice(), self.motors.stride())
    }

    /// The walkers that have a [`WalkerState::reckoning`].
    pub fn reckoning(&self) -> impl Iterator<Item = WalkerId> {
        self.motors.all().into_iter().flat_map(|motor| motor.reckoning()).map(|slot| self.agents.id(slot))
    }

    /// Hands over what has happened since the last call, in order. Notices pile up until they are taken.
    pub fn take_notices(&mut self) -> Vec<(WalkerId, Notice)> {
        self.agents.take_notices()
    }

    /// What walkers under [fog](Grid::set_fog) may touch in a tick of this length, and do not know. They go by what
    /// they know, so [reveal](Grid::reveal) it before each tick, or they walk through walls.
    pub fn discoveries(&self, grid: &Grid, delta: Duration) -> Vec<(Overlay, UVec2)> {
        let has_fog = self.is_for(grid) && grid.overlays().any(|overlay| grid.has_fog(overlay));
        if has_fog { feeling::discoveries(&self.agents, &self.motors, grid, delta.as_secs_f32()) } else { Vec::new() }
    }

    /// Where these would stand, along the axes, if they were given an order [in formation](Order::in_formation). Those
    /// for which there is no room are left out. A group that keeps pace may share the same places out differently.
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

    /// The place that a walker under way was given in its group, as a cell and as a point along the axes.
    pub fn place_of(&self, walker: WalkerId) -> Option<(UVec2, Vec2)> {
        let agent = &self.agents[self.agents.find(walker)?];
        let place = agent.assignment()?.place()?;
        Some((
            place.cell.xy(),
            place.point.unwrap_or(self.agents.lattice().axes(place.cell).as_vec2() + agent.extent().shift()),
        ))
    }

    /// What is left of the points of a walker's [limited](Order::spending_at_most) order, once it has ended the step in
    /// hand.
    pub fn points_left(&self, walker: WalkerId) -> Option<f64> {
        let slot = self.agents.find(walker)?;
        let [start, _] = self.motors.of(&self.agents, slot).start_and_next(&self.agents, slot);
        Some(self.agents.latest_assignment(slot)?.allowance()?.left_on(self.agents.lattice(), start).steps())
    }

    /// How much of the cost of the link that a walker is in it has waited out, in steps over open ground.
    pub fn link_progress(&self, walker: WalkerId) -> Option<f64> {
        self.agents.find(walker).map(|slot| self.agents.link_wait(slot).steps()).filter(|&steps| steps > 0.0)
    }

    /// The entry and the exit of the link that a walker is in, and what share of it lies behind the walker.
    pub fn link_passage(&self, grid: &Grid, walker: WalkerId) -> Option<([UVec2; 2], f32)> {
        let slot = self.agents.find(walker).filter(|_| self.is_for(grid))?;
        let (hop, waited) = (links::next_hop(&self.agents, grid, slot)?, self.agents.link_wait(slot));
        let is_inside = waited > Cost::ZERO || self.agents[slot].presence() == Presence::InLink;
        is_inside.then(|| ([hop.from.xy(), hop.to.xy()], Cost::share(waited.min(hop.cost).0, hop.cost.0.max(1))))
    }

    /// A query as a walker's own orders would put it: from its cell, for its profile and girth, and out of any wall
    /// that it is in. `None` if the walker was removed.
    pub fn query_for(&self, walker: WalkerId, query: PathQuery) -> Option<PathQuery> {
        let slot = self.agents.find(walker)?;
        let [start, _] = self.motors.of(&self.agents, slot).start_and_next(&self.agents, slot);
        Some(routing::suited_to(&self.agents, slot, query.starting_on(start.xy())))
    }

    /// A profile as it holds for a walker now. One that is on the wrong side of an area's line may take its way back.
    pub fn profile_for(&self, walker: WalkerId, profile: &Profile) -> Profile {
        profile.with_way_back(
            self.agents.find(walker).and_then(|slot| self.agents[slot].profile().bans().way_back.clone()),
        )
    }

    /// Where rooms have changed since the last tick began. Before the first, that is anywhere.
    pub fn room_changes(&self, grid: &Grid) -> RoomChanges {
        if self.agents.clock().tick() == 0 { RoomChanges::Anywhere } else { grid.room_changes(self.agents.revision()) }
    }

    /// How many walkers were still waiting for searches after the last [`Crowd::plan`].
    pub fn searches_waiting(&self) -> usize {
        self.planner.queued() + self.orders.queued()
    }

    /// Where a walker is and what it is doing, or `None` if it was removed.
    pub fn state(&self, walker: WalkerId) -> Option<WalkerState> {
        self.agents.find(walker).map(|slot| self.motors.state(&self.agents, slot))
    }

    /// The velocity, along the axes, that a walker's [`Driver`](super::Driver) should give it now.
    pub fn desired_velocity(&self, walker: WalkerId) -> Option<Vec2> {
        self.agents.find(walker).map(|slot| self.motors.of(&self.agents, slot).desired_velocity(&self.agents, slot))
    }

    /// The cell that a walker is stepping to or standing on, then the turns and links that it means to take.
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

    /// The solid walker that stands on a cell or is entering it, or else the one that is still leaving it.
    pub fn occupant(&self, cell: impl Into<UVec2>) -> Option<WalkerId> {
        let cell = self.agents.lattice().cell(cell.into())?;
        self.motors
            .all()
            .into_iter()
            .find_map(|motor| motor.occupant(&self.agents, cell))
            .map(|slot| self.agents.id(slot))
    }

    /// Every cell that has an occupant, with that walker. A cell may come twice.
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
