//! Settles where a search starts and may end, and refuses what no search could answer.

use super::{
    PathQuery, Reach,
    goals::Goals,
    query::{OutOfReach, WalledIn},
};
use crate::{
    Grid, PathError, Work,
    grid::{SoftWalls, View},
    space::Cell,
    tables::Region,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Ends {
    /// The walls walked through before `start`.
    pub(super) way_out: Vec<Cell>,
    pub(super) start: Cell,
    /// All in reach of the start, and never empty.
    pub(crate) goals: Goals,
    pub(crate) reach: Reach,
}

impl Ends {
    /// The open cell that a query's routes begin on, if it has no goal.
    pub(super) fn start(grid: &Grid, query: &PathQuery, budget: &mut Work) -> Result<Cell, PathError> {
        let ground = grid.checked_ground_for(&query.profile)?;
        let start = grid.existing(query.start).ok_or(PathError::StartOutside)?;
        if ground.is_open(start) || query.walled_in == WalledIn::Fail {
            return Ok(start);
        }
        way_out_of_walls(grid, grid.view_for(&query.profile)?, query, start, &[], budget)
            .and_then(|mut way| way.pop())
            .ok_or(PathError::StartBlocked)
    }

    pub(crate) fn resolve(grid: &Grid, query: &PathQuery, budget: &mut Work) -> Result<Self, PathError> {
        Self::resolve_on(grid, grid.view_for(&query.profile)?, query, budget)
    }

    /// With the regions of this view, which may have more ground than the query's profile has.
    pub(super) fn resolve_on(
        grid: &Grid,
        view: &View,
        query: &PathQuery,
        budget: &mut Work,
    ) -> Result<Self, PathError> {
        let ground = grid.ground_for(&query.profile);
        let at_home = query.profile.bans().way_back.is_some().then(|| query.profile.with_way_back(None));
        let mut start = grid.existing(query.start).ok_or(PathError::StartOutside)?;
        let mut goals = query.goal_cells(&ground.lattice, budget)?;
        let mut refusal = if !goals.iter().any(|&goal| grid.surface.has(goal)) {
            PathError::GoalOutside
        } else {
            PathError::GoalBlocked
        };
        goals.retain(|&mut goal| {
            ground.is_open(goal)
                && at_home.as_ref().is_none_or(|profile| !grid.is_out_of_bounds(profile, goal))
                && (goal == start || !query.avoids(goal))
                && query.is_suited_by(grid, ground, goal)
        });
        if !goals.is_empty() {
            refusal = PathError::Unreachable;
        }
        let mut way_out = Vec::new();
        if !ground.is_open(start) && query.walled_in == WalledIn::WalkOut {
            way_out = way_out_of_walls(grid, view, query, start, &goals, budget).ok_or(PathError::StartBlocked)?;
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

/// The cells from a start that is a wall to open ground: the nearest that leads on to a goal, or else is no pocket.
fn way_out_of_walls(
    grid: &Grid,
    view: &View,
    query: &PathQuery,
    start: Cell,
    goals: &[Cell],
    budget: &mut Work,
) -> Option<Vec<Cell>> {
    let soft = query.soft_walls().cloned().unwrap_or_else(|| grid.soft_walls_at(&query.profile, start));
    let mut exits = grid.exits(&query.profile, &soft, start, |cell| !query.avoids(cell));
    let mut prospects = FxHashMap::default();
    let mut best: Option<((Prospect, u32, i64), Cell)> = None;
    for (exit, steps) in exits.by_ref() {
        // In the map's own rock, a farther exit may be on another side of it.
        let is_settled = |(prospect, least, _)| steps > least && (prospect == Prospect::Goal || soft == SoftWalls::All);
        if best.is_some_and(|(rank, _)| is_settled(rank)) {
            break;
        }
        let Some(region) = view.region(exit) else { continue };
        let prospect = *prospects.entry(region).or_insert_with(|| {
            let mut in_reach = view.regions_in_reach(&grid.fixtures.links, region, budget);
            if in_reach.any(|reached| goals.iter().any(|&goal| view.region(goal) == Some(reached))) {
                Prospect::Goal
            } else if grid.is_pocket(&query.profile, exit) {
                Prospect::Pocket
            } else {
                Prospect::Room
            }
        });
        let rank = (prospect, steps, exit.xy().as_i64vec2().distance_squared(query.aim().as_i64vec2()));
        best = best.filter(|&(known, _)| known <= rank).or(Some((rank, exit)));
    }
    budget.spend(exits.work);
    best.map(|(_, exit)| exits.way_to(exit))
}

/// What a way out of walls leads to, the best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Prospect {
    Goal,
    Room,
    Pocket,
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
