//! What a crowd tells its caller about a walker.

use super::{dead_reckoning::DeadReckoning, slots::WalkerId};
use crate::{FixtureId, PathError, Reach, Route, grid::Barrier};
use glam::{IVec2, UVec2, Vec2};

/// Something that happened to an agent. Each order ends in one `Arrived` or `Failed`, unless it is replaced or halted.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Notice {
    /// The agent has a route for its order: the first route, or one found by rerouting.
    Routed(Box<Route>),
    /// The agent reached the centre of this cell or, if it moves freely, crossed into the cell.
    Entered(UVec2),
    /// The agent stands in front of this closed door. It will go on when the door's fixture is removed.
    AtDoor(FixtureId),
    /// The agent stands in front of the wall on this cell, which its profile [breaks](crate::Profile::with_breakable).
    /// It will go on when the wall is removed.
    AtWall(UVec2),
    /// The agent came out of a link.
    Linked {
        /// The link's id.
        link: FixtureId,
        /// The entry.
        from: UVec2,
        /// The exit.
        to: UVec2,
    },
    /// The agent carried out its order, and stands on this cell.
    Arrived(UVec2, Reach),
    /// The agent gave up its order, for this reason.
    Failed(PathError),
    /// The agent's route has ended but its order goes on, because it follows a target or because the target has moved.
    RouteEnded,
    /// The agent has run into something. A crowd reports this only if it is [asked to](crate::crowd::Crowd::set_bumps).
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

/// What an agent has run into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Bump {
    /// Another solid agent.
    Walker(WalkerId),
    /// A wall, an edge or a closed door.
    Wall,
}

/// Whether a crowd gives [`Notice::Bumped`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Bumps {
    /// Bumps are reported. This costs a check of the surroundings of each moving agent that has `Steering`.
    Told,
    /// Bumps are not reported.
    #[default]
    Untold,
}

/// What an agent is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect), type_path = "wayline::crowd::walker")]
#[non_exhaustive]
pub enum Activity {
    /// The agent has no order, or rests beside the target that it follows. It may still be finishing a step, or making
    /// way.
    #[default]
    Idle,
    /// The agent has an order, and no route yet.
    Planning,
    /// The agent is on its way.
    Walking,
    /// The agent is on its way, but is held up by other agents, by a door or by a search for a new route.
    Waiting,
    /// The agent has an order, and a speed of zero.
    Paused,
}

/// Whether a crowd gives a [`Notice::Entered`] for every cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Entries {
    /// Every cell that an agent enters is reported.
    #[default]
    Told,
    /// No cells are reported. Agents move in the same way, and agents that are not solid take no computing time between
    /// the turns of their routes.
    Untold,
}

/// A snapshot of an agent.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WalkerState {
    /// What it is doing.
    pub activity: Activity,
    /// The position of the agent's centre, along the tiling's axes.
    pub position: Vec2,
    /// The cell whose centre is nearest.
    pub cell: UVec2,
    /// The direction of the agent's latest step, along the tiling's axes. It is not normalised, and is zero before the
    /// first step.
    pub heading: IVec2,
    /// The agent's velocity in cells per second, along the tiling's axes.
    pub velocity: Vec2,
    /// The length of the rest of the route, in cells of open ground.
    pub distance_left: f32,
    /// Whether the agent catches or follows a target, and is now where its order wants it. With `Order::keep_away`, it
    /// is true while the agent is safe.
    pub is_in_range: bool,
    /// How the agent will move on from here, if that is certain for some ticks. Pass it to `Crowd::sample`.
    pub reckoning: Option<DeadReckoning>,
}
