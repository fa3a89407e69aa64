//! The points round a target on which a body would be in range, and has room.

use crate::{
    Grid, PathQuery, Work,
    agents::{Agents, Chase, Part, Ring, Shape, Slot, Target},
    motors::{Motors, Plane, is_off_walls},
    orders::{
        ranges::{Range, edge_of},
        surrounding::turn_by,
    },
};
use glam::{IVec2, Vec2};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use std::f32::consts::TAU;

/// Points are tried this share of a body's radius apart, and at most so many round one part.
const PITCH: f32 = 0.2;
const MOST_ROUND_A_PART: f32 = 256.0;
const OUTER_PITCH: f32 = 1.0;
/// The outer ring lies so many radii beyond the range.
pub(super) const OUTER_RING: f32 = 2.5;
/// A post lies this far inside the range, and bodies on posts stand this far apart.
const INSIDE: f32 = 0.02;
pub(super) const ELBOW_ROOM: f32 = 0.02;
/// The side of a bucket of claims, in cells.
const BUCKET: f32 = 4.0;

/// A middle in the plane, and a radius.
pub(super) type Circle = (Vec2, f32);
pub(super) type Circles = SmallVec<[Circle; 16]>;

/// The posts that bodies are on their way to.
#[derive(Default)]
pub(super) struct Claims {
    buckets: FxHashMap<IVec2, SmallVec<[Circle; 4]>>,
    largest: f32,
}

impl Claims {
    pub(super) fn of(agents: &Agents, motors: &Motors) -> Self {
        let mut claims = Self::default();
        agents.targets().posts().for_each(|(slot, post)| claims.add(post, motors.radius(agents, slot)));
        claims
    }

    pub(super) fn add(&mut self, post: Vec2, radius: f32) {
        self.buckets.entry((post / BUCKET).floor().as_ivec2()).or_default().push((post, radius));
        self.largest = self.largest.max(radius);
    }

    /// All that one could not stand on or walk through, within a distance of a point: these, and those that stand.
    pub(super) fn obstacles(
        &self,
        agents: &Agents,
        motors: &Motors,
        slot: Slot,
        point: Vec2,
        distance: f32,
    ) -> Circles {
        let mut found = Circles::new();
        motors.circles_near(agents, slot, point, distance, |other, middle, radius| {
            found.extend((other != slot && stands_in_way(agents, slot, other)).then_some((middle, radius)));
        });
        let [min, max] =
            [-1.0, 1.0].map(|side| ((point + side * (distance + self.largest)) / BUCKET).floor().as_ivec2());
        let buckets = (min.y..=max.y).flat_map(|y| (min.x..=max.x).map(move |x| IVec2::new(x, y)));
        let claimed = buckets.filter_map(|bucket| self.buckets.get(&bucket)).flatten();
        found.extend(claimed.copied().filter(|&(middle, radius)| middle.distance(point) < distance + radius));
        found
    }
}

/// A friend that merely waits would make way. One that has arrived, or has no order at all, would come back.
fn stands_in_way(agents: &Agents, slot: Slot, other: Slot) -> bool {
    let is_waiting = agents.targets().pursuit(other).is_some_and(|(own, _)| own.chase != Chase::Resting);
    let has_settled = !agents[other].has_order() && !is_waiting && !agents[slot].outweighs(&agents[other]);
    has_settled || !agents[other].makes_way_for(&agents[slot])
}

pub(super) fn is_clear(circles: &[Circle], point: Vec2, radius: f32) -> bool {
    circles.iter().all(|&(middle, own)| middle.distance_squared(point) >= (own + radius) * (own + radius))
}

pub(super) fn free_round(
    agents: &Agents,
    motors: &Motors,
    grid: &Grid,
    slot: Slot,
    (query, target, range, ring): (&PathQuery, &Target, Range, Ring),
    claims: &Claims,
    budget: &mut Work,
) -> Vec<Vec2> {
    let (plane, profile) = (Plane(grid.tiling()), agents[slot].profile());
    let cells: FxHashSet<IVec2> =
        target.parts(plane.0).filter(|part| part.shape == Shape::Cell).map(|part| part.middle.as_ivec2()).collect();
    let beside = |cell: IVec2| grid.lattice().sides().map(move |side| cell + side.offset());
    let is_inner =
        |part: &Part| part.shape == Shape::Cell && beside(part.middle.as_ivec2()).all(|cell| cells.contains(&cell));
    let mut free = Vec::new();
    for part in target.parts(plane.0).filter(|part| !is_inner(part)) {
        let (middle, gap) = (plane.point(part.middle), range.widest_gap(part));
        let (beyond, pitch) = match ring {
            Ring::Inner => (-INSIDE.min(gap / 2.0), PITCH),
            Ring::Outer => (OUTER_RING * range.radius, OUTER_PITCH),
        };
        let off_edge = range.radius + gap + beyond;
        let extent = if let Shape::Round(radius) = part.shape { radius } else { 0.75 } + off_edge;
        let within = extent + range.radius + ELBOW_ROOM;
        let mut obstacles = claims.obstacles(agents, motors, slot, middle, within);
        if ring == Ring::Outer {
            motors.circles_near(agents, slot, middle, within, |_, middle, radius| obstacles.push((middle, radius)));
        }
        // Beside another cell of the target, that one has the nearer edge.
        let is_own = |point: Vec2| {
            let is_nearer = |cell: IVec2| {
                cells.contains(&cell)
                    && edge_of(plane, Part { middle: cell.as_vec2(), ..part }, point).1 < off_edge - 1e-3
            };
            part.shape != Shape::Cell || !beside(part.middle.as_ivec2()).any(is_nearer)
        };
        let count = (TAU * extent / (pitch * range.radius)).min(MOST_ROUND_A_PART).ceil();
        let (turn, mut outward) = (turn_by(TAU / count), Vec2::X);
        budget.spend(Work(4 + count as u64 / 8));
        for _ in 0..count as u32 {
            outward = outward.rotate(turn);
            let (edge, _) = edge_of(plane, part, middle + outward * extent);
            let point = edge + (middle + outward * extent - edge).normalize_or(outward) * off_edge;
            let has_room = is_clear(&obstacles, point, range.radius + ELBOW_ROOM.min(gap / 4.0)) && is_own(point);
            if has_room && is_off_walls(grid, profile, point, range.radius) && range.allows(grid, query, part, point) {
                budget.spend(Work(1));
                free.push(point);
            }
        }
    }
    free
}
