//! How a unit that is inside a wall gets out.
//!
//! Invariant: it passes only through what was built over it, so it comes out on ground that it could have walked to.

use super::Grid;
use crate::{
    Profile, Terrain, Work,
    space::{Cell, CellMap, CellSet, Dirs, Ground, Spread},
};
use smallvec::SmallVec;
use std::sync::Arc;

/// How many cells of wall a unit looks through for a way out.
const THICKEST_WALL: u32 = 64;
/// Ground of fewer cells, with no link, is a *pocket*: a unit that came out there would be trapped.
const LEAST_ROOM: usize = 32;

/// The walls that a walled-in unit may walk through.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum SoftWalls {
    These(Arc<CellSet>),
    /// It was set down in the map's own rock, so it has no side to keep to.
    All,
}

impl SoftWalls {
    #[inline]
    pub(crate) fn contains(&self, cell: Cell) -> bool {
        match self {
            Self::These(cells) => cells.contains(&cell),
            Self::All => true,
        }
    }
}

impl Grid {
    /// For a unit whose past is not known: the obstacle that it is in or, if that has no way out, all that adjoin it.
    pub(crate) fn soft_walls_at(&self, profile: &Profile, start: Cell) -> SoftWalls {
        let is_wall = |terrain: Terrain| profile.traversability(terrain).weight == 0;
        let obstacles =
            |cell: Cell| self.fixtures.covers(cell).iter().filter(|cover| is_wall(cover.1)).map(|cover| cover.0);
        let own: SmallVec<[_; 2]> = profile.extent.cells(start, self.size()).flat_map(obstacles).collect();
        let is_rock = |cell: Cell| is_wall(self.terrain_beneath(cell)) && is_wall(self.surface.terrain.get(cell));
        if profile.extent.cells(start, self.size()).any(is_rock) {
            return SoftWalls::All;
        }
        let is_built_on = |cell: Cell| {
            (obstacles(cell).next().is_some() || self.surface.openings.hold_up(profile, cell).is_some())
                && !is_rock(cell)
        };
        let building = self
            .walls_joined_to(profile, start, |cell| is_built_on(cell) && obstacles(cell).all(|id| own.contains(&id)));
        if self.exits(profile, &building, start, |_| true).next().is_some() {
            building
        } else {
            self.walls_joined_to(profile, start, is_built_on)
        }
    }

    /// For a unit that has been built over. `former` is what the edited cells were, and `known` its soft walls so far.
    /// `None` if it stands on none of either.
    pub(crate) fn walls_raised_over(
        &self,
        profile: &Profile,
        start: Cell,
        former: &CellMap<Terrain>,
        known: Option<&SoftWalls>,
    ) -> Option<SoftWalls> {
        let is_soft = |cell: Cell| {
            let was_open = former.get(&cell).is_some_and(|&old| profile.traversability(old).weight > 0);
            known.is_some_and(|known| known.contains(cell))
                || (was_open && profile.traversability(self.surface.terrain.get(cell)).weight == 0)
        };
        match known {
            Some(SoftWalls::All) => Some(SoftWalls::All),
            _ => profile
                .extent
                .cells(start, self.size())
                .any(is_soft)
                .then(|| self.walls_joined_to(profile, start, is_soft)),
        }
    }

    fn walls_joined_to(&self, profile: &Profile, start: Cell, is_soft: impl Fn(Cell) -> bool) -> SoftWalls {
        let lattice = self.lattice();
        let onward =
            |cell: Cell| lattice.sides().filter(|&side| lattice.neighbour(cell, side).is_some_and(&is_soft)).collect();
        let mut cells = CellSet::default();
        for under in profile.extent.cells(start, self.size()).filter(|&under| is_soft(under)) {
            if !cells.contains(&under) {
                let mut flood = Spread::new(under);
                let joined = std::iter::from_fn(|| flood.next(lattice, onward));
                cells.extend(joined.take_while(|&(_, steps)| steps <= THICKEST_WALL).map(|(cell, _)| cell));
            }
        }
        SoftWalls::These(Arc::new(cells))
    }

    /// Whether a unit on `cell` would cover only open ground and soft walls.
    pub(crate) fn is_passable(&self, profile: &Profile, soft: &SoftWalls, cell: Cell) -> bool {
        let gives_way = |under: Cell| {
            self.surface.has(under) && (soft.contains(under) || self.traversability(profile, under).weight > 0)
        };
        let mut under = profile.extent.cells(cell, self.size());
        under.clone().count() == usize::from(profile.size()).pow(2) && under.all(gives_way)
    }

    /// The steps by which a unit may go on from a cell that is a wall to it. Edges and old walls still hold.
    pub(crate) fn ways_through(&self, profile: &Profile, soft: &SoftWalls, cell: Cell) -> Dirs {
        let (lattice, extent) = (self.lattice(), profile.extent);
        let is_fenced = |side, next: Cell| {
            // A large unit that is astride an edge already may step off it either way.
            let is_newly_crossed = |under: Cell| {
                let beyond = lattice.neighbour(under, side);
                self.traversability(profile, under).sides.no_exit.has(side)
                    && extent.cells(cell, lattice.size).all(|old| Some(old) != beyond)
            };
            extent.cells(cell, lattice.size).any(is_newly_crossed) || self.is_newly_astride(profile, cell, next)
        };
        let leads_on = |&side: &_| {
            lattice.neighbour(cell, side).is_some_and(|next| {
                let may_enter = match soft {
                    SoftWalls::All => self.surface.has(next),
                    SoftWalls::These(_) => self.is_passable(profile, soft, next),
                };
                may_enter && !is_fenced(side, next)
            })
        };
        self.ground_for(profile).ways_out(cell).filter(leads_on).collect()
    }

    /// Whether a large unit would come to stand astride an edge, by sliding onto its end.
    fn is_newly_astride(&self, profile: &Profile, from: Cell, to: Cell) -> bool {
        let extent = profile.extent;
        let is_astride = |cell: Cell| {
            let has_edge = |under| {
                !self.traversability(profile, under).sides.fenced().and(extent.inner_sides(cell, under)).is_empty()
            };
            extent.cells(cell, self.size()).any(has_edge)
        };
        !extent.is_single() && is_astride(to) && !is_astride(from)
    }

    /// The open cells that a walled-in unit can come out on, the nearest first, each with its steps from `start`.
    pub(crate) fn exits(
        &self,
        profile: &Profile,
        soft: &SoftWalls,
        start: Cell,
        may_enter: impl Fn(Cell) -> bool,
    ) -> Exits<'_, impl Fn(Cell) -> Dirs> {
        let ground = self.ground_for(profile);
        let onward = move |cell: Cell| {
            let ways = if ground.is_open(cell) { Dirs::NONE } else { self.ways_through(profile, soft, cell) };
            ways.filter(|&side| may_enter(ground.lattice.step(cell, side))).collect()
        };
        Exits { ground, flood: Spread::new(start), onward, work: Work(0) }
    }

    pub(crate) fn is_pocket(&self, profile: &Profile, cell: Cell) -> bool {
        let (ground, mut flood) = (self.ground_for(profile), Spread::new(cell));
        let mut cells = std::iter::from_fn(|| flood.next(&ground.lattice, |cell| ground.exits(cell))).zip(1..);
        !cells
            .any(|((cell, _), count)| count >= LEAST_ROOM || self.fixtures.links.leaving(ground, cell).next().is_some())
    }
}

/// A flood through soft walls.
pub(crate) struct Exits<'a, F> {
    ground: &'a Ground,
    flood: Spread,
    onward: F,
    pub(crate) work: Work,
}

impl<F> Exits<'_, F> {
    /// The cells from the start to an exit that has been found.
    pub(crate) fn way_to(&self, exit: Cell) -> Vec<Cell> {
        let mut way: Vec<Cell> = self.flood.way_back(exit).collect();
        way.reverse();
        way
    }
}

impl<F: Fn(Cell) -> Dirs> Iterator for Exits<'_, F> {
    type Item = (Cell, u32);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let (cell, steps) =
                self.flood.next(&self.ground.lattice, &self.onward).filter(|found| found.1 <= THICKEST_WALL)?;
            self.work.0 += 3;
            if self.ground.is_open(cell) {
                return Some((cell, steps));
            }
        }
    }
}
