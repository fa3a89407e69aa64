//! Any name that our prelude shares with another is an error here, whether or not it is used.
//!
//! The lint looks only at what the crate exports, so these modules and this one must stay public.

#![deny(ambiguous_glob_reexports)]

/// With Bevy's.
pub mod beside_bevy {
    pub use bevy::prelude::*;
    pub use bevy_wayline::prelude::*;
}

/// With the tilemap crate's.
pub mod beside_tilemap {
    pub use bevy_ecs_tilemap::prelude::*;
    pub use bevy_wayline::prelude::*;
}
