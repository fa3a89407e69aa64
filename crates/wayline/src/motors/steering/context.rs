//! All that the rules of free movement work on, borrowed for one substep.

use super::{
    body::WallContact,
    state::{Arrival, Moment, SteeringState},
    store::SteeringStore,
    walls::Walls,
};
use crate::{
    Grid,
    agents::{Effect, MotorView, Slot},
    following::detours::LocalSearch,
    motors::{
        Context, Groups, Motor,
        encounters::{Walking, YieldRequest},
    },
    space::{Cell, Ground},
};
use glam::Vec2;

pub(super) struct StepContext<'a> {
    pub(super) agents: MotorView<'a>,
    pub(super) store: &'a mut SteeringStore,
    pub(super) grid: &'a Grid,
    pub(super) walkers: &'a dyn Motor,
    pub(super) search: &'a mut LocalSearch,
    /// To agents on cells.
    pub(super) yield_requests: &'a mut Vec<YieldRequest>,
    /// Those that ask to have their surroundings solved jointly.
    pub(super) stuck: &'a mut Vec<Slot>,
    pub(super) now: Moment,
}

impl<'a> StepContext<'a> {
    pub(super) fn new(
        context: &'a mut Context,
        grid: &'a Grid,
        store: &'a mut SteeringStore,
        search: &'a mut LocalSearch,
        yield_requests: &'a mut Vec<YieldRequest>,
        stuck: &'a mut Vec<Slot>,
    ) -> Self {
        let now = context.agents.clock().now().as_secs_f64();
        Self {
            agents: context.agents.reborrow(),
            store,
            grid,
            walkers: context.other,
            search,
            yield_requests,
            stuck,
            now,
        }
    }

    #[inline]
    pub(super) fn position(&self, slot: Slot) -> Vec2 {
        self.store.discs.position(slot)
    }

    /// One that has just arrived must count as idle at once, or those behind it would push it into the gathering.
    #[inline]
    pub(super) fn is_under_orders(&self, slot: Slot) -> bool {
        let has_arrived = |state: &SteeringState| state.arrival == Arrival::AskedFor;
        if self.agents[slot].has_order() {
            !self.store.states.get(slot).is_some_and(has_arrived)
        } else {
            self.is_steered_directly(slot)
        }
    }

    #[inline]
    pub(super) fn is_steered_directly(&self, slot: Slot) -> bool {
        self.store.states.get(slot).is_some_and(|state| state.held.is_some())
    }

    #[inline]
    pub(super) fn look_ahead(&self, slot: Slot) -> Vec2 {
        self.store.look_ahead(&self.agents, slot)
    }

    /// The middle of this body, if it stood on a cell.
    #[inline]
    pub(super) fn middle(&self, slot: Slot, cell: Cell) -> Vec2 {
        self.store.plane.middle(cell, self.agents[slot].extent())
    }

    #[inline]
    pub(super) fn ground(&self, slot: Slot) -> &'a Ground {
        self.grid.ground_for(self.agents[slot].profile())
    }

    #[inline]
    pub(super) fn walls(&self, slot: Slot) -> Walls<'_> {
        let (body, position) = (&self.store.bodies[slot], self.position(slot));
        let walls = Walls::new(self.grid, self.agents[slot].profile(), position, body.bound_for(), body.radius);
        match body.wall_contact {
            WallContact::InWall => walls.less(self.agents.evacuees().get(slot).map(|own| &own.walls)),
            _ => walls,
        }
    }

    /// The moment after a time that is paced for this body.
    pub(super) fn after(&self, slot: Slot, seconds: f32) -> Moment {
        self.now + f64::from(self.store.bodies[slot].paced(seconds))
    }

    /// Whether a time that is paced for this body has passed since a moment.
    pub(super) fn has_passed(&self, slot: Slot, since: Moment, seconds: f32) -> bool {
        self.now - since >= f64::from(self.store.bodies[slot].paced(seconds))
    }

    /// Whether it has gained no ground for a paced time.
    pub(super) fn has_stalled(&self, slot: Slot, seconds: f32) -> bool {
        self.store.states[slot].stall.stalled() >= self.store.bodies[slot].paced(seconds)
    }

    /// Whether neither it nor any teammate near it has.
    pub(super) fn is_in_jam(&self, slot: Slot, seconds: f32) -> bool {
        self.store.states[slot].stall.jammed(self.now) >= self.store.bodies[slot].paced(seconds)
    }

    /// Visits the solid discs that a body does not pass through, itself among them, as [`Discs::near`] does.
    ///
    /// [`Discs::near`]: crate::motors::discs::Discs::near
    #[inline]
    pub(super) fn discs_near(&self, slot: Slot, point: Vec2, distance: f32, visit: impl FnMut(Slot, Vec2, f32)) {
        self.store.discs.near(self.store.bodies[slot].groups, point, distance, visit);
    }

    /// Visits the agents on cells that are near a point.
    #[inline]
    pub(super) fn walkers_near(&self, slot: Slot, point: Vec2, distance: f32, visit: &mut dyn FnMut(Walking)) {
        if self.store.bodies[slot].groups.meets(Groups::ORDINARY) {
            self.walkers.steps_near(&self.agents, point, distance, visit);
        }
    }

    /// Visits the solid agents of both sorts that a body would overlap on a point, other than itself.
    pub(super) fn occupants(&self, slot: Slot, point: Vec2, radius: f32, mut visit: impl FnMut(Slot)) {
        self.discs_near(slot, point, radius, |other, _, _| {
            if other != slot {
                visit(other);
            }
        });
        self.walkers_near(slot, point, radius, &mut |walking| {
            if walking.nearest_to(point).distance(point) < radius + walking.radius {
                visit(walking.slot);
            }
        });
    }

    pub(super) fn is_vacant(&self, slot: Slot, point: Vec2, radius: f32) -> bool {
        let mut is_vacant = true;
        self.occupants(slot, point, radius, |_| is_vacant = false);
        is_vacant
    }

    /// Drops a body's corridor, and asks for one from where it is.
    pub(super) fn plan_from_here(&mut self, slot: Slot) {
        self.store.interrupt(&mut self.agents, slot);
        self.agents.ask(slot, Effect::PlanAfresh);
    }
}
