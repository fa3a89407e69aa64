//! The names of what is laid over a grid for some units only.

/// The name of a layer of extra costs and fog on a grid. The layer affects only the agents whose
/// [`Profile`](crate::Profile) names it with `with_overlay`.
///
/// ```
/// # use wayline::{Grid, Moves, Overlay, PathQuery, Pathfinder, Profile, UVec2};
/// const DANGER: Overlay = Overlay::Custom(0);
/// let mut grid = Grid::from_picture("...\n...", Moves::Four)?;
/// grid.lay_costs(DANGER, [(UVec2::new(1, 0), 20)])?;
/// let wary = PathQuery::new((0, 0), (2, 0)).with_profile(&Profile::default().with_overlay(DANGER));
/// assert_eq!(Pathfinder::default().find(&grid, &wary)?.cost(), 4.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Overlay {
    /// The overlay of the team with this number. The Bevy plugin applies it to that team's units automatically.
    Team(u32),
    /// An overlay for the game's own use, such as danger or light.
    Custom(u32),
}
