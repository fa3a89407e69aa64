//! What a flow field knows of each cell, in one word.

use crate::space::{Cell, Cost, Dir};
use glam::UVec2;

const TILE_BITS: u32 = 4;
const TILE: u32 = 1 << TILE_BITS;
const TILE_AREA: usize = (TILE * TILE) as usize;
const NO_PAGE: u32 = u32::MAX;

/// A cell's cost to the goal, and the straight run that its way begins with.
#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Label(u64);

impl Label {
    const UNSEEN: Self = Self(u64::MAX);
    const COST_SHIFT: u32 = 16;
    /// No run is longer than a grid's side.
    const RUN_BITS: u32 = 13;

    /// Of a goal, or of a cell that is left through a link.
    pub(super) fn off_foot(cost: Cost) -> Self {
        Self(cost.0 << Self::COST_SHIFT)
    }

    /// Of the cell from which a step in `dir` leads to this one.
    #[inline(always)]
    pub(super) fn before(self, dir: Dir, step: Cost) -> Self {
        let steps = self.run().filter(|run| run.0 == dir).map_or(1, |(_, steps)| steps + 1);
        Self((self.cost() + step).0 << Self::COST_SHIFT | (dir.index() as u64) << Self::RUN_BITS | u64::from(steps))
    }

    #[inline(always)]
    pub(super) fn cost(self) -> Cost {
        Cost(self.0 >> Self::COST_SHIFT)
    }

    /// Its direction, and how many steps it has.
    #[inline(always)]
    pub(super) fn run(self) -> Option<(Dir, u32)> {
        let steps = self.0 as u32 % (1 << Self::RUN_BITS);
        (steps > 0).then(|| (Dir::EAST.turned((self.0 >> Self::RUN_BITS & 7) as i8), steps))
    }
}

/// Memory follows the area that has been labelled.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Labels {
    /// For each tile, the number of its page.
    directory: Vec<u32>,
    across: u32,
    #[cfg_attr(feature = "serde", serde(with = "serde_with::As::<Vec<[serde_with::Same; TILE_AREA]>>"))]
    pages: Vec<[Label; TILE_AREA]>,
}

impl Labels {
    pub(super) fn new(size: UVec2) -> Self {
        let tiles: UVec2 = ((size - 1) >> TILE_BITS) + 1;
        Self { directory: vec![NO_PAGE; tiles.element_product() as usize], across: tiles.x, pages: Vec::new() }
    }

    #[inline(always)]
    fn locate(&self, cell: Cell) -> (usize, usize) {
        let tile = cell.y() / TILE * self.across + cell.x() / TILE;
        (tile as usize, (cell.y() % TILE * TILE + cell.x() % TILE) as usize)
    }

    #[inline(always)]
    pub(super) fn get(&self, cell: Cell) -> Option<Label> {
        let (tile, slot) = self.locate(cell);
        Some(self.pages.get(self.directory[tile] as usize)?[slot]).filter(|&label| label != Label::UNSEEN)
    }

    /// Returns whether the label is cheaper than the cell's, and has replaced it.
    #[inline(always)]
    pub(super) fn offer(&mut self, cell: Cell, label: Label) -> bool {
        let (tile, slot) = self.locate(cell);
        if self.directory[tile] == NO_PAGE {
            self.lend(tile);
        }
        let own = &mut self.pages[self.directory[tile] as usize][slot];
        let is_cheaper = label.cost() < own.cost();
        if is_cheaper {
            *own = label;
        }
        is_cheaper
    }

    #[inline(never)]
    fn lend(&mut self, tile: usize) {
        self.directory[tile] = self.pages.len() as u32;
        self.pages.push([Label::UNSEEN; _]);
    }
}
