//! Finds the jumps from a cell: the canonical ways that lead over even ground to the first subgoal that each meets.

use super::{Metric, Onward, Place, Subgoals, turns::Around};
use crate::{
    Work,
    space::{Dir, Dirs},
};

/// So many reads of a line make a unit of work.
const READS_PER_WORK: u32 = 24;

#[derive(Clone, Copy)]
pub(crate) struct Jump {
    pub(crate) to: Place,
    /// Of its last step.
    pub(crate) arrival: Dir,
    /// In the scan's metric. The longest jump on the heaviest ground fits.
    pub(crate) cost: u32,
}

/// Where a straight line ends.
#[derive(Clone, Copy, PartialEq)]
enum Halt {
    Subgoal,
    DeadEnd,
    OutOfRange,
}

pub(crate) struct Scan<'a> {
    subgoals: &'a Subgoals,
    metric: Metric,
    /// Jumps of more steps may be left out, so that a short search does not look across a large, empty map.
    range: u32,
    is_cut_short: bool,
    reads: u32,
}

impl<'a> Scan<'a> {
    pub(crate) fn new(subgoals: &'a Subgoals, metric: Metric) -> Self {
        Self { subgoals, metric, range: u32::MAX, is_cut_short: false, reads: 0 }
    }

    pub(crate) fn in_metric(self, metric: Metric) -> Self {
        Self { metric, ..self }
    }

    pub(crate) fn set_range(&mut self, steps: u32) {
        self.range = steps;
    }

    /// Whether a jump may have been left out.
    pub(crate) fn is_cut_short(&self) -> bool {
        self.is_cut_short
    }

    /// The effort since the last call.
    #[inline]
    pub(crate) fn take_work(&mut self) -> Work {
        let work = Work((self.reads / READS_PER_WORK).into());
        self.reads %= READS_PER_WORK;
        work
    }

    /// Follows a line to the first cell on which it halts, which may be `from`.
    #[inline(always)]
    fn follow(&mut self, from: Place, dir: Dir) -> (u32, Halt) {
        let mut passed = 0;
        loop {
            self.reads += 1;
            let at = from.after(passed, dir);
            let chunk = self.subgoals.chunk(at);
            match chunk.steps_to_halt(at, dir) {
                Ok(steps) if chunk.subgoals.has(at.after(steps, dir)) => return (passed + steps, Halt::Subgoal),
                Ok(steps) => return (passed + steps, Halt::DeadEnd),
                Err(steps) if passed + steps > self.range => {
                    self.is_cut_short = true;
                    return (passed + steps - 1, Halt::OutOfRange);
                }
                Err(steps) => passed += steps,
            }
        }
    }

    /// Lists every jump from a cell.
    pub(crate) fn all_jumps(&mut self, from: Place, jumps: &mut Vec<Jump>) {
        self.jumps(from, &self.subgoals.chunk(from).around(from), self.subgoals.exits(from), jumps);
    }

    /// Lists the jumps that begin with these steps.
    #[inline(always)]
    pub(crate) fn jumps(&mut self, from: Place, around: &Around, onward: Onward, jumps: &mut Vec<Jump>) {
        jumps.clear();
        let weight = u32::from(around.centre);
        for dir in onward.steps {
            let first = from.after(1, dir);
            if self.subgoals.has(first) {
                let cost = self.metric.step(dir, around.centre, around.weight(dir));
                jumps.push(Jump { to: first, arrival: dir, cost });
                continue;
            }
            let (steps, halt) = self.follow(first, dir);
            let stride = self.metric.length(dir) * weight;
            if halt == Halt::Subgoal {
                jumps.push(Jump { to: first.after(steps, dir), arrival: dir, cost: stride * (steps + 1) });
            }
            let even_cells = steps + u32::from(halt != Halt::Subgoal);
            for ray in self.subgoals.rules.branches[dir.index()].and(onward.unbeaten) {
                // Each arm is compiled for its own direction.
                match ray {
                    Dir::EAST => self.branch(from, dir, even_cells, Dir::EAST, weight, jumps),
                    Dir::NORTH => self.branch(from, dir, even_cells, Dir::NORTH, weight, jumps),
                    Dir::WEST => self.branch(from, dir, even_cells, Dir::WEST, weight, jumps),
                    _ => self.branch(from, dir, even_cells, Dir::SOUTH, weight, jumps),
                }
            }
        }
    }

    /// Casts a ray from each of the first cells of a sweep.
    #[inline(always)]
    fn branch(&mut self, from: Place, sweep: Dir, cells: u32, ray: Dir, weight: u32, jumps: &mut Vec<Jump>) {
        for taken in 1..=cells {
            let elbow = from.after(taken, sweep);
            if let (steps, Halt::Subgoal) = self.follow(elbow, ray) {
                let cost = (self.metric.length(sweep) * taken + self.metric.straight * steps) * weight;
                jumps.push(Jump { to: elbow.after(steps, ray), arrival: ray, cost });
            }
        }
    }

    /// The cost of the canonical way between two cells, if it is open and has no subgoal between its ends.
    pub(crate) fn direct(&mut self, from: Place, to: Place) -> Option<u32> {
        let elbow = self.subgoals.elbow(from, to);
        let around = self.subgoals.chunk(from).around(from);
        let mut exits: Option<Dirs> = Some(self.subgoals.exits(from).steps);
        let mut cost = 0;
        for (mut start, end) in [(from, elbow), (elbow, to)].into_iter().filter(|(start, end)| start != end) {
            let dir = Dir::along(end.xy() - start.xy());
            let mut steps = (end.xy() - start.xy()).abs().max_element() as u32;
            // A line would halt on `from` itself if that is a subgoal.
            if let Some(exits) = exits.take() {
                cost += exits.has(dir).then(|| self.metric.step(dir, around.centre, around.weight(dir)))?;
                (start, steps) = (start.after(1, dir), steps - 1);
            }
            if steps > 0 && self.follow(start, dir).0 < steps {
                return None;
            }
            cost += self.metric.length(dir) * steps * u32::from(around.centre);
        }
        Some(cost)
    }
}
