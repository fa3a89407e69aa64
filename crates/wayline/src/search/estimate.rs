use crate::{
    space::{Cell, Cost, Ground, Hop, Links},
    tables::LandmarkBound,
};
use glam::IVec2;

/// With more links than this, looking at each for every estimate costs more than it saves.
const FEW_LINKS: usize = 16;

/// Where a search may end, and a consistent estimate of the cost to get there.
pub(super) struct Aim<'a> {
    ground: &'a Ground,
    goals: &'a [Cell],
    /// The box around the goals, along the axes.
    min: IVec2,
    max: IVec2,
    landmarks: Option<LandmarkBound<'a>>,
    /// Links' entries, each with the least that it can cost from there. `None` stands for anywhere.
    entries: Vec<(Option<IVec2>, Cost)>,
}

impl<'a> Aim<'a> {
    /// With no goals, every estimate is zero.
    pub(super) fn new(ground: &'a Ground, goals: &'a [Cell], landmarks: Option<LandmarkBound<'a>>) -> Self {
        let places = goals.iter().map(|&goal| (ground.lattice.axes(goal), ground.lattice.axes(goal)));
        let (min, max) = places.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((IVec2::MIN, IVec2::MAX));
        Self { ground, goals, min, max, landmarks, entries: Vec::new() }
    }

    /// Lowers the estimate wherever a link might be a shortcut.
    pub(super) fn allowing_for(mut self, links: &Links) -> Self {
        let hops: Vec<Hop> = links.usable(self.ground).collect();
        let through = |aim: &Self, hop: &Hop| hop.cost + aim.estimate(hop.to);
        if hops.len() > FEW_LINKS {
            self.entries =
                hops.iter().map(|hop| (None, through(&self, hop))).min_by_key(|way| way.1).into_iter().collect();
            return self;
        }
        // Each pass allows for one more link in a row.
        for _ in &hops {
            let entries = hops.iter().map(|hop| (Some(self.ground.lattice.axes(hop.from)), through(&self, hop)));
            let entries: Vec<_> = entries.collect();
            if std::mem::replace(&mut self.entries, entries) == self.entries {
                break;
            }
        }
        self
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
        let unobstructed = |to: IVec2| lattice.distance(to - at) * self.ground.lightest();
        let mut on_foot = unobstructed(at.max(self.min).min(self.max));
        if let Some(landmarks) = &self.landmarks {
            on_foot = on_foot.max(landmarks.from(lattice.index(cell), self.ground.weight(cell)));
        }
        self.entries.iter().fold(on_foot, |least, &(entry, rest)| least.min(unobstructed(entry.unwrap_or(at)) + rest))
    }
}
