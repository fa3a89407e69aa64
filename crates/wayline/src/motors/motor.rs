//! The seam between a way of moving and everything else, other ways of moving included.

use super::{
    discs::Discs,
    encounters::{Walking, YieldRequest},
    settings::Steering,
};
use crate::{
    Grid, PathError, Revision,
    agents::{Agents, Condition, Corridor, Course, MotorView, Slot, Stride, Traits, WalkerId, WalkerState},
    space::{Cell, CellSet, Cost, Dir, Ground},
};
use glam::Vec2;
use std::{sync::Arc, time::Duration};

/// All that a motor is given besides the grid.
pub(crate) struct Context<'a> {
    pub(crate) agents: MotorView<'a>,
    /// The motor of the agents that are not its own.
    pub(crate) other: &'a dyn Motor,
}

/// Something that has just happened to an agent's order or corridor.
#[derive(Clone, Copy)]
pub(crate) enum Change {
    /// It has a new order, and no corridor yet.
    Ordered,
    /// It was set down somewhere else, and starts again from there.
    Restarted,
    /// Its corridor is void, and it has asked for another.
    CorridorDropped,
    /// It has a new corridor, in place of one that had this cost and course.
    Routed { old_cost: Cost, old_course: Course },
    /// Its corridor is about to be checked against edits.
    Inspected,
    /// An edit has broken its corridor, which had this cost, or made it dearer. It is about to ask for another.
    Spoilt { old_cost: Cost },
    /// An edit has made its corridor, which had this cost, dearer. It keeps to it all the same.
    Repriced { old_cost: Cost },
    /// It came to the end of its corridor, and another agent has the right to rest there.
    DestinationTaken,
    /// It has no order, and has asked for a route to this cell, where it is to rest.
    Rehomed(Cell),
    /// Its order has ended.
    Rested,
    /// It has begun or ceased to hold its place.
    Footing,
}

/// How an agent comes to point another way.
#[derive(Clone, Copy)]
pub(crate) enum Turning {
    AtOnce,
    AtItsRate,
}

/// A way of moving. It owns its agents' positions, and keeps each agent's cell and corridor in step with them. Points
/// and velocities are along the axes.
pub(crate) trait Motor: Sync {
    // Agents.

    /// Takes on an agent, which [`Motor::fit`] then sets down.
    fn add(&mut self, context: &mut Context, slot: Slot);

    fn remove(&mut self, context: &mut Context, slot: Slot);

    /// Takes an agent out of everyone's way, before its size changes.
    fn lift(&mut self, context: &mut Context, slot: Slot);

    /// Sets down an agent that is new, or has a new profile or steering.
    fn fit(&mut self, context: &mut Context, slot: Slot, steering: Option<Steering>, middle: Vec2);

    /// An agent's traits have just changed.
    fn retune(&mut self, context: &mut Context, slot: Slot, old: Traits);

    fn teleport(&mut self, context: &mut Context, slot: Slot, middle: Vec2) -> Result<(), PathError>;

    /// The caller has moved an agent.
    fn track(&mut self, context: &mut Context, slot: Slot, middle: Vec2) -> Result<(), PathError> {
        self.teleport(context, slot, middle)
    }

    fn knock_back(&mut self, _: &mut Context, _: Slot, _velocity: Vec2) -> Result<(), PathError> {
        Err(PathError::NeedsSteering)
    }

    /// Has an agent that has no order go in a direction, whose length is a share of its speed. Zero lets go.
    fn steer(&mut self, _: &mut Context, _: Slot, direction: Vec2) -> Result<(), PathError> {
        if direction == Vec2::ZERO { Ok(()) } else { Err(PathError::NeedsSteering) }
    }

    fn turn(&mut self, _: &mut Context, _: Slot, _direction: Vec2, _: Turning) -> Result<(), PathError> {
        Err(PathError::NeedsSteering)
    }

    /// Has an agent that has just been set down go on with the velocity that it had.
    fn carry_on(&mut self, context: &mut Context, grid: &Grid, slot: Slot, velocity: Vec2);

    /// Has an agent go to a point in a free cell, whoever is between.
    fn send_through(&mut self, context: &mut Context, slot: Slot, cell: Cell, middle: Vec2);

    /// An agent's order is about to end or be replaced. Afterwards its cell must be one that a route can start from.
    fn interrupt(&mut self, context: &mut Context, slot: Slot);

    fn note(&mut self, context: &mut Context, slot: Slot, change: Change);

    // The tick, in order. The last two are repeated for each substep.

    /// Takes in the edits since `last_tick`, and finds room for newcomers.
    fn prepare(&mut self, context: &mut Context, grid: &Grid, last_tick: Revision);

    /// Gives each agent its time. Returns how many have routes to follow.
    fn begin_tick(&mut self, context: &mut Context) -> usize;

    /// Chooses where its agents go next. It heeds the other motor's requests to yield, and returns its own.
    fn decide(&mut self, context: &mut Context, grid: &Grid, yield_requests: Vec<YieldRequest>) -> Vec<YieldRequest>;

    /// Moves its agents, and lists those whose states have changed. Returns how many more moved by dead reckoning.
    fn advance(&mut self, context: &mut Context, grid: &Grid, changes: &mut Vec<(WalkerId, WalkerState)>) -> usize;

    fn has_time_left(&self) -> bool;

    /// What each agent has run into in this substep: another or, with `None`, a wall.
    fn touches(&mut self, context: &mut Context, grid: &Grid) -> Vec<(Slot, Option<Slot>)>;

    // Dead reckoning, which a motor need not use.

    fn reckoning(&self) -> Vec<Slot> {
        Vec::new()
    }

    fn stride(&self) -> Stride {
        Stride::default()
    }

    fn end_reckoning(&mut self, _: &mut Context) {}

    // Questions.

    fn state(&self, agents: &Agents, slot: Slot) -> WalkerState;

    fn steering(&self, _: Slot) -> Option<Steering> {
        None
    }

    /// Whether it could move an agent that has these traits.
    fn check_traits(&self, traits: &Traits) -> Result<(), PathError> {
        traits.check_speed()
    }

    /// The part of an agent's velocity that comes from blows.
    fn blow(&self, _: Slot) -> Vec2 {
        Vec2::ZERO
    }

    fn desired_velocity(&self, agents: &Agents, slot: Slot) -> Vec2 {
        self.state(agents, slot).velocity
    }

    /// The cell that a new route would start from, once the agent has been interrupted or told of a change.
    fn own_cell(&self, agents: &Agents, slot: Slot) -> Cell;

    /// The cell that a new route would start from now, and the one that the agent heads straight for.
    fn start_and_next(&self, agents: &Agents, slot: Slot) -> [Cell; 2];

    /// Fits a new corridor from `start` to an agent that has taken some `steps` since its search began. Returns the
    /// cell that the corridor then starts on.
    fn join_route(&self, ground: &Ground, corridor: &mut Corridor, start: Cell, steps: &[Dir]) -> Cell;

    /// What edits since `then` have done to the way from an agent to the start of its corridor.
    fn condition_of_line(&self, _: &Agents, _: &Grid, _: Slot, _then: Revision) -> Condition {
        Condition::Sound
    }

    /// Whether an agent is inside a wall, and not only against one.
    fn is_in_wall(&self, agents: &Agents, grid: &Grid, slot: Slot) -> bool;

    /// Whether an agent has begun a step that it must end before it can do anything else.
    fn is_in_mid_step(&self, _: &Agents, _: Slot) -> bool {
        false
    }

    /// Whether an agent is known to stand at the end of its corridor.
    fn is_at_destination(&self, _: &Agents, _: Slot) -> bool {
        false
    }

    /// The cells of those that will not make way, for a search that must go round them.
    fn cells_to_avoid(&self, agents: &Agents, slot: Slot) -> Option<Arc<CellSet>>;

    fn cells_of(&self, agents: &Agents, slot: Slot) -> Vec<Cell>;

    /// The cells that an ordinary agent must keep off, to get past this one while it stands.
    fn cells_barred_by(&self, agents: &Agents, slot: Slot) -> Vec<Cell> {
        self.cells_of(agents, slot)
    }

    fn occupant(&self, agents: &Agents, cell: Cell) -> Option<Slot>;

    // For the other motor.

    /// Its solid agents that may be anywhere in the plane.
    fn discs(&self) -> &Discs {
        Discs::none()
    }

    /// Visits its solid agents whose steps may come within `distance` of a point of the plane.
    fn steps_near(&self, _: &Agents, _point: Vec2, _distance: f32, _visit: &mut dyn FnMut(Walking)) {}

    /// The latest progress that an agent knows of, for those that queue behind it.
    fn progress_made_at(&self, slot: Slot) -> Duration;
}
