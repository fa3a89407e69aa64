//! An action game: avian2d moves the player and a few brutes, Wayline moves hundreds of chasers, and a blow throws
//! them all back. One world unit is one cell.

mod look;

use avian2d::prelude::*;
use bevy::prelude::*;
use bevy_wayline::prelude::*;
use look::{Art, Bar, Piece, Side, Status, Tile, palette};

const SIZE: UVec2 = UVec2::new(64, 34);
const CHASERS: usize = 400;
const BRUTES: usize = 4;
const PLAYER_SPEED: f32 = 8.0;
const PLAYER_RADIUS: f32 = 0.45;
/// A blow reaches so many cells, and is this fast at its middle.
const BLOW_REACH: f32 = 7.0;
const BLOW_SPEED: f32 = 26.0;

#[derive(Component)]
struct Player;

/// The ring that a blow draws.
#[derive(Component)]
struct Shockwave(Timer);

pub(crate) fn main() {
    App::new()
        .add_plugins((look::plugins("Horde"), PhysicsPlugins::default(), WaylinePlugin::default()))
        .add_plugins(Bar::with("Click where to run, or use WASD.", &[(KeyCode::Space, "Space Strike")]))
        .insert_resource(Gravity::ZERO)
        .add_systems(Startup, (spawn_arena, spawn_units))
        .add_systems(FixedUpdate, (run, drive).chain().after(NavSystems::Move))
        .add_systems(Update, (point, strike, draw_shockwaves))
        .run();
}

fn is_wall(cell: UVec2) -> bool {
    let is_border = cell.min_element() == 0 || (SIZE - cell).min_element() == 1;
    let is_pillar = (cell.x + 4) % 12 < 2 && (cell.y + 2) % 10 < 2;
    let is_screen = [14, 49].contains(&cell.x) && (11..23).contains(&cell.y);
    is_border || is_pillar || is_screen
}

fn cells() -> impl Iterator<Item = UVec2> {
    (0..SIZE.y).flat_map(|y| (0..SIZE.x).map(move |x| UVec2::new(x, y)))
}

fn at(cell: UVec2) -> Transform {
    Transform::from_translation(cell.as_vec2().extend(1.0))
}

fn spawn_arena(art: Art, mut commands: Commands) -> Result {
    let terrain = |cell| if is_wall(cell) { Terrain::WALL } else { Terrain::OPEN };
    commands.spawn(NavGrid::new(Grid::from_fn(SIZE, Moves::Eight, terrain)?));
    for cell in cells() {
        if is_wall(cell) {
            commands.spawn((art.tile(Tile::Wall, 1.0), at(cell), RigidBody::Static, Collider::rectangle(1.0, 1.0)));
        } else {
            commands.spawn((art.tile(Tile::Road, 1.0), Transform::from_translation(cell.as_vec2().extend(0.0))));
        }
    }
    commands.spawn(look::camera((SIZE - 1).as_vec2() / 2.0, SIZE.as_vec2()));
    Ok(())
}

fn spawn_units(art: Art, mut commands: Commands) {
    let slime = |radius: f32, color: Color| Sprite { color, ..art.piece(Piece::Slime, 2.6 * radius) };
    // Solid to Wayline and to the physics alike.
    let body = |radius: f32| (Steering::new(radius).with_acceleration(40.0), Solid, Collider::circle(radius));
    let dynamic = || (RigidBody::Dynamic, LockedAxes::ROTATION_LOCKED, Friction::ZERO, TransformInterpolation);

    // With no `Mover`, it is a body that others avoid.
    let player_look = art.soldier(Side::Blue, 1.6);
    let player = commands.spawn((Player, player_look, at(SIZE / 2), body(PLAYER_RADIUS), dynamic())).id();

    let mut rng = fastrand::Rng::with_seed(1);
    let mut lairs: Vec<UVec2> = cells().filter(|&cell| !is_wall(cell) && !(12..52).contains(&cell.x)).collect();
    rng.shuffle(&mut lairs);
    let chaser_look = slime(0.3, palette::RED);
    for &cell in &lairs[..CHASERS] {
        commands.spawn((
            chaser_look.clone(),
            at(cell),
            body(0.3),
            Mover::new(3.0 + 2.0 * rng.f32()),
            PathRequest::follow(player),
        ));
    }
    let brute_look = slime(0.9, palette::VIOLET);
    for x in (0..BRUTES as u32).map(|number| 23 + 6 * number) {
        let driven = (dynamic(), DesiredVelocity::default());
        commands.spawn((
            brute_look.clone(),
            at(UVec2::new(x, 3)),
            body(0.9),
            driven,
            Mover::new(2.5),
            PathRequest::follow(player),
        ));
    }
}

fn point(
    mouse: Res<ButtonInput<MouseButton>>,
    cursor: NavCursor,
    player: Single<Entity, With<Player>>,
    mut commands: Commands,
) {
    if let Some(point) = cursor.world().filter(|_| mouse.get_just_pressed().len() > 0) {
        let request = PathRequest::to_world(point).or_nearest();
        commands.entity(*player).insert((Mover::new(PLAYER_SPEED), DesiredVelocity::default(), request));
    }
}

/// The keys take over from a click.
fn run(
    keys: Res<ButtonInput<KeyCode>>,
    player: Single<(Entity, Has<PathRequest>, &mut LinearVelocity), With<Player>>,
    mut commands: Commands,
) {
    let (player, has_request, mut velocity) = player.into_inner();
    let axis = |less, more| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    let wish = Vec2::new(axis(KeyCode::KeyA, KeyCode::KeyD), axis(KeyCode::KeyS, KeyCode::KeyW));
    if wish != Vec2::ZERO || !has_request {
        commands.entity(player).remove::<(Mover, DesiredVelocity, PathRequest)>();
        velocity.0 = wish.normalize_or_zero() * PLAYER_SPEED;
    }
}

fn drive(mut bodies: Query<(&DesiredVelocity, &mut LinearVelocity)>) {
    for (desired, mut velocity) in &mut bodies {
        velocity.0 = desired.in_world().truncate();
    }
}

fn strike(
    keys: Res<ButtonInput<KeyCode>>,
    player: Single<&Transform, With<Player>>,
    chasers: Query<(Entity, &Transform), (With<Mover>, Without<Player>)>,
    mut status: Single<&mut Text, With<Status>>,
    mut commands: Commands,
) {
    let is_near = |at: &Transform| at.translation.distance(player.translation) < BLOW_REACH;
    status.0 = format!("{} in reach of a blow", chasers.iter().filter(|(_, at)| is_near(at)).count());
    if !keys.just_pressed(KeyCode::Space) {
        return;
    }
    commands.spawn((Shockwave(Timer::from_seconds(0.3, TimerMode::Once)), **player));
    for (chaser, transform) in &chasers {
        let away = transform.translation - player.translation;
        if away.length() < BLOW_REACH {
            let speed = BLOW_SPEED * (1.0 - 0.3 * away.length() / BLOW_REACH);
            commands.trigger(Knockback::new(chaser, away.normalize_or_zero() * speed));
        }
    }
}

fn draw_shockwaves(
    mut waves: Query<(Entity, &mut Shockwave, &Transform)>,
    time: Res<Time>,
    mut gizmos: Gizmos,
    mut commands: Commands,
) {
    for (entity, mut wave, transform) in &mut waves {
        gizmos.circle_2d(transform.translation.truncate(), BLOW_REACH * wave.0.fraction(), Color::WHITE);
        if wave.0.tick(time.delta()).is_finished() {
            commands.entity(entity).despawn();
        }
    }
}
