use std::{
    io,
    net::{Ipv4Addr, SocketAddr, UdpSocket},
    time::Duration,
};

/// What a [`Relay`] does to packets, in each direction.
#[derive(Clone, Copy, Debug, Default)]
pub struct Conditions {
    /// The least time that it holds one.
    pub delay: Duration,
    /// Up to this much more, at random, which lets packets overtake each other.
    pub jitter: Duration,
    /// The share that it drops.
    pub loss: f32,
}

impl Conditions {
    /// 100 ms each way, a tenth lost, and out of order.
    pub const POOR: Self = Self { delay: Duration::from_millis(100), jitter: Duration::from_millis(60), loss: 0.1 };
}

/// Stands between one client and a server. The client dials the relay.
pub struct Relay {
    socket: UdpSocket,
    server: SocketAddr,
    client: Option<SocketAddr>,
    conditions: Conditions,
    rng: fastrand::Rng,
    held: Vec<(Duration, SocketAddr, Vec<u8>)>,
    bytes_from_server: usize,
    recording: Option<Vec<Recorded>>,
}

/// A datagram that a [`Relay`] has seen.
#[derive(Clone)]
#[allow(missing_docs)]
pub enum Recorded {
    FromClient(Vec<u8>),
    FromServer(Vec<u8>),
}

impl Relay {
    /// Opens a free port on loopback.
    pub fn open(server: SocketAddr, conditions: Conditions) -> io::Result<Self> {
        let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?;
        let rng = fastrand::Rng::with_seed(1);
        socket.set_nonblocking(true)?;
        Ok(Self {
            socket,
            server,
            client: None,
            conditions,
            rng,
            held: Vec::new(),
            bytes_from_server: 0,
            recording: None,
        })
    }

    /// Where the client finds it.
    pub fn address(&self) -> io::Result<SocketAddr> {
        self.socket.local_addr()
    }

    /// All UDP payload that the server has sent, lost or not.
    pub fn bytes_from_server(&self) -> usize {
        self.bytes_from_server
    }

    /// From now on it keeps a copy of each datagram, as an eavesdropper would.
    pub fn record(&mut self) {
        self.recording.get_or_insert_default();
    }

    /// Those copies.
    pub fn recording(&self) -> &[Recorded] {
        self.recording.as_deref().unwrap_or_default()
    }

    /// Takes in what has come, and passes on what is due at this time on the caller's clock.
    pub fn pump(&mut self, now: Duration) {
        let mut buffer = [0; 2048];
        while let Ok((length, from)) = self.socket.recv_from(&mut buffer) {
            if let Some(recording) = &mut self.recording {
                let sent = if from == self.server { Recorded::FromServer } else { Recorded::FromClient };
                recording.push(sent(buffer[..length].to_vec()));
            }
            let to = if from == self.server {
                self.bytes_from_server += length;
                self.client
            } else {
                self.client = Some(from);
                Some(self.server)
            };
            if let Some(to) = to.filter(|_| self.rng.f32() >= self.conditions.loss) {
                let due = now + self.conditions.delay + self.conditions.jitter.mul_f32(self.rng.f32());
                self.held.push((due, to, buffer[..length].to_vec()));
            }
        }
        for (_, to, packet) in self.held.extract_if(.., |(due, ..)| *due <= now) {
            // A packet for a client that has gone is lost, as on any network.
            _ = self.socket.send_to(&packet, to);
        }
    }
}
