//! How a pursuer keeps its range from the very point that its target is on. Routes and attack slots know only cells.

use super::{
    body::Aim,
    context::StepContext,
    sight::View,
    tuning::{QUARRY_STILL, TOUCHING},
};
use crate::{
    Reach,
    agents::{Effect, Ending, Quarry, Slot},
};
use glam::Vec2;

/// A pursuer stops this far inside its range, so that rounding never leaves it outside.
const INSIDE_RANGE: f32 = 0.05;
/// It keeps farther inside by what its target walks in so many seconds, since it follows a tick behind.
const LAG: f32 = 1.0 / 32.0;

pub(super) enum Closing {
    /// It is in range of this point, and its way is over.
    Done(Vec2),
    Under(Aim),
}

/// The distances from its target at which a pursuer may stand.
struct Band {
    target: Vec2,
    /// Any nearer, and they would touch.
    touching: f32,
    least: f32,
    most: f32,
}

impl Band {
    fn of(context: &StepContext, slot: Slot) -> Option<(Self, Quarry)> {
        let (agent, quarry) = (&context.agents[slot], context.agents.targets().quarry_of(slot)?);
        let query = agent.assignment().filter(|order| order.reach() == Reach::Goal && agent.stops_anywhere())?.query();
        let radii = context.store.bodies[slot].radius + quarry.radius;
        let touching = if agent.is_solid() && quarry.radius > 0.0 { radii } else { 0.0 } + 2.0 * INSIDE_RANGE;
        let target = context.store.plane.point(quarry.middle);
        if let Some(reach) = quarry.reach {
            return Some((Self { target, touching: radii, least: radii, most: radii + reach }, quarry));
        }
        let most = query.range().max(touching);
        Some((Self { target, touching, least: query.least_range().max(touching).min(most), most }, quarry))
    }

    /// The nearest point to this one that is well inside.
    fn pull_in(&self, point: Vec2, pace: f32) -> Vec2 {
        let margin = (2.0 * INSIDE_RANGE + pace * LAG).min((self.most - self.least) / 2.0);
        let (outward, distance) = (point - self.target).normalize_and_length();
        let wanted = distance.max(self.least + margin).min(self.most - margin);
        if wanted == distance { point } else { self.target + outward * wanted }
    }
}

pub(super) fn is_still(context: &StepContext, quarry: &Quarry) -> bool {
    context.now - quarry.moved_at.as_secs_f64() >= f64::from(QUARRY_STILL)
}

/// Whether a pursuer has a cell of its own to go to, rather than the target itself.
fn has_attack_slot(context: &StepContext, slot: Slot) -> bool {
    context.agents[slot].assignment().is_some_and(|order| order.place().is_some() || order.query().is_demanding())
}

/// Whether a body that is bound for a post would run into another that stands, if it went straight there.
pub(super) fn is_post_screened(context: &StepContext, slot: Slot, post: Vec2) -> bool {
    let mut is_screened = false;
    if context.agents.targets().pursuit(slot).is_some_and(|(pursuer, _)| pursuer.post.is_some()) {
        let radius = context.store.bodies[slot].radius - INSIDE_RANGE;
        context.store.discs.in_way(context.position(slot), post, radius, |other| {
            is_screened |= other != slot && !context.agents[other].makes_way_for(&context.agents[slot])
        });
    }
    is_screened
}

/// Whether a pursuer stands in range of its target.
pub(super) fn is_in_range(context: &StepContext, slot: Slot) -> bool {
    Band::of(context, slot).is_some_and(|(band, _)| context.position(slot).distance(band.target) <= band.most)
}

/// Where a pursuer stands on the attack slot with this centre, so as to be in range.
pub(super) fn point_of_attack_slot(context: &StepContext, slot: Slot, centre: Vec2) -> Option<Vec2> {
    let (band, _) = Band::of(context, slot).filter(|_| has_attack_slot(context, slot))?;
    let point = context.walls(slot).fit(band.pull_in(centre, 0.0), centre);
    Some(point).filter(|&point| point != centre && has_view(context, slot, point, band.target))
}

fn has_view(context: &StepContext, slot: Slot, from: Vec2, target: Vec2) -> bool {
    let cell = |point: Vec2| context.grid.lattice().cell_at_axes(context.store.plane.tile(point));
    let ends = context.agents[slot].assignment().zip(cell(from).zip(cell(target)));
    ends.is_some_and(|(order, (from, target))| order.query().has_view_of(context.grid, from, target))
}

/// For a pursuer whose look-ahead point is the end of its corridor. `None` if it should simply go there.
pub(super) fn close_in(context: &mut StepContext, slot: Slot) -> Option<Closing> {
    let (band, quarry) = Band::of(context, slot)?;
    if has_attack_slot(context, slot) {
        keep_up(context, slot, &band, &quarry)
    } else {
        walk_up(context, slot, &band, &quarry)
    }
}

/// Straight at the target.
fn walk_up(context: &mut StepContext, slot: Slot, band: &Band, quarry: &Quarry) -> Option<Closing> {
    let (position, point) = (context.position(slot), band.target);
    let stop = point + (position - point).clamp_length_max(context.store.bodies[slot].radius);
    if !View::new(context, slot).still_reaches(stop) || !context.walls(slot).is_clear(point, 0.0) {
        return None;
    }
    let distance = position.distance(point);
    if distance <= band.most && (quarry.ending == Ending::OnArrival || is_still(context, quarry)) {
        return Some(Closing::Done(point));
    }
    excuse_if_at_heel(context, slot, band, quarry);
    let velocity = context.store.plane.point(quarry.velocity);
    let range = (band.most - velocity.length() * LAG).max(band.touching) - INSIDE_RANGE;
    // It stands its ground before a target that comes at it.
    let toward = (point - position).normalize_or_zero();
    let velocity = velocity - toward * velocity.dot(toward).min(0.0);
    Some(Closing::Under(Aim::Shadow { point, velocity, range }))
}

/// Along with a target that has walked out of its attack slot's range, rather than stop there and plan again.
fn keep_up(context: &mut StepContext, slot: Slot, band: &Band, quarry: &Quarry) -> Option<Closing> {
    let (position, attack_slot) = (context.position(slot), context.look_ahead(slot));
    let velocity = context.store.plane.point(quarry.velocity);
    let point = band.pull_in(attack_slot, velocity.length());
    if is_still(context, quarry)
        || point == attack_slot
        || !has_view(context, slot, point, band.target)
        || !View::new(context, slot).still_reaches(point)
    {
        return None;
    }
    let distance = position.distance(band.target);
    let is_there = (band.least..=band.most).contains(&distance) && has_view(context, slot, position, band.target);
    if is_there && quarry.ending == Ending::OnArrival {
        context.agents.ask(slot, Effect::DropPlace);
        return Some(Closing::Done(band.target));
    }
    excuse_if_at_heel(context, slot, band, quarry);
    let outward = (point - band.target).normalize_or_zero();
    Some(Closing::Under(Aim::Shadow { point, velocity: outward * velocity.dot(outward), range: 0.0 }))
}

/// One that keeps up with a moving target gains no ground, and is not stuck either.
fn excuse_if_at_heel(context: &mut StepContext, slot: Slot, band: &Band, quarry: &Quarry) {
    if !is_still(context, quarry) && context.position(slot).distance(band.target) <= band.most + TOUCHING {
        context.store.states[slot].stall.excuse(context.agents.clock());
    }
}
