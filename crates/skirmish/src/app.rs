//! What the programs set up alike.

use crate::game::rules::TICK;
use bevy::{
    app::{ScheduleRunnerPlugin, TerminalCtrlCHandlerPlugin},
    log::LogPlugin,
    prelude::*,
    state::app::StatesPlugin,
};

/// An app with no window, which sleeps between frames. It has two a tick, so that none falls behind its tick.
pub fn headless() -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins.set(ScheduleRunnerPlugin::run_loop(TICK / 2)), StatesPlugin));
    app
}

/// Netcode logs each stray packet as an error, with which anyone could fill the disk. So it is kept quiet.
pub fn log_plugin() -> LogPlugin {
    LogPlugin { filter: format!("{},renetcode=off", LogPlugin::default().filter), ..default() }
}

/// Bevy's own plugin does nothing in a program that a script has started in the background.
pub fn stop_on_ctrl_c(app: &mut App) {
    if let Err(error) = ctrlc::set_handler(TerminalCtrlCHandlerPlugin::gracefully_exit) {
        warn!("Ctrl-C will not stop this program cleanly: {error}");
    }
    app.add_systems(Update, TerminalCtrlCHandlerPlugin::exit_on_flag);
}
