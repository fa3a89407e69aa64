//! Chooses one of many entities for each unit that may go to any, and keeps their claims.

use super::{
    lists::{Jobseekers, Pursuers},
    outcomes::fail,
};
use crate::{
    fixtures::Whereabouts,
    maps::MapCell,
    navigation::Navigation,
    requests::{ClaimedBy, Claims, Goal, PathRequest, RequestOption, RequestRecord},
    schedule::SameThread,
    units::{Inbox, Unit},
};
use bevy::{
    ecs::{entity::EntityHashMap, entity_disabling::Disabled},
    platform::collections::HashMap,
    prelude::*,
};
use wayline::PathError;

/// Each choice is a search of its own, outside the planning budget.
const CHOICES_A_TICK: usize = 8;

pub(super) fn choose_jobs(
    mut seekers: ResMut<Jobseekers>,
    mut requests: Query<(&PathRequest, &mut RequestRecord, Option<&Claims>), Allow<Disabled>>,
    jobs: Query<(Option<&ClaimedBy>, Option<&Unit>)>,
    navigation: Navigation,
    whereabouts: Whereabouts,
    mut inbox: ResMut<Inbox>,
    mut pursuers: ResMut<Pursuers>,
    mut commands: Commands,
    _: SameThread,
) {
    let mut choices_left = CHOICES_A_TICK;
    let mut new_claims = EntityHashMap::<Entity>::new();
    let mut places = HashMap::<Entity, Vec<MapCell>>::new();
    let locate = |job: Entity, unit: Option<&Unit>, fallback: Entity| {
        let map = whereabouts.map_of(job, unit.and_then(Unit::map)).unwrap_or(fallback);
        whereabouts.cells_on(map, job).into_iter().flatten().map(|cell| MapCell::from_unsigned(map, cell)).collect()
    };
    seekers.retain(|&seeker| {
        let Ok((request, mut record, claims)) = requests.get_mut(seeker) else { return false };
        let (Goal::AnyEntity(listed), true) = (request.goal(), request.needs_job()) else { return false };
        let Some(unit) = navigation.unit(seeker).filter(|_| choices_left > 0) else { return true };
        choices_left -= 1;
        let is_claiming = request.terms.contains(&RequestOption::Claiming);
        let is_any_cut_off = record.passed_over().iter().any(|&job| jobs.contains(job));
        let (mut open, mut refusal) =
            (Vec::new(), if is_any_cut_off { PathError::Unreachable } else { PathError::TargetLost });
        for &job in listed.iter().filter(|&&job| job != seeker && !record.passed_over().contains(&job)) {
            let Ok((claim, job_unit)) = jobs.get(job) else { continue };
            let holder = new_claims.get(&job).copied().or(claim.map(|claim| claim.0)).filter(|_| is_claiming);
            if holder.is_some_and(|holder| holder != seeker) {
                refusal = PathError::AllClaimed;
                continue;
            }
            places.entry(job).or_insert_with(|| locate(job, job_unit, unit.map().entity()));
            open.push(job);
            // It keeps to a job that it has, as after a save.
            if holder.is_some() {
                open = vec![job];
                break;
            }
        }
        let has_room = |job: &Entity| !places[job].iter().all(|&cell| is_rested_on(&navigation, cell, seeker));
        if request.range.is_some_and(|range| range < 1.0) && open.iter().any(has_room) {
            open.retain(has_room);
        }
        let cells = open.iter().flat_map(|job| places[job].iter().map(|&cell| (*job, cell)));
        match unit.cheapest(cells, |query| request.refined(query)).unwrap_or(Err(refusal)) {
            Ok(job) => {
                record.take_job(job);
                inbox.push(seeker);
                pursuers.insert(seeker);
                if is_claiming {
                    let others = claims.into_iter().flat_map(|claims| claims.iter()).filter(|&old| old != job);
                    others.for_each(|old| _ = commands.entity(old).try_remove::<ClaimedBy>());
                    new_claims.insert(job, seeker);
                    commands.entity(job).try_insert(ClaimedBy(seeker));
                }
            }
            Err(reason) => commands.queue(fail(seeker, &record, reason)),
        }
        false
    });
}

/// A unit that has to stand on its job cannot while another rests there.
fn is_rested_on(navigation: &Navigation, at: MapCell, seeker: Entity) -> bool {
    let occupant = navigation.map(at.map).and_then(|map| map.occupant(at.cell.as_uvec2()));
    let other = occupant.filter(|&occupant| occupant != seeker).and_then(|other| navigation.unit(other));
    other.is_some_and(|other| other.map_waypoints().next().is_none())
}
