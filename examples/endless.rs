//! A world without end, under fog. Chunks are made round the scouts, and dropped behind them. A click sends the
//! scouts anywhere: they take what they have not seen to be open, and plan again as they find out.

mod look;

use bevy::{
    asset::RenderAssetUsages,
    input::common_conditions::input_just_pressed,
    platform::collections::{HashMap, HashSet},
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};
use bevy_wayline::{Sight, prelude::*, wayline::Overlay};
use look::{Bar, Status, palette};

/// Cells along a chunk's side, and pixels along a cell's.
const CHUNK: i32 = 32;
const CELL: f32 = 14.0;
/// So many chunks are loaded on each side of a scout's.
const REACH: i32 = 2;
const TEAM: u32 = 0;

#[derive(Resource, Default)]
struct Chunks {
    loaded: HashMap<IVec2, Entity>,
    /// A chunk's grid holds what has been seen of it. A game would write these to disk.
    put_by: HashMap<IVec2, Grid>,
}

fn main() {
    App::new()
        .add_plugins((look::plugins("Endless"), WaylinePlugin::default()))
        .add_plugins(Bar::new("Click anywhere to send the scouts, also into the dark."))
        .init_resource::<Chunks>()
        .add_systems(Startup, setup)
        .add_systems(Update, (stream, paint, follow, send.run_if(input_just_pressed(MouseButton::Left))))
        .run();
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn((NavChunks::new(Moves::Eight), GridLayout::xy(CELL), NavFog::for_teams([TEAM])));
    for x in [-1.0, 0.0, 1.0] {
        let sprite = Sprite { custom_size: Some(Vec2::splat(CELL)), ..Sprite::from_image(assets.load("unit.png")) };
        let at = Transform::from_xyz(x * CELL, 0.0, 1.0);
        commands.spawn((sprite, at, Mover::new(12.0), Solid, Steering::new(0.4), NavTeam(TEAM), Sight(12.0)));
    }
    commands.spawn(Camera2d);
}

/// From 0 to 1, with hills about so many cells apart.
fn noise(cell: IVec2, pitch: i32) -> f32 {
    let at = |corner: IVec2| fastrand::Rng::with_seed((corner.x as u64) << 32 ^ (corner.y * pitch) as u32 as u64).f32();
    let (corner, within) =
        (cell.div_euclid(IVec2::splat(pitch)), cell.rem_euclid(IVec2::splat(pitch)).as_vec2() / pitch as f32);
    let row = |corner: IVec2| at(corner).lerp(at(corner + IVec2::X), within.x);
    row(corner).lerp(row(corner + IVec2::Y), within.y)
}

fn terrain(cell: IVec2) -> Terrain {
    match 0.7 * noise(cell, 9) + 0.3 * noise(cell, 4) {
        _ if cell.abs().max_element() < 4 => Terrain::OPEN,
        ..0.28 => Terrain::WALL.with_kind(TerrainKind::WATER),
        0.66.. => Terrain::WALL,
        0.6.. => Terrain::weighted(2),
        _ => Terrain::OPEN,
    }
}

fn stream(
    map: Single<(Entity, &NavFrame), With<NavChunks>>,
    scouts: Query<&Transform, With<Mover>>,
    grids: Query<&NavGrid>,
    mut chunks: ResMut<Chunks>,
    mut images: ResMut<Assets<Image>>,
    mut commands: Commands,
) -> Result {
    let ((map, frame), Chunks { loaded, put_by }) = (*map, &mut *chunks);
    let homes = scouts.iter().filter_map(|at| frame.signed_cell_at(at.translation));
    let round =
        |home: IVec2| (-REACH..=REACH).flat_map(move |y| (-REACH..=REACH).map(move |x| home + IVec2::new(x, y)));
    let wanted: HashSet<IVec2> = homes.flat_map(|cell| round(cell.div_euclid(IVec2::splat(CHUNK)))).collect();
    for (place, chunk) in loaded.extract_if(|place, _| !wanted.contains(place)) {
        put_by.insert(place, grids.get(chunk)?.snapshot());
        commands.entity(chunk).despawn();
    }
    for place in wanted {
        if loaded.contains_key(&place) {
            continue;
        }
        let (corner, size) = (place * CHUNK, UVec2::splat(CHUNK as u32));
        let grid = match put_by.remove(&place) {
            Some(grid) => grid,
            None => Grid::from_fn(size, Moves::Eight, |cell| terrain(corner + cell.as_ivec2()))?,
        };
        let extent = Extent3d { width: size.x, height: size.y, ..default() };
        let image = Image::new_fill(
            extent,
            TextureDimension::D2,
            &[0; 4],
            TextureFormat::Rgba8UnormSrgb,
            RenderAssetUsages::all(),
        );
        let sprite =
            Sprite { custom_size: Some(size.as_vec2() * CELL), flip_y: true, ..Sprite::from_image(images.add(image)) };
        let at =
            Transform::from_translation(frame.signed_center(corner).midpoint(frame.signed_center(corner + CHUNK - 1)));
        loaded.insert(place, commands.spawn((NavGrid::new(grid), NavChunk::at(map, corner), sprite, at)).id());
    }
    Ok(())
}

/// Each chunk as the team knows it, a pixel a cell.
fn paint(chunks: Query<(&NavGrid, &Sprite)>, mut images: ResMut<Assets<Image>>) -> Result {
    for (grid, sprite) in chunks.iter().filter(|(grid, _)| grid.has_fog(Overlay::Team(TEAM))) {
        let Some(mut image) = images.get_mut(&sprite.image) else { continue };
        for (cell, _) in grid.iter() {
            let color = match grid.known(Overlay::Team(TEAM), cell) {
                None if cell.min_element() == 0 => palette::PANEL,
                None => palette::NIGHT,
                Some(seen) if seen.kind() == TerrainKind::WATER => palette::WATER,
                Some(Terrain::WALL) => palette::STONE,
                Some(Terrain::OPEN) => palette::GRASS,
                Some(_) => palette::FOREST,
            };
            image.set_color_at(cell.x, cell.y, color)?;
        }
    }
    Ok(())
}

fn send(cursor: NavCursor, scouts: Query<Entity, With<Mover>>, mut commands: Commands) {
    if let Some(point) = cursor.world() {
        commands.trigger(GroupMove::new(scouts, PathRequest::to_world(point).or_nearest()));
    }
}

/// Keeps the camera on the scouts, and shows what they mean to do.
fn follow(
    scouts: Query<(Entity, &Transform), With<Mover>>,
    mut camera: Single<&mut Transform, (With<Camera>, Without<Mover>)>,
    navigation: Navigation,
    chunks: Res<Chunks>,
    time: Res<Time>,
    mut text: Single<&mut Text, With<Status>>,
    mut gizmos: Gizmos,
) {
    let middle = scouts.iter().map(|(_, at)| at.translation).sum::<Vec3>() / scouts.count() as f32;
    camera.translation.smooth_nudge(&middle, 3.0, time.delta_secs());
    for (scout, at) in &scouts {
        gizmos.linestrip([at.translation].into_iter().chain(navigation.way_ahead(scout)), palette::GOLD);
    }
    let (cell, loaded) = ((middle.truncate() / CELL).round().as_ivec2(), chunks.loaded.len());
    text.0 = format!("The scouts are at {cell}, with {loaded} chunks loaded.");
}
