//! What lies on each cell. `TileStorage` cannot say: it goes stale when a tile is moved or despawned.

use bevy::{ecs::entity::EntityHashMap, platform::collections::HashMap, prelude::*};
use smallvec::SmallVec;
use wayline::Terrain;

/// A cell of one map.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Spot {
    pub(super) map: Entity,
    pub(super) cell: UVec2,
}

/// The highest that speaks of a cell decides it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Height {
    /// What a level is where it has no tile.
    #[cfg_attr(not(feature = "tiled"), allow(dead_code))]
    Void,
    /// A tile that only says that there is ground.
    Bare,
    Layer(u16),
}

/// What one entity says about a cell.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Cover {
    pub(super) owner: Entity,
    pub(super) height: Height,
    pub(super) terrain: Terrain,
}

/// A shape that is drawn in a level: the cells that it covers, and the pairs that it parts.
#[derive(Component, Clone)]
#[component(immutable)]
#[cfg_attr(not(feature = "tiled"), allow(dead_code))]
pub(crate) struct Patch {
    pub(crate) map: Entity,
    pub(crate) height: Height,
    pub(crate) terrain: Terrain,
    pub(crate) cells: Vec<UVec2>,
    pub(crate) edges: Vec<[UVec2; 2]>,
}

impl Patch {
    fn cover(&self, owner: Entity) -> Cover {
        Cover { owner, height: self.height, terrain: self.terrain }
    }
}

#[derive(Resource, Default)]
pub(super) struct Stacks {
    tiles: EntityHashMap<(Spot, Cover)>,
    covers: HashMap<Spot, SmallVec<[Cover; 1]>>,
    /// By map, how many patches part each pair of cells.
    edges: EntityHashMap<HashMap<[UVec2; 2], u32>>,
    /// What is to be worked out again, by map.
    pub(super) dirty: EntityHashMap<Vec<UVec2>>,
    pub(super) dirty_edges: EntityHashMap<Vec<[UVec2; 2]>>,
}

impl Stacks {
    pub(super) fn lift(&mut self, tile: Entity) {
        if let Some((spot, cover)) = self.tiles.remove(&tile) {
            self.uncover(spot, cover);
        }
    }

    pub(super) fn lay(&mut self, spot: Spot, cover: Cover) {
        self.lift(cover.owner);
        self.tiles.insert(cover.owner, (spot, cover));
        self.cover(spot, cover);
    }

    pub(super) fn lay_patch(&mut self, owner: Entity, patch: &Patch) {
        patch.cells.iter().for_each(|&cell| self.cover(Spot { map: patch.map, cell }, patch.cover(owner)));
        for &edge in &patch.edges {
            *self.edges.entry(patch.map).or_default().entry(edge).or_default() += 1;
            self.dirty_edges.entry(patch.map).or_default().push(edge);
        }
    }

    pub(super) fn lift_patch(&mut self, owner: Entity, patch: &Patch) {
        patch.cells.iter().for_each(|&cell| self.uncover(Spot { map: patch.map, cell }, patch.cover(owner)));
        let Some(counts) = self.edges.get_mut(&patch.map) else { return };
        for &edge in &patch.edges {
            if let Some(count @ 2..) = counts.remove(&edge) {
                counts.insert(edge, count - 1);
            }
            self.dirty_edges.entry(patch.map).or_default().push(edge);
        }
        if counts.is_empty() {
            self.edges.remove(&patch.map);
        }
    }

    fn cover(&mut self, spot: Spot, cover: Cover) {
        self.covers.entry(spot).or_default().push(cover);
        self.dirty.entry(spot.map).or_default().push(spot.cell);
    }

    fn uncover(&mut self, spot: Spot, cover: Cover) {
        self.dirty.entry(spot.map).or_default().push(spot.cell);
        if let Some(covers) = self.covers.get_mut(&spot) {
            covers.retain(|other| *other != cover);
            if covers.is_empty() {
                self.covers.remove(&spot);
            }
        }
    }

    /// The dearest terrain of the highest layer, so that the answer does not depend on the order of spawning.
    pub(super) fn terrain(&self, spot: Spot) -> Option<Terrain> {
        self.covers.get(&spot)?.iter().map(|cover| (cover.height, cover.terrain)).max().map(|(_, terrain)| terrain)
    }

    pub(super) fn edges_of(&self, map: Entity) -> impl Iterator<Item = [UVec2; 2]> {
        self.edges.get(&map).into_iter().flat_map(|counts| counts.keys().copied())
    }

    pub(super) fn has_edge(&self, map: Entity, edge: [UVec2; 2]) -> bool {
        self.edges.get(&map).is_some_and(|counts| counts.contains_key(&edge))
    }
}
