//! Decides who enters which cell.
//!
//! Standing agents choose in order of priority. One whose next cell is taken looks for a way round, or else pushes
//! those of lower priority aside or backs out of an aisle to let them by. So the first in priority always gets on, and
//! every agent's turn to be the first comes.

mod aisle;
mod clearing;
mod detour;
mod giving_way;
mod knots;
mod large;
mod links;
mod parting;
mod priority_inheritance;
mod scratch;
mod swap;

use super::{
    any_angle,
    board::{Board, is_slower},
    patience,
    progress::Priority,
    resting, stepping,
    tuning::{KEPT_CLEAR, SHORTCUT_BUDGET, TRAFFIC_BUDGET},
};
use crate::{
    Grid, PathError, Work,
    agents::{Course, Gait, Slot, lifecycle},
    movement::encounters::Appeal,
    space::Dirs,
};
use detour::Look;
use knots::Knots;
use priority_inheritance::{Push, Pushed};
use scratch::Scratch;

#[derive(Default)]
pub(super) struct Traffic {
    deciders: Vec<(Priority, Slot)>,
    file: Vec<Slot>,
    scratch: Box<Scratch>,
    knots: Knots,
    /// What is left in this tick for shortcuts at any angle.
    shortcut_budget: Work,
}

impl Traffic {
    pub(super) fn begin_tick(&mut self, board: &mut Board) {
        self.knots.begin_tick(board);
        self.scratch.budget = TRAFFIC_BUDGET;
        self.shortcut_budget = SHORTCUT_BUDGET;
    }

    /// Pushes an agent off the way of a round body, and keeps the start of that way clear until the body has had its
    /// chance.
    pub(super) fn make_way(&mut self, board: &mut Board, grid: &Grid, appeal: &Appeal) {
        let agent = &board.agents[appeal.to];
        if agent.is_solid() && !agent.is_steered() && !board.parts.waiting[appeal.to].is_in_knot() {
            let near = appeal.way.iter().copied().take(KEPT_CLEAR * usize::from(board.agents[appeal.from].extent().0));
            let near: Vec<_> = near
                .filter(|&cell| board.parts.occupancy.holder(cell).is_none_or(|holder| holder == appeal.from))
                .collect();
            giving_way::reserve_briefly(board, appeal.from, &near);
            let pushers = &mut vec![appeal.from];
            giving_way::clear_off(board, grid, &[appeal.to], &appeal.way, pushers, Priority::FIRST, &mut self.scratch);
        }
    }

    /// Lets each agent that stands on a centre choose its next step.
    pub(super) fn decide(&mut self, board: &mut Board, grid: &Grid) {
        mend_mishaps(board, grid);
        touch_standing(board, grid);
        self.knots.decide(board, grid);
        for at in 0..board.parts.rounds.standing().len() {
            self.decide_or_queue(board, grid, board.parts.rounds.standing()[at]);
        }
        self.deciders.sort_unstable_by_key(|&(priority, _)| priority);
        for (_, slot) in self.deciders.drain(..) {
            let first = Some(slot).filter(|&slot| has_to_decide(board, slot));
            self.file.extend(std::iter::successors(first, |&slot| next_in_file(board, grid, slot)));
            while let Some(slot) = self.file.pop() {
                if has_to_decide(board, slot) && !(needs_knot(board, grid, slot) && self.knots.tie(board, grid, slot)) {
                    decide_for_solid(board, grid, slot, &mut self.scratch);
                }
            }
        }
    }

    /// Only solid agents that want to step must wait for their turn.
    #[inline]
    fn decide_or_queue(&mut self, board: &mut Board, grid: &Grid, slot: Slot) {
        let walker = board.walker(slot);
        if !walker.is_standing() || walker.stepper.allowance() == 0 || walker.waiting.is_in_knot() {
            return;
        }
        if !walker.wants_to_walk() {
            if walker.is_at_link() {
                links::pass_link(board, grid, slot, &mut self.scratch);
            }
        } else if !walker.is_solid() {
            decide_for_ghost(board, grid, slot, &mut self.shortcut_budget);
        } else if patience::is_hopeless(board, slot) {
            lifecycle::fail(board.agents, board.parts, slot, PathError::Blocked);
        } else {
            self.deciders.push((board.priority(slot), slot));
        }
    }
}

#[inline]
fn has_to_decide(board: &Board, slot: Slot) -> bool {
    board.is_standing(slot)
        && board.agents[slot].wants_to_walk()
        && board.current_wait(slot).is_none()
        && !board.parts.waiting[slot].is_in_knot()
}

/// Whether an agent has got nowhere for a while, or is about to push another into a trap and cannot back out instead.
#[inline]
fn needs_knot(board: &mut Board, grid: &Grid, slot: Slot) -> bool {
    !board.parts.progress[slot].has_conceded() && (patience::is_stuck(board, slot) || is_cornering(board, grid, slot))
}

#[inline]
fn is_cornering(board: &Board, grid: &Grid, slot: Slot) -> bool {
    let agent = &board.agents[slot];
    board.next_step(slot).and_then(|(_, next)| board.claimant(next)).is_some_and(|other| {
        let other = &board.agents[other];
        let ground = grid.ground_for(agent.profile());
        aisle::is_aisle(ground, agent.cell())
            && other.steps_aside_for(agent)
            && board.parts.progress[slot].knots() == 0
            && aisle::is_trap(board, ground, agent, other, 0)
            && !aisle::has_junction_behind(board, ground, agent, other.cell())
    })
}

/// The agent right ahead, if it is about to step the same way. It chooses first, or the other would dodge it for
/// nothing. In an aisle there is no dodging, and at the mouth of one, the agent behind may have to get by.
#[inline]
fn next_in_file(board: &Board, grid: &Grid, slot: Slot) -> Option<Slot> {
    let (dir, next) = board.next_step(slot)?;
    let other = board.claimant(next).filter(|&other| board.agents[other].cell() == next)?;
    let (onward, beyond) = board.next_step(other)?;
    let ground = grid.ground_for(board.agents[slot].profile());
    let is_in_file = onward == dir
        && board.parts.steppers[other].allowance() > 0
        && has_to_decide(board, other)
        && !is_slower(&board.agents[other], &board.agents[slot])
        && !aisle::is_aisle(ground, next)
        && !(aisle::is_aisle(ground, beyond)
            && aisle::is_trap(board, ground, &board.agents[slot], &board.agents[other], 1));
    is_in_file.then_some(other)
}

fn mend_mishaps(board: &mut Board, grid: &Grid) {
    while let Some(slot) = board.parts.mishaps.stranded.pop() {
        stepping::turn_back(board, grid, slot);
    }
    while let Some(slot) = board.parts.mishaps.homeless.pop() {
        if board.agents[slot].has_order() && board.agents[slot].is_planned() && !board.agents[slot].is_steered() {
            resting::settle_nearby(board, grid, slot);
        }
    }
}

/// Starts to fetch what their choices will read, so that the waits overlap.
fn touch_standing(board: &Board, grid: &Grid) {
    for &slot in board.parts.rounds.standing() {
        let walker = board.walker(slot);
        walker.touch();
        std::hint::black_box((walker.waiting.count(), board.parts.progress[slot].fruitless_steps()));
        std::hint::black_box((board.claimant(walker.cell()), grid.view.ground.exits(walker.cell())));
    }
}

#[inline]
fn decide_for_ghost(board: &mut Board, grid: &Grid, slot: Slot, budget: &mut Work) {
    let Some((dir, _)) = stepping::legal_next_step(board, grid, slot) else { return };
    let is_any_angle = board.agents[slot].traits().gait() == Gait::AnyAngle;
    if !(is_any_angle && any_angle::take_shortcut(board, grid, slot, budget)) {
        stepping::begin_step(board, grid, slot, dir);
    }
}

fn decide_for_solid(board: &mut Board, grid: &Grid, slot: Slot, scratch: &mut Scratch) {
    let ground = grid.ground_for(board.agents[slot].profile());
    board.parts.waiting[slot].end();
    if let Some(pusher) = clearing::pusher_of(board, slot) {
        return patience::wait_for(board, slot, pusher, board.inherited_priority(pusher));
    }
    if board.parts.progress[slot].has_strayed() {
        board.agents.ask_for_route_unless_searching(slot);
    }
    if board.agents[slot].course() == Course::Altered && !board.agents[slot].is_large() {
        detour::keep_lane(board, grid, slot);
    }
    let Some((dir, next)) = stepping::legal_next_step(board, grid, slot) else { return };
    parting::call_ahead(board, slot);
    if board.agents[slot].is_large() {
        return large::decide(board, grid, slot, next, scratch);
    }
    if resting::finds_destination_taken(board, slot, next) {
        return resting::settle_nearby(board, grid, slot);
    }
    if board.agents[slot].corridor().end() == Some(next)
        && board.blocker(board.agents[slot].cell(), dir, next).is_none()
    {
        // However slowly its last cell is being left, there is no better way there.
        return stepping::begin_step(board, grid, slot, dir);
    }
    let look = if aisle::faces_oncoming(board, ground, slot) {
        Look::Far
    } else if board.agents[slot].course() != Course::Displaced && board.is_clear(slot, dir, next) {
        return stepping::begin_step(board, grid, slot, dir);
    } else {
        Look::after_setbacks(board, slot)
    };
    if let Some(other) = board.claimant(next)
        && board.agents[other].makes_way_for(&board.agents[slot])
    {
        patience::share_gains(board, slot, other);
    }
    detour::look_for_detour(board, grid, slot, look, scratch);
    resting::trade_homes(board, ground, slot);
    step_push_or_wait(board, grid, slot, scratch);
}

fn step_push_or_wait(board: &mut Board, grid: &Grid, slot: Slot, scratch: &mut Scratch) {
    let Some((dir, next)) = stepping::legal_next_step(board, grid, slot) else {
        return lifecycle::arrive_if_there(board.agents, board.parts, slot);
    };
    let cell = board.agents[slot].cell();
    let Some(other) = board.blocker(cell, dir, next) else { return stepping::begin_step(board, grid, slot, dir) };
    let is_reserved = board.parts.occupancy.reserver(cell, next).is_some();
    if !is_reserved && board.walker(other).is_unyielding_to(&board.agents[slot]) {
        patience::wait_before_unyielding(board, slot, other);
    } else if is_reserved
        || board.parts.progress[slot].has_conceded()
        || !board.is_ready(other)
        || board.inherited_priority(other) < board.priority(slot)
    {
        patience::wait_for(board, slot, other, board.priority(slot));
    } else if board.agents[other].is_large() {
        clearing::make_room(
            board,
            grid,
            slot,
            &[next],
            &giving_way::way_of(board, slot),
            board.priority(slot),
            scratch,
        );
    } else if !swap::back_out_if_need_be(board, grid, slot, other, scratch) {
        let push = Push::by(board, slot, Dirs::NONE.with(dir));
        if priority_inheritance::push(board, grid, slot, other, &push, scratch) == Pushed::Never {
            patience::wait_before_unyielding(board, slot, other);
        }
    }
}
