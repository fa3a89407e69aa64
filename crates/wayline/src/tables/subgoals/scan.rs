//! Finds the jumps from a cell: the canonical ways that lead over even ground to a subgoal.

use super::{
    Metric, Onward, Place, Subgoals,
    bits::{Line, ones},
    turns::{Around, Fences},
};
use crate::{
    Work,
    limits::MAX_SIDE,
    space::{Cost, Dir, Dirs},
};
use glam::UVec2;

/// This many reads of a line make a unit of work.
const READS_PER_WORK: u32 = 16;

#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Jump {
    pub(crate) to: Place,
    /// Of its last step.
    pub(crate) arrival: Dir,
    /// Of its last cell.
    pub(crate) weight: u8,
    /// In the scan's metric. The longest jump on the heaviest ground fits.
    pub(crate) cost: u32,
}

/// Where rays end. A sweep ends on any subgoal.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Halting {
    /// On the first subgoal on which a route that came this way may turn. That is enough to find routes.
    OnTurns,
    /// On the first subgoal.
    OnAll,
}

/// A straight line as far as it goes: its steps, and whether it ends on a subgoal.
#[derive(Clone, Copy)]
struct Run {
    steps: u32,
    is_jump: bool,
}

/// The cells of even ground that follow one in some direction.
#[derive(Clone, Copy)]
struct Sweep {
    from: Place,
    dir: Dir,
    cells: u32,
    weight: u8,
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

    /// Follows a line to the first cell on which it halts, which may be `from`, or for at least `range` steps.
    #[inline(always)]
    fn follow(&mut self, from: Place, dir: Dir, halting: Halting, range: u32) -> Result<Run, u32> {
        let mut passed = 0;
        loop {
            self.reads += 1;
            let at = from.after(passed, dir);
            let (chunk, line) = (self.subgoals.chunk(at), Line::through(at, dir));
            let mut steps = chunk.steps_to_halt(line, dir);
            if halting == Halting::OnAll && !dir.is_oblique() {
                steps = steps.min(chunk.steps_to_subgoal(line, dir));
            }
            if steps <= line.room {
                let is_jump = if halting == Halting::OnAll || dir.is_oblique() {
                    chunk.is_subgoal(at.after(steps, dir))
                } else {
                    chunk.is_lead(line, dir)
                };
                return Ok(Run { steps: passed + steps, is_jump });
            }
            passed += line.room + 1;
            if passed > range {
                return Err(passed - 1);
            }
        }
    }

    #[inline(always)]
    fn follow_in_range(&mut self, from: Place, dir: Dir, halting: Halting) -> Run {
        self.follow(from, dir, halting, self.range).unwrap_or_else(|steps| {
            self.is_cut_short = true;
            Run { steps, is_jump: false }
        })
    }

    /// A scan from a cell of even ground passes over nothing that is this far off in both x and y, or more.
    pub(crate) fn clearance(&mut self, from: Place) -> UVec2 {
        let sweeps = Dirs::EIGHT.filter(|sweep| !self.subgoals.rules.rays[sweep.index()].is_empty());
        let farthest = sweeps.fold(UVec2::ZERO, |farthest, sweep| {
            let steps = self.follow(from, sweep, Halting::OnTurns, self.range).map_or(MAX_SIDE, |run| run.steps);
            farthest.max(sweep.offset().abs().as_uvec2() * steps)
        });
        farthest + 1
    }

    /// Lists the jumps from a cell in every direction.
    #[inline(always)]
    pub(crate) fn all_jumps(&mut self, from: Place, halting: Halting, jumps: &mut Vec<Jump>) {
        self.jumps(from, &self.subgoals.chunk(from).around(from), self.subgoals.exits(from), halting, jumps);
    }

    /// Lists the jumps that begin with these steps.
    #[inline(always)]
    pub(crate) fn jumps(
        &mut self,
        from: Place,
        around: &Around,
        onward: Onward,
        halting: Halting,
        jumps: &mut Vec<Jump>,
    ) {
        self.jumps_unless_beaten(from, around, onward, halting, |_| None, jumps);
    }

    /// The scan of a search. `saving` tells how much less than `from` a cell beside it costs to reach, if that is
    /// known.
    #[inline(always)]
    pub(crate) fn onward_jumps(
        &mut self,
        from: Place,
        around: &Around,
        onward: Onward,
        saving: impl Fn(Place) -> Option<Cost>,
        jumps: &mut Vec<Jump>,
    ) {
        self.jumps_unless_beaten(from, around, onward, Halting::OnTurns, saving, jumps);
    }

    #[inline(always)]
    fn jumps_unless_beaten(
        &mut self,
        from: Place,
        around: &Around,
        onward: Onward,
        halting: Halting,
        saving: impl Fn(Place) -> Option<Cost>,
        jumps: &mut Vec<Jump>,
    ) {
        jumps.clear();
        let weight = u32::from(around.centre);
        for dir in onward.steps {
            let first = from.after(1, dir);
            let Run { steps, is_jump } = self.follow_in_range(first, dir, halting);
            if is_jump {
                let cost = self.metric.step(dir, around.centre, around.weight(dir));
                let cost = cost + self.metric.length(dir) * weight * steps;
                jumps.push(Jump { to: first.after(steps, dir), arrival: dir, weight: around.weight(dir), cost });
            }
            let even_cells = steps + u32::from(!is_jump);
            let rays = self.subgoals.rules.rays[dir.index()].and(onward.unbeaten);
            if even_cells == 0 || rays.is_empty() {
                continue;
            }
            for ray in rays {
                // Beside a road, each sweep's rays would cross the sweep that set off one cell earlier.
                let beside = Dir::along(ray.offset() - dir.offset());
                let is_open = around.fences == Fences::NONE
                    && around.weight(beside) != 0
                    && (!dir.is_oblique() || around.weight(Dir::along(beside.offset() + ray.offset())) != 0);
                let extra = self.metric.step(dir, around.weight(beside), around.centre);
                let extra = Cost(extra.into()) - Cost((self.metric.straight * weight).into());
                if !(is_open && saving(from.after(1, beside)).is_some_and(|saving| saving > extra)) {
                    let sweep = Sweep { from, dir, cells: even_cells, weight: around.centre };
                    // Each arm is compiled for its own direction.
                    match ray {
                        Dir::EAST => self.branch(sweep, Dir::EAST, halting, jumps),
                        Dir::NORTH => self.branch(sweep, Dir::NORTH, halting, jumps),
                        Dir::SOUTH => self.branch(sweep, Dir::SOUTH, halting, jumps),
                        _ => self.branch(sweep, Dir::EAST.opposite(), halting, jumps),
                    }
                }
            }
        }
    }

    /// Casts rays from the first cells of a sweep.
    #[inline(always)]
    fn branch(
        &mut self,
        Sweep { from, dir: sweep, cells, weight }: Sweep,
        ray: Dir,
        halting: Halting,
        jumps: &mut Vec<Jump>,
    ) {
        let mut taken = 1;
        while taken <= cells {
            self.reads += 1;
            let at = from.after(taken, sweep);
            let line = Line::through(at, sweep);
            let last = line.room.min(cells - taken);
            let worth_casting = match halting {
                Halting::OnTurns => self.subgoals.chunk(at).branches(line, sweep, ray),
                Halting::OnAll => u64::MAX,
            };
            for more in ones(worth_casting & u64::MAX >> (u64::BITS - 1 - last)) {
                let elbow = at.after(more, sweep);
                if let Run { steps, is_jump: true } = self.follow_in_range(elbow, ray, halting) {
                    let cost =
                        (self.metric.length(sweep) * (taken + more) + self.metric.straight * steps) * u32::from(weight);
                    jumps.push(Jump { to: elbow.after(steps, ray), arrival: ray, weight, cost });
                }
            }
            taken += last + 1;
        }
    }

    /// The cost of the canonical way between two cells, if a scan on turns would pass along it.
    pub(crate) fn direct(&mut self, from: Place, to: Place) -> Option<u32> {
        let elbow = self.subgoals.elbow(from, to);
        let mut cost = 0;
        for (mut start, end) in [(from, elbow), (elbow, to)].into_iter().filter(|(start, end)| start != end) {
            let dir = Dir::along(end.xy() - start.xy());
            let mut steps = (end.xy() - start.xy()).abs().max_element() as u32;
            let chunk = self.subgoals.chunk(start);
            if start == from {
                // A line would halt on `from` itself if that is a subgoal.
                let around = chunk.around(from);
                let is_legal = around.exits(&self.subgoals.frame().lattice).has(dir);
                cost += is_legal.then(|| self.metric.step(dir, around.centre, around.weight(dir)))?;
                (start, steps) = (start.after(1, dir), steps - 1);
            }
            if steps > 0 && self.follow(start, dir, Halting::OnTurns, steps).is_ok_and(|run| run.steps < steps) {
                return None;
            }
            cost += self.metric.length(dir) * steps * u32::from(self.subgoals.chunk(start).weight(start));
        }
        Some(cost)
    }
}
