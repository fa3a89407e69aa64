//! The areas that profiles keep out of, or in.

use super::{Grid, Revision, edits::Edits};
use crate::{
    AreaId, FixtureId, Profile,
    profile::Bans,
    space::{Cell, CellMap},
};
use glam::UVec2;
use std::{collections::BTreeMap, sync::Arc};

/// The side of the squares whose cells are the bits of one word.
const BLOCK: u32 = 8;

/// Cells, by the corners of their blocks.
#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Mask(CellMap<u64>);

fn block_and_bit(cell: Cell) -> (Cell, u64) {
    let (corner, offset) = (cell.xy() / BLOCK * BLOCK, cell.xy() % BLOCK);
    (Cell::new(corner.x, corner.y), 1 << (offset.y * BLOCK + offset.x))
}

fn cells_of(corner: Cell, bits: u64) -> impl Iterator<Item = Cell> {
    let set = (0..u64::BITS).filter(move |bit| bits >> bit & 1 == 1);
    set.map(move |bit| Cell::new(corner.x() + bit % BLOCK, corner.y() + bit / BLOCK))
}

impl Mask {
    fn add(&mut self, corner: Cell, bits: u64) {
        *self.0.entry(corner).or_default() |= bits;
    }

    fn bits(&self, corner: Cell) -> u64 {
        self.0.get(&corner).copied().unwrap_or(0)
    }

    /// Those that `other` does not have.
    fn minus<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = Cell> + 'a {
        self.0.iter().flat_map(|(&corner, bits)| cells_of(corner, bits & !other.bits(corner)))
    }
}

/// It has at least one cell.
#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Area {
    /// An atlas has one for each floor or chunk.
    parts: BTreeMap<FixtureId, Mask>,
    whole: Mask,
    changed_on: Option<Revision>,
}

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Areas {
    by_id: BTreeMap<AreaId, Arc<Area>>,
    /// When one last came or went.
    recounted_on: Option<Revision>,
}

impl Areas {
    #[inline]
    fn has(&self, area: AreaId, cell: Cell) -> Option<bool> {
        let (corner, bit) = block_and_bit(cell);
        Some(self.by_id.get(&area)?.whole.bits(corner) & bit != 0)
    }

    #[inline]
    pub(super) fn bar(&self, bans: &Bans, cell: Cell) -> bool {
        let is_outside = bans.kept_in.is_some_and(|area| self.has(area, cell) == Some(false));
        (is_outside || bans.kept_out_of.iter().any(|&area| self.has(area, cell) == Some(true)))
            && !bans.is_on_way_back(cell)
    }

    pub(super) fn cell_count(&self, area: AreaId) -> usize {
        self.by_id.get(&area).map_or(0, |area| area.whole.0.values().map(|bits| bits.count_ones() as usize).sum())
    }

    pub(super) fn exists(&self, area: AreaId) -> bool {
        self.by_id.contains_key(&area)
    }

    pub(super) fn cells(&self, area: AreaId) -> impl Iterator<Item = Cell> {
        self.by_id
            .get(&area)
            .into_iter()
            .flat_map(|area| &area.whole.0)
            .flat_map(|(&corner, &bits)| cells_of(corner, bits))
    }

    /// The corners of the blocks in which an area has cells.
    pub(super) fn blocks(&self, area: AreaId) -> impl Iterator<Item = Cell> {
        self.by_id.get(&area).into_iter().flat_map(|area| area.whole.0.keys().copied())
    }

    pub(super) fn have_changed_for(&self, bans: &Bans, since: Revision) -> bool {
        let changed_on = |area| self.by_id.get(&area).map_or(self.recounted_on, |area| area.changed_on);
        bans.areas().filter_map(changed_on).any(|moment| moment.is_after(since))
    }

    pub(super) fn bytes(&self) -> usize {
        let masks = self.by_id.values().flat_map(|area| area.parts.values().chain([&area.whole]));
        masks.map(|mask| mask.0.capacity() * size_of::<(Cell, u64)>()).sum()
    }
}

impl Grid {
    /// Gives an area these cells in place of those that a fixture gave it. Any that are off the grid are skipped.
    pub(super) fn put_area(&mut self, area: AreaId, part: FixtureId, cells: &[UVec2], edits: &mut Edits) {
        let mut mask = Mask::default();
        cells
            .iter()
            .filter_map(|&cell| self.lattice().cell(cell))
            .map(block_and_bit)
            .for_each(|(corner, bit)| mask.add(corner, bit));
        let mut own = self.surface.areas.by_id.remove(&area).map(Arc::unwrap_or_clone).unwrap_or_default();
        own.parts.insert(part, mask);
        own.parts.retain(|_, mask| !mask.0.is_empty());
        let old = std::mem::take(&mut own.whole);
        own.parts.values().flat_map(|part| &part.0).for_each(|(&corner, &bits)| own.whole.add(corner, bits));
        if old.0.is_empty() == own.whole.0.is_empty() {
            for cell in own.whole.minus(&old).chain(old.minus(&own.whole)) {
                self.history.record(cell);
                edits.in_areas.push((area, cell));
            }
        } else {
            // To those who keep in it, all other ground changes too.
            self.history.record_everywhere();
            self.surface.areas.recounted_on = Some(self.history.now());
            self.profiles.restricted.forget(|profile| profile.bans().areas().any(|own| own == area));
        }
        own.changed_on = Some(self.history.now());
        if !own.parts.is_empty() {
            self.surface.areas.by_id.insert(area, Arc::new(own));
        }
    }

    /// Whether a profile's areas bar its unit from a cell.
    pub(crate) fn is_out_of_bounds(&self, profile: &Profile, cell: Cell) -> bool {
        profile.bans().has_areas()
            && profile.extent.cells(cell, self.size()).any(|under| self.surface.areas.bar(profile.bans(), under))
    }
}
