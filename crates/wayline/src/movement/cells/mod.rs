//! Movement from cell to cell, in which solid agents take turns and never overlap.
//!
//! The state is in small parts, each with an invariant of its own: `stepper`, `occupancy`, `progress`, `waiting`,
//! `rounds` and `sightings`. The rules are functions over a [`Board`], which holds those and the agents.

mod advance;
mod any_angle;
mod board;
mod coasting;
mod inspection;
mod mid_step;
mod motion;
mod occupancy;
mod parts;
mod patience;
mod placing;
mod progress;
mod resting;
mod round_bodies;
mod rounds;
mod sightings;
mod stepper;
mod stepping;
mod traffic;
mod tuning;
mod waiting;
mod walker;

use super::{
    discs::Discs,
    encounters::{Appeal, Walkers},
};
use crate::{
    Grid, PathError, Profile, Revision,
    agents::{Agents, Body, Movement, Slot, Stride, Traits, WalkerId, WalkerState, lifecycle},
    space::Cell,
};
use board::Board;
use glam::{UVec2, Vec2};
use inspection::Inspection;
use parts::Parts;
use placing::Placing;
use rounds::Readiness;
use traffic::Traffic;
use tuning::BATCH;

pub(super) struct CellMovement {
    parts: Parts,
    placing: Placing,
    inspection: Inspection,
    traffic: Traffic,
}

impl CellMovement {
    pub(super) fn new(size: UVec2) -> Self {
        Self {
            parts: Parts::new(size),
            placing: Placing::default(),
            inspection: Inspection::default(),
            traffic: Traffic::default(),
        }
    }

    pub(super) fn seam(&self) -> &impl Movement {
        &self.parts
    }

    pub(super) fn walkers(&self) -> &impl Walkers {
        &self.parts
    }

    pub(super) fn seam_mut(&mut self) -> &mut impl Movement {
        &mut self.parts
    }

    /// Takes on a new agent, which is at a point in its cell.
    pub(super) fn add(&mut self, agents: &mut Agents, discs: &Discs, slot: Slot, position: Vec2) {
        self.parts.reset(slot, agents.revision());
        self.parts.rounds.add(slot);
        let cell = agents[slot].cell();
        self.placing.put(&mut Board { agents, discs, parts: &mut self.parts }, slot, position, cell);
    }

    pub(super) fn remove(&mut self, agents: &mut Agents, discs: &Discs, slot: Slot) {
        placing::lift(&mut Board { agents, discs, parts: &mut self.parts }, slot);
        self.parts.reset(slot, agents.revision());
    }

    /// Lets go of an agent that will move in another way.
    pub(super) fn dismiss(&mut self, agents: &mut Agents, discs: &Discs, slot: Slot) {
        self.remove(agents, discs, slot);
        self.parts.rounds.dismiss(slot);
    }

    pub(super) fn teleport(
        &mut self,
        agents: &mut Agents,
        discs: &Discs,
        slot: Slot,
        middle: Vec2,
    ) -> Result<(), PathError> {
        let position = middle - agents[slot].extent().shift();
        let cell = agents.cell_under(position)?;
        self.placing.put(&mut Board { agents, discs, parts: &mut self.parts }, slot, position, cell);
        Ok(())
    }

    /// Has an agent that was set down between two centres go on to the one ahead, though the other may be nearer.
    pub(super) fn carry_on(&mut self, agents: &mut Agents, discs: &Discs, grid: &Grid, slot: Slot, velocity: Vec2) {
        let board = &mut Board { agents, discs, parts: &mut self.parts };
        if let Some((position, cell)) = mid_step::cell_ahead(board, grid, slot, velocity) {
            self.placing.put(board, slot, position, cell);
        }
    }

    /// Has an agent glide from a point to a cell that is free, whoever is between.
    pub(super) fn send_through(&mut self, agents: &mut Agents, discs: &Discs, slot: Slot, position: Vec2, cell: Cell) {
        self.placing.put(&mut Board { agents, discs, parts: &mut self.parts }, slot, position, cell);
    }

    /// The solid agents that stand and cannot take their next steps, each with the one in its way.
    pub(super) fn hold_ups(&mut self, agents: &mut Agents, discs: &Discs) -> Vec<(Slot, Option<Slot>)> {
        let board = Board { agents, discs, parts: &mut self.parts };
        let held = board.parts.rounds.busy().iter().filter(|&&slot| {
            let agent = &board.agents[slot];
            !agent.is_steered()
                && agent.is_solid()
                && agent.has_order()
                && board.is_standing(slot)
                && board.parts.waiting[slot].is_held_up()
        });
        let hold_up = |&slot: &Slot| {
            let (dir, next) = board.next_step(slot)?;
            Some((slot, Some(board.blocker(board.agents[slot].cell(), dir, next).filter(|&other| other != slot)?)))
        };
        held.filter_map(hold_up).collect()
    }

    /// The agent's middle stays where it is.
    pub(super) fn set_profile(&mut self, agents: &mut Agents, discs: &Discs, slot: Slot, profile: &Profile) {
        let board = &mut Board { agents, discs, parts: &mut self.parts };
        placing::lift(board, slot);
        let walker = board.walker(slot);
        let position = walker.position(board.lattice()) + walker.extent().shift() - profile.extent.shift();
        let cell = board.agents.cell_under(position).unwrap_or(walker.cell());
        board.agents[slot].set_profile(profile);
        self.placing.put(board, slot, position, cell);
    }

    pub(super) fn set_traits(&mut self, agents: &mut Agents, discs: &Discs, slot: Slot, traits: Traits) {
        let old = *agents[slot].traits();
        if old == traits {
            return;
        }
        self.parts.rouse(agents, slot);
        agents[slot].set_traits(traits);
        self.parts.steppers[slot].change_speed(&old, &traits, agents.clock().delta());
        let board = &mut Board { agents, discs, parts: &mut self.parts };
        match (old.body(), traits.body()) {
            (Body::Ghost, Body::Solid | Body::Firm) => self.placing.put_down_here(board, slot),
            (Body::Solid | Body::Firm, Body::Ghost) => {
                placing::lift(board, slot);
                if !board.agents[slot].has_order() {
                    lifecycle::rest(board.agents, board.parts, slot);
                }
            }
            _ => {}
        }
    }

    /// Takes in the edits since the last tick, and places newcomers. Returns how many agents have routes to follow.
    pub(super) fn begin_tick(&mut self, agents: &mut Agents, discs: &Discs, grid: &Grid, last_tick: Revision) -> usize {
        self.parts.rounds.strike_dismissed();
        self.parts.rounds.begin_tick();
        let board = &mut Board { agents, discs, parts: &mut self.parts };
        if last_tick != grid.revision() {
            self.inspection.note_edits(board, &mut self.placing, grid, last_tick);
        }
        board.parts.occupancy.expire_reservations(board.agents.clock().now());
        self.placing.place_newcomers(board, grid);
        let walking = call_roll(board);
        self.traffic.begin_tick(board);
        self.inspection.check_corridors(board, grid);
        walking
    }

    /// Heeds the appeals of round bodies, and returns its own.
    pub(super) fn decide(
        &mut self,
        agents: &mut Agents,
        discs: &Discs,
        grid: &Grid,
        appeals: Vec<Appeal>,
    ) -> Vec<Appeal> {
        self.parts.rounds.strike_dismissed();
        let board = &mut Board { agents, discs, parts: &mut self.parts };
        for appeal in appeals {
            self.traffic.make_way(board, grid, &appeal);
        }
        self.traffic.decide(board, grid);
        std::mem::take(&mut self.parts.appeals)
    }

    /// Returns how many agents coasted.
    pub(super) fn advance(
        &mut self,
        agents: &mut Agents,
        discs: &Discs,
        changes: &mut Vec<(WalkerId, WalkerState)>,
    ) -> usize {
        self.parts.rounds.strike_dismissed();
        let coasted = self.about_to_coast();
        advance::advance(&mut Board { agents, discs, parts: &mut self.parts }, changes);
        coasted
    }

    fn about_to_coast(&self) -> usize {
        if self.parts.rounds.count_in_tick() == 0 { self.parts.rounds.coasting() } else { 0 }
    }

    pub(super) fn coasting(&self) -> impl Iterator<Item = Slot> {
        self.parts.rounds.busy().iter().copied().filter(|&slot| self.parts.rounds.coast_left(slot).is_some())
    }

    /// The states of those that coasted through this tick, rather than begin to in it.
    pub(super) fn coasted(&self, agents: &Agents) -> impl Iterator<Item = (WalkerId, WalkerState)> {
        let Self { parts, .. } = self;
        let coasted = self.coasting().filter(|&slot| !parts.rounds.is_of_this_tick(parts.steppers[slot].advanced_in()));
        coasted.map(|slot| (agents.id(slot), parts.state(agents, slot)))
    }

    #[inline]
    pub(super) fn stride(&self) -> Stride {
        self.parts.rounds.stride()
    }

    pub(super) fn end_coasting(&mut self, agents: &mut Agents) {
        self.coasting().collect::<Vec<_>>().into_iter().for_each(|slot| self.parts.rouse(agents, slot));
    }

    /// The cell that an agent stands on or is stepping to.
    pub(super) fn next_cell(&self, agents: &Agents, slot: Slot) -> Cell {
        let (lattice, own) = (agents.lattice(), agents[slot].cell());
        self.parts.walker(agents, slot).coast(lattice).map_or(own, |coast| {
            (0..coast.progress(lattice, self.stride()).0).fold(own, |cell, _| lattice.step(cell, coast.dir))
        })
    }

    pub(super) fn has_time_left(&self) -> bool {
        self.parts.rounds.has_running() || self.about_to_coast() > 0
    }

    pub(super) fn occupant(&self, cell: Cell) -> Option<Slot> {
        self.parts.occupancy.occupant(cell)
    }

    /// The cells that an agent covers, at either end of any step that it is taking.
    pub(super) fn cells_of(&self, agents: &Agents, slot: Slot) -> impl Iterator<Item = Cell> + use<> {
        self.parts.walker(agents, slot).cells(agents.lattice().size)
    }
}

/// Gives its time for this tick to each busy agent that does not coast through it. Returns how many have routes to
/// follow.
fn call_roll(board: &mut Board) -> usize {
    let mut walking = 0;
    for batch in board.parts.rounds.call_roll(board.agents.clock()).chunks(BATCH) {
        batch.iter().for_each(|&slot| board.parts.touch(board.agents, slot));
        for &slot in batch {
            board.parts.end_coasting(board.agents, slot);
            let agent = &board.agents[slot];
            if agent.is_solid() && agent.is_frozen() {
                board.parts.progress[slot].note_disturbed(board.agents.clock());
            }
            board.parts.steppers[slot].renew_allowance(agent.traits(), board.agents.clock().delta());
            let readiness = match board.is_standing(slot) {
                _ if board.walker(slot).is_idle() => Readiness::Idle,
                _ if coasting::waits_out_tick(board, slot) => Readiness::Held,
                true => Readiness::Standing,
                false => Readiness::Moving,
            };
            walking += usize::from(readiness != Readiness::Idle && agent.is_planned());
            board.parts.rounds.answer(slot, readiness);
        }
    }
    board.parts.rounds.strike_dismissed();
    walking + board.parts.rounds.coasting()
}
