use super::{Conditions, Relay};
use crate::{
    app::headless,
    client::Invitation,
    game::{Board, rules},
    net::{JoinCode, PlayerKey},
    server::{Host, Settings},
};
use bevy::{ecs::system::SystemState, prelude::*, time::TimeUpdateStrategy};
use std::{
    net::{Ipv4Addr, SocketAddr},
    time::{Duration, Instant},
};

/// The time that one [`Table::step`] stands for.
pub const FRAME: Duration = rules::TICK.checked_div(2).unwrap();

/// A server and its clients on real sockets, stepped together on manual time.
#[allow(missing_docs)]
pub struct Table {
    pub server: App,
    pub address: SocketAddr,
    pub code: JoinCode,
    /// What the clients that join from now on hold.
    pub key: PlayerKey,
    /// Each with the relay that it talks through.
    pub clients: Vec<(App, Relay)>,
    now: Duration,
}

fn on_manual_time(mut app: App) -> App {
    app.insert_resource(TimeUpdateStrategy::ManualDuration(FRAME)).finish();
    app
}

/// Asks a question of the match as one app knows it.
pub fn on_board<T>(app: &mut App, ask: impl FnOnce(&Board) -> T) -> Result<T> {
    Ok(ask(&SystemState::<Board>::new(app.world_mut()).get(app.world())?))
}

impl Table {
    /// Starts the server on a free port of loopback.
    pub fn open(settings: Settings) -> Result<Self> {
        let host = Host::open(Settings { address: (Ipv4Addr::LOCALHOST, 0).into(), ..settings })?;
        let address = host.address();
        let code = host.code();
        let mut server = headless();
        host.install(&mut server);
        Ok(Self {
            server: on_manual_time(server),
            address,
            code,
            key: PlayerKey::random(),
            clients: Vec::new(),
            now: Duration::ZERO,
        })
    }

    /// Adds a client, which connects over the next steps.
    pub fn join(&mut self, name: &str, conditions: Conditions) -> Result<&mut App> {
        let relay = Relay::open(self.address, conditions)?;
        let mut app = headless();
        Invitation { server: relay.address()?, code: self.code, name: name.parse()? }
            .accept_with(self.key, &mut app)?;
        Ok(&mut self.clients.push_mut((on_manual_time(app), relay)).0)
    }

    /// Runs one frame everywhere, and returns how long the server's took.
    pub fn step(&mut self) -> Duration {
        let began = Instant::now();
        self.server.update();
        let taken = began.elapsed();
        self.step_clients();
        taken
    }

    /// Runs one frame in which the server does nothing.
    pub fn step_clients(&mut self) {
        self.now += FRAME;
        for (client, relay) in &mut self.clients {
            relay.pump(self.now);
            client.update();
            relay.pump(self.now);
        }
    }

    /// Steps for so much of the game's time.
    pub fn run(&mut self, time: Duration) {
        (0..time.as_millis() / FRAME.as_millis()).for_each(|_| _ = self.step());
    }
}
