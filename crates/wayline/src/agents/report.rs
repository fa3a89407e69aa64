//! What a crowd tells its caller about a walker.

use super::{dead_reckoning::DeadReckoning, slots::WalkerId};
use crate::{FixtureId, PathError, Reach, Route, grid::Barrier};
use glam::{IVec2, UVec2, Vec2};

/// Something that happened to a walker. Each order ends in one `Arrived` or `Failed`, unless it is replaced or halted.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Notice {
    /// It has a route for its order: the first, or a new one.
    Routed(Box<Route>),
    /// It reached the centre of this cell or, if it moves freely, crossed into the cell.
    Entered(UVec2),
    /// It stands before this closed door, and will go on when that is removed.
    AtDoor(FixtureId),
    /// It stands before this wall, which its profile [breaks](crate::Profile::with_breakable), and will go on when that
    /// is removed.
    AtWall(UVec2),
    /// It came out of a link.
    Linked {
        /// The link's id.
        link: FixtureId,
        /// The entry.
        from: UVec2,
        /// The exit.
        to: UVec2,
    },
    /// It carried out its order, and stands on this cell.
    Arrived(UVec2, Reach),
    /// It gave up its order.
    Failed(PathError),
    /// Its route has ended but its order goes on, because it follows its target or that has moved.
    RouteEnded,
    /// It has run into something. Only a crowd that is [asked to](crate::crowd::Crowd::set_bumps) says so.
    Bumped(Bump),
}

impl Notice {
    pub(crate) fn before(barrier: Barrier) -> Self {
        match barrier {
            Barrier::Door(door) => Self::AtDoor(door),
            Barrier::Wall(cell) => Self::AtWall(cell.xy()),
        }
    }
}

/// What a walker has run into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Bump {
    /// Another solid walker.
    Walker(WalkerId),
    /// A wall, an edge or a closed door.
    Wall,
}

/// Whether a crowd gives [`Notice::Bumped`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Bumps {
    /// It does, which takes a look round each round body that moves.
    Told,
    /// It does not.
    #[default]
    Untold,
}

/// What a walker is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect), type_path = "wayline::crowd::walker")]
#[non_exhaustive]
pub enum Activity {
    /// It has no order, or rests beside the target that it follows. It may still be finishing a step, or making way.
    #[default]
    Idle,
    /// It has an order, and no route yet.
    Planning,
    /// It is on its way.
    Walking,
    /// It is on its way, but held up by others, by a door or by a search for a new route.
    Waiting,
    /// It has an order, and a speed of zero.
    Paused,
}

/// Whether a crowd gives a [`Notice::Entered`] for every cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Entries {
    /// It does.
    #[default]
    Told,
    /// It gives none. Walkers move just the same, and those that are not solid cost nothing between their turns.
    Untold,
}

/// A snapshot of a walker.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WalkerState {
    /// What it is doing.
    pub activity: Activity,
    /// Where its middle is, along the tiling's axes.
    pub position: Vec2,
    /// The cell whose centre is nearest.
    pub cell: UVec2,
    /// The direction of its latest step, along the axes and of any length. Zero before the first.
    pub heading: IVec2,
    /// In cells a second, along the axes.
    pub velocity: Vec2,
    /// The rest of its way, in cells of open ground.
    pub distance_left: f32,
    /// Whether it catches or follows a target, and is where its order wants it. One that keeps away is so while it is
    /// safe.
    pub is_in_range: bool,
    /// How it goes on from here, if that is certain for some ticks.
    pub reckoning: Option<DeadReckoning>,
}
