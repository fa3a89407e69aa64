//! What passes between server and clients, and who can open a connection at all.

mod code;
mod protocol;
pub(crate) mod transport;

pub use code::{BadCode, JoinCode};
pub(crate) use protocol::plugin;
pub use protocol::{ClientChannel, Hello, Rejection, VERSION, Verdict, Version};
pub use transport::{DEFAULT_ADDRESS, SILENCE, resolve};
