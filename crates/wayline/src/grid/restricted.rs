//! The grid as profiles with areas, or without some key, see it.
//!
//! Each starts from the view that it shares with all of its sort, and differs only where it is barred. Its ground is
//! made when a unit walks on it, and its tables only when the shared ones give a route that it may not take.
//!
//! Invariant: all that is kept here follows from the grid, so it may be dropped at any time.

use super::{Grid, View, profile_cache::REACH, view::reweigh};
use crate::{
    PathError, Profile,
    profile::Doorways,
    space::{Cell, Counted, Ground},
    tables::{Change, Regions},
};
use std::sync::{
    Arc, Mutex, OnceLock, PoisonError,
    atomic::{AtomicBool, Ordering},
};

const BUCKETS: usize = 256;
/// Those that nobody has asked for are dropped whenever there are so many more than were kept last time.
const LEAST_SURPLUS: usize = 64;
/// A view is made anew once so many cells have been edited since it was last asked for.
const MOST_EDITS: usize = 4096;

/// A value that an edit only leaves a note, and that catches up when it is next asked for.
struct Lazy<T> {
    current: OnceLock<Arc<T>>,
    outdated: Mutex<Option<(Arc<T>, Vec<Cell>)>>,
}

impl<T> Default for Lazy<T> {
    fn default() -> Self {
        Self { current: OnceLock::new(), outdated: Mutex::new(None) }
    }
}

impl<T> Clone for Lazy<T> {
    fn clone(&self) -> Self {
        Self {
            current: self.current.clone(),
            outdated: Mutex::new(self.outdated.lock().ok().and_then(|outdated| outdated.clone())),
        }
    }
}

impl<T: Clone> Lazy<T> {
    fn note_edits(&mut self, cells: impl Iterator<Item = Cell>) {
        let outdated = self.outdated.get_mut().unwrap_or_else(PoisonError::into_inner);
        if let Some(value) = self.current.take() {
            *outdated = Some((value, Vec::new()));
        }
        if let Some((_, edited)) = outdated {
            edited.extend(cells);
        }
        outdated.take_if(|(_, edited)| edited.len() > MOST_EDITS);
    }

    #[inline]
    fn get(&self, make: impl FnOnce() -> T, catch_up: impl FnOnce(&mut T, &[Cell])) -> &T {
        self.current.get_or_init(|| match self.outdated.lock().ok().and_then(|mut outdated| outdated.take()) {
            Some((mut value, edited)) => {
                catch_up(Arc::make_mut(&mut value), &edited);
                value
            }
            None => Arc::new(make()),
        })
    }
}

/// One profile's.
pub(super) struct Restriction {
    profile: Profile,
    pub(super) shared: Profile,
    /// Whether the grid has anything that bars it.
    applies: OnceLock<bool>,
    ground: Lazy<Ground>,
    view: Lazy<View>,
    was_asked_for: AtomicBool,
    next: Bucket,
}

type Bucket = OnceLock<Box<Restriction>>;

impl Clone for Restriction {
    fn clone(&self) -> Self {
        let Self { profile, shared, applies, ground, view, was_asked_for, next } = self;
        Self {
            profile: profile.clone(),
            shared: shared.clone(),
            applies: applies.clone(),
            ground: ground.clone(),
            view: view.clone(),
            was_asked_for: was_asked_for.load(Ordering::Relaxed).into(),
            next: next.clone(),
        }
    }
}

impl Restriction {
    fn new(profile: &Profile) -> Self {
        Self {
            profile: profile.clone(),
            shared: profile.without_bans(),
            applies: OnceLock::new(),
            ground: Lazy::default(),
            view: Lazy::default(),
            was_asked_for: true.into(),
            next: OnceLock::new(),
        }
    }

    #[inline]
    pub(super) fn applies(&self, grid: &Grid) -> bool {
        *self.applies.get_or_init(|| {
            grid.surface.openings.may_bar(&self.profile)
                || self.profile.bans().areas().any(|area| grid.surface.areas.exists(area))
        })
    }

    #[inline]
    pub(super) fn ground<'a>(&'a self, grid: &'a Grid) -> Result<&'a Ground, PathError> {
        let shared = &grid.shared_view(&self.shared)?.ground;
        if !self.applies(grid) {
            return Ok(shared);
        }
        let catch_up = |ground: &mut Ground, edited: &[Cell]| {
            let (filter, cells) =
                (grid.surface.filter(grid.lattice(), &self.profile), grid.covering(&self.profile, edited));
            reweigh(ground, cells.iter().map(|&cell| (cell, filter.traversability_of_unit(cell))));
            filter.hide_links(ground, &grid.fixtures.links, edited.iter().copied());
            ground.share_with(shared, &ground.layout().numbers_near(cells.into_iter(), REACH));
        };
        let make = || {
            self.confined_ground(grid).unwrap_or_else(|| {
                let mut ground = shared.clone();
                catch_up(&mut ground, &self.barred_cells(grid));
                ground
            })
        };
        Ok(self.ground.get(make, catch_up))
    }

    pub(super) fn view<'a>(&'a self, grid: &'a Grid) -> Result<&'a View, PathError> {
        let (shared, links) = (grid.shared_view(&self.shared)?, &grid.fixtures.links);
        if !self.applies(grid) {
            return Ok(shared);
        }
        let catch_up = |view: &mut View, edited: &[Cell]| {
            let (filter, cells) =
                (grid.surface.filter(grid.lattice(), &self.profile), grid.covering(&self.profile, edited));
            // A link may have come or gone on any of them.
            let link_ends: Vec<_> = edited.iter().map(|&cell| (cell, Change::Cheaper)).collect();
            view.edit(links, cells.iter().map(|&cell| (cell, filter.traversability_of_unit(cell))), &link_ends);
            filter.hide_links(&mut view.ground, links, edited.iter().copied());
            view.share_with(shared, &shared.ground.layout().numbers_near(cells.into_iter(), REACH));
        };
        let make = || {
            if let Some(ground) = self.confined_ground(grid) {
                let regions = Arc::new(Regions::new(&ground));
                let mut view = View::from_parts(ground, regions, None);
                if shared.subgoals.is_some() {
                    view.set_tables(links, grid.tables);
                }
                return view;
            }
            let mut view = shared.clone();
            view.subgoals.take_if(|_| self.profile.bans().doorways == Doorways::All);
            let (filter, cells) = (
                grid.surface.filter(grid.lattice(), &self.profile),
                grid.covering(&self.profile, &self.barred_cells(grid)),
            );
            view.edit(links, cells.iter().map(|&cell| (cell, filter.traversability_of_unit(cell))), &[]);
            view
        };
        Ok(self.view.get(make, catch_up))
    }

    fn barred_cells(&self, grid: &Grid) -> Vec<Cell> {
        let areas = self.profile.bans().kept_out_of.iter().flat_map(|&area| grid.surface.areas.cells(area));
        areas.chain(grid.surface.openings.that_may_bar(&self.profile)).collect()
    }

    /// `None` unless it keeps in an area. Then most of the grid is wall, and little is to be shared.
    fn confined_ground(&self, grid: &Grid) -> Option<Ground> {
        let (bans, layout) = (self.profile.bans(), grid.view.ground.layout());
        let area = bans.kept_in.filter(|&area| grid.surface.areas.exists(area))?;
        let way_back = bans.way_back.iter().flat_map(|way| way.iter().copied());
        let chunks = layout.numbers_near(grid.surface.areas.blocks(area).chain(way_back), 0);
        let filter = grid.surface.filter(grid.lattice(), &self.profile);
        let mut ground = filter.ground_within(|corner| chunks.binary_search(&layout.number(corner)).is_ok());
        filter.hide_links(&mut ground, &grid.fixtures.links, grid.fixtures.links.entries());
        Some(ground)
    }
}

#[derive(Clone, Default)]
pub(super) struct Restrictions {
    /// A hash table with chains, made when the first is needed.
    buckets: OnceLock<Box<[Bucket]>>,
    kept: usize,
}

impl Restrictions {
    #[inline]
    pub(super) fn of(&self, profile: &Profile) -> &Restriction {
        let buckets = self.buckets.get_or_init(|| (0..BUCKETS).map(|_| OnceLock::new()).collect());
        let mut bucket = &buckets[profile.rough_hash() % BUCKETS];
        loop {
            let own = bucket.get_or_init(|| Box::new(Restriction::new(profile)));
            if own.profile == *profile {
                if !own.was_asked_for.load(Ordering::Relaxed) {
                    own.was_asked_for.store(true, Ordering::Relaxed);
                }
                return own;
            }
            bucket = &own.next;
        }
    }

    fn iter(&self) -> impl Iterator<Item = &Restriction> {
        let firsts = self.buckets.get().into_iter().flatten();
        firsts.flat_map(|first| std::iter::successors(first.get(), |own| own.next.get())).map(Box::as_ref)
    }

    /// Drops those for which `visit` returns false.
    fn retain(&mut self, mut visit: impl FnMut(&mut Restriction) -> bool) {
        for mut bucket in self.buckets.get_mut().into_iter().flatten() {
            while let Some(mut own) = bucket.take() {
                if !visit(&mut own) {
                    *bucket = std::mem::take(&mut own.next);
                    continue;
                }
                *bucket = own.into();
                let Some(own) = bucket.get_mut() else { break };
                bucket = &mut own.next;
            }
        }
    }

    pub(super) fn forget(&mut self, is_affected: impl Fn(&Profile) -> bool) {
        self.retain(|own| !is_affected(&own.profile));
    }

    pub(super) fn note_edits(
        &mut self,
        is_affected: impl Fn(&Profile) -> bool,
        cells: impl Iterator<Item = Cell> + Clone,
    ) {
        self.retain(|own| {
            if own.applies.get() == Some(&true) && is_affected(&own.profile) {
                own.ground.note_edits(cells.clone());
                own.view.note_edits(cells.clone());
            }
            true
        });
    }

    /// Drops those that have not been asked for since it last did so, once there are many.
    pub(super) fn prune(&mut self) {
        if self.iter().count() > self.kept + LEAST_SURPLUS {
            self.retain(|own| std::mem::take(own.was_asked_for.get_mut()));
            self.kept = self.iter().count();
        }
    }

    pub(super) fn bytes(&self, counted: &mut Counted) -> usize {
        let bytes = |own: &Restriction| {
            own.ground.current.get().map_or(0, |ground| ground.bytes(counted))
                + own.view.current.get().map_or(0, |view| view.bytes(counted))
        };
        self.iter().map(bytes).sum()
    }
}
