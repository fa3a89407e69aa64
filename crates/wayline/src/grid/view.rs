use crate::{
    Work,
    space::{Cell, Footing, Ground, Links, Moves, Tiling},
    tables::{Jumps, Landmarks, Region, Regions},
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// What one call that edits may spend on repairs that earlier edits left.
const REPAIR_WITH_EDIT: Work = Work(4096);

/// Whether a grid keeps the tables that make searches fast. Costs are the same either way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Tables {
    /// About 42 bytes a cell in all.
    #[default]
    On,
    /// About 5 bytes a cell in all.
    Off,
}

/// The ground as one kind of unit sees it, with the tables that belong to it.
#[derive(Clone)]
pub(crate) struct View {
    pub(crate) ground: Ground,
    pub(crate) regions: Regions,
    pub(crate) jumps: Option<Jumps>,
    pub(crate) landmarks: Option<Landmarks>,
}

impl View {
    pub(super) fn new(ground: Ground, tables: Tables) -> Self {
        let mut view = Self { regions: Regions::new(&ground), ground, jumps: None, landmarks: None };
        view.set_tables(tables);
        view
    }

    pub(super) fn set_tables(&mut self, tables: Tables) {
        let lattice = &self.ground.lattice;
        let on = tables == Tables::On;
        let can_jump = lattice.tiling == Tiling::Square && matches!(lattice.moves, Moves::Four | Moves::Eight);
        self.jumps = (on && can_jump).then(|| Jumps::new(&self.ground));
        self.landmarks = on.then(Landmarks::default);
    }

    pub(super) fn reweigh(&mut self, footings: impl IntoIterator<Item = (Cell, Footing)>) {
        let mut toggled = SmallVec::<[Cell; 4]>::new();
        for (cell, footing) in footings {
            let old = self.ground.weight(cell);
            let weight = footing.weight;
            self.ground.set(cell, footing);
            if old == weight {
                continue;
            }
            if let Some(landmarks) = &mut self.landmarks {
                landmarks.update(&self.ground, cell, old);
            }
            if old == 0 || weight == 0 {
                toggled.push(cell);
            }
        }
        if let Some(landmarks) = &mut self.landmarks {
            landmarks.catch_up(&self.ground, &mut { REPAIR_WITH_EDIT });
        }
        self.regions.update(&self.ground, &toggled);
        match &mut self.jumps {
            // One update can rewrite as many entries as a rebuild spends on this many cells.
            Some(jumps) if toggled.len() * 128 > self.ground.lattice.area().max(1024) => {
                *jumps = Jumps::new(&self.ground)
            }
            Some(jumps) => toggled.iter().for_each(|&cell| jumps.update(&self.ground, cell)),
            None => {}
        }
    }

    pub(super) fn improve(&mut self, budget: &mut Work) {
        if let Some(landmarks) = &mut self.landmarks {
            landmarks.improve(&self.ground, &self.regions, budget);
        }
    }

    pub(super) fn is_up_to_date(&self) -> bool {
        self.landmarks.as_ref().is_none_or(Landmarks::is_up_to_date)
    }

    /// `None` for a wall.
    pub(crate) fn region(&self, cell: Cell) -> Option<Region> {
        self.regions.of(&self.ground, cell)
    }

    /// A region and those that links lead to from it, sorted.
    pub(crate) fn regions_in_reach(&self, links: &Links, start: Region, budget: &mut Work) -> SmallVec<[Region; 1]> {
        if links.is_empty() {
            return [start].into();
        }
        let mut onward = FxHashMap::<Region, Vec<Region>>::default();
        for (from, to) in links.usable(&self.ground).filter_map(|hop| self.region(hop.from).zip(self.region(hop.to))) {
            budget.spend(Work(2));
            onward.entry(from).or_default().push(to);
        }
        let mut reached = SmallVec::from([start]);
        let mut next = 0;
        while let Some(region) = reached.get(next) {
            reached.extend(onward.remove(region).unwrap_or_default());
            next += 1;
        }
        reached.sort_unstable();
        reached.dedup();
        reached
    }

    pub(super) fn bytes(&self) -> usize {
        self.ground.bytes()
            + self.regions.bytes()
            + self.jumps.as_ref().map_or(0, Jumps::bytes)
            + self.landmarks.as_ref().map_or(0, Landmarks::bytes)
    }
}
