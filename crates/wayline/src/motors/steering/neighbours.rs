//! The few solid agents that a body heeds when it thinks.

use super::{
    body::Body,
    bookings::is_aisle,
    context::StepContext,
    rank::Tier,
    tuning::{
        ASK_AFTER,
        avoidance::{FARTHEST_SIGHT, NEIGHBOURS, PASSING, SIGHT},
    },
};
use crate::agents::Slot;
use glam::Vec2;
use smallvec::SmallVec;

/// Who is to get out of whose way.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Standing {
    /// The neighbour will, if it is asked.
    Inferior,
    Superior,
    /// It would not, whatever their ranks.
    Unyielding,
}

#[derive(Clone, Copy)]
pub(super) struct Neighbour {
    pub(super) slot: Slot,
    /// From the body.
    pub(super) offset: Vec2,
    pub(super) velocity: Vec2,
    /// The two radii together.
    pub(super) reach: f32,
    /// From edge to edge.
    pub(super) gap: f32,
    pub(super) standing: Standing,
}

pub(super) type Neighbours = SmallVec<[Neighbour; NEIGHBOURS]>;

/// A gap and a slot as one number, which sorts quickly and as they would.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Nearness(u64);

impl Nearness {
    const SIGN: u32 = 1 << 31;

    fn new(gap: f32, slot: Slot) -> Self {
        let bits = if gap.is_sign_negative() { !gap.to_bits() } else { gap.to_bits() | Self::SIGN };
        Self(u64::from(bits) << 32 | u64::from(slot.0))
    }

    fn gap(self) -> f32 {
        let bits = (self.0 >> 32) as u32;
        f32::from_bits(if bits < Self::SIGN { !bits } else { bits - Self::SIGN })
    }

    fn slot(self) -> Slot {
        Slot(self.0 as u32)
    }
}

/// The round bodies among a body's neighbours, the nearest first.
pub(super) struct NearestBodies(SmallVec<[Nearness; NEIGHBOURS]>);

/// How far off a body heeds others, from edge to edge. The longer a hull takes to turn, the sooner it must begin. In an
/// aisle, in a jam or before a bend, it would only swerve for those that it never meets.
#[inline]
fn sight_of(context: &StepContext, slot: Slot) -> f32 {
    let body = &context.store.bodies[slot];
    let Some(hull) = body.hull.as_ref().filter(|hull| hull.pace() > 1.0) else { return SIGHT };
    if is_aisle(context.ground(slot), body.start) || context.has_stalled(slot, ASK_AFTER) {
        return SIGHT;
    }
    let wanted = (SIGHT * (2.0 * hull.pace() - 1.0)).min(FARTHEST_SIGHT);
    wanted.min(distance_to_aim(context, slot) / 2.0).max(SIGHT)
}

fn distance_to_aim(context: &StepContext, slot: Slot) -> f32 {
    context.store.bodies[slot].aim.point().map_or(0.0, |point| point.distance(context.position(slot)))
}

/// It also starts to fetch what [`describe`] will read of them.
pub(super) fn nearest_bodies(context: &StepContext, slot: Slot) -> NearestBodies {
    let position = context.position(slot);
    let body = &context.store.bodies[slot];
    let sight = sight_of(context, slot);
    let mut nearest = SmallVec::<[Nearness; 64]>::new();
    context.discs_near(slot, position, body.radius + sight, |other, at, radius| {
        if other != slot {
            nearest.push(Nearness::new(at.distance(position) - radius - body.radius, other));
        }
    });
    if context.grid.may_have_fences() {
        let walls = context.walls(slot);
        nearest.retain(|other| !walls.is_fenced_from(context.position(other.slot())));
    }
    if nearest.len() > 2 * NEIGHBOURS {
        nearest.select_nth_unstable(NEIGHBOURS);
        nearest.truncate(NEIGHBOURS);
    }
    nearest.sort_unstable();
    nearest.truncate(NEIGHBOURS);
    nearest.iter().for_each(|other| context.store.bodies[other.slot()].prefetch_outside());
    NearestBodies(SmallVec::from_slice(&nearest))
}

/// The nearest of those bodies and of the agents on cells, the nearest first.
pub(super) fn describe(context: &StepContext, slot: Slot, NearestBodies(nearest): &NearestBodies) -> Neighbours {
    let position = context.position(slot);
    let body = &context.store.bodies[slot];
    // A slow hull makes way too late for one that is passing. Where a fleet gathers, it must make way all the same.
    let is_passing = |other: &Body| {
        other.hull.as_ref().is_some_and(|hull| hull.pace() > 1.0) && distance_to_aim(context, slot) > PASSING
    };
    // Two idle bodies that moved each other to get back would never come to rest.
    let goes_round = |other: &Body| {
        other.rank.tier == Tier::Resting
            && (body.rank.tier == Tier::GoingBack || is_passing(other))
            && !context.is_in_jam(slot, ASK_AFTER)
            && !is_aisle(context.ground(slot), body.start)
    };
    let describe = |nearness: &Nearness| {
        let (gap, slot_of_other) = (nearness.gap(), nearness.slot());
        let other = &context.store.bodies[slot_of_other];
        let standing = if !other.yields_to(body) {
            Standing::Unyielding
        } else if body.leader == Some(slot_of_other) && body.yields_to(other) {
            Standing::Superior
        } else if other.leader == Some(slot) {
            Standing::Inferior
        } else if goes_round(other) {
            Standing::Superior
        } else if !body.yields_to(other) || (body.rank, slot) < (other.rank, slot_of_other) {
            Standing::Inferior
        } else {
            Standing::Superior
        };
        let offset = context.position(slot_of_other) - position;
        Neighbour {
            slot: slot_of_other,
            offset,
            velocity: other.velocity,
            reach: body.radius + other.radius,
            gap,
            standing,
        }
    };
    let sight = sight_of(context, slot);
    let mut neighbours: Neighbours = nearest.iter().map(describe).collect();
    context.walkers_near(slot, position, body.radius + sight, &mut |walking| {
        let other = &context.agents[walking.slot];
        let standing = match other.makes_way_for(&context.agents[slot]) {
            false => Standing::Unyielding,
            true if body.leader == Some(walking.slot) => Standing::Superior,
            true if context.agents.leader_of(walking.slot) == Some(slot) => Standing::Inferior,
            // One on cells has right of way, until that has plainly got nobody anywhere.
            true if other.has_order() && body.rank.tier > Tier::Boosted => Standing::Superior,
            true => Standing::Inferior,
        };
        let (offset, reach) = (walking.position - position, body.radius + walking.radius);
        let gap = offset.length() - reach;
        let at = neighbours.partition_point(|known| known.gap <= gap);
        if at < NEIGHBOURS && gap < sight && !context.walls(slot).is_fenced_from(walking.position) {
            neighbours.truncate(NEIGHBOURS - 1);
            neighbours
                .insert(at, Neighbour { slot: walking.slot, offset, velocity: walking.velocity, reach, gap, standing });
        }
    });
    neighbours
}
