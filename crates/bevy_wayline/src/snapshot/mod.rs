//! Exact copies of all navigation, for rollback and for peers.

mod capture;
mod checksum;
mod column;
mod restore;
mod special;
mod state;
#[cfg(feature = "serde")]
mod wire;

use crate::save_id::{SaveError, SaveId};
use bevy::{ecs::world::WorldId, prelude::*};
use restore::Origin;
use state::State;
use std::{fmt, sync::Arc};

/// An exact copy of all navigation state: maps, units and their `Transform`s, orders, unfinished searches, doors, fog
/// and claims. After [`restore`](Self::restore), the same inputs give the same positions and events, bit for bit.
///
/// It identifies entities by their [`SaveId`]s. Capture and restore it between ticks, and not within
/// [`NavSystems`](crate::NavSystems). Clones share their data, so cloning is cheap.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::prelude::*;
/// # let mut app = App::new();
/// # let world = app.add_plugins((MinimalPlugins, WaylinePlugin::default())).world_mut();
/// let scout = world.spawn((SaveId(1), Mover::new(4.0), PathRequest::to_cell((9, 9)))).id();
/// let snapshot = NavSnapshot::capture(world)?;
/// world.despawn(scout);
/// snapshot.restore(world);
/// assert_eq!(NavSnapshot::capture(world)?.checksum(), snapshot.checksum());
/// # Ok::<(), BevyError>(())
/// ```
///
/// With the `serde` feature it can be sent to a peer that runs the same release. Another release's snapshot, or a
/// damaged one, fails to deserialise. **It is not for storage**: `NavSave` is the form that lasts. Accept a snapshot
/// only from a peer that you trust, since a forged one can make the game panic.
#[derive(Clone)]
pub struct NavSnapshot {
    state: Arc<State>,
    /// `None` if it has come over the wire.
    world: Option<WorldId>,
}

impl NavSnapshot {
    /// Copies the navigation state. It fails unless every map, unit, obstacle, edge, door, link and target has a unique
    /// `SaveId`.
    pub fn capture(world: &mut World) -> Result<Self, SaveError> {
        Ok(Self { state: Arc::new(capture::capture(world)?), world: Some(world.id()) })
    }

    /// Puts the state back on the entities that have the same `SaveId`s, and spawns the entities that are missing. It
    /// triggers none of the plugin's events.
    ///
    /// It despawns none of the game's entities. An entity that the snapshot does not hold stays where it is, and is
    /// treated as newly spawned.
    pub fn restore(&self, world: &mut World) {
        let origin = if self.world == Some(world.id()) { Origin::ThisWorld } else { Origin::Elsewhere };
        restore::restore(&self.state, origin, world);
    }

    /// The ids of the entities in the snapshot, in no set order. To roll back, despawn the entities that have other ids
    /// before you call `restore`.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = SaveId> {
        self.state.ids.iter().map(|&(_, id)| id)
    }

    /// A number that is the same on peers that are in sync, whatever their entity ids and platforms.
    pub fn checksum(&self) -> u64 {
        checksum::checksum(&self.state)
    }
}

impl fmt::Debug for NavSnapshot {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("NavSnapshot").field("entities", &self.state.ids.len()).finish_non_exhaustive()
    }
}
