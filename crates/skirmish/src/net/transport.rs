//! Netcode's secure mode over UDP.

use super::Pass;
use bevy::prelude::*;
use bevy_replicon::prelude::RepliconChannels;
use bevy_replicon_renet::{RenetChannelsExt, netcode::*, renet::ConnectionConfig};
use renetcode::NetcodeServer;
use std::{
    io,
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs, UdpSocket},
    time::Duration,
};

/// Where a server listens unless told otherwise.
pub const DEFAULT_ADDRESS: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::LOCALHOST), 7373);
/// Either side gives the other up after hearing nothing for this long.
pub const SILENCE: Duration = Duration::from_secs(6);

/// A token lasts this long by the server's clock, and so does a handshake that was begun with it.
pub const TOKEN_LIFE: Duration = Duration::from_secs(10);

/// The same in every version, since netcode would meet another with silence.
const PROTOCOL_ID: u64 = u64::from_be_bytes(*b"skirmish");
/// Netcode wants a token to list the server's address, which behind a router or a relay the server does not know.
/// So tokens name this one, and a client puts the one that it knows in its place.
const ANY_SERVER: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::UNSPECIFIED), 0);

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

/// It stays on the server, and seals its tokens.
pub(crate) type PrivateKey = [u8; NETCODE_KEY_BYTES];

pub(crate) fn netcode_server(private_key: PrivateKey) -> NetcodeServer {
    NetcodeServer::new(ServerConfig {
        current_time: Duration::ZERO,
        max_clients: MOST_CONNECTIONS,
        protocol_id: PROTOCOL_ID,
        public_addresses: vec![ANY_SERVER],
        authentication: ServerAuthentication::Secure { private_key },
    })
}

pub(crate) fn token(now: Duration, pass: Pass, key: &PrivateKey) -> Result<ConnectToken, TokenGenerationError> {
    let (id, timeout) = (u64::from_le_bytes(generate_random_bytes()), SILENCE.as_secs() as i32);
    ConnectToken::generate(now, PROTOCOL_ID, TOKEN_LIFE.as_secs(), id, timeout, vec![ANY_SERVER], Some(&pass.0), key)
}

pub(crate) fn socket_toward(server: SocketAddr) -> io::Result<UdpSocket> {
    let own: IpAddr = match server.ip() {
        loopback if loopback.is_loopback() => loopback,
        IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
        IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
    };
    let socket = UdpSocket::bind((own, 0))?;
    socket.set_nonblocking(true)?;
    Ok(socket)
}

pub(crate) fn dial(
    socket: UdpSocket,
    server: SocketAddr,
    mut connect_token: ConnectToken,
) -> Result<NetcodeClientTransport, NetcodeError> {
    connect_token.server_addresses[0] = Some(server);
    NetcodeClientTransport::new(Duration::ZERO, ClientAuthentication::Secure { connect_token }, socket)
}
