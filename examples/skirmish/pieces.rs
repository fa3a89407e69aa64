//! Gives units, beacons and barricades their looks.

use crate::pointing::{CellSize, Selectable, Selected, draw_route};
use bevy::prelude::*;
use skirmish::{client::Connection, game::*};

const NOBODY: Color = Color::srgb(0.9, 0.9, 0.9);
/// `skirmish.png` has a soldier for each seat, and then these.
const BARRICADE_FRAME: u8 = 4;
const FLAG_FRAME: u8 = 5;

pub fn color(seat: Option<Seat>) -> Color {
    let colors = [(1.0, 0.3, 0.28), (0.3, 0.6, 1.0), (1.0, 0.82, 0.2), (0.78, 0.4, 1.0)];
    seat.and_then(|seat| colors.get(usize::from(seat.0))).map_or(NOBODY, |&(r, g, b)| Color::srgb(r, g, b))
}

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (dress_soldiers, dress_barricades, dress_beacons, claim_squad, draw_trails));
}

fn sprite(assets: &AssetServer, frame: u8, size: f32) -> Sprite {
    let left = f32::from(frame) * 32.0;
    let rect = Some(Rect::new(left, 0.0, left + 32.0, 32.0));
    Sprite { rect, custom_size: Some(Vec2::splat(size)), ..Sprite::from_image(assets.load("skirmish.png")) }
}

fn standing_on(spot: &Spot, depth: f32) -> Transform {
    Transform::from_translation(spot.0.as_vec2().extend(depth))
}

fn dress_soldiers(new: Query<(Entity, &Seat), Added<Soldier>>, assets: Res<AssetServer>, mut commands: Commands) {
    for (soldier, seat) in &new {
        commands.entity(soldier).insert(sprite(&assets, seat.0, 1.15));
    }
}

/// They fade as their time runs out.
fn dress_barricades(
    changed: Query<(Entity, &Seat, &Spot, &Barricade), Changed<Barricade>>,
    assets: Res<AssetServer>,
    mut commands: Commands,
) {
    for (entity, &seat, spot, Barricade(left)) in &changed {
        let color = color(Some(seat)).with_alpha((0.25 + f32::from(left.0) / 5.0).min(1.0));
        commands
            .entity(entity)
            .insert((Sprite { color, ..sprite(&assets, BARRICADE_FRAME, 1.0) }, standing_on(spot, 0.9)));
    }
}

fn dress_beacons(
    changed: Query<(Entity, &Spot, &Beacon), Changed<Beacon>>,
    assets: Res<AssetServer>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
    mut commands: Commands,
) {
    for (entity, spot, beacon) in &changed {
        let color = color(beacon.holder);
        let radius = rules::BEACON_RADIUS;
        let mut shape = |mesh: Mesh, color: Color| (Mesh2d(meshes.add(mesh)), MeshMaterial2d(materials.add(color)));
        let flag = (Sprite { color, ..sprite(&assets, FLAG_FRAME, 1.8) }, Transform::from_xyz(0.0, 0.7, 2.0));
        let rim = shape(Annulus::new(radius - 0.12, radius).into(), color);
        let disc = Circle::new(radius).into();
        let parts = children![flag, rim, shape(disc, color.with_alpha(0.3))];
        commands.entity(entity).despawn_children().insert((standing_on(spot, 0.5), Visibility::default(), parts));
    }
}

/// A new squad starts out selected, so that the first right-click does something.
fn claim_squad(
    soldiers: Query<(Entity, &Seat), (With<Soldier>, Without<Selectable>)>,
    connection: Res<Connection>,
    mut commands: Commands,
) {
    for (soldier, _) in soldiers.iter().filter(|&(_, &seat)| Some(seat) == connection.seat()) {
        commands.entity(soldier).insert((Selectable, Selected));
    }
}

fn draw_trails(soldiers: Query<(&Transform, &Spot, &Trail)>, cell: Res<CellSize>, mut gizmos: Gizmos) {
    for (transform, spot, trail) in soldiers.iter().filter(|(.., trail)| !trail.0.is_empty()) {
        draw_route(&mut gizmos, *cell, transform, [&spot.0].into_iter().chain(&trail.0).map(|cell| cell.as_vec2()));
    }
}
