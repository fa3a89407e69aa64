//! What a save holds. These types are the stored format, so they change only with its version.

use super::SaveId;
use crate::requests::RequestOption;
use bevy::{platform::collections::HashSet, prelude::*};
use serde::{Deserialize, Serialize};
use std::time::Duration;
use wayline::{
    Algorithm, Edge, FloorId, FormatVersion, Grid, Link, Moves, Profile, Route, Stretch, Terrain, TerrainKind, Tiling,
    crowd::Groups, reals,
};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename = "NavSave", deny_unknown_fields)]
pub(super) struct File {
    pub(super) version: FormatVersion<7>,
    pub(super) entities: Vec<Record>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Record {
    pub(super) id: SaveId,
    /// Translation, rotation and scale.
    #[serde(with = "reals")]
    pub(super) transform: Option<(Vec3, Quat, Vec3)>,
    pub(super) parts: Vec<Part>,
}

/// One component.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) enum Part {
    Map {
        grid: Box<Grid>,
        #[serde(with = "reals")]
        origin: Vec3,
        #[serde(with = "reals")]
        axes: (Vec3, Vec3),
    },
    OnMap(SaveId),
    Mover {
        #[serde(with = "reals")]
        speed: f32,
        patience: Duration,
        is_paused: bool,
    },
    Solid,
    HoldGround,
    AnyAngle,
    Team(u32),
    Profile(Profile),
    /// Units whose requests have one group number were sent together.
    Request {
        request: Request,
        group: Option<u64>,
    },
    Queue(Vec<Request>),
    Patrol(Vec<Request>),
    Obstacle(Terrain),
    Door {
        is_open: bool,
        terrain: Option<Terrain>,
    },
    Link(Link),
    Rectangle(UVec2),
    Cells(Vec<IVec2>),
    // From version 2 on.
    /// Of the `Mover` before it.
    DoorPatience(Duration),
    Disabled,
    Steering {
        #[serde(with = "reals")]
        radius: f32,
        #[serde(with = "reals")]
        acceleration: Option<f32>,
    },
    /// Of a round body that the plugin moves.
    Velocity(#[serde(with = "reals")] Vec3),
    DesiredVelocity,
    Facing {
        front: Dir3,
        #[serde(with = "reals")]
        turn_rate: f32,
    },
    // From version 3 on.
    /// Of a grid that follows from tiles. Only its edges and overlays count. `None` if it has neither.
    Marks(Option<Box<Grid>>),
    Chunks {
        moves: Moves,
        tiling: Tiling,
        #[serde(with = "reals")]
        origin: Vec3,
        #[serde(with = "reals")]
        axes: (Vec3, Vec3),
    },
    Chunk {
        map: SaveId,
        corner: Option<IVec2>,
    },
    Edge(IVec2, IVec2, Edge),
    MapLink {
        from: (SaveId, IVec2),
        to: (SaveId, IVec2),
        cost: u16,
        is_two_way: bool,
    },
    Fog {
        teams: Vec<u32>,
        assumed: Terrain,
    },
    Sight(#[serde(with = "reals")] f32),
    // From version 4 on.
    Groups(Groups),
    Keys(Vec<TerrainKind>),
    ClaimedBy(SaveId),
    // From version 5 on.
    /// Of the `Door` before it.
    DoorKey(TerrainKind),
    /// How much of the cost of the link that a unit is in it has waited out.
    LinkProgress(#[serde(with = "reals")] f64),
    // From version 6 on.
    Mass(#[serde(with = "reals")] f32),
    DirectControl(#[serde(with = "reals")] Vec3),
    /// Of the `Steering` before it.
    TurnRate(#[serde(with = "reals")] f32),
    /// Of a hull.
    Heading(#[serde(with = "reals")] Vec3),
    /// What is left of the blows that a round body has had. Its `Velocity` is without that.
    Blow(#[serde(with = "reals")] Vec3),
    FormationRank(u8),
    /// The unit's `Request` is an interruption, and this is what it goes on with, on its place in a group if it has
    /// one.
    SetAside {
        request: Option<Request>,
        place: Option<Place>,
    },
    /// Of the whole game. The first entity has it.
    Alliances(Vec<(u32, u32)>),
    // From version 7 on.
    /// The `DoorKey` before it is needed while the door is open too.
    AlwaysLocked,
    /// Each map, with its cells.
    Area(Vec<(SaveId, Vec<IVec2>)>),
    KeepOut(Vec<SaveId>),
    KeepIn(SaveId),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Place {
    pub(super) map: SaveId,
    pub(super) cell: IVec2,
    /// Along the axes.
    #[serde(with = "reals")]
    pub(super) point: Vec2,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Request {
    pub(super) goal: Goal<Goal<Never>>,
    #[serde(with = "reals")]
    pub(super) range: Option<f32>,
    pub(super) or_nearest: bool,
    pub(super) algorithm: Algorithm,
    pub(super) tag: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Never {}

/// The type bounds how deeply goals nest, so that a damaged save cannot overflow the stack.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Goal<Inner> {
    Cell(UVec2),
    Point(#[serde(with = "reals")] Vec3),
    Any(Vec<UVec2>),
    Reach(SaveId),
    Follow(SaveId),
    // From version 3 on.
    MapCell(SaveId, IVec2),
    AnyMapCell(Vec<(SaveId, IVec2)>),
    PointOn(SaveId, #[serde(with = "reals")] Vec3),
    // From version 4 on.
    AnyEntity(Vec<SaveId>),
    AwayFrom(Vec<SaveId>),
    Step(IVec2),
    Swap(SaveId),
    /// A request's options stand here, since a format that does not name its fields could not tell that they are
    /// missing.
    On(Inner, Vec<RequestOption>),
    // From version 5 on.
    Along(GivenRoute),
    // From version 6 on.
    KeepAwayFrom(Vec<SaveId>),
    Wander,
}

/// Each stretch between links has its map, if the route is over several, and the cells where it begins and turns.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct GivenRoute {
    pub(super) tiling: Tiling,
    pub(super) stretches: Vec<(Option<SaveId>, Vec<IVec2>)>,
}

impl GivenRoute {
    pub(super) fn route(&self, floor_of: impl Fn(SaveId) -> FloorId) -> Option<Route> {
        let stretches =
            self.stretches.iter().map(|(map, cells)| Stretch { floor: map.map(&floor_of), cells: cells.clone() });
        Route::from_stretches(self.tiling, &stretches.collect::<Vec<_>>())
    }
}

impl<Inner> Goal<Inner> {
    fn references(&self) -> Vec<SaveId> {
        match *self {
            Self::Reach(id) | Self::Follow(id) | Self::MapCell(id, _) | Self::PointOn(id, _) | Self::Swap(id) => {
                vec![id]
            }
            Self::AnyMapCell(ref cells) => cells.iter().map(|&(id, _)| id).collect(),
            Self::AnyEntity(ref ids) | Self::AwayFrom(ref ids) | Self::KeepAwayFrom(ref ids) => ids.clone(),
            Self::Along(ref route) => route.stretches.iter().filter_map(|&(map, _)| map).collect(),
            Self::Cell(_) | Self::Point(_) | Self::Any(_) | Self::Step(_) | Self::Wander | Self::On(..) => Vec::new(),
        }
    }

    fn is_damaged(&self) -> bool {
        matches!(self, Self::Along(given) if given.route(|id| FloorId(id.0)).is_none())
    }
}

impl Request {
    fn references(&self) -> Vec<SaveId> {
        if let Goal::On(goal, _) = &self.goal { goal.references() } else { self.goal.references() }
    }

    fn is_damaged(&self) -> bool {
        if let Goal::On(goal, _) = &self.goal { goal.is_damaged() } else { self.goal.is_damaged() }
    }
}

impl File {
    /// Every id must stand once, and every reference lead to one.
    pub(super) fn check(&self) -> Result<(), super::SaveError> {
        let mut ids = HashSet::new();
        if let Some(twice) = self.entities.iter().find(|record| !ids.insert(record.id)) {
            return Err(super::SaveError::DuplicateId(twice.id));
        }
        let is_damaged = |record: &&Record| record.parts.iter().flat_map(Part::requests).any(Request::is_damaged);
        if let Some(record) = self.entities.iter().find(is_damaged) {
            return Err(super::SaveError::DamagedRoute(record.id));
        }
        let mut references = self.entities.iter().flat_map(|record| &record.parts).flat_map(Part::references);
        references.find(|id| !ids.contains(id)).map_or(Ok(()), |id| Err(super::SaveError::UnknownId(id)))
    }
}

impl Part {
    fn references(&self) -> Vec<SaveId> {
        match self {
            Self::OnMap(id) | Self::Chunk { map: id, .. } | Self::ClaimedBy(id) | Self::KeepIn(id) => vec![*id],
            Self::Area(parts) => parts.iter().map(|&(map, _)| map).collect(),
            Self::KeepOut(areas) => areas.clone(),
            Self::MapLink { from, to, .. } => vec![from.0, to.0],
            Self::SetAside { request, place: Some(place) } => {
                request.iter().flat_map(Request::references).chain([place.map]).collect()
            }
            _ => self.requests().iter().flat_map(Request::references).collect(),
        }
    }

    fn requests(&self) -> &[Request] {
        match self {
            Self::Request { request, .. } => std::slice::from_ref(request),
            Self::Queue(requests) | Self::Patrol(requests) => requests,
            Self::SetAside { request, .. } => request.as_slice(),
            _ => &[],
        }
    }
}
