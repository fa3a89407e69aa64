//! Routes that an edit broke while they were being found.

use crate::space::{Cell, CellMap, Ground, Links};

/// What is left of such a route. Its job searches only for a way round the break.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Broken {
    pub(super) before: Vec<Cell>,
    pub(super) after: Vec<Cell>,
}

/// The index of the first cell from which no step or link leads to the next.
pub(super) fn first_break(ground: &Ground, links: &Links, cells: &[Cell]) -> Option<usize> {
    let is_legal = |pair: &[Cell]| links.passage(ground, pair[0], pair[1]).is_some();
    if ground.is_open(cells[0]) { cells.windows(2).position(|pair| !is_legal(pair)) } else { Some(0) }
}

impl Broken {
    /// The route with the detour in it, less the stretches that the detour would walk twice.
    pub(super) fn mended(mut self, detour: &[Cell]) -> Vec<Cell> {
        let places: CellMap<usize> = detour.iter().copied().zip(0..).collect();
        let mut first = 0;
        let mut last = detour.len() - 1;
        if let Some(meeting) = self.before.iter().position(|cell| places.contains_key(cell)) {
            first = places[&self.before[meeting]];
            self.before.truncate(meeting);
        }
        if let Some(meeting) = self.after.iter().rposition(|cell| places.get(cell).is_some_and(|&at| at >= first)) {
            last = places[&self.after[meeting]];
            self.after.drain(..=meeting);
        }
        self.before.extend(detour[first..=last].iter().chain(&self.after));
        self.before
    }
}
