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

mod questions;

pub use crate::agents::{
    Activity, Body, Bump, Bumps, Coast, Departure, Entries, Formation, Gait, Headway, InWall, Notice, Order,
    PEAK_PLANNING_BUDGET, PLANNING_BUDGET, PlanningStats, PlanningTask, Target, TargetId, Team, Traits, WalkerId,
    WalkerState,
};

pub use crate::movement::{Driver, Groups, Steering, WALKER_RADIUS};

use crate::{
    Grid, PathError, PathQuery, Profile, Route, Work,
    agents::{Agents, Orders, Planner, Slot, evacuation, lifecycle},
    movement::Movements,
    space::Cost,
};
use glam::Vec2;
use std::{fmt, time::Duration};

/// Everything that walks on one grid. The same calls give the same positions on every run.
///
/// Every call that takes a grid must be given the one that the crowd was made for, edited or not. With another it
/// does nothing.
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
pub struct Crowd {
    agents: Agents,
    orders: Orders,
    planner: Planner,
    movement: Movements,
    changed: Vec<(WalkerId, WalkerState)>,
}

/// Walkers.
impl Crowd {
    /// An empty crowd for this grid.
    pub fn new(grid: &Grid) -> Self {
        Self {
            agents: Agents::new(grid),
            orders: Orders::default(),
            planner: Planner::default(),
            movement: Movements::new(grid),
            changed: Vec::new(),
        }
    }

    /// Whether this is the grid that the crowd was made for, rather than a copy or a replacement.
    pub fn is_for(&self, grid: &Grid) -> bool {
        self.agents.revision().is_same_grid(grid.revision())
    }

    /// Adds a walker. If it is solid and its cell is taken, it walks to the nearest free one.
    pub fn add(&mut self, position: Vec2, traits: Traits) -> Result<WalkerId, PathError> {
        let slot = self.agents.add(self.agents.cell_under(position)?, traits);
        self.movement.add(&mut self.agents, slot, position);
        Ok(self.agents.id(slot))
    }

    /// Removes a walker and frees its cells. Its order ends without a notice.
    pub fn remove(&mut self, walker: WalkerId) {
        if let Some(slot) = self.agents.find(walker) {
            self.movement.remove(&mut self.agents, slot);
            self.agents.remove(slot);
        }
    }

    /// Moves a walker at once. It keeps its order, and plans again from there.
    pub fn teleport(&mut self, walker: WalkerId, position: Vec2) -> Result<(), PathError> {
        let Some(slot) = self.agents.find(walker) else { return Ok(()) };
        self.movement.teleport(&mut self.agents, slot, position)
    }

    /// Changes how a walker sees the ground, and how large it is. It keeps its order, and plans again.
    pub fn set_profile(&mut self, grid: &Grid, walker: WalkerId, profile: &Profile) -> Result<(), PathError> {
        let Some(slot) = self.agents.find(walker) else { return Ok(()) };
        let (_, steering) = self.movement.outfit(&self.agents, slot);
        self.set_steering(grid, walker, profile, steering)
    }

    /// The same, and has it move freely or, with `None`, from cell to cell. On an error nothing changes.
    pub fn set_steering(
        &mut self,
        grid: &Grid,
        walker: WalkerId,
        profile: &Profile,
        steering: Option<Steering>,
    ) -> Result<(), PathError> {
        let is_new = |&slot: &Slot| self.movement.outfit(&self.agents, slot) != (profile, steering);
        if let Some(slot) = self.agents.find(walker).filter(is_new) {
            grid.view_for(&steering.map_or(Ok(profile.clone()), |steering| steering.widen(profile))?)?;
            self.movement.set_outfit(&mut self.agents, slot, profile, steering);
        }
        Ok(())
    }

    /// Says where the caller has moved a body whose [`Driver`] it is. Unless that is far, it keeps its route.
    pub fn track(&mut self, walker: WalkerId, position: Vec2) -> Result<(), PathError> {
        let Some(slot) = self.agents.find(walker) else { return Ok(()) };
        self.movement.track(&mut self.agents, slot, position)
    }

    /// Adds to the velocity of a walker that moves freely, along the axes. It regains control at its acceleration.
    /// Walls and bodies stop it, and its order goes on.
    pub fn knock_back(&mut self, walker: WalkerId, velocity: Vec2) -> Result<(), PathError> {
        let Some(slot) = self.agents.find(walker) else { return Ok(()) };
        self.movement.knock_back(&self.agents, slot, velocity)
    }

    /// Has a walker that has just been added go on with the velocity that it had in another crowd, along the axes.
    pub fn carry_on(&mut self, grid: &Grid, walker: WalkerId, velocity: Vec2) {
        if let Some(slot) = self.agents.find(walker).filter(|_| self.is_for(grid) && velocity.is_finite()) {
            self.movement.carry_on(&mut self.agents, grid, slot, velocity);
        }
    }

    /// Changes how a walker moves, from its next step or the rest of this one.
    pub fn set_traits(&mut self, walker: WalkerId, traits: Traits) {
        if let Some(slot) = self.agents.find(walker) {
            let speed = self.orders.paced(&self.agents, slot, traits.speed());
            self.movement.set_traits(&mut self.agents, slot, traits.with_speed(speed));
            lifecycle::check_traits(&mut self.agents, &mut self.movement, slot);
        }
    }
}

/// Orders.
impl Crowd {
    /// Gives a walker a new order, in place of any that it has.
    pub fn order(&mut self, walker: WalkerId, order: Order) {
        if let Some(slot) = self.agents.find(walker) {
            self.orders.give(&mut self.agents, &mut self.movement, slot, order);
        }
    }

    /// Gives walkers one order together. Each gets its own place near the goal.
    pub fn order_group(&mut self, walkers: impl IntoIterator<Item = WalkerId>, order: Order) {
        let slots: Vec<Slot> = walkers.into_iter().filter_map(|walker| self.agents.find(walker)).collect();
        self.orders.give_together(&mut self.agents, &mut self.movement, &slots, order);
    }

    /// Gives a walker an [`Order::go`].
    pub fn send(&mut self, walker: WalkerId, query: PathQuery) {
        self.order(walker, Order::go(query));
    }

    /// Gives a walker an [`Order::along`].
    pub fn send_along(&mut self, walker: WalkerId, route: Route) {
        self.order(walker, Order::along(route));
    }

    /// Gives walkers an [`Order::go`] together.
    pub fn send_group(&mut self, walkers: impl IntoIterator<Item = WalkerId>, query: PathQuery) {
        self.order_group(walkers, Order::go(query));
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
            lifecycle::halt(&mut self.agents, &mut self.movement, slot);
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
            self.movement.end_coasting(&mut self.agents);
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

/// The tick. An engine that wants to search on several threads, or to act whenever a walker reaches a cell, calls the
/// phases itself:
///
/// ```
/// # use std::time::Duration;
/// # use wayline::{*, crowd::*};
/// # let grid = Grid::from_picture(".....", Moves::Four)?;
/// # let mut crowd = Crowd::new(&grid);
/// let runner = crowd.add(Vec2::ZERO, Traits::new(100.0))?;
/// crowd.send(runner, PathQuery::new((0, 0), (4, 0)));
/// let trap = Notice::Entered(UVec2::new(2, 0));
///
/// crowd.begin_tick(&grid, Duration::from_secs(1));
/// crowd.plan(&grid, PLANNING_BUDGET, |tasks| {
///     std::thread::scope(|scope| tasks.into_iter().for_each(|task| _ = scope.spawn(|| task.run())))
/// });
/// while crowd.has_time_left() {
///     crowd.decide(&grid);
///     crowd.advance();
///     if crowd.take_notices().contains(&(runner, trap.clone())) {
///         crowd.halt(runner);
///     }
/// }
/// assert_eq!(crowd.state(runner).unwrap().cell, UVec2::new(2, 0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
impl Crowd {
    /// Runs all the phases of one tick. Only a large crowd uses other threads than this one.
    pub fn tick(&mut self, grid: &Grid, delta: Duration) {
        if !self.is_for(grid) {
            return;
        }
        self.begin_tick(grid, delta);
        let budget = self.planning_budget(PLANNING_BUDGET, PEAK_PLANNING_BUDGET);
        self.plan(grid, budget, |tasks| tasks.into_iter().for_each(PlanningTask::run));
        while self.has_time_left() {
            self.decide(grid);
            self.advance();
        }
    }

    /// The first phase: takes in edits, new walkers and targets that have moved.
    pub fn begin_tick(&mut self, grid: &Grid, delta: Duration) {
        if !self.is_for(grid) {
            return;
        }
        self.orders.retarget(&mut self.agents, &mut self.movement);
        self.orders.review(&mut self.agents, &mut self.movement, grid);
        for (slot, speed) in self.orders.new_speeds(&self.agents, &self.movement) {
            let traits = self.agents[slot].traits().with_speed(speed);
            self.movement.set_traits(&mut self.agents, slot, traits);
        }
        let last_tick = self.agents.begin_tick(grid, delta);
        for exchange in self.orders.take_steps(&mut self.agents, &mut self.movement, grid) {
            self.movement.exchange(&mut self.agents, exchange);
        }
        let walking = self.movement.begin_tick(&mut self.agents, grid, last_tick);
        evacuation::run(&mut self.agents, &mut self.movement, grid, last_tick);
        self.planner.expect_walking(walking);
    }

    /// A budget for [`Crowd::plan`], from `usual` up to `peak`. It rises by what large groups need to be under way
    /// about 200 ticks after their orders. Once a search has waited for 128 ticks, it rises all the way over the next
    /// 24.
    pub fn planning_budget(&self, usual: Work, peak: Work) -> Work {
        self.planner.budget(usual, peak, self.orders.pace(&self.agents))
    }

    /// The second phase: searches for the routes that are needed, oldest first, until the budget is spent. A long
    /// search pauses, and shares later budgets with newer ones.
    ///
    /// Walkers that are on their way use up to two thirds of the budget, so that ticks cost about the same while a
    /// large crowd sets out. One task gets no more than a third, since a huge search misses the cache at every step.
    ///
    /// `execute` must run every task, in any order and on any threads.
    pub fn plan(&mut self, grid: &Grid, budget: Work, execute: impl FnOnce(Vec<PlanningTask>)) -> PlanningStats {
        if !self.is_for(grid) {
            return PlanningStats::default();
        }
        self.planner.plan(&mut self.agents, &mut self.movement, &mut self.orders, grid, budget, execute)
    }

    /// [`Crowd::plan`], with a part of the budget for [`Grid::optimize_within`] and all that the searches leave.
    pub fn plan_and_optimize(
        &mut self,
        grid: &mut Grid,
        mut budget: Work,
        execute: impl FnOnce(Vec<PlanningTask>),
    ) -> PlanningStats {
        // Tables come first, so that the searches which follow an edit find them repaired.
        let for_tables = self.planner.share_for_tables(budget, self.orders.pace(&self.agents));
        let mut left = for_tables;
        grid.optimize_within(&mut left);
        budget.spend(Work(for_tables.0 - left.0));
        let mut stats = self.plan(grid, budget, execute);
        grid.optimize_within(&mut stats.spare);
        stats
    }

    /// Whether any walker may still move in this tick. If so, another round is due: [`Crowd::decide`], then
    /// [`Crowd::advance`].
    pub fn has_time_left(&self) -> bool {
        self.movement.has_time_left()
    }

    /// The first half of a round: each walker that stands on a centre chooses its next step, and each that
    /// moves freely goes a short way.
    pub fn decide(&mut self, grid: &Grid) {
        if self.is_for(grid) {
            self.agents.follow_lattice(grid);
            self.movement.decide(&mut self.agents, grid);
        }
    }

    /// The second half of a round: each walker moves as far as it may, but not past the next cell's centre.
    pub fn advance(&mut self) {
        if self.advance_sparsely() > 0 {
            self.changed.extend(self.movement.coasted(&self.agents));
        }
    }

    /// The same, but [`Crowd::changed`] leaves out the walkers that only kept to their [`WalkerState::coast`], which
    /// then cost next to nothing. Returns how many those are.
    pub fn advance_sparsely(&mut self) -> usize {
        self.changed.clear();
        self.movement.advance(&mut self.agents, &mut self.changed)
    }
}

impl fmt::Debug for Crowd {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Crowd").field("tick", &self.agents.clock().tick()).finish_non_exhaustive()
    }
}
