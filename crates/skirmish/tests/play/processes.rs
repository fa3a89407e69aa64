//! The real programs, in real time.

use skirmish::rehearsal::{Conditions, Relay};
use std::{
    io::{BufRead, BufReader},
    net::SocketAddr,
    process::{Child, Command, Stdio},
    sync::mpsc::{self, Receiver, RecvTimeoutError, Sender},
    thread,
    time::{Duration, Instant},
};

const PATIENCE: Duration = Duration::from_secs(120);
/// With three beacons, two squads cannot stay level for long.
const MAP: &str = "
    ..........#......#..........
    ..A====================*....
    ..........#......#..........
    ..........#......#..........
    ....*........*..............
    ..........#......#..........
    ..........#......#..........
    ..........===============B..
    ..........#......#..........";

/// It is killed when dropped.
struct Program {
    child: Child,
    log: Receiver<String>,
}

impl Program {
    fn start(path: &str, arguments: &[&str]) -> Self {
        // With Ctrl-C ignored, as a script starts a program in the background.
        let mut command = Command::new(if cfg!(unix) { "sh" } else { path });
        command.args(if cfg!(unix) { vec!["-c", r#"trap '' INT; exec "$0" "$@""#, path] } else { Vec::new() });
        command
            .args(arguments)
            .env("NO_COLOR", "1")
            .env("XDG_DATA_HOME", env!("CARGO_TARGET_TMPDIR"))
            .env_remove("RUST_LOG")
            .stderr(Stdio::piped());
        let (mut child, (sender, log)) = (command.spawn().unwrap(), mpsc::channel());
        let lines = BufReader::new(child.stderr.take().unwrap()).lines().map_while(Result::ok);
        thread::spawn(move || lines.inspect(|line| println!("{line}")).try_for_each(|line| sender.send(line)));
        Self { child, log }
    }

    /// What follows these words in the next line of the log that has them.
    fn after(&self, words: &str) -> String {
        let deadline = Instant::now() + PATIENCE;
        let mut lines = std::iter::from_fn(|| self.log.recv_timeout(deadline - Instant::now()).ok());
        lines.find_map(|line| Some(line.split_once(words)?.1.to_owned())).unwrap_or_else(|| panic!("no {words:?}"))
    }

    fn succeeds(&mut self) -> bool {
        while self.log.recv_timeout(PATIENCE).is_ok() {}
        assert_eq!(self.log.recv_timeout(Duration::ZERO), Err(RecvTimeoutError::Disconnected), "it does not end");
        self.child.wait().unwrap().success()
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

struct Server {
    program: Program,
    address: SocketAddr,
    code: String,
    /// Each relay runs until its sender is dropped.
    relays: Vec<Sender<()>>,
}

impl Server {
    fn start(target: &str) -> Self {
        let map = format!("{}/map-{}-{target}.txt", env!("CARGO_TARGET_TMPDIR"), std::process::id());
        std::fs::write(&map, MAP).unwrap();
        let arguments = ["--address", "127.0.0.1:0", "--map", &map, "--squad", "7", "--target", target];
        let program = Program::start(env!("CARGO_BIN_EXE_skirmish_server"), &arguments);
        let line = program.after("listening on ");
        std::fs::remove_file(map).unwrap();
        let (address, code) = line.split_once(" with the join code ").unwrap();
        Self { address: address.parse().unwrap(), code: code.into(), program, relays: Vec::new() }
    }

    fn join(&mut self, name: &str, conditions: Option<Conditions>) -> Program {
        let address = conditions.map_or(self.address, |conditions| {
            let (mut relay, (sender, stop)) = (Relay::open(self.address, conditions).unwrap(), mpsc::channel());
            let (address, began) = (relay.address().unwrap(), Instant::now());
            thread::spawn(move || {
                while stop.recv_timeout(Duration::from_millis(2)) == Err(RecvTimeoutError::Timeout) {
                    relay.pump(began.elapsed());
                }
            });
            self.relays.push(sender);
            address
        });
        let arguments = ["--join", &address.to_string(), "--code", &self.code, "--name", name, "--matches", "1"];
        Program::start(env!("CARGO_BIN_EXE_skirmish_bot"), &arguments)
    }

    fn assert_agrees_with(&self, clients: [Program; 2]) {
        let result = self.program.after("result: ");
        assert!(result.contains("14 units"), "{result}");
        for mut client in clients {
            assert_eq!(client.after("result: "), result);
            assert!(client.succeeds());
        }
    }
}

#[test]
fn a_server_and_two_clients_agree_at_the_end_of_a_match() {
    let mut server = Server::start("15");
    let clients = ["Ann", "Ben"].map(|name| server.join(name, None));
    server.assert_agrees_with(clients);
}

#[test]
fn they_agree_through_delay_loss_and_reordering_after_one_was_killed_and_came_back() {
    let mut server = Server::start("45");
    let [ann, ben] = ["Ann", "Ben"].map(|name| server.join(name, Some(Conditions::POOR)));
    let seat = ben.after("playing ");
    thread::sleep(Duration::from_secs(4));
    drop(ben);
    let ben = server.join("Ben", Some(Conditions::POOR));
    assert_eq!(server.program.after("Ben left, and a bot plays "), seat);
    assert_eq!(ben.after("playing "), seat);
    server.assert_agrees_with([ann, ben]);
}

#[cfg(unix)]
#[test]
fn ctrl_c_stops_the_server_and_tells_its_clients() {
    let mut server = Server::start("999");
    let mut client = server.join("Ann", None);
    client.after("playing ");
    let interrupt = format!("kill -INT {}", server.program.child.id());
    assert!(Command::new("sh").args(["-c", &interrupt]).status().unwrap().success());
    assert!(server.program.succeeds());
    client.after("the server closed the connection");
    assert!(!client.succeeds());
}

#[test]
fn a_second_server_on_one_port_says_so_and_fails() {
    let first = Server::start("998");
    let mut second = Program::start(env!("CARGO_BIN_EXE_skirmish_server"), &["--address", &first.address.to_string()]);
    second.after("is in use");
    assert!(!second.succeeds());
}
