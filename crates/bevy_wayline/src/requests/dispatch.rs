//! Hands new requests to their units' crowds.

use super::{
    ordering::Setting,
    outcomes::fail,
    record::{GroupId, RequestRecord},
    request::PathRequest,
};
use crate::{
    maps::{IsMap, JoinedMaps, MapCrowd, NavFrame, OnMap, Site, SiteData},
    schedule::SameThread,
    units::{Inbox, Unit},
};
use bevy::{ecs::entity::EntityHashMap, prelude::*};
use std::{collections::BTreeMap, time::Duration};
use wayline::crowd::{Order, WalkerId};

/// A request that has had no map for this long looks like a mistake.
const LONG_WAIT: Duration = Duration::from_secs(5);

pub(super) fn send_requests(
    inbox: Res<Inbox>,
    mut units: Query<(&Unit, &mut RequestRecord, &PathRequest)>,
    mut sites: Query<(SiteData, &mut MapCrowd, Option<&JoinedMaps>)>,
    frames: Query<(Entity, &NavFrame), IsMap>,
    mut commands: Commands,
    _: SameThread,
) {
    let mut groups = BTreeMap::<(GroupId, Entity), Vec<(Order, Vec<WalkerId>)>>::new();
    let mut maps_of = EntityHashMap::<Vec<(Entity, NavFrame)>>::new();
    for &entity in inbox.batch() {
        let Ok((unit, mut record, request)) = units.get_mut(entity) else { continue };
        let Some(membership) = unit.membership().filter(|_| record.is_open() && !record.is_sent(unit)) else {
            continue;
        };
        let Ok((data, mut crowd, floors)) = sites.get_mut(membership.site) else { continue };
        let Some((site, map)) = Site::new(data).zip(unit.map()) else { continue };
        let maps = maps_of.entry(membership.site).or_insert_with(|| {
            let maps = floors.into_iter().flat_map(|floors| floors.iter()).chain([membership.site]);
            frames.iter_many(maps).map(|(map, frame)| (map, *frame)).collect()
        });
        let home = record.origin().filter(|origin| maps.iter().any(|(map, _)| map == origin)).unwrap_or(map);
        record.note_sent(membership);
        match (request.order(&Setting { site, home, maps }), record.group()) {
            (Err(reason), _) => commands.queue(fail(entity, &record, reason)),
            (Ok(order), None) => crowd.order(membership.walker, order),
            (Ok(order), Some(group)) => {
                // Members that are on several floors may each have been sent to a cell of their own floor.
                let parties = groups.entry((group, membership.site)).or_default();
                match parties.iter_mut().find(|(known, _)| maps.len() == 1 || *known == order) {
                    Some((_, members)) => members.push(membership.walker),
                    None => parties.push((order, vec![membership.walker])),
                }
            }
        }
    }
    for ((_, site), parties) in groups {
        if let Ok((_, mut crowd, _)) = sites.get_mut(site) {
            parties.into_iter().for_each(|(order, members)| crowd.order_group(members, order));
        }
    }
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
