//! What a motor asks to have done about an agent's order. The crowd applies effects in the order of asking, once the
//! motor has returned.

use super::{assignment::Place, right_of_way::RightOfWay};
use crate::{Reach, grid::Doorway, space::Cell};

#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Effect {
    /// It was set down somewhere else, and starts again from there.
    Restart,
    /// It has no order, and rests on the cell that it is on.
    Rest,
    /// It arrives if it still stands at the end of its corridor, and may rest there.
    ArriveIfThere,
    /// It arrives where it is.
    Arrive,
    /// It is as near to its target as it will get.
    CatchUp,
    /// It will arrive on this place, and not on the one that it was sent to.
    StopAt(Place),
    /// It no longer needs the place that it was given.
    DropPlace,
    /// Its goal is taken, so it goes to this cell instead.
    Divert { place: Cell, rally_point: Cell, reach: Reach },
    /// Its order fails as `Blocked`.
    GiveUp,
    /// It searches for a route that does not pass this door.
    GiveUpOnDoor(Option<Doorway>),
    /// It searches again, and keeps its corridor meanwhile.
    Replan,
    /// It drops its corridor, and searches again.
    PlanAfresh,
    /// It searches for a way round the agents that block it.
    SearchRoundBlockers,
    /// It has made progress, and needs no such way after all.
    DropSearchRoundBlockers,
    /// It may be inside a wall.
    CheckForWall,
    /// A blow or a heavier agent has taken it from where it rested.
    Displace,
    /// It has waited long enough for heavier ones, and goes by their right of way for the rest of its order.
    BorrowRightOfWay(RightOfWay),
}
