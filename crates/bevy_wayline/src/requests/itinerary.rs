//! Requests that wait their turn.

use super::{
    parties::Parties,
    request::{Goal, PathRequest},
    set_aside::SetAside,
};
use crate::{
    schedule::SameThread,
    units::{Mover, Unit},
};
use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use std::collections::VecDeque;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[type_path = "bevy_wayline::itinerary"]
pub(crate) enum Rounds {
    #[default]
    Once,
    Endless,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[type_path = "bevy_wayline::itinerary"]
enum Age {
    /// No tick has seen it, so the end of an older request is not its concern.
    #[default]
    New,
    InForce,
}

/// A queue of requests, called stops. It gives a [`Mover`] the next [`PathRequest`] whenever the unit has none. Each
/// request has its own outcome.
///
/// The unit keeps its speed through every stop except the last, unless the stop has
/// [`then_wait`](PathRequest::then_wait). A unit with [`Steering`](crate::Steering) rounds the corner at a stop, so
/// `Arrived` is triggered as it begins to turn.
///
/// The queue is emptied if a request fails, is cancelled or is replaced, and by a [`Halt`](crate::Halt).
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::prelude::*;
/// # let mut world = World::new();
/// world.spawn((Mover::new(2.0), Itinerary::patrol([(1, 1), (9, 1)].map(PathRequest::to_cell))));
/// ```
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[type_path = "bevy_wayline::itinerary"]
#[reflect(Component, Default)]
pub struct Itinerary {
    #[entities]
    stops: VecDeque<PathRequest>,
    pub(crate) rounds: Rounds,
    age: Age,
}

impl Itinerary {
    /// Each request once, in order.
    pub fn queue(stops: impl IntoIterator<Item = PathRequest>) -> Self {
        Self { stops: stops.into_iter().collect(), ..default() }
    }

    /// The requests in order, over and over.
    pub fn patrol(stops: impl IntoIterator<Item = PathRequest>) -> Self {
        Self { rounds: Rounds::Endless, ..Self::queue(stops) }
    }

    /// Adds a request after the others.
    pub fn push(&mut self, request: PathRequest) {
        self.stops.push_back(request);
    }

    /// The requests to come, the next first.
    pub fn stops(&self) -> impl ExactSizeIterator<Item = &PathRequest> {
        self.stops.iter()
    }

    /// Whether a unit keeps its speed from this request into the next. A step or a swap needs it to stand on its cell.
    pub(crate) fn rolls_on_after(&self, request: &PathRequest) -> bool {
        let is_in_place = |stop: &PathRequest| matches!(stop.goal(), Goal::Step(_) | Goal::Swap(_));
        request.wait().is_none() && !is_in_place(request) && self.stops.front().is_some_and(|next| !is_in_place(next))
    }

    pub(crate) fn take_next(&mut self) -> Option<PathRequest> {
        let next = self.stops.pop_front()?;
        self.stops.extend((self.rounds == Rounds::Endless).then(|| next.clone()));
        Some(next)
    }
}

pub(crate) fn abandon<E: EntityEvent>(
    on: On<E>,
    mut itineraries: Query<&mut Itinerary, (Without<SetAside>, Allow<Disabled>)>,
) {
    itineraries.get_mut(on.event_target()).into_iter().for_each(drop_stops);
}

pub(super) fn drop_stops(mut itinerary: Mut<Itinerary>) {
    if itinerary.age == Age::InForce {
        *itinerary = Itinerary { age: Age::InForce, ..default() };
    }
}

/// It goes by values and not by change ticks, which a snapshot does not hold.
pub(crate) fn start_itineraries(
    mut units: Query<(Entity, &mut Itinerary, &Unit, Has<PathRequest>), With<Mover>>,
    mut commands: Commands,
    _: SameThread,
) {
    let mut idle = Vec::new();
    for (entity, mut itinerary, unit, is_busy) in &mut units {
        itinerary.bypass_change_detection().age = Age::InForce;
        if !is_busy && !itinerary.stops.is_empty() {
            idle.push((unit.seniority, entity));
        }
    }
    idle.sort_unstable();
    for (_, unit) in idle {
        commands.queue(move |world: &mut World| go_on(world, unit));
    }
}

/// Hands a unit its next stop, unless it is busy.
pub(crate) fn go_on(world: &mut World, unit: Entity) {
    let Some(mut entity) = world
        .get_entity_mut(unit)
        .ok()
        .filter(|entity| !entity.contains::<PathRequest>() && !entity.contains::<SetAside>())
    else {
        return;
    };
    let Some(mut itinerary) = entity.get_mut::<Itinerary>().filter(|itinerary| !itinerary.stops.is_empty()) else {
        return;
    };
    if itinerary.stops[0].party().is_some() {
        world.resource_mut::<Parties>().waiting.insert(unit);
    } else if let Some(next) = itinerary.take_next() {
        entity.insert(next);
    }
}
