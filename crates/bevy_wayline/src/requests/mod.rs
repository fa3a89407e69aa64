//! What a game asks of its units, and what it is told.

mod builders;
mod claims;
mod events;
mod groups;
mod interruptions;
mod itinerary;
mod options;
mod ordering;
mod parties;
mod record;
mod request;
mod set_aside;

pub use claims::{ClaimedBy, Claims};
pub use events::{
    Arrived, Bumped, CellEntered, LinkTaken, MapChanged, PathCancelled, PathFailed, PathFound, WaitingAtDoor,
    WaitingAtWall,
};
pub use groups::GroupMove;
pub use interruptions::Interrupt;
pub use itinerary::Itinerary;
#[cfg(feature = "serde")]
pub(crate) use itinerary::Rounds;
pub(crate) use itinerary::go_on;
pub(crate) use options::RequestOption;
pub(crate) use ordering::{ResolvedTarget, Setting};
pub(crate) use parties::Parties;
pub(crate) use record::{GroupId, RequestRecord, Serial};
#[cfg(feature = "serde")]
pub(crate) use request::{Ending, OutOfReach};
pub use request::{Goal, Halt, PathRequest, RequestTag};
pub(crate) use set_aside::SetAside;

use crate::{schedule::SyncSystems, units::Unit};
use bevy::{ecs::schedule::InternedScheduleLabel, prelude::*};

pub(crate) struct RequestsPlugin {
    pub(crate) schedule: InternedScheduleLabel,
}

impl Plugin for RequestsPlugin {
    fn build(&self, app: &mut App) {
        let start = (interruptions::resume, itinerary::start_itineraries, groups::start_parties).chain();
        app.register_type::<(PathRequest, Itinerary, ClaimedBy, Claims)>()
            .init_resource::<Parties>()
            .register_required_components::<PathRequest, Unit>()
            .register_required_components::<PathRequest, RequestRecord>()
            .add_observer(groups::move_group)
            .add_observer(interruptions::interrupt)
            .add_observer(interruptions::cancel_on_request)
            .add_observer(interruptions::cancel_on::<Halt, ()>)
            .add_observer(interruptions::cancel_on::<Remove, crate::Mover>)
            .add_observer(claims::release_on_failure)
            .add_observer(claims::release_on_cancellation)
            .add_observer(itinerary::abandon::<Halt>)
            .add_observer(itinerary::abandon::<PathFailed>)
            .add_observer(itinerary::abandon::<PathCancelled>)
            .add_systems(self.schedule, start.in_set(SyncSystems::StartItineraries));
    }
}
