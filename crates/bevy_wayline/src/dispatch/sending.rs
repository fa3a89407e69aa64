//! Hands new requests to their units' crowds.

use super::outcomes::fail;
use crate::{
    maps::{Aim, IsMap, JoinedMaps, MapCell, MapCrowd, NavFrame, NavWorld, NavWorldData, OnMap},
    requests::{Goal, GroupId, PathRequest, RequestOption, RequestRecord, ResolvedTarget, Setting},
    schedule::SameThread,
    units::{Inbox, Unit},
};
use bevy::{ecs::entity::EntityHashMap, prelude::*};
use std::{collections::BTreeMap, time::Duration};
use wayline::crowd::{Order, WalkerId};

/// A request that has had no map for this long looks like a mistake.
const LONG_WAIT: Duration = Duration::from_secs(5);

/// On a unit that was saved in a link, until its request has been sent.
#[derive(Component, Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct LinkProgress(pub(crate) f64);

pub(super) fn send_requests(
    inbox: Res<Inbox>,
    mut units: Query<(&Unit, &mut RequestRecord, &PathRequest, Option<&LinkProgress>)>,
    others: Query<&Unit>,
    mut nav_worlds: Query<(NavWorldData, &mut MapCrowd, Option<&JoinedMaps>)>,
    frames: Query<(Entity, &NavFrame), IsMap>,
    mut commands: Commands,
    _: SameThread,
) {
    let mut groups = BTreeMap::<(GroupId, Entity), Vec<(Order, Vec<WalkerId>)>>::new();
    let mut maps_of = EntityHashMap::<Vec<(Entity, NavFrame)>>::new();
    for &entity in inbox.batch() {
        let Ok((unit, mut record, request, progress)) = units.get_mut(entity) else { continue };
        let Some(membership) = unit.membership().filter(|_| record.is_open() && !record.is_sent(unit)) else {
            continue;
        };
        if request.needs_job() && record.job().is_none() {
            continue;
        }
        let Ok((data, mut crowd, floors)) = nav_worlds.get_mut(membership.nav_world) else { continue };
        let Some((nav_world, map)) = NavWorld::new(data).zip(unit.map()) else { continue };
        let maps = maps_of.entry(membership.nav_world).or_insert_with(|| {
            let maps = floors.into_iter().flat_map(|floors| floors.iter()).chain([membership.nav_world]);
            frames.iter_many(maps).map(|(map, frame)| (map, *frame)).collect()
        });
        let base_map = record.origin().filter(|origin| maps.iter().any(|(map, _)| map == origin)).unwrap_or(map);
        record.note_sent(membership);
        if let Some(&LinkProgress(steps)) = progress {
            crowd.resume_link(membership.walker, steps);
            commands.entity(entity).try_remove::<LinkProgress>();
        }
        let partner = |other| {
            others
                .get(other)
                .ok()?
                .membership()
                .filter(|own| own.nav_world == membership.nav_world)
                .map(|own| own.walker)
        };
        let own = resolve_target((entity, membership.walker), request, &mut record, nav_world, &crowd, partner);
        let is_personal = own.target.is_some() || own.end.is_some() || own.place.is_some() || !own.avoided.is_empty();
        match (request.order(&Setting { nav_world, base_map, maps }, own), record.group().filter(|_| !is_personal)) {
            (Err(reason), _) => commands.queue(fail(entity, &record, reason)),
            (Ok(order), None) => crowd.order(membership.walker, order),
            (Ok(order), Some(group)) => {
                // Members that are on several floors may each have been sent to a cell of their own floor.
                let parties = groups.entry((group, membership.nav_world)).or_default();
                match parties.iter_mut().find(|(known, _)| maps.len() == 1 || *known == order) {
                    Some((_, members)) => members.push(membership.walker),
                    None => parties.push((order, vec![membership.walker])),
                }
            }
        }
    }
    for ((_, nav_world), parties) in groups {
        if let Ok((_, mut crowd, _)) = nav_worlds.get_mut(nav_world) {
            parties.into_iter().for_each(|(order, members)| crowd.order_group(members, order));
        }
    }
}

/// The end of a step or a swap, and a wanderer's home, are settled once, so that sending the request again moves none.
fn resolve_target(
    (entity, walker): (Entity, WalkerId),
    request: &PathRequest,
    record: &mut RequestRecord,
    nav_world: NavWorld,
    crowd: &MapCrowd,
    walker_of: impl Fn(Entity) -> Option<WalkerId>,
) -> ResolvedTarget {
    let start_of = |walker| nav_world.name(crowd.way_ahead(walker).next()?);
    let mut own = ResolvedTarget {
        target: record.job().map(|job| Aim::Entity(job).id()),
        end: record.end(),
        place: record.place(),
        ..default()
    };
    match *request.goal() {
        Goal::AwayFrom(_) => own.target = Some(Aim::ListOf(entity).id()),
        Goal::AnyEntity(_) if request.besets_many() => own.target = Some(Aim::ListOf(entity).id()),
        Goal::Step(direction) if own.end.is_none() => {
            let tiling = nav_world.grid().tiling();
            let onward =
                |at: MapCell| tiling.to_axes(at.cell.as_uvec2()) + direction.clamp(IVec2::splat(-2), IVec2::splat(2));
            own.end = start_of(walker).map(|at| MapCell::new(at.map, tiling.from_axes(onward(at))));
        }
        Goal::Wander if own.end.is_none() => {
            own.end = start_of(walker).map(|at| MapCell::new(at.map, request.home().unwrap_or(at.cell)))
        }
        Goal::Swap(other) if own.end.is_none() => {
            own.partner = walker_of(other);
            own.end = own.partner.and_then(start_of);
        }
        _ => {}
    }
    own.end.into_iter().for_each(|end| record.settle_end(end));
    if request.terms.contains(&RequestOption::AvoidingUnits) {
        own.avoided.extend(crowd.occupied().filter(|&(_, other)| other != walker).map(|(cell, _)| cell));
    }
    own
}

pub(super) fn warn_of_long_waits(
    inbox: Res<Inbox>,
    units: Query<(&RequestRecord, Has<OnMap>)>,
    maps: Query<(), IsMap>,
    time: Res<Time>,
    mut waited: Local<Duration>,
    _: SameThread,
) {
    if *waited >= LONG_WAIT {
        return;
    }
    let with_request =
        |unit| units.get(unit).ok().filter(|(record, _)| record.is_open()).map(|(_, names)| (unit, names));
    let Some((unit, names_map)) = inbox.waiting().find_map(with_request) else { return *waited = Duration::ZERO };
    *waited += time.delta();
    if *waited >= LONG_WAIT {
        let advice = if names_map {
            "its OnMap names an entity that has no NavGrid, NavChunks or TilemapNav"
        } else if maps.is_empty() {
            "spawn a NavGrid, or put TilemapNav on a tilemap"
        } else {
            "there are several maps, so give the unit an OnMap"
        };
        warn!("the PathRequest on {unit} is still waiting for a map: {advice}");
    }
}
