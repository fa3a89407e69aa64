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
use smallvec::SmallVec;
use wayline::{PathError, Work};

/// Each choice is a search of its own, outside the planning budget. A tick has so many that may go far, and so many in
/// all.
const FAR_CHOICES_A_TICK: usize = 8;
const CHOICES_A_TICK: usize = 256;
/// Of more jobs than this, and with no greater range than the second number, the ground nearby is searched first.
const FEW_JOBS: usize = 32;
const SHORT_RANGE: f32 = 2.0;
const NEARBY: Work = Work(2_000);

/// The jobs of one list by their cells. All who seek from one map with that list share it for a tick.
struct Board {
    listed: Vec<Entity>,
    map: Entity,
    by_cell: HashMap<MapCell, SmallVec<[Entity; 1]>>,
}

impl Board {
    fn new(listed: &[Entity], map: Entity, cells_of: impl Fn(Entity) -> Vec<MapCell>) -> Self {
        let mut by_cell = HashMap::<_, SmallVec<_>>::with_capacity(listed.len());
        for &job in listed {
            cells_of(job).into_iter().for_each(|cell| by_cell.entry(cell).or_default().push(job));
        }
        Self { listed: listed.to_vec(), map, by_cell }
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
    let (mut choices_left, mut far_choices_left) = (CHOICES_A_TICK, FAR_CHOICES_A_TICK);
    let mut boards = Vec::<Board>::new();
    let mut new_claims = EntityHashMap::<Entity>::new();
    let mut places = HashMap::<Entity, Vec<MapCell>>::new();
    let locate = |job: Entity, fallback: Entity| -> Vec<MapCell> {
        let Ok((_, unit)) = jobs.get(job) else { return Vec::new() };
        let map = whereabouts.map_of(job, unit.and_then(Unit::map)).unwrap_or(fallback);
        whereabouts.cells_on(map, job).into_iter().flatten().map(|cell| MapCell::from_unsigned(map, cell)).collect()
    };
    seekers.retain(|&seeker| {
        let Ok((request, mut record, claims)) = requests.get_mut(seeker) else { return false };
        let (Goal::AnyEntity(listed), true) = (request.goal(), request.needs_job()) else { return false };
        let Some(unit) = navigation.unit(seeker).filter(|_| choices_left > 0 && far_choices_left > 0) else {
            return true;
        };
        choices_left -= 1;
        let is_claiming = request.terms.contains(&RequestOption::Claiming);
        let (map, range) = (unit.map().entity(), request.range.unwrap_or(0.0));
        let may_take = |job: &Entity| *job != seeker && !record.passed_over().contains(job) && jobs.contains(*job);
        let holder_of = |job: Entity| {
            new_claims.get(&job).copied().or(jobs.get(job).ok()?.0.map(|claim| claim.0)).filter(|_| is_claiming)
        };
        let is_free = |cell: MapCell| range >= 1.0 || !is_rested_on(&navigation, cell, seeker);
        let has_claim = claims.is_some_and(|claims| claims.iter().any(|job| listed.contains(&job)));
        let near = (listed.len() > FEW_JOBS && (0.0..=SHORT_RANGE).contains(&range) && !has_claim).then(|| {
            let known = boards.iter().position(|board| board.map == map && board.listed == *listed);
            let at = known.unwrap_or_else(|| {
                boards.push(Board::new(listed, map, |job| locate(job, map)));
                boards.len() - 1
            });
            let job_on = |cell: MapCell| {
                boards[at]
                    .by_cell
                    .get(&cell)?
                    .iter()
                    .copied()
                    .find(|job| may_take(job) && holder_of(*job).is_none() && is_free(cell))
            };
            unit.cheapest_nearby(range, job_on, |query| request.refined(query), NEARBY)
        });
        let choice = near.flatten().map(Ok).unwrap_or_else(|| {
            far_choices_left -= 1;
            let is_any_cut_off = record.passed_over().iter().any(|&job| jobs.contains(job));
            let (mut open, mut refusal) =
                (Vec::new(), if is_any_cut_off { PathError::Unreachable } else { PathError::TargetLost });
            for job in listed.iter().copied().filter(may_take) {
                let holder = holder_of(job);
                if holder.is_some_and(|holder| holder != seeker) {
                    refusal = PathError::AllClaimed;
                    continue;
                }
                places.entry(job).or_insert_with(|| locate(job, map));
                open.push(job);
                // It keeps to a job that it has, as after a save.
                if holder.is_some() {
                    open = vec![job];
                    break;
                }
            }
            let has_room = |job: &Entity| places[job].iter().copied().any(is_free);
            if range < 1.0 && open.iter().any(has_room) {
                open.retain(has_room);
            }
            let cells = open.iter().flat_map(|job| places[job].iter().map(|&cell| (*job, cell)));
            unit.cheapest(cells, |query| request.refined(query)).unwrap_or(Err(refusal))
        });
        match choice {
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
