//! The chunks that an atlas has been given, and which of them lies where.

use crate::{
    FloorCell, FloorId,
    grid::Stamp,
    space::{CHUNK, Cell, Patch},
};
use glam::IVec2;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::collections::BTreeMap;

/// The caller's own name for a chunk of an [`Atlas`](super::Atlas).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ChunkId(pub u64);

#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Standing {
    Loaded,
    Refused,
}

#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Held {
    pub(super) patch: Patch,
    pub(super) stamp: Stamp,
    pub(super) standing: Standing,
}

/// Invariant: a loaded chunk is listed in each square that it meets.
#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Chunks {
    held: BTreeMap<ChunkId, Held>,
    /// By the corner of each square of [`CHUNK`] cells. Each list is sorted.
    squares: FxHashMap<FloorCell, SmallVec<[(ChunkId, Patch); 4]>>,
}

fn square_of(at: FloorCell) -> FloorCell {
    FloorCell::new(at.floor, at.cell & IVec2::splat(-(CHUNK as i32)))
}

fn squares_under(held: &Held) -> impl Iterator<Item = FloorCell> + use<> {
    let patch = (held.standing == Standing::Loaded).then(|| held.patch.aligned());
    patch.into_iter().flat_map(|patch| {
        Cell::rectangle(Default::default(), patch.size() / CHUNK).map(move |at| patch.corner().plus(at.xy() * CHUNK))
    })
}

impl Chunks {
    pub(super) fn get(&self, id: ChunkId) -> Option<&Held> {
        self.held.get(&id)
    }

    /// Only its stamp may be changed.
    pub(super) fn get_mut(&mut self, id: ChunkId) -> Option<&mut Held> {
        self.held.get_mut(&id)
    }

    pub(super) fn iter(&self) -> impl ExactSizeIterator<Item = (ChunkId, &Held)> {
        self.held.iter().map(|(&id, held)| (id, held))
    }

    pub(super) fn insert(&mut self, id: ChunkId, held: Held) {
        self.remove(id);
        for square in squares_under(&held) {
            let list = self.squares.entry(square).or_default();
            list.insert(list.partition_point(|other| other.0 < id), (id, held.patch));
        }
        self.held.insert(id, held);
    }

    pub(super) fn remove(&mut self, id: ChunkId) {
        for square in self.held.remove(&id).iter().flat_map(squares_under) {
            let list = self.squares.entry(square).or_default();
            list.retain(|other| other.0 != id);
            if list.is_empty() {
                self.squares.remove(&square);
            }
        }
    }

    pub(super) fn rename_floors(&mut self, mut rename: impl FnMut(FloorId) -> FloorId) {
        for (id, mut held) in std::mem::take(self).held {
            held.patch.floor = rename(held.patch.floor);
            self.insert(id, held);
        }
    }

    /// Of chunks that overlap, the one with the greatest id counts.
    #[inline]
    pub(super) fn at(&self, at: FloorCell) -> Option<(ChunkId, Cell)> {
        let &(id, patch) = self.squares.get(&square_of(at))?.iter().rfind(|(_, patch)| patch.has(at))?;
        let offset = (at.cell - patch.min).as_uvec2();
        Some((id, Cell::new(offset.x, offset.y)))
    }
}
