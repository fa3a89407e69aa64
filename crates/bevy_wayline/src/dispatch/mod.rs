//! Takes each request to its unit's crowd, and brings back one outcome.

mod jobs;
mod lingering;
mod lists;
mod observers;
mod outcomes;
mod sending;
mod targets;

pub(crate) use lists::{Jobseekers, Pursuers};
pub(crate) use outcomes::Lingering;
pub(crate) use outcomes::{Outcomes, fail};
pub(crate) use sending::LinkProgress;

use crate::schedule::SyncSystems;
use bevy::{ecs::schedule::InternedScheduleLabel, prelude::*};

pub(crate) struct DispatchPlugin {
    pub(crate) schedule: InternedScheduleLabel,
}

impl Plugin for DispatchPlugin {
    fn build(&self, app: &mut App) {
        let send =
            (sending::send_requests, targets::place_targets, sending::warn_of_long_waits).chain_ignore_deferred();
        app.init_resource::<Jobseekers>()
            .init_resource::<Pursuers>()
            .add_observer(observers::take_request)
            .add_observer(observers::drop_request)
            .add_observer(observers::halt)
            .add_observer(observers::drop_mover)
            .add_observer(observers::drop_map)
            .add_systems(
                self.schedule,
                (lingering::count_down, jobs::choose_jobs).chain().in_set(SyncSystems::ChooseJobs),
            )
            .add_systems(self.schedule, send.in_set(SyncSystems::SendRequests));
    }
}
