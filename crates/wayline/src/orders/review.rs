//! Keeps orders that are under way true to ground that changes.
//!
//! A group whose goal is cut off, or comes into reach, is given its order afresh. A member whose place proves to be in
//! a wall, or a long way round from the rest, gets another.

use super::{
    Given, Kind, Order, OrderId, Orders,
    formations::plain_way,
    lifecycle, routing,
    tuning::{MEMBERS_SURVEYED_A_TICK, MOST_PLACES_MOVED, SHAPE_DETOUR_STEPS, TICKS_BETWEEN_TRIES},
};
use crate::{
    Grid, Profile, Reach, Revision, Work,
    agents::{Agents, Place, Purpose, Slot},
    motors::Motors,
    search::Ends,
    space::{Cell, CellMap, Cost, Spread},
};
use smallvec::SmallVec;
use std::sync::Arc;

/// The most cells that a survey floods beyond those that its group could cover.
const MOST_FLOODED: usize = 1 << 12;

/// Agents that were sent to one cell together.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Party {
    id: OrderId,
    order: Arc<Order>,
    /// Some may have arrived, or have other orders.
    members: Vec<Slot>,
    /// How many cells they all cover.
    area: usize,
    /// The grid that its goal was last checked against, and that its places were.
    reviewed: Revision,
    surveyed: Revision,
    next_survey: u64,
}

/// A member that has a place.
#[derive(Clone, Copy)]
struct Placed {
    slot: Slot,
    place: Place,
    rally_point: Cell,
}

#[derive(PartialEq)]
enum Finding {
    Stands,
    Outdated,
}

impl Party {
    pub(super) fn new(agents: &Agents, Given { id, order, .. }: Given, members: Vec<Slot>) -> Self {
        let area = members.iter().map(|&slot| usize::from(agents[slot].extent().0).pow(2)).sum();
        Self { id, order, members, area, reviewed: agents.revision(), surveyed: agents.revision(), next_survey: 0 }
    }

    /// The members that have places, by profile, the largest first.
    fn gatherings<'a>(&self, agents: &'a Agents) -> SmallVec<[(&'a Profile, Vec<Placed>); 2]> {
        let mut gatherings = SmallVec::<[(&Profile, Vec<Placed>); 2]>::new();
        for &slot in &self.members {
            let Some(place) = agents[slot].assignment().and_then(|order| order.place()) else { continue };
            let (profile, placed) = (
                agents[slot].profile(),
                Placed { slot, place, rally_point: agents.reserved_goals().rally_point(slot) },
            );
            match gatherings.iter_mut().find(|(known, _)| *known == profile) {
                Some((_, members)) => members.push(placed),
                None => gatherings.push((profile, vec![placed])),
            }
        }
        gatherings.sort_by_key(|(profile, _)| std::cmp::Reverse(profile.size()));
        gatherings
    }

    fn review(&mut self, agents: &mut Agents, motors: &mut Motors, grid: &Grid) -> Finding {
        let now = agents.clock().tick();
        let is_survey_due = self.surveyed != grid.revision() && now >= self.next_survey;
        if self.reviewed == grid.revision() && !is_survey_due {
            return Finding::Stands;
        }
        let gatherings = self.gatherings(agents);
        // A formation is laid out for its largest.
        let deciding = if self.order.formation.is_some() { 1 } else { gatherings.len() };
        if gatherings.iter().take(deciding).any(|(_, members)| self.has_other_goal(agents, motors, grid, members)) {
            return Finding::Outdated;
        }
        // Those that still wait will get places from before the edit.
        let is_settled = self.members.iter().all(|&slot| {
            agents[slot].is_planned() || agents[slot].assignment().is_some_and(|order| order.place().is_some())
        });
        if is_settled {
            self.reviewed = grid.revision();
        }
        if !is_survey_due {
            return Finding::Stands;
        }
        for members in gatherings.into_iter().map(|(_, members)| members).collect::<Vec<_>>() {
            if self.survey(agents, motors, grid, &members) == Finding::Outdated {
                return Finding::Outdated;
            }
        }
        self.next_survey = now + (self.members.len() / MEMBERS_SURVEYED_A_TICK) as u64;
        self.surveyed = self.reviewed;
        Finding::Stands
    }

    /// Whether the members would gather somewhere else, or arrive in another way, if they were sent now.
    fn has_other_goal(&self, agents: &Agents, motors: &Motors, grid: &Grid, members: &[Placed]) -> bool {
        let profile = agents[members[0].slot].profile();
        let Ok(view) = grid.view_for(profile) else { return false };
        let start = |member: &Placed| motors.own_cell(agents, member.slot);
        let mut outside_walls = members.iter().filter(|member| view.ground.is_open(start(member))).peekable();
        if outside_walls.peek().is_none() {
            return false;
        }
        let goal = grid.lattice().cell(self.order.query.goal.as_uvec2());
        if members.iter().any(|member| member.place.reach == Reach::Goal || Some(member.rally_point) == goal) {
            return !outside_walls.any(|member| goal.is_some_and(|goal| grid.joins(view, start(member), goal)));
        }
        let Some(witness) = outside_walls.find(|member| grid.joins(view, start(member), member.rally_point)) else {
            return true;
        };
        let query = routing::suited_to(agents, witness.slot, self.order.query.clone().starting_on(start(witness).xy()));
        Ends::resolve(grid, &query, &mut { Work::UNLIMITED }).is_ok_and(|ends| {
            let is_as_near = |&end: &Cell| {
                members
                    .iter()
                    .any(|member| grid.lattice().distance_between(member.rally_point, end) <= Cost::steps_of(2))
            };
            ends.reach == Reach::Goal || !ends.goals.iter().any(is_as_near)
        })
    }

    /// Moves each place that edits have cut off from the gathering.
    fn survey(&self, agents: &mut Agents, motors: &mut Motors, grid: &Grid, members: &[Placed]) -> Finding {
        let ground = grid.ground_for(agents[members[0].slot].profile());
        let (lattice, centre) = (&ground.lattice, members[0].rally_point);
        let is_near_edit = |member: &Placed| grid.history.may_have_changed(self.surveyed, centre, member.place.cell);
        let is_in_doubt = |member: &&Placed| {
            member.rally_point == centre
                && is_near_edit(member)
                && plain_way(ground, centre, member.place.cell).is_none()
        };
        let mut strays: Vec<Placed> = members.iter().filter(is_in_doubt).copied().collect();
        if strays.is_empty() || !ground.is_open(centre) {
            return Finding::Stands;
        }
        let allowed =
            |cell: Cell| (lattice.distance_between(centre, cell).0 / Cost::STRAIGHT.0) as u32 + 2 * SHAPE_DETOUR_STEPS;
        let farthest = strays.iter().map(|stray| allowed(stray.place.cell)).max().unwrap_or_default();
        let (core, mut flood) = (2 * self.area, Spread::new(centre));
        let cells = (0..).zip(std::iter::from_fn(|| flood.next(lattice, |cell| ground.exits(cell))));
        let cells =
            cells.take_while(|&(count, (_, steps))| count < core || steps <= farthest).take(core + MOST_FLOODED);
        let gathering: Vec<(Cell, u32)> = cells
            .filter(|&(count, (cell, steps))| count < core || steps <= allowed(cell))
            .map(|(_, found)| found)
            .collect();
        let steps_to: CellMap<u32> = gathering.iter().copied().collect();
        strays.retain(|stray| !steps_to.contains_key(&stray.place.cell));
        if strays.len() > MOST_PLACES_MOVED {
            return Finding::Outdated;
        }
        // A formation keeps its shape as far as it can, and any other group closes up.
        let (for_shape, for_closeness) = if self.order.formation.is_some() { (2, 1) } else { (1, 2) };
        for Placed { slot, place, .. } in strays {
            let score = |&&(cell, steps): &&(Cell, u32)| {
                lattice.distance_between(place.cell, cell) * for_shape + Cost::STRAIGHT * (steps * for_closeness)
            };
            let free = gathering.iter().filter(|&&(cell, _)| !agents.is_reserved_by_other(slot, cell));
            if let Some(&(cell, _)) = free.min_by_key(score) {
                motors.interrupt(agents, slot);
                lifecycle::divert(agents, motors, slot, cell, centre, place.reach);
            }
        }
        Finding::Stands
    }
}

impl Orders {
    /// Takes in the edits since the last tick.
    pub(crate) fn review(&mut self, agents: &mut Agents, motors: &mut Motors, grid: &Grid) {
        if grid.has_grown_since(agents.revision()) {
            self.push_frontier(agents);
        }
        let finders = std::mem::take(&mut agents.second_looks_mut().for_marches);
        let rerouted: Vec<OrderId> = finders
            .into_iter()
            .filter_map(|walker| Some(self.last.get(agents.find(walker)?.index())?.as_ref()?.id))
            .collect();
        for mut party in std::mem::take(&mut self.parties) {
            let has_better_way = rerouted.contains(&party.id);
            let is_member = |&slot: &Slot| {
                agents[slot].has_order() && self.last[slot.index()].as_ref().is_some_and(|last| last.id == party.id)
            };
            if has_better_way || party.surveyed != grid.revision() {
                party.members.retain(is_member);
            } else if agents.clock().tick().is_multiple_of(TICKS_BETWEEN_TRIES) {
                while party.members.pop_if(|slot| !is_member(slot)).is_some() {}
            }
            if party.members.is_empty() {
                continue;
            }
            if has_better_way || party.review(agents, motors, grid) == Finding::Outdated {
                self.regroup(agents, motors, grid, party);
            } else {
                self.parties.push(party);
            }
        }
    }

    fn regroup(&mut self, agents: &mut Agents, motors: &mut Motors, grid: &Grid, party: Party) {
        let memories =
            |&slot: &Slot| agents[slot].assignment().map(|order| (order.trust().cloned(), order.allowance().cloned()));
        let memories: Vec<_> = party.members.iter().map(memories).collect();
        // Forgetting the order keeps it from counting as a repeat.
        party.members.iter().for_each(|slot| self.last[slot.index()] = None);
        self.give_together(agents, motors, &party.members, Arc::unwrap_or_clone(party.order));
        for (&slot, memory) in party.members.iter().zip(memories) {
            if let Some((assignment, (trust, allowance))) = agents[slot].assignment_mut().zip(memory) {
                assignment.set_trust(trust);
                allowance.into_iter().for_each(|allowance| assignment.set_allowance(allowance));
            }
        }
        if let Some(party) = self.parties.last_mut().filter(|new| new.members == party.members) {
            (party.reviewed, party.surveyed) = (grid.revision(), grid.revision());
        }
    }

    /// Sends on those who were going alone, and only as far as the ground reached, when more is loaded.
    fn push_frontier(&self, agents: &mut Agents) {
        for (slot, last) in (0..).map(Slot).zip(&self.last) {
            let Some((Given { order, .. }, assignment)) = last.as_ref().zip(agents[slot].assignment()) else {
                continue;
            };
            let falls_short = assignment.reach() == Reach::Short && assignment.place().is_none();
            if falls_short
                && order.kind == Kind::Go
                && order.query.makes_do()
                && agents[slot].search_purpose().is_none()
            {
                agents.search_for(slot, Purpose::Shortcut);
            }
        }
    }
}
