//! Runs each navigation world's crowd: units in, a tick of the core, and `Transform`s out.

mod bodies;
mod changes;
mod crossing;
mod display;
mod enrolment;
mod facing;
mod listeners;
mod settings;
mod tick;

pub(crate) use {
    bodies::{Blows, SavedMotion},
    changes::notice_units,
};

use crate::{
    navigation::tell_of_rooms,
    schedule::{NavDiagnostics, NavSubstep, NavSystems, SyncSystems},
};
use bevy::{
    diagnostic::{Diagnostic, RegisterDiagnostic},
    ecs::schedule::InternedScheduleLabel,
    prelude::*,
};

pub(crate) struct MovementPlugin {
    pub(crate) schedule: InternedScheduleLabel,
}

impl Plugin for MovementPlugin {
    fn build(&self, app: &mut App) {
        let notice = |world: &mut World| -> Result { Ok(world.run_system_cached(notice_units)?) };
        let tick = (
            (notice, changes::follow_maps, changes::follow_alliances, changes::follow_units)
                .chain_ignore_deferred()
                .in_set(SyncSystems::FindChanges),
            enrolment::enrol_units.in_set(SyncSystems::EnrolUnits),
            (
                bodies::resume_motion,
                bodies::deal_blows,
                facing::point_hulls,
                display::describe_changed_units,
                listeners::look_for_listeners,
            )
                .chain_ignore_deferred()
                .in_set(SyncSystems::DescribeUnits),
            (tell_of_rooms, tick::plan).chain_ignore_deferred().in_set(NavSystems::Plan),
            tick::decide.in_set(NavSystems::Traffic),
            (
                tick::advance,
                tick::run_substeps,
                (bodies::advise, facing::take_bearings, facing::turn).chain_ignore_deferred(),
            )
                .chain()
                .in_set(NavSystems::Move),
        );
        let substep = (
            enrolment::follow_observers.in_set(NavSystems::Sync),
            tick::decide.in_set(NavSystems::Traffic),
            tick::advance.in_set(NavSystems::Move),
        );
        app.register_diagnostic(Diagnostic::new(NavDiagnostics::SEARCHES))
            .register_diagnostic(Diagnostic::new(NavDiagnostics::QUEUED))
            .register_diagnostic(Diagnostic::new(NavDiagnostics::PLANNING_TIME).with_suffix("ms"))
            .init_resource::<bodies::Blows>()
            .add_observer(bodies::take_blow)
            .init_resource::<tick::LastSubstep>()
            .init_resource::<listeners::Listeners>()
            .init_resource::<display::ChangeIndex>()
            .add_systems(self.schedule, tick)
            .add_systems(NavSubstep, substep);
    }
}
