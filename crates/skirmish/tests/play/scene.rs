//! A small match to test in.

use bevy::prelude::*;
use bevy_replicon::{postcard_utils, prelude::ClientMessages};
use skirmish::{
    client::Connection,
    game::*,
    net::ClientChannel,
    rehearsal::{Conditions, Table, on_board},
    server::Settings,
};
use std::time::Duration;

/// The beacon lies behind two doors, at (9, 1) and (9, 5). Camp A is on (2, 5) and B on (2, 1).
pub const YARD: &str = "
    .........#.........
    ..A============....
    .........#.........
    .........#.....*...
    .........#.........
    ..B============....
    .........#.........";
pub const BEACON: UVec2 = UVec2::new(15, 3);
pub const DOORS: [UVec2; 2] = [UVec2::new(9, 1), UVec2::new(9, 5)];
pub const RED: Seat = Seat(0);
pub const BLUE: Seat = Seat(1);

#[derive(Resource, Default)]
struct Refusals(Vec<Refusal>);

#[derive(Deref, DerefMut)]
pub struct Scene(pub Table);

pub fn yard() -> Settings {
    Settings { map: Some(YARD.parse().unwrap()), squad: 3, target: Some(Score(1000)), ..default() }
}

impl Scene {
    pub fn open(settings: Settings) -> Self {
        Self(Table::open(settings).unwrap())
    }

    /// Ann has Red and Ben has Blue, and the countdown is over.
    pub fn playing(settings: Settings) -> Self {
        let mut scene = Self::open(settings);
        for name in ["Ann", "Ben"] {
            scene.add(name, default());
            scene.wait(1.0);
        }
        scene.wait(2.0);
        assert_eq!((scene.connection(0), scene.connection(1)), (Connection::Seated(RED), Connection::Seated(BLUE)));
        assert_eq!(scene.stage(), Stage::Playing);
        scene
    }

    pub fn add(&mut self, name: &str, conditions: Conditions) -> &mut App {
        let client = self.join(name, conditions).unwrap().init_resource::<Refusals>();
        client.add_observer(|on: On<Refusal>, mut heard: ResMut<Refusals>| heard.0.push(*on))
    }

    pub fn wait(&mut self, seconds: f32) {
        self.run(Duration::from_secs_f32(seconds));
    }

    pub fn client(&mut self, index: usize) -> &mut App {
        &mut self.clients[index].0
    }

    pub fn connection(&self, index: usize) -> Connection {
        *self.clients[index].0.world().resource()
    }

    pub fn ask<T>(&mut self, question: impl FnOnce(&Board) -> T) -> T {
        on_board(&mut self.server, question).unwrap()
    }

    pub fn stage(&mut self) -> Stage {
        self.ask(|board| board.contest().unwrap().stage)
    }

    pub fn names(&mut self) -> Vec<String> {
        self.ask(|board| board.players().map(|(_, player, _)| player.to_string()).collect())
    }

    /// A squad, by the server's entities.
    pub fn squad(&mut self, seat: Seat) -> Vec<Entity> {
        squad(&mut self.server, seat)
    }

    /// Sends bytes as they are, as no honest client would.
    pub fn send_bytes(&mut self, index: usize, channel: ClientChannel, bytes: Vec<u8>) {
        self.client(index).world_mut().resource_mut::<ClientMessages>().send(channel, bytes);
    }

    /// Sends an order that names the server's entities.
    pub fn send(&mut self, index: usize, order: &Order) {
        let mut bytes = Vec::new();
        postcard_utils::to_extend_mut(order, &mut bytes).unwrap();
        self.send_bytes(index, ClientChannel::Order, bytes);
    }

    /// What a client has heard since this was last asked, after a moment for answers.
    pub fn refusals(&mut self, index: usize) -> Vec<Refusal> {
        self.wait(0.5);
        std::mem::take(&mut self.client(index).world_mut().resource_mut::<Refusals>().0)
    }
}

pub fn squad(app: &mut App, seat: Seat) -> Vec<Entity> {
    on_board(app, |board| board.soldiers().filter(|soldier| soldier.1 == seat).map(|soldier| soldier.0).collect())
        .unwrap()
}

/// The cells of all units, of all barricades, and the scores.
pub fn picture(app: &mut App) -> (Vec<(Seat, [u32; 2])>, Vec<[u32; 2]>, Vec<Score>) {
    let picture = |board: &Board| {
        let mut soldiers: Vec<_> = board.soldiers().map(|(_, seat, cell)| (seat, cell.to_array())).collect();
        let mut barricades: Vec<_> = board.barricades().map(|cell| cell.to_array()).collect();
        soldiers.sort();
        barricades.sort();
        (soldiers, barricades, board.players().map(|(.., score)| score).collect())
    };
    on_board(app, picture).unwrap()
}
