//! Has those who break walls share a breach, rather than each knock a hole of its own beside it.

use crate::{
    Grid, PathQuery, Pathfinder, Route, Work,
    agents::{Agents, Liberty, Slot},
    space::{Cell, Cost},
};

/// A breach is shared from so far away, and a route leaves its old line so many cells before and after the wall.
const NEAR: Cost = Cost::steps_of(12);
const RUN_UP: usize = 16;
const LONGEST_SEARCH: Work = Work(4_000);

/// The route, or one through a friend's breach. The wall there falls anyway, so that route may cost as much more as the
/// wall does.
pub(super) fn shared(agents: &mut Agents, grid: &Grid, slot: Slot, route: Route) -> Route {
    let (agent, links) = (&agents[slot], &grid.fixtures.links);
    let ground = grid.ground_for(agent.profile());
    let cells: Vec<Cell> = route.cells().map(|cell| Cell::new(cell.x, cell.y)).collect();
    let Some(first) = cells.iter().position(|&cell| ground.is_breakable(cell)) else {
        agents.breaches_mut().remove(&slot);
        return route;
    };
    let distance = |cell: Cell| ground.lattice.distance_between(cell, cells[first]);
    let is_shared = |&(&other, &wall): &(&Slot, &Cell)| {
        other != slot
            && distance(wall) <= NEAR
            && ground.is_breakable(wall)
            && agents[other].has_order()
            && agents[other].is_friend_of(agent)
    };
    let order = agent.assignment().filter(|order| order.liberty() != Liberty::KeepsToRoute);
    let breach = agents.breaches().iter().filter(is_shared).map(|(_, &wall)| wall).min_by_key(|&wall| distance(wall));
    let by_breach = order.zip(breach.filter(|&wall| wall != cells[first])).and_then(|(order, wall)| {
        let (from, to) = (first.saturating_sub(RUN_UP), (first + RUN_UP).min(cells.len() - 1));
        let mut finder = Pathfinder::default();
        let mut leg = |from: Cell, to: Cell| {
            let query: PathQuery =
                order.query().clone().with_profile(agent.profile()).starting_on(from.xy()).ending_on(to).exactly();
            finder.find_briefly(grid, &query, LONGEST_SEARCH, &mut { Work::UNLIMITED })
        };
        let middle = leg(cells[from], wall)?.followed_by(&leg(wall, cells[to])?);
        let middle = middle.cells().map(|cell| Cell::new(cell.x, cell.y));
        let new: Vec<Cell> =
            cells[..from].iter().copied().chain(middle).chain(cells[to + 1..].iter().copied()).collect();
        let mut other = Route::over(ground, links, &new)?;
        other.reach = route.reach;
        let is_first = new.iter().copied().find(|&cell| ground.is_breakable(cell)) == Some(wall);
        (is_first && other.cost < route.cost + Cost::STRAIGHT * u32::from(ground.weight(wall))).then_some((wall, other))
    });
    let (wall, route) = by_breach.unwrap_or((cells[first], route));
    agents.breaches_mut().insert(slot, wall);
    route
}
