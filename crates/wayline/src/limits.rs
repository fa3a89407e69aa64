//! The sizes beyond which input is refused. A later release may raise them.

/// The most cells that a grid may have on a side.
pub const MAX_SIDE: u32 = 8192;
/// The most links that a grid may have.
pub const MAX_LINKS: usize = 65_536;
/// The most profiles, besides the default, that a grid serves at a time.
pub const MAX_PROFILES: usize = 192;
/// The most overlays that a grid may have.
pub const MAX_OVERLAYS: usize = 64;

/// The longest range of sight through fog, in cells. A greater range is reduced to this.
pub const MAX_SIGHT: f32 = 64.0;

/// How far the ground of an [`Atlas`](crate::Atlas) may lie from cell (0, 0) of its floor, in x and in y.
pub const MAX_COORDINATE: i32 = 1_000_000;

/// The most cells that an agent may span on a side.
pub const MAX_UNIT_SIZE: u8 = 8;
/// The most cells that a query's goals may span. The count is the number of goals, times the number of cells in the
/// square that the query's range spans round each goal.
pub const MAX_GOALS: usize = 1 << 18;
/// The largest radius of a body that moves freely, in cells.
pub const MAX_RADIUS: f32 = MAX_UNIT_SIZE as f32 / 2.0;
/// The fastest that an agent with `Steering` moves or is knocked back, in cells per second. A higher walking speed is
/// reduced to this, and a faster knockback is refused.
pub const MAX_FREE_SPEED: f32 = 1_000.0;
/// The greatest acceleration of an agent with `Steering`, in cells per second squared.
pub const MAX_ACCELERATION: f32 = 1_000_000.0;

/// The most agents in a formation. A larger group gathers round its goal instead.
pub const MAX_FORMATION: usize = 1024;

/// The greatest distance that an agent flees or wanders to, in cells.
pub const MAX_FLIGHT: f32 = 64.0;

/// The least mass that an agent may have. An agent of the default size has a mass of 1.
pub const MIN_MASS: f32 = 0.001;
/// The greatest mass that an agent may have.
pub const MAX_MASS: f32 = 1_000_000.0;
/// The lowest turn rate that `Steering` may have, in radians per second.
pub const MIN_TURN_RATE: f32 = 0.01;
/// The highest turn rate that `Steering` may have, in radians per second.
pub const MAX_TURN_RATE: f32 = 1_000.0;

/// The longest reach for `within_reach`, from an agent's edge to its target's edge, in cells.
pub const MAX_REACH: f32 = 64.0;
