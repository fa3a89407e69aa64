use super::OpenList;
use crate::space::Cost;

/// One step raises f by at most twice the greatest weight.
const RING: usize = 512;

/// An open list for single steps that all have one length, under a consistent estimate: a bucket queue (Dial, 1969).
///
/// Invariant: every f is a whole number of steps, less than [`RING`] above the last one popped. So each f has a
/// stack of its own, and nothing is ever sorted. On plain four-way ground only two stacks are in use.
#[derive(Clone)]
pub(crate) struct Buckets<T = u32> {
    stacks: Box<[Vec<T>; RING]>,
    /// In steps; `None` until the first push.
    lowest: Option<u64>,
    count: usize,
}

impl<T> Default for Buckets<T> {
    fn default() -> Self {
        Self { stacks: Box::new([const { Vec::new() }; RING]), lowest: None, count: 0 }
    }
}

impl<T> Buckets<T> {
    pub(crate) fn reset(&mut self) {
        let mut at = self.lowest.take().unwrap_or(0) as usize;
        while self.count > 0 {
            self.count -= self.stacks[at % RING].drain(..).len();
            at += 1;
        }
    }

    #[inline(always)]
    pub(crate) fn insert(&mut self, steps: u64, entry: T) {
        let lowest = *self.lowest.get_or_insert(steps);
        // Only an edit during a pause can put f out of range.
        self.stacks[steps.max(lowest).min(lowest + RING as u64 - 1) as usize % RING].push(entry);
        self.count += 1;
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
}
