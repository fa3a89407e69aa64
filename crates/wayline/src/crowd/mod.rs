//! Agents that walk their routes. Solid agents share the ground without overlapping.
//!
//! Names in this module, such as `WalkerId`, call an agent a walker.
//!
//! ```
//! use std::time::Duration;
//! use wayline::{Grid, Moves, PathQuery, Vec2, crowd::*};
//!
//! let grid = Grid::from_picture(".....\n##.##", Moves::Four)?;
//! let mut crowd = Crowd::new(&grid);
//! let solid = Traits::new(4.0).with_body(Body::Solid);
//! let left = crowd.add(Vec2::new(0.0, 1.0), solid)?;
//! let right = crowd.add(Vec2::new(4.0, 1.0), solid)?;
//! crowd.send(left, PathQuery::new((0, 1), (4, 1)));
//! crowd.send(right, PathQuery::new((4, 1), (0, 1)));
//! for _ in 0..300 {
//!     crowd.tick(&grid, Duration::from_secs(1) / 60);
//! }
//! assert_eq!(crowd.occupant((4, 1)), Some(left));
//! assert_eq!(crowd.occupant((0, 1)), Some(right));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Positions are along the [`Tiling`](crate::Tiling)'s axes: on a square grid, cell (x, y) is centred on (x, y).

mod handling;
mod nearby;
mod questions;
mod state;
mod step;

pub use crate::agents::{
    Activity, Alliances, Body, Bump, Bumps, DeadReckoning, Entries, Finish, FormationRank, Gait, InWall, Notice,
    ReckoningSample, Target, TargetId, Team, Traits, WalkerId, WalkerState,
};
pub use crate::orders::{Departure, Formation, Order, PEAK_PLANNING_BUDGET, PLANNING_BUDGET, PlanningStats};

pub use crate::motors::{Driver, Groups, Steering, WALKER_RADIUS};

use crate::{
    Grid, PathError, PathQuery, Profile,
    agents::{Agents, Slot},
    motors::{Context, Motor, Motors},
    orders::{Congestion, Orders, Planner, Validation, effects, lifecycle},
    scratch::Scratch,
    space::Cost,
};
use glam::Vec2;
use std::fmt;

/// All the agents that walk on one grid. The same calls give the same positions on every run.
///
/// Every method that takes a grid must be given the grid that the crowd was made for, edited or not. With another grid,
/// the method does nothing.
///
/// A clone continues exactly as the original would, including unfinished searches: see [`GridState`](crate::GridState).
/// A serialised crowd is for a peer that runs the same release, and is not checked when it is read.
///
/// ```
/// # use wayline::{Grid, Moves, PathQuery, Vec2, crowd::*};
/// # use std::time::Duration;
/// let grid = Grid::from_picture(".....", Moves::Four)?;
/// let mut crowd = Crowd::new(&grid);
/// let walker = crowd.add(Vec2::ZERO, Traits::new(4.0).with_body(Body::Solid))?;
/// crowd.send(walker, PathQuery::new((0, 0), (4, 0)));
/// (0..90).for_each(|_| crowd.tick(&grid, Duration::from_secs(1) / 60));
/// assert_eq!(crowd.occupant((4, 0)), Some(walker));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Crowd {
    agents: Agents,
    orders: Orders,
    planner: Planner,
    validation: Validation,
    congestion: Congestion,
    motors: Motors,
    changed: Scratch<Vec<(WalkerId, WalkerState)>>,
    nearby: Scratch<nearby::Nearby>,
}

/// Agents.
impl Crowd {
    /// An empty crowd for this grid.
    pub fn new(grid: &Grid) -> Self {
        Self {
            agents: Agents::new(grid),
            orders: Orders::default(),
            planner: Planner::default(),
            validation: Validation::default(),
            congestion: Congestion::default(),
            motors: Motors::new(grid),
            changed: Scratch::default(),
            nearby: Scratch::default(),
        }
    }

    /// Whether this is the grid that the crowd was made for, rather than a copy or a replacement.
    pub fn is_for(&self, grid: &Grid) -> bool {
        self.agents.revision().is_same_grid(grid.revision())
    }

    /// Adds an agent at `position`, along the tiling's axes. If the agent is solid and its cell is taken, it walks to
    /// the nearest free cell.
    pub fn add(&mut self, position: Vec2, traits: Traits) -> Result<WalkerId, PathError> {
        let slot = self.agents.add(self.agents.cell_under(position)?, traits);
        self.drive(slot, |motor, context| {
            motor.add(context, slot);
            motor.fit(context, slot, None, position);
        });
        Ok(self.agents.id(slot))
    }

    /// Removes an agent and frees its cells. Its order ends without a notice.
    pub fn remove(&mut self, walker: WalkerId) {
        if let Some(slot) = self.agents.find(walker) {
            self.drive(slot, |motor, context| motor.remove(context, slot));
            self.agents.remove(slot);
        }
    }

    /// Moves an agent to `position` at once, along the tiling's axes. It keeps its order, and plans again from there.
    pub fn teleport(&mut self, walker: WalkerId, position: Vec2) -> Result<(), PathError> {
        let Some(slot) = self.agents.find(walker) else { return Ok(()) };
        self.drive(slot, |motor, context| motor.teleport(context, slot, position))
    }

    /// Sets an agent's `profile`, which says what it can cross and how large it is, and its way of moving. With `Some`
    /// steering it moves freely, and with `None` from cell to cell. It keeps its order, and plans again. On an error
    /// nothing changes.
    pub fn set_steering(
        &mut self,
        grid: &Grid,
        walker: WalkerId,
        profile: &Profile,
        steering: Option<Steering>,
    ) -> Result<(), PathError> {
        let Some(slot) = self.agents.find(walker) else { return Ok(()) };
        let profile = steering.map_or(Ok(profile.clone()), |steering| steering.widen(profile))?;
        if (&self.agents[slot].profile().with_way_back(None), self.motors.of(&self.agents, slot).steering(slot))
            != (&profile, steering)
        {
            grid.unrestricted_view(&profile)?;
            self.nearby.forget();
            self.motors.refit(&mut self.agents, slot, &profile, steering);
            self.apply_effects();
        }
        Ok(())
    }

    /// Tells the crowd the new `position` of an agent whose [`Driver`] is the caller, along the tiling's axes. The
    /// agent keeps its route, unless it has moved so far that the move counts as a teleport.
    pub fn track(&mut self, walker: WalkerId, position: Vec2) -> Result<(), PathError> {
        let Some(slot) = self.agents.find(walker) else { return Ok(()) };
        self.drive(slot, |motor, context| motor.track(context, slot, position))
    }

    /// Changes how an agent moves. The change applies to the rest of its current step, or else from its next step.
    pub fn set_traits(&mut self, walker: WalkerId, traits: Traits) {
        if let Some(slot) = self.agents.find(walker) {
            let speed = self.orders.paced(&self.agents, slot, traits.speed());
            self.retune(slot, traits.with_speed(speed));
            lifecycle::check_traits(&mut self.agents, &mut self.motors, slot);
        }
    }

    fn retune(&mut self, slot: Slot, traits: Traits) {
        let old = *self.agents[slot].traits();
        if old != traits {
            self.agents[slot].set_traits(traits);
            self.drive(slot, |motor, context| motor.retune(context, slot, old));
        }
    }

    /// Calls an agent's motor, and applies the effects that it asks for.
    fn drive<R>(&mut self, slot: Slot, call: impl FnOnce(&mut dyn Motor, &mut Context) -> R) -> R {
        self.nearby.forget();
        let result = self.motors.with(&mut self.agents, slot, call);
        self.apply_effects();
        result
    }

    fn apply_effects(&mut self) {
        effects::apply(&mut self.agents, &mut self.motors);
    }
}

/// Orders.
impl Crowd {
    /// Gives an agent a new order, in place of any that it has.
    pub fn order(&mut self, walker: WalkerId, order: Order) {
        if let Some(slot) = self.agents.find(walker) {
            self.orders.give(&mut self.agents, &mut self.motors, slot, order);
        }
    }

    /// Gives one order to all of `walkers` together. Each agent gets its own place near the goal.
    pub fn order_group(&mut self, walkers: impl IntoIterator<Item = WalkerId>, order: Order) {
        let slots: Vec<Slot> = walkers.into_iter().filter_map(|walker| self.agents.find(walker)).collect();
        self.orders.give_together(&mut self.agents, &mut self.motors, &slots, order);
    }

    /// Gives an agent an [`Order::go`].
    pub fn send(&mut self, walker: WalkerId, query: PathQuery) {
        self.order(walker, Order::go(query));
    }

    /// Restores the [`Crowd::link_progress`] that an agent had in another crowd. Call it for an agent whose next route
    /// begins with that link. `progress` is in steps over open ground.
    pub fn resume_link(&mut self, walker: WalkerId, progress: f64) {
        if let Some(slot) = self.agents.find(walker) {
            self.agents.set_link_wait(slot, Cost((progress * Cost::STRAIGHT.0 as f64) as u64));
        }
    }

    /// Ends an agent's order without a notice. It stops on the next cell's centre or, if it moves freely, as soon as it
    /// can.
    pub fn halt(&mut self, walker: WalkerId) {
        if let Some(slot) = self.agents.find(walker) {
            lifecycle::halt(&mut self.agents, &mut self.motors, slot);
        }
    }

    /// Chooses when agents start to walk, if their routes are not found at once. It applies to later orders.
    pub fn set_departure(&mut self, departure: Departure) {
        self.planner.set_departure(departure);
    }

    /// Chooses whether the crowd gives a `Notice::Entered` for every cell that an agent enters.
    pub fn set_entries(&mut self, entries: Entries) {
        if entries != self.agents.entries() {
            self.agents.set_entries(entries);
            self.motors.each(&mut self.agents, |motor, context| motor.end_reckoning(context));
        }
    }

    /// Chooses whether the crowd gives a `Notice::Bumped` when agents run into each other or into walls.
    pub fn set_bumps(&mut self, bumps: Bumps) {
        self.agents.set_bumps(bumps);
    }

    /// Adds or moves the target `id`. The crowd forgets a target on any tick on which no agent catches or follows it.
    pub fn place_target(&mut self, id: TargetId, target: Target) {
        self.agents.targets_mut().place(id, target);
    }

    /// Removes the target `id`. The orders of agents that catch or follow it fail as `TargetLost` on the next tick.
    pub fn remove_target(&mut self, id: TargetId) {
        self.agents.targets_mut().remove(id);
    }
}

impl fmt::Debug for Crowd {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Crowd").field("tick", &self.agents.clock().tick()).finish_non_exhaustive()
    }
}
