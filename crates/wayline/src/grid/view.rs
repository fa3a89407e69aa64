use super::surface::Surface;
use crate::{
    Profile, Work,
    space::{Cell, Counted, Ground, Lattice, Links, Traversability},
    tables::{Change, Crossings, Region, Regions, Subgoals, Surroundings},
};
use smallvec::SmallVec;
use std::{
    ops::RangeInclusive,
    sync::{Arc, OnceLock},
};

/// What a grid and its tables may take for each cell, in bytes. Landmarks get what the rest leaves.
const MEMORY_A_CELL: usize = 20;
/// A grid of so many cells may take more. On a smaller one searches are short anyway, and on a larger one it adds up.
const MIDDLING_AREA: RangeInclusive<usize> = 128 * 128 + 1..=1024 * 1024;
const MIDDLING_MEMORY_A_CELL: usize = 64;
/// They get this much even on a grid whose chunks are mostly off it.
const LEAST_FOR_LANDMARKS: usize = 4;

/// Whether a grid keeps the tables that make searches fast. Routes cost the same either way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Tables {
    /// The grid keeps tables. It takes from 8 to 64 bytes per cell in all, and no more than 20 if it has over 1024²
    /// cells.
    #[default]
    On,
    /// The grid keeps no speed-up tables. It takes about 5 bytes per cell in all.
    Off,
}

pub(super) type Changes = SmallVec<[(Cell, Change); 9]>;

/// The ground as one kind of unit sees it, with the tables that follow from its cells and links alone.
#[derive(Clone)]
pub(crate) struct View {
    pub(crate) ground: Ground,
    pub(crate) regions: Arc<Regions>,
    pub(crate) subgoals: Option<Subgoals>,
    crossings: OnceLock<Arc<Crossings>>,
}

impl View {
    /// For the default profile.
    pub(super) fn of(surface: &Surface, lattice: Lattice, links: &Links, tables: Tables) -> Self {
        let ground = surface.shared_filter(&lattice, &Profile::default()).ground();
        let regions = Arc::new(Regions::new(&ground));
        let mut view = Self::from_parts(ground, regions, None);
        view.set_tables(links, tables);
        view
    }

    pub(super) fn from_parts(ground: Ground, regions: Arc<Regions>, subgoals: Option<Subgoals>) -> Self {
        Self { ground, regions, subgoals, crossings: OnceLock::new() }
    }

    pub(super) fn set_tables(&mut self, links: &Links, tables: Tables) {
        self.subgoals = (tables == Tables::On).then(|| Subgoals::new(&self.ground, links));
    }

    /// Frees those of these chunks that are the same in `other`, and all such chunks of subgoals.
    pub(super) fn share_with(&mut self, other: &Self, chunks: &[usize]) {
        self.ground.share_with(&other.ground, chunks);
        if !Arc::ptr_eq(&self.regions, &other.regions) {
            Arc::make_mut(&mut self.regions).share_with(&other.regions, chunks);
        }
        if let Some((own, theirs)) = self.subgoals.as_mut().zip(other.subgoals.as_ref()) {
            own.share_with(theirs);
        }
    }

    /// Takes new footings, and note of the cells on which links have come or gone. Returns what that changed.
    pub(super) fn edit(
        &mut self,
        links: &Links,
        footings: impl IntoIterator<Item = (Cell, Traversability)>,
        link_ends: &[(Cell, Change)],
    ) -> Changes {
        let (mut changes, toggled) = reweigh(&mut self.ground, footings);
        let is_renamed = !toggled.is_empty() && Arc::make_mut(&mut self.regions).update(&self.ground, &toggled);
        if is_renamed || !link_ends.is_empty() || toggled.iter().any(|&cell| links.touch(cell)) {
            self.crossings.take();
        }
        changes.extend_from_slice(link_ends);
        if let Some(subgoals) = &mut self.subgoals {
            subgoals.update(&self.ground, links, changes.iter().map(|&(cell, _)| cell));
        }
        changes
    }

    /// `None` for a wall.
    pub(crate) fn region(&self, cell: Cell) -> Option<Region> {
        self.regions.of(&self.ground, cell)
    }

    fn crossings(&self, links: &Links) -> &Crossings {
        self.crossings.get_or_init(|| Arc::new(Crossings::new(&self.ground, &self.regions, links)))
    }

    /// A region, and then those that links lead to from it. The links are not looked at until those are asked for.
    pub(crate) fn regions_in_reach<'a>(
        &'a self,
        links: &'a Links,
        start: Region,
        budget: &'a mut Work,
    ) -> impl Iterator<Item = Region> + 'a {
        let onward = (!links.is_empty()).then_some(budget).into_iter();
        std::iter::once(start).chain(onward.flat_map(move |budget| self.crossings(links).beyond(start, budget)))
    }

    /// Lends what landmarks are made from, if the view keeps tables.
    pub(super) fn with_surroundings(&self, surface: &Surface, links: &Links, job: impl FnOnce(Surroundings)) {
        let Self { ground, regions, subgoals: Some(subgoals), .. } = self else { return };
        let (area, whole) = (surface.area(), surface.area_in_whole_chunks());
        // The regions' merges and the counts of walls take less than half a byte.
        let others = area / 2 + whole * 5 + subgoals.most_bytes(whole);
        let memory_a_cell = if MIDDLING_AREA.contains(&area) { MIDDLING_MEMORY_A_CELL } else { MEMORY_A_CELL };
        let memory_allowed = (memory_a_cell * area).saturating_sub(others).max(LEAST_FOR_LANDMARKS * area);
        job(Surroundings {
            ground,
            regions,
            crossings: &|| self.crossings(links),
            subgoals,
            links,
            area,
            memory_allowed,
        });
    }

    pub(super) fn bytes(&self, counted: &mut Counted) -> usize {
        self.ground.bytes(counted)
            + if counted.is_new(&self.regions) { self.regions.bytes(counted) } else { 0 }
            + self.subgoals.as_ref().map_or(0, |subgoals| subgoals.bytes(counted))
    }
}

/// Returns the cells whose weights or edges changed, and those of them that may join or part others.
pub(super) fn reweigh(
    ground: &mut Ground,
    footings: impl IntoIterator<Item = (Cell, Traversability)>,
) -> (Changes, SmallVec<[Cell; 9]>) {
    let (mut changes, mut toggled) = (Changes::new(), SmallVec::new());
    for (cell, traversability) in footings {
        let (old, new) = (ground.weight(cell), traversability.weight);
        let is_recast = ground.is_breakable(cell) != traversability.is_breakable();
        let (old_sides, sides) = (ground.sides(cell), traversability.sides);
        ground.set(cell, traversability);
        if old != new || old_sides != sides || is_recast {
            let is_cheaper = new != 0 && (old == 0 || new < old || old_sides.or(sides) != sides);
            changes.push((cell, if is_cheaper { Change::Cheaper } else { Change::Dearer }));
            toggled.extend((old == 0 || new == 0 || old_sides != sides || is_recast).then_some(cell));
        }
    }
    ground.mend(&toggled);
    (changes, toggled)
}
