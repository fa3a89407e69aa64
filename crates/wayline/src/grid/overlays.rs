//! Costs that are laid over the ground for some units, and what those units know of it.

use super::{Grid, Revision, edges::joined_sides, edits::Edits, history::History};
use crate::{
    Checksum, GridError, Overlay, Profile, Terrain,
    limits::MAX_OVERLAYS,
    space::{Cell, Counted, Dirs, HashedLayer, Sides},
};
use glam::UVec2;
use std::collections::BTreeMap;

/// What those under fog take a cell to be.
#[derive(Clone, Copy, PartialEq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Belief {
    /// There is no fog on this part of an atlas.
    Truth,
    Assumed(Terrain),
    Seen(Terrain, Sides),
}

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Laid {
    pub(super) costs: Option<HashedLayer<u8>>,
    pub(super) fog: Option<HashedLayer<Belief>>,
    /// When some way may last have become cheaper.
    eased_on: Option<Revision>,
}

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Overlays {
    pub(super) laid: BTreeMap<Overlay, Laid>,
    /// Of every change here. The grid's own history has only those that can alter a route.
    pub(super) history: Option<History>,
    has_seen_edges: bool,
}

impl Overlays {
    pub(super) fn fog_for(&self, profile: &Profile) -> Option<(Overlay, &HashedLayer<Belief>)> {
        profile.overlays().find_map(|overlay| Some((overlay, self.fog(overlay)?)))
    }

    pub(super) fn costs_for(&self, profile: &Profile) -> impl Iterator<Item = (Overlay, &HashedLayer<u8>)> {
        profile.overlays().filter_map(|overlay| Some((overlay, self.laid.get(&overlay)?.costs.as_ref()?)))
    }

    pub(super) fn fog(&self, overlay: Overlay) -> Option<&HashedLayer<Belief>> {
        self.laid.get(&overlay)?.fog.as_ref()
    }

    pub(super) fn belief(&self, overlay: Overlay, cell: Cell) -> Belief {
        self.fog(overlay).map_or(Belief::Truth, |fog| fog.get(cell))
    }

    pub(super) fn cost(&self, overlay: Overlay, cell: Cell) -> u8 {
        self.laid.get(&overlay).and_then(|laid| laid.costs.as_ref()).map_or(0, |costs| costs.get(cell))
    }

    /// Whether anyone may remember an edge.
    pub(super) fn recall_edges(&self) -> bool {
        self.has_seen_edges
    }

    pub(super) fn checksum(&self) -> u64 {
        let of = |Laid { costs, fog, .. }: &Laid| {
            (costs.as_ref().map(HashedLayer::checksum), fog.as_ref().map(HashedLayer::checksum))
        };
        self.laid.iter().fold(0, |sum, (overlay, laid)| Checksum::of((sum, overlay, of(laid))))
    }

    pub(super) fn has_room_for(&self, overlay: Overlay) -> Result<(), GridError> {
        let has_room = self.laid.len() < MAX_OVERLAYS || self.laid.contains_key(&overlay);
        has_room.then_some(()).ok_or(GridError::TooManyOverlays)
    }

    fn history_mut(&mut self, size: UVec2) -> &mut History {
        self.history.get_or_insert_with(|| History::new(size))
    }

    pub(super) fn bytes(&self, counted: &mut Counted) -> usize {
        let bytes = |Laid { costs, fog, .. }: &Laid| {
            costs.as_ref().map_or(0, |costs| costs.bytes(counted)) + fog.as_ref().map_or(0, |fog| fog.bytes(counted))
        };
        self.laid.values().map(bytes).sum()
    }
}

impl Grid {
    /// Sets an extra cost on each of some cells, for the profiles that use `overlay`. The cost is added to the cell's
    /// weight, up to a total of 255. It changes routes, but does not slow agents down. A cost of 0 removes it. After an
    /// error, nothing has changed.
    ///
    /// ```
    /// # use wayline::*;
    /// const DANGER: Overlay = Overlay::Custom(0);
    /// let mut grid = Grid::from_picture("...\n...", Moves::Four)?;
    /// grid.lay_costs(DANGER, [(UVec2::new(1, 0), 9)])?;
    /// let wary = PathQuery::new((0, 0), (2, 0)).with_profile(&Profile::default().with_overlay(DANGER));
    /// assert_eq!(Pathfinder::default().find(&grid, &wary)?.cost(), 4.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn lay_costs(
        &mut self,
        overlay: Overlay,
        costs: impl IntoIterator<Item = (UVec2, u8)>,
    ) -> Result<(), GridError> {
        self.surface.overlays.has_room_for(overlay)?;
        let costs = costs.into_iter().map(|(cell, cost)| Ok((self.checked(cell)?, cost)));
        let mut edits = Edits::default();
        for (cell, cost) in costs.collect::<Result<Vec<_>, _>>()? {
            self.put_cost(overlay, cell, cost, &mut edits);
        }
        self.commit(edits);
        Ok(())
    }

    /// What an overlay adds to a cell's weight.
    pub fn laid_cost(&self, overlay: Overlay, cell: impl Into<UVec2>) -> u8 {
        self.lattice().cell(cell.into()).map_or(0, |cell| self.surface.overlays.cost(overlay, cell))
    }

    /// Takes away all of an overlay's costs.
    pub fn clear_costs(&mut self, overlay: Overlay) {
        let Some(costs) = self.surface.overlays.laid.get(&overlay).and_then(|laid| laid.costs.clone()) else { return };
        let mut edits = Edits::default();
        costs.cells_other_than(0, self.size()).for_each(|cell| self.put_cost(overlay, cell, 0, &mut edits));
        self.commit(edits);
    }

    /// Hides every cell from the profiles that use `overlay`. If `assumed` is `None`, it removes the fog instead.
    ///
    /// Until a cell is [revealed](Grid::reveal), those profiles treat it as the terrain `assumed`, with no edges, no
    /// link from it, and no extra costs except this overlay's. After that, they plan with the terrain and edges that
    /// were last revealed there. Unless `assumed` is a wall, each profile assumes that it can cross the hidden ground.
    pub fn set_fog(&mut self, overlay: Overlay, assumed: Option<Terrain>) -> Result<(), GridError> {
        if assumed.is_none() && !self.has_fog(overlay) {
            return Ok(());
        }
        self.surface.overlays.has_room_for(overlay)?;
        let size = self.size();
        self.history.record_everywhere();
        self.surface.overlays.history_mut(size).record_everywhere();
        let laid = self.surface.overlays.laid.entry(overlay).or_default();
        laid.fog = assumed.map(|terrain| HashedLayer::filled(size, Belief::Assumed(terrain)));
        laid.eased_on = Some(self.history.now());
        if laid.fog.is_none() && laid.costs.is_none() {
            self.surface.overlays.laid.remove(&overlay);
        }
        self.profiles.drop_views(|profile| profile.heeds(overlay));
        Ok(())
    }

    /// Whether [`Grid::set_fog`] has put fog on `overlay`.
    pub fn has_fog(&self, overlay: Overlay) -> bool {
        self.surface.overlays.fog(overlay).is_some()
    }

    /// Shows `cells`, as they are now, to the profiles that are under the fog of `overlay`. Cells off the grid are
    /// skipped.
    pub fn reveal(&mut self, overlay: Overlay, cells: impl IntoIterator<Item = UVec2>) {
        let mut edits = Edits::default();
        for cell in cells {
            if let Some(cell) = self.lattice().cell(cell).filter(|&cell| self.is_news(overlay, cell)) {
                self.put_belief(overlay, cell, self.as_seen(cell), &mut edits);
            }
        }
        self.commit(edits);
    }

    /// A cell's terrain as it was last revealed under the fog of `overlay`, or `None` if the cell is still hidden.
    pub fn known(&self, overlay: Overlay, cell: impl Into<UVec2>) -> Option<Terrain> {
        let cell = cell.into();
        match self.surface.overlays.belief(overlay, self.lattice().cell(cell)?) {
            Belief::Truth => self.get(cell),
            Belief::Assumed(_) => None,
            Belief::Seen(terrain, _) => Some(terrain),
        }
    }

    /// The overlays that have fog, or have had costs.
    pub fn overlays(&self) -> impl Iterator<Item = Overlay> {
        self.surface.overlays.laid.keys().copied()
    }

    /// The overlay whose fog a profile is under.
    pub(crate) fn fog_over(&self, profile: &Profile) -> Option<Overlay> {
        self.surface.overlays.fog_for(profile).map(|(overlay, _)| overlay)
    }

    /// Whether seeing a cell would tell those under the fog anything.
    #[inline]
    pub(crate) fn is_news(&self, overlay: Overlay, cell: Cell) -> bool {
        let belief = self.surface.overlays.belief(overlay, cell);
        belief != Belief::Truth && belief != self.as_seen(cell)
    }

    /// Whether an overlay, an area or a lock may have made some way cheaper for a profile.
    pub(crate) fn was_eased_for(&self, profile: &Profile, since: Revision) -> bool {
        let eased_on = |overlay| self.surface.overlays.laid.get(&overlay)?.eased_on;
        profile.overlays().filter_map(eased_on).any(|moment| moment.is_after(since))
            || self.surface.areas.have_changed_for(profile.bans(), since)
            || self.surface.openings.have_unlocked_for(profile, since)
    }

    /// Whether some way may have become cheaper for anyone.
    pub(crate) fn has_opened_since(&self, then: Revision) -> bool {
        self.history.openings_since(then).is_none_or(|mut openings| openings.next().is_some())
            || self.surface.overlays.laid.values().any(|laid| laid.eased_on.is_some_and(|moment| moment.is_after(then)))
    }

    /// Whether exploring a cell shows anything but its terrain and edges: a link, another overlay's costs, or that a
    /// unit cannot cross it after all.
    fn hides_more(&self, overlay: Overlay, cell: Cell, assumed: Terrain) -> bool {
        self.fixtures.links.leads_from(cell)
            || self.overlays().any(|other| other != overlay && self.surface.overlays.cost(other, cell) > 0)
            || self.profiles.any(|profile| {
                profile.heeds(overlay)
                    && profile.traversability_of_unexplored(assumed) != profile.traversability(assumed)
            })
    }

    pub(super) fn believed_ledges(&self, cell: Cell) -> Dirs {
        let ledges = |fog: &HashedLayer<Belief>| {
            let said_by = |cell| match fog.get(cell) {
                Belief::Truth => self.surface.edges.on(cell),
                Belief::Assumed(_) => Sides::OPEN,
                Belief::Seen(_, sides) => sides,
            };
            joined_sides(self.lattice(), cell, said_by).ledges()
        };
        self.surface.overlays.laid.values().filter_map(|laid| laid.fog.as_ref()).map(ledges).fold(Dirs::NONE, Dirs::or)
    }

    fn as_seen(&self, cell: Cell) -> Belief {
        let sides = if self.surface.edges.have_been() { self.sides_of(cell) } else { Sides::OPEN };
        let terrain = self.surface.terrain.get(cell);
        let lock = self.surface.openings.key_to(cell).filter(|_| !terrain.is_wall());
        Belief::Seen(lock.map_or(terrain, |key| Terrain::WALL.with_kind(key)), sides)
    }

    pub(super) fn put_cost(&mut self, overlay: Overlay, cell: Cell, cost: u8, edits: &mut Edits) {
        let (size, overlays) = (self.size(), &mut self.surface.overlays);
        let old = overlays.cost(overlay, cell);
        if old == cost {
            return;
        }
        overlays.history_mut(size).record(cell);
        self.history.record(cell);
        let laid = overlays.laid.entry(overlay).or_default();
        laid.costs.get_or_insert_with(|| HashedLayer::filled(size, 0)).replace(cell, cost);
        if cost < old {
            laid.eased_on = Some(self.history.now());
        }
        edits.overlaid.push((overlay, cell));
    }

    pub(super) fn put_belief(&mut self, overlay: Overlay, cell: Cell, belief: Belief, edits: &mut Edits) {
        let (size, old) = (self.size(), self.surface.overlays.belief(overlay, cell));
        if old == belief {
            return;
        }
        let [(old_terrain, old_sides), (terrain, sides)] = [old, belief].map(|belief| match belief {
            Belief::Truth => (self.surface.terrain.get(cell), self.surface.edges.on(cell)),
            Belief::Assumed(terrain) => (terrain, Sides::OPEN),
            Belief::Seen(terrain, sides) => (terrain, sides),
        });
        let shows_more = match (old, belief) {
            (Belief::Assumed(_), Belief::Assumed(_)) => false,
            (Belief::Assumed(assumed), _) | (_, Belief::Assumed(assumed)) => self.hides_more(overlay, cell, assumed),
            _ => false,
        };
        let neighbourhood = self.with_neighbours(cell);
        let overlays = &mut self.surface.overlays;
        overlays.history_mut(size).record(cell);
        overlays.has_seen_edges |= sides != Sides::OPEN;
        let laid = overlays.laid.entry(overlay).or_default();
        laid.fog.get_or_insert_with(|| HashedLayer::filled(size, Belief::Truth)).replace(cell, belief);
        edits.sides.extend((sides != old_sides).then_some(cell));
        // Whether a door is locked shows only once its cell is known.
        let has_other_sides =
            sides != old_sides || self.surface.edges.is_covered(cell) || self.surface.openings.touch(cell);
        if terrain == old_terrain && !has_other_sides && !shows_more {
            return;
        }
        self.history.record(cell);
        edits
            .overlaid
            .extend(neighbourhood.filter(|&near| has_other_sides || near == cell).map(|near| (overlay, near)));
        let is_no_dearer = terrain < old_terrain || terrain.kind() != old_terrain.kind();
        if (terrain != Terrain::WALL && is_no_dearer)
            || old_sides.or(sides) != sides
            || self.fixtures.links.leads_from(cell)
        {
            laid.eased_on = Some(self.history.now());
        }
    }
}
