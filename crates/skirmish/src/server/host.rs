//! Opens a port and assembles the server's app.

use super::{
    Settings, fire, gate, news, orders,
    port::{self, Port},
    referee, seats, squads,
};
use crate::{
    game::{Arena, Beacon, Contest, Score, Seat, Spot, Stage, rules},
    net::{self, JoinCode, addresses, transport},
};
use bevy::prelude::*;
use bevy_replicon::prelude::*;
use bevy_replicon_renet::RenetServer;
use bevy_wayline::{Smoothing, prelude::*};
use std::{
    io,
    net::SocketAddr,
    sync::{Arc, OnceLock},
    thread::JoinHandle,
};

/// Why a server could not start.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum HostError {
    #[error("{0} is in use, perhaps by another server: choose another port with --address")]
    PortInUse(SocketAddr),
    #[error("cannot listen on {0}: {1}")]
    Socket(SocketAddr, io::Error),
    #[error("a match has {} to {} seats", rules::SEATS.start(), rules::SEATS.end())]
    Seats,
    #[error("a squad has 1 to {} units", rules::LARGEST_SQUAD)]
    Squad,
    #[error("the map has camps for only {0} seats")]
    TooFewCamps(usize),
    #[error("the map has no room for so many units")]
    NoRoom,
}

/// A server that has its port, and is yet to run.
pub struct Host {
    address: SocketAddr,
    code: JoinCode,
    port: Port,
    arena: Arena,
    muster: squads::Muster,
    seats: u8,
    target: Score,
}

impl Host {
    /// Checks the settings, opens the port and makes up a join code.
    pub fn open(mut settings: Settings) -> Result<Self, HostError> {
        let arena = settings.map.take().unwrap_or_default();
        let Settings { address, seats, squad, .. } = &settings;
        let address = *address;
        let seats = *seats;
        let squad = *squad;
        rules::SEATS.contains(&seats).then_some(()).ok_or(HostError::Seats)?;
        (1..=rules::LARGEST_SQUAD).contains(&squad).then_some(()).ok_or(HostError::Squad)?;
        let camps = arena.camps().get(..seats.into()).ok_or(HostError::TooFewCamps(arena.camps().len()))?;
        let muster = squads::Muster::new(arena.grid(), camps, squad).ok_or(HostError::NoRoom)?;
        let (address, port) =
            Port::open(address).and_then(|port| Ok((port.address()?, port))).map_err(|error| match error.kind() {
                io::ErrorKind::AddrInUse => HostError::PortInUse(address),
                _ => HostError::Socket(address, error),
            })?;
        Ok(Self { address, code: port.code(), port, target: settings.target_on(&arena), arena, muster, seats })
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// One for each network that it listens on. An unspecified address cannot be joined: replies come from another.
    pub fn addresses_to_join(&self) -> Vec<SocketAddr> {
        if !self.address.ip().is_unspecified() {
            return vec![self.address];
        }
        let interfaces = if_addrs::get_if_addrs().inspect_err(|error| warn!("cannot list the networks: {error}"));
        addresses::joinable(self.address, interfaces.unwrap_or_default())
    }

    /// What players must know to join.
    pub fn code(&self) -> JoinCode {
        self.code
    }

    /// Makes a [`headless`](crate::app::headless) app this server.
    pub fn install(self, app: &mut App) {
        let addresses = self.addresses_to_join();
        app.add_plugins((net::plugin, WaylinePlugin::default().with_smoothing(Smoothing::Off)))
            .add_plugins(port::plugin)
            .add_plugins((gate::plugin, seats::plugin, orders::plugin, news::plugin, fire::plugin, referee::plugin))
            .insert_resource(Time::<Fixed>::from_duration(rules::TICK))
            .insert_resource(self.muster)
            .insert_resource(self.port);
        app.insert_resource(RenetServer::new(transport::server_config(app)));
        let world = app.world_mut();
        world.spawn(NavGrid::new(self.arena.grid().clone()));
        (0..self.seats).for_each(|seat| _ = world.spawn(seats::empty(Seat(seat))));
        world.spawn_batch(self.arena.beacons().iter().map(|&cell| (Replicated, Beacon::default(), Spot(cell))));
        world.spawn((Replicated, Contest { stage: Stage::Waiting, target: self.target }, self.arena));
        for address in addresses {
            info!("listening on {address} with the join code {}", self.code);
        }
    }

    /// Runs it beside a game, which needs an app of its own to be a client.
    pub fn run_in_background(self) -> Hosted {
        let stop = Arc::new(OnceLock::new());
        let is_stopped = {
            let stop = stop.clone();
            move || stop.get().is_some()
        };
        let thread = std::thread::spawn(move || {
            let mut app = crate::app::headless();
            self.install(&mut app);
            let exit = |mut exit: MessageWriter<AppExit>| _ = exit.write_default();
            app.add_systems(Update, exit.run_if(is_stopped)).run();
        });
        Hosted { stop, thread: Some(thread) }
    }
}

/// A server on another thread. Dropping it stops the server, which takes leave of its clients.
#[must_use]
pub struct Hosted {
    stop: Arc<OnceLock<()>>,
    thread: Option<JoinHandle<()>>,
}

impl Drop for Hosted {
    fn drop(&mut self) {
        _ = self.stop.set(());
        self.thread.take().map(JoinHandle::join);
    }
}
