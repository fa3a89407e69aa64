//! Moves the bodies for one substep. Contacts are solved in velocities, acceleration is capped, and last each body is
//! slowed so that it ends clear of all that stands where it does now.
//!
//! Invariant: that last step alone keeps bodies out of each other and of walls. No move deepens an overlap.

use super::{
    body::{Aim, Body, WallContact},
    context::StepContext,
    placing,
    tuning::{
        CONTACT_BATCH, CONTACT_PASSES, CONTACT_RANGE, CONTACT_TIME, GATHER_A_BODY, PARTING_SPEED, ROUNDING,
        SUPERIOR_SHARE, avoidance::SMOOTHING,
    },
    walls::{Face, Faces},
};
use crate::{Work, agents::Slot, motors::Driver, parallel};
use glam::Vec2;
use std::ops::Range;

/// Two bodies that are near, of which the first moves in this substep.
struct Pair {
    slots: [Slot; 2],
    /// From the first to the second.
    normal: Vec2,
    /// The fastest that they may close.
    allowed: f32,
    sharing: Sharing,
}

/// Who gives way in a contact.
#[derive(Clone, Copy)]
enum Sharing {
    /// The first by this share, and the second by the rest.
    Split(f32),
    /// Each stops its own approach, and neither is pushed.
    NoPushing,
    /// The second does not move in this substep. If it is asleep and may be pushed, this wakes it.
    FirstAlone,
}

/// What one body is near, as ranges of the shared lists.
struct Surroundings {
    slot: Slot,
    /// What it wished for in the last substep.
    before: Vec2,
    bodies: Range<usize>,
    faces: Range<usize>,
}

/// What some of the bodies are near. Batches are gathered side by side, and solved one after another.
#[derive(Default)]
struct Batch {
    pairs: Vec<Pair>,
    surroundings: Vec<Surroundings>,
    bodies: Vec<Slot>,
    /// Of walls, and of the steps of agents on cells.
    faces: Vec<Face>,
}

/// Memory that is kept between substeps.
#[derive(Default)]
pub(super) struct Contacts {
    batches: Vec<Batch>,
}

impl Contacts {
    pub(super) fn move_all(&mut self, context: &mut StepContext, running: &[Slot]) {
        self.batches.resize_with(running.len().div_ceil(CONTACT_BATCH), Batch::default);
        let begun = self.batches.iter_mut().zip(running.chunks(CONTACT_BATCH));
        let stride = begun.map(|(batch, slots)| batch.begin(context, slots)).fold(0.0, f32::max);
        let range = CONTACT_RANGE.max(2.0 * stride + ROUNDING);
        let effort = Work(GATHER_A_BODY.0 * running.len() as u64);
        parallel::map(self.batches.iter_mut().collect(), effort, |batch| batch.gather(context, range));
        for _ in 0..CONTACT_PASSES {
            self.batches.iter().for_each(|batch| batch.relax_pairs(context));
            self.batches.iter().for_each(|batch| batch.relax_faces(context));
        }
        for batch in &self.batches {
            batch.surroundings.iter().for_each(|near| batch.step(context, near));
        }
    }
}

impl Batch {
    /// Sets what each body wishes for. Returns the farthest that any may go in this substep.
    fn begin(&mut self, context: &mut StepContext, slots: &[Slot]) -> f32 {
        self.pairs.clear();
        self.surroundings.clear();
        self.bodies.clear();
        self.faces.clear();
        let mut stride = 0.0f32;
        for &slot in slots {
            let position = context.position(slot);
            let body = &mut context.store.bodies[slot];
            let before = if body.driver == Driver::Crowd { body.velocity } else { body.desired };
            body.preferred = body.preferred_at(position);
            // One that only the caller moves will go on as it does, whatever it is told.
            let is_deaf = body.driver == Driver::Caller && body.top_speed == 0.0;
            body.desired = if is_deaf { body.velocity } else { body.dodge.unwrap_or(body.preferred) };
            stride = stride.max(body.speed.max(body.velocity.length()) * body.substep);
            self.surroundings.push(Surroundings { slot, before, bodies: 0..0, faces: 0..0 });
        }
        stride
    }

    fn gather(&mut self, context: &StepContext, range: f32) {
        for near in &mut self.surroundings {
            let slot = near.slot;
            let position = context.position(slot);
            let body = &context.store.bodies[slot];
            (near.bodies.start, near.faces.start) = (self.bodies.len(), self.faces.len());
            let walls = || context.walls(slot).faces(position, range).into_iter();
            match body.wall_contact {
                WallContact::Open | WallContact::InWall => self.faces.extend(walls()),
                WallContact::Wedged => self.faces.extend(walls().map(|face| Face { gap: face.gap.max(0.0), ..face })),
            }
            if context.agents[slot].is_solid() {
                context.discs_near(slot, position, body.radius + range, |other, at, _| {
                    if other != slot {
                        self.bodies.push(other);
                        let theirs = &context.store.bodies[other];
                        if slot < other || theirs.substeps_left == 0 {
                            self.pairs.push(Pair::new([slot, other], body, theirs, at - position));
                        }
                    }
                });
                context.walkers_near(slot, position, body.radius + range, &mut |walking| {
                    let toward = walking.nearest_to(position) - position;
                    let gap = toward.length() - walking.radius - body.radius;
                    self.faces.extend((gap < range).then(|| Face { normal: toward.normalize_or(Vec2::X), gap }));
                });
            }
            (near.bodies.end, near.faces.end) = (self.bodies.len(), self.faces.len());
        }
    }

    fn relax_pairs(&self, context: &mut StepContext) {
        let bodies = &mut context.store.bodies;
        for &Pair { slots: [first, second], normal, allowed, sharing } in &self.pairs {
            let theirs = if matches!(sharing, Sharing::FirstAlone) { Vec2::ZERO } else { bodies[second].desired };
            let approaches = [bodies[first].desired.dot(normal), -theirs.dot(normal)];
            let excess = approaches[0] + approaches[1] - allowed;
            if excess <= 0.0 {
                continue;
            }
            let share = match sharing {
                Sharing::Split(share) => share,
                Sharing::NoPushing => {
                    approaches[0].max(0.0) / (approaches[0].max(0.0) + approaches[1].max(0.0)).max(f32::MIN_POSITIVE)
                }
                Sharing::FirstAlone => {
                    if allowed < 0.0
                        || (bodies[second].yields_to(&bodies[first])
                            && bodies[first].rank < bodies[second].rank
                            && bodies[first].leader != Some(second))
                    {
                        context.store.awake.wake(second);
                    }
                    bodies[first].desired -= normal * excess;
                    continue;
                }
            };
            bodies[first].desired -= normal * (excess * share);
            bodies[second].desired += normal * (excess * (1.0 - share));
        }
    }

    fn relax_faces(&self, context: &mut StepContext) {
        for near in self.surroundings.iter().filter(|near| !near.faces.is_empty()) {
            let body = &mut context.store.bodies[near.slot];
            for face in &self.faces[near.faces.clone()] {
                // It may brake as late as it can for a wall, which a point that it is sent to may touch.
                let allowed = allowed_closing(face.gap)
                    .max((body.acceleration * face.gap.max(0.0)).sqrt().min(face.gap / body.substep));
                body.desired -= face.normal * (body.desired.dot(face.normal) - allowed).max(0.0);
            }
        }
    }

    fn step(&self, context: &mut StepContext, near: &Surroundings) {
        let slot = near.slot;
        let position = context.position(slot);
        let body = &context.store.bodies[slot];
        let wish = body.desired.clamp_length_max(body.speed);
        let is_exact = body.dodge.is_none() && (wish == Vec2::ZERO || !matches!(body.aim, Aim::Through(_)));
        let eagerness = if is_exact { 1.0 } else { (SMOOTHING * body.substep * (body.speed / 4.0).max(1.0)).min(1.0) };
        let is_thrown = near.before.length_squared() > body.speed * body.speed * 1.01;
        let change = (wish - near.before) * if is_thrown { 1.0 } else { eagerness };
        let velocity = near.before + change.clamp_length_max(body.acceleration * body.substep);

        let mut step = velocity * body.substep;
        let length = step.length();
        let mut faces: Faces =
            self.faces[near.faces.clone()].iter().copied().filter(|face| face.gap < length).collect();
        for &other in &self.bodies[near.bodies.clone()] {
            let toward = context.position(other) - position;
            let reach = body.radius + context.store.discs.radius(other);
            if toward.length_squared() < (reach + length) * (reach + length) {
                faces.push(Face { normal: parting_normal([slot, other], toward), gap: toward.length() - reach });
            }
        }
        let velocity = if faces.is_empty() {
            velocity
        } else {
            step = slide(step, &faces);
            // A wall that hid behind a nearer one may have come into reach.
            let walls = context.walls(slot);
            let depth = |point| walls.distance(point, body.radius + ROUNDING);
            if !near.faces.is_empty()
                && depth(position + step)
                    < (depth(position).min(walls.radius()) - ROUNDING / 2.0).max(f32::MIN_POSITIVE)
            {
                step = Vec2::ZERO;
            }
            step / body.substep
        };
        let body = &mut context.store.bodies[slot];
        if body.driver == Driver::Caller {
            body.desired = velocity;
            return;
        }
        body.velocity = if velocity.length_squared() < ROUNDING * ROUNDING { Vec2::ZERO } else { velocity };
        body.desired = body.velocity;
        if body.velocity != Vec2::ZERO {
            if matches!(body.aim, Aim::StopOn(point) if point.distance(position + step) <= body.tolerance()) {
                body.think_in = 0.0;
            }
            placing::shift(context, slot, position + step);
        }
    }
}

impl Pair {
    #[inline]
    fn new(slots: [Slot; 2], first: &Body, second: &Body, toward: Vec2) -> Self {
        let normal = parting_normal(slots, toward);
        let gap = toward.length() - first.radius - second.radius;
        let is_behind = |back: &Body, front: &Body, normal: Vec2| {
            front.preferred.dot(normal) > 0.0
                && back.preferred.dot(normal) > 0.0
                && front.preferred.dot(back.preferred) > 0.0
        };
        let is_pushable = |slot, body: &Body, by: &Body| {
            body.yields_to(by) && body.driver == Driver::Crowd && by.leader != Some(slot)
        };
        let sharing = match (is_pushable(slots[0], first, second), is_pushable(slots[1], second, first)) {
            _ if second.substeps_left == 0 => Sharing::FirstAlone,
            (true, false) => Sharing::Split(1.0),
            (false, true) => Sharing::Split(0.0),
            _ if gap < -ROUNDING => Sharing::Split(0.5),
            (false, false) => Sharing::NoPushing,
            // Pushing one who is going the same way only presses it into whatever holds it up.
            _ if is_behind(first, second, normal) => Sharing::Split(1.0),
            _ if is_behind(second, first, -normal) => Sharing::Split(0.0),
            _ if first.rank <= second.rank => Sharing::Split(SUPERIOR_SHARE),
            _ => Sharing::Split(1.0 - SUPERIOR_SHARE),
        };
        Self { slots, normal, allowed: allowed_closing(gap), sharing }
    }
}

#[inline]
fn allowed_closing(gap: f32) -> f32 {
    if gap < -ROUNDING { gap / CONTACT_TIME - PARTING_SPEED } else { gap.max(0.0) / CONTACT_TIME }
}

/// Two bodies on one point part along an axis.
#[inline]
fn parting_normal([first, second]: [Slot; 2], toward: Vec2) -> Vec2 {
    toward.normalize_or(if first < second { Vec2::X } else { Vec2::NEG_X })
}

/// As much of a step as keeps off every face: along whichever of them lets it go farthest.
fn slide(step: Vec2, faces: &[Face]) -> Vec2 {
    let excess = |step: Vec2, face: &Face| step.dot(face.normal) - face.gap.max(0.0);
    let shortened = |step: Vec2| {
        let in_way = faces.iter().filter(|face| excess(step, face) > ROUNDING * ROUNDING);
        step * in_way.map(|face| face.gap.max(0.0) / step.dot(face.normal)).fold(1.0, f32::min)
    };
    let along = faces.iter().filter(|face| excess(step, face) > 0.0);
    let slides = along.map(|face| shortened(step - face.normal * excess(step, face)));
    slides.fold(shortened(step), |best, other| if other.dot(step) > best.dot(step) { other } else { best })
}
