//! What archers shoot.

use super::{
    arena,
    enemies::{Breed, Enemy},
    look::palette,
    player::{self, Player},
    round::{self, OfThisRound, Round},
};
use bevy::prelude::*;
use bevy_wayline::prelude::*;

const SHOOT_EVERY: f32 = 2.5;
const RANGE: f32 = 12.0;
const SPEED: f32 = 12.0;
const DAMAGE: f32 = 2.0;

#[derive(Component)]
struct Arrow;

pub fn plugin(app: &mut App) {
    app.add_systems(FixedUpdate, (shoot.run_if(round::is_on), fly).after(NavSystems::Move));
}

fn shoot(
    mut enemies: Query<(&mut Enemy, &Transform, &NavState)>,
    player: Single<(&Transform, &NavState), With<Player>>,
    navigation: Navigation,
    mut commands: Commands,
) {
    let ((target, theirs), Some(map)) = (*player, navigation.only_map()) else { return };
    for (mut enemy, at, state) in enemies.iter_mut().filter(|(enemy, ..)| enemy.breed == Breed::Archer) {
        let toward = (target.translation - at.translation).truncate();
        let is_in_sight = || state.cell().zip(theirs.cell()).is_some_and(|(from, to)| map.line_of_sight(from, to));
        if enemy.since_strike > SHOOT_EVERY && toward.length() < RANGE && is_in_sight() {
            enemy.since_strike = 0.0;
            let aimed = Transform::from_translation(at.translation.with_z(3.0))
                .with_rotation(Quat::from_rotation_z(toward.to_angle()));
            commands.spawn((Arrow, OfThisRound, Sprite::from_color(palette::NIGHT, vec2(0.9, 0.14)), aimed));
        }
    }
}

fn fly(
    mut arrows: Query<(Entity, &mut Transform), With<Arrow>>,
    player: Single<&Transform, (With<Player>, Without<Arrow>)>,
    time: Res<Time>,
    mut round: ResMut<Round>,
    mut commands: Commands,
) {
    for (arrow, mut at) in &mut arrows {
        let step = at.right() * SPEED * time.delta_secs();
        at.translation += step;
        let has_hit = at.translation.truncate().distance(player.translation.truncate()) < player::RADIUS;
        if has_hit {
            round.hurt(DAMAGE);
        }
        if has_hit || arena::is_wall(at.translation.truncate().round().as_uvec2()) {
            commands.entity(arrow).despawn();
        }
    }
}
