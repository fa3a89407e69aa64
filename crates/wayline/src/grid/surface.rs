//! What a grid's cells are made of, and how that looks to each profile. All tables follow from it and the links.

use super::{
    areas::Areas,
    doorways::Openings,
    edges::{Edges, joined_sides},
    overlays::{Belief, Overlays},
};
use crate::{
    Edge, Overlay, Profile, Terrain,
    space::{
        CHUNK_AREA, Cell, CellMap, Counted, Dir, Dirs, Ground, HashedLayer, Lattice, Layer, Links, Sides,
        Traversability, Variety,
    },
};
use smallvec::SmallVec;

#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Presence {
    /// Nothing is there, not even for a flyer.
    Void,
    Loaded,
}

#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Surface {
    /// With fixtures on it.
    pub(super) terrain: HashedLayer<Terrain>,
    /// `None` but in an atlas's grid.
    presence: Option<Layer<Presence>>,
    /// The cells that exist.
    area: usize,
    /// Where a door is locked, the dearest of the other fixtures. It counts for those who can pass the lock.
    pub(super) behind_locks: CellMap<Terrain>,
    pub(super) edges: Edges,
    pub(super) overlays: Overlays,
    pub(super) openings: Openings,
    pub(super) areas: Areas,
}

impl Surface {
    /// `terrain` lists the cells row by row.
    pub(super) fn new(lattice: &Lattice, terrain: &[Terrain]) -> Self {
        let terrain = Layer::sparse(lattice.size, Terrain::WALL, |_| false, |cell| terrain[lattice.index(cell)]);
        let terrain = HashedLayer::new(terrain, lattice.size, Terrain::OPEN);
        Self {
            terrain,
            presence: None,
            area: lattice.area(),
            behind_locks: CellMap::default(),
            edges: Edges::default(),
            overlays: Overlays::default(),
            openings: Openings::default(),
            areas: Areas::default(),
        }
    }

    pub(super) fn void(lattice: &Lattice) -> Self {
        Self {
            terrain: HashedLayer::filled(lattice.size, Terrain::WALL),
            presence: Some(Layer::filled(lattice.size, Presence::Void)),
            area: 0,
            behind_locks: CellMap::default(),
            edges: Edges::default(),
            overlays: Overlays::default(),
            openings: Openings::default(),
            areas: Areas::default(),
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

    /// For the tables that all of a profile's sort share.
    pub(super) fn shared_filter<'a>(&'a self, lattice: &'a Lattice, profile: &'a Profile) -> QueryFilter<'a> {
        QueryFilter { scope: Scope::Shared, ..self.filter(lattice, profile) }
    }

    pub(super) fn filter<'a>(&'a self, lattice: &'a Lattice, profile: &'a Profile) -> QueryFilter<'a> {
        let fog = self.overlays.fog_for(profile);
        let has_edges =
            profile.heeds_doors() && (self.edges.have_been() || fog.is_some() && self.overlays.recall_edges());
        QueryFilter {
            surface: self,
            lattice,
            profile,
            fog,
            costs: self.overlays.costs_for(profile).collect(),
            has_edges,
            scope: Scope::Own,
        }
    }

    pub(super) fn bytes(&self, counted: &mut Counted) -> usize {
        let presence = self.presence.as_ref().map_or(0, |presence| presence.bytes(counted));
        self.terrain.bytes(counted)
            + presence
            + self.edges.bytes(counted)
            + self.overlays.bytes(counted)
            + self.areas.bytes()
    }
}

/// Whether areas and locks count.
#[derive(Clone, Copy, PartialEq)]
enum Scope {
    Shared,
    Own,
}

/// The surface as one profile takes it to be.
pub(crate) struct QueryFilter<'a> {
    surface: &'a Surface,
    lattice: &'a Lattice,
    profile: &'a Profile,
    fog: Option<(Overlay, &'a HashedLayer<Belief>)>,
    costs: SmallVec<[(Overlay, &'a HashedLayer<u8>); 2]>,
    has_edges: bool,
    scope: Scope,
}

impl QueryFilter<'_> {
    pub(super) fn ground(&self) -> Ground {
        self.ground_within(|_| true)
    }

    /// All walls but in the chunks that are wanted, which are named by their corners.
    pub(super) fn ground_within(&self, is_wanted: impl Fn(Cell) -> bool + Sync) -> Ground {
        let variety = Variety { has_paces: self.profile.has_aversions(), has_edges: self.has_edges };
        let is_void = |corner| {
            !is_wanted(corner)
                || self.surface.presence.as_ref().is_some_and(|presence| *presence.chunk(corner) == [Presence::Void; _])
        };
        if self.profile.extent.is_single() {
            return Ground::new(*self.lattice, variety, is_void, |cell| self.traversability(cell));
        }
        let seen = Layer::sparse(self.lattice.size, Traversability::WALL, is_void, |cell| self.traversability(cell));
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
    pub(super) fn traversability_of_unit(&self, cell: Cell) -> Traversability {
        if self.profile.extent.is_single() {
            self.traversability(cell)
        } else {
            self.worst_under(cell, |at| self.traversability(at))
        }
    }

    /// A large unit cannot stand off the grid, nor astride an edge that it is not crossing.
    fn worst_under(&self, cell: Cell, traversability: impl Fn(Cell) -> Traversability) -> Traversability {
        let extent = self.profile.extent;

        let worst =
            extent.cells(cell, self.lattice.size).try_fold((0, Traversability::WALL), |(count, worst), under| {
                let Traversability { weight, pace, sides } = traversability(under);

                let can_stand =
                    weight > 0 && sides.no_exit.and(sides.no_entry).and(extent.inner_sides(cell, under)).is_empty();
                can_stand.then_some((
                    count + 1,
                    Traversability {
                        weight: worst.weight.max(weight),
                        pace: if pace == 0 || worst.is_breakable() { 0 } else { worst.pace.max(pace) },
                        ..worst
                    },
                ))
            });
        let worst = worst
            .filter(|&(count, _)| count == self.profile.size().pow(2))
            .map_or(Traversability::WALL, |(_, worst)| worst);
        let is_ledge = |near: Cell| {
            let Sides { no_exit, no_entry } = traversability(near).sides;
            no_exit != no_entry
        };
        if self.has_edges && extent.widened().cells(cell, self.lattice.size).any(is_ledge) {
            Traversability { sides: self.sides_of_large_unit(cell, |under| traversability(under).sides), ..worst }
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
    pub(crate) fn traversability(&self, cell: Cell) -> Traversability {
        if !self.surface.has(cell) || (self.scope == Scope::Own && self.surface.areas.bar(self.profile.bans(), cell)) {
            return Traversability {
                sides: self.sides(cell).filter(|_| self.surface.has(cell)).unwrap_or(Sides::OPEN),
                ..Traversability::WALL
            };
        }
        let belief = self.belief(cell);
        let mut traversability = match belief {
            Belief::Truth => self.behind_door(cell, || self.surface.openings.hold_up(self.profile, cell)),
            // That is how a door is remembered that was locked when it was last seen.
            Belief::Seen(terrain, _)
                if terrain.is_wall() && self.surface.openings.has_lock_for(cell, terrain.kind()) =>
            {
                self.behind_door(cell, || self.profile.held_up_by(terrain.kind()))
            }
            Belief::Seen(terrain, _) => self.traversability_on(cell, terrain),
            Belief::Assumed(terrain) => self.profile.traversability_of_unexplored(terrain),
        };
        if traversability.weight > 0 {
            let is_known = |&&(overlay, _): &&(Overlay, _)| {
                !matches!(belief, Belief::Assumed(_)) || self.fog.is_some_and(|(own, _)| own == overlay)
            };
            let known = self.costs.iter().filter(is_known);
            traversability.weight =
                known.fold(traversability.weight, |sum, (_, costs)| sum.saturating_add(costs.get(cell)));
        }
        Traversability { sides: self.sides(cell).unwrap_or(traversability.sides), ..traversability }
    }

    /// `None` where there are no edges at all.
    #[inline]
    fn sides(&self, cell: Cell) -> Option<Sides> {
        self.has_edges.then(|| joined_sides(self.lattice, cell, |cell| self.own_sides(cell)))
    }

    /// The ground of a cell, unless its `lock` holds the profile up.
    #[inline]
    fn behind_door(&self, cell: Cell, lock: impl FnOnce() -> Option<Traversability>) -> Traversability {
        let ground = self.traversability_on(cell, self.surface.terrain.get(cell));
        (self.scope == Scope::Own && ground.weight > 0).then(lock).flatten().unwrap_or(ground)
    }

    #[inline]
    fn traversability_on(&self, cell: Cell, terrain: Terrain) -> Traversability {
        let traversability = self.profile.traversability(terrain);
        let is_unlocked = terrain.is_wall() && traversability.weight > 0;
        let behind = is_unlocked
            .then(|| self.surface.behind_locks.get(&cell))
            .flatten()
            .map(|&other| self.profile.traversability(other));
        behind.filter(|other| other.weight == 0 || other.weight > traversability.weight).unwrap_or(traversability)
    }

    #[inline]
    fn belief(&self, cell: Cell) -> Belief {
        self.fog.map_or(Belief::Truth, |(_, fog)| fog.get(cell))
    }

    #[inline]
    fn own_sides(&self, cell: Cell) -> Sides {
        let edges = &self.surface.edges;
        let locked = || {
            let doorways = if self.scope == Scope::Own {
                self.surface.openings.barred_sides(self.profile, cell)
            } else {
                Dirs::NONE
            };
            edges.locked_to(self.profile, cell).or(Sides::walled(doorways))
        };
        match self.belief(cell) {
            Belief::Truth => edges.on(cell).or(locked()),
            Belief::Seen(_, sides) => sides.or(locked()),
            Belief::Assumed(_) => Sides::OPEN,
        }
    }
}
