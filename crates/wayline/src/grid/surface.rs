//! What a grid's cells are made of, and how that looks to each profile. All tables follow from it and the links.

use super::{
    edges::Edges,
    overlays::{Belief, Overlays},
};
use crate::{
    Edge, Overlay, Profile, Terrain,
    space::{CHUNK_AREA, Cell, CellMap, Counted, Dir, Dirs, Footing, Ground, Lattice, Layer, Links, Sides, Variety},
};
use smallvec::SmallVec;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Presence {
    /// Nothing is there, not even for a flyer.
    Void,
    Loaded,
}

#[derive(Clone)]
pub(crate) struct Surface {
    /// With fixtures on it.
    pub(super) terrain: Layer<Terrain>,
    /// `None` but in an atlas's grid.
    presence: Option<Layer<Presence>>,
    /// The cells that exist.
    area: usize,
    /// Where a door is locked, the dearest of the other fixtures. It counts for those who can pass the lock.
    pub(super) behind_locks: CellMap<Terrain>,
    pub(super) edges: Edges,
    pub(super) overlays: Overlays,
}

impl Surface {
    /// `terrain` lists the cells row by row.
    pub(super) fn new(lattice: &Lattice, terrain: &[Terrain]) -> Self {
        let terrain = Layer::sparse(lattice.size, Terrain::WALL, |_| false, |cell| terrain[lattice.index(cell)]);
        Self {
            terrain,
            presence: None,
            area: lattice.area(),
            behind_locks: CellMap::default(),
            edges: Edges::default(),
            overlays: Overlays::default(),
        }
    }

    pub(super) fn void(lattice: &Lattice) -> Self {
        Self {
            terrain: Layer::filled(lattice.size, Terrain::WALL),
            presence: Some(Layer::filled(lattice.size, Presence::Void)),
            area: 0,
            behind_locks: CellMap::default(),
            edges: Edges::default(),
            overlays: Overlays::default(),
        }
    }

    #[inline]
    pub(crate) fn has(&self, cell: Cell) -> bool {
        self.presence.as_ref().is_none_or(|presence| presence.get(cell) == Presence::Loaded)
    }

    /// Returns whether that changed anything.
    pub(super) fn set_presence(&mut self, cell: Cell, new: Presence) -> bool {
        let is_change = self.presence.as_mut().is_some_and(|presence| presence.replace(cell, new) != new);
        if is_change {
            self.area = if new == Presence::Loaded { self.area + 1 } else { self.area - 1 };
        }
        is_change
    }

    pub(crate) fn area(&self) -> usize {
        self.area
    }

    /// With the rest of the chunks that hold them, as far as that is known.
    pub(super) fn area_in_whole_chunks(&self) -> usize {
        if self.presence.is_some() { self.area } else { self.terrain.layout.len() * CHUNK_AREA }
    }

    pub(super) fn lens<'a>(&'a self, lattice: &'a Lattice, profile: &'a Profile) -> Lens<'a> {
        let fog = self.overlays.fog_for(profile);
        let has_edges =
            profile.heeds_doors() && (self.edges.have_been() || fog.is_some() && self.overlays.recall_edges());
        Lens { surface: self, lattice, profile, fog, costs: self.overlays.costs_for(profile).collect(), has_edges }
    }

    pub(super) fn bytes(&self, counted: &mut Counted) -> usize {
        let presence = self.presence.as_ref().map_or(0, |presence| presence.bytes(counted));
        self.terrain.bytes(counted) + presence + self.edges.bytes(counted) + self.overlays.bytes(counted)
    }
}

/// The surface as one profile takes it to be.
pub(crate) struct Lens<'a> {
    surface: &'a Surface,
    lattice: &'a Lattice,
    profile: &'a Profile,
    fog: Option<(Overlay, &'a Layer<Belief>)>,
    costs: SmallVec<[(Overlay, &'a Layer<u8>); 2]>,
    has_edges: bool,
}

impl Lens<'_> {
    pub(super) fn ground(&self) -> Ground {
        let variety = Variety { has_paces: self.profile.has_aversions(), has_edges: self.has_edges };
        let is_void = |corner| {
            self.surface.presence.as_ref().is_some_and(|presence| *presence.chunk(corner) == [Presence::Void; _])
        };
        if self.profile.extent.is_single() {
            return Ground::new(*self.lattice, variety, is_void, |cell| self.footing(cell));
        }
        let seen = Layer::sparse(self.lattice.size, Footing::WALL, is_void, |cell| self.footing(cell));
        Ground::new(*self.lattice, variety, is_void, |cell| self.worst_under(cell, |under| seen.get(under)))
    }

    pub(super) fn has_edges(&self) -> bool {
        self.has_edges
    }

    /// Brings up to date which of these cells have links that the fog hides.
    pub(super) fn hide_links(&self, ground: &mut Ground, links: &Links, cells: impl Iterator<Item = Cell>) {
        for cell in cells.take_while(|_| self.fog.is_some()) {
            if matches!(self.belief(cell), Belief::Assumed(_)) && links.leads_from(cell) {
                ground.hide_links(cell);
            } else {
                ground.show_links(cell);
            }
        }
    }

    /// What a cell is to a unit that stands on it.
    #[inline]
    pub(super) fn footing_of_unit(&self, cell: Cell) -> Footing {
        if self.profile.extent.is_single() { self.footing(cell) } else { self.worst_under(cell, |at| self.footing(at)) }
    }

    /// A large unit cannot stand off the grid, nor astride an edge that it is not crossing.
    fn worst_under(&self, cell: Cell, footing: impl Fn(Cell) -> Footing) -> Footing {
        let extent = self.profile.extent;

        let worst = extent.cells(cell, self.lattice.size).try_fold((0, Footing::WALL), |(count, worst), under| {
            let Footing { weight, pace, sides } = footing(under);

            let can_stand =
                weight > 0 && sides.no_exit.and(sides.no_entry).and(extent.inner_sides(cell, under)).is_empty();
            can_stand.then_some((
                count + 1,
                Footing { weight: worst.weight.max(weight), pace: worst.pace.max(pace), ..worst },
            ))
        });
        let worst =
            worst.filter(|&(count, _)| count == self.profile.size().pow(2)).map_or(Footing::WALL, |(_, worst)| worst);
        let is_ledge = |near: Cell| {
            let Sides { no_exit, no_entry } = footing(near).sides;
            no_exit != no_entry
        };
        if self.has_edges && extent.widened().cells(cell, self.lattice.size).any(is_ledge) {
            Footing { sides: self.sides_of_large_unit(cell, |under| footing(under).sides), ..worst }
        } else {
            worst
        }
    }

    /// A large unit goes over a ledge as its own cell does. While astride, it cannot move sideways.
    fn sides_of_large_unit(&self, cell: Cell, sides: impl Fn(Cell) -> Sides) -> Sides {
        let (extent, size) = (self.profile.extent, self.lattice.size);
        let one_way = |under: Cell| {
            let own = sides(under);
            own.fenced().minus(own.no_exit.and(own.no_entry))
        };
        let is_astride = |cell: Cell, across: Dir| {
            extent.cells(cell, size).any(|under| one_way(under).and(extent.inner_sides(cell, under)).has(across))
        };
        let edge = |side: Dir| {
            let Some(next) = self.lattice.neighbour(cell, side) else { return Edge::Open };
            let across = if side.offset().x == 0 { Dir::EAST } else { Dir::NORTH };
            let is_abreast =
                |under: &Cell| (self.lattice.axes(*under) - self.lattice.axes(cell)).dot(side.offset()) == 0;
            let abreast = extent.cells(cell, size).filter(is_abreast).filter(|&under| one_way(under).has(side));
            let met = abreast.map(&sides).fold(Sides::OPEN, Sides::or).edge(side);
            let is_barred = is_astride(cell, across)
                || is_astride(next, across)
                || (met != Edge::Open && met != sides(cell).edge(side));
            if is_barred { Edge::Wall } else { met }
        };
        Dirs::FOUR.fold(Sides::OPEN, |own, side| own.with(side, edge(side)))
    }

    /// What one cell is, whatever the unit's size.
    #[inline]
    pub(crate) fn footing(&self, cell: Cell) -> Footing {
        if !self.surface.has(cell) {
            return Footing::WALL;
        }
        let belief = self.belief(cell);
        let mut footing = match belief {
            Belief::Truth => self.footing_on(cell, self.surface.terrain.get(cell)),
            Belief::Seen(terrain, _) => self.footing_on(cell, terrain),
            Belief::Assumed(terrain) => self.profile.footing_of_unexplored(terrain),
        };
        if footing.weight > 0 {
            let is_known = |&&(overlay, _): &&(Overlay, _)| {
                !matches!(belief, Belief::Assumed(_)) || self.fog.is_some_and(|(own, _)| own == overlay)
            };
            let known = self.costs.iter().filter(is_known);
            footing.weight = known.fold(footing.weight, |sum, (_, costs)| sum.saturating_add(costs.get(cell)));
        }
        if self.has_edges {
            footing.sides = joined_sides(self.lattice, cell, |cell| self.own_sides(cell));
        }
        footing
    }

    #[inline]
    fn footing_on(&self, cell: Cell, terrain: Terrain) -> Footing {
        let footing = self.profile.footing(terrain);
        let is_unlocked = terrain.is_wall() && footing.weight > 0;
        let behind = is_unlocked
            .then(|| self.surface.behind_locks.get(&cell))
            .flatten()
            .map(|&other| self.profile.footing(other));
        behind.filter(|other| other.weight == 0 || other.weight > footing.weight).unwrap_or(footing)
    }

    #[inline]
    fn belief(&self, cell: Cell) -> Belief {
        self.fog.map_or(Belief::Truth, |(_, fog)| fog.get(cell))
    }

    #[inline]
    fn own_sides(&self, cell: Cell) -> Sides {
        let edges = &self.surface.edges;
        match self.belief(cell) {
            Belief::Truth => edges.on(cell).or(edges.locked_to(self.profile, cell)),
            Belief::Seen(_, sides) => sides.or(edges.locked_to(self.profile, cell)),
            Belief::Assumed(_) => Sides::OPEN,
        }
    }
}

/// A cell's sides with all that it or its neighbour says of each: the two may be of different chunks, or have been seen
/// at different times.
#[inline]
pub(super) fn joined_sides(lattice: &Lattice, cell: Cell, said_by: impl Fn(Cell) -> Sides) -> Sides {
    let own = said_by(cell);
    let of_side = |side: Dir| {
        let theirs = said_by(lattice.neighbour(cell, side)?).across(side.opposite());
        Some(theirs.or(Sides::OPEN.with(side, own.edge(side))))
    };
    lattice.sides().filter_map(of_side).fold(Sides::OPEN, Sides::or)
}
