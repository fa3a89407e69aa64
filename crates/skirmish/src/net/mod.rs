//! What passes between server and clients, and who can open a connection at all.

pub(crate) mod addresses;
mod code;
mod handshake;
mod key;
mod protocol;
pub(crate) mod sightings;
pub(crate) mod transport;

pub use code::{BadCode, JoinCode};
pub(crate) use handshake::Porter;
pub use handshake::{Answer, KNOCK_BYTES, Knock};
pub(crate) use key::Pass;
pub use key::PlayerKey;
pub(crate) use protocol::plugin;
pub use protocol::{ClientChannel, Hello, MANOEUVRE_CHANNEL, Rejection, VERSION, Verdict, Version};
pub use transport::{DEFAULT_ADDRESS, SILENCE, TOKEN_LIFE, resolve};
