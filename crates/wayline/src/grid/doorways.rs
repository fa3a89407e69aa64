//! Where doors hang, open or closed, and whom their locks keep out.
//!
//! Invariant: the shared tables take every doorway for open ground, so a door's swing changes none of them.

use super::{Grid, Revision, edits::Edits};
use crate::{
    FixtureId, Profile, TerrainKind,
    profile::Doorways,
    space::{Cell, CellMap, Dir, Dirs, Traversability},
};
use smallvec::SmallVec;
use std::collections::BTreeMap;

/// Which agents treat a [doorway](crate::Fixture::Doorway) as a wall.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Lock {
    /// The doorway is a wall to nobody.
    None,
    /// The doorway is a wall to agents without this [key](Profile::with_key), while a door is closed there.
    WhileClosed(TerrainKind),
    /// The doorway is a wall to agents without this key, whether it is open or closed.
    Always(TerrainKind),
}

impl Lock {
    fn key(self) -> Option<TerrainKind> {
        match self {
            Self::None => None,
            Self::WhileClosed(key) | Self::Always(key) => Some(key),
        }
    }
}

/// One cell's share of a doorway.
#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Opening {
    id: FixtureId,
    /// `None` if it is the cell itself.
    side: Option<Dir>,
    lock: Lock,
    /// The key that it takes at present.
    wanted: Option<TerrainKind>,
}

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Key {
    openings: usize,
    /// When a doorway last ceased to take it.
    unlocked_on: Option<Revision>,
}

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Openings {
    by_cell: CellMap<SmallVec<[Opening; 1]>>,
    keys: BTreeMap<TerrainKind, Key>,
}

impl Openings {
    #[inline]
    pub(super) fn have_locks(&self) -> bool {
        !self.keys.is_empty()
    }

    #[inline]
    fn at(&self, cell: Cell) -> impl Iterator<Item = &Opening> {
        self.by_cell.get(&cell).into_iter().flatten()
    }

    /// The doorways that are a cell, or with `side` lie on that side of it.
    pub(super) fn ids(&self, cell: Cell, side: Option<Dir>) -> impl Iterator<Item = FixtureId> {
        self.at(cell).filter(move |opening| opening.side == side).map(|opening| opening.id)
    }

    pub(super) fn touch(&self, cell: Cell) -> bool {
        self.by_cell.contains_key(&cell)
    }

    pub(super) fn has_lock_for(&self, cell: Cell, key: TerrainKind) -> bool {
        self.at(cell).any(|opening| opening.side.is_none() && opening.lock.key() == Some(key))
    }

    /// A key that it takes to enter a cell.
    pub(super) fn key_to(&self, cell: Cell) -> Option<TerrainKind> {
        self.at(cell).filter(|opening| opening.side.is_none()).find_map(|opening| opening.wanted)
    }

    /// What a cell is to a profile that the doorways on it hold up.
    #[inline]
    pub(super) fn hold_up(&self, profile: &Profile, cell: Cell) -> Option<Traversability> {
        self.at(cell).filter(|opening| opening.side.is_none()).find_map(|opening| opening.holds_up(profile))
    }

    /// The sides of a cell whose doorways are walls to a profile.
    #[inline]
    pub(super) fn barred_sides(&self, profile: &Profile, cell: Cell) -> Dirs {
        self.at(cell).filter_map(|opening| opening.side.filter(|_| opening.holds_up(profile).is_some())).collect()
    }

    /// Whether any doorway is a wall to a profile, now or once its door closes.
    pub(super) fn may_bar(&self, profile: &Profile) -> bool {
        profile.bans().doorways == Doorways::All || self.keys.keys().any(|&key| profile.held_up_by(key).is_some())
    }

    /// The cells of all those.
    pub(super) fn that_may_bar(&self, profile: &Profile) -> impl Iterator<Item = Cell> {
        let may_bar =
            |opening: &Opening| Opening { wanted: opening.lock.key(), ..*opening }.holds_up(profile).is_some();
        self.by_cell.iter().filter(move |(_, openings)| openings.iter().any(may_bar)).map(|(&cell, _)| cell)
    }

    pub(super) fn have_unlocked_for(&self, profile: &Profile, since: Revision) -> bool {
        self.keys.iter().any(|(&key, own)| {
            own.unlocked_on.is_some_and(|moment| moment.is_after(since)) && profile.held_up_by(key).is_some()
        })
    }
}

impl Opening {
    #[inline]
    fn holds_up(&self, profile: &Profile) -> Option<Traversability> {
        if profile.bans().doorways == Doorways::All {
            Some(Traversability::WALL)
        } else {
            profile.held_up_by(self.wanted?)
        }
    }
}

impl Grid {
    /// Its lock takes hold with [`Grid::follow_doors`].
    pub(super) fn hang(&mut self, id: FixtureId, cell: Cell, side: Option<Dir>, lock: Lock, edits: &mut Edits) {
        let openings = &mut self.surface.openings;
        openings.by_cell.entry(cell).or_default().push(Opening { id, side, lock, wanted: None });
        if let Some(key) = lock.key() {
            let own = openings.keys.entry(key).or_default();
            own.openings += 1;
            if own.openings == 1 {
                self.profiles.restricted.forget(|profile| profile.held_up_by(key).is_some());
            }
        }
        if side.is_some() {
            self.surface.edges.allow_for(self.view.ground.lattice.size);
        }
        self.note_doorway(cell, edits);
    }

    pub(super) fn unhang(&mut self, id: FixtureId, cell: Cell, edits: &mut Edits) {
        let Openings { by_cell, keys } = &mut self.surface.openings;
        let Some(openings) = by_cell.get_mut(&cell) else { return };
        let Some(at) = openings.iter().position(|opening| opening.id == id) else { return };
        let gone = openings.remove(at);
        if openings.is_empty() {
            by_cell.remove(&cell);
        }
        if let Some((key, own)) = gone.lock.key().and_then(|key| Some((key, keys.get_mut(&key)?))) {
            own.openings -= 1;
            if own.openings == 0 {
                keys.remove(&key);
            }
        }
        self.note_doorway(cell, edits);
        if gone.wanted.is_some() {
            self.history.record_opening(cell);
        }
    }

    fn note_doorway(&mut self, cell: Cell, edits: &mut Edits) {
        self.history.record(cell);
        self.history.record_partition(cell);
        edits.cells.push(cell);
    }

    /// Locks and unlocks the doorways of a cell as its doors now stand.
    pub(super) fn follow_doors(&mut self, cell: Cell, edits: &mut Edits) {
        let (is_shut, shut_sides) = (self.fixtures.doors.on(cell).is_some(), self.shut_sides(cell));
        let Openings { by_cell, keys } = &mut self.surface.openings;
        for opening in by_cell.get_mut(&cell).into_iter().flatten() {
            let Some(key) = opening.lock.key() else { continue };
            let is_locked =
                opening.lock == Lock::Always(key) || opening.side.map_or(is_shut, |side| shut_sides.has(side));
            if std::mem::replace(&mut opening.wanted, is_locked.then_some(key)) != opening.wanted {
                edits.locks.push((key, cell));
                if let Some(own) = keys.get_mut(&key).filter(|_| !is_locked) {
                    own.unlocked_on = Some(self.history.now());
                }
            }
        }
    }
}
