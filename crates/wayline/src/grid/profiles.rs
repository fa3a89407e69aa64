//! The profiles that a grid serves.
//!
//! Invariant: landmarks have a history, so a profile's change only in [`Grid::optimize_within`], never with a question.

use super::{
    Grid, Tables, View,
    profile_cache::ProfileCache,
    restricted::{Restriction, Restrictions},
};
use crate::{
    PathError, Profile, Work,
    limits::MAX_PROFILES,
    space::{Cell, Counted, Ground},
    tables::{Change, Landmarks},
};
use std::{collections::BTreeMap, sync::OnceLock};

/// A profile's own landmarks are dropped if one cell in this many is edited between two calls that optimise.
const MOST_EDITS_SHARE: usize = 64;

const RESTRICT_A_CELL: Work = Work(3);
const MOST_FOR_RESTRICTING: Work = Work(6_000);

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct OwnLandmarks {
    landmarks: Landmarks,
    /// They are of no use until they have caught up with these.
    edited: Vec<Cell>,
}

#[derive(Clone, Default)]
pub(super) struct Profiles {
    /// A hash table with open addressing, made when the first is needed.
    caches: OnceLock<Box<[OnceLock<Box<ProfileCache>>]>>,
    with_tables: BTreeMap<Profile, OwnLandmarks>,
    pub(super) restricted: Restrictions,
}

impl Profiles {
    fn iter(&self) -> impl Iterator<Item = &ProfileCache> {
        self.caches.get().into_iter().flatten().filter_map(|slot| slot.get().map(Box::as_ref))
    }

    fn iter_mut(&mut self) -> impl Iterator<Item = &mut ProfileCache> {
        self.caches.get_mut().into_iter().flatten().filter_map(|slot| slot.get_mut().map(Box::as_mut))
    }

    /// The cache of a profile. `new` makes it if there is none yet. `None` if there is no room.
    #[inline]
    fn find_or_add(&self, profile: &Profile, mut new: impl FnMut() -> Box<ProfileCache>) -> Option<&ProfileCache> {
        let caches = self.caches.get_or_init(|| (0..MAX_PROFILES).map(|_| OnceLock::new()).collect());
        let (before, after) = caches.split_at(profile.rough_hash() % MAX_PROFILES);
        after.iter().chain(before).map(|slot| &**slot.get_or_init(&mut new)).find(|cache| cache.profile == *profile)
    }

    fn add(&self, cache: Box<ProfileCache>) {
        let (profile, mut cache) = (cache.profile.clone(), Some(cache));
        self.find_or_add(&profile, || cache.take().unwrap_or_else(|| Box::new(ProfileCache::new(profile.clone()))));
    }

    pub(super) fn any(&self, is_so: impl Fn(&Profile) -> bool) -> bool {
        self.iter().any(|cache| is_so(&cache.profile))
    }

    /// They are made again when next needed.
    pub(super) fn drop_views(&mut self, is_affected: impl Fn(&Profile) -> bool) {
        self.restricted.forget(&is_affected);
        for cache in self.iter_mut().filter(|cache| is_affected(&cache.profile)) {
            *cache = ProfileCache::new(cache.profile.clone());
        }
        for (_, own) in self.with_tables.iter_mut().filter(|(profile, _)| is_affected(profile)) {
            own.edited.clear();
            own.landmarks.clear();
        }
    }

    /// Before the default view takes an edit of these cells.
    pub(super) fn note_edits(
        &mut self,
        is_affected: impl Fn(&Profile) -> bool,
        cells: impl Iterator<Item = Cell> + Clone,
        area: usize,
    ) {
        self.restricted.note_edits(&is_affected, cells.clone());
        for cache in self.iter_mut().filter(|cache| is_affected(&cache.profile)) {
            cache.note_edits(cells.clone(), area);
        }
        let affected =
            self.with_tables.iter_mut().filter(|(profile, own)| own.landmarks.has_begun() && is_affected(profile));
        for (_, own) in affected {
            own.edited.extend(cells.clone());
            if own.edited.len() > area / MOST_EDITS_SHARE {
                own.edited.clear();
                own.landmarks.clear();
            }
        }
    }

    pub(super) fn bytes(&self, counted: &mut Counted) -> usize {
        self.iter().map(|cache| cache.bytes(counted)).sum::<usize>()
            + self.restricted.bytes(counted)
            + self.with_tables.values().map(|own| own.landmarks.bytes()).sum::<usize>()
    }
}

impl Grid {
    /// Lets [`Grid::optimize`] speed up the searches of `profile` too.
    ///
    /// This takes no memory while `profile` sees every cell as the default profile does. Otherwise it takes as much
    /// memory as the grid's own tables.
    pub fn keep_tables_for(&mut self, profile: &Profile) -> Result<(), PathError> {
        let profile = &if profile.has_bans() { profile.without_bans() } else { profile.clone() };
        self.shared_view(profile)?;
        if !profile.is_plain() && !self.profiles.with_tables.contains_key(profile) {
            self.profiles.with_tables.insert(profile.clone(), OwnLandmarks::default());
        }
        Ok(())
    }

    /// Frees what the grid stores for each profile for which `keep` is false, to make room for new profiles. `keep` is
    /// given each profile [without its bans](Profile::without_bans), which means without its keys and areas.
    pub fn retain_profiles(&mut self, mut keep: impl FnMut(&Profile) -> bool) {
        let caches = self.profiles.caches.take().into_iter().flatten().filter_map(OnceLock::into_inner);
        caches.filter(|kept| keep(&kept.profile)).for_each(|cache| self.profiles.add(cache));
        self.profiles.with_tables.retain(|profile, _| keep(profile));
    }

    /// `None` if no key or area can make a difference.
    #[inline]
    fn restriction(&self, profile: &Profile) -> Option<&Restriction> {
        (self.surface.openings.have_locks() || profile.has_bans()).then(|| self.profiles.restricted.of(profile))
    }

    /// Whether its areas, or keys that it lacks, may bar a profile from ground that its shared tables have.
    pub(crate) fn restricts(&self, profile: &Profile) -> bool {
        self.restriction(profile).is_some_and(|own| own.applies(self))
    }

    /// For a profile with no keys or areas. It takes every doorway for open.
    #[inline]
    pub(super) fn shared_view(&self, profile: &Profile) -> Result<&View, PathError> {
        if profile.is_plain() { Ok(&self.view) } else { Ok(self.cache(profile)?.view(self)) }
    }

    /// What a profile would see if it had every key and no areas.
    pub(crate) fn unrestricted_view(&self, profile: &Profile) -> Result<&View, PathError> {
        self.shared_view(self.restriction(profile).map_or(profile, |own| &own.shared))
    }

    #[inline]
    pub(crate) fn view_for(&self, profile: &Profile) -> Result<&View, PathError> {
        self.restriction(profile).map_or_else(|| self.shared_view(profile), |own| own.view(self))
    }

    /// It needs no tables, so it is cheaper than a view.
    #[inline]
    pub(crate) fn checked_ground_for(&self, profile: &Profile) -> Result<&Ground, PathError> {
        self.restriction(profile).map_or_else(|| Ok(&self.shared_view(profile)?.ground), |own| own.ground(self))
    }

    /// For a profile that has been accepted before.
    #[inline]
    pub(crate) fn ground_for(&self, profile: &Profile) -> &Ground {
        if profile.is_plain() && !self.surface.openings.have_locks() {
            &self.view.ground
        } else {
            self.find_ground(profile)
        }
    }

    /// As its ground would say. That is not made just for this, so many units can be given areas on one tick.
    pub(crate) fn is_open_to(&self, profile: &Profile, cell: Cell) -> bool {
        if self.restricts(profile) {
            self.surface.filter(self.lattice(), profile).traversability_of_unit(cell).weight > 0
        } else {
            self.ground_for(profile).is_open(cell)
        }
    }

    /// About what it takes to make a profile's own tables from the shared ones.
    pub(crate) fn effort_of_restricting(&self, profile: &Profile) -> Work {
        let cells: usize = profile.bans().areas().map(|area| self.surface.areas.cell_count(area)).sum();
        Work(RESTRICT_A_CELL.0 * cells as u64).min(MOST_FOR_RESTRICTING)
    }

    #[inline(never)]
    fn find_ground(&self, profile: &Profile) -> &Ground {
        self.checked_ground_for(profile).unwrap_or(&self.view.ground)
    }

    /// The cells on which a profile's unit would cover any of these, sorted. A large one also minds the ledges that are
    /// a step away.
    pub(super) fn covering(&self, profile: &Profile, cells: &[Cell]) -> Vec<Cell> {
        let (own, has_edges) = (profile.extent, self.surface.shared_filter(self.lattice(), profile).has_edges());
        let extent = if has_edges && !own.is_single() { own.widened() } else { own };
        let mut covering: Vec<_> = cells.iter().flat_map(|&at| extent.covering(at, self.size())).collect();
        covering.sort_unstable();
        covering.dedup();
        covering
    }

    /// Those of its [unrestricted view](Self::unrestricted_view).
    pub(crate) fn landmarks_for(&self, profile: &Profile) -> Option<&Landmarks> {
        let profile = self.restriction(profile).map_or(profile, |own| &own.shared);
        if profile.is_plain() || self.cache(profile).ok()?.is_like_default(self) {
            return Some(&self.landmarks);
        }
        self.profiles.with_tables.get(profile).filter(|own| own.edited.is_empty()).map(|own| &own.landmarks)
    }

    fn cache(&self, profile: &Profile) -> Result<&ProfileCache, PathError> {
        profile.check(self.tiling())?;
        let new = || Box::new(ProfileCache::new(profile.clone()));
        self.profiles.find_or_add(profile, new).ok_or(PathError::TooManyProfiles)
    }

    /// The profile cache of a profile whose tables are wanted, if it needs landmarks of its own.
    fn unlike_default(&self, profile: &Profile) -> Option<&ProfileCache> {
        self.cache(profile).ok().filter(|cache| self.tables == Tables::On && !cache.is_like_default(self))
    }

    pub(super) fn are_profiles_optimized(&self) -> bool {
        self.profiles.with_tables.iter().all(|(profile, own)| {
            (own.edited.is_empty() && own.landmarks.is_up_to_date()) || self.unlike_default(profile).is_none()
        })
    }

    /// Runs `job` on each profile's own landmarks, once they have taken note of all edits.
    pub(super) fn tend_profiles(&mut self, budget: &mut Work, job: super::Tending) {
        let mut with_tables = std::mem::take(&mut self.profiles.with_tables);
        for (profile, OwnLandmarks { landmarks, edited }) in &mut with_tables {
            if budget.is_spent() || (edited.is_empty() && landmarks.is_up_to_date()) {
                continue;
            }
            let edited = std::mem::take(edited);
            let Some(cache) = self.unlike_default(profile) else {
                landmarks.clear();
                continue;
            };
            let changes: Vec<_> = self.covering(profile, &edited).into_iter().map(|at| (at, Change::Cheaper)).collect();
            cache.view(self).with_surroundings(&self.surface, &self.fixtures.links, |around| {
                landmarks.note_edits(around, &changes);
                job(landmarks, around, budget);
            });
        }
        self.profiles.with_tables = with_tables;
    }
}

/// Views are left out, since they follow from the cells and links.
#[cfg(feature = "serde")]
impl serde::Serialize for Profiles {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.iter().map(|cache| &cache.profile).collect::<Vec<_>>(), &self.with_tables).serialize(serializer)
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Profiles {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (served, with_tables): (Vec<Profile>, _) = serde::Deserialize::deserialize(deserializer)?;
        let profiles = Self { with_tables, ..Self::default() };
        served.into_iter().for_each(|profile| profiles.add(Box::new(ProfileCache::new(profile))));
        Ok(profiles)
    }
}
