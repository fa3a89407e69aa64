//! Notices what a game has changed in place: grids, transforms and speeds.

use crate::{
    maps::{
        Flattened, Hierarchy, Joined, JoinedMaps, MapAtlas, MapCrowd, MapNews, NavChunk, NavFrame, NavGrid, NavWorld,
        NavWorldData,
    },
    requests::Itinerary,
    schedule::SameThread,
    units::{
        Blocs, DirectControl, FormationRank, Inbox, KeepIn, KeepOut, MovedUnits, Mover, NavAlliances, NavGroups,
        NavKeys, NavMass, NavProfile, NavTeam, Steering, Track, Unit, UnitFrame,
    },
};
use bevy::{ecs::system::SystemParam, math::Affine3A, prelude::*};

type IsNavWorld = Or<(With<MapAtlas>, (With<NavGrid>, Without<Joined>, Without<NavChunk>))>;

pub(super) fn follow_maps(
    mut nav_worlds: Query<(NavWorldData, Option<&mut MapCrowd>, Option<&JoinedMaps>), IsNavWorld>,
    news: Res<MapNews>,
    mut units: Query<&mut Unit>,
    mut inbox: ResMut<Inbox>,
    mut commands: Commands,
    _: SameThread,
) {
    for (data @ (entity, _), mut crowd, floors) in &mut nav_worlds {
        let Some(nav_world) = NavWorld::new(data) else { continue };
        let grid = nav_world.grid();
        let is_new = crowd.as_ref().is_none_or(|crowd| !crowd.is_for(grid));
        let mut maps = floors.iter().flat_map(|maps| maps.iter()).chain([entity]);
        let has_moved = maps.any(|map| news.moved.contains(&map));
        let concerns_all = is_new || has_moved || crowd.as_mut().is_some_and(|crowd| crowd.follow_overlays(grid));
        if !concerns_all && !news.reloaded.contains(&entity) {
            continue;
        }
        if is_new {
            commands.entity(entity).try_insert(MapCrowd::new(grid));
        }
        for (crowd, (walker, entity)) in
            crowd.iter().flat_map(|crowd| crowd.walkers().map(move |walker| (crowd, walker)))
        {
            match (units.get_mut(entity).ok().filter(|_| is_new), nav_world) {
                (Some(mut unit), NavWorld::Atlas(_)) => unit.carry_over(crowd),
                (Some(mut unit), NavWorld::Map(..)) => unit.forget_crowd(),
                (None, _) => {}
            }
            if concerns_all || crowd.state(walker).is_some_and(|state| grid.get(state.cell).is_none()) {
                inbox.push(entity);
            }
        }
        // Units that were off the map may now be on it.
        inbox.retry_waiting();
    }
}

/// Only one instance of it runs, by `run_system_cached`, so that a snapshot can take in the same changes as a tick.
pub(crate) fn notice_units(
    moved: Query<(Entity, &Unit, &UnitFrame, &Track, Ref<Transform>), Changed<Transform>>,
    interpolated: Option<Res<MovedUnits>>,
    retuned: Retuned,
    mut inbox: ResMut<Inbox>,
) {
    let restored = interpolated.map(|interpolated| interpolated.restored());
    moved.iter().for_each(|(entity, unit, frame, track, transform)| {
        if Some(transform.last_changed()) != restored
            && (track.was_moved_by_game(frame, &transform) || unit.map().is_none())
        {
            inbox.notice(entity);
        }
    });
    retuned.notice(&mut inbox);
}

type WithChanged<'w, 's, T> = Query<'w, 's, Entity, (With<Unit>, Changed<T>)>;

/// The units whose settings have changed. One `Or` filter would test every component for each unit, present or not.
#[derive(SystemParam)]
pub(crate) struct Retuned<'w, 's> {
    mover: WithChanged<'w, 's, Mover>,
    team: WithChanged<'w, 's, NavTeam>,
    profile: WithChanged<'w, 's, NavProfile>,
    groups: WithChanged<'w, 's, NavGroups>,
    keys: WithChanged<'w, 's, NavKeys>,
    keep_in: WithChanged<'w, 's, KeepIn>,
    keep_out: WithChanged<'w, 's, KeepOut>,
    steering: WithChanged<'w, 's, Steering>,
    mass: WithChanged<'w, 's, NavMass>,
    rank: WithChanged<'w, 's, FormationRank>,
    control: WithChanged<'w, 's, DirectControl>,
    itinerary: WithChanged<'w, 's, Itinerary>,
}

impl Retuned<'_, '_> {
    fn notice(&self, inbox: &mut Inbox) {
        let mut notice = |entity| inbox.notice(entity);
        self.mover.iter().for_each(&mut notice);
        self.team.iter().for_each(&mut notice);
        self.profile.iter().for_each(&mut notice);
        self.groups.iter().for_each(&mut notice);
        self.keys.iter().for_each(&mut notice);
        self.keep_in.iter().for_each(&mut notice);
        self.keep_out.iter().for_each(&mut notice);
        self.steering.iter().for_each(&mut notice);
        self.mass.iter().for_each(&mut notice);
        self.rank.iter().for_each(&mut notice);
        self.control.iter().for_each(&mut notice);
        self.itinerary.iter().for_each(&mut notice);
    }
}

pub(super) fn follow_alliances(
    alliances: Option<Res<NavAlliances>>,
    mut blocs: ResMut<Blocs>,
    units: Query<Entity, With<Unit>>,
    mut inbox: ResMut<Inbox>,
    _: SameThread,
) {
    if blocs.follow(alliances.as_deref().unwrap_or(&NavAlliances::default())) {
        units.iter().for_each(|entity| inbox.notice(entity));
    }
}

pub(super) fn follow_units(
    children: Query<(Entity, &Unit, &UnitFrame, &ChildOf)>,
    hierarchy: Hierarchy,
    units: Query<&Unit>,
    frames: Query<&NavFrame, Without<Flattened>>,
    mut inbox: ResMut<Inbox>,
    _: SameThread,
) {
    let mut found = inbox.take_noticed();
    // Siblings mostly come in runs, so the last answer is kept.
    let mut last = None;
    for (entity, unit, own, child_of) in &children {
        let Some(map) = unit.map() else { continue };
        let key = (child_of.parent(), map);
        if last.is_none_or(|(known, _)| known != key) {
            let into_parent = world_to_parent(Some(child_of), |entity| hierarchy.node(entity));
            last = frames.get(map).ok().map(|frame| (key, frame.layout.transformed(into_parent)));
        }
        if last.is_some_and(|(_, layout)| !own.is_for(layout) && layout.has_area()) {
            found.push(entity);
        }
    }
    // Queries run in an order that depends on unrelated components.
    found.sort_by_cached_key(|&entity| {
        units.get(entity).ok().map(|unit| (unit.membership().map(|own| own.walker), unit.seniority))
    });
    found.dedup();
    for entity in found {
        inbox.push(entity);
    }
}

/// 2D games often scale depth to zero.
fn invertible(transform: &Transform) -> Affine3A {
    let is_zero = transform.scale.cmpeq(Vec3::ZERO);
    let scale = if is_zero.all() { Vec3::ZERO } else { Vec3::select(is_zero, Vec3::ONE, transform.scale) };
    transform.with_scale(scale).compute_affine()
}

pub(super) fn world_to_parent<'a>(
    child_of: Option<&ChildOf>,
    node: impl Fn(Entity) -> Option<(&'a Transform, Option<&'a ChildOf>)>,
) -> Affine3A {
    let ancestors = std::iter::successors(child_of.and_then(|child_of| node(child_of.parent())), |(_, above)| {
        node((*above)?.parent())
    });
    ancestors
        .map(|(transform, _)| invertible(transform))
        .reduce(|inner, outer| outer * inner)
        .map_or(Affine3A::IDENTITY, |affine| affine.inverse())
}
