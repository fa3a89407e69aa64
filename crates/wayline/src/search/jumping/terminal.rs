use crate::{
    space::Dir,
    tables::{Jump, LandmarkBound, Landmarks, Place, Scan, Subgoals},
};
use glam::IVec2;

/// A start or a goal, joined to the subgoals round it.
#[derive(Clone, Default)]
pub(super) struct Terminal {
    pub(super) place: Place,
    /// They lead over even ground, so they cost the same both ways. A subgoal has one, to itself.
    pub(super) jumps: Vec<Jump>,
    /// A box round their ends.
    min: IVec2,
    max: IVec2,
    pub(super) bound: Option<LandmarkBound>,
}

impl Terminal {
    pub(super) fn join(&mut self, place: Place, subgoals: &Subgoals, landmarks: Option<&Landmarks>, scan: &mut Scan) {
        self.place = place;
        if subgoals.has(place) {
            self.jumps.clear();
            self.jumps.push(Jump { to: place, arrival: Dir::EAST, cost: 0 });
        } else {
            scan.all_jumps(place, &mut self.jumps);
        }
        let ends = self.jumps.iter().map(|jump| jump.to.xy());
        (self.min, self.max) = ends.fold((IVec2::MAX, IVec2::MIN), |(min, max), end| (min.min(end), max.max(end)));
        self.bound = landmarks.and_then(|landmarks| landmarks.bound(subgoals, place, &self.jumps));
    }

    /// The cost of the jump between it and a subgoal, if there is one.
    #[inline(always)]
    pub(super) fn approach_from(&self, place: Place) -> Option<u32> {
        let is_near = place.xy().cmpge(self.min).all() && place.xy().cmple(self.max).all();
        is_near.then(|| self.jumps.iter().find(|jump| jump.to == place).map(|jump| jump.cost))?
    }
}
