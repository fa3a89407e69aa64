//! A name that two preludes both have would not compile here.

#![allow(unused_imports)]

mod preludes {
    pub use bevy::prelude::*;
    pub use bevy_ecs_tilemap::prelude::*;
    pub use bevy_wayline::prelude::*;
}

#[deny(ambiguous_glob_imports, ambiguous_glob_reexports)]
use preludes::{
    Activity, Algorithm, AnyAngle, Arrived, CellEntered, Corners, FlowField, Footprint, Goal, Grid, GridLayout,
    GroupMove, Halt, HoldGround, Itinerary, Link, LinkTaken, Mover, Moves, Navigation, OnMap, Path, PathError,
    PathQuery, Profile, Reach, RequestTag, Route, Solid, Terrain, TerrainKind, Tiling,
};
