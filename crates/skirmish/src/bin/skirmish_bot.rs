//! A client with no window, played by a bot.

use bevy::prelude::*;
use clap::Parser;
use skirmish::{
    client::{Connection, Invitation, autopilot},
    game::{Board, Bot, PlayerName, Stage, rules},
    net::{self, JoinCode},
};
use std::{net::SocketAddr, num::NonZeroU32};

/// Joins a Skirmish server and plays, for tests and load. It prints the result of each match.
#[derive(Parser)]
struct Arguments {
    /// The server, as HOST:PORT
    #[arg(long, value_name = "ADDRESS", value_parser = net::resolve)]
    join: SocketAddr,
    /// The join code that the server printed
    #[arg(long)]
    code: JoinCode,
    /// The name that the others see
    #[arg(long, default_value = "Tin soldier")]
    name: PlayerName,
    /// Leave after this many matches
    #[arg(long)]
    matches: Option<NonZeroU32>,
}

fn main() -> AppExit {
    let Arguments { join, code, name, matches } = Arguments::parse();
    let mut app = skirmish::app::headless();
    app.add_plugins((skirmish::app::log_plugin(), skirmish::app::stop_on_ctrl_c));
    if let Err(error) = (Invitation { server: join, code, name }).accept(&mut app) {
        error!("cannot reach {join}: {error}");
        return AppExit::error();
    }
    let connection = report_connection.run_if(resource_changed::<Connection>);
    app.add_systems(Update, (autopilot(Bot::new(fastrand::u64(..))), connection, report_results(matches))).run()
}

fn report_connection(connection: Res<Connection>, mut exit: MessageWriter<AppExit>) {
    match *connection {
        Connection::Connecting => {}
        Connection::Seated(seat) => info!("playing {seat}"),
        Connection::Lost(loss) => {
            error!("{loss}");
            exit.write(AppExit::error());
        }
    }
}

fn report_results(matches: Option<NonZeroU32>) -> impl FnMut(Board, MessageWriter<AppExit>) {
    let mut played = 0;
    let mut was_settled = false;
    move |board, mut exit| {
        // Halfway through the pause, whatever was lost on the way has been sent again.
        let stage = board.contest().map(|contest| contest.stage);
        let is_settled = matches!(stage, Some(Stage::Won(_, left)) if left.0 <= rules::RESULT_SHOWN.0 / 2);
        if let Some(result) = (is_settled && !was_settled).then(|| board.result()).flatten() {
            info!("{result}");
            played += 1;
            if matches.is_some_and(|matches| played >= matches.get()) {
                exit.write_default();
            }
        }
        was_settled = is_settled;
    }
}
