//! The step of Dijkstra's search that surveys and repairs share.

use super::Scale;
use crate::{
    Work,
    scratch::Scratch,
    space::{Dir, Links},
    tables::{Halting, Jump, Place, Scan, Subgoals, Turns},
};

/// This many jumps are followed for a unit of work.
const JUMPS_PER_WORK: u64 = 3;

/// A subgoal, with the step by which its potential came, if it came by one.
pub(super) type Arrival = (Place, Option<Dir>);

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Spreader {
    turns: Scratch<Turns>,
    jumps: Vec<Jump>,
}

pub(super) struct Spreading<'a> {
    subgoals: &'a Subgoals,
    links: &'a Links,
    scale: Scale,
    scan: Scan<'a>,
    scratch: &'a mut Spreader,
}

impl<'a> Spreading<'a> {
    pub(super) fn new(subgoals: &'a Subgoals, links: &'a Links, scale: Scale, scratch: &'a mut Spreader) -> Self {
        scratch.turns.prepare(&subgoals.frame().lattice, scale.metric());
        Self { subgoals, links, scale, scan: Scan::new(subgoals, scale.metric()), scratch }
    }

    /// Visits the subgoals that a cell's potential may pass to, each with the drop on the way.
    ///
    /// Links count both ways, so that a landmark bounds the way to it as well as the way from it.
    #[inline(always)]
    pub(super) fn onward(&mut self, (place, arrival): Arrival, mut visit: impl FnMut(Arrival, u32)) -> Work {
        let Self { subgoals, scale, scratch: Spreader { turns, jumps }, .. } = self;
        let (chunk, frame) = (subgoals.chunk(place), subgoals.frame());
        let around = chunk.around(place);
        let onward = match arrival {
            Some(arrival) if !chunk.is_link_end(place) => turns.after(subgoals, &around, arrival),
            _ => subgoals.exits(place),
        };
        self.scan.jumps(place, &around, onward, Halting::OnAll, jumps);
        for &jump in jumps.iter() {
            visit((jump.to, Some(jump.arrival)), scale.drop(subgoals.chunk(jump.to), jump));
        }
        let mut followed = jumps.len() as u64;
        if chunk.is_link_end(place) {
            for (end, cost) in self.links.far_ends(frame.cell(place)) {
                followed += 1;
                if subgoals.chunk(frame.place(end)).is_link_end(frame.place(end)) {
                    visit((frame.place(end), None), scale.drop_through_link(cost));
                }
            }
        }
        Work(1 + followed / JUMPS_PER_WORK + self.scan.take_work().0)
    }
}
