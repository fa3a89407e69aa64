//! What is known of each agent, however it moves: its traits, its order, its path corridor and its reserved goal.

mod agent;
mod allowance;
mod assignment;
mod clock;
mod corridor;
mod dead_reckoning;
mod effect;
mod evacuees;
mod link_files;
mod report;
mod reserved_goals;
mod second_looks;
mod slots;
mod store;
mod targets;
mod traits;
mod view;

pub(crate) use agent::{Agent, Course, MotorId, Presence, Purpose};
pub(crate) use allowance::Allowance;
pub(crate) use assignment::{Assignment, Caution, Liberty, MarchId, Place};
pub(crate) use clock::Clock;
pub(crate) use corridor::Corridor;
pub(crate) use dead_reckoning::Stride;
pub use dead_reckoning::{DeadReckoning, ReckoningSample};
pub(crate) use effect::Effect;
pub(crate) use evacuees::Evacuee;
pub use report::{Activity, Bump, Bumps, Entries, Notice, WalkerState};
pub(crate) use second_looks::Trust;
pub use slots::WalkerId;
pub(crate) use slots::{PerAgent, Slot};
pub(crate) use store::{Agents, Ticket};
pub(crate) use targets::{Chase, Ending, Intent, Pursuer, Quarry};
pub use targets::{Target, TargetId};
pub use traits::{Body, Gait, InWall, Team, Traits};
pub(crate) use traits::{Girth, Lines, Outline, Room};
pub(crate) use view::MotorView;
