//! A tilemap's shape, in the grid's terms.

use crate::GridLayout;
use bevy::{ecs::query::QueryData, prelude::*};
use bevy_ecs_tilemap::prelude::*;
use wayline::Tiling;

/// Where the ground of a level is drawn, which its size and anchor do not tell.
#[derive(Component)]
#[cfg_attr(not(feature = "tiled"), allow(dead_code))]
pub(crate) struct DrawnLayout(pub(crate) GridLayout);

#[derive(QueryData)]
pub(crate) struct Geometry {
    size: &'static TilemapSize,
    grid_size: &'static TilemapGridSize,
    tile_size: Option<&'static TilemapTileSize>,
    map_type: Option<&'static TilemapType>,
    anchor: Option<&'static TilemapAnchor>,
    drawn: Option<&'static DrawnLayout>,
}

impl GeometryItem<'_, '_> {
    pub(super) fn size(&self) -> UVec2 {
        (*self.size).into()
    }

    pub(super) fn tiling(&self) -> Tiling {
        tiling_of(self.map_type.copied().unwrap_or_default())
    }

    /// The size must not be 0.
    pub(super) fn layout(&self) -> GridLayout {
        let tile_size = self.tile_size.copied().unwrap_or(TilemapTileSize::new(self.grid_size.x, self.grid_size.y));
        let (map_type, anchor) = (self.map_type.copied().unwrap_or_default(), self.anchor.copied().unwrap_or_default());
        self.drawn.map_or_else(|| layout_of(self.size, self.grid_size, &tile_size, map_type, anchor), |drawn| drawn.0)
    }
}

pub(crate) fn tiling_of(map_type: TilemapType) -> Tiling {
    match map_type {
        TilemapType::Square | TilemapType::Isometric(IsoCoordSystem::Diamond) => Tiling::Square,
        TilemapType::Isometric(IsoCoordSystem::Staggered) => Tiling::Staggered,
        TilemapType::Hexagon(HexCoordSystem::Row | HexCoordSystem::Column) => Tiling::HexAxial,
        TilemapType::Hexagon(HexCoordSystem::RowOdd) => Tiling::HexRowOdd,
        TilemapType::Hexagon(HexCoordSystem::RowEven) => Tiling::HexRowEven,
        TilemapType::Hexagon(HexCoordSystem::ColumnOdd) => Tiling::HexColumnOdd,
        TilemapType::Hexagon(HexCoordSystem::ColumnEven) => Tiling::HexColumnEven,
    }
}

pub(crate) fn layout_of(
    size: &TilemapSize,
    grid_size: &TilemapGridSize,
    tile_size: &TilemapTileSize,
    map_type: TilemapType,
    anchor: TilemapAnchor,
) -> GridLayout {
    let centre =
        |cell: UVec2, anchor| TilePos::from(cell).center_in_world(size, grid_size, tile_size, &map_type, &anchor);
    layout_through(tiling_of(map_type), |cell| centre(cell, TilemapAnchor::None))
        .with_origin(centre(UVec2::ZERO, anchor).extend(0.0))
}

/// Read off three centres, since along the axes they are evenly spaced.
pub(crate) fn layout_through(tiling: Tiling, centre: impl Fn(UVec2) -> Vec2) -> GridLayout {
    let cells = [UVec2::X, UVec2::Y];
    let points = cells.map(|cell| centre(cell) - centre(UVec2::ZERO));
    let axes = cells.map(|cell| tiling.to_axes(cell).as_vec2());
    let basis = Mat2::from_cols(points[0], points[1]) * Mat2::from_cols(axes[0], axes[1]).inverse();
    GridLayout::from_axes(basis.x_axis.extend(0.0), basis.y_axis.extend(0.0))
        .with_origin(centre(UVec2::ZERO).extend(0.0))
}
