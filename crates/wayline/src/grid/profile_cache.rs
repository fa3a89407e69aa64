//! One profile's view of a grid.
//!
//! It shares with the default view each chunk that it sees alike, and all the regions if it sees the same walls. An
//! edit only leaves it a note, and it catches up when it is next asked for.
//!
//! Invariant: the view depends on nothing but the cells and links, so asking a question changes no later answer.

use super::{
    Grid, View,
    view::{Changes, reweigh},
};
use crate::{
    Profile,
    space::{Cell, Counted, Ground, Likeness},
    tables::{Regions, Subgoals, Unlike},
};
use rustc_hash::FxHashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// A view is made anew once one cell in this many has been edited since it was last asked for.
const MOST_EDITS_SHARE: usize = 64;
/// The most that an edit changes steps and subgoals at a distance, in cells, on any tiling.
pub(super) const REACH: u32 = 2;

/// The chunks that a profile sees differently.
#[derive(Clone, Default)]
struct Differences {
    ground: FxHashMap<usize, Likeness>,
    subgoals: Unlike,
}

impl Differences {
    fn compare(&mut self, ground: &Ground, default: &Ground, chunks: &[usize]) {
        for &chunk in chunks {
            match ground.likeness(default, chunk) {
                Likeness::Same => self.ground.remove(&chunk),
                likeness => self.ground.insert(chunk, likeness),
            };
        }
    }

    fn are_in_walls(&self) -> bool {
        self.ground.values().any(|&likeness| likeness == Likeness::OtherWalls)
    }
}

#[derive(Clone)]
struct Current {
    view: View,
    differences: Differences,
}

/// A view as it was before some edits.
#[derive(Clone)]
struct Outdated {
    ground: Ground,
    /// `None` if they were the default view's, which must be free to change them in place.
    regions: Option<Arc<Regions>>,
    subgoals: Option<Subgoals>,
    differences: Differences,
    edited: Vec<Cell>,
}

pub(super) struct ProfileCache {
    pub(super) profile: Profile,
    current: OnceLock<Current>,
    outdated: Mutex<Option<Outdated>>,
}

impl ProfileCache {
    pub(super) fn new(profile: Profile) -> Self {
        Self { profile, current: OnceLock::new(), outdated: Mutex::new(None) }
    }

    /// Before the default view takes an edit of these cells.
    pub(super) fn note_edits(&mut self, cells: impl Iterator<Item = Cell>, area: usize) {
        let outdated = self.outdated.get_mut().unwrap_or_else(PoisonError::into_inner);
        if let Some(Current { view: View { ground, regions, subgoals, .. }, differences }) = self.current.take() {
            let regions = differences.are_in_walls().then_some(regions);
            *outdated = Some(Outdated { ground, regions, subgoals, differences, edited: Vec::new() });
        }
        if let Some(view) = outdated {
            view.edited.extend(cells);
        }
        outdated.take_if(|view| view.edited.len() > area / MOST_EDITS_SHARE);
    }

    #[inline]
    pub(super) fn view(&self, grid: &Grid) -> &View {
        &self.current(grid).view
    }

    /// Whether every cell is what it is for the default profile.
    pub(super) fn is_like_default(&self, grid: &Grid) -> bool {
        self.current(grid).differences.ground.is_empty()
    }

    #[inline]
    fn current(&self, grid: &Grid) -> &Current {
        self.current.get_or_init(|| match self.outdated.lock().ok().and_then(|mut outdated| outdated.take()) {
            Some(outdated) => self.caught_up(outdated, grid),
            None => self.made_anew(grid),
        })
    }

    fn made_anew(&self, grid: &Grid) -> Current {
        let default = &grid.view;
        let filter = grid.surface.shared_filter(grid.lattice(), &self.profile);
        let mut ground = filter.ground();
        filter.hide_links(&mut ground, &grid.fixtures.links, grid.fixtures.links.entries());
        let chunks: Vec<usize> = (0..ground.layout().len()).collect();
        ground.share_with(&default.ground, &chunks);
        let mut differences = Differences::default();
        differences.compare(&ground, &default.ground, &chunks);
        let mut regions = default.regions.clone();
        if differences.are_in_walls() {
            regions = Arc::new(Regions::new(&ground));
            Arc::make_mut(&mut regions).share_with(&default.regions, &chunks);
        }
        // Subgoals know nothing of the steps that a breakable wall bars.
        let subgoals = default.subgoals.as_ref().filter(|_| !self.profile.breaks_walls()).map(|default| {
            let is_alike = differences.ground.is_empty();
            let mut subgoals = if is_alike { default.clone() } else { Subgoals::new(&ground, &grid.fixtures.links) };
            differences.subgoals = subgoals.share_with(default);
            subgoals
        });
        Current { view: View::from_parts(ground, regions, subgoals), differences }
    }

    fn caught_up(&self, outdated: Outdated, grid: &Grid) -> Current {
        let Outdated { mut ground, regions, mut subgoals, mut differences, edited } = outdated;
        let default = &grid.view;
        let cells = grid.covering(&self.profile, &edited);
        let filter = grid.surface.shared_filter(grid.lattice(), &self.profile);
        let footings = cells.iter().map(|&cell| (cell, filter.traversability_of_unit(cell)));
        let (_, mut toggled): (Changes, _) = reweigh(&mut ground, footings);
        filter.hide_links(&mut ground, &grid.fixtures.links, edited.iter().copied());
        let chunks = ground.layout().numbers_near(cells.iter().copied(), REACH);
        ground.share_with(&default.ground, &chunks);
        differences.compare(&ground, &default.ground, &chunks);
        let mut regions = regions.filter(|_| differences.are_in_walls()).unwrap_or_else(|| {
            let shape = |ground: &Ground, at| (ground.is_open(at), ground.sides(at), ground.is_breakable(at));
            toggled = cells.iter().copied().filter(|&at| shape(&ground, at) != shape(&default.ground, at)).collect();
            default.regions.clone()
        });
        if differences.are_in_walls() {
            let regions = Arc::make_mut(&mut regions);
            regions.update(&ground, &toggled);
            regions.share_with(&default.regions, &chunks);
        }
        if let Some((subgoals, theirs)) = subgoals.as_mut().zip(default.subgoals.as_ref()) {
            let unlike = &mut differences.subgoals;
            subgoals.follow((theirs, &default.ground), unlike, &ground, &grid.fixtures.links, &cells);
        }
        Current { view: View::from_parts(ground, regions, subgoals), differences }
    }

    pub(super) fn bytes(&self, counted: &mut Counted) -> usize {
        let outdated = self.outdated.lock().ok().and_then(|outdated| {
            let Outdated { ground, regions, subgoals, edited, .. } = outdated.as_ref()?;
            let regions = regions.as_ref().map_or(0, |regions| regions.bytes(counted));
            let subgoals = subgoals.as_ref().map_or(0, |subgoals| subgoals.bytes(counted));
            Some(ground.bytes(counted) + regions + subgoals + size_of_val(&**edited))
        });
        outdated.unwrap_or(0) + self.current.get().map_or(0, |current| current.view.bytes(counted))
    }
}

impl Clone for ProfileCache {
    fn clone(&self) -> Self {
        let outdated = self.outdated.lock().ok().and_then(|outdated| outdated.clone());
        Self { profile: self.profile.clone(), current: self.current.clone(), outdated: Mutex::new(outdated) }
    }
}
