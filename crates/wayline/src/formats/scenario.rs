use super::{ParseCause, ParseError, rows::lines};
use crate::limits::MAX_SIDE;
use glam::UVec2;

/// One row of a Moving AI `.scen` file. Its y counts rows from the top, as [`Grid::from_moving_ai`] does.
///
/// [`Grid::from_moving_ai`]: crate::Grid::from_moving_ai
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trip {
    /// The size of the map that it was made for.
    pub map_size: UVec2,
    /// Where it starts.
    pub start: UVec2,
    /// Where it ends.
    pub goal: UVec2,
    /// The published cost with [`Moves::Eight`](crate::Moves::Eight).
    pub cost: f64,
}

impl Trip {
    /// Reads a `.scen` file. The map names in the file are often out of date, so they are left out.
    pub fn from_moving_ai(text: &str) -> Result<Vec<Self>, ParseError> {
        let mut lines = lines(text);
        let first = lines.next().ok_or(ParseCause::Empty.at(1))?;
        if !first.text.to_ascii_lowercase().starts_with("version") || first.text.split_whitespace().count() > 2 {
            return Err(ParseCause::unexpected("a `version` line", first.text).at(first.number));
        }
        lines.map(|line| Self::from_row(line.text).map_err(|cause| cause.at(line.number))).collect()
    }

    fn from_row(row: &str) -> Result<Self, ParseCause> {
        // Read from the end, since a map's name may hold spaces.
        let fields: Vec<&str> = row.split_whitespace().rev().take(9).collect();
        let [cost, goal_y, goal_x, start_y, start_x, height, width, _, _] = fields[..] else {
            return Err(ParseCause::unexpected("nine fields", row));
        };
        let whole = |field: &str| field.parse::<u32>().map_err(|_| ParseCause::unexpected("a whole number", field));
        let map_size = UVec2::new(whole(width)?, whole(height)?);
        if map_size.max_element() > MAX_SIDE {
            return Err(ParseCause::TooLarge);
        }
        let cell = |x, y| match UVec2::new(whole(x)?, whole(y)?) {
            cell if cell.cmplt(map_size).all() => Ok(cell),
            cell => Err(ParseCause::unexpected("a cell on the map", &cell.to_string())),
        };
        let length = cost.parse().ok().filter(|cost: &f64| cost.is_finite() && *cost >= 0.0);
        let cost = length.ok_or_else(|| ParseCause::unexpected("a length such as 12.5", cost))?;
        Ok(Self { map_size, start: cell(start_x, start_y)?, goal: cell(goal_x, goal_y)?, cost })
    }
}
