//! Undoes *knots*: agents in aisles that pushing gets nowhere. They stand still while a joint search finds moves for
//! all of them, and then make those moves at their own speeds, entering each cell in the order that was planned.
//!
//! Invariant: while a knot lasts its cells are reserved and its members choose nothing. It ends when its moves are
//! made, when its effort is spent, or as soon as anything disturbs it.

mod site;

use super::aisle;
use crate::movement::joint::{JointSearch, Move};
use crate::{
    Grid, Work,
    agents::{Corridor, Slot, lifecycle},
    movement::cells::{
        board::Board,
        stepping,
        tuning::{KNOT_BUDGET, KNOT_SIZES, LONGEST_WAIT_STEPS, PUSHER_WAY, longest_solution},
    },
    space::{Cell, CellMap, Cost},
};
use site::Site;
use std::{collections::VecDeque, task::Poll, time::Duration};

#[derive(Default)]
pub(super) struct Knots {
    knots: Vec<Knot>,
    /// What is left in this tick.
    budget: Work,
}

struct Knot {
    site: Site,
    /// Where each member should be.
    cells: Vec<Cell>,
    stage: Stage,
}

enum Stage {
    Searching { search: Box<JointSearch>, effort: Work },
    Moving(Schedule),
}

struct Schedule {
    /// For each member, the cells that it has yet to enter; and for each cell, the members.
    ways: Vec<VecDeque<Cell>>,
    entrants: CellMap<VecDeque<usize>>,
    moved_at: Duration,
}

impl Knots {
    pub(super) fn begin_tick(&mut self, board: &mut Board) {
        self.budget = KNOT_BUDGET;
        for members in self.knots.iter().map(|knot| &knot.site.members) {
            // An order ties only so many knots for each gain, so the queue behind may wait for them all.
            let is_for_order = board.agents[members[0]].has_order();
            for &slot in members {
                let progress = &mut board.parts.progress[slot];
                if is_for_order {
                    progress.renew_patience(board.agents.clock());
                } else {
                    progress.note_disturbed(board.agents.clock());
                }
                board.parts.wake(board.agents, slot);
            }
        }
    }

    /// Makes a knot of a stuck agent and those round it, if it is by an aisle and has not tried too often. Returns
    /// whether it did.
    pub(super) fn tie(&mut self, board: &mut Board, grid: &Grid, lead: Slot) -> bool {
        let agent = &board.agents[lead];
        let ground = grid.ground_for(agent.profile());
        let Some(size) = KNOT_SIZES.get(board.parts.progress[lead].knots()) else { return false };
        let mut near = agent.steps(&ground.lattice).take(PUSHER_WAY).map(|(_, cell)| cell).chain([agent.cell()]);
        if agent.is_large()
            || self.budget.is_spent()
            || !ground.is_open(agent.cell())
            || board.parts.occupancy.holder(agent.cell()).is_some()
            || !near.any(|cell| aisle::is_aisle(ground, cell))
        {
            return false;
        }
        board.parts.progress[lead].note_knot();
        let site = Site::round(board, grid, lead, size);
        self.budget.spend(Work((site.cells.len() * (4 + site.members.len() / 2)) as u64));
        if site.members.len() < 2 || site.members[0] != lead {
            return false;
        }
        let search = Box::new(JointSearch::new(site.puzzle(board, grid)));
        board.parts.occupancy.reserve(lead, &site.cells, Duration::MAX);
        for &slot in &site.members {
            board.parts.waiting[slot].join_knot();
            if slot != lead {
                board.parts.progress[slot].note_knot();
            }
        }
        let cells = site.members.iter().map(|&slot| board.agents[slot].cell()).collect();
        self.knots.push(Knot { site, cells, stage: Stage::Searching { search, effort: size.effort } });
        true
    }

    /// Searches on, and begins every move whose turn has come.
    pub(super) fn decide(&mut self, board: &mut Board, grid: &Grid) {
        self.knots.retain_mut(|knot| {
            let lasts = knot.is_intact(board) && knot.go_on(board, grid, &mut self.budget);
            if !lasts {
                knot.release(board);
            }
            lasts
        });
    }
}

impl Knot {
    fn is_intact(&self, board: &Board) -> bool {
        self.site.members.iter().zip(&self.cells).all(|(&slot, &cell)| {
            let agent = &board.agents[slot];
            board.parts.waiting[slot].is_in_knot() && agent.cell() == cell && agent.is_solid() && !agent.is_frozen()
        })
    }

    /// Returns whether there is more to do.
    fn go_on(&mut self, board: &mut Board, grid: &Grid, budget: &mut Work) -> bool {
        if let Stage::Searching { search, effort } = &mut self.stage {
            let before = *budget;
            let answer = search.run(budget);
            effort.spend(Work(before.0 - budget.0));
            match answer {
                Poll::Pending => return !effort.is_spent(),
                Poll::Ready(Some(moves)) if moves.len() > longest_solution(self.cells.len(), self.site.cells.len()) => {
                    return false;
                }
                Poll::Ready(Some(moves)) => self.stage = Stage::Moving(self.schedule(board, &moves)),
                Poll::Ready(None) => {
                    self.concede(board);
                    return false;
                }
            }
        }
        let Stage::Moving(schedule) = &mut self.stage else { return false };
        schedule.begin_moves(board, grid, &self.site.members, &mut self.cells)
    }

    fn schedule(&self, board: &mut Board, moves: &[Move]) -> Schedule {
        let mut ways = vec![VecDeque::new(); self.cells.len()];
        let mut entrants = CellMap::<VecDeque<usize>>::default();
        let mut used = self.cells.clone();
        for step in moves {
            let cell = self.site.cells[step.to.index()];
            ways[step.agent].push_back(cell);
            entrants.entry(cell).or_default().push_back(step.agent);
            used.push(cell);
        }
        board.parts.occupancy.cancel_reservations(self.site.members[0]);
        board.parts.occupancy.reserve(self.site.members[0], &used, Duration::MAX);
        Schedule { ways, entrants, moved_at: board.agents.clock().now() }
    }

    /// Where not all can have their way, the last in priority gives up pushing, so that the others can.
    fn concede(&self, board: &mut Board) {
        let members = self.site.members.iter().copied().filter(|&slot| !board.parts.progress[slot].has_conceded());
        let last = members.max_by_key(|&slot| (!board.agents[slot].has_order(), board.priority(slot)));
        if let Some(slot) = last.filter(|_| self.site.is_enclosed) {
            board.parts.progress[slot].concede();
        }
    }

    fn release(&self, board: &mut Board) {
        board.parts.occupancy.cancel_reservations(self.site.members[0]);
        for &slot in &self.site.members {
            board.parts.waiting[slot].leave_knot();
            let agent = &mut board.agents[slot];
            // It may have come to its destination by another way round.
            if agent.corridor().final_end() == Some(agent.cell()) {
                *agent.corridor_mut() = Corridor::default();
                lifecycle::arrive_if_there(board.agents, board.parts, slot);
            }
        }
    }
}

impl Schedule {
    /// Returns whether moves are left, and they are still being made.
    fn begin_moves(&mut self, board: &mut Board, grid: &Grid, members: &[Slot], cells: &mut [Cell]) -> bool {
        let now = board.agents.clock().now();
        let mut may_follow = true;
        while std::mem::take(&mut may_follow) {
            for (member, &slot) in members.iter().enumerate() {
                if self.begin_move(board, grid, member, slot) {
                    cells[member] = board.agents[slot].cell();
                    may_follow = true;
                }
            }
        }
        if members.iter().any(|&slot| !board.is_standing(slot) && board.parts.steppers[slot].is_moving()) {
            self.moved_at = now;
        }
        let longest_pause = board.agents[members[0]].time_for(Cost::STRAIGHT * LONGEST_WAIT_STEPS);
        self.ways.iter().any(|way| !way.is_empty()) && now - self.moved_at <= longest_pause
    }

    fn begin_move(&mut self, board: &mut Board, grid: &Grid, member: usize, slot: Slot) -> bool {
        let Some(&next) = self.ways[member].front().filter(|_| board.is_ready(slot)) else { return false };
        let Some(entrants) = self.entrants.get_mut(&next) else { return false };
        let agent = &board.agents[slot];
        let dir = grid.lattice().heading(agent.cell(), next);
        let may_step = entrants.front() == Some(&member)
            && grid.open_ways(agent.profile(), agent.cell()).has(dir)
            && board.blocker(agent.cell(), dir, next).is_none();
        if may_step {
            entrants.pop_front();
            self.ways[member].pop_front();
            self.moved_at = board.agents.clock().now();
            stepping::begin_step(board, grid, slot, dir);
        }
        may_step
    }
}
