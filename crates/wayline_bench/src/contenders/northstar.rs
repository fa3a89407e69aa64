//! The `bevy_northstar` crate, in its default mode: hierarchical search, then refinement.

use super::{Answer, Contender};
use crate::Result;
use bevy_northstar::prelude::{self as theirs, GridSettingsBuilder, Nav, Neighborhood, PathfindArgs};
use wayline::{Grid, Moves, Terrain, UVec2};

const CHUNK: u32 = 16;

struct Northstar<N: Neighborhood>(theirs::Grid<N>);

fn nav(terrain: Terrain) -> Nav {
    terrain.weight().map_or(Nav::Impassable, |weight| Nav::Passable(weight.into()))
}

pub fn northstar(grid: &Grid) -> Box<dyn Contender> {
    let settings = GridSettingsBuilder::new_2d(grid.size().x, grid.size().y).chunk_size(CHUNK);
    if grid.moves() == Moves::Four {
        build::<theirs::CardinalNeighborhood>(grid, settings)
    } else {
        build::<theirs::OrdinalNeighborhood>(grid, settings.add_neighbor_filter(theirs::filter::NoCornerCutting))
    }
}

fn build<N: Neighborhood + Default + 'static>(grid: &Grid, settings: GridSettingsBuilder) -> Box<dyn Contender> {
    let mut built = theirs::Grid::<N>::new(&settings.build());
    grid.iter().for_each(|(cell, terrain)| built.set_nav(cell.extend(0), nav(terrain)));
    built.build();
    Box::new(Northstar(built))
}

impl<N: Neighborhood + Default> Contender for Northstar<N> {
    fn find(&mut self, start: UVec2, goals: &[UVec2]) -> Option<Answer> {
        let path = self.0.pathfind(&mut PathfindArgs::new(start.extend(0), goals.first()?.extend(0)))?;
        Some(Answer::Points(Box::new(move || path.into_iter().map(|cell| cell.truncate()).collect())))
    }

    fn set(&mut self, edits: &[(UVec2, Terrain)]) -> Result {
        edits.iter().for_each(|&(cell, terrain)| self.0.set_nav(cell.extend(0), nav(terrain)));
        self.0.build();
        Ok(())
    }
}
