use crate::{
    space::Dir,
    tables::{Halting, Jump, LandmarkBound, Landmarks, Place, Scan, Subgoals},
};
use glam::UVec2;

/// A start or a goal, joined to the subgoals round it.
#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Terminal {
    pub(super) place: Place,
    /// They lead over even ground, so they cost the same both ways. A subgoal has one, to itself.
    pub(super) jumps: Vec<Jump>,
    pub(super) weight: u8,
    /// A scan from here passes over nothing that is this far off in both x and y, or more.
    clearance: UVec2,
    /// It holds for each subgoal but those that a scan from here passes over.
    pub(super) bound: Option<LandmarkBound>,
}

impl Terminal {
    pub(super) fn join(&mut self, place: Place, subgoals: &Subgoals, landmarks: Option<&Landmarks>, scan: &mut Scan) {
        self.place = place;
        self.weight = subgoals.chunk(place).weight(place);
        self.clearance = UVec2::ZERO;
        if subgoals.has(place) {
            self.jumps.clear();
            self.jumps.push(Jump { to: place, arrival: Dir::EAST, weight: self.weight, cost: 0 });
        } else {
            scan.all_jumps(place, Halting::OnTurns, &mut self.jumps);
            self.clearance = scan.clearance(place);
        }
        self.bound = landmarks.and_then(|landmarks| landmarks.bound(subgoals, place, &self.jumps));
    }

    /// False only if no scan from here passes over a place.
    #[inline(always)]
    pub(super) fn may_pass(&self, place: Place) -> bool {
        let offset = (place.xy() - self.place.xy()).abs().as_uvec2();
        (offset.x < self.clearance.x) | (offset.y < self.clearance.y)
    }
}
