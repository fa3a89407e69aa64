//! All that a snapshot holds.
//!
//! Invariant: every component and resource that outlasts a tick, and bears on a later one, is listed here.

use super::{
    column::{Always, Column, Global, Marked, Reinserted, Values},
    special::{EditedTiles, Floors, Grids, Parents, PeakBudget},
};
use crate::{
    dispatch::{Jobseekers, Lingering, LinkProgress, Pursuers},
    fixtures::{Footprint, NavDoor, NavEdge, NavLink, NavObstacle, PlacedFixtures},
    fog::{LastLook, NavFog, Sight},
    maps::{
        Annex, Bereft, Flattened, GridLayout, MapAtlas, MapCrowd, MapLink, MapNews, NavArea, NavChunk, NavChunks,
        NavFrame, OnMap,
    },
    movement::{Blows, SavedMotion},
    requests::{ClaimedBy, Itinerary, Parties, PathRequest, RequestRecord, SetAside},
    save_id::SaveId,
    schedule::{PlanningBudget, SetOff},
    seniority::Seniority,
    units::{
        AnyAngle, Bearing, Blocs, DesiredVelocity, DirectControl, Facing, FormationRank, HoldGround, Inbox, KeepIn,
        KeepOut, Mover, NavAlliances, NavGroups, NavKeys, NavMass, NavProfile, NavState, NavTeam, Path, Reckoning,
        Solid, Steering, Track, Unit, UnitFrame,
    },
};
use bevy::{
    ecs::{
        entity::{EntityHashSet, MapEntities},
        entity_disabling::Disabled,
    },
    prelude::*,
};

/// Declares a column that is made of others. They are restored in order.
macro_rules! columns {
    ($(#[$doc:meta])* struct $name:ident { $($(#[$condition:meta])* $field:ident: $column:ty,)* }) => {
        $(#[$doc])*
        #[derive(Clone)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        pub(super) struct $name { $($(#[$condition])* pub(super) $field: $column,)* }

        impl Column for $name {
            fn capture(world: &mut World) -> Self {
                Self { $($(#[$condition])* $field: Column::capture(world),)* }
            }

            fn restore(&self, world: &mut World, held: &EntityHashSet) {
                $($(#[$condition])* self.$field.restore(world, held);)*
            }
        }

        impl MapEntities for $name {
            fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
                $($(#[$condition])* self.$field.map_entities(mapper);)*
            }
        }
    };
}

columns! {
    /// What a game puts on its entities. Each comes before those that it requires, and those that its observers change.
    struct Settings {
        disabled: Marked<Disabled>,
        parents: Parents,
        fogs: Values<NavFog, Reinserted>,
        chunks: Values<NavChunk>,
        endless_maps: Values<NavChunks>,
        grids: Grids,
        layouts: Values<GridLayout>,
        maps_named: Values<OnMap, Reinserted>,
        obstacles: Values<NavObstacle>,
        doors: Values<NavDoor>,
        edges: Values<NavEdge>,
        links: Values<NavLink>,
        map_links: Values<MapLink>,
        areas: Values<NavArea>, footprints: Values<Footprint>,
        movers: Values<Mover>,
        holding_ground: Marked<HoldGround>,
        solid: Marked<Solid>,
        any_angle: Marked<AnyAngle>,
        desired_velocities: Values<DesiredVelocity>,
        steering: Values<Steering>,
        facing: Values<Facing>,
        masses: Values<NavMass>,
        ranks: Values<FormationRank>,
        controls: Values<DirectControl>,
        teams: Values<NavTeam>,
        profiles: Values<NavProfile>,
        groups: Values<NavGroups>,
        keys: Values<NavKeys>, keep_out: Values<KeepOut>, keep_in: Values<KeepIn>,
        sights: Values<Sight>,
        claims: Values<ClaimedBy, Reinserted>,
        itineraries: Values<Itinerary>,
        requests: Values<PathRequest, Reinserted>,
    }
}

columns! {
    /// What the plugin keeps on entities.
    struct Progress {
        floors: Floors,
        atlases: Values<MapAtlas, Always>,
        crowds: Values<MapCrowd, Always>,
        frames: Values<NavFrame>,
        flattened: Marked<Flattened>,
        annexes: Marked<Annex>,
        bereft: Values<Bereft, Always>,
        #[cfg(feature = "serde")]
        saved_marks: Values<crate::integrations::save::SavedMarks, Always>,
        seniorities: Values<Seniority>,
        units: Values<Unit, Always>,
        tracks: Values<Track, Always>,
        unit_frames: Values<UnitFrame, Always>,
        reckoning: Values<Reckoning, Always>,
        records: Values<RequestRecord, Always>,
        link_progress: Values<LinkProgress, Always>,
        set_aside: Values<SetAside, Always>,
        lingering: Values<Lingering, Always>,
        saved_motions: Values<SavedMotion, Always>,
        bearings: Values<Bearing, Always>,
        last_looks: Values<LastLook, Always>,
        states: Values<NavState>,
        paths: Values<Path>,
        transforms: Values<Transform>,
    }
}

columns! {
    /// What the plugin keeps in resources.
    struct Globals {
        inbox: Global<Inbox>,
        map_news: Global<MapNews>,
        edited_tiles: EditedTiles,
        fixtures: Global<PlacedFixtures>,
        parties: Global<Parties>,
        jobseekers: Global<Jobseekers>,
        pursuers: Global<Pursuers>,
        blows: Global<Blows>,
        alliances: Global<NavAlliances>,
        blocs: Global<Blocs>,
        budget: Global<PlanningBudget>,
        peak_budget: PeakBudget,
        set_off: Global<SetOff>,
    }
}

/// It names entities as the world that it was taken from does.
#[derive(Clone, MapEntities)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct State {
    #[entities]
    pub(super) ids: Values<SaveId>,
    #[entities]
    pub(super) settings: Settings,
    #[entities]
    pub(super) progress: Progress,
    #[entities]
    pub(super) globals: Globals,
    /// Greater than any that it holds.
    pub(super) next_seniority: Seniority,
}
