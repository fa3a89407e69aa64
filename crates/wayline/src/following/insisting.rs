//! How a light agent gets past heavier ones in the end: after a wait, it borrows their right of way.

use crate::{
    agents::{Agent, Effect, MotorView, RightOfWay, Slot},
    space::Cost,
};
use std::time::Duration;

/// What the heavier one is doing.
#[derive(Clone, Copy)]
pub(crate) enum Heavier {
    Rests,
    IsUnderWay,
    /// It is no heavier, but has borrowed. Those behind it need not each wait again.
    HasBorrowed,
}

impl Heavier {
    /// The wait is the longer of a time and of the walk over a distance.
    fn wait(self, agent: &Agent) -> Duration {
        let (seconds, steps) = match self {
            Self::Rests => (2, 8),
            Self::IsUnderWay => (6, 24),
            Self::HasBorrowed => (0, 0),
        };
        Duration::from_secs(seconds).max(agent.time_for(Cost::steps_of(steps))).min(agent.traits().patience() / 2)
    }
}

/// Whether an agent has to let a friend go first because of its mass, or because that holds its place.
#[inline]
pub(crate) fn must_defer(agent: &Agent, other: &Agent) -> bool {
    (other.right_of_way() < agent.right_of_way() || other.holds_against(agent)) && other.is_friend_of(agent)
}

/// For an agent that [must defer](must_defer) to another, and has gained no ground for a time.
pub(crate) fn wait_for(agents: &mut MotorView, slot: Slot, other: Slot, waited: Duration) {
    if agents[other].holds_against(&agents[slot]) {
        let borrowed = agents[other].right_of_way().min(agents[slot].right_of_way().just_before());
        return wait(agents, slot, borrowed, Heavier::Rests, waited);
    }
    let heavier = if agents[other].mass() <= agents[slot].mass() {
        Heavier::HasBorrowed
    } else if agents[other].has_order() {
        Heavier::IsUnderWay
    } else {
        Heavier::Rests
    };
    let theirs = agents[other].right_of_way();
    wait(agents, slot, theirs, heavier, waited);
}

pub(crate) fn wait(agents: &mut MotorView, slot: Slot, theirs: RightOfWay, heavier: Heavier, waited: Duration) {
    if waited >= heavier.wait(&agents[slot]) {
        agents.ask(slot, Effect::BorrowRightOfWay(theirs));
    }
}
