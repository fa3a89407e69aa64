//! Gives units, beacons and barricades their looks.

use crate::{
    look::{Art, palette},
    pointing::{CellSize, Selectable, Selected, draw_route},
};
use bevy::{platform::collections::HashMap, prelude::*};
use skirmish::{client::Connection, game::*};

const NOBODY: Color = Color::srgb(0.9, 0.9, 0.9);
/// It has a soldier for each seat, and then the frames below.
const SHEET: &str = "skirmish.png";
const BARRICADE_FRAME: u8 = 4;
const FLAG_FRAME: u8 = 5;

pub fn color(seat: Option<Seat>) -> Color {
    let colors = [palette::RED, palette::BLUE, palette::GOLD, palette::VIOLET];
    seat.and_then(|seat| colors.get(usize::from(seat.0)).copied()).unwrap_or(NOBODY)
}

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (dress_soldiers, dress_barricades, dress_beacons, claim_squad, draw_trails, draw_fire));
}

fn standing_on(spot: &Spot, depth: f32) -> Transform {
    Transform::from_translation(spot.0.as_vec2().extend(depth))
}

fn dress_soldiers(new: Query<(Entity, &Seat), Added<Soldier>>, art: Art, mut commands: Commands) {
    for (soldier, seat) in &new {
        commands.entity(soldier).insert(art.frame(SHEET, seat.0, 1.15));
    }
}

/// They fade as their time runs out.
fn dress_barricades(
    changed: Query<(Entity, &Seat, &Spot, &Barricade), Changed<Barricade>>,
    art: Art,
    mut commands: Commands,
) {
    for (entity, &seat, spot, Barricade(left)) in &changed {
        let color = color(Some(seat)).with_alpha((0.25 + f32::from(left.0) / 5.0).min(1.0));
        commands
            .entity(entity)
            .insert((Sprite { color, ..art.frame(SHEET, BARRICADE_FRAME, 1.0) }, standing_on(spot, 0.9)));
    }
}

fn dress_beacons(
    changed: Query<(Entity, &Spot, &Beacon), Changed<Beacon>>,
    art: Art,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
    mut commands: Commands,
) {
    for (entity, spot, beacon) in &changed {
        let color = color(beacon.holder);
        let radius = rules::BEACON_RADIUS;
        let mut shape = |mesh: Mesh, color: Color| (Mesh2d(meshes.add(mesh)), MeshMaterial2d(materials.add(color)));
        let flag = (Sprite { color, ..art.frame(SHEET, FLAG_FRAME, 1.8) }, Transform::from_xyz(0.0, 0.7, 2.0));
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

fn draw_trails(soldiers: Query<(&Transform, &Trail)>, cell: Res<CellSize>, mut gizmos: Gizmos) {
    for (transform, trail) in soldiers.iter().filter(|(.., trail)| !trail.0.is_empty()) {
        let ahead = trail.ahead_of(transform.translation.xy());
        draw_route(&mut gizmos, *cell, transform, ahead.iter().map(|cell| cell.as_vec2()));
    }
}

/// Shots, and a bar over each wounded unit.
fn draw_fire(soldiers: Query<(&Transform, &Seat, &Number, &Firing, &Wounds)>, time: Res<Time>, mut gizmos: Gizmos) {
    let places: HashMap<_, _> = soldiers.iter().map(|(at, _, &number, ..)| (number, at.translation.xy())).collect();
    let flown = time.elapsed().div_duration_f32(rules::RELOAD).fract();
    for (transform, &seat, _, firing, wounds) in &soldiers {
        let at = transform.translation.xy();
        if let Some(&target) = firing.0.and_then(|number| places.get(&number)) {
            gizmos.line_2d(at, target, color(Some(seat)).with_alpha(0.4));
            gizmos.circle_2d(at.lerp(target, flown), 0.08, Color::WHITE);
        }
        if wounds.0 > 0 {
            let (left, health) = (at + vec2(-0.5, 0.7), 1.0 - f32::from(wounds.0) / f32::from(rules::ROUT.0));
            gizmos.line_2d(left, left + Vec2::X * health.max(0.0), Color::srgb(0.4, 1.0, 0.4));
        }
    }
}
