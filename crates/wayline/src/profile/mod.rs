//! How one sort of unit sees the ground.

mod bans;
#[cfg(feature = "serde")]
mod saved;

pub(crate) use bans::{Bans, Doorways};

use crate::{
    AreaId, Overlay, PathError, Terrain, TerrainKind,
    limits::MAX_UNIT_SIZE,
    space::{Cell, Extent, Sides, Tiling, Traversability},
};
#[cfg(all(feature = "bevy_reflect", feature = "serde"))]
use bevy_reflect::{ReflectDeserialize, ReflectSerialize};
use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

/// What a sort of agent can cross, at what cost, and how large it is. The default takes the grid as it is.
///
/// ```
/// # use wayline::*;
/// const FIRE: TerrainKind = TerrainKind(1);
/// let boat = Profile::default().with_kind(TerrainKind::WATER, Terrain::OPEN).with_other_kinds(Terrain::WALL);
/// let flyer = Profile::default().with_other_kinds(Terrain::OPEN).over_walls();
/// let ogre = Profile::default().with_size(2).with_aversion(FIRE, 20);
/// ```
///
/// A grid serves up to [`MAX_PROFILES`](crate::limits::MAX_PROFILES) profiles, so share a few among many agents.
/// Profiles that differ only in keys and areas count as one toward that limit. Each profile takes memory only where it
/// sees the ground differently from the default profile.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect), reflect(opaque, Clone, Debug, PartialEq))]
#[cfg_attr(all(feature = "bevy_reflect", feature = "serde"), reflect(Serialize, Deserialize))]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(from = "saved::Saved", into = "saved::Saved")
)]
#[derive(Hash)]
#[must_use]
pub struct Profile {
    pub(crate) extent: Extent,
    rules: Option<Arc<Rules>>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Rules {
    kinds: BTreeMap<TerrainKind, Terrain>,
    others: Option<Terrain>,
    aversions: BTreeMap<TerrainKind, u8>,
    walls: Walls,
    overlays: BTreeSet<Overlay>,
    breakables: BTreeMap<TerrainKind, u8>,
    bans: Bans,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Walls {
    #[default]
    Block,
    AreOpen,
}

impl Profile {
    /// Treats ground of `kind` as `terrain`. A weight sets both the cost and the walking time, and a wall forbids the
    /// ground. [`Terrain::WALL`] itself stays a wall, whatever is set for its kind.
    pub fn with_kind(self, kind: TerrainKind, terrain: Terrain) -> Self {
        self.with_rule(|rules| _ = rules.kinds.insert(kind, terrain))
    }

    /// Treats ground as `terrain` if its kind is not named in any call of [`Profile::with_kind`].
    pub fn with_other_kinds(self, terrain: Terrain) -> Self {
        self.with_rule(|rules| rules.others = Some(terrain))
    }

    /// Adds `extra_weight` to the weight of ground of `kind` in searches, up to a total of 255. Routes avoid that
    /// ground, but the agent is no slower on it.
    pub fn with_aversion(self, kind: TerrainKind, extra_weight: u8) -> Self {
        self.with_rule(|rules| _ = rules.aversions.insert(kind, extra_weight))
    }

    /// For flying agents: crosses [`Terrain::WALL`] as open ground, crosses every [`Edge`](crate::Edge), and waits at
    /// no door.
    pub fn over_walls(self) -> Self {
        self.with_rule(|rules| rules.walls = Walls::AreOpen)
    }

    /// Plans with the extra costs and the fog that the grid has under `overlay`. If several of the profile's overlays
    /// have fog, only the first counts, in the sort order of `Overlay`.
    pub fn with_overlay(self, overlay: Overlay) -> Self {
        self.with_rule(|rules| _ = rules.overlays.insert(overlay))
    }

    /// Plans through walls of `kind` as if they were ground of this `weight`, which counts as at least 1. An agent
    /// stops in front of each such wall, with a [`Notice::AtWall`](crate::crowd::Notice::AtWall), until the wall is
    /// removed. This also applies to a door that is locked with `kind`.
    pub fn with_breakable(self, kind: TerrainKind, weight: u8) -> Self {
        self.with_rule(|rules| _ = rules.breakables.insert(kind, weight.max(1)))
    }

    /// Gives the profile a key: it passes the doorways whose [`Lock`](crate::Lock) has `key`.
    pub fn with_key(self, key: TerrainKind) -> Self {
        self.with_rule(|rules| rules.bans.keys.insert(key))
    }

    /// Treats the cells of an [area](crate::Fixture::Area) as walls. An agent that is already inside the area walks
    /// out.
    pub fn keeping_out_of(self, area: AreaId) -> Self {
        self.with_rule(|rules| {
            if let Err(at) = rules.bans.kept_out_of.binary_search(&area) {
                rules.bans.kept_out_of.insert(at, area);
            }
        })
    }

    /// Treats all cells outside an [area](crate::Fixture::Area) as walls. An agent that is already outside walks in. If
    /// the area has no cells on the grid, this has no effect.
    pub fn keeping_in(self, area: AreaId) -> Self {
        self.with_rule(|rules| rules.bans.kept_in = Some(area))
    }

    /// A copy of this profile with no keys and no areas. Profiles that differ only in keys and areas share the tables
    /// of this copy.
    pub fn without_bans(&self) -> Self {
        self.with_bans(|bans| *bans = Bans::default())
    }

    pub(crate) fn without_areas(&self) -> Self {
        self.with_bans(|bans| *bans = Bans { keys: bans.keys, ..Bans::default() })
    }

    /// The same, but that no area bars these sorted cells.
    pub(crate) fn with_way_back(&self, cells: Option<Arc<[Cell]>>) -> Self {
        if self.bans().way_back == cells { self.clone() } else { self.with_bans(|bans| bans.way_back = cells) }
    }

    /// The same with no keys or areas, to which these doorways are walls.
    pub(crate) fn barred_by(&self, doorways: Doorways) -> Self {
        self.with_bans(|bans| *bans = Bans { doorways, ..Bans::default() })
    }

    fn with_bans(&self, change: impl FnOnce(&mut Bans)) -> Self {
        let mut profile = self.clone().with_rule(|rules| change(&mut rules.bans));
        profile.rules.take_if(|rules| **rules == Rules::default());
        profile
    }

    #[inline]
    pub(crate) fn bans(&self) -> &Bans {
        self.rules.as_ref().map_or(Bans::NONE, |rules| &rules.bans)
    }

    #[inline]
    pub(crate) fn has_bans(&self) -> bool {
        self.rules.as_ref().is_some_and(|rules| rules.bans != *Bans::NONE)
    }

    #[inline]
    pub(crate) fn breaks_walls(&self) -> bool {
        self.rules.as_ref().is_some_and(|rules| !rules.breakables.is_empty())
    }

    /// What a doorway that is locked with this key is to it. `None` if it passes.
    pub(crate) fn held_up_by(&self, key: TerrainKind) -> Option<Traversability> {
        let passes = self.bans().doorways == Doorways::None || self.bans().keys.has(key);
        Some(self.traversability(Terrain::WALL.with_kind(key))).filter(|lock| !passes && lock.pace == 0)
    }

    /// Quick to work out, and seldom the same for two teams.
    #[inline]
    pub(crate) fn rough_hash(&self) -> usize {
        let overlay = self.rules.as_ref().and_then(|rules| rules.overlays.first());
        let number = overlay.map_or(0, |&(Overlay::Team(number) | Overlay::Custom(number))| number as usize % 1024 + 1);
        number * 19
            + 2 * usize::from(self.extent.0)
            + self.rules.as_ref().map_or(0, |rules| rules.bans.rough_hash() as usize)
    }

    /// Makes the agent span `size` by `size` cells of a square grid. It pays for the most costly ground under it.
    ///
    /// The agent's *cell* is its middle cell. If `size` is even, it is the one with the lowest x and y of the middle
    /// four.
    pub fn with_size(self, size: u8) -> Self {
        Self { extent: Extent(size), ..self }
    }

    /// The width of the agent, in cells.
    pub fn size(&self) -> u8 {
        self.extent.0
    }

    fn with_rule(mut self, change: impl FnOnce(&mut Rules)) -> Self {
        change(Arc::make_mut(self.rules.get_or_insert_default()));
        self
    }

    #[inline]
    pub(crate) fn is_plain(&self) -> bool {
        self.rules.is_none() && self.extent.is_single()
    }

    pub(crate) fn check(&self, tiling: Tiling) -> Result<(), PathError> {
        match self.size() {
            1 => Ok(()),
            2..=MAX_UNIT_SIZE if tiling == Tiling::Square => Ok(()),
            2..=MAX_UNIT_SIZE => Err(PathError::SizeNeedsSquares),
            _ => Err(PathError::InvalidSize),
        }
    }

    /// Whether some ground may cost it more than it slows it.
    pub(crate) fn has_aversions(&self) -> bool {
        self.rules.as_ref().is_some_and(|rules| {
            !rules.aversions.is_empty() || !rules.overlays.is_empty() || !rules.breakables.is_empty()
        })
    }

    #[inline]
    pub(crate) fn overlays(&self) -> impl Iterator<Item = Overlay> {
        self.rules.iter().flat_map(|rules| rules.overlays.iter().copied())
    }

    pub(crate) fn heeds(&self, overlay: Overlay) -> bool {
        self.overlays().any(|own| own == overlay)
    }

    /// And edges.
    pub(crate) fn heeds_doors(&self) -> bool {
        self.rules.as_ref().is_none_or(|rules| rules.walls == Walls::Block)
    }

    /// What it takes a cell under fog to be. A boat hopes for water as a footman hopes for land.
    pub(crate) fn traversability_of_unexplored(&self, assumed: Terrain) -> Traversability {
        match (self.traversability(assumed), assumed.weight()) {
            (Traversability { pace: 0, .. }, Some(weight)) => {
                Traversability { weight, pace: weight, sides: Sides::OPEN }
            }
            (traversability, _) => traversability,
        }
    }

    /// What one cell is to this profile.
    #[inline]
    pub(crate) fn traversability(&self, terrain: Terrain) -> Traversability {
        let (seen, aversion) = match &self.rules {
            None => (terrain, 0),
            Some(rules) if terrain == Terrain::WALL => {
                (if rules.walls == Walls::Block { terrain } else { Terrain::OPEN }, 0)
            }
            Some(rules) => (
                rules.kinds.get(&terrain.kind()).copied().or(rules.others).unwrap_or(terrain),
                rules.aversions.get(&terrain.kind()).copied().unwrap_or(0),
            ),
        };
        let as_wall = || {
            let weight = self.rules.as_ref().and_then(|rules| rules.breakables.get(&terrain.kind()));
            Traversability { weight: weight.copied().unwrap_or(0), ..Traversability::WALL }
        };
        seen.weight().map_or_else(as_wall, |pace| Traversability {
            weight: pace.saturating_add(aversion),
            pace,
            sides: Sides::OPEN,
        })
    }
}
