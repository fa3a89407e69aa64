//! What a player who has the code can do with raw datagrams.

use crate::scene::*;
use bevy::prelude::*;
use renetcode::{
    ClientAuthentication, ConnectToken, NetcodeClient, NetcodeServer, ServerAuthentication, ServerConfig, ServerResult,
};
use skirmish::{
    client::{Connection, Loss},
    net::{Answer, KNOCK_BYTES, Knock, PlayerKey, Rejection, SILENCE, TOKEN_LIFE},
    rehearsal::{FRAME, Recorded},
};
use std::{
    net::{Ipv4Addr, SocketAddr, UdpSocket},
    time::Duration,
};

struct Caller(UdpSocket);

impl Caller {
    fn new(scene: &Scene) -> Self {
        let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        socket.connect(scene.address).unwrap();
        socket.set_nonblocking(true).unwrap();
        Self(socket)
    }

    /// Returns what the server has said a frame later.
    fn say(&self, scene: &mut Scene, datagrams: &[&[u8]]) -> Vec<Vec<u8>> {
        datagrams.iter().for_each(|datagram| _ = self.0.send(datagram).unwrap());
        scene.step();
        let mut buffer = [0; 2048];
        std::iter::from_fn(|| self.0.recv(&mut buffer).ok().map(|length| buffer[..length].to_vec())).collect()
    }

    fn token(&self, scene: &mut Scene) -> ConnectToken {
        let mut knock = Knock::new(scene.code, PlayerKey::random()).unwrap();
        let answers = self.say(scene, &[knock.datagram()]);
        let Some(Answer::Token(token)) = knock.open(&answers[0]) else { panic!("no token") };
        *token
    }

    /// Returns whether the server answers the client's next packet.
    fn take_turn(&self, scene: &mut Scene, client: &mut NetcodeClient) -> bool {
        let (packet, _) = client.update(Duration::from_millis(300)).unwrap();
        let answers = self.say(scene, &[packet]);
        answers.into_iter().map(|mut answer| _ = client.process_packet(&mut answer)).count() > 0
    }
}

fn client_with(connect_token: ConnectToken) -> NetcodeClient {
    NetcodeClient::new(Duration::ZERO, ClientAuthentication::Secure { connect_token }).unwrap()
}

/// Ben has joined and played for a moment. Returns what he sent, and what he was sent.
fn recorded() -> (Scene, [Vec<Vec<u8>>; 2]) {
    let mut scene = Scene::open(yard());
    for name in ["Ann", "Benjamin"] {
        scene.add(name, default());
        scene.clients.last_mut().unwrap().1.record();
        scene.wait(2.0);
    }
    assert_eq!(scene.connection(1), Connection::Seated(BLUE));
    let [mut sent, mut heard] = [Vec::new(), Vec::new()];
    for datagram in scene.clients[1].1.recording().iter().cloned() {
        match datagram {
            Recorded::FromClient(datagram) => sent.push(datagram),
            Recorded::FromServer(datagram) => heard.push(datagram),
        }
    }
    (scene, [sent, heard])
}

#[test]
fn a_recorded_connection_cannot_be_read_with_the_code() {
    let (mut scene, [sent, heard]) = recorded();
    assert!(sent.iter().chain(&heard).all(|datagram| !datagram.windows(8).any(|bytes| bytes == b"Benjamin")));

    // A server that has the real one's key would open Ben's token, which holds the keys of his connection.
    let own = Caller::new(&scene).token(&mut scene);
    let (address, private_key): (SocketAddr, _) = (own.server_addresses[0].unwrap(), scene.code.shared_key());
    let mut copy = NetcodeServer::new(ServerConfig {
        current_time: Duration::ZERO,
        max_clients: 1,
        protocol_id: own.protocol_id,
        public_addresses: vec![address],
        authentication: ServerAuthentication::Secure { private_key },
    });
    assert!(sent.iter().all(|packet| copy.process_packet(address, &mut packet.clone()) == ServerResult::None));
    let minted = ConnectToken::generate(Duration::ZERO, own.protocol_id, 99, 1, 9, vec![address], None, &private_key);
    let minted = minted.unwrap();
    assert_ne!(copy.process_packet(address, client_with(minted.clone()).update(FRAME).unwrap().0), ServerResult::None);
    assert!(!Caller::new(&scene).take_turn(&mut scene, &mut client_with(minted)));

    let mut knock = Knock::new(scene.code, PlayerKey::random()).unwrap();
    assert!(heard.iter().all(|datagram| knock.open(datagram).is_none()));
}

#[test]
fn a_recorded_handshake_does_not_take_the_seat() {
    let (mut scene, [sent, _]) = recorded();
    let (bens_key, eve) = (scene.key, Caller::new(&scene));
    let mut knock = Knock::new(scene.code, PlayerKey::random()).unwrap();
    scene.clients.pop();
    for _ in 0..2 {
        let answers: Vec<_> = sent.iter().flat_map(|datagram| eve.say(&mut scene, &[datagram])).collect();
        assert!(!answers.is_empty() && answers.iter().all(|answer| knock.open(answer).is_none()));
        scene.run(SILENCE);
        assert_eq!(scene.names(), ["Ann", "bot"]);
    }
    for (key, outcome) in
        [(PlayerKey::random(), Connection::Lost(Loss::Rejected(Rejection::Full))), (bens_key, Connection::Seated(BLUE))]
    {
        scene.key = key;
        scene.add("Benjamin", default());
        scene.wait(1.0);
        assert_eq!(scene.connection(scene.clients.len() - 1), outcome);
    }
}

#[test]
fn an_abandoned_handshake_is_cleared_and_an_old_token_is_refused() {
    let mut scene = Scene::open(yard());
    for (pause, goes_on) in [(Duration::from_secs(1), true), (TOKEN_LIFE + Duration::from_secs(2), false)] {
        let callers = [(); 2].map(|()| Caller::new(&scene));
        let [mut begun, mut unused] = callers.each_ref().map(|caller| client_with(caller.token(&mut scene)));
        assert!(callers[0].take_turn(&mut scene, &mut begun));
        scene.run(pause);
        callers[0].take_turn(&mut scene, &mut begun);
        assert_eq!([begun.is_connected(), callers[1].take_turn(&mut scene, &mut unused)], [goes_on; 2]);
    }
}

#[test]
fn knocks_are_bounded_in_size_and_rate_and_earn_less_than_they_cost() {
    let mut scene = Scene::open(yard());
    let (caller, knock) = (Caller::new(&scene), Knock::new(scene.code, PlayerKey::random()).unwrap());
    let knock = knock.datagram();
    assert!(caller.say(&mut scene, &[&knock[..KNOCK_BYTES - 1], &[knock, &[0]].concat(), &[]]).is_empty());
    let answers: Vec<_> = (0..80).flat_map(|_| caller.say(&mut scene, &[knock; 20])).collect();
    assert!((16..=32).contains(&answers.len()), "{} in two seconds", answers.len());
    assert!(answers.iter().all(|answer| answer.len() < KNOCK_BYTES));
    scene.add("Ann", default());
    scene.wait(1.5);
    assert_eq!(scene.connection(0), Connection::Seated(RED));
}

#[test]
fn malformed_packets_in_a_handshake_do_not_stop_the_server() {
    let mut scene = Scene::open(yard());
    let caller = Caller::new(&scene);
    let mut client = client_with(caller.token(&mut scene));
    assert!(caller.take_turn(&mut scene, &mut client));
    for prefix in 0..=u8::MAX {
        caller.say(&mut scene, &[&[prefix; 18], &[prefix; 24], &[prefix; 64], &[prefix; KNOCK_BYTES]]);
    }
    scene.add("Ann", default());
    scene.wait(1.5);
    assert_eq!(scene.connection(0), Connection::Seated(RED));
}
