//! Who wants to go where. How they get there is for a [`Movement`] to say.
//!
//! An *agent* is what the public API calls a walker. Each module uses only those listed before it: `coast`, `corridor`,
//! `store`, `seam`, `feeling`, `lifecycle`, `evacuation`, `shortcuts`, `routing`, `orders`, `planner`.

mod coast;
mod corridor;
pub(crate) mod evacuation;
pub(crate) mod feeling;
pub(crate) mod lifecycle;
pub(crate) mod orders;
mod planner;
mod report;
pub(crate) mod routing;
mod seam;
pub(crate) mod shortcuts;
mod store;
mod traits;
mod tuning;

pub(crate) use coast::Stride;
pub use coast::{Coast, Headway};
pub(crate) use corridor::Corridor;
pub(crate) use orders::{Exchange, Orders};
pub use orders::{Formation, Order};
pub(crate) use planner::Planner;
pub use planner::{Departure, PlanningStats, PlanningTask};
pub use report::{Activity, Bump, Bumps, Entries, Notice, WalkerState};
pub(crate) use seam::{Change, Movement};
pub(crate) use store::{
    Agent, Agents, Caution, Clock, Course, Ending, PerAgent, Place, Presence, Purpose, Quarry, Slot,
};
pub use store::{Target, TargetId, WalkerId};
pub use traits::{Body, Gait, InWall, Team, Traits};
pub(crate) use traits::{Girth, Lines, Locomotion, Outline, Room};
pub use tuning::{PEAK_PLANNING_BUDGET, PLANNING_BUDGET};
