//! Says who holds what, keeps the score and the clock, and starts each match.

use super::{news::publish, squads::Muster};
use crate::game::*;
use bevy::{prelude::*, time::common_conditions::on_timer};
use bevy_wayline::prelude::*;
use std::time::Duration;

pub(super) fn plugin(app: &mut App) {
    let each_second = (age_barricades, award_points, keep_time).chain().run_if(on_timer(Duration::from_secs(1)));
    app.add_systems(FixedUpdate, (count_at_beacons, each_second, start_match).chain().after(publish));
}

/// The one that has more than any other.
fn sole_leader<N: Ord + Copy>(entries: impl IntoIterator<Item = (Seat, N)>) -> Option<(Seat, N)> {
    let mut entries: Vec<_> = entries.into_iter().collect();
    entries.sort_by_key(|&(_, amount)| amount);
    entries.pop().filter(|&(_, most)| entries.last().is_none_or(|&(_, next)| next < most))
}

fn count_at_beacons(mut beacons: Query<(&Spot, &mut Beacon)>, soldiers: Query<(&Seat, &Spot), With<Soldier>>) {
    for (place, mut beacon) in &mut beacons {
        let mut counts = [0_u32; *rules::SEATS.end() as usize];
        for (seat, _) in soldiers.iter().filter(|(_, spot)| rules::is_at_beacon(spot.0, place.0)) {
            counts[usize::from(seat.0)] += 1;
        }
        beacon.set_if_neq(Beacon { holder: sole_leader((0..).map(Seat).zip(counts)).map(|(seat, _)| seat) });
    }
}

fn age_barricades(contest: Single<&Contest>, mut barricades: Query<(Entity, &mut Barricade)>, mut commands: Commands) {
    for (entity, mut barricade) in barricades.iter_mut().filter(|_| contest.stage == Stage::Playing) {
        match barricade.0.later() {
            Some(left) => barricade.0 = left,
            None => commands.entity(entity).despawn(),
        }
    }
}

fn award_points(contest: Single<&Contest>, beacons: Query<&Beacon>, mut scores: Query<(&Seat, &mut Score)>) {
    for (&seat, mut score) in scores.iter_mut().filter(|_| contest.stage == Stage::Playing) {
        let held = beacons.iter().filter(|beacon| beacon.holder == Some(seat)).count();
        score.set_if_neq(Score(score.0.saturating_add(held as u32)));
    }
}

fn keep_time(
    mut contest: Single<&mut Contest>,
    scores: Query<(&Seat, &Score)>,
    mut movers: Query<&mut Mover>,
    mut commands: Commands,
) {
    let Contest { stage, target } = **contest;
    // On a tie at the target, play goes on.
    let winner = sole_leader(scores.iter().map(|(&seat, &score)| (seat, score))).filter(|&(_, score)| score >= target);
    let stage = match (stage, winner) {
        (Stage::Countdown(left), _) => left.later().map_or(Stage::Playing, Stage::Countdown),
        (Stage::Playing, Some((winner, _))) => {
            movers.iter_mut().for_each(|mut mover| mover.pause());
            commands.run_system_cached(|board: Board| board.result().into_iter().for_each(|line| info!("{line}")));
            Stage::Won(winner, rules::RESULT_SHOWN)
        }
        (Stage::Won(winner, left), _) => left.later().map_or(Stage::Waiting, |left| Stage::Won(winner, left)),
        (unchanged, _) => unchanged,
    };
    contest.set_if_neq(Contest { stage, target });
}

fn start_match(
    mut contest: Single<&mut Contest>,
    mut players: Query<(&Player, &mut Score)>,
    leftovers: Query<Entity, Or<(With<Soldier>, With<Barricade>)>>,
    mut muster: ResMut<Muster>,
    mut commands: Commands,
) {
    if contest.stage == Stage::Waiting && players.iter().any(|(player, _)| *player != Player::Bot) {
        leftovers.iter().for_each(|entity| commands.entity(entity).despawn());
        players.iter_mut().for_each(|(_, mut score)| *score = Score::default());
        muster.field(&mut commands);
        contest.stage = Stage::Countdown(rules::COUNTDOWN);
    }
}
