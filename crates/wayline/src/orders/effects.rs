//! Does what the motors have asked for.

use super::{lifecycle, tuning::DOOR_QUEUE_STEPS};
use crate::{
    PathError,
    agents::{Agent, Agents, Caution, Effect, Purpose, Slot},
    grid::Doorway,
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
        (Effect::GiveUpOnDoor(doorway), Some(_)) => give_up_on_door(agents, motors, slot, doorway.as_ref()),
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
        (Effect::Displace, _) => {
            agents.targets_mut().note_displaced(slot);
            agents.set_fulfilled(slot, None);
        }
        (Effect::BorrowRightOfWay(theirs), _) => agents[slot].borrow_right_of_way(theirs),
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

/// Teammates that wait behind an agent give up with it, unless they have more patience with doors.
fn give_up_on_door(agents: &mut Agents, motors: &mut Motors, first: Slot, doorway: Option<&Doorway>) {
    let lattice = *agents.lattice();
    let is_bound_for_door = |agent: &Agent| {
        let mut at = agent.cell();
        let is_door = |(_, cell)| match (doorway, std::mem::replace(&mut at, cell)) {
            (Some(Doorway::Cells(cells)), _) => cells.contains(&cell),
            (Some(&Doorway::Between(a, b)), from) => [(a, b), (b, a)].contains(&(from, cell)),
            (None, _) => false,
        };
        agent.steps(&lattice).take(DOOR_QUEUE_STEPS).any(is_door)
    };
    let is_in_queue = |agent: &Agent| {
        agent.is_friend_of(&agents[first])
            && agent.traits().door_patience() <= agents[first].traits().door_patience()
            && agent.has_order()
            && is_bound_for_door(agent)
    };
    let squad: Vec<Slot> =
        agents.iter().filter(|&(slot, agent)| slot == first || is_in_queue(agent)).map(|(slot, _)| slot).collect();
    for slot in squad {
        agents[slot].assignment_mut().into_iter().for_each(|order| order.give_up_on_door(doorway));
        motors.interrupt(agents, slot);
        lifecycle::plan_afresh(agents, motors, slot);
    }
}
