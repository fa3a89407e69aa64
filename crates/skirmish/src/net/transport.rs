//! Netcode's secure mode over UDP, keyed by a join code.

use super::{JoinCode, PlayerKey};
use bevy::prelude::*;
use bevy_replicon::prelude::RepliconChannels;
use bevy_replicon_renet::{RenetChannelsExt, netcode::*, renet::ConnectionConfig};
use std::{
    io,
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs, UdpSocket},
    time::Duration,
};

/// Where a server listens unless told otherwise.
pub const DEFAULT_ADDRESS: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::LOCALHOST), 7373);
/// Either side gives the other up after hearing nothing for this long.
pub const SILENCE: Duration = Duration::from_secs(6);

/// The same in every version, since netcode would meet another with silence.
const PROTOCOL_ID: u64 = u64::from_be_bytes(*b"skirmish");
/// Netcode wants a token to list the server's address, which behind a router or a relay the server does not know.
/// So both sides name this one, which is never dialled.
const ANY_SERVER: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::UNSPECIFIED), 0);
/// Netcode refuses a token once the server's clock has passed this, and that clock starts at zero with the server:
/// after 136 years, then. Clients mint their own tokens, so a shorter life would guard nothing, and need clocks that
/// agree.
const TOKEN_LIFE: u64 = u32::MAX as u64;
/// Seats, and as many again that are being told why they get none.
const MOST_CONNECTIONS: usize = 8;
/// A client that has more than this waiting on one channel is disconnected.
const CLIENT_CHANNEL_BYTES: usize = 32 * 1024;

/// Reads `host:port`, for a command line.
pub fn resolve(address: &str) -> io::Result<SocketAddr> {
    // Servers listen on IPv4 unless told otherwise.
    address.to_socket_addrs()?.min_by_key(SocketAddr::is_ipv6).ok_or(io::ErrorKind::NotFound.into())
}

/// Call it after all messages are registered.
pub(crate) fn client_config(app: &App) -> ConnectionConfig {
    let channels = app.world().resource::<RepliconChannels>();
    let server_channels_config = channels.server_configs();
    let client_channels_config = channels.client_configs();
    ConnectionConfig { server_channels_config, client_channels_config, ..default() }
}

pub(crate) fn server_config(app: &App) -> ConnectionConfig {
    let mut config = client_config(app);
    config.client_channels_config.iter_mut().for_each(|channel| channel.max_memory_usage_bytes = CLIENT_CHANNEL_BYTES);
    config
}

pub(crate) fn listen(socket: UdpSocket, code: JoinCode) -> io::Result<NetcodeServerTransport> {
    let config = ServerConfig {
        current_time: Duration::ZERO,
        max_clients: MOST_CONNECTIONS,
        protocol_id: PROTOCOL_ID,
        public_addresses: vec![ANY_SERVER],
        authentication: ServerAuthentication::Secure { private_key: code.key() },
    };
    NetcodeServerTransport::new(config, socket)
}

pub(crate) fn dial(server: SocketAddr, code: JoinCode, key: PlayerKey) -> io::Result<NetcodeClientTransport> {
    let own: IpAddr = match server.ip() {
        loopback if loopback.is_loopback() => loopback,
        IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
        IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
    };
    let id = u64::from_le_bytes(generate_random_bytes());
    let timeout = SILENCE.as_secs() as i32;
    let now = Duration::ZERO;
    let listed = vec![server, ANY_SERVER];
    let mut connect_token =
        ConnectToken::generate(now, PROTOCOL_ID, TOKEN_LIFE, id, timeout, listed, Some(&key.pass(code).0), &code.key())
            .map_err(io::Error::other)?;
    connect_token.server_addresses[1] = None;
    NetcodeClientTransport::new(now, ClientAuthentication::Secure { connect_token }, UdpSocket::bind((own, 0))?)
        .map_err(io::Error::other)
}
