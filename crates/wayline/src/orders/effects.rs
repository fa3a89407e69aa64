//! Does what the motors have asked for.

use super::lifecycle;
use crate::{
    PathError,
    agents::{Agents, Caution, Effect, Purpose, Slot},
    motors::Motors,
};

/// Applies the effects in the order of asking. Returns the agents that they were for.
pub(crate) fn apply(agents: &mut Agents, motors: &mut Motors) -> Vec<Slot> {
    let effects = agents.take_effects();
    let affected = effects.iter().map(|&(slot, _)| slot).collect();
    effects.into_iter().for_each(|(slot, effect)| apply_one(agents, motors, slot, effect));
    affected
}

fn apply_one(agents: &mut Agents, motors: &mut Motors, slot: Slot, effect: Effect) {
    match (effect, agents[slot].assignment_mut()) {
        (Effect::Restart, _) => lifecycle::restart(agents, motors, slot),
        (Effect::Rest, None) => lifecycle::rest(agents, motors, slot),
        (Effect::ArriveIfThere, _) => lifecycle::arrive_if_there(agents, motors, slot),
        (Effect::Arrive, _) => lifecycle::arrive(agents, motors, slot),
        (Effect::CatchUp, _) => agents.targets_mut().note_caught_up(slot),
        (Effect::StopAt(place), Some(order)) => order.end_at(place),
        (Effect::DropPlace, Some(order)) => order.set_place(None),
        (Effect::Divert { place, rally_point, reach }, _) => {
            lifecycle::divert(agents, motors, slot, place, rally_point, reach)
        }
        (Effect::GiveUp, _) => lifecycle::fail(agents, motors, slot, PathError::Blocked),
        (Effect::GiveUpOnDoor(doorway), Some(order)) => {
            order.give_up_on_door(doorway.as_ref());
            motors.interrupt(agents, slot);
            lifecycle::plan_afresh(agents, motors, slot);
        }
        (Effect::Replan, _) => agents.ask_for_route_unless_searching(slot),
        (Effect::PlanAfresh, _) => lifecycle::plan_afresh(agents, motors, slot),
        (Effect::SearchRoundBlockers, Some(order)) => {
            order.set_caution(Caution::RoundBlockers);
            if !agents[slot].is_searching() {
                agents.search_for(slot, Purpose::WayRound);
            }
        }
        (Effect::DropSearchRoundBlockers, _) => agents[slot].drop_search_for_way_round(),
        (Effect::CheckForWall, _) => agents.evacuees_mut().suspect(slot),
        (Effect::Land, _) => agents.targets_mut().note_displaced(slot),
        // An earlier effect has ended the order that these were about.
        (
            Effect::Rest
            | Effect::StopAt(_)
            | Effect::DropPlace
            | Effect::GiveUpOnDoor(_)
            | Effect::SearchRoundBlockers,
            _,
        ) => {}
    }
}
