use std::{cmp::Reverse, collections::BinaryHeap};

const BUCKETS: u64 = u64::BITS as u64;
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Slot<T> {
    key: u64,
    item: T,
    next: u32,
}

/// An open list for a search that can expand a node again: it sorts keys only into buckets, the newest first in each.
///
/// Invariant: no key in a later bucket is below one that has been popped from an earlier one.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(bound = "T: Ord + serde::Serialize + serde::de::DeserializeOwned"))]
pub(crate) struct Ring<T> {
    /// A bucket spans `1 << width_bits` keys.
    width_bits: u32,
    current: u64,
    /// The first slot of each of the buckets that follow the current one.
    #[cfg_attr(feature = "serde", serde(with = "serde_with::As::<[serde_with::Same; BUCKETS as usize]>"))]
    heads: [u32; BUCKETS as usize],
    filled: u64,
    slots: Vec<Slot<T>>,
    free: u32,
    /// What lies beyond those.
    far: BinaryHeap<Reverse<(u64, T)>>,
}

impl<T: Copy + Ord> Default for Ring<T> {
    fn default() -> Self {
        Self::new(0)
    }
}

impl<T: Copy + Ord> Ring<T> {
    pub(crate) fn new(width_bits: u32) -> Self {
        Self { width_bits, current: 0, heads: [NONE; _], filled: 0, slots: Vec::new(), free: NONE, far: [].into() }
    }

    pub(crate) fn reset(&mut self, width_bits: u32) {
        (self.width_bits, self.current, self.heads, self.filled, self.free) = (width_bits, 0, [NONE; _], 0, NONE);
        self.slots.clear();
        self.far.clear();
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, key: u64, item: T) {
        let bucket = (key >> self.width_bits).max(self.current);
        if bucket - self.current >= BUCKETS {
            return self.far.push(Reverse((key, item)));
        }
        let head = &mut self.heads[(bucket % BUCKETS) as usize];
        let slot = Slot { key, item, next: *head };
        self.filled |= 1 << (bucket % BUCKETS);
        if let Some(free) = self.slots.get_mut(self.free as usize) {
            *head = std::mem::replace(&mut self.free, free.next);
            *free = slot;
        } else {
            *head = self.slots.len() as u32;
            self.slots.push(slot);
        }
    }

    /// One of the lowest entries. `None` only if no key is below `limit`.
    #[inline(always)]
    pub(crate) fn pop(&mut self, limit: u64) -> Option<(u64, T)> {
        if self.heads[(self.current % BUCKETS) as usize] == NONE && !self.advance(limit) {
            return None;
        }
        let head = &mut self.heads[(self.current % BUCKETS) as usize];
        let slot = &mut self.slots[*head as usize];
        let next = std::mem::replace(&mut slot.next, self.free);
        self.free = std::mem::replace(head, next);
        Some((slot.key, slot.item))
    }

    /// Leaves an empty bucket for the next that has entries, if that begins below `limit`.
    #[inline]
    fn advance(&mut self, limit: u64) -> bool {
        self.filled &= !(1 << (self.current % BUCKETS));
        let near = match self.filled.rotate_right((self.current % BUCKETS) as u32) {
            0 => u64::MAX,
            filled => self.current + u64::from(filled.trailing_zeros()),
        };
        let next = self.far.peek().map_or(near, |far| near.min(far.0.0 >> self.width_bits));
        if next == u64::MAX || next << self.width_bits >= limit {
            return false;
        }
        self.current = next;
        while let Some(&Reverse((key, item))) = self.far.peek()
            && key >> self.width_bits == next
        {
            self.far.pop();
            self.push(key, item);
        }
        true
    }
}
