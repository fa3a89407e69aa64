//! Goes through all units as they lie in memory, on all cores.
//!
//! `Query::par_iter` keeps to one thread if the compute pool has only one, as it does on two or three cores.

use super::{
    components::NavState,
    membership::Unit,
    track::{Reckoning, Track, UnitFrame},
};
use bevy::{
    ecs::{
        change_detection::{ContiguousComponentTicksMut, ContiguousMut, MaybeLocation, Tick},
        query::QueryItem,
    },
    prelude::*,
};
use wayline::{Work, parallel};

/// This many units make a task.
const BATCH: usize = 4096;
/// With fewer, moving their memory from core to core costs more than sharing them out saves.
const WORTH_SHARING: usize = 24_576;

/// All that it takes to show a unit. A scan reads only the columns that its visitor does.
pub(crate) type Shown = (
    &'static Unit,
    &'static UnitFrame,
    &'static mut Track,
    &'static mut Reckoning,
    &'static mut Transform,
    Option<&'static mut NavState>,
);

/// One unit's part of [`Shown`].
pub(crate) struct Row<'a> {
    pub(crate) unit: &'a Unit,
    pub(crate) frame: &'a UnitFrame,
    pub(crate) track: &'a mut Track,
    pub(crate) reckoning: &'a mut Reckoning,
    pub(crate) transform: Mut<'a, Transform>,
    pub(crate) state: Option<Mut<'a, NavState>>,
}

impl<'a> Row<'a> {
    #[inline]
    pub(crate) fn new((unit, frame, track, reckoning, transform, state): QueryItem<'a, '_, Shown>) -> Self {
        Self { unit, frame, track: track.into_inner(), reckoning: reckoning.into_inner(), transform, state }
    }
}

/// Looking a unit up costs as much as passing some thirty in a scan.
pub(crate) fn is_worth_a_scan(wanted: usize, all: usize) -> bool {
    wanted * 32 > all
}

pub(crate) fn scan(units: &mut Query<Shown>, visit: impl Fn(Row) + Sync) {
    let effort = if units.count() >= WORTH_SHARING { Work::UNLIMITED } else { Work(0) };
    let Ok(tables) = units.contiguous_iter_mut() else {
        return units.iter_mut().for_each(|unit| visit(Row::new(unit)));
    };
    let mut tables: Vec<_> = tables
        .map(|(units, frames, tracks, reckoning, transforms, states)| {
            let (tracks, reckoning) = (Column::new(tracks).values, Column::new(reckoning).values);
            (units, frames, tracks, reckoning, Column::new(transforms), states.map(Column::new))
        })
        .collect();
    let mut batches = Vec::new();
    for (units, frames, tracks, reckoning, transforms, states) in &mut tables {
        let mut states = states.as_mut().map(Column::cut);
        let read = units.chunks(BATCH).zip(frames.chunks(BATCH));
        let written = tracks.chunks_mut(BATCH).zip(reckoning.chunks_mut(BATCH)).zip(transforms.cut());
        for ((units, frames), ((tracks, reckoning), transforms)) in read.zip(written) {
            let states = states.as_mut().and_then(Iterator::next);
            batches.push(Batch { units, frames, tracks, reckoning, transforms, states });
        }
    }
    parallel::map(batches, effort, |batch| batch.visit(&visit));
}

/// One component of every unit in a table.
struct Column<'w, T> {
    values: &'w mut [T],
    ticks: ContiguousComponentTicksMut<'w>,
}

impl<'w, T> Column<'w, T> {
    fn new(column: ContiguousMut<'w, T>) -> Self {
        let (values, ticks) = ContiguousMut::bypass_change_detection_split(column);
        Self { values, ticks }
    }

    fn cut(&mut self) -> impl Iterator<Item = Piece<'_, T>> {
        let now = self.ticks.this_run();
        let pieces = self.values.chunks_mut(BATCH).zip(self.ticks.changed_mut().chunks_mut(BATCH));
        pieces.map(move |(values, changed)| Piece { values, changed, now, added: now, caller: MaybeLocation::caller() })
    }
}

struct Piece<'a, T> {
    values: &'a mut [T],
    changed: &'a mut [Tick],
    now: Tick,
    /// A `Mut` needs these, and nothing reads them.
    added: Tick,
    caller: MaybeLocation,
}

impl<T> Piece<'_, T> {
    #[inline(always)]
    fn get(&mut self, at: usize) -> Mut<'_, T> {
        Mut::new(&mut self.values[at], &mut self.added, &mut self.changed[at], self.now, self.now, self.caller.as_mut())
    }
}

struct Batch<'a> {
    units: &'a [Unit],
    frames: &'a [UnitFrame],
    tracks: &'a mut [Track],
    reckoning: &'a mut [Reckoning],
    transforms: Piece<'a, Transform>,
    states: Option<Piece<'a, NavState>>,
}

impl Batch<'_> {
    #[inline(never)]
    fn visit(mut self, visit: &impl Fn(Row)) {
        let mut frame = &self.frames[0];
        for (at, ((track, reckoning), unit)) in self.tracks.iter_mut().zip(self.reckoning).zip(self.units).enumerate() {
            // Most units have equal frames, so one stands in for them all and the rest stay out of the cache.
            if !track.is_in(frame) {
                frame = &self.frames[at];
            }
            let (transform, state) = (self.transforms.get(at), self.states.as_mut().map(|states| states.get(at)));
            (*visit)(Row { unit, frame, track, reckoning, transform, state });
        }
    }
}
