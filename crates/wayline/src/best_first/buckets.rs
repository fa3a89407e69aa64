use super::OpenList;
use crate::space::Cost;

/// One step raises f by at most twice the greatest weight.
const RING: usize = 512;

/// An open list for single steps that all have one length, under a consistent estimate.
///
/// Invariant: every f is a whole number of steps, less than [`RING`] above the last one popped. So each f has a
/// stack of its own, and nothing is ever sorted. On plain four-way ground only two stacks are in use.
#[derive(Clone)]
pub(crate) struct Buckets {
    stacks: Box<[Vec<u32>; RING]>,
    /// In steps; `None` until the first push.
    lowest: Option<u64>,
    count: usize,
}

impl Default for Buckets {
    fn default() -> Self {
        Self { stacks: Box::new([const { Vec::new() }; RING]), lowest: None, count: 0 }
    }
}

impl Buckets {
    pub(crate) fn reset(&mut self) {
        let mut at = self.lowest.take().unwrap_or(0) as usize;
        while self.count > 0 {
            self.count -= self.stacks[at % RING].drain(..).len();
            at += 1;
        }
    }
}

impl OpenList<Cost> for Buckets {
    #[inline]
    fn push(&mut self, node: u32, g: Cost, h: Cost) {
        let f = (g + h).0 / Cost::STRAIGHT.0;
        let lowest = *self.lowest.get_or_insert(f);
        // Only an edit during a pause can put f out of range.
        self.stacks[f.clamp(lowest, lowest + RING as u64 - 1) as usize % RING].push(node);
        self.count += 1;
    }

    #[inline]
    fn pop(&mut self) -> Option<u32> {
        self.count = self.count.checked_sub(1)?;
        let lowest = self.lowest.as_mut()?;
        loop {
            if let Some(node) = self.stacks[*lowest as usize % RING].pop() {
                return Some(node);
            }
            *lowest += 1;
        }
    }
}
