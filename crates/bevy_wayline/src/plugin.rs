//! Wires everything into an `App`.

use crate::{schedule::*, sim, *};
use bevy::{
    diagnostic::{Diagnostic, RegisterDiagnostic},
    ecs::schedule::{InternedScheduleLabel, ScheduleLabel},
    prelude::*,
};

/// Adds navigation. By default it ticks in `FixedUpdate`, and interpolates `Transform`s between ticks.
#[derive(Clone, Debug)]
#[must_use]
pub struct WaylinePlugin {
    schedule: InternedScheduleLabel,
    smoothing: Smoothing,
}

impl Default for WaylinePlugin {
    fn default() -> Self {
        Self::in_schedule(FixedUpdate)
    }
}

impl WaylinePlugin {
    /// Ticks whenever this schedule runs, by the delta of `Time`. Only Bevy's fixed schedules are interpolated.
    pub fn in_schedule(schedule: impl ScheduleLabel) -> Self {
        let schedule = schedule.intern();
        let fixed = [FixedPreUpdate.intern(), FixedUpdate.intern(), FixedPostUpdate.intern(), FixedLast.intern()];
        Self { schedule, smoothing: if fixed.contains(&schedule) { Smoothing::Interpolate } else { Smoothing::Off } }
    }

    /// Chooses what `Transform`s hold between ticks.
    pub fn with_smoothing(self, smoothing: Smoothing) -> Self {
        Self { smoothing, ..self }
    }
}

impl Plugin for WaylinePlugin {
    fn build(&self, app: &mut App) {
        use NavSystems::*;
        app.register_type::<(NavGrid, GridLayout, NavFrame, OnMap, MapUnits, PlanningBudget)>()
            .register_type::<(Mover, NavState, Solid, HoldGround, NavTeam, NavProfile, AnyAngle, PathRequest, Path)>()
            .register_diagnostic(Diagnostic::new(NavDiagnostics::SEARCHES))
            .register_diagnostic(Diagnostic::new(NavDiagnostics::QUEUED))
            .register_diagnostic(Diagnostic::new(NavDiagnostics::PLANNING_TIME).with_suffix("ms"))
            .init_resource::<PlanningBudget>()
            .init_resource::<MapsRead>()
            .configure_sets(self.schedule, (Sync, Plan, Traffic, Move).chain())
            .add_systems(
                self.schedule,
                (
                    (
                        read_maps,
                        on_this_thread(sim::follow_maps),
                        on_this_thread(sim::follow_units),
                        on_this_thread(itinerary::start_itineraries),
                        on_this_thread(sim::pursue),
                        on_this_thread(sim::read_inbox),
                    )
                        .chain()
                        .in_set(Sync),
                    (on_this_thread(sim::plan), on_this_thread(sim::report)).chain().in_set(Plan),
                    on_this_thread(sim::steer).in_set(Traffic),
                    sim::move_units.in_set(Move),
                ),
            )
            .add_systems(RunFixedMainLoop, read_maps_unless_ticked.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop));
        sim::observe(app);
        fixtures::observe(app);
        itinerary::observe(app);
        if self.smoothing == Smoothing::Interpolate {
            let after_ticks = RunFixedMainLoopSystems::AfterFixedMainLoop;
            app.init_resource::<sim::Moving>().add_systems(FixedFirst, on_this_thread(sim::restore)).add_systems(
                RunFixedMainLoop,
                on_this_thread(sim::interpolate).in_set(after_ticks).after(read_maps_unless_ticked),
            );
        }
        #[cfg(feature = "tilemap")]
        tilemap::observe(app);
        #[cfg(feature = "asset")]
        asset::register(app);
        #[cfg(feature = "ldtk")]
        app.register_type::<LdtkNav>();
        #[cfg(feature = "serde")]
        app.register_type::<SaveId>();
        #[cfg(feature = "tiled")]
        app.register_type::<TiledNav>();
    }

    /// A game may add this plugin before Bevy's own.
    #[cfg(feature = "asset")]
    fn finish(&self, app: &mut App) {
        asset::register(app);
    }
}

/// Each part of a tick reads what the one before wrote. Left to the executor they hop between cores, and with 10,000
/// units that makes a tick a third slower.
fn on_this_thread<M>(
    system: impl IntoSystem<(), (), M> + Copy + Send + Sync + 'static,
) -> impl Fn(&mut World) -> Result {
    move |world| Ok(world.run_system_cached(system)?)
}

#[derive(Resource, Default, PartialEq)]
enum MapsRead {
    #[default]
    NotThisFrame,
    ThisFrame,
}

/// Ticks and frames share one instance of each system, so that no change is read twice.
fn read_maps(world: &mut World) -> Result {
    #[cfg(feature = "asset")]
    world.run_system_cached(asset::copy_grids)?;
    #[cfg(feature = "ldtk")]
    world.run_system_cached(editors::ldtk::read_levels)?;
    #[cfg(feature = "tiled")]
    world.run_system_cached(editors::tiled::dress_layers)?;
    #[cfg(feature = "tilemap")]
    tilemap::sync(world)?;
    world.run_system_cached(map::place_maps)?;
    world.run_system_cached(fixtures::lay_fixtures)?;
    world.insert_resource(MapsRead::ThisFrame);
    Ok(())
}

fn read_maps_unless_ticked(world: &mut World) -> Result {
    if *world.resource::<MapsRead>() == MapsRead::NotThisFrame {
        read_maps(world)?;
    }
    world.insert_resource(MapsRead::NotThisFrame);
    Ok(())
}
