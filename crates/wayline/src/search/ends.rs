//! Settles where a search starts and may end, and refuses what no search could answer.

use super::{
    PathQuery, Reach,
    goals::Goals,
    query::{OutOfReach, WalledIn},
};
use crate::{
    Grid, PathError, Work,
    grid::View,
    space::{Cell, Spread},
    tables::Region,
};
use smallvec::SmallVec;

#[derive(Clone)]
pub(crate) struct Ends {
    /// The walls walked through before `start`.
    pub(super) way_out: Vec<Cell>,
    pub(super) start: Cell,
    /// All in reach of the start, and never empty.
    pub(crate) goals: Goals,
    pub(crate) reach: Reach,
}

impl Ends {
    pub(crate) fn resolve(grid: &Grid, query: &PathQuery, budget: &mut Work) -> Result<Self, PathError> {
        let view = grid.view_for(&query.profile)?;
        let ground = &view.ground;
        let mut start = grid.existing(query.start).ok_or(PathError::StartOutside)?;
        let mut goals = query.goal_cells(&ground.lattice, budget)?;
        let mut refusal = if !goals.iter().any(|&goal| grid.surface.has(goal)) {
            PathError::GoalOutside
        } else {
            PathError::GoalBlocked
        };
        goals.retain(|&mut goal| {
            ground.is_open(goal) && (goal == start || !query.avoids(goal)) && query.is_suited_by(grid, ground, goal)
        });
        if !goals.is_empty() {
            refusal = PathError::Unreachable;
        }
        let mut way_out = Vec::new();
        if !ground.is_open(start) && query.walled_in == WalledIn::WalkOut {
            let wanted = goals.first().and_then(|&goal| view.region(goal));
            let aim = query.aim().as_i64vec2();
            let preference = |cell: Cell| (view.region(cell) != wanted, cell.xy().as_i64vec2().distance_squared(aim));
            way_out = Spread::way_out_of_walls(ground, start, |cell| grid.surface.has(cell), preference, budget)
                .ok_or(PathError::StartBlocked)?;
            start = way_out.pop().unwrap_or(start);
        }
        let region = view.region(start).ok_or(PathError::StartBlocked)?;
        let mut regions = SmallVec::<[Region; 4]>::new();
        let goal_regions: SmallVec<[_; 4]> = goals.iter().map(|&goal| view.region(goal)).collect();
        if goals.is_empty() || goal_regions.iter().any(|&other| other != Some(region)) {
            // One goal is settled as soon as its region turns up.
            for reached in view.regions_in_reach(&grid.fixtures.links, region, budget) {
                regions.push(reached);
                if goal_regions[..] == [Some(reached)] {
                    break;
                }
            }
            regions.sort_unstable();
            let mut in_reach = goal_regions.iter().map(|of| of.is_some_and(|of| regions.binary_search(&of).is_ok()));
            goals.retain(|_| in_reach.next() == Some(true));
        }
        let (goals, reach) = match query.out_of_reach {
            _ if !goals.is_empty() => (goals, Reach::Goal),
            OutOfReach::Fail => return Err(refusal),
            OutOfReach::GoNear => (closest(grid, view, &regions, query, budget), Reach::Short),
        };
        if goals.is_empty() {
            return Err(refusal);
        }
        Ok(Self { way_out, start, goals, reach })
    }
}

/// Only cells of the goal's floor count.
fn closest(grid: &Grid, view: &View, regions: &[Region], query: &PathQuery, budget: &mut Work) -> Goals {
    let lattice = &view.ground.lattice;
    let mut gaps = SmallVec::<[(i64, Cell); 4]>::new();
    for &region in regions {
        let Some(aim) = query.aim_from(grid, region.leaf(lattice.size)) else { continue };
        let gap = |cell: Cell| lattice.tiling.span_squared(lattice.axes(cell) - lattice.tiling.to_axes(aim.as_uvec2()));
        gaps.extend(view.regions.closest(&view.ground, region, aim, budget).into_iter().map(|cell| (gap(cell), cell)));
    }
    gaps.sort_unstable();
    gaps.iter().take_while(|(gap, _)| *gap == gaps[0].0).map(|&(_, cell)| cell).collect()
}
