//! From a save to a world.

use super::{
    NavSave, SaveId,
    format::{Goal, Part, Place, Request},
};
use crate::{
    AnyAngle, ClaimedBy, DesiredVelocity, DirectControl, Facing, Footprint, FormationRank, GridLayout, GroupMove, Halt,
    HoldGround, Itinerary, KeepIn, KeepOut, MapCell, MapLink, Mover, NavAlliances, NavArea, NavChunk, NavChunks,
    NavDoor, NavEdge, NavFog, NavGrid, NavGroups, NavKeys, NavLink, NavMass, NavObstacle, NavProfile, NavTeam, OnMap,
    PathRequest, RequestTag, Sight, Solid, Steering,
    dispatch::LinkProgress,
    fixtures::Locking,
    maps::floor_of,
    movement::SavedMotion,
    requests::{Parties, RequestOption, RequestRecord, SetAside},
};
use bevy::{ecs::entity_disabling::Disabled, platform::collections::HashMap, prelude::*};
use std::collections::BTreeMap;
use wayline::Grid;

/// This many different requests of one group are matched up.
const MOST_PARTIES: usize = 64;

type Entities = HashMap<SaveId, Entity>;
type Saved = (
    (OnMap, Mover, Solid, HoldGround, AnyAngle, NavTeam, NavProfile, Itinerary),
    (NavObstacle, NavDoor, NavLink, Footprint, Disabled),
    (Steering, DesiredVelocity, Facing, NavMass, DirectControl, SavedMotion, FormationRank),
    (NavEdge, MapLink, Sight, SavedMarks),
    (NavGroups, NavKeys, ClaimedBy, LinkProgress, NavArea, KeepIn, KeepOut),
);

/// Waits for a grid that follows from tiles, which may not have been read yet.
#[derive(Component, Clone, serde::Serialize, serde::Deserialize)]
pub(crate) struct SavedMarks(Option<Box<Grid>>);

pub(crate) fn restore_marks(mut maps: Query<(Entity, &SavedMarks, &mut NavGrid)>, mut commands: Commands) {
    for (map, marks, mut grid) in &mut maps {
        grid.copy_edges_and_overlays(marks.0.as_deref());
        commands.entity(map).try_remove::<SavedMarks>();
    }
}

impl NavSave {
    /// Puts the saved components on the entities that have the same [`SaveId`]s, and spawns the entities that are
    /// missing. The current requests of restored units are cancelled. Entities that are not in the save are left alone.
    pub fn restore(self, world: &mut World) {
        let mut entities: Entities = world
            .query_filtered::<(&SaveId, Entity), Allow<Disabled>>()
            .iter(world)
            .map(|(&id, entity)| (id, entity))
            .collect();
        for record in &self.0.entities {
            let entity = *entities.entry(record.id).or_insert_with(|| world.spawn(record.id).id());
            world.trigger(Halt { entity });
        }
        world.flush();
        let mut groups = BTreeMap::<u64, Vec<(PathRequest, Vec<Entity>)>>::new();
        let mut interrupted = Vec::new();
        // Commands skip an entity that one of the game's observers despawns meanwhile.
        let mut commands = world.commands();
        for record in self.0.entities {
            let mut entity = commands.entity(entities[&record.id]);
            entity.try_remove::<Saved>();
            // Removing these for a moment would lift the fog, or make a chunk a map.
            if !record.parts.iter().any(|part| matches!(part, Part::Fog { .. })) {
                entity.try_remove::<NavFog>();
            }
            if !record.parts.iter().any(|part| matches!(part, Part::Chunk { .. })) {
                entity.try_remove::<NavChunk>();
            }
            if let Some((translation, rotation, scale)) = record.transform {
                entity.try_insert(Transform { translation, rotation, scale });
            }
            for part in record.parts {
                match part {
                    Part::Request { request: saved, group: Some(group) } => {
                        // Members on different floors may name one goal in different ways.
                        let (parties, own) = (groups.entry(group).or_default(), request(saved, &entities));
                        match parties.iter_mut().take(MOST_PARTIES).find(|(known, _)| *known == own) {
                            Some((_, members)) => members.push(entity.id()),
                            None => parties.push((own, vec![entity.id()])),
                        }
                    }
                    Part::SetAside { request: saved, place } => {
                        let mut progress = RequestRecord::default();
                        place.into_iter().for_each(|Place { map, cell, point }| {
                            progress.keep_place(map_cell((map, cell), &entities), point)
                        });
                        interrupted
                            .push((entity.id(), SetAside(saved.map(|saved| (request(saved, &entities), progress)))));
                    }
                    part => insert(&mut entity, part, &entities),
                }
            }
        }
        groups.into_values().flatten().for_each(|(request, units)| commands.trigger(GroupMove::new(units, request)));
        // Last, since a new request cancels what is set aside.
        interrupted.into_iter().for_each(|(entity, aside)| _ = commands.entity(entity).try_insert(aside));
        world.flush();
        let itineraries = entities.values().filter_map(|&entity| world.get::<Itinerary>(entity));
        let terms = itineraries.flat_map(Itinerary::stops).flat_map(|stop| &stop.terms);
        let last_party = terms
            .filter_map(|option| if let &RequestOption::Party(number) = option { Some(number) } else { None })
            .max();
        if let Some((number, mut parties)) = last_party.zip(world.get_resource_mut::<Parties>()) {
            parties.reserve(number);
        }
    }
}

fn insert(entity: &mut EntityCommands, part: Part, entities: &Entities) {
    let requests = |stops: Vec<Request>| stops.into_iter().map(|stop| request(stop, entities));
    match part {
        Part::Map { grid, origin, axes: (x, y) } => {
            entity.try_insert((NavGrid::new(*grid), GridLayout::from_axes(x, y).with_origin(origin)))
        }
        Part::OnMap(map) => entity.try_insert(OnMap(entities[&map])),
        Part::Mover { speed, patience, is_paused } => {
            let mut mover = Mover::new(speed).with_patience(patience);
            if is_paused {
                mover.pause();
            }
            entity.try_insert(mover)
        }
        Part::DoorPatience(patience) => {
            entity.entry::<Mover>().and_modify(move |mut mover| *mover = mover.with_door_patience(patience));
            entity
        }
        Part::Disabled => entity.try_insert(Disabled),
        Part::Steering { radius, acceleration } => {
            let steering = Steering::new(radius);
            entity.try_insert(acceleration.map_or(steering, |acceleration| steering.with_acceleration(acceleration)))
        }
        Part::TurnRate(turn_rate) => {
            entity.entry::<Steering>().and_modify(move |mut steering| *steering = steering.with_turn_rate(turn_rate));
            entity
        }
        Part::Velocity(velocity) => set_motion(entity, move |motion| motion.velocity = velocity),
        Part::Blow(blow) => set_motion(entity, move |motion| motion.blow = blow),
        Part::Heading(heading) => set_motion(entity, move |motion| motion.heading = heading),
        Part::SetAside { .. } => entity,
        Part::FormationRank(rank) => entity.try_insert(FormationRank(rank)),
        Part::Alliances(pairs) => {
            entity.commands().insert_resource(
                pairs.into_iter().fold(NavAlliances::default(), |all, (first, second)| all.with(first, second)),
            );
            entity
        }
        Part::Mass(mass) => entity.try_insert(NavMass(mass)),
        Part::DirectControl(direction) => entity.try_insert(DirectControl(direction)),
        Part::DesiredVelocity => entity.try_insert(DesiredVelocity::default()),
        Part::Facing { front, turn_rate } => entity.try_insert(Facing::new(front, turn_rate)),
        Part::Solid => entity.try_insert(Solid),
        Part::HoldGround => entity.try_insert(HoldGround),
        Part::AnyAngle => entity.try_insert(AnyAngle),
        Part::Team(team) => entity.try_insert(NavTeam(team)),
        Part::Profile(profile) => entity.try_insert(NavProfile(profile)),
        Part::Request { request: saved, .. } => entity.try_insert(request(saved, entities)),
        Part::Queue(stops) => entity.try_insert(Itinerary::queue(requests(stops))),
        Part::Patrol(stops) => entity.try_insert(Itinerary::patrol(requests(stops))),
        Part::Obstacle(terrain) => entity.try_insert(NavObstacle(terrain)),
        Part::Door { is_open, terrain } => {
            let mut door = terrain.map_or(NavDoor::default(), |terrain| NavDoor::default().with_terrain(terrain));
            if is_open {
                door.open();
            }
            entity.try_insert(door)
        }
        Part::DoorKey(key) => {
            entity.entry::<NavDoor>().and_modify(move |mut door| *door = door.with_key(key));
            entity
        }
        Part::AlwaysLocked => {
            entity.entry::<NavDoor>().and_modify(|mut door| door.locking = Locking::Always);
            entity
        }
        Part::Area(parts) => entity.try_insert(NavArea::new(
            parts
                .into_iter()
                .flat_map(|(map, cells)| cells.into_iter().map(move |cell| map_cell((map, cell), entities))),
        )),
        Part::KeepOut(areas) => entity.try_insert(KeepOut(areas.iter().map(|area| entities[area]).collect())),
        Part::KeepIn(area) => entity.try_insert(KeepIn(entities[&area])),
        Part::LinkProgress(steps) => entity.try_insert(LinkProgress(steps)),
        Part::Marks(grid) => entity.try_insert(SavedMarks(grid)),
        Part::Chunks { moves, tiling, origin, axes: (x, y) } => {
            entity.try_insert((NavChunks { moves, tiling }, GridLayout::from_axes(x, y).with_origin(origin)))
        }
        Part::Chunk { map, corner } => entity.try_insert(NavChunk { map: entities[&map], corner }),
        Part::Edge(from, to, edge) => entity.try_insert(NavEdge { from, to, edge }),
        Part::MapLink { from, to, cost, is_two_way } => {
            let link = if is_two_way { MapLink::two_way } else { MapLink::one_way };
            entity.try_insert(link(map_cell(from, entities), map_cell(to, entities)).with_cost(cost))
        }
        Part::Fog { teams, assumed } => entity.try_insert(NavFog { teams, assumed }),
        Part::Groups(groups) => entity.try_insert(NavGroups(groups)),
        Part::Keys(keys) => entity.try_insert(NavKeys(keys)),
        Part::ClaimedBy(unit) => entity.try_insert(ClaimedBy(entities[&unit])),
        Part::Sight(range) => entity.try_insert(Sight(range)),
        Part::Link(link) => entity.try_insert(NavLink(link)),
        Part::Rectangle(size) => entity.try_insert(Footprint::rectangle(size.x, size.y)),
        Part::Cells(offsets) => entity.try_insert(Footprint::cells(offsets)),
    };
}

fn set_motion<'a, 'b>(
    entity: &'a mut EntityCommands<'b>,
    set: impl FnOnce(&mut SavedMotion) + Send + Sync + 'static,
) -> &'a mut EntityCommands<'b> {
    entity.entry::<SavedMotion>().or_try_insert(SavedMotion::default()).and_modify(|mut motion| set(&mut motion));
    entity
}

fn map_cell((map, cell): (SaveId, IVec2), entities: &Entities) -> MapCell {
    MapCell::new(entities[&map], cell)
}

fn to_goal<Inner>(goal: Goal<Inner>, entities: &Entities, to_inner: impl Fn(Inner) -> PathRequest) -> PathRequest {
    let all = |ids: Vec<SaveId>| ids.into_iter().map(|id| entities[&id]);
    match goal {
        Goal::Cell(cell) => PathRequest::to_cell(cell),
        Goal::Point(point) => PathRequest::to_point(point),
        Goal::Any(cells) => PathRequest::to_any(cells),
        Goal::Reach(id) => PathRequest::to_entity(entities[&id]),
        Goal::Follow(id) => PathRequest::follow(entities[&id]),
        Goal::MapCell(map, cell) => PathRequest::to_map_cell(map_cell((map, cell), entities)),
        Goal::AnyMapCell(cells) => PathRequest::to_any_map_cell(cells.into_iter().map(|at| map_cell(at, entities))),
        Goal::PointOn(map, point) => PathRequest::to_point_on(entities[&map], point),
        Goal::AnyEntity(ids) => PathRequest::to_any_entity(all(ids)),
        Goal::AwayFrom(ids) => PathRequest::away_from(all(ids), 0.0),
        Goal::KeepAwayFrom(ids) => PathRequest::keep_away_from(all(ids), 0.0),
        Goal::Wander => PathRequest::wander(0.0),
        Goal::Step(direction) => PathRequest::step(direction),
        Goal::Swap(id) => PathRequest::swap_with(entities[&id]),
        Goal::On(goal, terms) => terms.into_iter().fold(to_inner(goal), PathRequest::with),
        Goal::Along(given) => given
            .route(|id| floor_of(entities[&id]))
            .map_or(PathRequest::to_any(None::<UVec2>), |route| PathRequest::along(&route)),
    }
}

fn request(saved: Request, entities: &Entities) -> PathRequest {
    let request = to_goal(saved.goal, entities, |goal| to_goal(goal, entities, |never| match never {}));
    let request = if let Some(range) = saved.range { request.within(range) } else { request };
    let request = request.with_algorithm(saved.algorithm).with_tag(RequestTag(saved.tag));
    if saved.or_nearest { request.or_nearest() } else { request }
}
