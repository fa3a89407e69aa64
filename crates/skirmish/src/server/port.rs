//! The server's socket. Knocks go to the desk, and all else to netcode, whose own transport would leave no room for
//! them.

use super::desk::Desk;
use crate::net::{JoinCode, Pass, Porter, transport};
use bevy::prelude::*;
use bevy_replicon_renet::{RenetReceive, RenetSend, RenetServer, RenetServerPlugin};
use renetcode::{NETCODE_MAX_PACKET_BYTES, NetcodeServer, ServerResult, generate_random_bytes};
use std::{
    io,
    net::{SocketAddr, UdpSocket},
    time::Duration,
};

/// A flood must not keep a frame from ending.
const DATAGRAMS_A_FRAME: usize = 4096;
const LONGEST_SEQUENCE: usize = 8;
const TAG_BYTES: usize = 16;

#[derive(Resource)]
pub(super) struct Port {
    socket: UdpSocket,
    netcode: NetcodeServer,
    desk: Desk,
}

impl Port {
    pub(super) fn open(address: SocketAddr) -> io::Result<Self> {
        let socket = UdpSocket::bind(address)?;
        socket.set_nonblocking(true)?;
        let (porter, private_key) = (Porter::new().map_err(io::Error::other)?, generate_random_bytes());
        Ok(Self { socket, netcode: transport::netcode_server(private_key), desk: Desk::new(porter, private_key) })
    }

    pub(super) fn address(&self) -> io::Result<SocketAddr> {
        self.socket.local_addr()
    }

    pub(super) fn code(&self) -> JoinCode {
        self.desk.code()
    }

    pub(super) fn pass_of(&self, client: u64) -> Option<Pass> {
        self.netcode.user_data(client).map(Pass)
    }

    pub(super) fn silence_of(&self, client: u64) -> Option<Duration> {
        self.netcode.time_since_last_received_packet(client)
    }
}

pub(super) fn plugin(app: &mut App) {
    let receive = receive.after(RenetServerPlugin::update_system).before(RenetServerPlugin::emit_server_events_system);
    app.add_systems(PreUpdate, receive.in_set(RenetReceive))
        .add_systems(PostUpdate, send.in_set(RenetSend))
        .add_systems(Last, take_leave.run_if(on_message::<AppExit>));
}

fn receive(mut port: ResMut<Port>, mut connections: ResMut<RenetServer>, time: Res<Time<Real>>) {
    let Port { socket, netcode, desk } = &mut *port;
    netcode.update(time.delta());
    let now = netcode.current_time();
    desk.forget_quiet_senders(now);
    let mut buffer = [0; NETCODE_MAX_PACKET_BYTES];
    for _ in 0..DATAGRAMS_A_FRAME {
        match socket.recv_from(&mut buffer).map(|(length, from)| (&mut buffer[..length], from)) {
            Ok((knock, from)) if Porter::is_knock(knock) => {
                desk.answer(from.ip(), knock, now).iter().for_each(|answer| post(socket, answer, from));
            }
            Ok((packet, from)) if is_whole(packet) => {
                obey(netcode.process_packet(from, packet), socket, &mut connections)
            }
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => break,
            // Some systems report here that an earlier datagram found nobody.
            Ok(_) | Err(_) => {}
        }
    }
    let closed = connections.disconnections_id();
    for client in netcode.clients_id() {
        let result = if closed.contains(&client) { netcode.disconnect(client) } else { netcode.update_client(client) };
        obey(result, socket, &mut connections);
    }
}

/// Netcode panics on a packet whose first byte claims a longer sequence number than there can be, or than there is.
fn is_whole(packet: &[u8]) -> bool {
    let sequence = packet.first().map(|prefix| usize::from(prefix >> 4));
    sequence.is_some_and(|sequence| sequence <= LONGEST_SEQUENCE && packet.len() > sequence + TAG_BYTES)
}

fn send(mut port: ResMut<Port>, mut connections: ResMut<RenetServer>) {
    let Port { socket, netcode, .. } = &mut *port;
    for client in connections.clients_id() {
        for payload in connections.get_packets_to_send(client).into_iter().flatten() {
            if let Ok((to, packet)) = netcode.generate_payload_packet(client, &payload) {
                post(socket, packet, to);
            }
        }
    }
}

fn take_leave(mut port: ResMut<Port>, mut connections: ResMut<RenetServer>) {
    let Port { socket, netcode, .. } = &mut *port;
    netcode.clients_id().into_iter().for_each(|client| obey(netcode.disconnect(client), socket, &mut connections));
}

fn obey(result: ServerResult, socket: &UdpSocket, connections: &mut RenetServer) {
    match result {
        ServerResult::None => {}
        ServerResult::PacketToSend { addr, payload } => post(socket, payload, addr),
        ServerResult::Payload { client_id, payload } => _ = connections.process_packet_from(payload, client_id),
        ServerResult::ClientConnected { client_id, addr, payload, .. } => {
            connections.add_connection(client_id);
            post(socket, payload, addr);
        }
        ServerResult::ClientDisconnected { client_id, addr, payload } => {
            connections.remove_connection(client_id);
            payload.into_iter().for_each(|farewell| post(socket, farewell, addr));
        }
    }
}

/// One that cannot be sent is lost, as on any network.
fn post(socket: &UdpSocket, datagram: &[u8], to: SocketAddr) {
    _ = socket.send_to(datagram, to);
}
