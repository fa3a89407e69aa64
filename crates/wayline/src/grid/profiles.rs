//! The grid as each [`Profile`] sees it.
//!
//! Invariant: a view that is made on demand depends on nothing but the cells, so asking a question changes no later
//! answer. Only [`Grid::keep_tables_for`] gives it landmarks, which have a history.

use super::{Grid, Tables, View};
use crate::{
    PathError, Profile, Terrain, Work,
    limits::MAX_PROFILES,
    space::{Cell, Footing, Ground, Lattice},
};
use smallvec::SmallVec;
use std::{collections::BTreeSet, sync::OnceLock};

#[derive(Clone, Default)]
pub(super) struct Profiles {
    /// Filled from the front.
    views: [OnceLock<Box<(Profile, View)>>; MAX_PROFILES],
    with_tables: BTreeSet<Profile>,
}

impl Profiles {
    fn iter(&self) -> impl Iterator<Item = &(Profile, View)> {
        self.views.iter().map_while(|slot| slot.get().map(Box::as_ref))
    }

    fn iter_mut(&mut self) -> impl Iterator<Item = &mut (Profile, View)> {
        self.views.iter_mut().map_while(|slot| slot.get_mut().map(Box::as_mut))
    }

    /// They are made again when next needed.
    pub(super) fn drop_views(&mut self) {
        self.views = Default::default();
    }

    pub(super) fn follow_edits(&mut self, terrain: &[Terrain], edits: &[(Cell, Terrain)]) {
        for (profile, view) in self.iter_mut() {
            let lattice = view.ground.lattice;
            let mut cells: SmallVec<[Cell; 4]> =
                edits.iter().flat_map(|&(cell, _)| profile.extent.covering(cell, lattice.size)).collect();
            cells.sort_unstable();
            cells.dedup();
            let footing = |cell| profile.footing(terrain[lattice.index(cell)]);
            view.reweigh(cells.into_iter().map(|cell| (cell, footing_of_unit(profile, &lattice, cell, footing))));
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.iter().map(|(_, view)| view.bytes()).sum()
    }
}

/// The worst of the cells under a unit. Off the grid is a wall.
fn footing_of_unit(profile: &Profile, lattice: &Lattice, cell: Cell, footing: impl Fn(Cell) -> Footing) -> Footing {
    let mut under = profile.extent.cells(cell, lattice.size).map(footing);
    let worst = under.try_fold((0, Footing::WALL), |(count, worst), Footing { weight, pace }| {
        (weight > 0).then_some((count + 1, Footing { weight: worst.weight.max(weight), pace: worst.pace.max(pace) }))
    });
    worst.filter(|&(count, _)| count == profile.size().pow(2)).map_or(Footing::WALL, |(_, worst)| worst)
}

impl Grid {
    /// Lets [`Grid::optimize`] speed up this profile's searches too, for as much memory again as the grid takes.
    pub fn keep_tables_for(&mut self, profile: &Profile) -> Result<(), PathError> {
        self.view_for(profile)?;
        if !profile.is_plain() {
            self.profiles.with_tables.insert(profile.clone());
        }
        Ok(())
    }

    /// Frees what the grid keeps for the other profiles, to make room for new ones.
    pub fn retain_profiles(&mut self, mut keep: impl FnMut(&Profile) -> bool) {
        let views = std::mem::take(&mut self.profiles.views).into_iter().filter_map(OnceLock::into_inner);
        for (slot, view) in self.profiles.views.iter_mut().zip(views.filter(|view| keep(&view.0))) {
            *slot = view.into();
        }
        self.profiles.with_tables.retain(keep);
    }

    #[inline]
    pub(crate) fn view_for(&self, profile: &Profile) -> Result<&View, PathError> {
        if profile.is_plain() { Ok(&self.view) } else { self.find_or_make_view(profile) }
    }

    /// For a profile that has been accepted before.
    #[inline]
    pub(crate) fn ground_for(&self, profile: &Profile) -> &Ground {
        &self.view_for(profile).unwrap_or(&self.view).ground
    }

    fn find_or_make_view(&self, profile: &Profile) -> Result<&View, PathError> {
        profile.check(self.tiling())?;
        let make = || {
            let lattice = self.lattice();
            let footings = self.terrain.iter().map(|&terrain| profile.footing(terrain));
            let footings: Vec<Footing> = footings.collect();
            let under = |cell| footing_of_unit(profile, lattice, cell, |cell| footings[lattice.index(cell)]);
            let (weights, paces) = lattice.cells().map(under).map(|footing| (footing.weight, footing.pace)).unzip();
            let ground = Ground::new(*lattice, weights, Some(paces).filter(|_| profile.has_aversions()));
            Box::new((profile.clone(), View { landmarks: None, ..View::new(ground, self.tables) }))
        };
        let mut views = self.profiles.views.iter().map(|slot| slot.get_or_init(make));
        views.find(|view| view.0 == *profile).map(|view| &view.1).ok_or(PathError::TooManyProfiles)
    }

    /// The first profile whose tables are wanted and unfinished.
    pub(super) fn profile_to_optimize(&self) -> Option<&Profile> {
        let is_unfinished = |view: &View| view.landmarks.is_none() || !view.is_up_to_date();
        let mut wanted = self.profiles.with_tables.iter().filter(|_| self.tables == Tables::On);
        wanted.find(|profile| self.view_for(profile).is_ok_and(is_unfinished))
    }

    pub(super) fn optimize_profiles(&mut self, budget: &mut Work) {
        while !budget.is_spent()
            && let Some(profile) = self.profile_to_optimize().cloned()
            && let Some((_, view)) = self.profiles.iter_mut().find(|view| view.0 == profile)
        {
            view.landmarks.get_or_insert_default();
            view.improve(budget);
        }
    }
}
