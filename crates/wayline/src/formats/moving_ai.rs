use super::{
    ParseCause, ParseError,
    rows::{Legend, Line, Rows, lines},
};
use crate::{Grid, Moves, Terrain, TerrainKind, limits::MAX_SIDE};
use std::num::{IntErrorKind, NonZeroUsize};

const LEGEND: Legend = Legend {
    known: ". G @ O T S W",
    terrain: |symbol| match symbol.to_ascii_uppercase() {
        '.' | 'G' => Some(Terrain::OPEN),
        '@' | 'O' | 'T' => Some(Terrain::WALL),
        'S' => Some(Terrain::OPEN.with_kind(TerrainKind::SWAMP)),
        'W' => Some(Terrain::WALL.with_kind(TerrainKind::WATER)),
        _ => None,
    },
};

impl Grid {
    /// Reads a Moving AI `.map` file. The **first** row is y = 0, as in that format's `.scen` files.
    ///
    /// `.` and `G` are open, `@`, `O` and `T` are walls, `S` is open [`TerrainKind::SWAMP`], and `W` is a wall of
    /// [`TerrainKind::WATER`].
    pub fn from_moving_ai(text: &str, moves: Moves) -> Result<Self, ParseError> {
        let mut lines = lines(text);
        let mut width = None;
        let mut height = None;
        let mut last = 0;
        loop {
            let ended = if last == 0 { ParseCause::Empty } else { ParseCause::MissingHeader("map") };
            let line = lines.next().ok_or(ended.at(last.max(1)))?;
            last = line.number;
            let (key, value) = line.text.split_once(char::is_whitespace).unwrap_or((line.text, ""));
            match (key.to_ascii_lowercase().as_str(), value) {
                ("type", _) => {}
                ("width", _) if width.is_none() => width = Some(side(line, value)?),
                ("height", _) if height.is_none() => height = Some(side(line, value)?),
                ("map", "") => break,
                _ => return Err(ParseCause::unexpected("one each of type, height, width and map", line.text).at(last)),
            }
        }
        let expected = height.ok_or(ParseCause::MissingHeader("height").at(last))?;
        let mut rows = Rows::new(width.ok_or(ParseCause::MissingHeader("width").at(last))?);
        for line in lines {
            last = line.number;
            if rows.count() == expected {
                return Err(ParseCause::ExtraRow { expected }.at(last));
            }
            rows.push(line, &LEGEND)?;
        }
        if rows.count() < expected {
            return Err(ParseCause::Truncated { expected, found: rows.count() }.at(last));
        }
        rows.grid(moves, |y| y)
    }
}

fn side(line: Line, value: &str) -> Result<usize, ParseError> {
    match value.trim().parse::<NonZeroUsize>() {
        Ok(side) if side.get() <= MAX_SIDE as usize => Ok(side.get()),
        Err(error) if *error.kind() != IntErrorKind::PosOverflow => {
            Err(ParseCause::unexpected("a whole number above zero", value).at(line.number))
        }
        _ => Err(ParseCause::TooLarge.at(line.number)),
    }
}
