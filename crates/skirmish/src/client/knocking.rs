//! Asks the server for a token, and connects with it.

use super::standing::{Connection, Invitation, Loss};
use crate::net::{Answer, KNOCK_BYTES, Knock, PlayerKey, SILENCE, transport};
use bevy::prelude::*;
use bevy_replicon_renet::netcode::NetcodeClientTransport;
use std::{io, net::UdpSocket, time::Duration};

const BETWEEN_KNOCKS: Duration = Duration::from_millis(250);
/// Anyone can forge a refusal, so a token gets this long to come as well.
const DOUBT: Duration = Duration::from_secs(1);
const DATAGRAMS_A_FRAME: usize = 64;

#[derive(Resource)]
pub(super) struct Knocking {
    socket: UdpSocket,
    knock: Knock,
    waited: Duration,
    next_knock: Duration,
    refused_at: Option<Duration>,
}

impl Knocking {
    pub(super) fn new(invitation: &Invitation, key: PlayerKey) -> io::Result<Self> {
        Ok(Self {
            socket: transport::socket_toward(invitation.server)?,
            knock: Knock::new(invitation.code, key).map_err(io::Error::other)?,
            waited: Duration::ZERO,
            next_knock: Duration::ZERO,
            refused_at: None,
        })
    }

    /// `None` while there is no outcome.
    fn go_on(&mut self, invitation: &Invitation, delta: Duration) -> Option<Result<NetcodeClientTransport, Loss>> {
        let (server, mut buffer) = (invitation.server, [0; KNOCK_BYTES]);
        for _ in 0..DATAGRAMS_A_FRAME {
            let Ok((length, from)) = self.socket.recv_from(&mut buffer) else { break };
            match (from == server).then(|| self.knock.open(&buffer[..length])).flatten() {
                Some(Answer::Token(token)) => {
                    let dialled =
                        self.socket.try_clone().ok().and_then(|own| transport::dial(own, server, *token).ok());
                    return Some(dialled.ok_or(Loss::NoAnswer(server)));
                }
                Some(Answer::Impostor) => return Some(Err(Loss::Impostor(server))),
                Some(Answer::WrongCode) => _ = self.refused_at.get_or_insert(self.waited),
                None => {}
            }
        }
        // A frame that stalls, as while a window opens, says nothing about the server.
        self.waited += delta.min(BETWEEN_KNOCKS);
        match self.refused_at {
            Some(then) if self.waited > then + DOUBT => return Some(Err(Loss::WrongCode(server))),
            None if self.waited > SILENCE => return Some(Err(Loss::NoAnswer(server))),
            _ => {}
        }
        if self.waited >= self.next_knock {
            // One that cannot be sent is lost, as on any network.
            _ = self.socket.send_to(self.knock.datagram(), server);
            self.next_knock = self.waited + BETWEEN_KNOCKS;
        }
        None
    }
}

pub(super) fn knock(
    mut knocking: ResMut<Knocking>,
    invitation: Res<Invitation>,
    time: Res<Time<Real>>,
    mut commands: Commands,
) {
    let Some(outcome) = knocking.go_on(&invitation, time.delta()) else { return };
    commands.remove_resource::<Knocking>();
    match outcome {
        Ok(transport) => commands.insert_resource(transport),
        Err(loss) => commands.insert_resource(Connection::Lost(loss)),
    }
}
