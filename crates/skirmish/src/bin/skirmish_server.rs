//! The dedicated server.

use bevy::prelude::*;
use clap::Parser;
use skirmish::server::{Host, Settings};
use std::process::ExitCode;

/// Hosts Skirmish without a window, until Ctrl-C.
///
/// It prints a join code, which is new each time. Players join with `skirmish --join ADDRESS --code CODE`.
/// A match starts when the first player joins, and a rematch follows as long as one stays.
#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    settings: Settings,
}

fn main() -> ExitCode {
    let host = match Host::open(Arguments::parse().settings) {
        Ok(host) => host,
        Err(error) => {
            eprintln!("error: {error}");
            return ExitCode::FAILURE;
        }
    };
    let mut app = skirmish::app::headless();
    host.install(app.add_plugins((skirmish::app::log_plugin(), skirmish::app::stop_on_ctrl_c)));
    app.run();
    info!("stopped");
    ExitCode::SUCCESS
}
