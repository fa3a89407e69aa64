use crate::{
    Terrain,
    limits::MAX_UNIT_SIZE,
    space::{Cell, CellMap},
};
use glam::UVec2;
use std::{
    collections::VecDeque,
    hash::{BuildHasher, RandomState},
    num::NonZeroU64,
    sync::{
        LazyLock,
        atomic::{AtomicU64, Ordering},
    },
};

const PATCH_BITS: u32 = 5;
/// An edit can close a diagonal this far away, on any tiling and for a unit of any size.
const MARGIN: u32 = 1 + MAX_UNIT_SIZE as u32 / 2;

/// This many openings are remembered one by one.
const OPENINGS_KEPT: usize = 256;
/// This many walls and doorways are.
const PARTITIONS_KEPT: usize = 1024;
/// This many changes of terrain are.
const REPLACEMENTS_KEPT: usize = 4096;

/// The number of the latest grid. It starts anywhere, so that grids from a peer are not taken for this process's own.
static GRIDS: LazyLock<AtomicU64> = LazyLock::new(|| AtomicU64::new(RandomState::new().hash_one(0) >> 2));

/// The version of one grid at one moment. It changes with every edit, and no two grids have the same revision.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Revision {
    /// Never zero, so that an `Option` of it takes no more room.
    grid: NonZeroU64,
    edits: u64,
}

impl Revision {
    /// Whether both revisions belong to one grid, with one size and tiling, rather than to a copy or a replacement.
    pub fn is_same_grid(self, other: Self) -> bool {
        self.grid == other.grid
    }

    pub(crate) fn is_after(self, other: Self) -> bool {
        self.edits > other.edits
    }

    pub(crate) fn earlier(self, other: Self) -> Self {
        Self { edits: self.edits.min(other.edits), ..self }
    }
}

/// When each patch of a grid was last edited, so that routes far from an edit need no second look.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct History {
    now: Revision,
    patches: Vec<u64>,
    /// The latest cells that may have become cheaper, with when.
    openings: VecDeque<(u64, Cell)>,
    /// The latest cells whose terrain has changed, with when, and what it was.
    replacements: VecDeque<(u64, Cell, Terrain)>,
    /// The latest cells where a wall, an edge or a doorway has come or gone, with when.
    partitions: VecDeque<(u64, Cell)>,
    across: u32,
    size: UVec2,
}

impl History {
    pub(super) fn new(size: UVec2) -> Self {
        let now = Revision { grid: NonZeroU64::MIN.saturating_add(GRIDS.fetch_add(1, Ordering::Relaxed)), edits: 0 };
        let patches = ((size - 1) >> PATCH_BITS) + 1;
        Self {
            now,
            patches: vec![0; patches.element_product() as usize],
            openings: VecDeque::new(),
            replacements: VecDeque::new(),
            partitions: VecDeque::new(),
            across: patches.x,
            size,
        }
    }

    pub(super) fn now(&self) -> Revision {
        self.now
    }

    /// For one that has come from a peer: no later grid gets its number.
    #[cfg(feature = "serde")]
    pub(super) fn claim_number(&self) {
        GRIDS.fetch_max(self.now.grid.get(), Ordering::Relaxed);
    }

    pub(super) fn record(&mut self, cell: Cell) {
        self.now.edits += 1;
        for patch in self.covering(cell.xy().saturating_sub(UVec2::splat(MARGIN)), cell.xy() + MARGIN) {
            self.patches[patch] = self.now.edits;
        }
    }

    /// The edit that was recorded last may have made a way cheaper.
    pub(super) fn record_opening(&mut self, cell: Cell) {
        if self.openings.len() == OPENINGS_KEPT {
            self.openings.pop_front();
        }
        self.openings.push_back((self.now.edits, cell));
    }

    /// The latest edits may have changed the rooms round a cell.
    pub(super) fn record_partition(&mut self, cell: Cell) {
        if self.partitions.len() == PARTITIONS_KEPT {
            self.partitions.pop_front();
        }
        self.partitions.push_back((self.now.edits, cell));
    }

    /// The newest first. `None` if there have been too many to list.
    pub(super) fn partitions_since(&self, then: Revision) -> Option<impl Iterator<Item = Cell>> {
        since(&self.partitions, PARTITIONS_KEPT, then)
    }

    /// The edit that was recorded last replaced the terrain `old`.
    pub(super) fn record_replacement(&mut self, cell: Cell, old: Terrain) {
        if self.replacements.len() == REPLACEMENTS_KEPT {
            self.replacements.pop_front();
        }
        self.replacements.push_back((self.now.edits, cell, old));
    }

    /// What each cell that has changed was at `then`. `None` if there have been too many to list.
    pub(crate) fn terrain_at(&self, then: Revision) -> Option<CellMap<Terrain>> {
        let is_complete = self.replacements.len() < REPLACEMENTS_KEPT || self.replacements[0].0 <= then.edits;
        let newest_first = self.replacements.iter().rev().take_while(|change| change.0 > then.edits);
        is_complete.then(|| newest_first.map(|&(_, cell, old)| (cell, old)).collect())
    }

    /// The newest first. `None` if there have been too many to list.
    pub(crate) fn openings_since(&self, then: Revision) -> Option<impl Iterator<Item = Cell>> {
        since(&self.openings, OPENINGS_KEPT, then)
    }

    pub(super) fn record_everywhere(&mut self) {
        self.now.edits += 1;
        self.patches.fill(self.now.edits);
    }

    /// False only if nothing in the box between two cells has changed since `then`.
    #[inline]
    pub(crate) fn may_have_changed(&self, then: Revision, a: Cell, b: Cell) -> bool {
        self.may_have_changed_near(then, a, b, 0)
    }

    /// False only if nothing has changed within `margin` of the box between two cells.
    #[inline]
    pub(crate) fn may_have_changed_near(&self, then: Revision, a: Cell, b: Cell, margin: u32) -> bool {
        let (min, max) = (a.xy().min(b.xy()).saturating_sub(UVec2::splat(margin)), a.xy().max(b.xy()) + margin);
        self.covering(min, max).any(|patch| self.patches[patch] > then.edits)
    }

    /// The first cell and the end of each patch that may have changed since `then`.
    pub(super) fn changed_since(&self, then: Option<Revision>) -> impl Iterator<Item = (UVec2, UVec2)> {
        let edits = then.filter(|then| then.is_same_grid(self.now)).map(|then| then.edits);
        let all = (then != Some(self.now)).then(|| self.covering(UVec2::ZERO, self.size)).into_iter().flatten();
        all.filter(move |&patch| edits.is_none_or(|edits| self.patches[patch] > edits)).map(|patch| {
            let min = UVec2::new(patch as u32 % self.across, patch as u32 / self.across) << PATCH_BITS;
            (min, (min + (1 << PATCH_BITS)).min(self.size))
        })
    }

    fn covering(&self, min: UVec2, max: UVec2) -> impl Iterator<Item = usize> + use<> {
        let across = self.across;
        Cell::rectangle(min >> PATCH_BITS, (max.min(self.size - 1) >> PATCH_BITS) + 1)
            .map(move |patch| (patch.y() * across + patch.x()) as usize)
    }
}

/// The cells of a log that keeps so many, the newest first. `None` if it does not go back to `then`.
fn since(log: &VecDeque<(u64, Cell)>, kept: usize, then: Revision) -> Option<impl Iterator<Item = Cell>> {
    let is_complete = log.len() < kept || log[0].0 <= then.edits;
    is_complete.then(|| log.iter().rev().take_while(move |entry| entry.0 > then.edits).map(|entry| entry.1))
}
