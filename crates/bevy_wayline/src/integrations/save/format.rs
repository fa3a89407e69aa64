//! What a save holds. These types are the stored format, so they change only with its version.

use super::SaveId;
use crate::requests::Term;
use bevy::{platform::collections::HashSet, prelude::*};
use serde::{Deserialize, Serialize};
use std::time::Duration;
use wayline::{
    Algorithm, Edge, FormatVersion, Grid, Link, Moves, Profile, Terrain, TerrainKind, Tiling, crowd::Groups,
};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename = "NavSave", deny_unknown_fields)]
pub(super) struct File {
    pub(super) version: FormatVersion<5>,
    pub(super) entities: Vec<Record>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Record {
    pub(super) id: SaveId,
    /// Translation, rotation and scale.
    pub(super) transform: Option<(Vec3, Quat, Vec3)>,
    pub(super) parts: Vec<Part>,
}

/// One component.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) enum Part {
    Map {
        grid: Box<Grid>,
        origin: Vec3,
        axes: (Vec3, Vec3),
    },
    OnMap(SaveId),
    Mover {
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
        radius: f32,
        acceleration: Option<f32>,
    },
    /// Of a round body that the plugin moves.
    Velocity(Vec3),
    DesiredVelocity,
    Facing {
        front: Dir3,
        turn_rate: f32,
    },
    // From version 3 on.
    /// Of a grid that follows from tiles. Only its edges and overlays count. `None` if it has neither.
    Marks(Option<Box<Grid>>),
    Chunks {
        moves: Moves,
        tiling: Tiling,
        origin: Vec3,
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
    Sight(f32),
    // From version 4 on.
    Groups(Groups),
    Keys(Vec<TerrainKind>),
    ClaimedBy(SaveId),
    // From version 5 on.
    /// Of the `Door` before it.
    DoorKey(TerrainKind),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Request {
    pub(super) goal: Goal,
    pub(super) range: Option<f32>,
    pub(super) or_nearest: bool,
    pub(super) algorithm: Algorithm,
    pub(super) tag: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Goal {
    Cell(UVec2),
    Point(Vec3),
    Any(Vec<UVec2>),
    Reach(SaveId),
    Follow(SaveId),
    // From version 3 on.
    MapCell(SaveId, IVec2),
    AnyMapCell(Vec<(SaveId, IVec2)>),
    PointOn(SaveId, Vec3),
    // From version 4 on.
    AnyEntity(Vec<SaveId>),
    AwayFrom(Vec<SaveId>),
    Step(IVec2),
    Swap(SaveId),
    /// A request's terms stand here, since a format that does not name its fields could not tell that they are missing.
    On(Box<Goal>, Vec<Term>),
}

impl Goal {
    fn references(&self) -> Vec<SaveId> {
        match *self {
            Self::Reach(id) | Self::Follow(id) | Self::MapCell(id, _) | Self::PointOn(id, _) | Self::Swap(id) => {
                vec![id]
            }
            Self::AnyMapCell(ref cells) => cells.iter().map(|&(id, _)| id).collect(),
            Self::AnyEntity(ref ids) | Self::AwayFrom(ref ids) => ids.clone(),
            Self::On(ref goal, _) => goal.references(),
            Self::Cell(_) | Self::Point(_) | Self::Any(_) | Self::Step(_) => Vec::new(),
        }
    }
}

impl File {
    /// Every id must stand once, and every reference lead to one.
    pub(super) fn check(&self) -> Result<(), super::SaveError> {
        let mut ids = HashSet::new();
        if let Some(twice) = self.entities.iter().find(|record| !ids.insert(record.id)) {
            return Err(super::SaveError::DuplicateId(twice.id));
        }
        let mut references = self.entities.iter().flat_map(|record| &record.parts).flat_map(Part::references);
        references.find(|id| !ids.contains(id)).map_or(Ok(()), |id| Err(super::SaveError::UnknownId(id)))
    }
}

impl Part {
    fn references(&self) -> Vec<SaveId> {
        let requests = match self {
            Self::OnMap(id) | Self::Chunk { map: id, .. } | Self::ClaimedBy(id) => return vec![*id],
            Self::MapLink { from, to, .. } => return vec![from.0, to.0],
            Self::Request { request, .. } => std::slice::from_ref(request),
            Self::Queue(requests) | Self::Patrol(requests) => requests,
            _ => &[],
        };
        requests.iter().flat_map(|request| request.goal.references()).collect()
    }
}
