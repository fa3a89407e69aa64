//! This side of the encounters with agents that move freely.

use super::{
    context::StepContext,
    store::CellStore,
    tuning::{WAITS_FOR_BODIES, YIELD_REQUEST_STEPS},
};
use crate::{
    agents::{Agent, Agents, Allegiance, Body, Slot},
    motors::{
        encounters::{COVERED_CELL_RADIUS, WALKER_RADIUS, Walking, YieldRequest, clearance_for_steps},
        groups::Groups,
        plane::Plane,
    },
    space::Cell,
};
use glam::Vec2;

/// A body that only touches is not in the way.
const TOUCH: f32 = 0.002;

impl StepContext<'_> {
    /// A round body that a small agent would hit in this step.
    #[inline(always)]
    pub(super) fn body_in_way(&self, from: Cell, to: Cell) -> Option<Slot> {
        if self.discs.has_solid() { self.find_body_in_way(from, to) } else { None }
    }

    #[inline(never)]
    fn find_body_in_way(&self, from: Cell, to: Cell) -> Option<Slot> {
        let mut found = None;
        let plane = Plane(self.lattice().tiling);
        self.discs.in_way(plane.centre(from), plane.centre(to), WALKER_RADIUS - TOUCH, |slot| found = Some(slot));
        found
    }

    /// Visits the round bodies that keep an agent off a cell.
    pub(super) fn bodies_on(&self, agent: &Agent, cell: Cell, mut visit: impl FnMut(Slot)) {
        let centre = Plane(self.lattice().tiling).centre(cell);
        let radius = if agent.is_large() { COVERED_CELL_RADIUS } else { WALKER_RADIUS };
        self.discs.near(Groups::ORDINARY, centre, radius - TOUCH, |slot, _, _| visit(slot));
    }
}

/// Asks a round body to make way. An agent that is only going to its reserved goal waits for those with orders.
pub(super) fn yield_request(context: &mut StepContext, slot: Slot, other: Slot) {
    let agent = &context.agents[slot];
    if context.agents[other].makes_way_for(agent) && (agent.has_order() || !context.agents[other].has_order()) {
        let ahead = agent.steps(context.lattice()).take(YIELD_REQUEST_STEPS).map(|(_, cell)| cell);
        let way = std::iter::once(agent.cell())
            .chain(ahead)
            .chain(agent.corridor().next_link_exit().filter(|_| agent.is_at_link()));
        let way = way.collect();
        context.store.yield_requests.push(YieldRequest { from: slot, to: other, way });
    }
}

/// The cells that round bodies keep a team off, since they will not make way for it.
pub(super) fn unyielding(context: &StepContext, allegiance: Allegiance) -> impl Iterator<Item = Cell> {
    let plane = Plane(context.lattice().tiling);
    let long_awaited = |&slot: &Slot| {
        let (dir, next) =
            context.next_step(slot).filter(|_| context.store.waiting[slot].count() >= WAITS_FOR_BODIES)?;
        let agent = &context.agents[slot];
        let mut found = context.blocker(agent.cell(), dir, next);
        agent
            .extent()
            .swept(agent.cell(), next, context.lattice().size)
            .filter(|_| agent.is_large())
            .for_each(|cell| context.bodies_on(agent, cell, |body| found = Some(body)));
        found
    };
    let awaited: Vec<Slot> = context.store.substeps.busy().iter().filter_map(long_awaited).collect();
    let is_stubborn = move |slot: Slot, agent: &Agent| {
        // One that has been asked in vain is as good as a wall.
        let is_stuck = awaited.contains(&slot);
        agent.is_frozen()
            || agent.traits().body() == Body::Firm
            || !agent.traits().allegiance().is_friendly_with(allegiance)
            || agent.holds_its_place()
            || is_stuck
    };
    let bodies = context
        .agents
        .iter()
        .filter(move |&(slot, agent)| agent.is_steered() && agent.needs_reserved_goal() && is_stubborn(slot, agent));
    bodies.flat_map(move |(slot, _)| {
        let reach = clearance_for_steps(context.discs.radius(slot) + WALKER_RADIUS);
        plane.cells_within(context.lattice(), context.discs.position(slot), reach)
    })
}

impl CellStore {
    pub(super) fn steps_near(&self, agents: &Agents, point: Vec2, distance: f32, visit: &mut dyn FnMut(Walking)) {
        if self.occupancy.is_unused() {
            return;
        }
        let lattice = agents.lattice();
        let plane = Plane(lattice.tiling);
        let distance_to = |cell: Cell| plane.centre(cell).distance_squared(point);
        for cell in plane.tiles_near(point, distance + 1.0).iter().filter_map(|tile| lattice.cell_at_axes(tile)) {
            for slot in [self.occupancy.claimant(cell), self.occupancy.leaver(cell)].into_iter().flatten() {
                let walker = self.walker(agents, slot);
                let ends = walker.step().map_or([cell; 2], |step| [step.from, step.to]);
                let velocity = plane.point(walker.velocity(lattice));
                if walker.is_large() {
                    let position = plane.centre(cell);
                    visit(Walking { slot, position, velocity, radius: COVERED_CELL_RADIUS, step: [position; 2] });
                } else if cell == if distance_to(ends[0]) < distance_to(ends[1]) { ends[0] } else { ends[1] } {
                    let position = plane.point(walker.position(lattice));
                    let from = if walker.step().is_some() { plane.centre(ends[0]) } else { position };
                    visit(Walking {
                        slot,
                        position,
                        velocity,
                        radius: WALKER_RADIUS,
                        step: [from, plane.centre(ends[1])],
                    });
                    // A newcomer may glide through a body, which must still keep off the end of that glide.
                    if walker.step().is_none() && !walker.is_standing() {
                        let end = plane.centre(cell);
                        visit(Walking {
                            slot,
                            position: end,
                            velocity: Vec2::ZERO,
                            radius: WALKER_RADIUS,
                            step: [end; 2],
                        });
                    }
                }
            }
        }
    }
}
