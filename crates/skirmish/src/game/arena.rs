//! The map, and its text format.

use bevy::prelude::*;
use bevy_wayline::prelude::*;
use serde::{Deserialize, Serialize};
use std::{fs::File, io::Read, path::Path, str::FromStr};

const LONGEST_SIDE: usize = 256;
const LARGEST_FILE: u64 = 1 << 20;
const MOST_BEACONS: usize = 16;
const GRASS: Terrain = Terrain::weighted(2);
const MUD: Terrain = Terrain::weighted(5);

/// A map with its camps and beacons. It travels as its text.
#[derive(Component, Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Arena {
    text: String,
    grid: Grid,
    camps: Vec<UVec2>,
    beacons: Vec<UVec2>,
}

/// Why a text is not an [`Arena`].
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum ArenaError {
    #[error(transparent)]
    Unreadable(#[from] std::io::Error),
    #[error("a map has at most {LONGEST_SIDE} cells a side, in a file of at most {LARGEST_FILE} bytes")]
    TooLarge,
    #[error("line {line}: this row has {found} cells, but the first has {expected}")]
    Ragged { line: usize, expected: usize, found: usize },
    #[error(
        "line {line}: {symbol:?} is not one of . (grass), = (road), , (mud), ~ (water), # (wall), * (beacon), A to D"
    )]
    UnknownSymbol { line: usize, symbol: char },
    #[error("line {line}: camp {camp} is there twice")]
    CampTwice { line: usize, camp: char },
    #[error("line {line}: {symbol:?} cannot be reached from camp A")]
    CutOff { line: usize, symbol: char },
    #[error("the map has no camp {0}")]
    NoCamp(char),
    #[error("a map has 1 to {MOST_BEACONS} beacons (*), not {0}")]
    Beacons(usize),
}

/// A camp or a beacon in the text.
struct Mark {
    symbol: char,
    line: usize,
    cell: UVec2,
}

impl Arena {
    /// Reads a map file.
    pub fn read(path: &Path) -> Result<Self, ArenaError> {
        let mut text = String::new();
        let length = File::open(path)?.take(LARGEST_FILE + 1).read_to_string(&mut text)?;
        if length as u64 > LARGEST_FILE { Err(ArenaError::TooLarge) } else { text.parse() }
    }

    /// The ground, without barricades. The last row of the text is y = 0.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// Where each seat's squad starts. There are at least two.
    pub fn camps(&self) -> &[UVec2] {
        &self.camps
    }

    /// The places to hold. There is at least one.
    pub fn beacons(&self) -> &[UVec2] {
        &self.beacons
    }
}

impl Default for Arena {
    fn default() -> Self {
        include_str!("crossroads.txt").parse().expect("the built-in map is well formed")
    }
}

fn terrain(symbol: char) -> Option<Terrain> {
    match symbol {
        '.' => Some(GRASS),
        '=' | '*' | 'A'..='D' => Some(Terrain::OPEN),
        ',' => Some(MUD),
        '~' => Some(Terrain::WALL.with_kind(TerrainKind::WATER)),
        '#' => Some(Terrain::WALL),
        _ => None,
    }
}

fn camps(marks: &[Mark]) -> Result<Vec<UVec2>, ArenaError> {
    let last = marks.iter().map(|mark| mark.symbol).fold('B', char::max);
    let cell_of = |camp| {
        let mut found = marks.iter().filter(|mark| mark.symbol == camp);
        match (found.next(), found.next()) {
            (None, _) => Err(ArenaError::NoCamp(camp)),
            (Some(mark), None) => Ok(mark.cell),
            (_, Some(again)) => Err(ArenaError::CampTwice { line: again.line, camp }),
        }
    };
    ('A'..=last).map(cell_of).collect()
}

impl FromStr for Arena {
    type Err = ArenaError;

    fn from_str(text: &str) -> Result<Self, ArenaError> {
        let text = text.to_ascii_uppercase();
        let lines = text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r'));
        let numbered = lines.map(str::trim).zip(1..);
        let rows: Vec<_> = numbered.filter(|(row, _)| !row.is_empty()).take(LONGEST_SIDE + 1).collect();
        let expected = rows.first().map_or(0, |(row, _)| row.chars().count());
        if expected.max(rows.len()) > LONGEST_SIDE {
            return Err(ArenaError::TooLarge);
        }
        let size = UVec2::new(expected as u32, rows.len() as u32);
        let mut cells = Vec::new();
        let mut marks = Vec::new();
        for (&(row, line), y) in rows.iter().zip((0..size.y).rev()) {
            for (symbol, x) in row.chars().zip(0..=size.x) {
                cells.push(terrain(symbol).ok_or(ArenaError::UnknownSymbol { line, symbol })?);
                marks.extend(matches!(symbol, '*' | 'A'..='D').then(|| Mark { symbol, line, cell: UVec2::new(x, y) }));
            }
            if row.len() != expected {
                return Err(ArenaError::Ragged { line, expected, found: row.chars().count() });
            }
        }
        let camps = camps(&marks)?;
        let beacons: Vec<_> = marks.iter().filter(|mark| mark.symbol == '*').map(|mark| mark.cell).collect();
        if !(1..=MOST_BEACONS).contains(&beacons.len()) {
            return Err(ArenaError::Beacons(beacons.len()));
        }
        let grid = Grid::from_fn(size, Moves::Eight, |cell| cells[((size.y - 1 - cell.y) * size.x + cell.x) as usize])
            .map_err(|_| ArenaError::TooLarge)?;
        if let Some(&Mark { line, symbol, .. }) = marks.iter().find(|mark| !grid.is_reachable(camps[0], mark.cell)) {
            return Err(ArenaError::CutOff { line, symbol });
        }
        Ok(Self { text: rows.iter().flat_map(|&(row, _)| [row, "\n"]).collect(), grid, camps, beacons })
    }
}

impl TryFrom<String> for Arena {
    type Error = ArenaError;

    fn try_from(text: String) -> Result<Self, ArenaError> {
        text.parse()
    }
}

impl From<Arena> for String {
    fn from(arena: Arena) -> Self {
        arena.text
    }
}
