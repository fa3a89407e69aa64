//! The `grid_pathfinding` crate. It has no weights, and its diagonals cut corners.

use super::{Answer, Contender};
use crate::Result;
use grid_pathfinding::PathingGrid;
use grid_util::{ValueGrid, point::Point};
use wayline::{Grid, Moves, Terrain, UVec2};

pub struct JumpPoints(PathingGrid);

impl JumpPoints {
    pub fn new(grid: &Grid) -> Self {
        let mut theirs = PathingGrid::new(grid.size().x as usize, grid.size().y as usize, false);
        theirs.allow_diagonal_move = grid.moves() != Moves::Four;
        grid.iter().for_each(|(cell, terrain)| theirs.set(cell.x as i32, cell.y as i32, terrain.is_wall()));
        theirs.initialize();
        theirs.generate_components();
        Self(theirs)
    }
}

impl Contender for JumpPoints {
    fn find(&mut self, start: UVec2, goals: &[UVec2]) -> Option<Answer> {
        let point = |cell: &UVec2| Point::new(cell.x as i32, cell.y as i32);
        let turns = match &goals.iter().map(point).collect::<Vec<_>>()[..] {
            &[goal] => self.0.get_waypoints_single_goal(point(&start), goal, false)?,
            goals => self.0.get_waypoints_multiple_goals(point(&start), goals.iter().collect())?.1,
        };
        let read = move || turns.iter().map(|turn| UVec2::new(turn.x as u32, turn.y as u32)).collect();
        Some(Answer::Points(Box::new(read)))
    }

    fn set(&mut self, edits: &[(UVec2, Terrain)]) -> Result {
        edits.iter().for_each(|(cell, terrain)| self.0.set(cell.x as i32, cell.y as i32, terrain.is_wall()));
        self.0.update();
        Ok(())
    }
}
