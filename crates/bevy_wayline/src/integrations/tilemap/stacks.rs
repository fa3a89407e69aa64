//! Which tiles lie on each cell. `TileStorage` cannot say: it goes stale when a tile is moved or despawned.

use bevy::{ecs::entity::EntityHashMap, platform::collections::HashMap, prelude::*};
use smallvec::SmallVec;
use wayline::Terrain;

/// A cell of one map.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Spot {
    pub(super) map: Entity,
    pub(super) cell: UVec2,
}

/// What one tile says about its cell.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Cover {
    pub(super) tile: Entity,
    pub(super) height: u16,
    pub(super) terrain: Terrain,
}

#[derive(Resource, Default)]
pub(super) struct Stacks {
    spots: EntityHashMap<Spot>,
    covers: HashMap<Spot, SmallVec<[Cover; 1]>>,
    /// The cells to work out again, by map.
    pub(super) dirty: EntityHashMap<Vec<UVec2>>,
}

impl Stacks {
    pub(super) fn lift(&mut self, tile: Entity) {
        let Some(spot) = self.spots.remove(&tile) else { return };
        self.dirty.entry(spot.map).or_default().push(spot.cell);
        if let Some(covers) = self.covers.get_mut(&spot) {
            covers.retain(|cover| cover.tile != tile);
            if covers.is_empty() {
                self.covers.remove(&spot);
            }
        }
    }

    pub(super) fn lay(&mut self, spot: Spot, cover: Cover) {
        self.lift(cover.tile);
        self.spots.insert(cover.tile, spot);
        self.covers.entry(spot).or_default().push(cover);
        self.dirty.entry(spot.map).or_default().push(spot.cell);
    }

    /// The dearest terrain of the highest layer, so that the answer does not depend on the order of spawning.
    pub(super) fn terrain(&self, spot: Spot) -> Option<Terrain> {
        self.covers.get(&spot)?.iter().map(|cover| (cover.height, cover.terrain)).max().map(|(_, terrain)| terrain)
    }
}
