//! Why a grid could not be made or a route could not be given.

use crate::limits::{
    MAX_ACCELERATION, MAX_COORDINATE, MAX_FREE_SPEED, MAX_GOALS, MAX_LINKS, MAX_MASS, MAX_OVERLAYS, MAX_PROFILES,
    MAX_RADIUS, MAX_SIDE, MAX_TURN_RATE, MAX_UNIT_SIZE, MIN_MASS, MIN_TURN_RATE,
};
use glam::{IVec2, UVec2};
use thiserror::Error;

/// Why a grid could not be made or changed.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
pub enum GridError {
    /// A side is zero or over [`MAX_SIDE`].
    #[error("a grid has 1 to {MAX_SIDE} cells a side, not {} by {}", .0.x, .0.y)]
    BadSize(UVec2),
    /// The cell is not on the grid.
    #[error("cell {cell} is outside the {} by {} grid", size.x, size.y)]
    Outside {
        /// The cell asked for.
        cell: UVec2,
        /// The grid's size.
        size: UVec2,
    },
    /// A flat array does not hold exactly one value for each cell.
    #[error("the grid has {expected} cells, but {found} values were given")]
    WrongLength {
        /// Width times height.
        expected: usize,
        /// The array's length.
        found: usize,
    },
    /// A flat array holds something other than 0 or 1.
    #[error("value {value} at index {index} is neither 0 (open) nor 1 (wall)")]
    BadValue {
        /// The index of the bad value in the array.
        index: usize,
        /// The bad value.
        value: u8,
    },
    /// The grid already has `limits::MAX_LINKS` links.
    #[error("a grid has at most {MAX_LINKS} links")]
    TooManyLinks,
    /// An edge was asked for between two cells that share no side.
    #[error("the cells {} and {} share no side", .0.as_ivec2(), .1.as_ivec2())]
    NoEdge(UVec2, UVec2),
    /// The grid already has `limits::MAX_OVERLAYS` overlays.
    #[error("a grid has at most {MAX_OVERLAYS} overlays")]
    TooManyOverlays,
    /// A chunk lies beyond [`MAX_COORDINATE`].
    #[error("ground lies within {MAX_COORDINATE} cells of (0, 0)")]
    TooFar,
    /// With this chunk, the ground that an atlas has loaded would not fit on one grid.
    #[error("the ground that is loaded at one time must fit {MAX_SIDE} by {MAX_SIDE} cells, side by side")]
    AtlasFull,
    /// No ground is loaded at this cell.
    #[error("no ground is loaded at {0}")]
    NotLoaded(IVec2),
}

/// Why there is no route, or why an agent gave up on one. An agent is what the Bevy plugin calls a unit.
///
/// ```
/// # use wayline::{Grid, Moves, PathError, PathQuery, Pathfinder};
/// let grid = Grid::from_picture(".#.", Moves::Four)?;
/// assert_eq!(Pathfinder::default().find(&grid, &PathQuery::new((0, 0), (2, 0))), Err(PathError::Unreachable));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum PathError {
    /// No route joins the start to the goal.
    #[error("no route leads to the goal")]
    Unreachable,
    /// The goal cannot be entered.
    #[error("the goal is a wall")]
    GoalBlocked,
    /// The goal is not on the grid, or its ground is not loaded.
    #[error("the goal is outside the map")]
    GoalOutside,
    /// The start is a wall.
    #[error("the start is a wall")]
    StartBlocked,
    /// The start is not on the grid, or its ground is not loaded.
    #[error("the start is outside the map")]
    StartOutside,
    /// The start or the goal has a NaN or infinite coordinate.
    #[error("the start or the goal is not a finite point")]
    NonFinitePoint,
    /// A speed is negative, NaN or infinite.
    #[error("the speed is negative or not finite")]
    InvalidSpeed,
    /// The factor of weighted A* is below 1 or not finite.
    #[error("the factor of weighted A* must be finite and at least 1")]
    InvalidFactor,
    /// Other agents blocked the way for longer than this agent's patience.
    #[error("other units block the way")]
    Blocked,
    /// The agent's map ceased to exist.
    #[error("the map was removed")]
    MapRemoved,
    /// The target that the agent was sent to is gone, or is on a map that no link joins to the agent's map.
    #[error("the target is gone")]
    TargetLost,
    /// A range or a movement budget is negative or not a number, or the `at_least` range is more than the `within`
    /// range. Or a distance to flee or wander is over [`MAX_FLIGHT`](crate::limits::MAX_FLIGHT), or a reach is over
    /// `MAX_REACH`.
    #[error("the range is negative, not finite, below the least range, or too great to flee or wander")]
    InvalidRange,
    /// The goals and their range span more than [`MAX_GOALS`] cells.
    #[error("the goals and their range span more than {MAX_GOALS} cells")]
    TooManyGoals,
    /// A profile's size is 0 or over [`MAX_UNIT_SIZE`].
    #[error("a unit's size is 1 to {MAX_UNIT_SIZE}")]
    InvalidSize,
    /// An agent is larger than one cell on a hexagonal or staggered grid.
    #[error("only square grids take units larger than one cell")]
    SizeNeedsSquares,
    /// The grid already serves [`MAX_PROFILES`] other profiles.
    #[error("a grid serves at most {MAX_PROFILES} profiles")]
    TooManyProfiles,
    /// A solid agent was asked to move at any angle.
    #[error("a solid unit cannot move at any angle")]
    SolidAnyAngle,
    /// A radius is negative, NaN or over [`MAX_RADIUS`].
    #[error("a radius is 0 to {MAX_RADIUS} cells")]
    InvalidRadius,
    /// An acceleration is not above zero, or is over [`MAX_ACCELERATION`].
    #[error("an acceleration is above 0 and at most {MAX_ACCELERATION} cells a second, each second")]
    InvalidAcceleration,
    /// A knockback's velocity is not finite, or is faster than [`MAX_FREE_SPEED`].
    #[error("a blow must be finite and at most {MAX_FREE_SPEED} cells a second")]
    InvalidKnockback,
    /// An agent that walks from cell to cell was knocked back, steered or turned. Only an agent with `Steering` can be.
    #[error("only a unit with steering can be knocked back, steered or turned")]
    NeedsSteering,
    /// Other agents have claimed every target.
    #[error("every target is claimed")]
    AllClaimed,
    /// A formation's spacing, offsets or facing are not finite, or its spacing is not above zero.
    #[error("a formation needs finite offsets and facing, and a finite spacing above 0")]
    InvalidFormation,
    /// The agent's mass is outside `limits::MIN_MASS` to `limits::MAX_MASS`.
    #[error("a mass is {MIN_MASS} to {MAX_MASS}")]
    InvalidMass,
    /// The agent's turn rate is outside `limits::MIN_TURN_RATE` to `limits::MAX_TURN_RATE`.
    #[error("a turn rate is {MIN_TURN_RATE} to {MAX_TURN_RATE} radians a second")]
    InvalidTurnRate,
    /// A direction to steer or turn to is not a number, or too long to measure.
    #[error("a direction must have a finite length")]
    InvalidDirection,
    /// A request that never arrives, such as `follow`, was told to wait on arrival with `then_wait`.
    #[error("a request that never arrives cannot wait on arrival")]
    NeverArrives,
    /// `within_reach` or `surrounding` was used on a request that does not approach a target, or on an escort (`follow`
    /// with a formation).
    #[error("only a request that catches or follows a target, in no formation, can have a reach or surround it")]
    NeedsTarget,
}
