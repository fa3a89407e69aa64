//! How a client gets its connect token: one Noise handshake of two datagrams, on the game's own port.
//!
//! The pre-shared key proves that both have the join code. Any player has that, so the code is also the fingerprint of
//! the server's static key, and the client's static key says who they are. The server keeps nothing between datagrams.

use super::{JoinCode, Pass, PlayerKey};
use bevy_replicon_renet::netcode::{ConnectToken, NETCODE_USER_DATA_BYTES};
use snow::{Builder, HandshakeState};

const PATTERN: &str = "Noise_IXpsk0_25519_ChaChaPoly_BLAKE2s";
const PROLOGUE: &[u8] = b"wayline skirmish token";
/// A knock is padded to be longer than any answer, so that a forged sender gets less than the forger sent.
pub const KNOCK_BYTES: usize = 1300;
/// Its kind, two keys and two tags.
const KNOCK_OVERHEAD: usize = 1 + 2 * 32 + 2 * 16;

/// A datagram's first byte. No packet of netcode's begins with one of these.
#[derive(Clone, Copy)]
enum Kind {
    Knock = 0x0F,
    Token = 0x1F,
    WrongCode = 0x2F,
}

impl Kind {
    fn body_of(self, datagram: &[u8]) -> Option<&[u8]> {
        datagram.strip_prefix(&[self as u8])
    }

    fn write(self, handshake: &mut HandshakeState, payload: &[u8]) -> Result<Vec<u8>, snow::Error> {
        let mut datagram = vec![self as u8; KNOCK_BYTES];
        let length = handshake.write_message(payload, &mut datagram[1..])?;
        datagram.truncate(1 + length);
        Ok(datagram)
    }
}

fn builder<'a>(shared_key: &'a [u8; 32], private_key: &'a [u8]) -> Result<Builder<'a>, snow::Error> {
    Builder::new(PATTERN.parse()?).prologue(PROLOGUE)?.psk(0, shared_key)?.local_private_key(private_key)
}

/// A client's request for a token.
pub struct Knock {
    code: JoinCode,
    handshake: HandshakeState,
    datagram: Vec<u8>,
}

/// What a client has heard in return.
#[derive(Debug, PartialEq)]
pub enum Answer {
    /// It is from the server that the code names.
    Token(Box<ConnectToken>),
    /// Anyone could have sent this, since the two share no key.
    WrongCode,
    /// It is from someone else who has the code.
    Impostor,
}

impl Knock {
    /// For the server that this code names.
    pub fn new(code: JoinCode, key: PlayerKey) -> Result<Self, snow::Error> {
        let mut handshake = builder(&code.shared_key(), &key.private_key_for(code))?.build_initiator()?;
        let datagram = Kind::Knock.write(&mut handshake, &[0; KNOCK_BYTES - KNOCK_OVERHEAD])?;
        Ok(Self { code, handshake, datagram })
    }

    /// What to send, until there is an answer.
    pub fn datagram(&self) -> &[u8] {
        &self.datagram
    }

    /// `None` if it is no answer to this knock.
    pub fn open(&mut self, datagram: &[u8]) -> Option<Answer> {
        if Kind::WrongCode.body_of(datagram).is_some() {
            return Some(Answer::WrongCode);
        }
        let mut payload = [0; KNOCK_BYTES];
        let length = self.handshake.read_message(Kind::Token.body_of(datagram)?, &mut payload).ok()?;
        if JoinCode::of_server(self.handshake.get_remote_static()?) != self.code {
            return Some(Answer::Impostor);
        }
        ConnectToken::read(&mut &payload[..length]).ok().map(Box::new).map(Answer::Token)
    }
}

/// The server's side.
pub(crate) struct Porter {
    code: JoinCode,
    shared_key: [u8; 32],
    private_key: Vec<u8>,
}

/// One who has shown the code, and awaits a token.
pub(crate) struct Visitor {
    handshake: HandshakeState,
    pub(crate) pass: Pass,
}

impl Porter {
    /// With a new key, and so a new code.
    pub(crate) fn new() -> Result<Self, snow::Error> {
        let keys = Builder::new(PATTERN.parse()?).generate_keypair()?;
        let code = JoinCode::of_server(&keys.public);
        Ok(Self { code, shared_key: code.shared_key(), private_key: keys.private })
    }

    pub(crate) fn code(&self) -> JoinCode {
        self.code
    }

    pub(crate) fn is_knock(datagram: &[u8]) -> bool {
        datagram.len() == KNOCK_BYTES && Kind::Knock.body_of(datagram).is_some()
    }

    pub(crate) fn refusal() -> Vec<u8> {
        vec![Kind::WrongCode as u8]
    }

    /// `None` if the knock was not made with the code.
    pub(crate) fn admit(&self, knock: &[u8]) -> Option<Visitor> {
        let mut handshake = builder(&self.shared_key, &self.private_key).ok()?.build_responder().ok()?;
        handshake.read_message(Kind::Knock.body_of(knock)?, &mut [0; KNOCK_BYTES]).ok()?;
        let (public_key, mut pass) = (handshake.get_remote_static()?, Pass([0; NETCODE_USER_DATA_BYTES]));
        pass.0[..public_key.len()].copy_from_slice(public_key);
        Some(Visitor { handshake, pass })
    }
}

impl Visitor {
    pub(crate) fn answer(mut self, token: &ConnectToken) -> Option<Vec<u8>> {
        let mut payload = Vec::new();
        token.write(&mut payload).ok()?;
        Kind::Token.write(&mut self.handshake, &payload).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::net::transport;
    use std::time::Duration;

    #[test]
    fn one_who_has_the_code_cannot_pose_as_the_server() {
        let server = Porter::new().unwrap();
        let player = Porter { code: server.code, shared_key: server.shared_key, ..Porter::new().unwrap() };
        let [honest, posed] = [&server, &player].map(|porter| {
            let mut knock = Knock::new(server.code, PlayerKey::random()).unwrap();
            let visitor = porter.admit(knock.datagram()).unwrap();
            let token = transport::token(Duration::ZERO, visitor.pass, &[7; 32]).unwrap();
            knock.open(&visitor.answer(&token).unwrap())
        });
        assert!(matches!(honest, Some(Answer::Token(_))));
        assert_eq!(posed, Some(Answer::Impostor));
    }
}
