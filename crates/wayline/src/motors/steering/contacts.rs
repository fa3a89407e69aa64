//! Settles the velocity that each body wishes for in one substep, by solving its contacts, and has it take the step.

use super::{
    body::{Body, WallContact},
    context::StepContext,
    moving::{self, parting_normal},
    tuning::{
        CONTACT_BATCH, CONTACT_PASSES, CONTACT_RANGE, CONTACT_TIME, GATHER_A_BODY, PARTING_SPEED, ROUNDING,
        SUPERIOR_SHARE,
    },
    walls::Face,
};
use crate::{
    Work,
    agents::Slot,
    motors::Driver,
    parallel,
    prefetch::{prefetch, stages_ahead, with_rest},
};
use glam::Vec2;
use rustc_hash::FxHashMap;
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
    /// `thrown` are those of the running that have blows, the outermost last.
    pub(super) fn move_all(&mut self, context: &mut StepContext, running: &[Slot], thrown: &[Slot]) {
        self.batches.resize_with(running.len().div_ceil(CONTACT_BATCH), Batch::default);
        let begun = self.batches.iter_mut().zip(running.chunks(CONTACT_BATCH));
        let stride = begun.map(|(batch, slots)| batch.begin(context, slots)).fold(0.0, f32::max);
        let range = CONTACT_RANGE.max(2.0 * stride + ROUNDING);
        let effort = Work(GATHER_A_BODY.0 * running.len() as u64);
        let batches = self.batches.iter_mut().zip(running.chunks(CONTACT_BATCH)).collect();
        parallel::map(batches, effort, |(batch, slots)| {
            batch.gather(context, slots, range);
            batch.make_pairs(context);
        });
        for _ in 0..CONTACT_PASSES {
            self.batches.iter().for_each(|batch| batch.relax_pairs(context));
            self.batches.iter().for_each(|batch| batch.relax_faces(context));
        }
        if thrown.is_empty() {
            return self.batches.iter().for_each(|batch| batch.step_all(context));
        }
        let all = self.batches.iter().flat_map(|batch| batch.surroundings.iter().map(move |near| (batch, near)));
        // The outermost go first, to make room for those that hit them.
        let turns: FxHashMap<Slot, usize> = thrown.iter().rev().copied().zip(0..).collect();
        let mut all: Vec<_> = all.collect();
        all.sort_by_cached_key(|(_, near)| turns.get(&near.slot).copied().unwrap_or(usize::MAX));
        all.into_iter().for_each(|(batch, near)| batch.step(context, near));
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
        for (&slot, rest) in with_rest(slots) {
            stages_ahead(rest, 4).into_iter().for_each(|&later| prefetch(&context.store.bodies[later]));
            let position = context.position(slot);
            let body = &mut context.store.bodies[slot];
            let before = body.throw.as_ref().map_or(body.motion(), |throw| throw.walk);
            body.preferred = body.preferred_at(position);
            // One that only the caller moves will go on as it does, whatever it is told.
            let is_deaf = body.driver == Driver::Caller && body.top_speed == 0.0;
            body.desired = if is_deaf { body.velocity } else { body.dodge.unwrap_or(body.preferred) };
            if let Some(throw) = &body.throw {
                body.desired *= throw.control();
            }
            stride = stride.max(body.speed.max(body.free_speed()) * body.substep);
            self.surroundings.push(Surroundings { slot, before, bodies: 0..0, faces: 0..0 });
        }
        stride
    }

    fn gather(&mut self, context: &StepContext, slots: &[Slot], range: f32) {
        for (near, (&slot, rest)) in self.surroundings.iter_mut().zip(with_rest(slots)) {
            prefetch_surroundings(context, rest, range);
            let position = context.position(slot);
            let body = &context.store.bodies[slot];
            (near.bodies.start, near.faces.start) = (self.bodies.len(), self.faces.len());
            let walls = || context.walls(slot).faces(position, range).into_iter();
            match body.wall_contact {
                WallContact::Open | WallContact::InWall => self.faces.extend(walls()),
                WallContact::Wedged => self.faces.extend(walls().map(|face| Face { gap: face.gap.max(0.0), ..face })),
            }
            if context.agents[slot].is_solid() {
                context.discs_near(slot, position, body.radius + range, |other, _, _| {
                    if other != slot {
                        context.store.bodies[other].prefetch_outside();
                        self.bodies.push(other);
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

    fn make_pairs(&mut self, context: &StepContext) {
        for &Surroundings { slot, ref bodies, .. } in &self.surroundings {
            for &other in &self.bodies[bodies.clone()] {
                let (body, theirs) = (&context.store.bodies[slot], &context.store.bodies[other]);
                if slot < other || theirs.substeps_left == 0 {
                    let toward = context.position(other) - context.position(slot);
                    self.pairs.push(Pair::new([slot, other], body, theirs, toward));
                }
            }
        }
    }

    fn relax_pairs(&self, context: &mut StepContext) {
        let bodies = &mut context.store.bodies;
        for (&Pair { slots: [first, second], normal, allowed, sharing }, rest) in with_rest(&self.pairs) {
            let later = stages_ahead(rest, 4).into_iter().flat_map(|pair| pair.slots);
            later.for_each(|slot| prefetch(&bodies[slot].desired));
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
                        || bodies[first].shoves(&bodies[second])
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

    fn step_all(&self, context: &mut StepContext) {
        for (near, rest) in with_rest(&self.surroundings) {
            if let Some(later) = stages_ahead(rest, 2) {
                prefetch(&context.agents[later.slot]);
                prefetch(&context.store.bodies[later.slot]);
                self.bodies[later.bodies.clone()].iter().for_each(|&other| context.store.discs.prefetch(other));
            }
            self.step(context, near);
        }
    }

    fn step(&self, context: &mut StepContext, near: &Surroundings) {
        moving::step(
            context,
            near.slot,
            near.before,
            &self.faces[near.faces.clone()],
            &self.bodies[near.bodies.clone()],
        );
    }
}

#[inline(always)]
fn prefetch_surroundings(context: &StepContext, rest: &[Slot], range: f32) {
    let discs = &context.store.discs;
    if let Some(&slot) = stages_ahead(rest, 2) {
        prefetch(&context.agents[slot]);
        prefetch(&context.store.bodies[slot]);
        discs.prefetch_buckets(discs.position(slot), discs.radius(slot) + range);
    }
    if let Some(&slot) = stages_ahead(rest, 1) {
        discs.prefetch_near(discs.position(slot), discs.radius(slot) + range);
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
        let by_mass = |share: f32| {
            if first.mass == second.mass {
                share
            } else {
                share * second.mass / (share * second.mass + (1.0 - share) * first.mass)
            }
        };
        let sharing = match (is_pushable(slots[0], first, second), is_pushable(slots[1], second, first)) {
            _ if second.substeps_left == 0 => Sharing::FirstAlone,
            _ if first.shoves(second) || second.shoves(first) => Sharing::Split(by_mass(0.5)),
            (true, false) => Sharing::Split(1.0),
            (false, true) => Sharing::Split(0.0),
            _ if gap < -ROUNDING => Sharing::Split(by_mass(0.5)),
            (false, false) => Sharing::NoPushing,
            // Pushing one who is going the same way only presses it into whatever holds it up.
            _ if is_behind(first, second, normal) => Sharing::Split(1.0),
            _ if is_behind(second, first, -normal) => Sharing::Split(0.0),
            _ if first.rank <= second.rank => Sharing::Split(by_mass(SUPERIOR_SHARE)),
            _ => Sharing::Split(by_mass(1.0 - SUPERIOR_SHARE)),
        };
        Self { slots, normal, allowed: allowed_closing(gap), sharing }
    }
}

#[inline]
fn allowed_closing(gap: f32) -> f32 {
    if gap < -ROUNDING { gap / CONTACT_TIME - PARTING_SPEED } else { gap.max(0.0) / CONTACT_TIME }
}
