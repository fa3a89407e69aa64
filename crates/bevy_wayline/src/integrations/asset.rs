//! Text maps as Bevy assets.

use crate::NavGrid;
use bevy::{
    asset::{AssetLoader, AsyncReadExt, LoadContext, io::Reader},
    prelude::*,
};
use wayline::{Grid, Moves, Revision, Tiling};

/// Twice the text of the largest grid.
const MAX_FILE_BYTES: u64 = 128 << 20;

/// A map read from a file: a Moving AI map if its name ends in `.map`, and otherwise a picture, as
/// [`Grid::from_picture`] reads it. Pictures usually end in `.grid`.
#[derive(Asset, TypePath, Clone, Debug, Deref)]
#[type_path = "bevy_wayline::asset"]
pub struct GridAsset(Grid);

/// Gives its entity a [`NavGrid`] when the asset has loaded, and a new one whenever it is reloaded.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::prelude::*;
/// fn load(assets: Res<AssetServer>, mut commands: Commands) {
///     commands.spawn((NavGridSource::new(assets.load("yard.grid")), GridLayout::xy(32.0)));
/// }
/// ```
#[derive(Component, Clone, Debug, Reflect)]
#[type_path = "bevy_wayline::asset"]
#[reflect(Component)]
#[must_use]
pub struct NavGridSource {
    handle: Handle<GridAsset>,
    moves: Moves,
    tiling: Tiling,
}

impl NavGridSource {
    /// A map of square cells with four-way moves, read from the asset `handle`.
    pub fn new(handle: Handle<GridAsset>) -> Self {
        Self { handle, moves: Moves::Four, tiling: Tiling::Square }
    }

    /// Sets the steps that units may take. The default is `Moves::Four`.
    pub fn with_moves(self, moves: Moves) -> Self {
        Self { moves, ..self }
    }

    /// Sets how the cells fit together, for example as hexagons. The default is `Tiling::Square`.
    pub fn with_tiling(self, tiling: Tiling) -> Self {
        Self { tiling, ..self }
    }
}

/// The asset's grid that a map was copied from.
#[derive(Component, PartialEq)]
pub(crate) struct CopiedFrom(Revision);

#[derive(TypePath)]
struct GridLoader;

impl AssetLoader for GridLoader {
    type Asset = GridAsset;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, _: &(), context: &mut LoadContext<'_>) -> Result<GridAsset> {
        let mut text = String::new();
        if reader.take(MAX_FILE_BYTES + 1).read_to_string(&mut text).await? as u64 > MAX_FILE_BYTES {
            return Err(format!("a map file has at most {MAX_FILE_BYTES} bytes").into());
        }
        let is_moving_ai = context.path().path().extension().is_some_and(|end| end.eq_ignore_ascii_case("map"));
        let read = if is_moving_ai { Grid::from_moving_ai } else { Grid::from_picture };
        Ok(GridAsset(read(&text, Moves::Four)?))
    }

    fn extensions(&self) -> &[&str] {
        &["grid", "map"]
    }
}

/// Does nothing until Bevy's `AssetPlugin` is there, and nothing the second time.
pub(super) fn register(app: &mut App) {
    if app.world().contains_resource::<AssetServer>() && !app.world().contains_resource::<Assets<GridAsset>>() {
        app.register_type::<NavGridSource>().init_asset::<GridAsset>().register_asset_loader(GridLoader);
    }
}

pub(super) fn copy_grids(
    maps: Query<(Entity, Ref<NavGridSource>, Option<&CopiedFrom>)>,
    assets: Option<Res<Assets<GridAsset>>>,
    mut commands: Commands,
) {
    for (map, source, copied) in &maps {
        let Some(asset) = assets.as_ref().and_then(|assets| assets.get(&source.handle)) else { continue };
        if source.is_changed() || copied != Some(&CopiedFrom(asset.revision())) {
            let mut grid = asset.0.clone().with_tiling(source.tiling);
            grid.set_moves(source.moves);
            commands.entity(map).insert((NavGrid::new(grid), CopiedFrom(asset.revision())));
        }
    }
}
