//! The map.

use super::look::{self, Art, Piece, Tile};
use bevy::prelude::*;
use bevy_wayline::prelude::*;

pub const SIZE: UVec2 = UVec2::new(64, 34);
/// Where enemies come in.
pub const CAVES: [Vec2; 4] = [vec2(3.0, 3.0), vec2(60.0, 30.0), vec2(3.0, 30.0), vec2(60.0, 3.0)];

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn);
}

pub fn is_wall(cell: UVec2) -> bool {
    let is_border = cell.min_element() == 0 || cell.cmpge(SIZE - 1).any();
    let is_pillar = (cell.x + 5) % 12 < 2 && (cell.y + 4) % 10 < 2 && cell.y != 16 && cell.y != 17;
    let is_screen = [14, 49].contains(&cell.x) && (12..22).contains(&cell.y);
    is_border || is_pillar || is_screen
}

fn spawn(art: Art, mut commands: Commands) -> Result {
    let grid = Grid::from_fn(SIZE, Moves::Eight, |cell| if is_wall(cell) { Terrain::WALL } else { Terrain::OPEN })?;
    for (cell, terrain) in grid.iter() {
        let tile = if terrain.is_wall() { Tile::Wall } else { Tile::Road };
        commands.spawn((art.tile(tile, 1.0), Transform::from_translation(cell.as_vec2().extend(0.0))));
    }
    for cave in CAVES {
        commands.spawn((art.piece(Piece::Cave, 3.0), Transform::from_translation(cave.extend(0.5))));
    }
    commands.spawn(NavGrid::new(grid));
    let middle = (SIZE - 1).as_vec2() / 2.0;
    commands.spawn((look::camera(middle, SIZE.as_vec2()), look::Focus(middle)));
    Ok(())
}
