//! Draws the cells.

use super::{
    lab::{Lab, MUD},
    look::{self, Art, Piece, Side, Tile, palette},
};
use bevy::prelude::*;
use wayline::TraceAction;

/// A cell's ground, the smaller square on it that shows the search, or an end of the route.
#[derive(Component)]
pub enum Square {
    Ground(UVec2),
    Mark(UVec2),
    Start,
    Goal,
}

pub fn spawn(lab: Res<Lab>, art: Art, mut commands: Commands) {
    let size = lab.grid.size().as_vec2();
    commands.spawn(look::camera((size - 1.0) / 2.0, size));
    for (cell, _) in lab.grid.iter() {
        let at = |depth| Transform::from_translation(cell.as_vec2().extend(depth));
        commands.spawn((Square::Ground(cell), art.tile(Tile::Grass, 1.0), at(0.0)));
        commands.spawn((Square::Mark(cell), Sprite::from_color(Color::NONE, Vec2::splat(0.6)), at(1.0)));
    }
    commands.spawn((Square::Start, art.soldier(Side::Red, 1.3)));
    commands.spawn((Square::Goal, art.piece(Piece::Gate, 1.2)));
}

pub fn paint(lab: Res<Lab>, art: Art, mut squares: Query<(&Square, &mut Sprite, &mut Transform)>) {
    let route: Vec<UVec2> = lab.result().into_iter().flatten().flat_map(|route| route.cells()).collect();
    let [grass, mud, wall] = [Tile::Grass, Tile::Mud, Tile::Wall].map(|tile| art.tile(tile, 1.0).rect);
    for (square, mut sprite, mut transform) in &mut squares {
        match *square {
            Square::Start => transform.translation = lab.start.as_vec2().extend(2.0),
            Square::Goal => transform.translation = lab.goal.as_vec2().extend(2.0),
            Square::Ground(cell) => {
                sprite.rect = match lab.grid.get(cell) {
                    Some(MUD) => mud,
                    Some(terrain) if terrain.is_wall() => wall,
                    _ => grass,
                }
            }
            Square::Mark(cell) => {
                sprite.color = match lab.shown.get(&cell).map(|step| step.action) {
                    _ if route.contains(&cell) => Color::WHITE,
                    Some(TraceAction::Closed) => palette::WATER,
                    Some(_) => palette::GOLD,
                    None => Color::NONE,
                }
            }
        }
    }
}
