//! Requests that units are given together, now or when their itineraries come to them.

use super::{
    itinerary::Itinerary,
    options::RequestOption,
    parties::Parties,
    record::{GroupId, RequestRecord},
    request::{Goal, Halt, PathRequest},
};
use crate::{schedule::SameThread, units::Mover};
use bevy::{ecs::entity::EntityHashSet, prelude::*};
use std::collections::{BTreeMap, BTreeSet};
use wayline::crowd::Formation;

#[derive(Clone, Debug, PartialEq)]
enum Turn {
    Now,
    AfterTheRest,
    /// With the stops after the first.
    OverAndOver(Vec<PathRequest>),
}

/// Gives many units one request, and each its own place round the goal.
///
/// Each unit gets a copy of the request, and its own outcome. Entities that no longer exist are skipped.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::prelude::*;
/// fn rally(army: Query<Entity, With<Mover>>, mut commands: Commands) {
///     commands.trigger(GroupMove::new(&army, PathRequest::to_cell((20, 8))));
/// }
/// ```
#[derive(Event, Clone, Debug)]
pub struct GroupMove {
    pub(crate) units: Vec<Entity>,
    pub(crate) request: PathRequest,
    turn: Turn,
}

impl GroupMove {
    /// Gives `request` to all of `units` when it is triggered. A unit that is listed twice counts once.
    pub fn new(units: impl IntoIterator<Item = Entity>, request: PathRequest) -> Self {
        let mut seen = EntityHashSet::new();
        Self { units: units.into_iter().filter(|&unit| seen.insert(unit)).collect(), request, turn: Turn::Now }
    }

    /// Adds the request to the end of each unit's [`Itinerary`], as a shift-click does, and leaves the current request
    /// alone. The units start on it together, once all have finished their earlier requests.
    #[must_use]
    pub fn queued(self) -> Self {
        Self { turn: Turn::AfterTheRest, ..self }
    }

    /// Makes the group patrol for ever: to the goal of its request, then through `later_stops`, and then from the start
    /// again. This replaces each unit's request and [`Itinerary`].
    ///
    /// The units leave for each stop together. They march in a square at the pace of the slowest unit, unless the stop
    /// has a formation of its own.
    #[must_use]
    pub fn patrolling(self, later_stops: impl IntoIterator<Item = PathRequest>) -> Self {
        Self { turn: Turn::OverAndOver(later_stops.into_iter().collect()), ..self }
    }
}

pub(crate) fn move_group(on: On<GroupMove>, mut parties: ResMut<Parties>, mut commands: Commands) {
    let (number, GroupMove { units, request, turn }) = (parties.new_number(), on.event().clone());
    if let Turn::OverAndOver(later_stops) = turn {
        let stops = std::iter::once(request).chain(later_stops).map(kept_together);
        let patrol = Itinerary::patrol(stops.map(|stop| stop.with(RequestOption::Party(parties.new_number()))));
        for entity in units {
            commands.trigger(Halt { entity });
            commands.entity(entity).try_insert(patrol.clone());
        }
        return;
    }
    commands.queue(move |world: &mut World| {
        for entity in units {
            let Ok(mut member) = world.get_entity_mut(entity) else { continue };
            if turn == Turn::AfterTheRest {
                member
                    .entry::<Itinerary>()
                    .or_default()
                    .get_mut()
                    .push(request.clone().with(RequestOption::Party(number)));
                continue;
            }
            let expected = member.get().map(RequestRecord::serial).unwrap_or_default().next();
            member.insert(request.clone());
            // An observer may have given it yet another request.
            if let Some(mut record) = world.get_mut::<RequestRecord>(entity)
                && record.serial() == expected
            {
                record.join_group(GroupId(number));
            }
        }
    });
}

fn kept_together(stop: PathRequest) -> PathRequest {
    let is_to_place = matches!(stop.goal(), Goal::Cell(_) | Goal::Point(_) | Goal::MapCell(_) | Goal::PointOn(..));
    let has_formation = stop.terms.iter().any(|option| matches!(option, RequestOption::Formation(_)));
    if is_to_place && !has_formation { stop.in_formation(Formation::square().keeping_pace()) } else { stop }
}

/// A party sets off once each unit that still has its stop has come to that.
pub(crate) fn start_parties(
    mut parties: ResMut<Parties>,
    mut units: Query<(&mut Itinerary, Has<PathRequest>), With<Mover>>,
    mut commands: Commands,
    _: SameThread,
) {
    if parties.waiting.is_empty() {
        return;
    }
    let awaited = units
        .iter()
        .flat_map(|(itinerary, is_busy)| itinerary.stops().skip(usize::from(!is_busy)).filter_map(PathRequest::party));
    let awaited: BTreeSet<u64> = awaited.collect();
    let mut ready = BTreeMap::<u64, (PathRequest, Vec<Entity>)>::new();
    parties.waiting.retain(|&unit| {
        let Ok((mut itinerary, false)) = units.get_mut(unit) else { return false };
        let Some(party) = itinerary.stops().next().and_then(PathRequest::party) else { return false };
        let stop = (!awaited.contains(&party)).then(|| itinerary.bypass_change_detection().take_next()).flatten();
        stop.map(|stop| ready.entry(party).or_insert((stop, Vec::new())).1.push(unit)).is_none()
    });
    ready.into_values().for_each(|(request, members)| commands.trigger(GroupMove::new(members, request)));
}
