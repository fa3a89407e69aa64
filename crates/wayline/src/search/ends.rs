//! Settles where a search starts and may end, and refuses what no search could answer.

use super::{
    PathQuery, Reach,
    query::{OutOfReach, WalledIn},
};
use crate::{
    PathError, Work,
    grid::View,
    space::{Cell, Spread},
};
use smallvec::{SmallVec, smallvec};

/// Sorted, and never empty.
pub(crate) type Goals = SmallVec<[Cell; 4]>;

#[derive(Clone)]
pub(crate) struct Ends {
    /// The walls walked through before `start`.
    pub(super) way_out: Vec<Cell>,
    pub(super) start: Cell,
    /// All in the start's region.
    pub(crate) goals: Goals,
    pub(crate) reach: Reach,
}

impl Ends {
    pub(crate) fn resolve(view: &View, query: &PathQuery, budget: &mut Work) -> Result<Self, PathError> {
        let ground = &view.ground;
        let mut start = ground.lattice.cell(query.start).ok_or(PathError::StartOutside)?;
        let goal = ground.lattice.cell(query.goal.as_uvec2()).ok_or(PathError::GoalOutside).and_then(|goal| {
            let region = view.region(goal).filter(|_| goal == start || !query.avoids(goal));
            Ok((goal, region.ok_or(PathError::GoalBlocked)?))
        });
        let mut way_out = Vec::new();
        if !ground.is_open(start) && query.walled_in == WalledIn::WalkOut {
            let wanted = goal.as_ref().ok().map(|(_, region)| *region);
            let preference = |cell: Cell| {
                (view.region(cell) != wanted, cell.xy().as_i64vec2().distance_squared(query.goal.as_i64vec2()))
            };
            way_out = Spread::way_out_of_walls(ground, start, preference, budget).ok_or(PathError::StartBlocked)?;
            start = way_out.pop().unwrap_or(start);
        }
        let region = view.region(start).ok_or(PathError::StartBlocked)?;
        let goal = goal.and_then(|(goal, at)| if at == region { Ok(goal) } else { Err(PathError::Unreachable) });
        let (mut goals, reach) = match (goal, query.out_of_reach) {
            (Ok(goal), _) => (smallvec![goal], Reach::Goal),
            (Err(error), OutOfReach::Fail) => return Err(error),
            (Err(_), OutOfReach::GoNear) => (view.regions.closest(ground, region, query.goal, budget), Reach::Short),
        };
        goals.sort_unstable();
        Ok(Self { way_out, start, goals, reach })
    }
}
