//! Holds the members of a marching formation to the pace of the slowest, and slows those who are ahead.
//!
//! Invariant: an agent is listed here for exactly as long as its speed may be other than its own.

use crate::{
    agents::{Activity, Agents, MarchId, Slot, WalkerId},
    motors::Motors,
};
use std::collections::BTreeMap;

const TICKS_BETWEEN_LOOKS: u64 = 8;
/// One that is less than so many cells ahead or behind is in step.
const IN_STEP: f32 = 0.5;
/// For the sake of stragglers, a march keeps up to so many cells behind its mean.
const MOST_HELD_BACK: f32 = 0.75;
/// Speeds are so many parts of the pace, since each change of speed has a cost.
const PARTS: f32 = 8.0;
/// Each further cell by which one is ahead takes so many parts off, down to the fewest. One that is behind has the
/// most.
const PARTS_A_CELL: f32 = 2.0;
const FEWEST_PARTS: f32 = 3.0;
const MOST_PARTS: f32 = 12.0;

/// Nobody is slowed in a narrow place, where it would hold up the rest.
#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Width {
    Full,
    Narrowed,
}

/// A point of a member's route. Both numbers are in steps over open ground.
#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Mark {
    /// Of its own route.
    pub(super) left: f32,
    /// Along the lead route.
    pub(super) progress: f32,
    /// Of the stretch that leads to it.
    pub(super) width: Width,
}

#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Marcher {
    march: MarchId,
    own_speed: f32,
    limit: f32,
    /// There are none, or at least two.
    marks: Vec<Mark>,
}

impl Marcher {
    fn progress(&self, left: f32) -> Option<(f32, Width)> {
        let next = self.marks.partition_point(|mark| mark.left >= left).min(self.marks.len().checked_sub(1)?).max(1);
        let (from, to) = (self.marks[next - 1], self.marks[next]);
        let share = ((from.left - left) / (from.left - to.left).max(1e-3)).min(1.0);
        Some((
            from.progress + (to.progress - from.progress) * share,
            if from.width == Width::Full { to.width } else { from.width },
        ))
    }
}

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Paces {
    marchers: BTreeMap<WalkerId, Marcher>,
    /// Whether someone has joined since the last look.
    is_stale: bool,
}

impl Paces {
    pub(super) fn enlist(&mut self, agents: &Agents, slot: Slot, march: MarchId, marks: Vec<Mark>) {
        let speed = agents[slot].traits().speed();
        let (own_speed, limit) =
            self.marchers.get(&agents.id(slot)).map_or((speed, f32::INFINITY), |known| (known.own_speed, known.limit));
        self.marchers.insert(agents.id(slot), Marcher { march, own_speed, limit, marks });
        self.is_stale = true;
    }

    pub(crate) fn limit(&mut self, walker: WalkerId, speed: f32) -> f32 {
        let Some(marcher) = self.marchers.get_mut(&walker) else { return speed };
        marcher.own_speed = speed;
        if speed.is_finite() { speed.min(marcher.limit) } else { speed }
    }

    pub(crate) fn regulate(&mut self, agents: &Agents, motors: &Motors) -> Vec<(Slot, f32)> {
        let mut speeds = Vec::new();
        self.marchers.retain(|&walker, marcher| {
            let Some(slot) = agents.find(walker) else { return false };
            let is_marching = agents[slot].assignment().is_some_and(|order| order.march() == Some(marcher.march));
            speeds.extend((!is_marching).then_some((slot, marcher.own_speed)));
            is_marching
        });
        if !std::mem::take(&mut self.is_stale) && !agents.clock().tick().is_multiple_of(TICKS_BETWEEN_LOOKS) {
            return speeds;
        }
        let mut marches = BTreeMap::<u32, Vec<(Slot, Option<(f32, Width)>, &mut Marcher)>>::new();
        for (slot, marcher) in
            self.marchers.iter_mut().filter_map(|(&walker, marcher)| Some((agents.find(walker)?, marcher)))
        {
            let state = motors.state(agents, slot);
            if matches!(state.activity, Activity::Walking | Activity::Waiting) {
                marches.entry(marcher.march.0).or_default().push((
                    slot,
                    marcher.progress(state.distance_left),
                    marcher,
                ));
            }
        }
        for members in marches.into_values() {
            let pace = members.iter().map(|(.., marcher)| marcher.own_speed).fold(f32::MAX, f32::min);
            let progresses = || members.iter().filter_map(|&(_, progress, _)| progress).map(|(progress, _)| progress);
            let mean = progresses().sum::<f32>() / progresses().count().max(1) as f32;
            // A few stragglers hardly move the mean, and cannot catch up unless the rest slow down.
            let mean =
                mean - ((mean - progresses().fold(mean, f32::min) - 2.0 * IN_STEP) / 2.0).clamp(0.0, MOST_HELD_BACK);
            for (slot, progress, marcher) in members {
                let parts = match progress.map(|(progress, width)| (progress - mean, width)) {
                    Some((lead, Width::Full)) if lead > IN_STEP => {
                        (PARTS - ((lead - IN_STEP) * PARTS_A_CELL).floor()).max(FEWEST_PARTS)
                    }
                    Some((lead, _)) if lead < -IN_STEP => MOST_PARTS,
                    _ => PARTS,
                };
                marcher.limit = pace * parts / PARTS;
                speeds.push((slot, marcher.own_speed.min(marcher.limit)));
            }
        }
        speeds
    }
}
