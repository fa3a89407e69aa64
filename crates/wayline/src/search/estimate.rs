use crate::space::{Cell, Cost, Ground, Hop, Links};
use glam::IVec2;

/// With more shortcuts than this, looking at each for every estimate costs more than it saves.
const FEW_SHORTCUTS: usize = 16;
/// Less than lies between two pages of an atlas.
const WALKING_DISTANCE: Cost = Cost::steps_of(128);

/// Whether a search runs the way that its route is walked.
#[derive(Clone, Copy, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Flow {
    #[default]
    Forward,
    Backward,
}

/// Where a search may end, and a consistent estimate of the cost to get there from the lie of the grid alone.
pub(crate) struct Aim<'a> {
    ground: &'a Ground,
    goals: &'a [Cell],
    /// The box around the goals, along the axes.
    min: IVec2,
    max: IVec2,
    /// The least that a step's length is multiplied by.
    lightest: u32,
    /// No estimate is higher, since a link might be anywhere.
    ceiling: Cost,
    /// Links' entries, each with the least that it can cost from there.
    entries: Vec<(IVec2, Cost)>,
}

impl<'a> Aim<'a> {
    /// With no goals, every estimate is zero.
    pub(super) fn new(ground: &'a Ground, goals: &'a [Cell]) -> Self {
        let places = goals.iter().map(|&goal| (ground.lattice.axes(goal), ground.lattice.axes(goal)));
        let (min, max) = places.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((IVec2::MIN, IVec2::MAX));
        Self { ground, goals, min, max, lightest: ground.lightest(), ceiling: Cost(u64::MAX), entries: Vec::new() }
    }

    /// For a search that stays near `start`. It allows for links only if the goal is too far off to be walked to, so
    /// it may miss a shortcut.
    pub(crate) fn toward_nearby(ground: &'a Ground, goals: &'a [Cell], links: &Links, start: Cell) -> Self {
        let aim = Self::new(ground, goals);
        let is_near = aim.estimate(start) <= WALKING_DISTANCE * ground.lightest();
        if is_near && links.shortcuts().len() > FEW_SHORTCUTS { aim } else { aim.allowing_for(links, Flow::Forward) }
    }

    /// Lowers the estimate as if the cheapest shortcut led from anywhere to the goal.
    pub(super) fn roughly_allowing_for(self, links: &Links) -> Self {
        let lightest = if links.is_empty() { self.lightest } else { 1 };
        Self { lightest, ceiling: links.shortcuts().next().map_or(self.ceiling, |hop| hop.cost), ..self }
    }

    /// Lowers the estimate wherever a link might be a shortcut.
    pub(super) fn allowing_for(self, links: &Links, flow: Flow) -> Self {
        let mut aim = self.roughly_allowing_for(links);
        if links.shortcuts().len() > FEW_SHORTCUTS {
            return aim;
        }
        aim.ceiling = Cost(u64::MAX);
        let as_met = |hop: Hop| if flow == Flow::Forward { hop } else { Hop { from: hop.to, to: hop.from, ..hop } };
        // Each pass allows for one more link in a row.
        for _ in links.shortcuts() {
            let entry = |hop: Hop| (aim.ground.lattice.axes(hop.from), hop.cost + aim.estimate(hop.to));
            let entries = links.shortcuts().map(as_met).map(entry).collect();
            if std::mem::replace(&mut aim.entries, entries) == aim.entries {
                break;
            }
        }
        aim
    }

    #[inline]
    pub(crate) fn is_goal(&self, cell: Cell) -> bool {
        match self.goals {
            [goal] => *goal == cell,
            goals => goals.binary_search(&cell).is_ok(),
        }
    }

    #[inline(always)]
    pub(crate) fn estimate(&self, cell: Cell) -> Cost {
        self.estimate_at(self.ground.lattice.axes(cell))
    }

    #[inline(always)]
    pub(super) fn estimate_at(&self, axes: IVec2) -> Cost {
        let unobstructed = |to: IVec2| self.ground.lattice.distance(to - axes) * self.lightest;
        let on_foot = unobstructed(axes.max(self.min).min(self.max)).min(self.ceiling);
        self.entries.iter().fold(on_foot, |least, &(entry, rest)| least.min(unobstructed(entry) + rest))
    }
}
