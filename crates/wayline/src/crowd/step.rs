//! The phases of a tick. Each calls the motors or the planner, and then applies the effects that were asked for.

use super::{Crowd, PEAK_PLANNING_BUDGET, PLANNING_BUDGET, PlanningStats};
use crate::{
    Grid, Work,
    orders::{Exchange, effects, evacuation},
};
use std::time::Duration;

/// The tick. An engine that wants to act whenever an agent reaches a cell calls the phases itself:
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
/// crowd.plan(&grid, PLANNING_BUDGET);
/// while crowd.has_time_left() {
///     crowd.decide(&grid);
///     crowd.advance(&grid);
///     if crowd.take_notices().contains(&(runner, trap.clone())) {
///         crowd.halt(runner);
///     }
/// }
/// assert_eq!(crowd.state(runner).unwrap().cell, UVec2::new(2, 0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
impl Crowd {
    /// Runs all the phases of one tick of length `delta`. Only a large crowd uses other threads than the calling one.
    pub fn tick(&mut self, grid: &Grid, delta: Duration) {
        if !self.is_for(grid) {
            return;
        }
        self.begin_tick(grid, delta);
        let budget = self.planning_budget(PLANNING_BUDGET, PEAK_PLANNING_BUDGET);
        self.plan(grid, budget);
        while self.has_time_left() {
            self.decide(grid);
            self.advance(grid);
        }
    }

    /// The first phase of a tick of length `delta`: reads edits of the grid, new agents and targets that have moved.
    pub fn begin_tick(&mut self, grid: &Grid, delta: Duration) {
        if !self.is_for(grid) {
            return;
        }
        self.orders.retarget(&mut self.agents, &mut self.motors, grid);
        self.orders.review(&mut self.agents, &mut self.motors, grid);
        for (slot, speed) in self.orders.new_speeds(&self.agents, &self.motors) {
            let traits = self.agents[slot].traits().with_speed(speed);
            self.retune(slot, traits);
        }
        let last_tick = self.agents.begin_tick(grid, delta);
        for exchange in self.orders.take_steps(&mut self.agents, &mut self.motors, grid) {
            self.exchange(exchange);
        }
        self.motors.each(&mut self.agents, |motor, context| motor.prepare(context, grid, last_tick));
        self.apply_effects();
        let mut walking = 0;
        self.motors.each(&mut self.agents, |motor, context| walking += motor.begin_tick(context));
        self.validation.run(&mut self.agents, &mut self.motors, grid, last_tick);
        evacuation::run(&mut self.agents, &mut self.motors, grid, last_tick);
        self.congestion.run(&mut self.agents, &mut self.motors, grid, walking);
        self.planner.expect_walking(walking);
    }

    /// A budget for [`Crowd::plan`], from `usual` up to `peak`. The budget rises by what large groups need in order to
    /// start walking within about 200 ticks of their orders. Once a search has waited for 128 ticks, the budget rises
    /// to `peak` over the next 24 ticks.
    pub fn planning_budget(&self, usual: Work, peak: Work) -> Work {
        self.planner.budget(usual, peak, self.orders.pace(&self.agents))
    }

    /// The second phase of a tick: searches for the routes that are needed, oldest first, until `budget` is spent. A
    /// long search pauses, and shares the budgets of later ticks with newer searches.
    ///
    /// The work of moving agents counts against up to two thirds of the budget, so that ticks cost about the same while
    /// a large crowd starts to walk. One thread gets no more than a third of the budget, since a huge search misses the
    /// CPU cache at every step.
    pub fn plan(&mut self, grid: &Grid, budget: Work) -> PlanningStats {
        if !self.is_for(grid) {
            return PlanningStats::default();
        }
        self.planner.plan(&mut self.agents, &mut self.motors, &mut self.orders, grid, budget)
    }

    /// Like [`Crowd::plan`], and also builds the grid's tables with [`Grid::optimize_within`]. The tables get a part of
    /// `budget` first, and then whatever the searches leave.
    pub fn plan_and_optimize(&mut self, grid: &mut Grid, mut budget: Work) -> PlanningStats {
        // Tables come first, so that the searches which follow an edit find them repaired.
        let for_tables = self.planner.share_for_tables(budget, self.orders.pace(&self.agents));
        let mut left = for_tables;
        grid.optimize_within(&mut left);
        budget.spend(Work(for_tables.0 - left.0));
        let mut stats = self.plan(grid, budget);
        grid.optimize_within(&mut stats.spare);
        stats
    }

    /// Whether any agent may still move in this tick. If so, another substep is due: [`Crowd::decide`], then
    /// [`Crowd::advance`].
    pub fn has_time_left(&self) -> bool {
        self.motors.all().iter().any(|motor| motor.has_time_left())
    }

    /// The first half of a substep: each agent that stands on a cell's centre chooses its next step, and each agent
    /// that moves freely chooses its velocity.
    pub fn decide(&mut self, grid: &Grid) {
        if self.is_for(grid) {
            self.agents.follow_lattice(grid);
            self.motors.decide(&mut self.agents, grid);
            self.apply_effects();
        }
    }

    /// The second half of a substep: each agent moves as far as it may, but not past the next cell's centre.
    ///
    /// [`Crowd::changed`] then lists the agents that moved. It leaves out the agents that only followed their
    /// [`WalkerState::reckoning`](super::WalkerState::reckoning), which cost almost nothing. The method returns the
    /// number of agents that were left out in this way.
    pub fn advance(&mut self, grid: &Grid) -> usize {
        self.changed.clear();
        self.nearby.forget();
        if !self.is_for(grid) {
            return 0;
        }
        let reckoned = self.motors.advance(&mut self.agents, grid, &mut self.changed);
        let affected = effects::apply(&mut self.agents, &mut self.motors);
        for slot in affected.into_iter().chain(self.agents.take_new_footings()) {
            self.changed.push((self.agents.id(slot), self.motors.state(&self.agents, slot)));
        }
        reckoned
    }

    /// Both become newcomers, which pass through others on their way to their places.
    fn exchange(&mut self, Exchange(pair): Exchange) {
        let [first, second] = pair.map(|(slot, _)| self.motors.state(&self.agents, slot).position);
        for ((slot, cell), middle) in pair.into_iter().zip([second, first]) {
            self.drive(slot, |motor, context| motor.send_through(context, slot, cell, middle));
        }
    }
}
