//! Moves agents along the steps that they have begun.
//!
//! Invariant: a solid agent that enters a cell is never further through its step than the one that leaves the cell,
//! and does not start until the other has gone if their steps meet at less than a right angle. Steps that share no
//! cell do not cross. So centres stay 1/√2 of a cell apart.

use super::{
    board::Board,
    coasting,
    motion::{Motion, Step, StepPhase},
    rounds::Readiness,
    stepping,
    tuning::{BATCH, JOSTLING_ROUNDS},
};
use crate::agents::{Notice, Slot, WalkerId, WalkerState, lifecycle};

type Changes = Vec<(WalkerId, WalkerState)>;

/// What a round did with an agent.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Moved {
    No,
    Partway,
    ToCentre,
}

/// Moves each agent as far as its speed and the others allow, but not past the next cell's centre.
pub(super) fn advance(board: &mut Board, changes: &mut Changes) {
    let running = board.parts.rounds.begin_round(board.agents.clock());
    let round = board.parts.rounds.current();
    let mut file = Vec::new();
    for batch in running.chunks(BATCH) {
        touch_with_leaders(board, batch);
        for &first in batch {
            if walk_on(board, first, changes) {
                continue;
            }
            // Those in front go first.
            let mut next = Some(first);
            while let Some(slot) = next.filter(|&slot| board.parts.steppers[slot].advanced_in() != round) {
                board.parts.steppers[slot].note_advanced(round);
                file.push(slot);
                next = board.agent_in_front(slot).filter(|&front| !board.parts.steppers[front].is_coasting());
            }
            while let Some(slot) = file.pop() {
                let moved = move_agent(board, slot);
                end_round(board, slot, moved, changes);
            }
        }
    }
    rouse_neighbours(board);
}

/// Starts to fetch what moving them will read, so that the waits overlap.
fn touch_with_leaders(board: &Board, slots: &[Slot]) {
    slots.iter().for_each(|&slot| board.parts.touch(board.agents, slot));
    for step in slots.iter().filter_map(|&slot| board.parts.steppers[slot].motion().step()) {
        board.agents[step.leader].touch();
        std::hint::black_box(board.parts.steppers[step.leader].allowance());
    }
}

/// The commonest case, in short: an agent has the cell ahead to itself, and will not reach it in this tick.
#[inline]
fn walk_on(board: &mut Board, slot: Slot, changes: &mut Changes) -> bool {
    let round = board.parts.rounds.current();
    let stepper = &mut board.parts.steppers[slot];
    let Motion::Stepping(step @ Step { phase: StepPhase::Forward, .. }) = *stepper.motion() else { return false };
    if stepper.advanced_in() == round || !(1..step.length() - step.done).contains(&stepper.allowance()) {
        return false;
    }
    let travel = stepper.spend(u64::MAX);
    *stepper.motion_mut() = Motion::Stepping(Step { done: step.done + travel, ..step });
    stepper.note_advanced(round);
    stepper.note_moved(round);
    if board.agents[slot].is_solid() {
        board.parts.progress[slot].note_moving(board.agents.clock());
    }
    coasting::stop_or_coast(board, slot);
    let state = board.walker(slot).state(board.lattice());
    board.parts.steppers[slot].set_reported(Some(state.activity));
    changes.push((board.agents.id(slot), state));
    true
}

/// Lets those who wait for an agent that has just stopped choose in the same round as it does.
fn rouse_neighbours(board: &mut Board) {
    for at in 0..board.parts.rounds.standing().len() {
        let stopped = &board.agents[board.parts.rounds.standing()[at]];
        if !stopped.is_solid() {
            continue;
        }
        let cell = stopped.cell();
        for dir in board.lattice().dirs {
            if let Some(slot) = board.lattice().neighbour(cell, dir).and_then(|cell| board.claimant(cell))
                && board.is_standing(slot)
                && board.parts.waiting[slot].wait().is_some_and(|wait| wait.cell == cell)
            {
                board.parts.wake(board.agents, slot);
            }
        }
    }
}

/// Reports an agent, and keeps it for the next round if it may yet use its time.
#[inline]
fn end_round(board: &mut Board, slot: Slot, moved: Moved, changes: &mut Changes) {
    match moved {
        Moved::No => board.parts.steppers[slot].note_stood(&board.parts.rounds),
        _ => board.parts.steppers[slot].note_moved(board.parts.rounds.current()),
    }
    let walker = board.walker(slot);
    let rounds = &board.parts.rounds;
    let has_more = walker.stepper.allowance() > 0
        && match moved {
            Moved::ToCentre => walker.is_under_way() || walker.wants_to_walk() || walker.is_at_link(),
            _ if walker.is_standing() => false,
            _ => board.agent_in_front(slot).is_some_and(|front| rounds.is_running(front)),
        };
    let is_jostling =
        || rounds.count_in_tick() > JOSTLING_ROUNDS && walker.is_solid() && !board.parts.progress[slot].is_gaining();
    let goes_on = has_more && !is_jostling();
    let activity = walker.activity();
    let is_news = moved != Moved::No || Some(activity) != walker.stepper.reported();
    // Until its last round, only a stop on a centre is worth telling, or that what was told no longer holds.
    let tells = is_news && (!goes_on || moved == Moved::ToCentre || walker.stepper.reported().is_none());
    let readiness = if walker.is_standing() { Readiness::Standing } else { Readiness::Moving };
    board.parts.steppers[slot].set_reported((tells || !is_news).then_some(activity));
    match moved {
        _ if goes_on => board.parts.rounds.go_on(slot, readiness),
        Moved::Partway => coasting::stop_or_coast(board, slot),
        _ => board.parts.rounds.stop(slot),
    }
    if tells {
        changes.push((board.agents.id(slot), board.walker(slot).state(board.lattice())));
    }
}

#[inline]
fn move_agent(board: &mut Board, slot: Slot) -> Moved {
    let Some(&step) = board.parts.steppers[slot].motion().step() else { return glide(board, slot) };
    let front = board.agent_in_front(slot).map(|front| board.walker(front));
    let level = |front: Step| step.level_with(&front);
    let (phase, limit) = match (step.phase, front.and_then(|front| front.step())) {
        (StepPhase::Back, None) => (StepPhase::Back, 0),
        // One more than level, so that the follower is always back first.
        (StepPhase::Back, Some(front)) => (StepPhase::Back, (level(front) + 1).min(step.done)),
        (_, None) => (StepPhase::Forward, step.length()),
        (_, Some(front)) if board.lattice().alignment(step.dir, front.dir) < 0 => (StepPhase::Following, step.done),
        (_, Some(front)) => (StepPhase::Following, level(front).max(step.done)),
    };
    let is_clear = front.is_none();
    if phase == StepPhase::Following && (front.is_some_and(|front| front.is_frozen()) || board.is_out_of_patience(slot))
    {
        board.parts.mishaps.stranded.push(slot);
    }
    let travel = board.parts.steppers[slot].spend(limit.abs_diff(step.done));
    let is_back = phase == StepPhase::Back;
    let done = if is_back { step.done - travel } else { step.done + travel };
    if travel > 0 && !is_back && board.agents[slot].is_solid() {
        board.parts.progress[slot].note_moving(board.agents.clock());
    }
    if is_clear && done == limit {
        stepping::finish_step(board, slot, step);
        return Moved::ToCentre;
    }
    *board.parts.steppers[slot].motion_mut() = Motion::Stepping(Step { done, phase, ..step });
    if travel == 0 { Moved::No } else { Moved::Partway }
}

fn glide(board: &mut Board, slot: Slot) -> Moved {
    let walker = board.walker(slot);
    let (Motion::Gliding(glide), true) = (walker.stepper.motion(), walker.is_under_way()) else { return Moved::No };
    let (to, length) = glide.leg(board.lattice());
    let left = length - glide.done;
    let stepper = &mut board.parts.steppers[slot];
    let travel = stepper.spend(left);
    if travel > 0 {
        board.parts.progress[slot].renew_patience(board.agents.clock());
    }
    let Motion::Gliding(glide) = stepper.motion_mut() else { return Moved::No };
    glide.done += travel;
    if travel < left {
        return if travel == 0 { Moved::No } else { Moved::Partway };
    }
    if let Some((cell, shortcut)) = glide.way.pop().zip(glide.shortcut.as_mut()) {
        shortcut.entered = cell;
        board.agents.notify(slot, Notice::Entered(cell.xy()));
    }
    glide.from = to;
    // A glide that has begun stays under way.
    glide.done = 1;
    if glide.way.is_empty() {
        *stepper.motion_mut() = Motion::Standing;
        lifecycle::arrive_if_there(board.agents, board.parts, slot);
    }
    Moved::ToCentre
}
