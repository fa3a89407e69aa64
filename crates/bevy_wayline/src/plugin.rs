//! Wires everything into an `App`.

use crate::{
    fixtures::FixturesPlugin,
    fog::FogPlugin,
    integrations::IntegrationsPlugin,
    interpolation::InterpolationPlugin,
    maps::MapsPlugin,
    movement::MovementPlugin,
    requests::RequestsPlugin,
    schedule::{SchedulePlugin, Smoothing},
    units::UnitsPlugin,
};
use bevy::{
    ecs::schedule::{InternedScheduleLabel, ScheduleLabel},
    prelude::*,
};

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
        let schedule = self.schedule;
        app.add_plugins((
            SchedulePlugin { schedule },
            MapsPlugin { schedule },
            UnitsPlugin,
            FixturesPlugin,
            FogPlugin { schedule },
            RequestsPlugin { schedule },
            MovementPlugin { schedule },
            IntegrationsPlugin,
        ));
        if self.smoothing == Smoothing::Interpolate {
            app.add_plugins(InterpolationPlugin);
        }
    }
}
