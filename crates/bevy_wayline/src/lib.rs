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
//! | make a unit walk | [`Mover`], and [`Solid`] if it takes up room |
//! | give orders | [`PathRequest`], [`GroupMove`], [`Halt`] |
//! | hear how they end | [`Arrived`], [`PathFailed`], [`PathCancelled`] |
//! | watch a unit | [`NavState`], [`Path`], [`PathFound`], [`CellEntered`] |
//! | ask about a map | [`Navigation`], [`NavFrame`], `NavCursor` |
//!
//! | Feature | Default | Adds |
//! |---|---|---|
//! | `tilemap` | yes | `TilemapNav`, which follows a `bevy_ecs_tilemap` map |
//! | `cursor` | yes | `NavCursor`, which says what the mouse points at |
//! | `gizmos` | no | `NavGizmosPlugin`, which draws walls, costs and paths |
//!
//! With default features off, the plugin runs on `MinimalPlugins` and needs no renderer.

#[cfg(feature = "cursor")]
mod cursor;
mod events;
mod frame;
#[cfg(feature = "gizmos")]
mod gizmos;
mod map;
mod navigation;
mod plugin;
mod request;
mod schedule;
mod sim;
#[cfg(feature = "tilemap")]
mod tilemap;
mod unit;

#[cfg(feature = "cursor")]
pub use cursor::NavCursor;
pub use events::{Arrived, CellEntered, PathCancelled, PathFailed, PathFound};
pub use frame::{GridLayout, NavFrame};
#[cfg(feature = "gizmos")]
pub use gizmos::{NavGizmos, NavGizmosPlugin};
pub use map::{MapUnits, NavGrid, OnMap};
pub use navigation::{MapView, Navigation};
pub use plugin::WaylinePlugin;
pub use request::{Goal, GroupMove, Halt, PathRequest, RequestTag};
pub use schedule::{NavDiagnostics, NavSystems, PlanningBudget, Smoothing};
#[cfg(feature = "tilemap")]
pub use tilemap::{NavLayer, NavTile, TilemapNav};
pub use unit::{HoldGround, Mover, NavState, NavTeam, Path, Solid};
pub use wayline;

/// What most games need. It clashes with neither Bevy's prelude nor `bevy_ecs_tilemap`'s.
pub mod prelude {
    #[cfg(feature = "cursor")]
    pub use crate::NavCursor;
    #[cfg(feature = "gizmos")]
    pub use crate::NavGizmosPlugin;
    pub use crate::{
        Arrived, CellEntered, Goal, GridLayout, GroupMove, Halt, HoldGround, Mover, NavFrame, NavGrid, NavState,
        NavSystems, NavTeam, Navigation, OnMap, Path, PathCancelled, PathFailed, PathFound, PathRequest, RequestTag,
        Solid, WaylinePlugin,
    };
    #[cfg(feature = "tilemap")]
    pub use crate::{NavLayer, NavTile, TilemapNav};
    pub use wayline::{Algorithm, FlowField, Grid, Moves, PathError, Reach, Terrain, TerrainKind, crowd::Activity};
}
