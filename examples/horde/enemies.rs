//! The horde. Each has one request for all its life, and its size gives it its mass.

use super::{
    arena::CAVES,
    look::{Art, Piece, Side, palette},
    player::{self, Player},
    round::{self, OfThisRound, Round},
};
use bevy::prelude::*;
use bevy_wayline::prelude::*;

const MOST: usize = 450;
/// So many come at once, and then so many a second.
const FIRST_WAVE: f32 = 120.0;
const COMING: f32 = 9.0;
const BOSS_COMES_AFTER: f32 = 15.0;
/// An enemy strikes from this far off, edge to edge, once in so many seconds.
const REACH: f32 = 0.3;
const STRIKE_EVERY: f32 = 1.0;
/// The slain fly on for this long, and take others along.
const DYING_SECONDS: f32 = 0.45;
const FLASH_SECONDS: f32 = 0.15;

#[derive(Clone, Copy, PartialEq)]
pub enum Breed {
    Imp,
    Grunt,
    Brute,
    Archer,
    Boss,
}

struct Build {
    radius: f32,
    speed: f32,
    lives: u8,
    damage: f32,
    /// How fast its strike throws the player.
    blow: f32,
    color: Color,
}

impl Breed {
    fn build(self) -> Build {
        match self {
            Self::Imp => Build { radius: 0.24, speed: 5.0, lives: 2, damage: 0.5, blow: 0.0, color: palette::RED },
            Self::Grunt => Build { radius: 0.38, speed: 3.4, lives: 3, damage: 1.0, blow: 0.0, color: palette::FOREST },
            Self::Brute => Build { radius: 0.75, speed: 2.4, lives: 6, damage: 5.0, blow: 8.0, color: palette::VIOLET },
            Self::Archer => Build { radius: 0.38, speed: 3.4, lives: 1, damage: 1.0, blow: 0.0, color: Color::WHITE },
            Self::Boss => Build { radius: 1.4, speed: 3.0, lives: 20, damage: 15.0, blow: 20.0, color: palette::SLATE },
        }
    }

    fn of_number(number: u32) -> Self {
        match number % 37 {
            0 => Self::Brute,
            18 => Self::Archer,
            rest if rest % 2 == 0 => Self::Grunt,
            _ => Self::Imp,
        }
    }

    fn request(self, player: Entity) -> PathRequest {
        let chase = PathRequest::follow(player).or_nearest();
        if self == Self::Archer { chase.at_least(7.0).within(11.0).in_sight() } else { chase }
    }
}

#[derive(Component)]
pub struct Enemy {
    pub breed: Breed,
    lives: u8,
    since_wound: f32,
    pub since_strike: f32,
}

impl Enemy {
    pub fn wound(&mut self) {
        if self.lives > 0 {
            (self.lives, self.since_wound) = (self.lives - 1, 0.0);
        }
    }
}

/// How many have come in this round.
#[derive(Resource, Default)]
struct Muster {
    count: u32,
    boss: Option<Entity>,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Muster>()
        .add_observer(|_: On<round::Begin>, mut muster: ResMut<Muster>| *muster = Muster::default())
        .add_systems(FixedUpdate, ((come, strike).run_if(round::is_on), suffer).before(NavSystems::Sync));
}

fn come(
    round: Res<Round>,
    player: Single<Entity, With<Player>>,
    enemies: Query<(), With<Enemy>>,
    mut muster: ResMut<Muster>,
    art: Art,
    mut commands: Commands,
) {
    let mut spawn = |breed: Breed, at: Vec2| {
        let Build { radius, speed, lives, color, .. } = breed.build();
        let sprite = match breed {
            Breed::Archer => art.soldier(Side::Yellow, 1.4),
            _ => Sprite { color, ..art.piece(Piece::Slime, 2.6 * radius) },
        };
        let enemy = Enemy { breed, lives, since_wound: FLASH_SECONDS, since_strike: 0.0 };
        let body = (Mover::new(speed), Steering::new(radius), Solid, breed.request(*player));
        commands.spawn((enemy, OfThisRound, sprite, Transform::from_translation(at.extend(1.0)), body)).id()
    };
    let due = (FIRST_WAVE + COMING * round.seconds) as u32;
    for number in (muster.count..due).take(MOST.saturating_sub(enemies.count())) {
        let scatter = Vec2::from_angle(number as f32) * 1.5;
        spawn(Breed::of_number(number), CAVES[number as usize % CAVES.len()] + scatter);
    }
    muster.count = due;
    if round.seconds > BOSS_COMES_AFTER && muster.boss.is_none() {
        let boss = spawn(Breed::Boss, CAVES[0]);
        commands.entity(boss).insert(NavMass(50.0));
        muster.boss = Some(boss);
    }
}

fn strike(
    mut enemies: Query<(&mut Enemy, &Transform)>,
    player: Single<(Entity, &Transform), With<Player>>,
    mut round: ResMut<Round>,
    mut commands: Commands,
) {
    let (player, middle) = *player;
    for (mut enemy, at) in &mut enemies {
        let (Build { radius, damage, blow, .. }, toward) =
            (enemy.breed.build(), (middle.translation - at.translation).with_z(0.0));
        if enemy.lives > 0 && enemy.since_strike > STRIKE_EVERY && toward.length() < radius + player::RADIUS + REACH {
            enemy.since_strike = 0.0;
            round.hurt(damage);
            if blow > 0.0 {
                commands.trigger(Knockback::new(player, toward.normalize_or_zero() * blow));
            }
        }
    }
}

fn suffer(
    mut enemies: Query<(Entity, &mut Enemy, &mut Sprite)>,
    time: Res<Time>,
    mut round: ResMut<Round>,
    mut commands: Commands,
) {
    for (entity, mut enemy, mut sprite) in &mut enemies {
        enemy.since_wound += time.delta_secs();
        enemy.since_strike += time.delta_secs();
        let color = if enemy.since_wound < FLASH_SECONDS { Color::WHITE } else { enemy.breed.build().color };
        let faded = if enemy.lives == 0 { enemy.since_wound / DYING_SECONDS } else { 0.0 };
        sprite.color = color.with_alpha(1.0 - faded.min(1.0));
        if faded >= 1.0 {
            round.count_slain();
            commands.entity(entity).despawn();
        }
    }
}
