//! Everything that is known about the agents on one grid, apart from how they move.

use super::{
    agent::{Agent, Purpose},
    assignment::{Assignment, Place},
    clock::Clock,
    effect::Effect,
    evacuees::Evacuees,
    link_files::LinkFiles,
    report::{Bump, Bumps, Entries, Notice},
    reserved_goals::ReservedGoals,
    right_of_way::Footing,
    second_looks::SecondLooks,
    slots::{PerAgent, Slot, Slots, WalkerId},
    targets::Targets,
    traits::{Girth, Traits},
    wanderers::Wanderers,
};
use crate::{
    Grid, PathError, Reach, Revision,
    prefetch::prefetch,
    space::{Cell, Cost, Hop, Lattice},
};
use glam::Vec2;
use std::{
    collections::BTreeMap,
    ops::{Index, IndexMut},
    time::Duration,
};

/// One asking for a route. It is void once its agent holds another.
#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Ticket {
    pub(crate) slot: Slot,
    pub(crate) number: u64,
}

#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Agents {
    lattice: Lattice,
    /// The grid as of the last tick.
    revision: Revision,
    clock: Clock,
    slots: Slots,
    agents: PerAgent<Agent>,
    /// The order that each idle agent rests from, if it carried that out.
    fulfilled: PerAgent<Option<Box<Assignment>>>,
    /// The grid that each corridor was last checked against.
    validated: PerAgent<Revision>,
    reserved_goals: ReservedGoals,
    targets: Targets,
    wanderers: Wanderers,
    evacuees: Evacuees,
    second_looks: SecondLooks,
    /// What agents that were restored in a link have waited out, until they have their routes.
    link_waits: BTreeMap<Slot, Cost>,
    link_files: LinkFiles,
    /// The first wall on the route of each agent that is to break one.
    breaches: BTreeMap<Slot, Cell>,
    tickets_issued: u64,
    /// The searches that the planner has yet to hear of.
    new_searches: Vec<Ticket>,
    without_routes: Vec<Ticket>,
    notices: Vec<(WalkerId, Notice)>,
    /// What motors have asked for, in order.
    effects: Vec<(Slot, Effect)>,
    /// Those whose footings have changed since they were last reported.
    new_footings: Vec<Slot>,
    entries: Entries,
    bumps: Bumps,
}

impl Agents {
    pub(crate) fn new(grid: &Grid) -> Self {
        Self {
            lattice: *grid.lattice(),
            revision: grid.revision(),
            clock: Clock::default(),
            slots: Slots::default(),
            agents: PerAgent::default(),
            fulfilled: PerAgent::default(),
            validated: PerAgent::default(),
            reserved_goals: ReservedGoals::new(grid.size()),
            targets: Targets::default(),
            wanderers: Wanderers::default(),
            evacuees: Evacuees::default(),
            second_looks: SecondLooks::default(),
            link_waits: BTreeMap::new(),
            breaches: BTreeMap::new(),
            link_files: LinkFiles::default(),
            tickets_issued: 0,
            new_searches: Vec::new(),
            without_routes: Vec::new(),
            notices: Vec::new(),
            effects: Vec::new(),
            new_footings: Vec::new(),
            entries: Entries::Told,
            bumps: Bumps::Untold,
        }
    }

    /// Moves the clock on, and returns the grid's revision as of the tick before.
    pub(crate) fn begin_tick(&mut self, grid: &Grid, delta: Duration) -> Revision {
        self.clock.advance(delta);
        self.follow_lattice(grid);
        self.slots.recycle();
        self.targets.note_motion(&self.clock);
        std::mem::replace(&mut self.revision, grid.revision())
    }

    pub(crate) fn breaches(&self) -> &BTreeMap<Slot, Cell> {
        &self.breaches
    }

    pub(crate) fn breaches_mut(&mut self) -> &mut BTreeMap<Slot, Cell> {
        &mut self.breaches
    }

    /// The legal moves can change at any moment.
    pub(crate) fn follow_lattice(&mut self, grid: &Grid) {
        self.lattice = *grid.lattice();
    }

    #[inline]
    pub(crate) fn lattice(&self) -> &Lattice {
        &self.lattice
    }

    #[inline]
    pub(crate) fn revision(&self) -> Revision {
        self.revision
    }

    #[inline]
    pub(crate) fn clock(&self) -> &Clock {
        &self.clock
    }

    pub(crate) fn cell_under(&self, position: Vec2) -> Result<Cell, PathError> {
        if !position.is_finite() {
            return Err(PathError::NonFinitePoint);
        }
        self.lattice.cell_at_axes(self.lattice.tiling.nearest_axes(position)).ok_or(PathError::StartOutside)
    }

    pub(crate) fn add(&mut self, cell: Cell, traits: Traits) -> Slot {
        let slot = self.slots.take();
        self.agents.put(slot, Agent::new(cell, traits));
        self.fulfilled.put(slot, None);
        self.validated.put(slot, self.revision);
        self.reserved_goals.add(slot, cell);
        slot
    }

    /// Leaves an idle ghost behind, which drops out of every list by itself.
    pub(crate) fn remove(&mut self, slot: Slot) {
        self.set_reserved_goal(slot, None);
        self.end_standing_order(slot);
        self.link_waits.remove(&slot);
        self.evacuees.by_slot.remove(&slot);
        self.evacuees.strays.remove(&slot);
        self.breaches.remove(&slot);
        self[slot] = Agent::new(self[slot].cell(), Traits::new(0.0));
        self.slots.vacate(slot);
    }

    pub(crate) fn set_link_wait(&mut self, slot: Slot, waited: Cost) {
        self.link_waits.insert(slot, waited);
    }

    pub(crate) fn link_wait(&self, slot: Slot) -> Cost {
        self.link_waits.get(&slot).copied().unwrap_or_else(|| self[slot].corridor().link_wait())
    }

    pub(crate) fn take_link_wait(&mut self, slot: Slot) -> Option<Cost> {
        self.link_waits.remove(&slot)
    }

    /// The solid agents inside a link, the foremost first.
    pub(crate) fn inside_link(&self, hop: Hop) -> impl Iterator<Item = Slot> {
        self.link_files.inside(&self.agents, [hop.from, hop.to])
    }

    /// The solid agent that has come to the end of a link, and waits for this cell.
    pub(crate) fn emerging_on(&self, exit: Cell) -> Option<Slot> {
        self.link_files.emerging_on(&self.agents, exit)
    }

    pub(super) fn link_files_mut(&mut self) -> &mut LinkFiles {
        &mut self.link_files
    }

    pub(super) fn strays_in_links(&mut self) -> Vec<Slot> {
        self.link_files.prune(&self.agents)
    }

    /// Starts to fetch an agent and its id.
    #[inline(always)]
    pub(crate) fn prefetch(&self, slot: Slot) {
        prefetch(&self[slot]);
        self.slots.prefetch_id(slot);
    }

    #[inline]
    pub(crate) fn id(&self, slot: Slot) -> WalkerId {
        self.slots.id(slot)
    }

    #[inline]
    pub(crate) fn find(&self, id: WalkerId) -> Option<Slot> {
        self.slots.find(id)
    }

    /// Whether a slot has an agent, and not what a removed one left behind.
    pub(crate) fn is_present(&self, slot: Slot) -> bool {
        self.slots.is_in_use(slot)
    }

    /// How many slots there are, vacant ones included.
    pub(crate) fn slot_count(&self) -> usize {
        self.agents.len()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (Slot, &Agent)> {
        self.agents.iter()
    }

    pub(crate) fn fulfilled(&self, slot: Slot) -> Option<&Assignment> {
        self.fulfilled[slot].as_deref()
    }

    pub(crate) fn set_fulfilled(&mut self, slot: Slot, assignment: Option<Box<Assignment>>) {
        self.fulfilled[slot] = assignment;
    }

    /// The order that an agent is carrying out, or rests from.
    pub(crate) fn latest_assignment(&self, slot: Slot) -> Option<&Assignment> {
        self[slot].assignment().or(self.fulfilled(slot))
    }

    /// The grid that an agent's corridor was last checked against.
    #[inline]
    pub(crate) fn validated(&self, slot: Slot) -> Revision {
        self.validated[slot]
    }

    pub(crate) fn set_validated(&mut self, slot: Slot, revision: Revision) {
        self.validated[slot] = revision;
    }

    /// Whether the grid may have steps between two walls where an agent's round body does not fit.
    #[inline]
    pub(crate) fn must_not_squeeze(&self, slot: Slot) -> bool {
        match self[slot].girth() {
            Girth::Nil => false,
            girth if self.lattice.tiling.is_hex() => girth == Girth::Stout,
            _ => self.lattice.has_squeezes(),
        }
    }

    #[inline]
    pub(crate) fn reserved_goals(&self) -> &ReservedGoals {
        &self.reserved_goals
    }

    /// Only a solid agent has a reserved goal, and none that others may pass through.
    pub(crate) fn set_reserved_goal(&mut self, slot: Slot, reserved_goal: Option<Cell>) {
        let agent = &self.agents[slot];
        self.reserved_goals.set(
            slot,
            reserved_goal.filter(|_| agent.needs_reserved_goal()).map(|reserved_goal| (reserved_goal, agent.extent())),
        );
    }

    pub(crate) fn set_rally_point(&mut self, slot: Slot, cell: Cell) {
        self.reserved_goals.set_rally_point(slot, cell);
    }

    /// Whether an agent that rested on this cell would be on another's reserved goal.
    pub(crate) fn is_reserved_by_other(&self, slot: Slot, cell: Cell) -> bool {
        let mut under = self[slot].extent().cells(cell, self.lattice.size);
        self[slot].needs_reserved_goal()
            && under.any(|cell| self.reserved_goals.owner(cell).is_some_and(|owner| owner != slot))
    }

    /// Gives an agent a place of its own instead of its goal.
    pub(crate) fn promise_place(&mut self, slot: Slot, cell: Cell, rally_point: Cell, reach: Reach) {
        self.set_reserved_goal(slot, Some(cell));
        self.set_rally_point(slot, rally_point);
        if let Some(assignment) = self[slot].assignment_mut() {
            assignment.set_place(Some(Place { cell, point: None, reach }));
        }
    }

    /// Promises a place, with the point in it on which an agent that moves freely is to stop.
    pub(crate) fn promise(&mut self, slot: Slot, place: Place, rally_point: Cell) {
        self.promise_place(slot, place.cell, rally_point, place.reach);

        if let Some(assignment) = self[slot].assignment_mut() {
            assignment.set_place(Some(place));
        }
    }

    /// Moves an agent's reserved goal, and with it any place that it was promised.
    pub(crate) fn move_reserved_goal(&mut self, slot: Slot, reserved_goal: Option<Cell>) {
        self.set_reserved_goal(slot, reserved_goal);
        if let Some(assignment) = self[slot].assignment_mut()
            && let Some((place, cell)) = assignment.place().zip(reserved_goal)
        {
            assignment.set_place(Some(Place { cell, point: None, ..place }));
        }
    }

    /// Whether an agent that another holds up is in a queue behind it, and so may count that one's progress as its own.
    /// That is so whatever their teams, unless the other is there because of it.
    pub(crate) fn queues_behind(&self, slot: Slot, other: Slot) -> bool {
        let theirs = &self[other];
        theirs.has_order()
            && theirs.is_planned()
            && !theirs.is_frozen()
            && (theirs.makes_way_for(&self[slot]) || self.leader_of(other) != Some(slot))
    }

    /// The agent that this one catches or follows.
    #[inline]
    pub(crate) fn leader_of(&self, slot: Slot) -> Option<Slot> {
        self.find(self.targets.leader_of(slot)?)
    }

    pub(crate) fn targets(&self) -> &Targets {
        &self.targets
    }

    pub(crate) fn targets_mut(&mut self) -> &mut Targets {
        &mut self.targets
    }

    pub(crate) fn wanderers(&self) -> &Wanderers {
        &self.wanderers
    }

    pub(crate) fn wanderers_mut(&mut self) -> &mut Wanderers {
        &mut self.wanderers
    }

    /// Whether an agent has an order that outlasts its routes.
    pub(crate) fn has_standing_order(&self, slot: Slot) -> bool {
        self.targets.is_pursuing(slot) || self.wanderers.has(slot)
    }

    pub(crate) fn end_standing_order(&mut self, slot: Slot) {
        self.targets.stop_pursuing(slot);
        self.wanderers.remove(slot);
        self.set_footing(slot, Footing::OutOfRange);
    }

    /// Returns whether that is news.
    pub(crate) fn set_footing(&mut self, slot: Slot, footing: Footing) -> bool {
        let is_news = self[slot].footing() != footing;
        self[slot].set_footing(footing);
        self.new_footings.extend(is_news.then_some(slot));
        is_news
    }

    pub(crate) fn take_new_footings(&mut self) -> Vec<Slot> {
        let mut slots = std::mem::take(&mut self.new_footings);
        slots.retain(|&slot| self.is_present(slot));
        slots
    }

    #[inline]
    pub(crate) fn evacuees(&self) -> &Evacuees {
        &self.evacuees
    }

    pub(crate) fn evacuees_mut(&mut self) -> &mut Evacuees {
        &mut self.evacuees
    }

    pub(crate) fn second_looks_mut(&mut self) -> &mut SecondLooks {
        &mut self.second_looks
    }

    /// Voids the agent's last ticket.
    pub(crate) fn issue_ticket(&mut self, slot: Slot, purpose: Purpose) -> Ticket {
        self.tickets_issued += 1;
        self.agents[slot].await_search(self.tickets_issued, purpose);
        let ticket = Ticket { slot, number: self.tickets_issued };
        let may_guess = !self[slot].is_planned() && self[slot].assignment().is_none_or(Assignment::takes_shortcuts);
        self.without_routes.extend(may_guess.then_some(ticket));
        ticket
    }

    /// The number of the latest ticket.
    pub(crate) fn tickets_issued(&self) -> u64 {
        self.tickets_issued
    }

    /// The tickets issued since the last call to agents that had no corridor to walk meanwhile.
    pub(crate) fn take_those_without_routes(&mut self) -> impl Iterator<Item = Ticket> + use<> {
        std::mem::take(&mut self.without_routes).into_iter()
    }

    pub(crate) fn is_valid(&self, ticket: Ticket) -> bool {
        self[ticket.slot].awaits_search(ticket.number)
    }

    /// Starts a search, in place of any that the agent is waiting for.
    pub(crate) fn ask_for_route(&mut self, slot: Slot) {
        self.search_for(slot, Purpose::Route);
    }

    pub(crate) fn search_for(&mut self, slot: Slot, purpose: Purpose) {
        let ticket = self.issue_ticket(slot, purpose);
        self.new_searches.push(ticket);
    }

    pub(crate) fn ask_for_route_unless_searching(&mut self, slot: Slot) {
        if !self[slot].is_searching() {
            self.ask_for_route(slot);
        }
    }

    pub(crate) fn take_new_searches(&mut self) -> impl Iterator<Item = Ticket> + use<> {
        std::mem::take(&mut self.new_searches).into_iter()
    }

    #[inline]
    pub(crate) fn notify(&mut self, slot: Slot, notice: Notice) {
        let is_told = match notice {
            Notice::Entered(_) => self.entries == Entries::Told,
            // Strolls are no news, and a game would pay for each.
            Notice::Routed(_) | Notice::Arrived(..) => !self.wanderers.has(slot),
            _ => true,
        };
        if is_told {
            self.notices.push((self.id(slot), notice));
        }
    }

    #[inline]
    pub(crate) fn entries(&self) -> Entries {
        self.entries
    }

    pub(crate) fn set_entries(&mut self, entries: Entries) {
        self.entries = entries;
    }

    pub(crate) fn bumps(&self) -> Bumps {
        self.bumps
    }

    pub(crate) fn set_bumps(&mut self, bumps: Bumps) {
        self.bumps = bumps;
    }

    /// `None` is a wall.
    pub(crate) fn notify_of_bump(&mut self, slot: Slot, other: Option<Slot>) {
        if self.bumps == Bumps::Told {
            self.notify(slot, Notice::Bumped(other.map_or(Bump::Wall, |other| Bump::Walker(self.id(other)))));
        }
    }

    pub(crate) fn take_notices(&mut self) -> Vec<(WalkerId, Notice)> {
        std::mem::take(&mut self.notices)
    }

    pub(super) fn push_effect(&mut self, slot: Slot, effect: Effect) {
        self.effects.push((slot, effect));
    }

    pub(crate) fn take_effects(&mut self) -> Vec<(Slot, Effect)> {
        std::mem::take(&mut self.effects)
    }
}

impl Index<Slot> for Agents {
    type Output = Agent;

    #[inline]
    fn index(&self, slot: Slot) -> &Agent {
        &self.agents[slot]
    }
}

impl IndexMut<Slot> for Agents {
    #[inline]
    fn index_mut(&mut self, slot: Slot) -> &mut Agent {
        &mut self.agents[slot]
    }
}
