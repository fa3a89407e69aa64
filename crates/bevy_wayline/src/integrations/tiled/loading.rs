//! Explains the faults of `bevy_ecs_tiled` that leave a game with no level.

use super::TiledNav;
use bevy::{
    asset::{AssetLoadError, AssetLoadFailedEvent},
    prelude::*,
};
use bevy_ecs_tiled::prelude::*;
use std::time::Duration;

/// A world that has had no map for this long is not just loading.
const LONG_EMPTY: Duration = Duration::from_secs(2);

pub(crate) fn warn_of_panics(failures: Option<MessageReader<AssetLoadFailedEvent<TiledMapAsset>>>) {
    let Some(mut failures) = failures else { return };
    for failure in failures.read().filter(|failure| matches!(failure.error, AssetLoadError::AssetLoaderPanic { .. })) {
        let level = failure.path.path();
        warn!("the Tiled map {level:?} cannot be navigated: bevy_ecs_tiled loads no staggered or oblique maps");
    }
}

pub(crate) fn warn_of_empty_worlds(
    worlds: Query<(Entity, &TiledWorldChunking, &TiledWorldStorage), With<TiledNav>>,
    time: Res<Time>,
    mut waited: Local<Duration>,
) {
    if *waited >= LONG_EMPTY {
        return;
    }
    let empty = worlds.iter().find(|(_, chunking, storage)| chunking.is_some() && storage.maps().next().is_none());
    let Some((world, ..)) = empty else { return *waited = Duration::ZERO };
    *waited += time.delta();
    if *waited >= LONG_EMPTY {
        warn!(
            "the Tiled world {world} has no ground: TiledWorldChunking keeps only the maps round a camera that has \
             just moved, so call `set_changed` on the camera's Transform on every frame"
        );
    }
}
