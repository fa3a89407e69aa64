//! Finds the walkers near one.

use super::{Crowd, WalkerId};
use crate::agents::Slot;
use glam::{IVec2, Vec2};
use rustc_hash::FxHashMap;
use std::{cmp::Reverse, collections::BinaryHeap, sync::OnceLock};

/// The side of a bucket, in cells.
const BUCKET: f32 = 8.0;

/// Every walker by its place in the plane. It is made when it is first asked for after walkers have moved.
#[derive(Default)]
pub(super) struct Nearby(OnceLock<FxHashMap<IVec2, Vec<(Slot, Vec2)>>>);

impl Nearby {
    pub(super) fn forget(&mut self) {
        self.0.take();
    }
}

fn bucket_of(point: Vec2) -> IVec2 {
    (point / BUCKET).floor().as_ivec2()
}

impl Crowd {
    /// The other agents whose centres are within `range` cells of the centre of `walker`, the nearest first. Agents
    /// behind walls are included.
    pub fn walkers_within(&self, walker: WalkerId, range: f32) -> impl Iterator<Item = WalkerId> {
        let point_of = |slot| self.agents.lattice().tiling.to_plane(self.motors.state(&self.agents, slot).position);
        let buckets = self.nearby.0.get_or_init(|| {
            let mut buckets = FxHashMap::<_, Vec<_>>::default();
            for (slot, _) in self.agents.iter().filter(|&(slot, _)| self.agents.is_present(slot)) {
                let point = point_of(slot);
                buckets.entry(bucket_of(point)).or_default().push((slot, point));
            }
            buckets
        });
        let mut found = Vec::new();
        if let Some(own) = self.agents.find(walker).filter(|_| range >= 0.0) {
            let middle = point_of(own);
            let mut look_in = |bucket: &Vec<(Slot, Vec2)>| {
                let distances = bucket.iter().map(|&(slot, point)| (point.distance_squared(middle), slot));
                let near = distances.filter(|&(squared, slot)| squared <= range * range && slot != own);
                // Positive floats sort as their bits do.
                found.extend(near.map(|(squared, slot)| Reverse((squared.to_bits(), slot))));
            };
            let side = 2.0 * range / BUCKET + 1.0;
            if side * side > buckets.len() as f32 {
                buckets.values().for_each(look_in);
            } else {
                let (min, max) = (bucket_of(middle - range), bucket_of(middle + range));
                let square = (min.y..=max.y).flat_map(|y| (min.x..=max.x).map(move |x| IVec2::new(x, y)));
                square.filter_map(|bucket| buckets.get(&bucket)).for_each(&mut look_in);
            }
        }
        let mut found = BinaryHeap::from(found);
        std::iter::from_fn(move || found.pop().map(|Reverse((_, slot))| self.agents.id(slot)))
    }
}
