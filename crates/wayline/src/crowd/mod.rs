//! Units that walk their routes, and solid ones that share the ground without overlapping.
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

/// Everything that walks on one grid. The same calls give the same positions on every run.
///
/// Every call that takes a grid must be given the one that the crowd was made for, edited or not. With another it
/// does nothing.
///
/// A clone goes on exactly as the crowd would, searches under way included: see [`GridState`](crate::GridState). Its
/// serde form is for a peer that runs the same release, and is not checked when it is read.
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

/// Walkers.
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

    /// Adds a walker. If it is solid and its cell is taken, it walks to the nearest free one.
    pub fn add(&mut self, position: Vec2, traits: Traits) -> Result<WalkerId, PathError> {
        let slot = self.agents.add(self.agents.cell_under(position)?, traits);
        self.drive(slot, |motor, context| {
            motor.add(context, slot);
            motor.fit(context, slot, None, position);
        });
        Ok(self.agents.id(slot))
    }

    /// Removes a walker and frees its cells. Its order ends without a notice.
    pub fn remove(&mut self, walker: WalkerId) {
        if let Some(slot) = self.agents.find(walker) {
            self.drive(slot, |motor, context| motor.remove(context, slot));
            self.agents.remove(slot);
        }
    }

    /// Moves a walker at once. It keeps its order, and plans again from there.
    pub fn teleport(&mut self, walker: WalkerId, position: Vec2) -> Result<(), PathError> {
        let Some(slot) = self.agents.find(walker) else { return Ok(()) };
        self.drive(slot, |motor, context| motor.teleport(context, slot, position))
    }

    /// Changes how a walker sees the ground and how large it is, and has it move freely or, with `None`, from cell to
    /// cell. It keeps its order, and plans again. On an error nothing changes.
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

    /// Says where the caller has moved a body whose [`Driver`] it is. Unless that is far, it keeps its route.
    pub fn track(&mut self, walker: WalkerId, position: Vec2) -> Result<(), PathError> {
        let Some(slot) = self.agents.find(walker) else { return Ok(()) };
        self.drive(slot, |motor, context| motor.track(context, slot, position))
    }

    /// Changes how a walker moves, from its next step or the rest of this one.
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
    /// Gives a walker a new order, in place of any that it has.
    pub fn order(&mut self, walker: WalkerId, order: Order) {
        if let Some(slot) = self.agents.find(walker) {
            self.orders.give(&mut self.agents, &mut self.motors, slot, order);
        }
    }

    /// Gives walkers one order together. Each gets its own place near the goal.
    pub fn order_group(&mut self, walkers: impl IntoIterator<Item = WalkerId>, order: Order) {
        let slots: Vec<Slot> = walkers.into_iter().filter_map(|walker| self.agents.find(walker)).collect();
        self.orders.give_together(&mut self.agents, &mut self.motors, &slots, order);
    }

    /// Gives a walker an [`Order::go`].
    pub fn send(&mut self, walker: WalkerId, query: PathQuery) {
        self.order(walker, Order::go(query));
    }

    /// Has a walker whose next route begins with a link go on from the [`Crowd::link_progress`] that it had in another
    /// crowd.
    pub fn resume_link(&mut self, walker: WalkerId, progress: f64) {
        if let Some(slot) = self.agents.find(walker) {
            self.agents.set_link_wait(slot, Cost((progress * Cost::STRAIGHT.0 as f64) as u64));
        }
    }

    /// Ends a walker's order without a notice. It stops on the next cell's centre or, if it moves freely, as soon as it
    /// can.
    pub fn halt(&mut self, walker: WalkerId) {
        if let Some(slot) = self.agents.find(walker) {
            lifecycle::halt(&mut self.agents, &mut self.motors, slot);
        }
    }

    /// Chooses when walkers set off on the orders that follow.
    pub fn set_departure(&mut self, departure: Departure) {
        self.planner.set_departure(departure);
    }

    /// Chooses whether to be told of every cell that a walker enters.
    pub fn set_entries(&mut self, entries: Entries) {
        if entries != self.agents.entries() {
            self.agents.set_entries(entries);
            self.motors.each(&mut self.agents, |motor, context| motor.end_reckoning(context));
        }
    }

    /// Chooses whether to be told when walkers run into each other or into walls.
    pub fn set_bumps(&mut self, bumps: Bumps) {
        self.agents.set_bumps(bumps);
    }

    /// Says where a target is. The crowd forgets it on a tick on which no walker catches or follows it.
    pub fn place_target(&mut self, id: TargetId, target: Target) {
        self.agents.targets_mut().place(id, target);
    }

    /// Those that catch or follow the target fail as `TargetLost` on the next tick.
    pub fn remove_target(&mut self, id: TargetId) {
        self.agents.targets_mut().remove(id);
    }
}

impl fmt::Debug for Crowd {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Crowd").field("tick", &self.agents.clock().tick()).finish_non_exhaustive()
    }
}
