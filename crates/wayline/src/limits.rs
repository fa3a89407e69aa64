//! The sizes beyond which input is refused. A later release may raise them.

/// The most cells that a grid may have on a side.
pub const MAX_SIDE: u32 = 8192;
/// The most links that a grid may have.
pub const MAX_LINKS: usize = 65_536;
/// The most profiles, besides the default, that a grid serves at a time.
pub const MAX_PROFILES: usize = 192;
/// The most overlays that a grid may have.
pub const MAX_OVERLAYS: usize = 64;

/// The farthest that anyone sees through fog, in cells. A greater range counts as this.
pub const MAX_SIGHT: f32 = 64.0;

/// How far the ground of an [`Atlas`](crate::Atlas) may lie from cell (0, 0) of its floor, in x and in y.
pub const MAX_COORDINATE: i32 = 1_000_000;

/// The most cells that a unit may span on a side.
pub const MAX_UNIT_SIZE: u8 = 8;
/// The most cells that may have to be looked at to list a query's goals: their number, times the square that a range
/// spans round each.
pub const MAX_GOALS: usize = 1 << 18;
/// The largest radius of a body that moves freely, in cells.
pub const MAX_RADIUS: f32 = MAX_UNIT_SIZE as f32 / 2.0;
/// The fastest that such a body moves or is thrown, in cells a second. A higher speed counts as this.
pub const MAX_FREE_SPEED: f32 = 1_000.0;
/// Its greatest acceleration, in cells a second, each second.
pub const MAX_ACCELERATION: f32 = 1_000_000.0;

/// The most units that take up a formation. A larger group gathers round its goal.
pub const MAX_FORMATION: usize = 1024;

/// The greatest distance that a unit flees or wanders to, in cells.
pub const MAX_FLIGHT: f32 = 64.0;

/// The least mass that a unit may have. An ordinary one has 1.
pub const MIN_MASS: f32 = 0.001;
/// The greatest.
pub const MAX_MASS: f32 = 1_000_000.0;
/// The slowest that a hull may turn, in radians a second.
pub const MIN_TURN_RATE: f32 = 0.01;
/// The fastest.
pub const MAX_TURN_RATE: f32 = 1_000.0;

/// The longest reach from edge to edge, in cells.
pub const MAX_REACH: f32 = 64.0;
