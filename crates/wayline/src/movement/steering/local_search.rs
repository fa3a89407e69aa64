//! Small A* searches from where a body is to its corridor, which then starts there.

use super::{
    aisles,
    bookings::is_aisle,
    scene::Scene,
    tuning::{DETOUR_STEPS, LOCAL_BUDGET, LOCAL_SEARCH, MOST_ONCOMING, ONCOMING_TOLL, OPPOSED_TOLL},
};
use crate::{
    Work,
    agents::{Slot, routing},
    best_first::{BestFirst, Heap, Records, SortKey, Space, State, Stop},
    search::CellRecords,
    space::{Cell, Cost, Dir, Ground},
};

/// The memory and the budget that a tick's searches share.
#[derive(Default)]
pub(super) struct LocalSearch {
    open: Heap,
    records: CellRecords,
    budget: Work,
}

impl LocalSearch {
    pub(super) fn begin_tick(&mut self) {
        self.budget = LOCAL_BUDGET;
    }

    pub(super) fn is_spent(&self) -> bool {
        self.budget.is_spent()
    }

    pub(super) fn spend(&mut self, work: Work) {
        self.budget.spend(work);
    }
}

#[derive(Clone, Copy)]
pub(super) enum Tolls {
    None,
    /// For aisles that are booked the other way, and for each cell of one that a body rests on.
    Traffic {
        resting: f32,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Outcome {
    Joined,
    NoWayNear,
}

struct Surroundings<'a> {
    scene: &'a Scene<'a>,
    ground: &'a Ground,
    slot: Slot,
    target: Cell,
    tolls: Tolls,
}

impl Surroundings<'_> {
    /// `None` where the body cannot go at all.
    #[inline]
    fn toll(&self, from: Cell, dir: Dir, next: Cell) -> Option<Cost> {
        let Self { scene, ground, slot, .. } = *self;
        let is_barred = scene.agents[slot].assignment().is_some_and(|order| order.query().bars(ground, from, dir))
            || (routing::must_not_squeeze(scene.agents, slot) && ground.is_squeeze(from, dir))
            || (scene.fleet.pilots[slot].wariness.shuns(next) && next != self.target);
        if is_barred {
            return None;
        }
        let Tolls::Traffic { resting } = self.tolls else { return Some(Cost::ZERO) };
        let is_narrow = is_aisle(ground, next);
        if !is_narrow && !is_aisle(ground, from) {
            return Some(Cost::ZERO);
        }
        let bookings = &scene.fleet.bookings;
        let opposed = if bookings.is_opposed((from, next)) { OPPOSED_TOLL } else { 0.0 };
        let oncoming = ONCOMING_TOLL * (bookings.oncoming((from, next)) as f32).min(MOST_ONCOMING);
        let bodies = if is_narrow { aisles::toll_for_bodies(scene, slot, next, resting) } else { 0.0 };
        Some(Cost::eighths((8.0 * (opposed + oncoming + bodies)) as u64))
    }
}

impl Space for Surroundings<'_> {
    type Cost = Cost;

    fn is_goal(&mut self, node: u32) -> bool {
        node == self.target.0
    }

    #[inline]
    fn estimate(&self, node: u32) -> Cost {
        self.ground.lattice.distance_between(Cell(node), self.target) * self.ground.lightest()
    }

    #[inline]
    fn expand(&mut self, node: u32, parent: u32, mut visit: impl FnMut(&Self, u32, Cost)) -> Work {
        let (cell, lattice) = (Cell(node), &self.ground.lattice);
        // A body may stand where its square does not fit.
        let exits = if self.ground.is_open(cell) || node != parent {
            self.ground.steps(cell)
        } else {
            self.ground.ways_out(cell)
        };
        for dir in exits {
            let Some(next) = lattice.neighbour(cell, dir).filter(|&next| next.0 != parent && self.ground.is_open(next))
            else {
                continue;
            };
            if let Some(toll) = self.toll(cell, dir, next) {
                visit(self, next.0, self.ground.step_cost(dir, next) + toll);
            }
        }
        Work(1)
    }
}

/// Leads a body back to the cell that it was heading for.
pub(super) fn rejoin(scene: &mut Scene, slot: Slot) -> Outcome {
    join(scene, slot, 0, Tolls::None)
}

/// Leads a body to its corridor some way ahead, for when it has been taken far from where it was.
pub(super) fn cut_across(scene: &mut Scene, slot: Slot) -> Outcome {
    let keeps_to_route = scene.agents[slot].assignment().is_some_and(|order| !order.takes_shortcuts());
    join(scene, slot, if keeps_to_route { 0 } else { DETOUR_STEPS }, Tolls::None)
}

/// Replaces the start of a body's corridor by the best way that there is, given the traffic.
pub(super) fn detour(scene: &mut Scene, slot: Slot, tolls: Tolls) {
    if !scene.search.is_spent() && join(scene, slot, DETOUR_STEPS, tolls) == Outcome::Joined {
        scene.fleet.pilots[slot].progress.rebase();
    }
}

fn join(scene: &mut Scene, slot: Slot, most_steps: usize, tolls: Tolls) -> Outcome {
    let ground = scene.ground(slot);
    let lattice = &ground.lattice;
    let agent = &scene.agents[slot];
    let start = scene.fleet.bodies[slot].start;
    let ahead = (1..).zip(agent.steps(lattice).map(|(_, cell)| cell)).take(most_steps);
    let (skipped, target) = ahead.last().unwrap_or((0, agent.cell()));

    let mut local = std::mem::take(scene.search);
    local.open.reset(SortKey::Total);
    local.records.reset(lattice.size);
    let mut search = BestFirst {
        space: &mut Surroundings { scene, ground, slot, target, tolls },
        records: &mut local.records,
        open: &mut local.open,
        tracer: &mut (),
        improves: State::Open,
    };
    search.seed(start.0);
    let mut left = LOCAL_SEARCH;
    let is_found = matches!(search.run(&mut left, &mut 0), Stop::Found(_));
    local.spend(Work(4 + LOCAL_SEARCH.0 - left.0));
    if is_found {
        let agent = &mut scene.agents[slot];
        for _ in 0..skipped {
            if let Some((dir, _)) = agent.corridor().next(lattice, agent.cell()) {
                agent.take_step(ground, dir);
            }
        }
        while agent.cell() != start {
            let parent = Cell(local.records.get(agent.cell().0).parent);
            agent.take_step(ground, lattice.heading(agent.cell(), parent));
        }
        scene.fleet.bookings.release(slot);
    }
    *scene.search = local;
    if is_found { Outcome::Joined } else { Outcome::NoWayNear }
}
