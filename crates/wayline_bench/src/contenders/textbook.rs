//! One A* with two open lists, to measure what a heap is worth.

use super::{Answer, Contender, Flat};
use crate::Result;
use std::{cmp::Reverse, collections::BinaryHeap};
use wayline::{SearchStats, Terrain, UVec2};

/// f, then h, then the cell.
type Entry = (u32, u32, [u32; 2]);

pub enum OpenList {
    /// Unsorted, and scanned for its least entry.
    Linear(Vec<Entry>),
    Heap(BinaryHeap<Reverse<Entry>>),
}

impl OpenList {
    fn push(&mut self, entry: Entry) {
        match self {
            Self::Linear(list) => list.push(entry),
            Self::Heap(heap) => heap.push(Reverse(entry)),
        }
    }

    fn pop(&mut self) -> Option<Entry> {
        match self {
            Self::Linear(list) => (0..list.len()).min_by_key(|&at| list[at]).map(|at| list.swap_remove(at)),
            Self::Heap(heap) => heap.pop().map(|entry| entry.0),
        }
    }

    fn clear(&mut self) {
        match self {
            Self::Linear(list) => list.clear(),
            Self::Heap(heap) => heap.clear(),
        }
    }
}

pub struct Textbook {
    flat: Flat,
    open: OpenList,
    /// For each cell: the search that last saw it, its cost and its parent.
    records: Vec<(u32, u32, UVec2)>,
    search: u32,
    stats: SearchStats,
}

impl Textbook {
    pub fn new(flat: Flat, open: OpenList) -> Self {
        let records = vec![Default::default(); flat.size.element_product() as usize];
        Self { flat, open, records, search: 0, stats: SearchStats::default() }
    }
}

impl Contender for Textbook {
    fn find(&mut self, start: UVec2, goals: &[UVec2]) -> Option<Answer> {
        let goal = *goals.first()?;
        let Self { flat, open, records, search, stats } = self;
        *search += 1;
        stats.expanded = 0;
        records[flat.index(start)] = (*search, 0, start);
        open.clear();
        open.push((0, 0, start.into()));
        loop {
            let (f, h, cell) = open.pop()?;
            let g = f - h;
            let cell = UVec2::from(cell);
            if g > records[flat.index(cell)].1 {
                continue;
            }
            stats.expanded += 1;
            if cell == goal {
                let back =
                    std::iter::successors(Some(goal), |&cell| (cell != start).then(|| records[flat.index(cell)].2));
                let cells: Vec<UVec2> = back.collect();
                return Some(Answer::Points(Box::new(|| cells.into_iter().rev().collect())));
            }
            for (next, cost) in flat.steps(cell) {
                let record = &mut records[flat.index(next)];
                if record.0 != *search || g + cost < record.1 {
                    *record = (*search, g + cost, cell);
                    let h = flat.estimate(next, goal);
                    open.push((g + cost + h, h, next.into()));
                }
            }
        }
    }

    fn set(&mut self, edits: &[(UVec2, Terrain)]) -> Result {
        self.flat.set(edits);
        Ok(())
    }

    fn stats(&self) -> SearchStats {
        self.stats
    }
}
