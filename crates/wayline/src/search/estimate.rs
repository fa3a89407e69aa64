use crate::{
    space::{Cell, Cost, Ground},
    tables::LandmarkBound,
};
use glam::IVec2;

/// Where a search may end, and a consistent estimate of the cost to get there.
pub(super) struct Aim<'a> {
    ground: &'a Ground,
    goals: &'a [Cell],
    /// The box around the goals, along the axes.
    min: IVec2,
    max: IVec2,
    landmarks: Option<LandmarkBound<'a>>,
}

impl<'a> Aim<'a> {
    pub(super) fn new(ground: &'a Ground, goals: &'a [Cell], landmarks: Option<LandmarkBound<'a>>) -> Self {
        let places = goals.iter().map(|&goal| ground.lattice.axes(goal));
        let (min, max) = places.fold((IVec2::MAX, IVec2::MIN), |(min, max), at| (min.min(at), max.max(at)));
        Self { ground, goals, min, max, landmarks }
    }

    #[inline]
    pub(super) fn is_goal(&self, cell: Cell) -> bool {
        match self.goals {
            [goal] => *goal == cell,
            goals => goals.binary_search(&cell).is_ok(),
        }
    }

    #[inline(always)]
    pub(super) fn estimate(&self, cell: Cell) -> Cost {
        let lattice = &self.ground.lattice;
        let at = lattice.axes(cell);
        let unobstructed = lattice.distance(at.max(self.min).min(self.max) - at) * self.ground.lightest();
        match &self.landmarks {
            Some(landmarks) => unobstructed.max(landmarks.from(lattice.index(cell), self.ground.weight(cell))),
            None => unobstructed,
        }
    }
}
