//! Gives each solid agent that must be in range of something an *attack slot*: a cell of its own that will do. They
//! fill the rim of the range from their own side, which makes an arc. The rest get places to wait on.

use super::{
    formation::Pace,
    pairing::pair,
    tuning::{FLOOD_SLICE, PLACE_A_MEMBER},
};
use crate::{
    Grid, PathQuery, Pathfinder, Profile, Reach, Work,
    agents::{Agents, Body, Chase, Intent, Purpose, Slot, Spacing, Ticket},
    motors::Plane,
    search::Ends,
    space::{Cell, CellMap, CellSet, Dir, Dirs, Ground, Spread},
};
use glam::Vec2;
use std::collections::{BTreeMap, BTreeSet};

/// Those that wait look for a free attack slot this often.
const TICKS_BETWEEN_LOOKS: u64 = 16;
/// An attack slot that is one cell inside the rim is as bad as one that is so many steps farther round it.
const DEPTH_PENALTY: f32 = 4.0;
/// The flood that measures the way to the attack slots takes so many cells for each.
const FLOOD_A_SLOT: usize = 4;

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct AttackSlots {
    calls: Vec<Ticket>,
    waiting: Vec<Slot>,
    finder: Pathfinder,
}

/// Agents with one query.
struct Party<'a> {
    grid: &'a Grid,
    query: PathQuery,
    /// Those that have waited too long first, and then the nearest.
    members: Vec<Slot>,
    /// Sorted, taken or not.
    attack_slots: Vec<Cell>,
    /// The target's cells, if it holds a gap.
    plug: CellSet,
}

impl AttackSlots {
    pub(super) fn call(&mut self, agents: &mut Agents, slot: Slot) {
        match agents[slot].traits().body() {
            Body::Ghost => agents.ask_for_route(slot),
            _ => self.calls.push(agents.issue_ticket(slot, Purpose::Route)),
        }
    }

    pub(super) fn note_waiting(&mut self, agents: &Agents, slot: Slot) {
        self.waiting.extend(agents.clock().tick().is_multiple_of(TICKS_BETWEEN_LOOKS).then_some(slot));
    }

    pub(super) fn queued(&self) -> usize {
        self.calls.len()
    }

    /// At least one party has its turn on every tick.
    pub(super) fn plan(&mut self, agents: &mut Agents, grid: &Grid, budget: &mut Work) {
        for (query, members) in parties(agents, self.waiting.drain(..)) {
            let Some(party) = Party::new(agents, grid, query, &members, &mut self.finder, budget) else { continue };
            for &slot in party.members.iter().take(party.free_attack_slots(agents).len()) {
                if let Some((pursuer, _)) = agents.targets_mut().pursuit_of(slot) {
                    pursuer.chase = Chase::Unaimed;
                }
            }
        }
        self.calls.retain(|&ticket| agents.is_valid(ticket));
        for (query, members) in parties(agents, self.calls.iter().map(|ticket| ticket.slot)) {
            if let Some(party) = Party::new(agents, grid, query, &members, &mut self.finder, budget) {
                party.place(agents, &mut self.finder, budget);
            }
            members.into_iter().for_each(|slot| agents.ask_for_route(slot));
            if budget.is_spent() {
                break;
            }
        }
        self.calls.retain(|&ticket| agents.is_valid(ticket));
    }
}

fn parties(agents: &Agents, slots: impl Iterator<Item = Slot>) -> Vec<(PathQuery, Vec<Slot>)> {
    let mut by_goal = BTreeMap::<([i32; 2], &Profile), Vec<(PathQuery, Vec<Slot>)>>::new();
    for (slot, assignment) in slots.filter_map(|slot| Some((slot, agents.latest_assignment(slot)?))) {
        let query = assignment.query();
        let alike = by_goal.entry((query.aim().into(), agents[slot].profile())).or_default();
        match alike.iter_mut().find(|(known, _)| known == query) {
            Some((_, members)) => members.push(slot),
            None => alike.push((query.clone(), vec![slot])),
        }
    }
    by_goal.into_values().flatten().collect()
}

/// With no diagonals, which would squeeze past.
fn ways_round(ground: &Ground, held: &CellSet, cell: Cell) -> Dirs {
    let is_clear = |&dir: &Dir| ground.lattice.neighbour(cell, dir).is_some_and(|next| !held.contains(&next));
    ground.exits(cell).and(ground.lattice.sides()).filter(is_clear).collect()
}

impl<'a> Party<'a> {
    /// `None` if none of them can reach an attack slot. A plain search will say why.
    fn new(
        agents: &Agents,
        grid: &'a Grid,
        query: PathQuery,
        members: &[Slot],
        finder: &mut Pathfinder,
        budget: &mut Work,
    ) -> Option<Self> {
        let mut members = members.to_vec();

        members.sort_by_cached_key(|&slot| {
            (
                agents.targets().overdue_since(slot, agents.clock()),
                query.distance_from(grid.lattice(), agents[slot].cell()).to_bits(),
            )
        });
        let query = query.starting_on(agents[*members.first()?].cell().xy());
        let mut attack_slots = Ends::resolve(grid, &query.clone().exactly(), budget).ok()?.goals.into_vec();
        attack_slots
            .retain(|&attack_slot| query.distance_from(grid.lattice(), attack_slot) > 0.0 || query.range() < 1.0);
        let mut party = Self { grid, query, members, attack_slots, plug: CellSet::default() };
        party.drop_attack_slots_behind_target(agents, finder, budget);
        Some(party)
    }

    /// A target that stands in a door or on a bridge cuts off the attack slots beyond it.
    fn drop_attack_slots_behind_target(&mut self, agents: &Agents, finder: &mut Pathfinder, budget: &mut Work) {
        let ground = self.grid.ground_for(&self.query.profile);
        let lattice = &ground.lattice;
        let held: CellSet = self.query.target_cells(lattice).filter(|&cell| ground.is_open(cell)).collect();
        if held.is_empty() || self.query.range() < 1.0 {
            return;
        }
        let exits = |cell: Cell| ways_round(ground, &held, cell);
        let flood = |from: Cell| {
            let mut flood = Spread::new(from);
            std::iter::from_fn(move || Some(flood.next(lattice, exits)?.0))
        };
        let most = FLOOD_A_SLOT * (self.attack_slots.len() + held.len()) * 2;
        let beside: BTreeSet<Cell> =
            held.iter().flat_map(|&cell| exits(cell).map(move |dir| lattice.step(cell, dir))).collect();
        let Some(&first) = beside.first() else { return };
        if flood(first).take(most).filter(|cell| beside.contains(cell)).nth(beside.len() - 1).is_some() {
            return;
        }
        let cells = self.members.iter().map(|&slot| agents[slot].cell());
        let entry = self.entry(agents[self.members[0]].cell(), &self.attack_slots, finder, budget);
        let mut open = CellSet::default();
        for origin in
            cells.filter(|&cell| self.query.distance_from(lattice, cell) <= self.query.range() + 2.0).chain([entry])
        {
            if !open.contains(&origin) && !held.contains(&origin) {
                open.extend(flood(origin).take(most));
            }
        }
        budget.spend(Work((most + open.len()) as u64));
        self.attack_slots.retain(|attack_slot| open.contains(attack_slot));
        self.plug = held;
    }

    fn free_attack_slots(&self, agents: &Agents) -> Vec<Cell> {
        self.attack_slots.iter().copied().filter(|&attack_slot| self.is_free(agents, attack_slot)).collect()
    }

    fn is_free(&self, agents: &Agents, cell: Cell) -> bool {
        self.query
            .profile
            .extent
            .cells(cell, self.grid.size())
            .all(|under| agents.reserved_goals().owner(under).is_none())
    }

    fn place(mut self, agents: &mut Agents, finder: &mut Pathfinder, budget: &mut Work) {
        budget.spend(Work(PLACE_A_MEMBER.0 * self.members.len() as u64));
        let mut covered = CellSet::default();
        let (extent, size) = (self.query.profile.extent, self.grid.size());
        let mut take = |cell: Cell| {
            let has_room = extent.cells(cell, size).all(|under| !covered.contains(&under));
            covered.extend(extent.cells(cell, size).filter(|_| has_room));
            has_room
        };
        for slot in std::mem::take(&mut self.members) {
            let cell = agents[slot].cell();
            if let Some(attack_slot) =
                self.in_own_direction(agents, slot).into_iter().find(|&attack_slot| take(attack_slot))
            {
                self.hand_out(agents, &[slot], &[attack_slot], Reach::Goal);
            } else if self.attack_slots.binary_search(&cell).is_ok() && self.is_free(agents, cell) && take(cell) {
                self.hand_out(agents, &[slot], &[cell], Reach::Goal);
            } else {
                self.members.push(slot);
            }
        }
        let Some(&leader) = self.members.first() else { return };
        let mut free = self.free_attack_slots(agents);
        let entry =
            self.entry(agents[leader].cell(), if free.is_empty() { &self.attack_slots } else { &free }, finder, budget);
        let ground = self.grid.ground_for(&self.query.profile);
        let mut flood = Spread::new(entry);
        let exits = |cell| if self.plug.is_empty() { ground.exits(cell) } else { ways_round(ground, &self.plug, cell) };
        let mut flood = std::iter::from_fn(|| flood.next(&ground.lattice, exits));
        let near: Vec<(Cell, u32)> = flood.by_ref().take(FLOOD_A_SLOT * self.attack_slots.len()).collect();
        budget.spend(Work(near.len() as u64));
        let steps: CellMap<u32> = near.iter().copied().collect();
        free.sort_by_cached_key(|attack_slot| {
            let depth = (self.query.range() - self.query.distance_from(&ground.lattice, *attack_slot)).max(0.0).floor();
            let way = steps.get(attack_slot).map_or(f32::MAX, |&steps| steps as f32 + DEPTH_PENALTY * depth);
            (way.to_bits(), ground.lattice.distance_between(entry, *attack_slot))
        });
        let attack_slots: Vec<Cell> =
            free.into_iter().filter(|&attack_slot| take(attack_slot)).take(self.members.len()).collect();
        let (placed, others) = self.members.split_at(attack_slots.len());
        // They leave a way clear round those who have attack slots.
        let is_aside = |&cell: &Cell| self.query.distance_from(&ground.lattice, cell) > self.query.range() + 1.0;
        let aside = near.into_iter().chain(flood).map(|(cell, _)| cell).filter(is_aside);
        let aside: Vec<Cell> =
            aside.filter(|&cell| self.is_free(agents, cell) && take(cell)).take(others.len()).collect();
        self.hand_out(agents, placed, &attack_slots, Reach::Goal);
        let (moving, staying) = others.split_at(aside.len());
        self.hand_out(agents, moving, &aside, Reach::Short);
        staying.iter().for_each(|&slot| self.hand_out(agents, &[slot], &[agents[slot].cell()], Reach::Short));
    }

    /// For one that is to surround its target: the free attack slots, the nearest to its own direction first.
    fn in_own_direction(&self, agents: &Agents, slot: Slot) -> Vec<Cell> {
        let Some((Spacing::AllRound(Some(direction)), target)) =
            agents.targets().pursuit(slot).map(|(own, target)| (own.manner.spacing, target))
        else {
            return Vec::new();
        };
        let plane = Plane(self.grid.tiling());
        let middle = plane.point(target.middle(plane.0));
        let mut free = self.free_attack_slots(agents);
        free.sort_by_cached_key(|&cell| {
            (plane.middle(cell, self.query.profile.extent) - middle)
                .normalize_or_zero()
                .distance_squared(direction)
                .to_bits()
        });
        free
    }

    /// The attack slot that is the cheapest to reach or, if that takes long to find, the nearest.
    fn entry(&self, start: Cell, attack_slots: &[Cell], finder: &mut Pathfinder, budget: &mut Work) -> Cell {
        let query = PathQuery::to_any(start.xy(), attack_slots.iter().map(|attack_slot| attack_slot.xy()))
            .with_profile(&self.query.profile);
        match finder.find_briefly(self.grid, &query, FLOOD_SLICE, budget) {
            Some(route) => Cell::new(route.end().x, route.end().y),
            None => attack_slots
                .iter()
                .copied()
                .min_by_key(|&attack_slot| self.grid.lattice().distance_between(start, attack_slot))
                .unwrap_or(start),
        }
    }

    fn hand_out(&self, agents: &mut Agents, members: &[Slot], places: &[Cell], reach: Reach) {
        let lattice = self.grid.lattice();
        let point = |cell: Cell| lattice.tiling.to_plane(lattice.axes(cell).as_vec2());
        let starts: Vec<Vec2> = members.iter().map(|&slot| point(agents[slot].cell())).collect();
        let ends: Vec<Vec2> = places.iter().copied().map(point).collect();
        for (&slot, place) in members.iter().zip(pair(&starts, &ends, Pace::Own)) {
            agents.promise_place(slot, places[place], agents.reserved_goals().rally_point(slot), reach);
            let now = agents.clock().now();
            match agents.targets_mut().pursuit_of(slot) {
                Some((pursuer, _)) if reach == Reach::Goal => pursuer.queued_at = None,
                Some((pursuer, _)) if pursuer.intent == Intent::TakeTurns => {
                    pursuer.chase = Chase::Queued;
                    pursuer.queued_at.get_or_insert(now);
                }
                _ => {}
            }
        }
    }
}
