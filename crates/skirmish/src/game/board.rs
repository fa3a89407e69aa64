use super::{Arena, Barricade, Beacon, Contest, Player, Score, Seat, Soldier, Spot, Stage, rules};
use bevy::{ecs::system::SystemParam, prelude::*};
use std::hash::{DefaultHasher, Hash, Hasher};

/// The match as any player sees it. It reads the same on the server and on a client.
#[derive(SystemParam)]
pub struct Board<'w, 's> {
    contest: Query<'w, 's, (&'static Contest, &'static Arena)>,
    players: Query<'w, 's, (&'static Seat, &'static Player, &'static Score)>,
    soldiers: Query<'w, 's, (Entity, &'static Seat, &'static Spot), With<Soldier>>,
    beacons: Query<'w, 's, (&'static Spot, &'static Beacon)>,
    barricades: Query<'w, 's, (&'static Seat, &'static Spot), With<Barricade>>,
}

impl Board<'_, '_> {
    /// `None` until the server has sent it.
    pub fn contest(&self) -> Option<Contest> {
        self.contest.single().ok().map(|(contest, _)| *contest)
    }

    /// The map, while orders are taken.
    pub fn arena_in_play(&self) -> Option<&Arena> {
        self.contest.single().ok().filter(|(contest, _)| contest.stage == Stage::Playing).map(|(_, arena)| arena)
    }

    /// In order of their seats.
    pub fn players(&self) -> impl Iterator<Item = (Seat, &Player, Score)> {
        self.players.iter().sort::<&Seat>().map(|(&seat, player, &score)| (seat, player, score))
    }

    /// Every unit, with its seat and its cell.
    pub fn soldiers(&self) -> impl Iterator<Item = (Entity, Seat, UVec2)> {
        self.soldiers.iter().map(|(entity, &seat, spot)| (entity, seat, spot.0))
    }

    /// The seat of a unit, or `None` if the entity is not one.
    pub fn owner(&self, unit: Entity) -> Option<Seat> {
        self.soldiers.get(unit).ok().map(|(_, &seat, _)| seat)
    }

    /// Every beacon's cell, and who holds it.
    pub fn beacons(&self) -> impl Iterator<Item = (UVec2, Option<Seat>)> {
        self.beacons.iter().map(|(spot, beacon)| (spot.0, beacon.holder))
    }

    /// The cells on which barricades stand.
    pub fn barricades(&self) -> impl Iterator<Item = UVec2> {
        self.barricades.iter().map(|(_, spot)| spot.0)
    }

    /// How many more a seat may place now.
    pub fn barricades_left(&self, seat: Seat) -> usize {
        rules::BARRICADES.saturating_sub(self.barricades.iter().filter(|(own, _)| **own == seat).count())
    }

    /// One line that is equal on two machines if they agree on scores, positions and walls. `None` before a win.
    pub fn result(&self) -> Option<String> {
        let Stage::Won(winner, _) = self.contest()?.stage else { return None };
        let scores: Vec<_> = self.players().map(|(seat, _, score)| format!("{seat} {}", score.0)).collect();
        let mut soldiers: Vec<_> = self.soldiers().map(|(_, seat, cell)| (seat, cell.to_array())).collect();
        let mut barricades: Vec<_> = self.barricades.iter().map(|(&seat, spot)| (seat, spot.0.to_array())).collect();
        soldiers.sort_unstable();
        barricades.sort_unstable();
        let mut checksum = DefaultHasher::new();
        (&soldiers, &barricades).hash(&mut checksum);
        self.contest.single().ok()?.1.grid().iter().for_each(|cell| cell.hash(&mut checksum));
        let scores = scores.join(", ");
        let units = soldiers.len();
        let walls = barricades.len();
        let checksum = checksum.finish();
        Some(format!("result: {winner} wins; {scores}; {units} units, {walls} barricades, checksum {checksum:016x}"))
    }
}
