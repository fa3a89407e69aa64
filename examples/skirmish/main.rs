//! Skirmish in a window: hold the beacons against bots or friends. The game itself is in `crates/skirmish`.

mod field;
mod hud;
#[path = "../look/mod.rs"]
mod look;
mod orders;
mod pieces;
#[path = "../pointing/mod.rs"]
mod pointing;

use bevy::prelude::*;
use bevy_ecs_tilemap::TilemapPlugin;
use clap::Parser;
use skirmish::{
    client::Invitation,
    game::PlayerName,
    net::{self, JoinCode},
    server::{Host, Settings},
};
use std::{
    error::Error,
    net::{Ipv4Addr, Ipv6Addr, SocketAddr},
    process::ExitCode,
};

/// Plays Skirmish. Without --join it also hosts the match, with bots in the other seats.
#[derive(Parser)]
struct Arguments {
    /// Join the server at HOST:PORT
    #[arg(long, value_name = "ADDRESS", value_parser = net::resolve, requires = "code", conflicts_with = "Settings")]
    join: Option<SocketAddr>,
    /// The join code that the host was shown
    #[arg(long, requires = "join")]
    code: Option<JoinCode>,
    /// The name that the others see
    #[arg(long, default_value = "Player")]
    name: PlayerName,
    #[command(flatten, next_help_heading = "Hosting")]
    settings: Settings,
}

/// A server that listens everywhere is reached over loopback.
fn own_way_to(mut address: SocketAddr) -> SocketAddr {
    if address.ip().is_unspecified() {
        address.set_ip(if address.is_ipv4() { Ipv4Addr::LOCALHOST.into() } else { Ipv6Addr::LOCALHOST.into() });
    }
    address
}

fn play(Arguments { join, code, name, settings }: Arguments) -> Result<(), Box<dyn Error>> {
    let (server, code, host) = match join.zip(code) {
        Some((server, code)) => (server, code, None),
        None => Host::open(settings).map(|host| (own_way_to(host.address()), host.code(), Some(host)))?,
    };
    let mut app = App::new();
    app.add_plugins(look::plugins(&format!("Skirmish: {name}")).set(skirmish::app::log_plugin()))
        .add_plugins((TilemapPlugin, field::plugin, pieces::plugin, pointing::plugin, orders::plugin, hud::plugin))
        .insert_resource(pointing::CellSize(1.0));
    Invitation { server, code, name }.accept(&mut app)?;
    let _until_the_window_closes = host.map(Host::run_in_background);
    app.run();
    Ok(())
}

fn main() -> ExitCode {
    let played = play(Arguments::parse()).inspect_err(|error| eprintln!("error: {error}"));
    played.map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
