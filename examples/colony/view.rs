//! What the colony looks like.

use super::{
    look::{self, Art, Focus, Piece, Side, Status, Tile, palette},
    rules::{
        DAY,
        hauling::{Colonist, Hauled, Log},
        land::{Land, ORIGINS, SIZES, STAIRS, Structure},
        raid::{Hacking, Raider, Stolen},
    },
};
use bevy::{platform::collections::HashMap, prelude::*};
use bevy_wayline::prelude::*;

/// The sprite of one cell's ground.
#[derive(Component)]
struct Floor(MapCell);

/// The sprite of a forbidden cell.
#[derive(Component)]
struct Hatching;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, draw_ground)
        .add_observer(tint_rooms)
        .add_systems(Update, (dress, swing_doors, draw_zone, draw_work, count));
}

fn draw_ground(land: Res<Land>, art: Art, mut commands: Commands) {
    for at in land.cells() {
        let point = land.point(at);
        commands.spawn((
            Floor(at),
            Sprite::from_color(palette::GRASS, Vec2::ONE),
            Transform::from_translation(point.extend(0.0)),
        ));
        if land.is_stockpile(at) {
            commands.spawn((
                Sprite::from_color(palette::NIGHT.with_alpha(0.35), Vec2::splat(0.85)),
                Transform::from_translation(point.extend(0.2)),
            ));
        }
    }
    for point in STAIRS.into_iter().flat_map(|ends| [0, 1].map(|floor| ORIGINS[floor] + ends[floor].as_vec2())) {
        commands.spawn((art.piece(Piece::Cave, 1.3), Transform::from_translation(point.extend(0.3))));
    }
    let size = ORIGINS[1] + SIZES[1].as_vec2();
    commands.spawn((look::camera((size - 1.0) / 2.0, size), Focus(vec2(36.0, size.y / 2.0))));
}

/// A room's colour goes by its first cell, so it keeps that while others change.
fn tint_rooms(on: On<RoomsChanged>, navigation: Navigation, mut floors: Query<(&Floor, &mut Sprite)>) {
    let Some(map) = navigation.map(on.entity) else { return };
    let mut tints = HashMap::<IVec2, Color>::new();
    for (&Floor(at), mut sprite) in floors.iter_mut().filter(|(floor, _)| floor.0.map == on.entity) {
        if let Some(room) = map.room(at.cell).filter(|_| !tints.contains_key(&at.cell)) {
            let hue = room.cells().next().map_or(0, |first| (first.x * 47 + first.y * 113) % 360);
            let tint = if room.reaches_edge() { palette::GRASS } else { Color::hsl(hue as f32, 0.35, 0.62) };
            tints.extend(room.cells().map(|cell| (cell, tint)));
        }
        sprite.color = tints.get(&at.cell).copied().unwrap_or(palette::SAND);
    }
}

type Part = (Entity, AnyOf<(&'static Structure, &'static Colonist, &'static Raider, &'static Log)>);

fn dress(undressed: Query<Part, Without<Sprite>>, art: Art, mut commands: Commands) {
    for (entity, part) in &undressed {
        commands.entity(entity).try_insert(match part {
            (Some(Structure::Wall), ..) => art.tile(Tile::Wall, 1.0),
            (Some(Structure::Door), ..) => art.tile(Tile::Bridge, 1.0),
            (_, Some(_), ..) => art.soldier(Side::Blue, 1.2),
            (_, _, Some(_), _) => art.soldier(Side::Red, 1.3),
            _ => Sprite::from_color(palette::MUD, vec2(0.7, 0.3)),
        });
    }
}

fn swing_doors(mut doors: Query<(&NavDoor, &mut Sprite), Changed<NavDoor>>) {
    doors.iter_mut().for_each(|(door, mut sprite)| sprite.color.set_alpha(if door.is_open() { 0.25 } else { 1.0 }));
}

fn draw_zone(
    zone: Single<&NavArea, Changed<NavArea>>,
    old: Query<Entity, With<Hatching>>,
    land: Res<Land>,
    mut commands: Commands,
) {
    old.iter().for_each(|sprite| commands.entity(sprite).despawn());
    for at in zone.cells() {
        commands.spawn((
            Hatching,
            Sprite::from_color(palette::RED.with_alpha(0.45), Vec2::ONE),
            Transform::from_translation(land.point(at).extend(0.5)),
        ));
    }
}

/// The logs that are carried, and the axes that are swung.
fn draw_work(
    units: Query<(&Transform, AnyOf<(&Colonist, &Raider)>, Option<&Hacking>)>,
    land: Res<Land>,
    time: Res<Time>,
    mut gizmos: Gizmos,
) {
    for (at, task, hacking) in &units {
        let at = at.translation.truncate();
        if matches!(task, (Some(Colonist::Carrying(_)), _) | (_, Some(Raider::Leaving))) {
            gizmos.ray_2d(at + vec2(-0.45, 0.55), Vec2::X * 0.9, palette::GOLD);
        }
        if let Some(hacking) = hacking.filter(|_| (time.elapsed_secs() * 3.0).fract() < 0.5) {
            gizmos.line_2d(at, land.point(hacking.at), Color::WHITE);
        }
    }
}

fn count(
    hauled: Res<Hauled>,
    stolen: Res<Stolen>,
    time: Res<Time<Virtual>>,
    mut status: Single<&mut Text, With<Status>>,
) {
    let days = time.elapsed().div_duration_f32(DAY);
    status.0 = format!(
        "Day {}, {:02}:00   {} logs hauled, {} stolen",
        days as u32 + 1,
        (days.fract() * 24.0) as u32,
        hauled.0,
        stolen.0,
    );
}
