//! From a world to a save.

use super::{
    NavSave, SaveError, SaveId,
    format::{self, File, GivenRoute, Part, Place, Record, Request},
};
use crate::{
    AnyAngle, ClaimedBy, DesiredVelocity, DirectControl, Facing, Footprint, FormationRank, Goal, GridLayout,
    HoldGround, Itinerary, KeepIn, KeepOut, MapCell, MapLink, Mover, NavAlliances, NavArea, NavChunk, NavChunks,
    NavDoor, NavEdge, NavFog, NavFrame, NavGrid, NavGroups, NavKeys, NavLink, NavMass, NavObstacle, NavProfile,
    NavState, NavTeam, OnMap, PathRequest, Sight, Solid, Steering,
    dispatch::{Lingering, LinkProgress},
    fixtures::{Locking, PlacedFixtures, Shape},
    maps::{MapCrowd, Ways, map_of},
    movement::SavedMotion,
    requests::{Ending, OutOfReach, RequestOption, RequestRecord, Rounds, SetAside},
    units::{Track, Unit, UnitFrame},
};
use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use wayline::{FormatVersion, Route, Stretch};

impl NavSave {
    /// Makes a save of every entity that has a `SaveId`. It can be called at any moment.
    pub fn capture(world: &mut World) -> Result<Self, SaveError> {
        let mut marked = world.query_filtered::<(&SaveId, EntityRef), Allow<Disabled>>();
        let records = marked.iter(world).map(|(&id, entity)| {
            let tracked = entity.get::<Track>().zip(entity.get::<UnitFrame>());
            let translation =
                |at: &Transform| tracked.map_or(at.translation, |(track, frame)| track.true_translation(frame, at));
            let transform = entity.get::<Transform>().map(|at| (translation(at), at.rotation, at.scale));
            Ok(Record { id, transform, parts: parts(world, entity)? })
        });
        let mut file = File { version: FormatVersion, entities: records.collect::<Result<_, _>>()? };
        file.entities.sort_by_key(|record| record.id);
        let alliances = world.get_resource::<NavAlliances>().map(|alliances| Part::Alliances(alliances.pairs.clone()));
        file.entities.first_mut().into_iter().for_each(|first| first.parts.extend(alliances.clone()));
        file.check()?;
        Ok(Self(file))
    }
}

fn id_of(world: &World, entity: Entity) -> Result<SaveId, SaveError> {
    world.get(entity).copied().ok_or(SaveError::Unsaved(entity))
}

fn parts(world: &World, entity: EntityRef) -> Result<Vec<Part>, SaveError> {
    let group = entity.get().and_then(RequestRecord::group).map(|group| group.0);
    let origin = entity.get().and_then(RequestRecord::origin).filter(|&map| world.get_entity(map).is_ok());
    let request = entity.get().map(|own| request(world, &remainder(world, entity, own), origin)).transpose()?.flatten();
    let SavedMotion { velocity, blow, heading } = motion(world, entity).unwrap_or_default();
    let unless_zero = |vector: Vec3| Some(vector).filter(|&vector| vector != Vec3::ZERO);
    let parts = [
        map(world, entity),
        entity.get().map(|&OnMap(map)| id_of(world, map)).transpose()?.map(Part::OnMap),
        entity.get().map(|mover: &Mover| Part::Mover {
            speed: mover.speed,
            patience: mover.patience,
            is_paused: mover.is_paused(),
        }),
        entity.get().and_then(|mover: &Mover| mover.door_patience).map(Part::DoorPatience),
        entity.get().map(|Disabled| Part::Disabled),
        entity.get().map(|own: &Steering| Part::Steering { radius: own.radius(), acceleration: own.acceleration() }),
        entity.get().and_then(Steering::turn_rate).map(Part::TurnRate),
        unless_zero(velocity).map(Part::Velocity),
        unless_zero(blow).map(Part::Blow),
        unless_zero(heading).map(Part::Heading),
        entity.get().map(|&NavMass(mass)| Part::Mass(mass)),
        entity.get().map(|&DirectControl(direction)| Part::DirectControl(direction)),
        entity.get().map(|DesiredVelocity(..)| Part::DesiredVelocity),
        entity.get().map(|&Facing { front, turn_rate }| Part::Facing { front, turn_rate }),
        entity.get().map(|Solid| Part::Solid),
        entity.get().map(|HoldGround| Part::HoldGround),
        entity.get().map(|AnyAngle| Part::AnyAngle),
        entity.get().map(|&NavTeam(team)| Part::Team(team)),
        entity.get().map(|NavProfile(profile)| Part::Profile(profile.clone())),
        request.map(|request| Part::Request { request, group }),
        entity.get().map(|own| set_aside(world, own)).transpose()?,
        entity.get().map(|&FormationRank(rank)| Part::FormationRank(rank)),
        link_progress(world, entity).map(Part::LinkProgress),
        entity.get().map(|own| itinerary(world, own)).transpose()?,
        entity.get().map(|&NavObstacle(terrain)| Part::Obstacle(terrain)),
        entity.get().map(|door: &NavDoor| Part::Door { is_open: door.is_open(), terrain: door.terrain }),
        entity.get().and_then(|door: &NavDoor| door.key).map(Part::DoorKey),
        entity.get().filter(|door: &&NavDoor| door.locking == Locking::Always).map(|_| Part::AlwaysLocked),
        entity.get().map(|own| area(world, own)).transpose()?,
        entity.get().map(|KeepOut(areas)| ids_of_living(world, areas).map(Part::KeepOut)).transpose()?,
        entity
            .get()
            .map(|&KeepIn(area)| ids_of_living(world, &[area]))
            .transpose()?
            .and_then(|ids| Some(Part::KeepIn(*ids.first()?))),
        entity.get().map(|&NavLink(link)| Part::Link(link)),
        entity.get().zip(entity.get::<GridLayout>()).map(|(&NavChunks { moves, tiling }, layout)| Part::Chunks {
            moves,
            tiling,
            origin: layout.origin,
            axes: (layout.x, layout.y),
        }),
        entity
            .get()
            .map(|&NavChunk { map, corner }| Ok(Part::Chunk { map: id_of(world, map)?, corner }))
            .transpose()?,
        entity.get().map(|&NavEdge { from, to, edge }| Part::Edge(from, to, edge)),
        entity.get().map(|own| map_link(world, own)).transpose()?.flatten(),
        entity.get().map(|NavFog { teams, assumed }| Part::Fog { teams: teams.clone(), assumed: *assumed }),
        entity.get().map(|&Sight(range)| Part::Sight(range)),
        entity.get().map(|&NavGroups(groups)| Part::Groups(groups)),
        entity.get().map(|NavKeys(keys)| Part::Keys(keys.clone())),
        entity.get().and_then(|&ClaimedBy(unit)| id_of(world, unit).ok()).map(Part::ClaimedBy),
        entity.get().map(|Footprint(shape)| match shape {
            Shape::Rectangle(size) => Part::Rectangle(*size),
            Shape::Cells(offsets) => Part::Cells(offsets.clone()),
        }),
    ];
    Ok(parts.into_iter().flatten().collect())
}

/// Those that have been despawned are left out.
fn ids_of_living(world: &World, entities: &[Entity]) -> Result<Vec<SaveId>, SaveError> {
    entities.iter().filter(|&&entity| world.get_entity(entity).is_ok()).map(|&entity| id_of(world, entity)).collect()
}

fn area(world: &World, area: &NavArea) -> Result<Part, SaveError> {
    let parts = area.parts().iter().filter(|&&(map, _)| world.get_entity(map).is_ok());
    let parts = parts.map(|(map, cells)| Ok((id_of(world, *map)?, cells.iter().map(|cell| cell.as_ivec2()).collect())));
    Ok(Part::Area(parts.collect::<Result<_, _>>()?))
}

fn set_aside(world: &World, SetAside(aside): &SetAside) -> Result<Part, SaveError> {
    let Some((own, record)) = aside else { return Ok(Part::SetAside { request: None, place: None }) };
    let origin = record.origin().filter(|&map| world.get_entity(map).is_ok());
    let place =
        record.place().and_then(|(at, point)| Some(Place { map: id_of(world, at.map).ok()?, cell: at.cell, point }));
    Ok(Part::SetAside { request: request(world, &as_settled(own, Some(record)), origin)?, place })
}

/// A request with the end of its step or swap, or with its home.
fn as_settled(request: &PathRequest, record: Option<&RequestRecord>) -> PathRequest {
    match (record.and_then(RequestRecord::end), request.goal()) {
        (Some(home), Goal::Wander) => request.clone().with(RequestOption::Home(home.cell)),
        (Some(end), _) => PathRequest::to_cell(end.cell.as_uvec2()).with_tag(request.tag()),
        (None, _) => request.clone(),
    }
}

/// `None` unless it is a round body.
fn motion(world: &World, entity: EntityRef) -> Option<SavedMotion> {
    if let Some(&waiting) = entity.get::<SavedMotion>() {
        return Some(waiting);
    }
    let (steering, state) = (entity.get::<Steering>()?, entity.get::<NavState>()?);
    let heading = steering.turn_rate().map_or(Vec3::ZERO, |_| state.heading());
    if entity.contains::<DesiredVelocity>() {
        return Some(SavedMotion { heading, ..default() });
    }
    let blow = || {
        let own = entity.get::<Unit>()?.membership()?;
        Some(entity.get::<UnitFrame>()?.layout().offset(world.get::<MapCrowd>(own.nav_world)?.blow(own.walker)?))
    };
    let blow = blow().unwrap_or_default();
    // What holds a thrown body back does not make it walk backward.
    let velocity = if blow.length() > state.velocity().length() { Vec3::ZERO } else { state.velocity() - blow };
    Some(SavedMotion { velocity, blow, heading })
}

/// What is left of a request that has been begun: its wait, its unspent points, the end of its step or swap, or its
/// home.
fn remainder(world: &World, entity: EntityRef, request: &PathRequest) -> PathRequest {
    let record = entity.get::<RequestRecord>();
    let wait = entity.get::<Lingering>().map(|lingering| lingering.left).or(request.wait());
    let request = wait.into_iter().fold(as_settled(request, record), PathRequest::then_wait);
    let membership = entity
        .get::<Unit>()
        .filter(|unit| record.is_some_and(|record| record.is_sent(unit)))
        .and_then(Unit::membership);
    let left = membership.and_then(|own| world.get::<MapCrowd>(own.nav_world)?.points_left(own.walker));
    left.into_iter().fold(request, |request, left| request.with(RequestOption::Points(left)))
}

fn link_progress(world: &World, entity: EntityRef) -> Option<f64> {
    let in_crowd = || {
        let own = entity.get::<Unit>()?.membership()?;
        world.get::<MapCrowd>(own.nav_world)?.link_progress(own.walker)
    };
    entity.get().map(|&LinkProgress(steps)| steps).or_else(in_crowd).filter(|_| entity.contains::<PathRequest>())
}

/// `None` if one of its maps is gone or is not saved. Then only its end is.
fn given_route(world: &World, route: &Route) -> Option<GivenRoute> {
    let stretches = route.stretches().into_iter().map(|Stretch { floor, cells }| match floor {
        Some(floor) => Some((Some(id_of(world, map_of(floor)?).ok()?), cells)),
        None => Some((None, cells)),
    });
    Some(GivenRoute { tiling: route.tiling(), stretches: stretches.collect::<Option<_>>()? })
}

fn cell_of(world: &World, at: MapCell) -> Result<(SaveId, IVec2), SaveError> {
    Ok((id_of(world, at.map)?, at.cell))
}

/// `None` if one of its maps is gone.
fn map_link(world: &World, &MapLink { from, to, cost, ways }: &MapLink) -> Result<Option<Part>, SaveError> {
    if world.get_entity([from.map, to.map]).is_err() {
        return Ok(None);
    }
    Ok(Some(Part::MapLink {
        from: cell_of(world, from)?,
        to: cell_of(world, to)?,
        cost,
        is_two_way: ways == Ways::Two,
    }))
}

fn map(world: &World, entity: EntityRef) -> Option<Part> {
    let mut grid = Box::new(entity.get::<NavGrid>()?.snapshot());
    let layout = entity.get::<GridLayout>()?;
    // These belong to entities, which place them again.
    world
        .get_resource::<PlacedFixtures>()
        .into_iter()
        .flat_map(PlacedFixtures::ids)
        .for_each(|id| grid.remove_fixture(id));
    #[cfg(feature = "tilemap")]
    if entity.contains::<crate::TilemapNav>() {
        let has_marks = grid.edges().next().is_some() || grid.overlays().next().is_some();
        return Some(Part::Marks(has_marks.then_some(grid)));
    }
    Some(Part::Map { grid, origin: layout.origin, axes: (layout.x, layout.y) })
}

fn itinerary(world: &World, itinerary: &Itinerary) -> Result<Part, SaveError> {
    let stops =
        itinerary.stops().filter_map(|stop| request(world, stop, None).transpose()).collect::<Result<_, _>>()?;
    Ok(if itinerary.rounds == Rounds::Endless { Part::Patrol(stops) } else { Part::Queue(stops) })
}

/// `None` if its map is gone, so that it is about to fail. `origin` is the map that it was given on, if
/// the unit has left that.
fn request(world: &World, request: &PathRequest, origin: Option<Entity>) -> Result<Option<Request>, SaveError> {
    let goal = if request.terms.is_empty() {
        goal(world, request, origin)?
    } else {
        goal(world, request, origin)?.map(|goal| format::Goal::On(goal, request.terms.clone()))
    };
    let or_nearest = request.out_of_reach == OutOfReach::GoNear;
    Ok(goal.map(|goal| Request {
        goal,
        range: request.range,
        or_nearest,
        algorithm: request.algorithm,
        tag: request.tag().0,
    }))
}

fn goal<Inner>(
    world: &World,
    request: &PathRequest,
    origin: Option<Entity>,
) -> Result<Option<format::Goal<Inner>>, SaveError> {
    if let Some(route) = request.given.as_ref().and_then(|route| given_route(world, route)) {
        return Ok(Some(format::Goal::Along(route)));
    }
    let exists = |entity| world.get_entity(entity).is_ok();
    let ids = |entities: Vec<Entity>| {
        entities.into_iter().filter(|&own| exists(own)).map(|own| id_of(world, own)).collect::<Result<_, _>>()
    };
    let goal = match (request.goal().clone(), origin) {
        (Goal::Cell(cell), Some(map)) => Goal::MapCell(MapCell::from_unsigned(map, cell)),
        (Goal::Any(cells), Some(map)) => {
            Goal::AnyMapCell(cells.into_iter().map(|cell| MapCell::from_unsigned(map, cell)).collect())
        }
        (Goal::Point(point), Some(map))
            if world.get::<NavFrame>(map).is_some_and(|frame| frame.cell_at(point).is_some()) =>
        {
            Goal::PointOn(map, point)
        }
        (goal, _) => goal,
    };
    Ok(Some(match (goal, request.ending) {
        (Goal::Cell(cell), _) => format::Goal::Cell(cell),
        (Goal::Point(point), _) => format::Goal::Point(point),
        (Goal::Any(cells), _) => format::Goal::Any(cells),
        // That fails as `TargetLost` too.
        (Goal::Entity(target) | Goal::Swap(target), _) if !exists(target) => format::Goal::AnyEntity(Vec::new()),
        (Goal::PointOn(map, _) | Goal::MapCell(MapCell { map, .. }), _) if !exists(map) => return Ok(None),
        (Goal::MapCell(at), _) => format::Goal::MapCell(id_of(world, at.map)?, at.cell),
        (Goal::AnyMapCell(cells), _) => format::Goal::AnyMapCell(
            cells.into_iter().filter(|at| exists(at.map)).map(|at| cell_of(world, at)).collect::<Result<_, _>>()?,
        ),
        (Goal::PointOn(map, point), _) => format::Goal::PointOn(id_of(world, map)?, point),
        (Goal::AnyEntity(jobs), _) => format::Goal::AnyEntity(ids(jobs)?),
        (Goal::AwayFrom(threats), Ending::OnArrival) => format::Goal::AwayFrom(ids(threats)?),
        (Goal::AwayFrom(threats), Ending::Never) => format::Goal::KeepAwayFrom(ids(threats)?),
        (Goal::Wander, _) => format::Goal::Wander,
        (Goal::Step(direction), _) => format::Goal::Step(direction),
        (Goal::Swap(other), _) => format::Goal::Swap(id_of(world, other)?),
        (Goal::Entity(target), Ending::OnArrival) => format::Goal::Reach(id_of(world, target)?),
        (Goal::Entity(target), Ending::Never) => format::Goal::Follow(id_of(world, target)?),
    }))
}
