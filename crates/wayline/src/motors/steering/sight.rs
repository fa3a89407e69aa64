//! Straightens a body's way as it goes. Its agent's cell is the *look-ahead point*: the farthest cell of its corridor
//! that it can walk straight to.

use super::{
    aisles,
    context::StepContext,
    local_search::{self, Outcome},
    state::{EndInSight, Hold, Sight},
    tuning::{
        ELBOW_ROOM, GIVEN_ROUTE_SIGHT, LEAST_CLEARANCE, LOOK_AFTER, LOOK_AFTER_SHARE, LOOK_STEPS, MARCH_SIGHT, PASSED,
        ROUNDING,
    },
    walls::Walls,
};
use crate::{
    Moves,
    agents::Slot,
    space::{Cell, Cost, Ground},
};
use glam::Vec2;
use smallvec::SmallVec;

/// Weights are read this far apart along a line.
const SAMPLE: f32 = 0.25;
/// A line may seem this much dearer than the corridor, since it is only sampled.
const SAMPLING_ERROR: f32 = 0.05;

/// What a body can walk straight to from where it is.
pub(super) struct View<'a> {
    context: &'a StepContext<'a>,
    slot: Slot,
    ground: &'a Ground,
    walls: Walls<'a>,
    clearance: f32,
}

impl<'a> View<'a> {
    pub(super) fn new(context: &'a StepContext<'a>, slot: Slot) -> Self {
        let walls = context.walls(slot);
        let radius = context.store.bodies[slot].radius;
        // The middle of a gap that it just fits must be clear, and so must a line along a wall that it is beside.
        let roomy = (radius + ELBOW_ROOM).min(f32::from(context.agents[slot].extent().0) / 2.0);
        let clearance = (walls.distance(context.position(slot), roomy) - 10.0 * ROUNDING).max(ROUNDING);
        Self { context, slot, ground: context.ground(slot), walls, clearance }
    }

    /// Whether it may set out on the line to a point.
    pub(super) fn reaches(&self, point: Vec2) -> bool {
        self.walls.is_clear(point, self.clearance)
    }

    /// Whether it may keep to that line.
    pub(super) fn still_reaches(&self, point: Vec2) -> bool {
        self.walls.is_clear(point, self.clearance.min(self.context.store.bodies[self.slot].radius * LEAST_CLEARANCE))
    }

    /// Whether one line is as good as another, walls aside.
    fn is_plain(&self) -> bool {
        self.ground.is_uniform()
            && self.context.store.states[self.slot].known_blockers.cells().is_none()
            && self.context.agents[self.slot]
                .assignment()
                .is_none_or(|order| order.query().avoided.is_none() && order.shunned().is_none())
    }

    /// In steps over open ground. `None` if the line crosses a cell that the body must keep off.
    fn cost_to(&self, point: Vec2) -> Option<f32> {
        let Self { context, slot, ground, .. } = *self;
        let from = context.position(slot);
        let own = context.store.bodies[slot].cell;
        let count = (from.distance(point) / SAMPLE) as u32 + 1;
        let stride = (point - from) / count as f32;
        let first = from - context.agents[slot].extent().shift() + stride / 2.0;
        let weight = |at: u32| {
            let cell = ground.lattice.cell_at_axes(context.store.plane.tile(first + stride * at as f32)).unwrap_or(own);
            let is_forbidden = cell != own
                && (context.agents[slot].avoids(cell)
                    || context.agents[slot].shuns(cell)
                    || context.store.states[slot].known_blockers.shuns(cell));
            (!is_forbidden).then(|| u32::from(ground.weight(cell)).max(ground.lightest()))
        };
        Some((0..count).map(weight).sum::<Option<u32>>()? as f32 * stride.length())
    }

    /// Whether the line to a point is clear, and no dearer than the corridor that it cuts, which costs `beyond` from
    /// the look-ahead point on.
    pub(super) fn is_shortcut(&self, point: Vec2, beyond: f32) -> bool {
        let by_look_ahead = || self.cost_to(self.context.look_ahead(self.slot)).unwrap_or(f32::MAX) + beyond;
        self.reaches(point)
            && (self.is_plain() || self.cost_to(point).is_some_and(|cost| cost <= by_look_ahead() + SAMPLING_ERROR))
    }

    fn sees_look_ahead(&self) -> bool {
        let Self { context, slot, ground, .. } = *self;
        let (start, look_ahead) = (context.store.bodies[slot].start, context.agents[slot].cell());
        let is_next = || {
            let is_open = |dir| {
                context.grid.barrier_ahead(context.agents[slot].profile(), start, dir).is_none()
                    && !ground.is_squeeze(start, dir)
            };
            ground.neighbours(start).any(|(dir, cell)| cell == look_ahead && is_open(dir))
        };
        let point = context.look_ahead(slot);
        // It slides round a corner that the grid's moves cut, but only from the middle of its cell.
        start == look_ahead
            || (ground.is_open(look_ahead)
                && self.still_reaches(point)
                && (self.is_plain() || self.cost_to(point).is_some() || is_next()))
            || (is_next()
                && (ground.lattice.distance_between(start, look_ahead) == Cost::STRAIGHT
                    || matches!(ground.lattice.moves, Moves::EightCutting(_))))
    }
}

/// A step of the corridor, with the cost from the look-ahead point to its end.
#[derive(Clone, Copy)]
struct Ahead {
    cell: Cell,
    cost: f32,
}

/// What a look will find, worked out ahead for a body with no aisle near.
#[derive(Clone, Copy)]
pub(super) struct Foresight {
    look_ahead: Cell,
    steps_in_sight: usize,
}

/// If it is time for a look: up to how many steps away it tries the end of the body's leg.
fn due_look(context: &StepContext, slot: Slot) -> Option<usize> {
    let state = &context.store.states[slot];
    match state.sight {
        Sight::Good { from, within, revision, .. } => {
            let is_edited = || {
                context.grid.history.may_have_changed(
                    revision,
                    context.store.bodies[slot].cell,
                    context.agents[slot].cell(),
                )
            };
            let holds = state.hold == Hold::None
                && from.distance(context.position(slot)) < within
                && (revision == context.grid.revision() || !is_edited());
            (!holds).then_some(LOOK_STEPS)
        }
        Sight::Stale => Some(LOOK_STEPS),
        Sight::Fresh => Some(usize::MAX),
    }
}

#[inline]
pub(super) fn is_look_due(context: &StepContext, slot: Slot) -> bool {
    due_look(context, slot).is_some()
}

/// `None` if no look is due, or it would take more than moving the look-ahead point.
pub(super) fn foresee(context: &StepContext, slot: Slot) -> Option<Foresight> {
    let (agent, state) = (&context.agents[slot], &context.store.states[slot]);
    let is_walking = agent.is_planned() && state.path_override.is_none() && state.hold == Hold::None;
    let farthest = due_look(context, slot).filter(|_| is_walking && aisles::are_far(context, slot))?;
    let foresight = || Foresight { look_ahead: agent.cell(), steps_in_sight: steps_in_sight(context, slot, farthest) };
    View::new(context, slot).sees_look_ahead().then(foresight)
}

/// Brings the look-ahead point up to date, if it is time to. Returns whether the body still has a way.
pub(super) fn look(context: &mut StepContext, slot: Slot, foreseen: Option<Foresight>) -> Outcome {
    let Some(farthest) = due_look(context, slot) else { return Outcome::Joined };
    let foreseen = foreseen.filter(|foreseen| foreseen.look_ahead == context.agents[slot].cell());
    if foreseen.is_none() {
        if !View::new(context, slot).sees_look_ahead() {
            if context.search.budget.is_spent() {
                return Outcome::Joined;
            }
            if local_search::rejoin(context, slot) == Outcome::NoWayNear {
                return Outcome::NoWayNear;
            }
        }
        if aisles::needs_bookings(context, slot) {
            aisles::approach(context, slot);
        }
    }
    let (position, ground) = (context.position(slot), context.ground(slot));
    for _ in 0..foreseen.map_or_else(|| steps_in_sight(context, slot, farthest), |seen| seen.steps_in_sight) {
        let agent = &context.agents[slot];
        if let Some((dir, _)) = agent.corridor().next(&ground.lattice, agent.cell()) {
            context.agents.take_step(slot, ground, dir);
        }
    }
    let within = (position.distance(context.look_ahead(slot)) * LOOK_AFTER_SHARE).max(LOOK_AFTER);
    context.store.states[slot].sight =
        Sight::Good { from: position, within, revision: context.grid.revision(), end: EndInSight::NotYet };
    Outcome::Joined
}

/// Whether a body can walk straight to the point that its way ends on. A yes holds until its next look.
pub(super) fn sees_end(context: &mut StepContext, slot: Slot, point: Vec2) -> bool {
    let was_seen =
        matches!(context.store.states[slot].sight, Sight::Good { end, .. } if end == EndInSight::Seen(point));
    let is_seen = was_seen || point == context.look_ahead(slot) || View::new(context, slot).still_reaches(point);
    if is_seen && let Sight::Good { end, .. } = &mut context.store.states[slot].sight {
        *end = EndInSight::Seen(point);
    }
    is_seen
}

/// How many steps lead to the farthest cell that the body can walk straight to. It tries the end of its leg if that is
/// no more than `farthest` away, and otherwise doubles its reach until a line fails.
fn steps_in_sight(context: &StepContext, slot: Slot, farthest: usize) -> usize {
    let agent = &context.agents[slot];
    let mut known = SmallVec::<[Ahead; 32]>::new();
    let Some(end) = agent.corridor().end() else { return 0 };
    let view = View::new(context, slot);
    let ground = view.ground;
    let position = context.position(slot);
    let needs_bookings = aisles::needs_bookings(context, slot);
    let keeps_to_route = agent.assignment().is_some_and(|order| !order.takes_shortcuts());
    let is_off_line = |from: Cell, to: Cell| {
        let (from, to) = (context.middle(slot, from), context.middle(slot, to));
        (to - from).normalize_or_zero().perp_dot(position - from).abs() > PASSED
    };
    let marches_freely = agent.is_marching() && agent.stops_anywhere();
    let sight = if marches_freely {
        MARCH_SIGHT.max(context.store.bodies[slot].room_to_manoeuvre())
    } else {
        GIVEN_ROUTE_SIGHT
    };
    // A marcher that was carried along its route does not go back for the cells that it has passed.
    let leads_out_of_sight = |from: Cell, to: Cell| {
        let [from, to] = [from, to].map(|cell| context.middle(slot, cell).distance(position));
        from > sight && (to >= from || !agent.is_marching())
    };
    let (mut at, mut cost) = (agent.cell(), 0.0);
    let mut steps = agent
        .steps(&ground.lattice)
        .map_while(|(dir, cell)| {
            let from = std::mem::replace(&mut at, cell);
            let is_barred = !ground.allows(from, dir)
                || context.grid.barrier_ahead(agent.profile(), from, dir).is_some()
                || (needs_bookings && aisles::is_unbooked(context, ground, slot, (from, cell)))
                || (!agent.stops_anywhere() && is_off_line(from, cell))
                || (keeps_to_route && leads_out_of_sight(from, cell));
            cost += (ground.step_cost(dir, from) + ground.step_cost(dir, cell)).steps() as f32 / 2.0;
            (!is_barred).then_some(Ahead { cell, cost })
        })
        .fuse();
    let is_good = |step: &Ahead| view.is_shortcut(context.middle(slot, step.cell), step.cost);

    if agent.corridor().cost().steps() <= farthest as f64 && view.reaches(context.middle(slot, end)) {
        known.extend(&mut steps);
        if known.last().is_none_or(is_good) {
            return known.len();
        }
    }
    // This many steps are known to be in sight, and so many not.
    let (mut good, mut bad) = (0, None);
    while bad.is_none_or(|bad| bad > good + 1) {
        let wanted = bad.map_or((2 * good + 1).min(LOOK_STEPS), |bad| (good + bad) / 2);
        known.extend(steps.by_ref().take(wanted.saturating_sub(known.len())));
        match wanted.min(known.len()) {
            count if count == good => break,
            count if is_good(&known[count - 1]) => good = count,
            count => bad = Some(count),
        }
    }
    let has_passed = position.distance(context.look_ahead(slot)) < PASSED;
    known.len().min(good.max(usize::from(has_passed)))
}
