//! Where the patches of several floors lie on one grid.
//!
//! Invariant: pages of one floor do not touch, and on the grid any two are a [`GUTTER`] apart.

use super::{CHUNK, Cell};
use crate::limits::MAX_SIDE;
use glam::{IVec2, UVec2};
use std::cmp::Reverse;

/// A goal this far off a page still has a place on the grid.
const OVERHANG: i32 = CHUNK as i32;
/// So that no range round such a goal reaches another page.
const GUTTER: u32 = 5 * CHUNK;

/// The caller's own name for a floor of an [`Atlas`](crate::Atlas).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
pub struct FloorId(pub u64);

/// A cell of one floor of an [`Atlas`](crate::Atlas). Its coordinates stay the same as chunks are loaded and unloaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct FloorCell {
    /// The floor.
    pub floor: FloorId,
    /// The cell.
    pub cell: IVec2,
}

impl FloorCell {
    /// This cell of this floor.
    pub fn new(floor: FloorId, cell: impl Into<IVec2>) -> Self {
        Self { floor, cell: cell.into() }
    }

    /// The cell at an offset, which counts as signed.
    pub(crate) fn plus(self, offset: UVec2) -> Self {
        Self { cell: self.cell.saturating_add(offset.as_ivec2()), ..self }
    }
}

/// A cell of a floor that may have no place on the grid. It names its floor by a page, so that no query depends on the
/// ids of floors, which may differ between peers.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct FarCell {
    page: Option<usize>,
    cell: IVec2,
}

/// A rectangle of one floor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Patch {
    pub(crate) floor: FloorId,
    pub(crate) min: IVec2,
    /// Beyond its last cell.
    pub(crate) end: IVec2,
}

impl Patch {
    pub(crate) fn new(corner: FloorCell, size: UVec2) -> Self {
        Self { floor: corner.floor, min: corner.cell, end: corner.cell.saturating_add_unsigned(size) }
    }

    pub(crate) fn corner(self) -> FloorCell {
        FloorCell::new(self.floor, self.min)
    }

    pub(crate) fn size(self) -> UVec2 {
        (self.end - self.min).as_uvec2()
    }

    pub(crate) fn has(self, at: FloorCell) -> bool {
        at.floor == self.floor && at.cell.cmpge(self.min).all() && at.cell.cmplt(self.end).all()
    }

    pub(crate) fn meets(self, other: Self) -> bool {
        self.floor == other.floor && self.min.cmplt(other.end).all() && other.min.cmplt(self.end).all()
    }

    pub(crate) fn grown(self, margin: i32) -> Self {
        Self { min: self.min - margin, end: self.end + margin, ..self }
    }

    /// Its cells, row by row.
    pub(crate) fn cells(self) -> impl Iterator<Item = FloorCell> {
        Cell::rectangle(UVec2::ZERO, self.size()).map(move |offset| self.corner().plus(offset.xy()))
    }

    /// Grown to whole chunks, which also keeps odd and even rows of hexagons so on the grid.
    pub(crate) fn aligned(self) -> Self {
        let mask = IVec2::splat(-(CHUNK as i32));
        Self { min: self.min & mask, end: (self.end + CHUNK as i32 - 1) & mask, ..self }
    }

    fn around(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), end: self.end.max(other.end), ..self }
    }
}

/// A patch, and where its lowest cell lies on the grid.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct AtlasPage {
    pub(crate) patch: Patch,
    corner: IVec2,
}

impl AtlasPage {
    /// What is added to a cell of its floor to find it on the grid.
    pub(crate) fn offset(&self) -> IVec2 {
        self.corner - self.patch.min
    }
}

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct AtlasPages(Vec<AtlasPage>);

impl AtlasPages {
    /// Pages that hold all these aligned patches, laid in shelves. `None` if they do not fit a grid.
    pub(crate) fn holding(patches: impl Iterator<Item = Patch>) -> Option<Self> {
        let (mut merged, mut floors) = (Vec::<Patch>::new(), Vec::new());
        for mut patch in patches {
            if !floors.contains(&patch.floor) {
                floors.push(patch.floor);
            }
            while let Some(at) = merged.iter().position(|other| other.meets(patch.grown(1))) {
                patch = patch.around(merged.remove(at));
            }
            merged.push(patch);
        }
        // Floors go by their order and not their ids, which may differ between peers in lock-step.
        let rank = |patch: &Patch| floors.iter().position(|&floor| floor == patch.floor);
        merged.sort_by_cached_key(|patch| (Reverse(patch.size().y), rank(patch), patch.min.to_array()));
        let area: u64 = merged.iter().map(|patch| (patch.size() + GUTTER).as_u64vec2().element_product()).sum();
        let squarish = area.isqrt().min(MAX_SIDE.into()) as u32;
        [squarish, MAX_SIDE].into_iter().find_map(|width| Self::shelved(&merged, width))
    }

    fn shelved(patches: &[Patch], width: u32) -> Option<Self> {
        let (mut at, mut next_shelf) = (UVec2::ZERO, 0);
        let shelve = |&patch: &Patch| {
            if at.x > 0 && at.x + patch.size().x > width {
                at = UVec2::new(0, next_shelf);
            }
            let page =
                ((at + patch.size()).max_element() <= MAX_SIDE).then_some(AtlasPage { patch, corner: at.as_ivec2() });
            next_shelf = next_shelf.max(at.y + patch.size().y + GUTTER);
            at.x += patch.size().x + GUTTER;
            page
        };
        patches.iter().map(shelve).collect::<Option<_>>().map(Self)
    }

    /// Of the grid that holds them.
    pub(crate) fn size(&self) -> UVec2 {
        self.0.iter().map(|page| page.corner.as_uvec2() + page.patch.size()).fold(UVec2::ONE, UVec2::max)
    }

    /// The one that holds a cell of a floor.
    pub(crate) fn of(&self, at: FloorCell) -> Option<&AtlasPage> {
        self.0.iter().find(|page| page.patch.has(at))
    }

    /// The one that holds all of a patch.
    pub(crate) fn under(&self, patch: Patch) -> Option<&AtlasPage> {
        self.of(patch.corner()).filter(|page| page.patch.end.cmpge(patch.end).all())
    }

    /// The one that a place on the grid belongs to.
    pub(crate) fn at(&self, place: IVec2) -> Option<&AtlasPage> {
        let holds = |page: &&AtlasPage| {
            page.patch.grown(OVERHANG).has(FloorCell::new(page.patch.floor, place.saturating_sub(page.offset())))
        };
        self.0.iter().find(holds)
    }

    pub(crate) fn cell(&self, at: FloorCell) -> Option<Cell> {
        self.of(at).map(|page| (at.cell + page.offset()).as_uvec2()).map(|cell| Cell::new(cell.x, cell.y))
    }

    /// Where a cell is, even if it is just off a page. It may be off the grid too.
    pub(crate) fn place(&self, at: FloorCell) -> Option<IVec2> {
        let page = self.of(at).or_else(|| self.0.iter().find(|page| page.patch.grown(OVERHANG).has(at)))?;
        Some(at.cell + page.offset())
    }

    pub(crate) fn floor_cell(&self, place: IVec2) -> Option<FloorCell> {
        self.at(place).map(|page| FloorCell::new(page.patch.floor, place - page.offset()))
    }

    pub(crate) fn far_cell(&self, at: FloorCell) -> FarCell {
        FarCell { page: self.0.iter().position(|page| page.patch.floor == at.floor), cell: at.cell }
    }

    /// `None` if its floor has no ground.
    pub(crate) fn name(&self, far: FarCell) -> Option<FloorCell> {
        Some(FloorCell::new(self.0.get(far.page?)?.patch.floor, far.cell))
    }

    pub(crate) fn rename_floors(&mut self, mut rename: impl FnMut(FloorId) -> FloorId) {
        self.0.iter_mut().for_each(|page| page.patch.floor = rename(page.patch.floor));
    }
}
