//! avian2d moves the bodies: the player, its pack and some boulders. Wayline only advises. One world unit is one cell.

mod look;

use avian2d::prelude::*;
use bevy::prelude::*;
use bevy_wayline::prelude::*;
use look::{Art, Bar, Piece, Side, Tile, palette};

const SIZE: UVec2 = UVec2::new(40, 22);

#[derive(Component)]
struct Player;

fn main() {
    App::new()
        .add_plugins((look::plugins("Physics"), PhysicsPlugins::default(), WaylinePlugin::default()))
        .add_plugins(Bar::new("Click where to run, or use WASD or the arrows."))
        .insert_resource(Gravity::ZERO)
        .add_systems(Startup, (spawn_arena, spawn_bodies))
        .add_systems(FixedUpdate, drive.after(NavSystems::Move))
        .add_systems(Update, run)
        .run();
}

fn at(cell: UVec2) -> Transform {
    Transform::from_translation(cell.as_vec2().extend(1.0))
}

fn spawn_arena(art: Art, mut commands: Commands) -> Result {
    let is_wall = |cell: UVec2| {
        let is_border = cell.min_element() == 0 || (SIZE - cell).min_element() == 1;
        is_border || (cell.x.is_multiple_of(13) && (5..17).contains(&cell.y))
    };
    let grid = Grid::from_fn(SIZE, Moves::Eight, |cell| if is_wall(cell) { Terrain::WALL } else { Terrain::OPEN })?;
    for (cell, terrain) in grid.iter() {
        if terrain.is_wall() {
            commands.spawn((art.tile(Tile::Wall, 1.0), at(cell), RigidBody::Static, Collider::rectangle(1.0, 1.0)));
        } else {
            commands.spawn((art.tile(Tile::Road, 1.0), Transform::from_translation(cell.as_vec2().extend(0.0))));
        }
    }
    commands.spawn(NavGrid::new(grid));
    commands.spawn(look::camera((SIZE - 1).as_vec2() / 2.0, SIZE.as_vec2()));
    Ok(())
}

/// Solid to Wayline and to the physics alike.
fn body(radius: f32) -> impl Bundle {
    let dynamic = (RigidBody::Dynamic, LockedAxes::ROTATION_LOCKED, Friction::ZERO, TransformInterpolation);
    (Steering::new(radius), Solid, Collider::circle(radius), dynamic)
}

fn spawn_bodies(art: Art, mut commands: Commands) {
    let walker = |radius, speed| (body(radius), Mover::new(speed), DesiredVelocity::default());
    let hero = (Player, art.soldier(Side::Blue, 1.6), at(SIZE / 2), DirectControl::default());
    let player = commands.spawn((hero, walker(0.45, 7.0))).id();
    let slime = Sprite { color: palette::RED, ..art.piece(Piece::Slime, 0.9) };
    for number in 0..30 {
        let cell = UVec2::new(2 + number % 5, 8 + number / 5);
        commands.spawn((slime.clone(), at(cell), walker(0.35, 4.0), PathRequest::follow(player)));
    }
    // With no `Mover`, only the physics moves these, and others go round them.
    for cell in [(17, 6), (23, 7), (18, 15), (22, 16), (31, 11)] {
        commands.spawn((art.piece(Piece::Boulder, 1.5), at(cell.into()), body(0.7), LinearDamping(4.0)));
    }
}

fn run(
    keys: Res<ButtonInput<KeyCode>>,
    mouse: Res<ButtonInput<MouseButton>>,
    cursor: NavCursor,
    player: Single<(Entity, &mut DirectControl), With<Player>>,
    mut commands: Commands,
) {
    let (player, mut control) = player.into_inner();
    control.set_if_neq(DirectControl(look::held_direction(&keys)));
    if let Some(point) = cursor.world().filter(|_| mouse.just_pressed(MouseButton::Left)) {
        commands.entity(player).insert(PathRequest::to_world(point).or_nearest());
    }
}

fn drive(mut bodies: Query<(&DesiredVelocity, &mut LinearVelocity)>) {
    for (desired, mut velocity) in &mut bodies {
        velocity.0 = desired.in_world().truncate();
    }
}
