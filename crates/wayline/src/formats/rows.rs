//! What the text formats share: lines as people save them, and rows of symbols.

use super::{ParseCause, ParseError};
use crate::{Grid, Moves, Terrain, limits::MAX_SIDE};
use glam::UVec2;

/// A line that is not blank, without the space around it.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub(super) number: usize,
    pub(super) text: &'a str,
    indent: usize,
}

pub(super) fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let numbered = text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r')).zip(1..);
    numbered
        .map(|(text, number)| Line { number, text: text.trim(), indent: text.len() - text.trim_start().len() })
        .filter(|line| !line.text.is_empty())
}

/// The symbols of one format.
pub(super) struct Legend {
    pub(super) known: &'static str,
    pub(super) terrain: fn(char) -> Option<Terrain>,
}

/// Rows read so far. It grows with the text, never with what a header claims.
pub(super) struct Rows {
    width: usize,
    cells: Vec<Terrain>,
}

impl Rows {
    pub(super) fn new(width: usize) -> Self {
        Self { width, cells: Vec::new() }
    }

    pub(super) fn count(&self) -> usize {
        self.cells.len() / self.width
    }

    pub(super) fn push(&mut self, line: Line, legend: &Legend) -> Result<(), ParseError> {
        let found = line.text.chars().count();
        if found.max(self.count() + 1) > MAX_SIDE as usize {
            return Err(ParseCause::TooLarge.at(line.number));
        }
        for (symbol, column) in line.text.chars().zip(line.indent + 1..) {
            let unknown = || ParseCause::UnknownSymbol { symbol, column, known: legend.known }.at(line.number);
            self.cells.push((legend.terrain)(symbol).ok_or_else(unknown)?);
        }
        if found != self.width {
            return Err(ParseCause::Ragged { expected: self.width, found }.at(line.number));
        }
        Ok(())
    }

    /// `row_of` gives the row of the text for each y.
    pub(super) fn grid(&self, moves: Moves, row_of: impl Fn(usize) -> usize) -> Result<Grid, ParseError> {
        let size = UVec2::new(self.width as u32, self.count() as u32);
        Grid::from_fn(size, moves, |cell| self.cells[row_of(cell.y as usize) * self.width + cell.x as usize])
            .map_err(|_| ParseCause::Empty.at(1))
    }
}
