//! The names of what is laid over a grid for some units only.

/// Names the costs and the fog that a grid keeps for those whose [`Profile`](crate::Profile) heeds them.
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
    /// One team's. The Bevy plugin has that team's units heed it by themselves.
    Team(u32),
    /// One of the game's own, such as danger or light.
    Custom(u32),
}
