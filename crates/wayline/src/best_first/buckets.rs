use super::OpenList;
use crate::space::Cost;
use std::collections::BTreeMap;

/// One step raises f by at most twice the greatest weight.
const RING: usize = 512;

/// An open list for single steps that all have one length, under a consistent estimate: a bucket queue (Dial, 1969).
///
/// Invariant: every f is a whole number of steps, less than [`RING`] above the last one popped. So each f has a
/// stack of its own, and nothing is ever sorted. On plain four-way ground only two stacks are in use.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(bound = "T: serde::Serialize + serde::de::DeserializeOwned"))]
pub(crate) struct Buckets<T = u32> {
    #[cfg_attr(feature = "serde", serde(with = "serde_with::As::<Box<[serde_with::Same; RING]>>"))]
    stacks: Box<[Vec<T>; RING]>,
    /// In steps; `None` until the first push.
    lowest: Option<u64>,
    count: usize,
    /// The exceptions, by f. Only a search whose estimate has changed has any.
    beyond_ring: BTreeMap<u64, Vec<T>>,
}

impl<T> Default for Buckets<T> {
    fn default() -> Self {
        Self { stacks: Box::new([const { Vec::new() }; RING]), lowest: None, count: 0, beyond_ring: BTreeMap::new() }
    }
}

impl<T> Buckets<T> {
    pub(crate) fn reset(&mut self) {
        self.count -= std::mem::take(&mut self.beyond_ring).values().map(Vec::len).sum::<usize>();
        let mut at = self.lowest.take().unwrap_or(0) as usize;
        while self.count > 0 {
            self.count -= self.stacks[at % RING].drain(..).len();
            at += 1;
        }
    }

    #[inline(always)]
    pub(crate) fn insert(&mut self, steps: u64, entry: T) {
        let lowest = *self.lowest.get_or_insert(steps);
        self.count += 1;
        if steps.wrapping_sub(lowest) < RING as u64 {
            self.stacks[steps as usize % RING].push(entry);
        } else {
            self.insert_out_of_range(lowest, steps, entry);
        }
    }

    #[cold]
    fn insert_out_of_range(&mut self, lowest: u64, steps: u64, entry: T) {
        if steps < lowest {
            // Only a cell that became a wall during a pause can do this.
            self.stacks[lowest as usize % RING].push(entry);
        } else {
            self.beyond_ring.entry(steps).or_default().push(entry);
        }
    }

    /// The newest of the lowest entries, and its f in steps.
    #[inline(always)]
    pub(crate) fn take(&mut self) -> Option<(u64, T)> {
        self.count = self.count.checked_sub(1)?;
        let lowest = self.lowest.as_mut()?;
        loop {
            let stack = *lowest as usize % RING;
            if let Some(entry) = self.stacks[stack].pop() {
                return Some((*lowest, entry));
            }
            if !self.beyond_ring.is_empty() {
                self.stacks[stack].extend(self.beyond_ring.remove(&(*lowest + RING as u64)).unwrap_or_default());
            }
            *lowest += 1;
        }
    }
}

impl OpenList<Cost> for Buckets {
    #[inline]
    fn push(&mut self, node: u32, g: Cost, h: Cost) {
        self.insert((g + h).0 / Cost::STRAIGHT.0, node);
    }

    #[inline]
    fn pop(&mut self) -> Option<u32> {
        self.take().map(|(_, node)| node)
    }

    fn start_over(&mut self) {
        self.reset();
    }
}
