//! Weighted A* in single steps, where a chokepoint costs its delay and an agent that will not make way is a wall.

use super::{
    blockers::Blockers,
    chokepoints::{Chokepoint, Crossing, Gaps},
    queues::{Delay, Queues},
    tuning::{AT_HAND, ESTIMATE_EIGHTHS, GOING_BACK, OFF_LANE},
    way::Move,
};
use crate::{
    Grid, Work,
    agents::{Agents, Slot},
    best_first::{BestFirst, Heap, Records, SortKey, Space, State, Stop},
    search::{Aim, CellRecords},
    space::{Cell, CellMap, CellSet, Cost, Dir, Ground},
};

/// How an agent would fare on its way to a cell.
#[derive(Clone, Copy, Default)]
pub(super) struct Journey {
    pub(super) steps: usize,
    pub(super) walk: Cost,
    pub(super) delay: Delay,
}

impl Journey {
    pub(super) fn time(self) -> Cost {
        self.walk + self.delay.total()
    }
}

/// The ground and the traffic, as one agent meets them.
pub(super) struct Roads<'a> {
    pub(super) agents: &'a Agents,
    pub(super) slot: Slot,
    pub(super) grid: &'a Grid,
    pub(super) ground: &'a Ground,
    pub(super) queues: &'a Queues,
    pub(super) blockers: &'a Blockers,
    pub(super) gaps: &'a mut Gaps,
    /// The chokepoints that it has turned away from.
    pub(super) left: &'a [Chokepoint],
}

impl Roads<'_> {
    pub(super) fn crossing(&mut self, from: Cell, how: Move, to: Cell) -> Option<Crossing> {
        match how {
            Move::Step(dir) => self.gaps.crossing(self.grid, self.ground, from, dir),
            Move::Link => Some(Crossing::of_link(from, to)),
        }
    }

    /// A journey that goes on by one move.
    pub(super) fn go_on(&mut self, journey: Journey, from: Cell, how: Move, to: Cell) -> (Journey, Option<Crossing>) {
        let (cost, steps) = match how {
            Move::Step(dir) => (self.ground.step_cost(dir, to), 1),
            Move::Link => {
                let cost = self.grid.fixtures.links.cheapest(self.ground, from, to).map_or(Cost::ZERO, |hop| hop.cost);
                (cost, cost.steps() as usize)
            }
        };
        let crossing = self.crossing(from, how, to);
        let delay = crossing.map_or(Delay::default(), |crossing| {
            let delay = self.queues.delay(crossing, journey.steps, self.agents[self.slot].lines());
            Delay {
                passing: delay.passing
                    + GOING_BACK * (journey.steps > AT_HAND && self.left.contains(&crossing.chokepoint)).into(),
                ..delay
            }
        });
        (
            Journey { steps: journey.steps + steps, walk: journey.walk + cost, delay: journey.delay.then(delay) },
            crossing,
        )
    }

    pub(super) fn is_barred(&self, cell: Cell) -> bool {
        self.blockers.bar(self.agents, self.slot, cell)
    }

    /// The cell that a blocker keeps a step from entering, or from passing close by.
    fn barred_cell(&self, from: Cell, dir: Dir) -> Option<Cell> {
        let beside = self.ground.lattice.cells_beside(from, dir).into_iter().flatten();
        beside.chain([self.ground.lattice.step(from, dir)]).find(|&cell| self.is_barred(cell))
    }
}

/// A way that a search has found.
pub(super) struct Found {
    /// From its start to its end.
    pub(super) cells: Vec<Cell>,
    /// The cells of the blockers that the search ran into.
    pub(super) barred: CellSet,
}

#[derive(Default)]
pub(super) struct Search {
    open: Heap,
    records: CellRecords,
    journeys: CellMap<Journey>,
}

impl Search {
    /// A quick way between two cells, if it takes less than `limit` and `budget` is enough to find it.
    pub(super) fn run(
        &mut self,
        roads: &mut Roads,
        [start, end]: [Cell; 2],
        limit: Cost,
        budget: &mut Work,
    ) -> Option<Found> {
        let Self { open, records, journeys } = self;
        open.reset(SortKey::Total);
        records.reset(roads.grid.size());
        journeys.clear();
        let goals = [end];
        let aim = Aim::toward_nearby(roads.ground, &goals, &roads.grid.fixtures.links, start);
        let space = &mut Timed { roads, aim, limit, journeys, barred: CellSet::default() };
        let mut search = BestFirst { space, records, open, tracer: &mut (), improves: State::Open };
        search.seed(start.0);
        let Stop::Found(_) = search.run(budget, &mut 0) else { return None };
        let barred = std::mem::take(&mut space.barred);
        let before = |&cell: &Cell| (cell != start).then(|| Cell(records.get(cell.0).parent));
        let mut cells: Vec<Cell> = std::iter::successors(Some(end), before).collect();
        cells.reverse();
        Some(Found { cells, barred })
    }
}

struct Timed<'a, 'b> {
    roads: &'a mut Roads<'b>,
    aim: Aim<'a>,
    limit: Cost,
    /// The quickest to each cell so far.
    journeys: &'a mut CellMap<Journey>,
    barred: CellSet,
}

impl Space for Timed<'_, '_> {
    type Cost = Cost;

    fn is_goal(&mut self, node: u32) -> bool {
        self.aim.is_goal(Cell(node))
    }

    fn estimate(&self, node: u32) -> Cost {
        Cost(self.aim.estimate(Cell(node)).0 * ESTIMATE_EIGHTHS / 8)
    }

    fn expand(&mut self, node: u32, _: u32, mut visit: impl FnMut(&Self, u32, Cost)) -> Work {
        let Roads { agents, slot, grid, ground, .. } = *self.roads;
        let (cell, links) = (Cell(node), &grid.fixtures.links);
        let journey = self.journeys.get(&cell).copied().unwrap_or_default();
        let restrictions = agents[slot].assignment().map(|order| order.query()).filter(|query| query.may_bar());
        let must_not_squeeze = agents.must_not_squeeze(slot);
        let is_allowed = |&dir: &Dir| {
            !(must_not_squeeze && ground.is_squeeze(cell, dir)
                || restrictions.is_some_and(|query| query.bars(ground, cell, dir)))
        };
        let steps = ground.steps(cell).filter(is_allowed).map(|dir| (Move::Step(dir), ground.lattice.step(cell, dir)));
        let hops = links.leaving(ground, cell).filter(|hop| hop.link().is_some() && !agents[slot].avoids(hop.to));
        for (how, next) in steps.chain(hops.map(|hop| (Move::Link, hop.to))) {
            let known = self.journeys.get(&next).map_or(Cost(u64::MAX), |known| known.time());
            if known <= journey.time() + Cost::STRAIGHT * matches!(how, Move::Step(_)).into() {
                continue;
            }
            let barred = match how {
                Move::Step(dir) => self.roads.barred_cell(cell, dir),
                Move::Link => Some(next).filter(|&exit| self.roads.is_barred(exit)),
            };
            if let Some(barred) = barred {
                self.barred.insert(barred);
                continue;
            }
            let (mut onward, crossing) = self.roads.go_on(journey, cell, how, next);
            if let Some(crossing) = crossing.filter(|_| onward.delay.wait > journey.delay.wait) {
                onward.delay.passing += OFF_LANE * crossing.chokepoint.off_lane(ground, slot, next);
            }
            if onward.time() < known && onward.time() + self.aim.estimate(next) < self.limit {
                self.journeys.insert(next, onward);
                visit(self, next.0, onward.time() - journey.time());
            }
        }
        Work(2)
    }
}
