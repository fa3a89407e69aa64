//! The player, who runs by key or by pointer, and blasts what is near.

use super::{
    arena,
    enemies::Enemy,
    look::{self, Art, Focus, Side, palette},
    round::{Begin, FULL_HEALTH, OfThisRound, Round},
};
use bevy::prelude::*;
use bevy_wayline::prelude::*;

pub const RADIUS: f32 = 0.45;
const SPEED: f32 = 7.0;
/// A blast reaches so many cells, throws an enemy of ordinary size this fast, and is ready again after so many seconds.
const BLAST_REACH: f32 = 4.0;
const BLAST_SPEED: f32 = 22.0;
const BLAST_EVERY: f32 = 1.2;
const SHOCKWAVE_SECONDS: f32 = 0.25;

#[derive(Component)]
pub struct Player {
    since_blast: f32,
}

pub fn plugin(app: &mut App) {
    app.add_observer(spawn).add_systems(Update, (run, blast, draw, keep_in_view));
}

fn spawn(_: On<Begin>, art: Art, mut commands: Commands) {
    let at = Transform::from_translation((arena::SIZE / 2).as_vec2().extend(2.0));
    // Heavier than an imp and no heavier than a grunt, so it can push through only the imps.
    let body = (Mover::new(SPEED), Steering::new(RADIUS), Solid, NavMass(1.0), NavTeam(1), DirectControl::default());
    commands.spawn((Player { since_blast: BLAST_EVERY }, OfThisRound, art.soldier(Side::Blue, 1.7), at, body));
}

/// A key cancels the request that a click has made.
fn run(
    keys: Res<ButtonInput<KeyCode>>,
    mouse: Res<ButtonInput<MouseButton>>,
    cursor: NavCursor,
    player: Single<(Entity, &mut DirectControl), With<Player>>,
    mut is_dragging: Local<bool>,
    mut commands: Commands,
) {
    let (player, mut control) = player.into_inner();
    control.set_if_neq(DirectControl(look::held_direction(&keys)));
    *is_dragging = mouse.get_just_pressed().len() > 0 || (*is_dragging && mouse.get_pressed().len() > 0);
    if let Some(point) = cursor.world().filter(|_| *is_dragging) {
        commands.entity(player).insert(PathRequest::to_world(point).or_nearest());
    }
}

/// Those that it throws take the ranks behind them along.
fn blast(
    keys: Res<ButtonInput<KeyCode>>,
    player: Single<(&mut Player, &Transform)>,
    mut enemies: Query<(Entity, &mut Enemy, &Steering, &Transform)>,
    time: Res<Time>,
    mut commands: Commands,
) {
    let (mut player, middle) = player.into_inner();
    player.since_blast += time.delta_secs();
    if !(keys.pressed(KeyCode::Space) || keys.just_pressed(KeyCode::Space)) || player.since_blast < BLAST_EVERY {
        return;
    }
    player.since_blast = 0.0;
    for (entity, mut enemy, body, at) in &mut enemies {
        let away = (at.translation - middle.translation).with_z(0.0);
        if away.length() < BLAST_REACH + body.radius() {
            let lightness = (Steering::default().radius() / body.radius()).sqrt().min(1.0);
            commands.trigger(Knockback::new(entity, away.normalize_or_zero() * BLAST_SPEED * lightness));
            enemy.wound();
        }
    }
}

fn keep_in_view(player: Single<&Transform, With<Player>>, mut focus: Single<&mut Focus>) {
    focus.set_if_neq(Focus(player.translation.truncate()));
}

fn draw(player: Single<(&Player, &Transform)>, round: Res<Round>, mut gizmos: Gizmos) {
    let (&Player { since_blast }, at) = *player;
    let middle = at.translation.truncate();
    if since_blast < SHOCKWAVE_SECONDS {
        gizmos.circle_2d(middle, BLAST_REACH * since_blast / SHOCKWAVE_SECONDS, Color::WHITE);
    }
    let gauges = [(1.25, round.health / FULL_HEALTH, palette::FOREST), (1.05, since_blast / BLAST_EVERY, Color::WHITE)];
    for (height, share, color) in gauges {
        let left = middle + vec2(-0.9, height);
        gizmos.line_2d(left, left + Vec2::X * 1.8 * share.clamp(0.0, 1.0), color);
    }
}
