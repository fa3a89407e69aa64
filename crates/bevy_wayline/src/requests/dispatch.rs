//! Hands new requests to their units' crowds.

use super::{
    outcomes::fail,
    record::{GroupId, RequestRecord},
    request::PathRequest,
};
use crate::{
    maps::{MapCrowd, NavFrame, OnMap},
    schedule::SameThread,
    units::{Inbox, Unit},
};
use bevy::prelude::*;
use std::{collections::BTreeMap, time::Duration};
use wayline::crowd::{Order, WalkerId};

/// A request that has had no map for this long looks like a mistake.
const LONG_WAIT: Duration = Duration::from_secs(5);

pub(super) fn send_requests(
    inbox: Res<Inbox>,
    mut units: Query<(&Unit, &mut RequestRecord, &PathRequest)>,
    mut maps: Query<(&mut MapCrowd, &NavFrame)>,
    mut commands: Commands,
    _: SameThread,
) {
    let mut groups = BTreeMap::<(GroupId, Entity), (Order, Vec<WalkerId>)>::new();
    for &entity in inbox.batch() {
        let Ok((unit, mut record, request)) = units.get_mut(entity) else { continue };
        let Some(membership) = unit.membership().filter(|_| record.is_open() && !record.is_sent(unit)) else {
            continue;
        };
        let Ok((mut crowd, frame)) = maps.get_mut(membership.map) else { continue };
        record.note_sent(membership);
        match (request.order(frame), record.group()) {
            (Err(reason), _) => commands.queue(fail(entity, &record, reason)),
            (Ok(order), None) => crowd.order(membership.walker, order),
            (Ok(order), Some(group)) => {
                let (_, members) = groups.entry((group, membership.map)).or_insert((order, Vec::new()));
                members.push(membership.walker);
            }
        }
    }
    for ((_, map), (order, members)) in groups {
        if let Ok((mut crowd, _)) = maps.get_mut(map) {
            crowd.order_group(members, order);
        }
    }
}

pub(super) fn warn_of_long_waits(
    inbox: Res<Inbox>,
    units: Query<(&RequestRecord, Has<OnMap>)>,
    maps: Query<(), With<MapCrowd>>,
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
            "its OnMap names an entity that has no NavGrid or TilemapNav"
        } else if maps.is_empty() {
            "spawn a NavGrid, or put TilemapNav on a tilemap"
        } else {
            "there are several maps, so give the unit an OnMap"
        };
        warn!("the PathRequest on {unit} is still waiting for a map: {advice}");
    }
}
