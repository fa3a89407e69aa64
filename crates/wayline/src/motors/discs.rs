//! Where the round bodies are, and which solid ones are near a point.
//!
//! Invariant: a disc is in the bucket of its position for exactly as long as it is solid.

use super::{
    groups::Groups,
    plane::{floor, nearest_on_segment},
};
use crate::{
    agents::{PerAgent, Slot},
    prefetch::prefetch,
};
use glam::{IVec2, Vec2};
use std::sync::LazyLock;

/// The side of a bucket, in cells.
const BUCKET: f32 = 2.0;
/// Distant places share a bucket. The table's side grows from the first number to the second, so that it has about
/// this many buckets for each solid disc.
const FEWEST_BUCKETS: u32 = 64;
const MOST_BUCKETS: u32 = 512;
const BUCKETS_A_DISC: usize = 16;
const LISTS_AT_ONCE: usize = 16;
const END: u32 = u32::MAX;

#[derive(Clone, Copy, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Disc {
    position: Vec2,
    radius: f32,
    next: u32,
    groups: Groups,
}

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Discs {
    discs: PerAgent<Disc>,

    /// The first disc of each bucket. Empty until there is a solid one.
    buckets: Vec<u32>,
    side: u32,
    solid: usize,
    /// Of all that have been solid at once.
    largest_radius: f32,
}

impl Discs {
    pub(super) fn none() -> &'static Self {
        static NONE: LazyLock<Discs> = LazyLock::new(Discs::default);
        &NONE
    }

    #[inline]
    pub(super) fn has_solid(&self) -> bool {
        self.solid > 0
    }

    #[inline]
    pub(super) fn position(&self, slot: Slot) -> Vec2 {
        self.discs[slot].position
    }

    #[inline]
    pub(super) fn radius(&self, slot: Slot) -> f32 {
        self.discs[slot].radius
    }

    /// For a disc that is not solid.
    pub(super) fn put(&mut self, slot: Slot, position: Vec2, radius: f32, groups: Groups) {
        self.discs.put_among_defaults(slot, Disc { position, radius, next: END, groups });
    }

    pub(super) fn make_solid(&mut self, slot: Slot) {
        self.solid += 1;
        if self.buckets.len() < self.solid * BUCKETS_A_DISC && self.side < MOST_BUCKETS {
            self.grow();
        }
        self.largest_radius = self.largest_radius.max(self.radius(slot));
        self.link(slot);
    }

    pub(super) fn make_ghost(&mut self, slot: Slot) {
        self.solid -= 1;
        if self.solid == 0 {
            self.largest_radius = 0.0;
        }
        self.unlink(slot);
    }

    #[inline]
    pub(super) fn move_ghost(&mut self, slot: Slot, position: Vec2) {
        self.discs[slot].position = position;
    }

    #[inline]
    pub(super) fn move_solid(&mut self, slot: Slot, position: Vec2) {
        if floor(position / BUCKET) == floor(self.position(slot) / BUCKET) {
            return self.move_ghost(slot, position);
        }
        self.unlink(slot);
        self.discs[slot].position = position;
        self.link(slot);
    }

    /// Visits each solid disc that these groups meet and whose edge is within `distance` of a point, with its centre
    /// and radius.
    #[inline]
    pub(super) fn near(&self, groups: Groups, point: Vec2, distance: f32, mut visit: impl FnMut(Slot, Vec2, f32)) {
        if !self.has_solid() {
            return;
        }
        let (min, end) = self.buckets_near(point, distance);
        // Whether a bucket is empty, or its list goes on, cannot be predicted. So neither is branched on.
        let mut lists = [END; LISTS_AT_ONCE];
        let mut count = 0;
        let mut visit_lists = |lists: &mut [u32; LISTS_AT_ONCE], mut count: usize| {
            while count > 0 {
                for at in 0..std::mem::take(&mut count) {
                    let slot = Slot(lists[at]);
                    let disc = &self.discs[slot];
                    lists[count] = disc.next;
                    count += usize::from(disc.next != END);
                    let reach = distance + disc.radius;
                    if disc.position.distance_squared(point) < reach * reach && groups.meets(disc.groups) {
                        visit(slot, disc.position, disc.radius);
                    }
                }
            }
        };
        for y in min.y..end.y {
            for x in min.x..end.x {
                lists[count] = self.buckets[self.index(IVec2::new(x, y))];
                count += usize::from(lists[count] != END);
                if count == LISTS_AT_ONCE {
                    visit_lists(&mut lists, std::mem::take(&mut count));
                }
            }
        }
        visit_lists(&mut lists, count);
    }

    /// Visits each solid disc that an ordinary walker of this radius would hit on its way between two points.
    pub(super) fn in_way(&self, from: Vec2, to: Vec2, radius: f32, mut visit: impl FnMut(Slot)) {
        self.near(
            Groups::ORDINARY,
            from.midpoint(to),
            from.distance(to) / 2.0 + radius,
            |slot, position, own_radius| {
                if nearest_on_segment(position, from, to).distance(position) < radius + own_radius {
                    visit(slot);
                }
            },
        );
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, slot: Slot) {
        prefetch(&self.discs[slot]);
    }

    /// Starts to fetch the buckets that [`Discs::near`] will read.
    #[inline(always)]
    pub(super) fn prefetch_buckets(&self, point: Vec2, distance: f32) {
        let (min, end) = self.buckets_near(point, distance);
        (min.y..end.y).for_each(|y| prefetch(&self.buckets[self.index(IVec2::new((min.x + end.x) >> 1, y))]));
    }

    /// Starts to fetch the first disc in each of those buckets.
    #[inline(always)]
    pub(super) fn prefetch_near(&self, point: Vec2, distance: f32) {
        let (min, end) = self.buckets_near(point, distance);
        let last = self.discs.len() as u32 - 1;
        for y in min.y..end.y {
            (min.x..end.x).for_each(|x| self.prefetch(Slot(self.buckets[self.index(IVec2::new(x, y))].min(last))));
        }
    }

    /// The first bucket of a box, and the one beyond its last. It is empty until there is a solid disc.
    #[inline(always)]
    fn buckets_near(&self, point: Vec2, distance: f32) -> (IVec2, IVec2) {
        let min = floor((point - distance - self.largest_radius) / BUCKET);
        (min, (floor((point + distance + self.largest_radius) / BUCKET) + 1).min(min + self.side as i32))
    }

    #[inline]
    fn index(&self, bucket: IVec2) -> usize {
        let wrapped = bucket.as_uvec2() & (self.side - 1);
        (wrapped.y * self.side + wrapped.x) as usize
    }

    fn grow(&mut self) {
        let onward = |&at: &u32| Some(self.discs[Slot(at)].next).filter(|&next| next != END);
        let firsts = self.buckets.iter().copied().filter(|&first| first != END);
        let solid: Vec<u32> = firsts.flat_map(|first| std::iter::successors(Some(first), onward)).collect();
        self.side = (2 * self.side).max(FEWEST_BUCKETS);
        self.buckets = vec![END; (self.side * self.side) as usize];
        solid.into_iter().for_each(|at| self.link(Slot(at)));
    }

    fn link(&mut self, slot: Slot) {
        let bucket = self.index(floor(self.position(slot) / BUCKET));
        self.discs[slot].next = std::mem::replace(&mut self.buckets[bucket], slot.0);
    }

    fn unlink(&mut self, slot: Slot) {
        let bucket = self.index(floor(self.position(slot) / BUCKET));
        let after = self.discs[slot].next;
        let mut before = self.buckets[bucket];
        if before == slot.0 {
            self.buckets[bucket] = after;
            return;
        }
        while self.discs[Slot(before)].next != slot.0 {
            before = self.discs[Slot(before)].next;
        }
        self.discs[Slot(before)].next = after;
    }
}
