//! Requests: from a component on a unit to an order in its crowd, and back to one outcome.

mod dispatch;
mod events;
mod groups;
mod itinerary;
mod jobs;
mod observers;
mod ordering;
mod outcomes;
mod record;
mod request;
mod targets;
mod terms;

#[cfg(feature = "serde")]
pub(crate) use dispatch::LinkProgress;
pub use events::{
    Arrived, Bumped, CellEntered, LinkTaken, MapChanged, PathCancelled, PathFailed, PathFound, WaitingAtDoor,
};
pub use groups::GroupMove;
pub use itinerary::Itinerary;
#[cfg(feature = "serde")]
pub(crate) use itinerary::Rounds;
pub use jobs::{ClaimedBy, Claims};
pub(crate) use ordering::{Particulars, Setting};
pub(crate) use outcomes::{Outcomes, fail};
pub(crate) use record::RequestRecord;
#[cfg(feature = "serde")]
pub(crate) use request::{Ending, OutOfReach};
pub use request::{Goal, Halt, PathRequest, RequestTag};
#[cfg(feature = "serde")]
pub(crate) use {groups::Parties, terms::Term};

use crate::{schedule::SyncSystems, units::Unit};
use bevy::{ecs::schedule::InternedScheduleLabel, prelude::*};

pub(crate) struct RequestsPlugin {
    pub(crate) schedule: InternedScheduleLabel,
}

impl Plugin for RequestsPlugin {
    fn build(&self, app: &mut App) {
        let send =
            (dispatch::send_requests, targets::place_targets, dispatch::warn_of_long_waits).chain_ignore_deferred();
        app.register_type::<(PathRequest, Itinerary, ClaimedBy, Claims)>()
            .init_resource::<groups::Parties>()
            .init_resource::<jobs::Jobseekers>()
            .init_resource::<targets::Pursuers>()
            .register_required_components::<PathRequest, Unit>()
            .register_required_components::<PathRequest, RequestRecord>()
            .add_observer(observers::take_request)
            .add_observer(observers::drop_request)
            .add_observer(observers::halt)
            .add_observer(groups::move_group)
            .add_observer(jobs::release_on_failure)
            .add_observer(jobs::release_on_cancellation)
            .add_observer(observers::drop_mover)
            .add_observer(observers::drop_map)
            .add_observer(itinerary::look_again)
            .add_observer(itinerary::abandon::<Halt>)
            .add_observer(itinerary::abandon::<PathFailed>)
            .add_observer(itinerary::abandon::<PathCancelled>)
            .add_systems(
                self.schedule,
                (itinerary::start_itineraries, groups::start_parties, jobs::choose_jobs)
                    .chain()
                    .in_set(SyncSystems::StartItineraries),
            )
            .add_systems(self.schedule, send.in_set(SyncSystems::SendRequests));
    }
}
