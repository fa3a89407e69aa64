//! Draws the cells.

use crate::lab::{Lab, MUD, SIZE};
use bevy::{camera::ScalingMode, prelude::*};
use wayline::TraceAction;

const GROUND: Color = Color::srgb(0.17, 0.19, 0.24);
const MUDDY: Color = Color::srgb(0.45, 0.3, 0.15);
const WALL: Color = Color::srgb(0.8, 0.82, 0.86);
pub const OPEN: Color = Color::srgb(0.3, 0.8, 0.5);
pub const CLOSED: Color = Color::srgb(0.3, 0.5, 0.9);
pub const ROUTE: Color = Color::srgb(1.0, 0.85, 0.2);
pub const START: Color = Color::srgb(0.3, 1.0, 1.0);
pub const GOAL: Color = Color::srgb(1.0, 0.3, 0.45);

/// A cell's ground, or the smaller square on it that shows the search.
#[derive(Component)]
pub enum Square {
    Ground(UVec2),
    Mark(UVec2),
}

pub fn spawn(lab: Res<Lab>, mut commands: Commands) {
    let scaling_mode = ScalingMode::AutoMin { min_width: SIZE.x as f32 + 1.0, min_height: SIZE.y as f32 + 5.0 };
    let projection = OrthographicProjection { scaling_mode, ..OrthographicProjection::default_2d() };
    commands.spawn((
        Camera2d,
        Projection::Orthographic(projection),
        Transform::from_translation(((SIZE - 1).as_vec2() / 2.0).extend(0.0)),
    ));
    for (cell, _) in lab.grid.iter() {
        for (square, side, depth) in [(Square::Ground(cell), 0.94, 0.0), (Square::Mark(cell), 0.6, 1.0)] {
            commands.spawn((
                square,
                Sprite::from_color(GROUND, Vec2::splat(side)),
                Transform::from_translation(cell.as_vec2().extend(depth)),
            ));
        }
    }
}

pub fn paint(lab: Res<Lab>, mut squares: Query<(&Square, &mut Sprite)>) {
    let route: Vec<UVec2> = lab.result().into_iter().flatten().flat_map(|route| route.cells()).collect();
    for (square, mut sprite) in &mut squares {
        sprite.color = match *square {
            Square::Ground(cell) | Square::Mark(cell) if cell == lab.start => START,
            Square::Ground(cell) | Square::Mark(cell) if cell == lab.goal => GOAL,
            Square::Ground(cell) => match lab.grid.get(cell) {
                Some(MUD) => MUDDY,
                Some(terrain) if terrain.is_wall() => WALL,
                _ => GROUND,
            },
            Square::Mark(cell) if route.contains(&cell) => ROUTE,
            Square::Mark(cell) => match lab.shown.get(&cell).map(|step| step.action) {
                Some(TraceAction::Closed) => CLOSED,
                Some(_) => OPEN,
                None => Color::NONE,
            },
        };
    }
}
