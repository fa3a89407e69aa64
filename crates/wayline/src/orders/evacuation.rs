//! Gets agents out of the walls that are built over them, or that they are set down in.
//!
//! An agent with an order walks out on its route. An idle one is given a *refuge*: the nearest free cell outside.

use super::{
    lifecycle, strays,
    tuning::{EVACUATION_BUDGET, TICKS_BETWEEN_TRIES},
};
use crate::{
    Grid, Profile, Revision, Work,
    agents::{Agents, Evacuee, InWall, Presence, Slot},
    grid::SoftWalls,
    motors::{Change, Motors},
    space::{Cell, CellSet, Vacancies},
};
use std::cmp::Reverse;

/// Every so many rows and columns are a lane.
const LANE_PITCH: u32 = 3;

/// Takes in the edits since `last_tick`, and those that have been set down.
pub(crate) fn run(agents: &mut Agents, motors: &mut Motors, grid: &Grid, last_tick: Revision) {
    if last_tick != grid.revision() {
        note_new_walls(agents, motors, grid, last_tick);
    }
    let (mut shared, finder) = (SharedWalls::default(), &mut None);
    if !agents.evacuees().strays.is_empty() {
        strays::follow_up(agents, motors, grid, finder.get_or_insert_default());
    }
    for slot in agents.evacuees_mut().take_suspects() {
        if agents.is_present(slot) && agents[slot].profile().bans().has_areas() {
            strays::take_in(agents, motors, grid, slot, finder.get_or_insert_default());
        }
        if !agents.is_present(slot) || !motors.of(agents, slot).is_in_wall(agents, grid, slot) {
            continue;
        }
        let (profile, cell) = (agents[slot].profile(), motors.own_cell(agents, slot));
        if agents.evacuees().get(slot).is_none_or(|known| !grid.is_passable(profile, &known.walls, cell)) {
            let walls = shared.get_or_make(grid, profile, cell, None, || Some(grid.soft_walls_at(profile, cell)));
            walls.into_iter().for_each(|walls| enlist(agents, motors, slot, walls));
        }
    }
    let mut stranded = Vec::new();
    for slot in agents.evacuees().by_slot.keys().copied().collect::<Vec<_>>() {
        let agent = &agents[slot];
        let is_resting = agent.is_at_rest() && agent.search_purpose().is_none();
        if !is_covered(agents, motors, grid, slot) {
            if is_resting || agent.has_order() {
                agents.evacuees_mut().by_slot.remove(&slot);
            }
        } else if is_resting && !agent.is_frozen() && agent.traits().in_wall() == InWall::Leaves {
            stranded.push(slot);
        }
    }
    stranded.retain(|&slot| agents.evacuees().get(slot).is_some_and(|own| own.next_try <= agents.clock().tick()));
    if !stranded.is_empty() {
        find_refuges(agents, motors, grid, stranded);
    }
}

fn is_covered(agents: &Agents, motors: &Motors, grid: &Grid, slot: Slot) -> bool {
    !grid.is_open_to(agents[slot].profile(), motors.own_cell(agents, slot))
}

fn note_new_walls(agents: &mut Agents, motors: &mut Motors, grid: &Grid, last_tick: Revision) {
    let former = grid.history.terrain_at(last_tick).unwrap_or_default();
    let is_hit = |&slot: &Slot| {
        let cell = motors.own_cell(agents, slot);
        grid.history.may_have_changed(last_tick, cell, cell)
            && agents.is_present(slot)
            && is_covered(agents, motors, grid, slot)
    };
    let mut shared = SharedWalls::default();
    for slot in agents.iter().map(|(slot, _)| slot).filter(is_hit).collect::<Vec<_>>() {
        let (profile, cell) = (agents[slot].profile(), motors.own_cell(agents, slot));
        let known = agents.evacuees().get(slot).map(|own| &own.walls);
        let walls =
            shared.get_or_make(grid, profile, cell, known, || grid.walls_raised_over(profile, cell, &former, known));
        match (walls, agents.evacuees_mut().by_slot.get_mut(&slot)) {
            (Some(walls), Some(evacuee)) => evacuee.walls = walls,
            (Some(walls), None) => enlist(agents, motors, slot, walls),
            (None, _) => agents.evacuees_mut().suspect(slot),
        }
    }
}

/// Whatever route the agent has was planned from outside the wall.
pub(crate) fn enlist(agents: &mut Agents, motors: &mut Motors, slot: Slot, walls: SoftWalls) {
    agents.evacuees_mut().by_slot.insert(slot, Evacuee { walls, refuge: None, next_try: 0, trips: 0 });
    if !agents[slot].has_order() {
        lifecycle::rest(agents, motors, slot);
    } else if agents[slot].is_planned() {
        motors.interrupt(agents, slot);
        lifecycle::plan_afresh(agents, motors, slot);
    }
}

/// Lets the agents under one building share one set of its cells.
#[derive(Default)]
struct SharedWalls(Vec<(Profile, Option<SoftWalls>, SoftWalls)>);

impl SharedWalls {
    /// Only so many of the latest sets are tried.
    const TRIED: usize = 8;

    /// `known` is what the agent had before.
    fn get_or_make(
        &mut self,
        grid: &Grid,
        profile: &Profile,
        cell: Cell,
        known: Option<&SoftWalls>,
        make: impl FnOnce() -> Option<SoftWalls>,
    ) -> Option<SoftWalls> {
        let suits = |(own, before, walls): &&(Profile, Option<SoftWalls>, SoftWalls)| {
            own == profile
                && before.as_ref() == known
                && *walls != SoftWalls::All
                && profile.extent.cells(cell, grid.size()).all(|under| walls.contains(under))
        };
        if let Some((.., walls)) = self.0.iter().rev().take(Self::TRIED).find(suits) {
            return Some(walls.clone());
        }
        make().inspect(|walls| self.0.push((profile.clone(), known.cloned(), walls.clone())))
    }
}

/// What a flood from inside a wall looks for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Wanted {
    AnyGround,
    FreeCell,
    FreeCellOutsidePockets,
}

/// One tick's floods, which each agent takes up where the last under the same building left off.
struct Floods<'a> {
    grid: &'a Grid,
    labels: Vec<(Profile, SoftWalls, Wanted, Vacancies)>,
    budget: Work,
}

impl Floods<'_> {
    /// The cells from the nearest that is wanted back to `start`.
    fn way_back(
        &mut self,
        (profile, walls, start): (&Profile, &SoftWalls, Cell),
        wanted: Wanted,
        is_free: impl Fn(Cell) -> bool,
    ) -> Option<Vec<Cell>> {
        let Self { grid, labels, budget } = self;
        let known = labels.iter().position(|own| (own.2, &own.0, &own.1) == (wanted, profile, walls));
        let at = known.unwrap_or_else(|| {
            labels.push((profile.clone(), walls.clone(), wanted, Vacancies::default()));
            labels.len() - 1
        });
        budget.spend(Work(labels.len() as u64));
        let ground = grid.ground_for(profile);
        let onward = |cell| {
            if ground.is_open(cell) { grid.open_ways(profile, cell) } else { grid.ways_through(profile, walls, cell) }
        };
        let will_do = |cell| {
            ground.is_open(cell)
                && (wanted == Wanted::AnyGround || is_free(cell))
                && (wanted != Wanted::FreeCellOutsidePockets || !grid.is_pocket(profile, cell))
        };
        labels[at].3.way_back(&ground.lattice, start, onward, will_do, budget)
    }
}

/// The innermost choose first, so that the outermost go farthest. Those that will not make way for each other leave
/// lanes between them.
fn find_refuges(agents: &mut Agents, motors: &mut Motors, grid: &Grid, stranded: Vec<Slot>) {
    let floods = &mut Floods { grid, labels: Vec::new(), budget: EVACUATION_BUDGET };
    let mut by_depth = Vec::new();
    for slot in stranded {
        let next_try = agents.clock().tick() + TICKS_BETWEEN_TRIES;
        let Some(evacuee) = agents.evacuees_mut().by_slot.get_mut(&slot).filter(|_| !floods.budget.is_spent()) else {
            break;
        };
        (evacuee.refuge, evacuee.next_try) = (None, next_try);
        let (walls, start) = (evacuee.walls.clone(), motors.own_cell(agents, slot));
        let mut exits = grid.exits(agents[slot].profile(), &walls, start, |_| true);
        // Rock may be vast, so only this flood, which has a limit, says whether there is a way out of it.
        let depth = match walls {
            SoftWalls::All => exits.next().map(|(_, steps)| steps as usize),
            SoftWalls::These(_) => floods
                .way_back((agents[slot].profile(), &walls, start), Wanted::AnyGround, |_| true)
                .map(|way| way.len() - 1),
        };
        floods.budget.spend(exits.work);
        drop(exits);
        by_depth.extend(depth.map(|depth| (Reverse(depth), slot, walls, start)));
    }
    by_depth.sort_by_key(|&(depth, slot, ..)| (depth, slot));

    let is_deep = by_depth.first().is_some_and(|&(Reverse(depth), ..)| depth > 1);
    let would_shut_in = |&(_, slot, ..): &(_, Slot, _, _)| {
        agents[slot].presence() != Presence::Ghost && !agents[slot].makes_way_for(&agents[by_depth[0].1])
    };
    let leaves_lanes = is_deep && by_depth.len() > 2 && by_depth.iter().any(would_shut_in);
    // An agent that has no room yet has no reserved goal either.
    let mut promised = CellSet::default();
    for (&slot, evacuee) in &agents.evacuees().by_slot {
        promised.extend(evacuee.refuge.iter().flat_map(|&cell| agents[slot].extent().cells(cell, grid.size())));
    }
    for (_, slot, walls, start) in by_depth {
        let (profile, takes_room) = (agents[slot].profile(), agents[slot].presence() != Presence::Ghost);
        let under = |cell| profile.extent.cells(cell, grid.size());
        let is_anothers =
            |cell| promised.contains(&cell) || agents.reserved_goals().owner(cell).is_some_and(|owner| owner != slot);
        let is_lane = |cell: Cell| leaves_lanes && (cell.xy() % LANE_PITCH).min_element() == 0;
        let is_free = |cell| !takes_room || !(is_lane(cell) || under(cell).any(is_anothers));
        let refuge = match walls {
            SoftWalls::All => grid
                .exits(profile, &walls, start, |_| true)
                .next()
                .and_then(|(exit, _)| floods.way_back((profile, &walls, exit), Wanted::FreeCell, is_free)),
            SoftWalls::These(_) => [Wanted::FreeCellOutsidePockets, Wanted::FreeCell]
                .into_iter()
                .find_map(|wanted| floods.way_back((profile, &walls, start), wanted, is_free)),
        };
        let Some(refuge) = refuge.map(|way| way[0]) else { continue };
        promised.extend(under(refuge).filter(|_| takes_room));
        let now = agents.clock().tick();
        if let Some(evacuee) = agents.evacuees_mut().by_slot.get_mut(&slot) {
            // One that is shut in tries ever more rarely, or it would keep all round it jostling and hoping for ever.
            evacuee.next_try =
                now.saturating_add(TICKS_BETWEEN_TRIES.saturating_mul(4_u64.saturating_pow(evacuee.trips)));
            evacuee.refuge = Some(refuge);
            evacuee.trips += 1;
        }
        lifecycle::rest(agents, motors, slot);
        agents.set_reserved_goal(slot, Some(refuge));
        lifecycle::plan_afresh(agents, motors, slot);
        motors.note(agents, slot, Change::Rehomed(refuge));
    }
}
