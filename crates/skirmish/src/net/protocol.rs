//! Everything that is sent, registered in one order on both sides.

use super::sightings::Sightings;
use crate::game::*;
use bevy::prelude::*;
use bevy_replicon::prelude::*;
use bevy_replicon_renet::RepliconRenetPlugins;
use serde::{Deserialize, Serialize};

/// Tells builds apart whose messages differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Version(pub u32);

/// Raise it when a field changes: replicon's own hash sees only the names of types.
pub const VERSION: Version = Version(3);

/// A client's first message. It and [`Verdict`] keep their shape and channel in every version, so that any two builds
/// can tell each other that they differ.
#[derive(Message, Clone, Debug, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Hello {
    pub version: Version,
    pub protocol: ProtocolHash,
    /// Not yet checked.
    pub name: String,
}

/// The server's answer to a [`Hello`].
#[derive(Event, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdict(pub Result<Seat, Rejection>);

/// Why a client that knows the code gets no seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Rejection {
    #[error("the server runs another version of the game")]
    OtherVersion,
    #[error("the server is full")]
    Full,
    #[error("{BadName}")]
    BadName,
}

/// Replicon numbers channels in order of registration, after its own.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum ClientChannel {
    Hello = 1,
    Order = 2,
}

/// The channel after those, which carries each [`Manoeuvre`].
pub const MANOEUVRE_CHANNEL: usize = 3;

impl From<ClientChannel> for usize {
    fn from(channel: ClientChannel) -> Self {
        channel as Self
    }
}

impl VisibilityFilter for Seat {
    type ClientComponent = Self;
    type Scope = SingleComponent<Trail>;

    fn is_visible(&self, _: Entity, seat_of_client: Option<&Self>) -> bool {
        seat_of_client == Some(self)
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins(RepliconPlugins.set(RepliconSharedPlugin { auth_method: AuthMethod::Custom }))
        .add_plugins(RepliconRenetPlugins)
        .add_client_message::<Hello>(Channel::Ordered)
        .add_mapped_client_message::<Order>(Channel::Ordered)
        .add_mapped_client_message::<Manoeuvre>(Channel::Ordered)
        .add_server_event::<Verdict>(Channel::Ordered)
        .make_event_independent::<Verdict>()
        .add_server_event::<Refusal>(Channel::Unordered)
        .add_server_message::<Sightings>(Channel::Unreliable)
        .replicate_once::<Spot>()
        .replicate_once::<Place>()
        .replicate::<Number>()
        .replicate::<Firing>()
        .replicate::<Wounds>()
        .replicate::<Trail>()
        .replicate::<Seat>()
        .replicate::<Soldier>()
        .replicate::<Beacon>()
        .replicate::<Barricade>()
        .replicate::<Player>()
        .replicate::<Score>()
        .replicate::<Contest>()
        .replicate::<Arena>()
        .add_visibility_filter::<Seat>();
}
