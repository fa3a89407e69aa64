//! What a game puts on its maps and units to have them explored.

use super::last_look::LastLook;
use bevy::prelude::*;
use wayline::{Overlay, Terrain};

/// Fog of war: hides its entity's map from some [`NavTeam`](crate::NavTeam)s. Their units plan on the map as their team
/// last saw it, and plan again as the team discovers more. Units always discover the cells beside them, and see as far
/// as their [`Sight`].
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::{Sight, prelude::*};
/// # let mut world = World::new();
/// # let grid = Grid::from_picture("...", Moves::Four)?;
/// world.spawn((NavGrid::new(grid), NavFog::for_teams([1])));
/// world.spawn((Mover::new(4.0), NavTeam(1), Sight(8.0)));
/// # Ok::<(), BevyError>(())
/// ```
///
/// What a team knows is kept in each [`NavGrid`](crate::NavGrid), under `Overlay::Team`.
#[derive(Component, Clone, Debug, PartialEq, Eq, Reflect, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[component(immutable)]
#[reflect(Component)]
#[must_use]
pub struct NavFog {
    pub(crate) teams: Vec<u32>,
    pub(crate) assumed: Terrain,
}

impl NavFog {
    /// Hides the map from `teams`. Their units assume that unseen ground is open.
    pub fn for_teams(teams: impl IntoIterator<Item = u32>) -> Self {
        Self { teams: teams.into_iter().collect(), assumed: Terrain::OPEN }
    }

    /// Makes units assume that unseen ground is `assumed`, rather than open. With a weight they prefer the ways that
    /// they know, and with a wall they stay on known ground. Ground that is already hidden from a team keeps the
    /// earlier assumption.
    pub fn assuming(self, assumed: Terrain) -> Self {
        Self { assumed, ..self }
    }

    pub(super) fn overlays(&self) -> impl Iterator<Item = Overlay> {
        self.teams.iter().copied().map(Overlay::Team)
    }
}

/// How far an entity sees through fog, in cells, up to 64. It reveals to its team the cells in that range that no wall,
/// edge or closed door hides.
///
/// The entity need not be a unit. While it stays on one cell, it notices changes to the map within 16 ticks.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::{Sight, prelude::*};
/// # let mut world = World::new();
/// let watchtower = world.spawn((Transform::from_xyz(20.0, 9.0, 0.0), NavTeam(1), Sight(12.0)));
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component)]
#[require(Transform, LastLook)]
pub struct Sight(pub f32);
