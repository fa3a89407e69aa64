//! Wires everything into an `App`.

use crate::{
    dispatch::DispatchPlugin,
    executor::run_on_pool,
    fixtures::FixturesPlugin,
    fog::FogPlugin,
    integrations::IntegrationsPlugin,
    interpolation::InterpolationPlugin,
    maps::{MapReading, MapsPlugin},
    movement::MovementPlugin,
    requests::RequestsPlugin,
    save_id::SaveId,
    schedule::{SchedulePlugin, Smoothing},
    units::UnitsPlugin,
};
use bevy::{
    ecs::schedule::{InternedScheduleLabel, ScheduleLabel},
    prelude::*,
};
use wayline::parallel;

/// Adds navigation. By default it ticks in `FixedUpdate`, and interpolates `Transform`s between ticks.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::prelude::*;
/// App::new().add_plugins((MinimalPlugins, WaylinePlugin::in_schedule(Update)));
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct WaylinePlugin {
    schedule: InternedScheduleLabel,
    smoothing: Smoothing,
    reading: MapReading,
}

impl Default for WaylinePlugin {
    fn default() -> Self {
        Self::in_schedule(FixedUpdate)
    }
}

impl WaylinePlugin {
    /// Ticks each time `schedule` runs, and advances by the delta of `Time`. By default, `Transform`s are interpolated
    /// only if `schedule` is one of Bevy's fixed schedules.
    pub fn in_schedule(schedule: impl ScheduleLabel) -> Self {
        let schedule = schedule.intern();
        let fixed = [FixedPreUpdate.intern(), FixedUpdate.intern(), FixedPostUpdate.intern(), FixedLast.intern()];
        Self {
            schedule,
            smoothing: if fixed.contains(&schedule) { Smoothing::Interpolate } else { Smoothing::Off },
            reading: MapReading::EveryFrame,
        }
    }

    /// Chooses what `Transform`s hold between ticks.
    pub fn with_smoothing(self, smoothing: Smoothing) -> Self {
        Self { smoothing, ..self }
    }

    /// Reads edits of maps, tiles, obstacles, edges, doors and links only on ticks. Results then do not depend on when
    /// each peer draws its frames. By default, a frame that has no tick reads edits too.
    pub fn for_lock_step(self) -> Self {
        Self { reading: MapReading::OnTicks, ..self }
    }
}

impl Plugin for WaylinePlugin {
    fn build(&self, app: &mut App) {
        parallel::set_executor(run_on_pool);
        let schedule = self.schedule;
        app.register_type::<SaveId>().add_plugins((
            SchedulePlugin { schedule },
            MapsPlugin { schedule, reading: self.reading },
            UnitsPlugin,
            FixturesPlugin,
            FogPlugin { schedule },
            RequestsPlugin { schedule },
            DispatchPlugin { schedule },
            MovementPlugin { schedule },
            IntegrationsPlugin,
        ));
        #[cfg(feature = "tilemap")]
        app.add_plugins(crate::tilemap::plugin);
        if self.smoothing == Smoothing::Interpolate {
            app.add_plugins(InterpolationPlugin);
        }
    }
}
