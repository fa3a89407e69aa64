//! B* ("branch star"): a probe runs straight at the goal, and at a wall splits in two that follow it.
//!
//! It ends, because no two probes run free through one cell, and a probe on a wall stops when it comes round again
//! or another has passed the same way. A probe leaves a wall only when closer to the goal than where it hit it.

use super::{
    leg::{Entry, Leg},
    records::CellRecords,
};
use crate::{
    TraceAction, TraceStep, Work,
    best_first::{Record, Records, State, Stop, Tracer},
    space::{Cell, Cost, Dir, Dirs},
};
use rustc_hash::FxHashSet;
use std::collections::VecDeque;

/// The side on which a probe keeps the wall.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Hand {
    Left,
    Right,
}

#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Mode {
    Free,
    OnWall {
        hand: Hand,
        /// The first direction to try; the probe turns from there, away from the wall.
        feel: Dir,
        hit_distance: Cost,
    },
}

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Probes {
    running: VecDeque<(Cell, Mode)>,
    followed: FxHashSet<(Cell, usize, Hand)>,
}

impl Probes {
    /// Moves each probe a step in turn. A cell's record is `Closed` once a free probe has passed it, and its parent
    /// is the cell from which it was first entered, so the trail to the goal has no loops.
    pub(super) fn run(
        &mut self,
        leg: &Leg,
        records: &mut CellRecords,
        tracer: &mut impl Tracer,
        budget: &mut Work,
        expanded: &mut u64,
    ) -> Stop {
        let ground = &leg.view.ground;
        let lattice = &leg.view.ground.lattice;
        let goal = leg.goals[0];
        let distance = |cell| lattice.distance_between(cell, goal);
        if let Some(start) = (leg.entry == Entry::Start).then_some(leg.start) {
            self.followed.clear();
            self.running.clear();
            self.running.push_back((start, Mode::Free));
            *records.get(start.0) = Record { g: Cost::ZERO, parent: start.0, state: State::Open };
        }
        while !budget.is_spent() {
            let Some((cell, mut mode)) = self.running.pop_front() else { return Stop::Exhausted };
            budget.spend(Work(2));
            *expanded += 1;
            let here = *records.get(cell.0);
            tracer.report(|| TraceStep::new(TraceAction::Closed, cell.0, here, distance(cell)));
            if cell == goal {
                return Stop::Found(cell.0);
            }
            let exits: Dirs = ground.exits(cell).filter(|&dir| !leg.query.bars(ground, cell, dir)).collect();
            let to_goal = lattice.axes(goal) - lattice.axes(cell);
            let toward = |dirs: Dirs| dirs.min_by_key(|dir| lattice.tiling.span_squared(to_goal - dir.offset()));
            let approach = toward(exits).filter(|&dir| distance(lattice.step(cell, dir)) < distance(cell));
            if matches!(mode, Mode::OnWall { hit_distance, .. } if distance(cell) < hit_distance) {
                mode = Mode::Free;
            }
            let (dir, mode) = match (mode, approach) {
                (Mode::Free, _) if here.state == State::Closed => continue,
                (Mode::Free, approach) => {
                    records.get(cell.0).state = State::Closed;
                    let Some(dir) = approach else {
                        let feel = toward(lattice.sides()).unwrap_or(Dir::EAST);
                        let hit_distance = distance(cell);
                        let split =
                            [Hand::Left, Hand::Right].map(|hand| (cell, Mode::OnWall { hand, feel, hit_distance }));
                        self.running.extend(split);
                        continue;
                    };
                    (dir, Mode::Free)
                }
                (Mode::OnWall { hand, feel, hit_distance }, _) => {
                    let away = if hand == Hand::Left { -1 } else { 1 };
                    let sweep = |from: Dir, dirs: Dirs| {
                        (0..8).map(|turns| from.turned(turns * away)).find(|&dir| dirs.has(dir))
                    };
                    let Some(dir) = sweep(feel, exits.and(lattice.sides())) else { continue };
                    if !self.followed.insert((cell, dir.index(), hand)) {
                        continue;
                    }
                    (dir, Mode::OnWall { hand, feel: dir.opposite().turned(away), hit_distance })
                }
            };
            let next = lattice.step(cell, dir);
            let record = records.get(next.0);
            if record.state == State::Unseen {
                *record = Record { g: here.g + ground.step_cost(dir, next), parent: cell.0, state: State::Open };
                tracer.report(|| TraceStep::new(TraceAction::Added, next.0, *record, distance(next)));
            }
            self.running.push_back((next, mode));
        }
        Stop::OutOfBudget
    }
}
