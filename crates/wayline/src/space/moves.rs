/// The steps an agent may take from a square cell.
///
/// ```
/// # use wayline::{Grid, Moves, PathQuery, Pathfinder};
/// let grid = Grid::from_picture("..\n..", Moves::Eight)?;
/// let route = Pathfinder::default().find(&grid, &PathQuery::new((0, 0), (1, 1)))?;
/// assert_eq!(route.waypoints().len(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Moves {
    /// Across the four sides.
    #[default]
    Four,
    /// Also diagonally, where both cells beside the diagonal are open.
    Eight,
    /// Also diagonally, even past walls.
    EightCutting(Corners),
}

/// How many of the two cells beside a diagonal step may be walls.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Corners {
    /// An agent may brush past one wall.
    One,
    /// An agent may squeeze between two walls that touch at a corner.
    Both,
}
