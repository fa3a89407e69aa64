//! What a round body has in mind. It is read when the body thinks, not in every substep.

use super::{rank::Rank, stall::Stall};
use crate::{
    Revision,
    agents::WalkerId,
    following::doors::DoorWait,
    motors::Steering,
    space::{Cell, CellSet},
};
use glam::Vec2;
use std::sync::Arc;

/// Seconds on the crowd's clock.
pub(super) type Moment = f64;

/// Something that a body does before it goes on with its corridor.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum PathOverride {
    /// It keeps off another's way. The points that it walks through are listed last first.
    /// Idle bodies that ask each other pass on `needed_at`, so that a ring of them cannot keep itself going.
    MakeWay { asker: WalkerId, asked_at: Moment, needed_at: Moment, way: Vec<Vec2> },
    /// It appeared inside another, and walks to where there is room.
    Emerge { way: Vec<Vec2> },
    /// A deadlock has sent it to this point.
    Resolve(Vec2),
    /// It has taken a link, and waits for its driver to put it on the exit.
    AwaitCarriage,
}

/// Why a body's corridor takes it no farther for now.
#[derive(Clone, Copy, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Hold {
    #[default]
    None,
    Door(DoorWait),
    Aisle {
        since: Moment,
    },
    Link,
}

/// Where a body with no order stays.
#[derive(Clone, Copy, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum RestPosition {
    #[default]
    WhereItStops,
    On(Vec2),
}

/// Whether a body has arrived in this substep. Its order ends only when the effect is applied.
#[derive(Clone, Copy, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Arrival {
    #[default]
    NotYet,
    AskedFor,
}

/// Whether a body has had a blow since it last came to rest.
#[derive(Clone, Copy, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Flight {
    #[default]
    None,
    Thrown,
}

/// The direction that the caller holds for a body.
#[derive(Clone, Copy, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Held {
    /// Its length is a share of the body's speed. Zero once the caller has let go.
    pub(super) direction: Vec2,
    /// The exit of the last link that it took, and the direction that took it in.
    pub(super) came_out: Option<(Cell, Vec2)>,
}

/// When a body last checked its straight line.
#[derive(Clone, Copy, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Sight {
    /// Never, for this corridor.
    #[default]
    Fresh,
    Stale,
    Good {
        from: Vec2,
        within: f32,
        revision: Revision,
        end: EndInSight,
    },
}

/// Whether it has seen the very point that its way ends on, since that look.
#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum EndInSight {
    NotYet,
    Seen(Vec2),
}

/// The cells of those that will not make way.
#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum KnownBlockers {
    #[default]
    None,
    /// It has asked for a route round them.
    Searching(Arc<CellSet>),
    /// It has one.
    Shunning(Arc<CellSet>),
}

impl KnownBlockers {
    pub(super) fn cells(&self) -> Option<&Arc<CellSet>> {
        match self {
            Self::None => None,
            Self::Searching(cells) | Self::Shunning(cells) => Some(cells),
        }
    }

    pub(super) fn shuns(&self, cell: Cell) -> bool {
        matches!(self, Self::Shunning(cells) if cells.contains(&cell))
    }
}

/// A time of being idle and awake, with nobody about that has an order.
#[derive(Clone, Copy, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Unrest {
    pub(super) since: Moment,
    pub(super) last: Moment,
}

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct SteeringState {
    pub(super) steering: Option<Steering>,
    pub(super) path_override: Option<Box<PathOverride>>,
    pub(super) held: Option<Box<Held>>,
    pub(super) hold: Hold,
    pub(super) rest_position: RestPosition,
    pub(super) flight: Flight,
    /// The point that it rests near, since others were there first or since it follows a target.
    pub(super) gathering: Option<Vec2>,
    pub(super) arrival: Arrival,
    pub(super) sight: Sight,
    pub(super) known_blockers: KnownBlockers,
    pub(super) stall: Stall,
    /// The share of its speed that it has lately lost to others.
    pub(super) crowding: f32,
    /// A rank that it has been lent or has drawn, and until when.
    pub(super) loan: Option<(Rank, Moment)>,
    /// How often idle bodies have moved it since one with an order did.
    pub(super) evictions: u8,
    /// How often in a row it has slipped just off its rest position, with only idle bodies near.
    pub(super) nudges: u8,
    pub(super) unrest: Unrest,
    /// How long it has been without a corridor.
    pub(super) unrouted: f32,
    pub(super) next_detour: Moment,
    pub(super) next_blocker_search: Moment,
    /// How many it has begun. Every other one in a jam goes round its own team too.
    pub(super) blocker_searches: u8,
    pub(super) next_deadlock: Moment,
}

impl SteeringState {
    /// It may no longer see the cell that it heads for.
    pub(super) fn look_again(&mut self) {
        if matches!(self.sight, Sight::Good { .. }) {
            self.sight = Sight::Stale;
        }
    }
}
