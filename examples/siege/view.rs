//! What the battle looks like.

use super::{
    battle::{self, Arm, BESIEGERS, Gate, SIZE, Soldier, Storming},
    commands::{Drill, March, Shape},
    look::{self, Art, Buttons, Focus, Piece, Side, Status, Tile, palette},
    pointing::{CellSize, Selectable, Selected, draw_route},
};
use bevy::prelude::*;
use bevy_wayline::prelude::*;

const MOST_ROUTES_DRAWN: usize = 6;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, draw_ground)
        .add_observer(dress)
        .add_observer(draw_gate)
        .add_systems(Update, (draw_blows, draw_routes, count, show_buttons));
}

fn draw_ground(art: Art, mut commands: Commands) {
    let (middle, size) = ((SIZE - 1).as_vec2() / 2.0, SIZE.as_vec2());
    commands.spawn((Sprite::from_color(palette::GRASS, size), Transform::from_translation(middle.extend(0.0))));
    for cell in (0..SIZE.y).flat_map(|y| (0..SIZE.x).map(move |x| uvec2(x, y))).filter(|&cell| battle::is_wall(cell)) {
        commands.spawn((art.tile(Tile::Wall, 1.0), Transform::from_translation(cell.as_vec2().extend(1.0))));
    }
    commands.spawn((look::camera(middle, size), Focus(middle.with_x(46.0))));
}

fn draw_gate(on: On<Add, Gate>, mut commands: Commands) {
    commands.entity(on.entity).insert(Sprite::from_color(palette::MUD, vec2(2.0, 6.0)));
}

fn dress(on: On<Add, Soldier>, soldiers: Query<(&Soldier, &NavTeam)>, art: Art, mut commands: Commands) -> Result {
    let (soldier, &team) = soldiers.get(on.entity)?;
    let (side, color) = if team == BESIEGERS { (Side::Blue, palette::BLUE) } else { (Side::Red, palette::RED) };
    let sprite = match soldier.arm {
        Arm::Sword => art.soldier(side, 1.3),
        Arm::Bow => Sprite { color: color.lighter(0.12), ..art.piece(Piece::Disc, 0.8) },
        Arm::Ram => Sprite { color, ..art.piece(Piece::Boulder, 2.0) },
    };
    commands.entity(on.entity).insert(sprite).insert_if((Selectable, Selected), || team == BESIEGERS);
    Ok(())
}

/// Only for a few, or the lines would hide the army.
fn draw_routes(
    units: Query<(Entity, &Transform), (With<Selected>, With<Path>)>,
    navigation: Navigation,
    cell: Res<CellSize>,
    mut gizmos: Gizmos,
) {
    for (unit, at) in units.iter().take(MOST_ROUTES_DRAWN) {
        draw_route(&mut gizmos, *cell, at, navigation.way_ahead(unit).map(Vec3::truncate));
    }
}

/// An arrow in flight, or a blade that flashes.
fn draw_blows(
    soldiers: Query<(Entity, &Soldier, &NavState, &Transform)>,
    places: Query<&Transform>,
    time: Res<Time>,
    mut gizmos: Gizmos,
) {
    for (entity, soldier, state, at) in &soldiers {
        let Some(foe) = soldier.foe.filter(|_| state.is_in_range()).and_then(|foe| places.get(foe).ok()) else {
            continue;
        };
        let (from, to) = (at.translation.truncate(), foe.translation.truncate());
        let (phase, ahead) =
            ((time.elapsed_secs() + entity.index_u32() as f32 * 0.37).fract(), (to - from).normalize_or_zero());
        match soldier.arm {
            Arm::Bow => gizmos.ray_2d(from.lerp(to, phase), ahead * 0.6, palette::NIGHT),
            Arm::Sword | Arm::Ram if phase < 0.4 => gizmos.ray_2d(from + ahead * 0.3, ahead * 0.7, Color::WHITE),
            Arm::Sword | Arm::Ram => {}
        }
    }
}

fn count(teams: Query<&NavTeam, With<Soldier>>, mut status: Single<&mut Text, With<Status>>) {
    let blue = teams.iter().filter(|&&team| team == BESIEGERS).count();
    status.0 = match (blue, teams.count() - blue) {
        (0, _) => "The wall has held".to_owned(),
        (_, 0) => "The town is yours".to_owned(),
        (blue, red) => format!("{blue} blue against {red} red"),
    };
}

fn show_buttons(drill: Res<Drill>, storming: Res<Storming>, mut buttons: Buttons) {
    buttons.light_if(KeyCode::Space, storming.0.contains(&BESIEGERS));
    buttons.switch_on_if(KeyCode::KeyA, drill.march == March::AttackMove);
    buttons.show(KeyCode::KeyF, Shape::NAMES[drill.shape as usize]);
}
