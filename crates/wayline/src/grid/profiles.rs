//! The profiles that a grid serves.
//!
//! Invariant: landmarks have a history, so a profile's change only in [`Grid::optimize_within`], never with a question.

use super::{Grid, Tables, View, outlook::Outlook};
use crate::{
    PathError, Profile, Work,
    limits::MAX_PROFILES,
    space::{Cell, Counted, Ground},
    tables::{Change, Landmarks},
};
use std::{collections::BTreeMap, sync::OnceLock};

/// A profile's own landmarks are dropped if one cell in this many is edited between two calls that optimise.
const MOST_EDITS_SHARE: usize = 64;

#[derive(Clone, Default)]
struct OwnLandmarks {
    landmarks: Landmarks,
    /// They are of no use until they have caught up with these.
    edited: Vec<Cell>,
}

#[derive(Clone, Default)]
pub(super) struct Profiles {
    /// Filled from the front.
    outlooks: [OnceLock<Box<Outlook>>; MAX_PROFILES],
    with_tables: BTreeMap<Profile, OwnLandmarks>,
}

impl Profiles {
    fn iter(&self) -> impl Iterator<Item = &Outlook> {
        self.outlooks.iter().map_while(|slot| slot.get().map(Box::as_ref))
    }

    fn iter_mut(&mut self) -> impl Iterator<Item = &mut Outlook> {
        self.outlooks.iter_mut().map_while(|slot| slot.get_mut().map(Box::as_mut))
    }

    pub(super) fn any(&self, is_so: impl Fn(&Profile) -> bool) -> bool {
        self.iter().any(|outlook| is_so(&outlook.profile))
    }

    /// They are made again when next needed.
    pub(super) fn drop_views(&mut self, is_affected: impl Fn(&Profile) -> bool) {
        for outlook in self.iter_mut().filter(|outlook| is_affected(&outlook.profile)) {
            *outlook = Outlook::new(outlook.profile.clone());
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
        for outlook in self.iter_mut().filter(|outlook| is_affected(&outlook.profile)) {
            outlook.note_edits(cells.clone(), area);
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
        self.iter().map(|outlook| outlook.bytes(counted)).sum::<usize>()
            + self.with_tables.values().map(|own| own.landmarks.bytes()).sum::<usize>()
    }
}

impl Grid {
    /// Lets [`Grid::optimize`] speed up this profile's searches too.
    ///
    /// That is free while it sees every cell as the default profile does. Otherwise it takes up to 12 bytes a cell.
    pub fn keep_tables_for(&mut self, profile: &Profile) -> Result<(), PathError> {
        self.view_for(profile)?;
        if !profile.is_plain() && !self.profiles.with_tables.contains_key(profile) {
            self.profiles.with_tables.insert(profile.clone(), OwnLandmarks::default());
        }
        Ok(())
    }

    /// Frees what the grid keeps for the other profiles, to make room for new ones.
    pub fn retain_profiles(&mut self, mut keep: impl FnMut(&Profile) -> bool) {
        let outlooks = std::mem::take(&mut self.profiles.outlooks).into_iter().filter_map(OnceLock::into_inner);
        for (slot, outlook) in self.profiles.outlooks.iter_mut().zip(outlooks.filter(|kept| keep(&kept.profile))) {
            *slot = outlook.into();
        }
        self.profiles.with_tables.retain(|profile, _| keep(profile));
    }

    #[inline]
    pub(crate) fn view_for(&self, profile: &Profile) -> Result<&View, PathError> {
        if profile.is_plain() { Ok(&self.view) } else { Ok(self.outlook(profile)?.view(self)) }
    }

    /// For a profile that has been accepted before.
    #[inline]
    pub(crate) fn ground_for(&self, profile: &Profile) -> &Ground {
        &self.view_for(profile).unwrap_or(&self.view).ground
    }

    pub(crate) fn landmarks_for(&self, profile: &Profile) -> Option<&Landmarks> {
        if profile.is_plain() || self.outlook(profile).ok()?.is_like_default(self) {
            return Some(&self.landmarks);
        }
        self.profiles.with_tables.get(profile).filter(|own| own.edited.is_empty()).map(|own| &own.landmarks)
    }

    fn outlook(&self, profile: &Profile) -> Result<&Outlook, PathError> {
        profile.check(self.tiling())?;
        let new = || Box::new(Outlook::new(profile.clone()));
        let mut outlooks = self.profiles.outlooks.iter().map(|slot| &**slot.get_or_init(new));
        outlooks.find(|outlook| outlook.profile == *profile).ok_or(PathError::TooManyProfiles)
    }

    /// The outlook of a profile whose tables are wanted, if it needs landmarks of its own.
    fn unlike_default(&self, profile: &Profile) -> Option<&Outlook> {
        self.outlook(profile).ok().filter(|outlook| self.tables == Tables::On && !outlook.is_like_default(self))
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
            let Some(outlook) = self.unlike_default(profile) else {
                landmarks.clear();
                continue;
            };
            let changes: Vec<_> = outlook.covering(&edited, self).into_iter().map(|at| (at, Change::Cheaper)).collect();
            outlook.view(self).with_surroundings(&self.surface, &self.fixtures.links, |around| {
                landmarks.note_edits(around, &changes);
                job(landmarks, around, budget);
            });
        }
        self.profiles.with_tables = with_tables;
    }
}
