//! Finds the Tiled maps and worlds that have changed, and lays out the cells of each.

use super::{
    TiledNav,
    canvas::Canvas,
    drawing::{Drawing, is_drawn_in_layers, size_of_tiles},
    layers::{Placement, Reader, Spawned, leaves},
};
use crate::{
    GridLayout,
    tilemap::{DrawnLayout, Height, Patch, tiling_of},
};
use bevy::prelude::*;
use bevy_ecs_tiled::prelude::*;
use wayline::{Terrain, Tiling};

/// One Tiled map in the space of the map that is made of it.
struct Sheet<'a> {
    drawing: Drawing<'a>,
    /// Of its map.
    translation: Vec3,
    /// Where its tiles would be, were their layer not offset.
    layout: GridLayout,
    /// The offset of its lowest layer of tiles.
    ground: Vec3,
}

impl<'a> Sheet<'a> {
    /// Cells lie where the lowest layer is drawn.
    fn new(asset: &'a TiledMapAsset, anchor: TilemapAnchor, translation: Vec3) -> Self {
        let drawing = Drawing { asset, anchor };
        let lowest = leaves(asset.map.layers()).into_iter().find_map(|leaf| {
            let mut counts = vec![0_usize; asset.map.tilesets().len()];
            asset.for_each_tile(&leaf.layer.as_tile_layer()?, |tile, _, _, _| counts[tile.tileset_index()] += 1);
            let (tileset, _) = asset
                .map
                .tilesets()
                .iter()
                .zip(counts)
                .filter(|&(tileset, count)| count > 0 && is_drawn_in_layers(tileset))
                .max_by_key(|&(_, count)| count)?;
            Some((size_of_tiles(tileset), leaf.offset))
        });
        let (tile_size, offset) = lowest.unwrap_or((drawing.pitch(), Vec2::ZERO));
        let layout = drawing.layout_under(tile_size);
        Self {
            drawing,
            translation,
            layout: layout.with_origin(layout.origin + translation),
            ground: offset.extend(0.0),
        }
    }

    fn tiling(&self) -> Tiling {
        tiling_of(tilemap_type_from_map(&self.drawing.asset.map))
    }

    /// Where one of its cells is, along the axes of another layout.
    fn axes_of(&self, cell: UVec2, layout: GridLayout) -> IVec2 {
        let tiling = self.tiling();
        tiling.nearest_axes(layout.axes(self.layout.origin + self.ground)).saturating_add(tiling.to_axes(cell))
    }
}

/// The cells of a map that is made of some sheets.
#[derive(Clone, Copy)]
struct Spread {
    layout: GridLayout,
    size: UVec2,
}

impl Spread {
    fn over(sheets: &[Sheet]) -> Option<Self> {
        let (first, tiling) = (sheets.first()?, sheets[0].tiling());
        let layout = first.layout.with_origin(first.layout.origin + first.ground);
        let corners = sheets.iter().flat_map(|sheet| {
            let last = UVec2::from(sheet.drawing.asset.tilemap_size).saturating_sub(UVec2::ONE);
            [UVec2::ZERO, last.with_x(0), last.with_y(0), last]
                .map(|cell| tiling.from_axes(sheet.axes_of(cell, layout)))
        });
        let (min, max) = corners.fold((IVec2::MAX, IVec2::MIN), |(min, max), cell| (min.min(cell), max.max(cell)));
        // Odd rows of hexagons must stay odd.
        let min = if tiling.is_hex() { min & !1 } else { min };
        let origin = layout.point(tiling.to_axes(min.as_uvec2()).as_vec2());
        Some(Self { layout: layout.with_origin(origin), size: max.saturating_sub(min).as_uvec2() + 1 })
    }

    fn dress(self, base: Entity, nav: crate::TilemapNav, like: &Sheet, commands: &mut Commands) {
        let map = &like.drawing.asset.map;
        let shape = (TilemapSize::from(self.size), grid_size_from_map(map), tilemap_type_from_map(map));
        let mut base = commands.entity(base);
        base.insert((shape, DrawnLayout(self.layout))).insert_if_new(nav.clone());
        // Any change to it would undo the game's edits.
        base.entry::<crate::TilemapNav>().and_modify(|mut own| _ = own.set_if_neq(nav));
    }

    fn read(
        self,
        base: Entity,
        nav: &TiledNav,
        sheet: &Sheet,
        storage: &TiledMapStorage,
        spawned: &Spawned,
        commands: &mut Commands,
    ) {
        let tiling = sheet.tiling();
        let first_cell = tiling.from_axes(sheet.axes_of(UVec2::ZERO, self.layout));
        let placement = Placement {
            base,
            size: self.size,
            tiling,
            layout: self.layout.with_origin(self.layout.origin - sheet.translation),
            first: (sheet.layout.origin - sheet.translation).truncate(),
            canvas: Canvas::new(sheet.drawing.asset, first_cell, sheet.ground.truncate()),
        };
        Reader {
            nav,
            drawing: sheet.drawing,
            storage,
            placement,
            advice: default(),
            lowest: None,
            tiles_read: default(),
            commands,
        }
        .read(spawned);
    }
}

pub(crate) fn read_levels(
    levels: Query<(Entity, Ref<TiledNav>, Option<(&TiledWorld, Ref<TiledWorldStorage>)>)>,
    maps: Query<(&TiledMap, Ref<TiledMapStorage>, &TilemapAnchor, &Transform)>,
    assets: Option<Res<Assets<TiledMapAsset>>>,
    world_assets: Option<Res<Assets<TiledWorldAsset>>>,
    spawned: Spawned,
    mut commands: Commands,
) {
    let Some((assets, world_assets)) = assets.zip(world_assets) else { return };
    for (level, nav, world) in &levels {
        // Until its layers are there, units must not take a map for open ground.
        let is_news =
            |storage: &Ref<TiledMapStorage>| (nav.is_changed() || storage.is_changed()) && storage.layers().len() > 0;
        if let Some((world, members)) = world {
            let members =
                members.maps().filter_map(|(&number, &entity)| Some((number as usize, entity, maps.get(entity).ok()?)));
            let news = members.filter(|(.., (_, storage, ..))| is_news(storage));
            let news: Vec<_> = news
                .map(|(number, entity, (_, storage, _, at))| (number, entity, storage.into_inner(), at.translation))
                .collect();
            if let Some(world) = world_assets.get(&world.0) {
                read_world(level, &nav, world, &news, &assets, &spawned, &mut commands);
            }
        } else if let Ok((handle, storage, &anchor, _)) = maps.get(level) {
            let Some(asset) = assets.get(&handle.0).filter(|_| nav.is_changed() || storage.is_changed()) else {
                continue;
            };
            if asset.map.layers().len() == 0 {
                error!(
                    "the Tiled map {:?} cannot be navigated: it has no layers, so draw its ground in one",
                    asset.map.source
                );
            }
            let sheets = [Sheet::new(asset, anchor, Vec3::ZERO)];
            if let Some(spread) = Spread::over(&sheets).filter(|_| is_news(&storage)) {
                spread.dress(level, nav.base.clone(), &sheets[0], &mut commands);
                spread.read(level, &nav, &sheets[0], &storage, &spawned, &mut commands);
            }
        } else if nav.is_added() {
            warn!("the TiledNav on {level} has nothing to read: put it beside a TiledMap or a TiledWorld");
        }
    }
}

/// The map spans the whole world, so that cells keep their numbers. Where no Tiled map is spawned, it is walls.
/// `news` has each one's number in the world, its entity, its storage and its translation.
fn read_world(
    base: Entity,
    nav: &TiledNav,
    world: &TiledWorldAsset,
    news: &[(usize, Entity, &TiledMapStorage, Vec3)],
    assets: &Assets<TiledMapAsset>,
    spawned: &Spawned,
    commands: &mut Commands,
) -> Option<()> {
    let top_left = |rect: &Rect| Vec3::new(rect.min.x, rect.max.y, 0.0);
    let &(number, .., translation) = news.first()?;
    let offset = translation - top_left(&world.maps.get(number)?.0);
    let sheet = |(rect, handle): &(Rect, _)| {
        Some(Sheet::new(assets.get(handle)?, TilemapAnchor::TopLeft, offset + top_left(rect)))
    };
    let sheets: Vec<Sheet> = world.maps.iter().map(sheet).collect::<Option<_>>()?;
    let cell_shape = |sheet: &Sheet| (sheet.layout.x, sheet.layout.y, sheet.tiling());
    if let Some(odd) = sheets.iter().find(|sheet| cell_shape(sheet) != cell_shape(&sheets[0])) {
        let [odd, first] = [odd, &sheets[0]].map(|sheet| &sheet.drawing.asset.map.source);
        error!("the Tiled world {base} cannot be navigated: give {odd:?} the tile size and orientation of {first:?}");
        return None;
    }
    let spread = Spread::over(&sheets)?;
    spread.dress(base, nav.base.clone().with_empty_cells(Terrain::WALL), &sheets[0], commands);
    for &(number, entity, storage, _) in news {
        let sheet = sheets.get(number)?;
        let size = UVec2::from(sheet.drawing.asset.tilemap_size);
        let cells = (0..size.y).flat_map(|y| (0..size.x).map(move |x| UVec2::new(x, y)));
        let cells = cells.map(|cell| sheet.tiling().from_axes(sheet.axes_of(cell, spread.layout)).as_uvec2()).collect();
        commands.entity(entity).insert(Patch {
            map: base,
            height: Height::Void,
            terrain: nav.base.empty,
            cells,
            edges: Vec::new(),
        });
        spread.read(base, nav, sheet, storage, spawned, commands);
    }
    Some(())
}
