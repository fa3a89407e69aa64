//! Real-time navigation for Bevy games: put a [`PathRequest`] on a unit, and it walks the cheapest route.
//!
//! ```
//! use bevy::prelude::*;
//! use bevy_wayline::prelude::*;
//!
//! let mut app = App::new();
//! app.add_plugins((MinimalPlugins, WaylinePlugin::default()))
//!     .add_systems(Startup, |mut commands: Commands| -> Result {
//!         commands.spawn(NavGrid::new(Grid::from_picture(".#.\n...", Moves::Four)?));
//!         commands.spawn((Transform::from_xyz(0.0, 1.0, 0.0), Mover::new(4.0), PathRequest::to_cell((2, 1))));
//!         Ok(())
//!     })
//!     .add_observer(|on: On<Arrived>| info!("{} is there", on.entity));
//! # app.update();
//! ```
//!
//! | To | Use |
//! |---|---|
//! | make a map | `TilemapNav` on a tilemap, or a [`NavGrid`] |
//! | put things on it | [`NavObstacle`], [`NavDoor`], [`NavLink`] |
//! | make a unit walk | [`Mover`], and [`Solid`] if it takes up room |
//! | make it a boat, a flyer or a giant | [`NavProfile`] |
//! | give orders | [`PathRequest`], [`GroupMove`], [`Itinerary`], [`Halt`] |
//! | hear how they end | [`Arrived`], [`PathFailed`], [`PathCancelled`] |
//! | watch a unit | [`NavState`], [`Path`], [`PathFound`], [`CellEntered`], [`WaitingAtDoor`], [`LinkTaken`] |
//! | ask about a map | [`Navigation`], [`NavFrame`], `NavCursor` |
//!
//! | Feature | Default | Adds |
//! |---|---|---|
//! | `tilemap` | yes | `TilemapNav`, which follows a `bevy_ecs_tilemap` map |
//! | `cursor` | yes | `NavCursor`, which says what the mouse points at |
//! | `gizmos` | no | `NavGizmosPlugin`, which draws walls, costs and paths |
//! | `asset` | no | `NavGridSource`, which loads a text map |
//! | `tiled` | no | `TiledNav`, for a `bevy_ecs_tiled` map |
//! | `ldtk` | no | `LdtkNav`, for a `bevy_ecs_ldtk` world |
//! | `serde` | no | `NavSave`, which stores maps and units |
//!
//! With default features off, the plugin runs on `MinimalPlugins` and needs no renderer.

#[cfg(feature = "asset")]
mod asset;
#[cfg(feature = "cursor")]
mod cursor;
mod editors;
mod events;
mod fixtures;
mod footprint;
mod frame;
#[cfg(feature = "gizmos")]
mod gizmos;
mod itinerary;
mod map;
mod navigation;
mod plugin;
mod request;
#[cfg(feature = "serde")]
mod save;
mod schedule;
mod sim;
#[cfg(feature = "tilemap")]
mod tilemap;
mod unit;

#[cfg(feature = "asset")]
pub use asset::{GridAsset, NavGridSource};
#[cfg(feature = "cursor")]
pub use cursor::NavCursor;
#[cfg(feature = "ldtk")]
pub use editors::ldtk::LdtkNav;
#[cfg(feature = "tiled")]
pub use editors::tiled::TiledNav;
pub use events::{Arrived, CellEntered, LinkTaken, PathCancelled, PathFailed, PathFound, WaitingAtDoor};
pub use fixtures::{NavDoor, NavLink, NavObstacle};
pub use footprint::Footprint;
pub use frame::{GridLayout, NavFrame};
#[cfg(feature = "gizmos")]
pub use gizmos::{NavGizmos, NavGizmosPlugin};
pub use itinerary::Itinerary;
pub use map::{MapUnits, NavGrid, OnMap};
pub use navigation::{MapView, Navigation, UnitView};
pub use plugin::WaylinePlugin;
pub use request::{Goal, GroupMove, Halt, PathRequest, RequestTag};
#[cfg(feature = "serde")]
pub use save::{NavSave, SaveError, SaveId};
pub use schedule::{NavDiagnostics, NavSystems, PlanningBudget, Smoothing};
#[cfg(feature = "tilemap")]
pub use tilemap::{NavLayer, NavTile, TilemapNav};
pub use unit::{AnyAngle, HoldGround, Mover, NavProfile, NavState, NavTeam, Path, Solid};
pub use wayline;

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
    #[cfg(feature = "tiled")]
    pub use crate::TiledNav;
    pub use crate::{
        AnyAngle, Arrived, CellEntered, Footprint, Goal, GridLayout, GroupMove, Halt, HoldGround, Itinerary, LinkTaken,
        Mover, NavDoor, NavFrame, NavGrid, NavLink, NavObstacle, NavProfile, NavState, NavSystems, NavTeam, Navigation,
        OnMap, Path, PathCancelled, PathFailed, PathFound, PathRequest, RequestTag, Solid, WaitingAtDoor,
        WaylinePlugin,
    };
    #[cfg(feature = "tilemap")]
    pub use crate::{NavLayer, NavTile, TilemapNav};
    #[cfg(feature = "serde")]
    pub use crate::{NavSave, SaveId};
    pub use wayline::{
        Algorithm, Corners, FlowField, Grid, Link, Moves, PathError, PathQuery, Profile, Reach, Route, Terrain,
        TerrainKind, Tiling, crowd::Activity,
    };
}
