//! Straightens a body's way as it goes. Its agent's cell is the *carrot*: the farthest cell of its corridor that it can
//! walk straight to.

use super::{
    aisles,
    local_search::{self, Outcome},
    pilot::{EndInSight, Hold, Sight},
    scene::Scene,
    tuning::{
        ELBOW_ROOM, GIVEN_ROUTE_SIGHT, LEAST_CLEARANCE, LOOK_AFTER, LOOK_AFTER_SHARE, LOOK_STEPS, PASSED, ROUNDING,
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
    scene: &'a Scene<'a>,
    slot: Slot,
    ground: &'a Ground,
    walls: Walls<'a>,
    clearance: f32,
}

impl<'a> View<'a> {
    pub(super) fn new(scene: &'a Scene<'a>, slot: Slot) -> Self {
        let walls = scene.walls(slot);
        let radius = scene.fleet.bodies[slot].radius;
        // The middle of a gap that it just fits must be clear, and so must a line along a wall that it is beside.
        let roomy = (radius + ELBOW_ROOM).min(f32::from(scene.agents[slot].extent().0) / 2.0);
        let clearance = (walls.distance(scene.position(slot), roomy) - 10.0 * ROUNDING).max(ROUNDING);
        Self { scene, slot, ground: scene.ground(slot), walls, clearance }
    }

    /// Whether it may set out on the line to a point.
    pub(super) fn reaches(&self, point: Vec2) -> bool {
        self.walls.is_clear(point, self.clearance)
    }

    /// Whether it may keep to that line.
    pub(super) fn still_reaches(&self, point: Vec2) -> bool {
        self.walls.is_clear(point, self.clearance.min(self.scene.fleet.bodies[self.slot].radius * LEAST_CLEARANCE))
    }

    /// Whether one line is as good as another, walls aside.
    fn is_plain(&self) -> bool {
        self.ground.is_uniform()
            && self.scene.fleet.pilots[self.slot].wariness.cells().is_none()
            && self.scene.agents[self.slot].assignment().is_none_or(|order| order.query().avoided.is_none())
    }

    /// In steps over open ground. `None` if the line crosses a cell that the body must keep off.
    fn cost_to(&self, point: Vec2) -> Option<f32> {
        let Self { scene, slot, ground, .. } = *self;
        let from = scene.position(slot);
        let own = scene.fleet.bodies[slot].cell;
        let count = (from.distance(point) / SAMPLE) as u32 + 1;
        let stride = (point - from) / count as f32;
        let first = from - scene.agents[slot].extent().shift() + stride / 2.0;
        let weight = |at: u32| {
            let cell = ground.lattice.cell_at_axes(scene.fleet.plane.tile(first + stride * at as f32)).unwrap_or(own);
            let is_forbidden =
                cell != own && (scene.agents[slot].avoids(cell) || scene.fleet.pilots[slot].wariness.shuns(cell));
            (!is_forbidden).then(|| u32::from(ground.weight(cell)).max(ground.lightest()))
        };
        Some((0..count).map(weight).sum::<Option<u32>>()? as f32 * stride.length())
    }

    /// Whether the line to a point is clear, and no dearer than the corridor that it cuts, which costs `beyond` from
    /// the carrot on.
    pub(super) fn is_shortcut(&self, point: Vec2, beyond: f32) -> bool {
        let by_carrot = || self.cost_to(self.scene.carrot(self.slot)).unwrap_or(f32::MAX) + beyond;
        self.reaches(point)
            && (self.is_plain() || self.cost_to(point).is_some_and(|cost| cost <= by_carrot() + SAMPLING_ERROR))
    }

    fn sees_carrot(&self) -> bool {
        let Self { scene, slot, ground, .. } = *self;
        let (start, carrot) = (scene.fleet.bodies[slot].start, scene.agents[slot].cell());
        let is_next = || {
            let is_open = |dir| {
                scene.grid.door_ahead(scene.agents[slot].profile(), start, dir).is_none()
                    && !ground.is_squeeze(start, dir)
            };
            ground.neighbours(start).any(|(dir, cell)| cell == carrot && is_open(dir))
        };
        let point = scene.carrot(slot);
        // It slides round a corner that the grid's moves cut, but only from the middle of its cell.
        start == carrot
            || (ground.is_open(carrot)
                && self.still_reaches(point)
                && (self.is_plain() || self.cost_to(point).is_some()))
            || (is_next()
                && (ground.lattice.distance_between(start, carrot) == Cost::STRAIGHT
                    || matches!(ground.lattice.moves, Moves::EightCutting(_))))
    }
}

/// A step of the corridor, with the cost from the carrot to its end.
#[derive(Clone, Copy)]
struct Ahead {
    cell: Cell,
    cost: f32,
}

/// What a look will find, worked out ahead for a body with no aisle near.
#[derive(Clone, Copy)]
pub(super) struct Foresight {
    carrot: Cell,
    steps_in_sight: usize,
}

/// If it is time for a look: up to how many steps away it tries the end of the body's leg.
fn due_look(scene: &Scene, slot: Slot) -> Option<usize> {
    let pilot = &scene.fleet.pilots[slot];
    match pilot.sight {
        Sight::Good { from, within, revision, .. } => {
            let is_edited = || {
                scene.grid.history.may_have_changed(revision, scene.fleet.bodies[slot].cell, scene.agents[slot].cell())
            };
            let holds = pilot.hold == Hold::None
                && from.distance(scene.position(slot)) < within
                && (revision == scene.grid.revision() || !is_edited());
            (!holds).then_some(LOOK_STEPS)
        }
        Sight::Stale => Some(LOOK_STEPS),
        Sight::Fresh => Some(usize::MAX),
    }
}

/// `None` if no look is due, or it would take more than moving the carrot.
pub(super) fn foresee(scene: &Scene, slot: Slot) -> Option<Foresight> {
    let (agent, pilot) = (&scene.agents[slot], &scene.fleet.pilots[slot]);
    let is_walking = agent.is_planned() && pilot.errand.is_none() && pilot.hold == Hold::None;
    let farthest = due_look(scene, slot).filter(|_| is_walking && aisles::are_far(scene, slot))?;
    let foresight = || Foresight { carrot: agent.cell(), steps_in_sight: steps_in_sight(scene, slot, farthest) };
    View::new(scene, slot).sees_carrot().then(foresight)
}

/// Brings the carrot up to date, if it is time to. Returns whether the body still has a way.
pub(super) fn look(scene: &mut Scene, slot: Slot) -> Outcome {
    let Some(farthest) = due_look(scene, slot) else { return Outcome::Joined };
    let foreseen = scene.foreseen.take().filter(|foreseen| foreseen.carrot == scene.agents[slot].cell());
    if foreseen.is_none() {
        if !View::new(scene, slot).sees_carrot() {
            if scene.search.is_spent() {
                return Outcome::Joined;
            }
            if local_search::rejoin(scene, slot) == Outcome::NoWayNear {
                return Outcome::NoWayNear;
            }
        }
        if aisles::needs_bookings(scene, slot) {
            aisles::approach(scene, slot);
        }
    }
    let (position, ground) = (scene.position(slot), scene.ground(slot));
    for _ in 0..foreseen.map_or_else(|| steps_in_sight(scene, slot, farthest), |seen| seen.steps_in_sight) {
        let agent = &mut scene.agents[slot];
        if let Some((dir, _)) = agent.corridor().next(&ground.lattice, agent.cell()) {
            agent.take_step(ground, dir);
        }
    }
    let within = (position.distance(scene.carrot(slot)) * LOOK_AFTER_SHARE).max(LOOK_AFTER);
    scene.fleet.pilots[slot].sight =
        Sight::Good { from: position, within, revision: scene.grid.revision(), end: EndInSight::NotYet };
    Outcome::Joined
}

/// Whether a body can walk straight to the point that its way ends on. A yes holds until its next look.
pub(super) fn sees_end(scene: &mut Scene, slot: Slot, point: Vec2) -> bool {
    let was_seen = matches!(scene.fleet.pilots[slot].sight, Sight::Good { end, .. } if end == EndInSight::Seen(point));
    let is_seen = was_seen || point == scene.carrot(slot) || View::new(scene, slot).still_reaches(point);
    if is_seen && let Sight::Good { end, .. } = &mut scene.fleet.pilots[slot].sight {
        *end = EndInSight::Seen(point);
    }
    is_seen
}

/// How many steps lead to the farthest cell that the body can walk straight to. It tries the end of its leg if that is
/// no more than `farthest` away, and otherwise doubles its reach until a line fails.
fn steps_in_sight(scene: &Scene, slot: Slot, farthest: usize) -> usize {
    let agent = &scene.agents[slot];
    let mut known = SmallVec::<[Ahead; 32]>::new();
    let Some(end) = agent.corridor().end() else { return 0 };
    let view = View::new(scene, slot);
    let ground = view.ground;
    let position = scene.position(slot);
    let needs_bookings = aisles::needs_bookings(scene, slot);
    let keeps_to_route = agent.assignment().is_some_and(|order| !order.takes_shortcuts());
    let is_off_line = |from: Cell, to: Cell| {
        let (from, to) = (scene.middle(slot, from), scene.middle(slot, to));
        (to - from).normalize_or_zero().perp_dot(position - from).abs() > PASSED
    };
    let (mut at, mut cost) = (agent.cell(), 0.0);
    let mut steps = agent
        .steps(&ground.lattice)
        .map_while(|(dir, cell)| {
            let from = std::mem::replace(&mut at, cell);
            let is_barred = !ground.allows(from, dir)
                || scene.grid.door_ahead(agent.profile(), from, dir).is_some()
                || (needs_bookings && aisles::is_unbooked(scene, ground, slot, (from, cell)))
                || (!agent.stops_anywhere() && is_off_line(from, cell))
                || (keeps_to_route && scene.middle(slot, from).distance(position) > GIVEN_ROUTE_SIGHT);
            cost += (ground.step_cost(dir, from) + ground.step_cost(dir, cell)).steps() as f32 / 2.0;
            (!is_barred).then_some(Ahead { cell, cost })
        })
        .fuse();
    let is_good = |step: &Ahead| view.is_shortcut(scene.middle(slot, step.cell), step.cost);

    if agent.corridor().cost().steps() <= farthest as f64 && view.reaches(scene.middle(slot, end)) {
        known.extend(&mut steps);
        if known.last().is_none_or(is_good) {
            return known.len();
        }
    }
    // So many steps are known to be in sight, and so many not.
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
    let has_passed = position.distance(scene.carrot(slot)) < PASSED;
    known.len().min(good.max(usize::from(has_passed)))
}
