use super::{
    ParseCause, ParseError,
    rows::{Legend, Rows, lines},
};
use crate::{Grid, Moves, Terrain, TerrainKind};

const LEGEND: Legend = Legend {
    known: ". (open), # (wall), ~ (water) and 1 to 9 (weights)",
    terrain: |symbol| match symbol {
        '.' => Some(Terrain::OPEN),
        '#' => Some(Terrain::WALL),
        '~' => Some(Terrain::WALL.with_kind(TerrainKind::WATER)),
        '1'..='9' => Some(Terrain::weighted(symbol as u8 - b'0')),
        _ => None,
    },
};

impl Grid {
    /// Reads a picture: `.` is open, `#` a wall, `~` water (a wall of [`TerrainKind::WATER`]) and `1` to `9` a weight.
    ///
    /// The **last** row is y = 0, so that Bevy draws the map as it is written. Blank lines and indentation do not
    /// count.
    ///
    /// ```
    /// # use wayline::*;
    /// let grid = Grid::from_picture("#.\n.5", Moves::Four)?;
    /// assert_eq!(grid.get((0, 1)), Some(Terrain::WALL));
    /// # Ok::<(), ParseError>(())
    /// ```
    pub fn from_picture(text: &str, moves: Moves) -> Result<Self, ParseError> {
        let first = lines(text).next().ok_or(ParseCause::Empty.at(1))?;
        let mut rows = Rows::new(first.text.chars().count());
        lines(text).try_for_each(|line| rows.push(line, &LEGEND))?;
        rows.grid(moves, |y| rows.count() - 1 - y)
    }
}
