//! Real-time navigation for Bevy games: put a [`PathRequest`] on a unit, and it walks the cheapest route.
//!
//! # A tour
//!
//! A *map* is an entity with a [`NavGrid`], or a tilemap with `TilemapNav`. A *unit* has a [`Mover`]. Its request ends
//! in exactly one of [`Arrived`], [`PathFailed`] and [`PathCancelled`].
//!
//! ```
//! use bevy::prelude::*;
//! use bevy_wayline::prelude::*;
//!
//! fn setup(mut commands: Commands) -> Result {
//!     commands.spawn(NavGrid::new(Grid::from_picture(".#.\n...", Moves::Four)?));
//!     commands.spawn((Transform::from_xyz(0.0, 1.0, 0.0), Mover::new(4.0), PathRequest::to_cell((2, 1))));
//!     Ok(())
//! }
//!
//! let mut app = App::new();
//! app.add_plugins((MinimalPlugins, WaylinePlugin::default()))
//!     .add_systems(Startup, setup)
//!     .add_observer(|on: On<Arrived>| info!("{} is there", on.entity));
//! # app.update();
//! ```
//!
//! The map may change at any time, and units find a new way. [`Solid`] units never overlap, and units with
//! [`Steering`] move freely. A request's options combine, and a [`GroupMove`] gives one request to many units.
//!
//! ```
//! use bevy::prelude::*;
//! use bevy_wayline::prelude::*;
//!
//! fn besiege(mut commands: Commands) {
//!     let keep = commands.spawn((NavObstacle::default(), Footprint::rectangle(3, 3))).id();
//!     let archer = (Mover::new(4.0), Solid, Steering::new(0.4));
//!     let archers = [20.0, 21.0, 22.0].map(|x| commands.spawn((archer, Transform::from_xyz(x, 5.0, 0.0))).id());
//!     commands.trigger(GroupMove::new(archers, PathRequest::to_entity(keep).within(6.0).in_sight()));
//! }
//! ```
//!
//! # Where to look
//!
//! | To | Use |
//! |---|---|
//! | make a map | `TilemapNav` on a tilemap, or a [`NavGrid`] |
//! | stream a map in chunks | [`NavChunks`], [`NavChunk`], [`NavEditor`] |
//! | join floors | [`MapLink`], [`MapCell`], [`MapChanged`] |
//! | put things on a map | [`NavObstacle`], [`NavEdge`], [`NavDoor`], [`NavLink`] |
//! | hide a map from a team | [`NavFog`], [`Sight`] |
//! | make a unit walk | [`Mover`], and [`Solid`] if it takes up room |
//! | let a unit move freely | [`Steering`], and [`Facing`], [`Knockback`] or [`DesiredVelocity`] |
//! | make a boat, a flyer or a giant | [`NavProfile`] |
//! | let a unit through doors, or through other units | [`NavKeys`], [`NavGroups`] |
//! | keep a unit out of a zone, or in one | [`NavArea`], [`KeepOut`], [`KeepIn`] |
//! | give orders | [`PathRequest`], [`GroupMove`], [`Formation`], [`Itinerary`], [`Halt`] |
//! | learn how orders end | [`Arrived`], [`PathFailed`], [`PathCancelled`] |
//! | watch a unit | [`NavState`], [`Path`], [`PathFound`], [`CellEntered`], [`WaitingAtDoor`], [`WaitingAtWall`], [`LinkTaken`], [`Bumped`] |
//! | roll back, or bring a peer up to date | [`NavSnapshot`], [`SaveId`] |
//! | ask about a map | [`Navigation`], [`Room`], [`RoomsChanged`], [`NavFrame`], `NavCursor` |
//!
//! # Features
//!
//! The cargo features `tilemap` and `cursor` are on by default. The others are `gizmos`, `asset`, `tiled`, `ldtk`,
//! `ldtk_external_levels`, `tilemap_chunk` and `serde`. The manual's `docs/getting-started.md` says what each adds.
//!
//! With default features off, the plugin runs on `MinimalPlugins` and needs no renderer.

mod dispatch;
mod executor;
mod fixtures;
mod fog;
mod integrations;
mod interpolation;
mod maps;
mod movement;
mod navigation;
mod plugin;
mod requests;
mod save_id;
mod schedule;
mod seniority;
mod snapshot;
#[cfg(feature = "tilemap")]
mod tilemap;
mod units;

pub use fixtures::{Footprint, NavDoor, NavEdge, NavLink, NavObstacle};
pub use fog::{NavFog, Sight};
#[cfg(feature = "asset")]
pub use integrations::asset::{GridAsset, NavGridSource};
#[cfg(feature = "cursor")]
pub use integrations::cursor::{CursorCamera, NavCursor};
#[cfg(feature = "gizmos")]
pub use integrations::gizmos::{NavGizmos, NavGizmosPlugin};
#[cfg(feature = "ldtk")]
pub use integrations::ldtk::{LdtkFloor, LdtkNav};
#[cfg(feature = "serde")]
pub use integrations::save::NavSave;
#[cfg(feature = "tiled")]
pub use integrations::tiled::TiledNav;
#[cfg(feature = "tilemap_chunk")]
pub use integrations::tilemap_chunk::TilemapChunkNav;
pub use maps::{
    GridLayout, MapCell, MapLink, MapUnits, NavArea, NavChunk, NavChunks, NavEditor, NavFrame, NavGrid, OnMap,
};
pub use navigation::{MapView, Navigation, Room, RoomsChanged, UnitView};
pub use plugin::WaylinePlugin;
pub use requests::{
    Arrived, Bumped, CellEntered, ClaimedBy, Claims, Goal, GroupMove, Halt, Interrupt, Itinerary, LinkTaken,
    MapChanged, PathCancelled, PathFailed, PathFound, PathRequest, RequestTag, WaitingAtDoor, WaitingAtWall,
};
pub use save_id::{SaveError, SaveId};
pub use schedule::{NavDiagnostics, NavSubstep, NavSystems, PeakPlanningBudget, PlanningBudget, SetOff, Smoothing};
pub use snapshot::NavSnapshot;
#[cfg(feature = "tilemap")]
pub use tilemap::{NavLayer, NavTile, TileEdited, TileWatch, TilemapNav};
pub use units::{
    AnyAngle, DesiredVelocity, DirectControl, Facing, FormationRank, HoldGround, KeepIn, KeepOut, Knockback, Mover,
    NavAlliances, NavGroups, NavKeys, NavMass, NavProfile, NavState, NavTeam, Path, Solid, Steering,
};
pub use wayline::{self, crowd::Formation};

/// What most games need. It clashes with neither Bevy's prelude nor `bevy_ecs_tilemap`'s.
pub mod prelude {
    #[cfg(feature = "ldtk")]
    pub use crate::LdtkNav;
    #[cfg(feature = "cursor")]
    pub use crate::NavCursor;
    #[cfg(feature = "gizmos")]
    pub use crate::NavGizmosPlugin;
    #[cfg(feature = "asset")]
    pub use crate::NavGridSource;
    #[cfg(feature = "serde")]
    pub use crate::NavSave;
    #[cfg(feature = "tiled")]
    pub use crate::TiledNav;
    pub use crate::{
        AnyAngle, Arrived, Bumped, CellEntered, ClaimedBy, Claims, DesiredVelocity, DirectControl, Facing, Footprint,
        Formation, FormationRank, Goal, GridLayout, GroupMove, Halt, HoldGround, Interrupt, Itinerary, KeepIn, KeepOut,
        Knockback, LinkTaken, MapCell, MapChanged, MapLink, Mover, NavAlliances, NavArea, NavChunk, NavChunks, NavDoor,
        NavEdge, NavEditor, NavFog, NavFrame, NavGrid, NavGroups, NavKeys, NavLink, NavMass, NavObstacle, NavProfile,
        NavSnapshot, NavState, NavSystems, NavTeam, Navigation, OnMap, Path, PathCancelled, PathFailed, PathFound,
        PathRequest, PeakPlanningBudget, PlanningBudget, RequestTag, Room, RoomsChanged, SaveId, SetOff, Sight,
        Smoothing, Solid, Steering, WaitingAtDoor, WaitingAtWall, WaylinePlugin,
    };
    #[cfg(feature = "tilemap")]
    pub use crate::{NavLayer, NavTile, TileEdited, TileWatch, TilemapNav};
    pub use wayline::{
        Algorithm, Corners, FlowField, Grid, Link, Moves, PathError, PathQuery, Profile, Reach, Route, Terrain,
        TerrainKind, Tiling, Work,
        crowd::{Activity, Departure},
    };
}
