//! Chooses one of many entities for each unit that may go to any, and keeps their claims.

use super::{
    events::{PathCancelled, PathFailed},
    outcomes::fail,
    record::RequestRecord,
    request::{Goal, PathRequest},
    targets::Pursuers,
    terms::Term,
};
use crate::{
    fixtures::Whereabouts,
    maps::MapCell,
    navigation::Navigation,
    schedule::SameThread,
    units::{Inbox, Unit},
};
use bevy::{
    ecs::{
        entity::{EntityHashMap, EntityIndexSet},
        entity_disabling::Disabled,
    },
    platform::collections::HashMap,
    prelude::*,
};
use wayline::PathError;

/// Each choice is a search of its own, outside the planning budget.
const CHOICES_A_TICK: usize = 8;

/// On an entity that a unit has [claimed](PathRequest::claiming), so that no other sets off for it.
///
/// It stays when the unit has arrived: remove it once the work is done. It goes by itself if the request fails or is
/// cancelled, or the unit claims another or is despawned.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::{ClaimedBy, prelude::*};
/// fn give_up(job: Entity, commands: &mut Commands) {
///     commands.entity(job).remove::<ClaimedBy>();
/// }
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[reflect(Component)]
#[relationship(relationship_target = Claims)]
pub struct ClaimedBy(pub Entity);

/// What a unit has claimed.
#[derive(Component, Debug, Deref, Reflect)]
#[reflect(Component)]
#[relationship_target(relationship = ClaimedBy)]
pub struct Claims(Vec<Entity>);

/// The units that have yet to choose, the earliest first.
#[derive(Resource, Default)]
pub(super) struct Jobseekers(EntityIndexSet);

impl Jobseekers {
    pub(super) fn insert(&mut self, unit: Entity) {
        self.0.insert(unit);
    }
}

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
    seekers.0.retain(|&seeker| {
        let Ok((request, mut record, claims)) = requests.get_mut(seeker) else { return false };
        let Goal::AnyEntity(listed) = request.goal() else { return false };
        let Some(unit) = navigation.unit(seeker).filter(|_| choices_left > 0) else { return true };
        choices_left -= 1;
        let is_claiming = request.terms.contains(&Term::Claiming);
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
    other.is_some_and(|other| other.waypoints().next().is_none())
}

pub(super) fn release_on_failure(on: On<PathFailed>, claims: Query<&Claims, Allow<Disabled>>, commands: Commands) {
    release(&on.goal, claims.get(on.entity).ok(), commands);
}

pub(super) fn release_on_cancellation(
    on: On<PathCancelled>,
    claims: Query<&Claims, Allow<Disabled>>,
    commands: Commands,
) {
    release(&on.goal, claims.get(on.entity).ok(), commands);
}

fn release(goal: &Goal, claims: Option<&Claims>, mut commands: Commands) {
    let (Goal::AnyEntity(listed), Some(claims)) = (goal, claims) else { return };
    claims.iter().filter(|job| listed.contains(job)).for_each(|job| _ = commands.entity(job).try_remove::<ClaimedBy>());
}
