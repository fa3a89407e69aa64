//! How agents get where they want to go. Each way of moving is a folder here that implements [`Motor`], and only this
//! module knows which one an agent has.

mod bumps;
mod cells;
mod discs;
mod encounters;
mod groups;
mod motor;
mod plane;
mod settings;
mod steering;

pub use encounters::WALKER_RADIUS;
pub use groups::Groups;
pub(crate) use motor::{Change, Context, Motor, Turning};
pub(crate) use plane::{Plane, nearest_on_segment};
pub use settings::{Driver, Steering};

use crate::{
    Grid, Profile,
    agents::{Agent, Agents, Bumps, MotorId, MotorView, Slot, Stride, WalkerId, WalkerState},
    space::Cell,
};
use bumps::Touches;
use cells::CellMotor;
use encounters::YieldRequest;
use glam::Vec2;
use steering::SteeringMotor;
pub(crate) use steering::is_off_walls;

const CELLS: MotorId = MotorId(0);
const STEERING: MotorId = MotorId(1);

impl Agent {
    #[inline]
    fn is_steered(&self) -> bool {
        self.motor() == STEERING
    }
}

#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Motors {
    cells: CellMotor,
    steering: SteeringMotor,
    /// From the motor that decided last to the one that decides next.
    yield_requests: Vec<YieldRequest>,
    touches: Touches,
}

/// Hands each agent to its motor.
impl Motors {
    pub(crate) fn new(grid: &Grid) -> Self {
        Self {
            cells: CellMotor::new(grid.size()),
            steering: SteeringMotor::new(grid),
            yield_requests: Vec::new(),
            touches: Touches::default(),
        }
    }

    #[inline]
    pub(crate) fn of(&self, agents: &Agents, slot: Slot) -> &dyn Motor {
        if agents[slot].is_steered() { &self.steering } else { &self.cells }
    }

    pub(crate) fn all(&self) -> [&dyn Motor; 2] {
        [&self.cells, &self.steering]
    }

    /// Calls an agent's motor. Any effects that it asks for are the caller's to apply.
    #[inline]
    pub(crate) fn with<R>(
        &mut self,
        agents: &mut Agents,
        slot: Slot,
        call: impl FnOnce(&mut dyn Motor, &mut Context) -> R,
    ) -> R {
        self.with_motor(agents[slot].motor(), agents, call)
    }

    /// Calls every motor in turn. Any effects that they ask for are the caller's to apply.
    pub(crate) fn each(&mut self, agents: &mut Agents, mut call: impl FnMut(&mut dyn Motor, &mut Context)) {
        [CELLS, STEERING].into_iter().for_each(|id| self.with_motor(id, agents, &mut call));
    }

    #[inline]
    fn with_motor<R>(
        &mut self,
        id: MotorId,
        agents: &mut Agents,
        call: impl FnOnce(&mut dyn Motor, &mut Context) -> R,
    ) -> R {
        let (Self { cells, steering, .. }, agents) = (self, MotorView::new(agents));
        if id == STEERING {
            call(steering, &mut Context { agents, other: cells })
        } else {
            call(cells, &mut Context { agents, other: steering })
        }
    }

    /// Changes an agent's profile, its way of moving, or both. Its middle stays where it is.
    pub(crate) fn refit(&mut self, agents: &mut Agents, slot: Slot, profile: &Profile, steering: Option<Steering>) {
        let middle = self.state(agents, slot).position;
        let id = if steering.is_some() { STEERING } else { CELLS };
        let is_new = id != agents[slot].motor();
        self.with(agents, slot, |motor, context| {
            motor.interrupt(context, slot);
            if is_new { motor.remove(context, slot) } else { motor.lift(context, slot) }
        });
        let area = steering
            .and_then(|steering| steering.area())
            .unwrap_or(f32::from(profile.size()) * f32::from(profile.size()));
        agents[slot].refit(id, steering.map(|steering| steering.outline()).unwrap_or_default(), area, profile);
        if is_new {
            self.with(agents, slot, |motor, context| motor.add(context, slot));
        }
        self.with(agents, slot, |motor, context| motor.fit(context, slot, steering, middle));
    }

    pub(crate) fn decide(&mut self, agents: &mut Agents, grid: &Grid) {
        let mut yield_requests = std::mem::take(&mut self.yield_requests);
        self.each(agents, |motor, context| {
            yield_requests = motor.decide(context, grid, std::mem::take(&mut yield_requests))
        });
        self.yield_requests = yield_requests;
    }

    /// Returns how many agents moved by dead reckoning, and are not among the changes.
    pub(crate) fn advance(
        &mut self,
        agents: &mut Agents,
        grid: &Grid,
        changes: &mut Vec<(WalkerId, WalkerState)>,
    ) -> usize {
        let mut reckoned = 0;
        self.each(agents, |motor, context| reckoned += motor.advance(context, grid, changes));
        if agents.bumps() == Bumps::Told {
            let mut touches = Vec::new();
            self.each(agents, |motor, context| touches.extend(motor.touches(context, grid)));
            self.touches.note(agents, touches);
        }
        reckoned
    }
}

/// The commonest calls, in short.
impl Motors {
    pub(crate) fn interrupt(&mut self, agents: &mut Agents, slot: Slot) {
        self.with(agents, slot, |motor, context| motor.interrupt(context, slot));
    }

    pub(crate) fn note(&mut self, agents: &mut Agents, slot: Slot, change: Change) {
        self.with(agents, slot, |motor, context| motor.note(context, slot, change));
    }

    #[inline]
    pub(crate) fn own_cell(&self, agents: &Agents, slot: Slot) -> Cell {
        self.of(agents, slot).own_cell(agents, slot)
    }

    pub(crate) fn state(&self, agents: &Agents, slot: Slot) -> WalkerState {
        self.of(agents, slot).state(agents, slot)
    }

    /// Of the circle that stands for an agent.
    pub(crate) fn radius(&self, agents: &Agents, slot: Slot) -> f32 {
        let on_cells = || WALKER_RADIUS + f32::from(agents[slot].extent().0 - 1) / 2.0;
        self.of(agents, slot).steering(slot).map_or_else(on_cells, |steering| steering.radius())
    }

    /// Visits the solid agents that one would meet within a distance of a point of the plane, itself too, each as a
    /// circle or several.
    pub(crate) fn circles_near(
        &self,
        agents: &Agents,
        slot: Slot,
        point: Vec2,
        distance: f32,
        mut visit: impl FnMut(Slot, Vec2, f32),
    ) {
        let groups = self.of(agents, slot).steering(slot).map_or(Groups::ORDINARY, |steering| steering.groups());
        self.steering.discs().near(groups, point, distance, &mut visit);
        if groups.meets(Groups::ORDINARY) {
            self.cells.steps_near(agents, point, distance, &mut |walking| {
                visit(walking.slot, walking.position, walking.radius)
            });
        }
    }

    /// The time that dead reckoning goes by.
    #[inline]
    pub(crate) fn stride(&self) -> Stride {
        self.cells.stride()
    }
}
