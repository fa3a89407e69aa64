//! What passes between server and clients, and who can open a connection at all.

mod code;
mod protocol;
pub(crate) mod transport;

pub use code::{BadCode, JoinCode};
pub(crate) use protocol::plugin;
pub use protocol::{ClientChannel, Hello, Rejection, VERSION, Verdict, Version};
pub use transport::{DEFAULT_ADDRESS, SILENCE, resolve};

use bevy::{app::ScheduleRunnerPlugin, log::LogPlugin, prelude::*, state::app::StatesPlugin};

/// An app with no window, which sleeps between frames. It has two a tick, so that none falls behind its tick.
pub fn headless_app() -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins.set(ScheduleRunnerPlugin::run_loop(crate::game::rules::TICK / 2)), StatesPlugin));
    app
}

/// Netcode logs each stray packet as an error, with which anyone could fill the disk. So it is kept quiet.
pub fn log_plugin() -> LogPlugin {
    LogPlugin { filter: format!("{},renetcode=off", LogPlugin::default().filter), ..default() }
}
