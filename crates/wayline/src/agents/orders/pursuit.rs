//! Keeps agents aimed at targets that move.

use crate::{
    PathError,
    agents::{
        lifecycle,
        report::{Activity, Notice, WalkerState},
        seam::Movement,
        store::{Agents, Chase, Pursuer, Slot, Target},
        tuning::TARGET_DRIFT,
    },
};
use glam::UVec2;

/// Sends each pursuer after its target again, if that has moved far enough to matter.
pub(crate) fn retarget(agents: &mut Agents, movement: &mut impl Movement) {
    agents.targets_mut().forget_unpursued();
    let pursuers: Vec<Slot> = agents.targets_mut().pursuers().collect();
    for slot in pursuers {
        let state = movement.state(agents, slot);
        let Some((pursuer, target)) = agents.targets_mut().pursuit_of(slot) else { continue };
        match target {
            None => give_up(agents, movement, slot, PathError::TargetLost),
            Some(target) if target.cells().is_empty() => give_up(agents, movement, slot, PathError::GoalOutside),
            Some(target) if needs_new_route(pursuer, target, &state) => {
                pursuer.aim = Some(target.clone());
                pursuer.chase = Chase::OnTarget;
                let query = pursuer.query.clone().ending_on_any(target.cells());
                lifecycle::begin(agents, movement, slot, query);
                agents.ask_for_route(slot);
                lifecycle::check_traits(agents, movement, slot);
            }
            Some(target) if pursuer.aim.as_ref() != Some(target) => pursuer.chase = Chase::Outdated,
            Some(_) => {}
        }
    }
}

/// A follower at rest has no assignment, but its order must still end with a notice.
fn give_up(agents: &mut Agents, movement: &mut impl Movement, slot: Slot, error: PathError) {
    agents.notify(slot, Notice::Failed(error));
    lifecycle::halt(agents, movement, slot);
}

fn needs_new_route(pursuer: &Pursuer, target: &Target, state: &WalkerState) -> bool {
    let Some(aim) = &pursuer.aim else { return true };
    let distance = |from: UVec2| from.as_vec2().distance(target.cells()[0].as_vec2());
    match pursuer.chase {
        Chase::Unaimed => true,
        // If it is pushed aside, it comes back as any idle agent does.
        Chase::Resting => aim != target,
        // A new search would go to the back of the queue, so a restless target could starve it.
        _ if state.activity == Activity::Planning => false,
        _ => distance(aim.cells()[0]) > distance(state.cell) * TARGET_DRIFT,
    }
}
