//! The state of all round bodies.

use super::{
    body::{Aim, Body, Stance},
    bookings::Bookings,
    stall::Stall,
    state::{Arrival, Hold, KnownBlockers, PathOverride, RestPosition, Sight, SteeringState},
    tuning::REPLAN_AFTER,
};
use crate::{
    Grid,
    agents::{Activity, Agents, Caution, Footing, MotorView, PerAgent, Slot, WalkerState},
    following::sleep::Awake,
    motors::{Change, discs::Discs, plane::Plane},
    prefetch::prefetch,
};
use glam::Vec2;

/// A heading is a whole vector of about this length.
const HEADING_LENGTH: f32 = 16_384.0;

#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct SteeringStore {
    pub(super) plane: Plane,
    pub(super) discs: Discs,
    pub(super) bodies: PerAgent<Body>,
    pub(super) states: PerAgent<SteeringState>,
    pub(super) awake: Awake,
    pub(super) bookings: Bookings,
    /// All that are thrown, and some that were.
    pub(super) thrown: Vec<Slot>,
}

impl SteeringStore {
    pub(super) fn new(grid: &Grid) -> Self {
        Self {
            plane: Plane(grid.tiling()),
            discs: Discs::default(),
            bodies: PerAgent::default(),
            states: PerAgent::default(),
            awake: Awake::default(),
            bookings: Bookings::default(),
            thrown: Vec::new(),
        }
    }

    /// Starts to fetch all that a body reads of itself when it thinks.
    #[inline(always)]
    pub(super) fn prefetch(&self, agents: &Agents, slot: Slot) {
        prefetch(&agents[slot]);
        prefetch(&self.bodies[slot]);
        prefetch(&self.states[slot]);
        self.discs.prefetch(slot);
        self.bookings.prefetch(slot);
    }

    /// Starts to fetch what [`Self::state`] reads.
    #[inline(always)]
    pub(super) fn prefetch_state(&self, agents: &Agents, slot: Slot) {
        prefetch(&agents[slot]);
        prefetch(&self.bodies[slot]);
        prefetch(&self.states[slot].hold);
        self.states[slot].stall.prefetch_stalled();
    }

    /// Has a body think in its next substep.
    pub(super) fn rouse(&mut self, slot: Slot) {
        self.awake.wake(slot);
        self.bodies[slot].think_in = 0.0;
    }

    /// The middle of a body that stands on the cell that it heads for.
    #[inline]
    pub(super) fn look_ahead(&self, agents: &Agents, slot: Slot) -> Vec2 {
        self.plane.middle(agents[slot].cell(), agents[slot].extent())
    }

    #[inline]
    pub(super) fn distance_left(&self, agents: &Agents, slot: Slot) -> f32 {
        let corridor = agents[slot].corridor();
        let position = self.discs.position(slot);
        match self.bodies[slot].aim {
            Aim::StopOn(point) | Aim::Shadow { point, .. }
                if corridor.is_finished() && self.states[slot].path_override.is_none() =>
            {
                position.distance(point)
            }
            _ => position.distance(self.look_ahead(agents, slot)) + corridor.whole_cost().steps() as f32,
        }
    }

    fn activity(&self, agents: &Agents, slot: Slot) -> Activity {
        let agent = &agents[slot];
        let state = &self.states[slot];
        if !agent.has_order() {
            match state.held.as_ref().filter(|held| held.direction != Vec2::ZERO) {
                None => Activity::Idle,
                Some(_) if agent.is_frozen() => Activity::Paused,
                Some(_) if state.hold != Hold::None => Activity::Waiting,
                Some(_) => Activity::Walking,
            }
        } else if !agent.is_planned() {
            Activity::Planning
        } else if agent.is_frozen() {
            Activity::Paused
        } else if state.hold != Hold::None
            || agent.is_search_paused()
            || state.stall.stalled() > self.bodies[slot].paced(REPLAN_AFTER) / 2.0
        {
            Activity::Waiting
        } else {
            Activity::Walking
        }
    }

    pub(super) fn interrupt(&mut self, agents: &mut MotorView, slot: Slot) {
        agents.jump_to(slot, self.bodies[slot].start);
    }

    pub(super) fn note(&mut self, agents: &mut MotorView, slot: Slot, change: Change) {
        self.bodies[slot].footing = agents[slot].footing();
        if matches!(change, Change::Inspected | Change::Repriced { .. } | Change::Footing)
            || (matches!(change, Change::Spoilt { .. }) && agents[slot].is_searching())
        {
            return;
        }
        self.rouse(slot);
        self.bookings.release(slot);
        if matches!(change, Change::Ordered) {
            self.take_order(slot);
        }
        let state = &mut self.states[slot];
        state.sight = Sight::Fresh;

        state.path_override.take_if(|path_override| matches!(**path_override, PathOverride::AwaitCarriage));
        match change {
            Change::Ordered | Change::Restarted | Change::Rested => {
                state.stall = Stall::default();
                state.hold = Hold::None;
                if std::mem::take(&mut state.arrival) == Arrival::NotYet {
                    (state.rest_position, state.gathering) = (RestPosition::WhereItStops, None);
                }
                state.evictions = 0;
                state.known_blockers = KnownBlockers::None;
            }
            Change::Routed { .. } => {
                state.stall.progress.start_afresh();
                let avoids_blockers =
                    agents[slot].assignment().is_some_and(|order| order.caution() == Caution::RoundBlockers);
                let cells = state.known_blockers.cells().filter(|_| avoids_blockers).cloned();
                state.known_blockers = cells.map_or(KnownBlockers::None, KnownBlockers::Shunning);
            }
            Change::Rehomed(cell) => {
                state.rest_position = RestPosition::On(self.plane.middle(cell, agents[slot].extent()))
            }
            Change::Spoilt { .. } => self.interrupt(agents, slot),
            Change::CorridorDropped if matches!(state.hold, Hold::Door(_)) => state.hold = Hold::None,
            Change::CorridorDropped
            | Change::DestinationTaken
            | Change::Inspected
            | Change::Repriced { .. }
            | Change::Footing => {}
        }
    }

    /// An order ends whatever else the caller has had a body do.
    fn take_order(&mut self, slot: Slot) {
        let body = &mut self.bodies[slot];
        body.hull.iter_mut().for_each(|hull| hull.set_bearing(None));
        if body.stance == Stance::Shoving {
            body.stance = Stance::Yielding;
        }
        self.states[slot].held = None;
    }

    /// A large body can stand nearer to a corner than its square could, so only its centre counts.
    pub(super) fn is_in_wall(&self, agents: &Agents, grid: &Grid, slot: Slot) -> bool {
        let (profile, centre) = (agents[slot].profile(), self.plane.tile(self.discs.position(slot)));
        let is_wall = |cell| !grid.ground_for(profile).is_open(cell) && grid.traversability(profile, cell).weight == 0;
        grid.lattice().cell_at_axes(centre).is_none_or(is_wall)
    }

    #[inline]
    pub(super) fn state(&self, agents: &Agents, slot: Slot) -> WalkerState {
        let body = &self.bodies[slot];
        let is_under_way = agents[slot].has_order() && agents[slot].is_planned();
        WalkerState {
            activity: self.activity(agents, slot),
            position: self.plane.axes(self.discs.position(slot)),
            cell: body.cell.xy(),
            heading: (self.plane.axes(body.heading) * HEADING_LENGTH).as_ivec2(),
            velocity: self.plane.axes(body.velocity),
            distance_left: if is_under_way { self.distance_left(agents, slot) } else { 0.0 },
            is_in_range: agents[slot].footing() != Footing::OutOfRange,
            reckoning: None,
        }
    }
}
