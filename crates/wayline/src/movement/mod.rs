//! How agents get where they want to go. Each way of moving is a folder here, and a
//! [`Movement`](crate::agents::Movement). [`Movements`] hands each agent to its own.

mod bumps;
mod cells;
mod discs;
mod encounters;
mod groups;
mod joint;
mod plane;
mod steering;

pub use encounters::WALKER_RADIUS;
pub use groups::Groups;
pub use steering::{Driver, Steering};

use crate::{
    Grid, PathError, Profile, Revision,
    agents::{Agents, Bumps, Change, Exchange, Locomotion, Movement, Slot, Stride, Traits, WalkerId, WalkerState},
    space::{Cell, CellSet},
};
use bumps::Touches;
use cells::CellMovement;
use glam::Vec2;
use std::sync::Arc;
use steering::FreeMovement;

pub(crate) struct Movements {
    cells: CellMovement,
    free: FreeMovement,
    touches: Touches,
}

/// Agents.
impl Movements {
    pub(crate) fn new(grid: &Grid) -> Self {
        Self { cells: CellMovement::new(grid.size()), free: FreeMovement::new(grid), touches: Touches::default() }
    }

    /// Takes on a new agent, which is at a point in its cell.
    pub(crate) fn add(&mut self, agents: &mut Agents, slot: Slot, position: Vec2) {
        self.cells.add(agents, self.free.discs(), slot, position);
    }

    pub(crate) fn remove(&mut self, agents: &mut Agents, slot: Slot) {
        match agents[slot].locomotion() {
            Locomotion::Cells => self.cells.remove(agents, self.free.discs(), slot),
            Locomotion::Steering => self.free.remove(agents, slot),
        }
    }

    pub(crate) fn teleport(&mut self, agents: &mut Agents, slot: Slot, middle: Vec2) -> Result<(), PathError> {
        match agents[slot].locomotion() {
            Locomotion::Cells => self.cells.teleport(agents, self.free.discs(), slot, middle),
            Locomotion::Steering => self.free.teleport(agents, slot, middle),
        }
    }

    pub(crate) fn track(&mut self, agents: &mut Agents, slot: Slot, middle: Vec2) -> Result<(), PathError> {
        match agents[slot].locomotion() {
            Locomotion::Cells => self.teleport(agents, slot, middle),
            Locomotion::Steering => self.free.track(agents, slot, middle),
        }
    }

    pub(crate) fn knock_back(&mut self, agents: &Agents, slot: Slot, velocity: Vec2) -> Result<(), PathError> {
        match agents[slot].locomotion() {
            Locomotion::Cells => Err(PathError::NeedsSteering),
            Locomotion::Steering => self.free.knock_back(agents, slot, velocity),
        }
    }

    pub(crate) fn carry_on(&mut self, agents: &mut Agents, grid: &Grid, slot: Slot, velocity: Vec2) {
        match agents[slot].locomotion() {
            Locomotion::Cells => self.cells.carry_on(agents, self.free.discs(), grid, slot, velocity),
            Locomotion::Steering => self.free.carry_on(slot, velocity),
        }
    }

    /// Both become newcomers, which pass through others on their way to their places.
    pub(crate) fn exchange(&mut self, agents: &mut Agents, Exchange(pair): Exchange) {
        let [first, second] = pair.map(|(slot, _)| self.state(agents, slot).position);
        for ((slot, cell), (from, to)) in pair.into_iter().zip([(first, second), (second, first)]) {
            match agents[slot].locomotion() {
                Locomotion::Cells => self.cells.send_through(agents, self.free.discs(), slot, from, cell),
                Locomotion::Steering => self.free.send_through(agents, slot, to),
            }
        }
    }

    /// As the caller gave them.
    pub(crate) fn outfit<'a>(&'a self, agents: &'a Agents, slot: Slot) -> (&'a Profile, Option<Steering>) {
        match agents[slot].locomotion() {
            Locomotion::Cells => (agents[slot].profile(), None),
            Locomotion::Steering => self.free.outfit(slot),
        }
    }

    /// Changes an agent's profile, its way of moving, or both. Its middle stays where it is.
    pub(crate) fn set_outfit(
        &mut self,
        agents: &mut Agents,
        slot: Slot,
        profile: &Profile,
        steering: Option<Steering>,
    ) {
        let middle = self.state(agents, slot).position;
        match (agents[slot].locomotion(), steering) {
            (Locomotion::Cells, None) => self.cells.set_profile(agents, self.free.discs(), slot, profile),
            (Locomotion::Cells, Some(steering)) => {
                self.cells.dismiss(agents, self.free.discs(), slot);
                agents[slot].set_locomotion(Locomotion::Steering);
                self.free.add(agents, slot, middle, profile, steering);
            }
            (Locomotion::Steering, Some(steering)) => self.free.set_outfit(agents, slot, profile, steering),
            (Locomotion::Steering, None) => {
                let cell = self.free.start_of(slot);
                self.free.remove(agents, slot);
                agents[slot].set_locomotion(Locomotion::Cells);
                agents[slot].set_profile(profile);
                let position = middle - profile.extent.shift();
                let cell = agents.cell_under(position).unwrap_or(cell);
                agents[slot].jump_to(cell);
                self.add(agents, slot, position);
            }
        }
    }

    pub(crate) fn set_traits(&mut self, agents: &mut Agents, slot: Slot, traits: Traits) {
        match agents[slot].locomotion() {
            Locomotion::Cells => self.cells.set_traits(agents, self.free.discs(), slot, traits),
            Locomotion::Steering => self.free.set_traits(agents, slot, traits),
        }
    }
}

/// The tick.
impl Movements {
    /// Returns how many agents have routes to follow.
    pub(crate) fn begin_tick(&mut self, agents: &mut Agents, grid: &Grid, last_tick: Revision) -> usize {
        let on_cells = self.cells.begin_tick(agents, self.free.discs(), grid, last_tick);
        // Before any agent on cells begins a step, or it would walk through a body that has only just come.
        self.free.place_newcomers(agents, self.cells.walkers(), grid);
        on_cells + self.free.begin_tick(agents, grid, last_tick)
    }

    pub(crate) fn end_coasting(&mut self, agents: &mut Agents) {
        self.cells.end_coasting(agents);
    }

    pub(crate) fn has_time_left(&self) -> bool {
        self.cells.has_time_left() || self.free.has_time_left()
    }

    pub(crate) fn decide(&mut self, agents: &mut Agents, grid: &Grid) {
        let appeals = self.free.take_appeals();
        let appeals = self.cells.decide(agents, self.free.discs(), grid, appeals);
        self.free.decide(agents, self.cells.walkers(), grid, appeals);
        if agents.bumps() == Bumps::Told {
            let mut touches = self.free.touches(agents, self.cells.walkers(), grid);
            touches.extend(self.cells.hold_ups(agents, self.free.discs()));
            self.touches.note(agents, touches);
        }
    }

    /// Returns how many agents coasted, and are not among the changes.
    pub(crate) fn advance(&mut self, agents: &mut Agents, changes: &mut Vec<(WalkerId, WalkerState)>) -> usize {
        let coasted = self.cells.advance(agents, self.free.discs(), changes);
        self.free.report(agents, changes);
        coasted
    }
}

/// Questions.
impl Movements {
    pub(crate) fn coasting(&self) -> impl Iterator<Item = Slot> {
        self.cells.coasting()
    }

    /// The states of those that coasted through this tick.
    pub(crate) fn coasted(&self, agents: &Agents) -> impl Iterator<Item = (WalkerId, WalkerState)> {
        self.cells.coasted(agents)
    }

    #[inline]
    pub(crate) fn stride(&self) -> Stride {
        self.cells.stride()
    }

    pub(crate) fn occupant(&self, agents: &Agents, cell: Cell) -> Option<Slot> {
        self.cells.occupant(cell).or_else(|| self.free.occupant(agents, cell))
    }

    pub(crate) fn cells_of(&self, agents: &Agents, slot: Slot) -> Vec<Cell> {
        match agents[slot].locomotion() {
            Locomotion::Cells => self.cells.cells_of(agents, slot).collect(),
            Locomotion::Steering => self.free.cells_of(agents, slot).collect(),
        }
    }

    /// The cell that a new route would start from, and the one that the agent heads straight for.
    pub(crate) fn start_and_next(&self, agents: &Agents, slot: Slot) -> [Cell; 2] {
        match agents[slot].locomotion() {
            Locomotion::Cells => [self.cells.next_cell(agents, slot); 2],
            Locomotion::Steering => [self.free.start_of(slot), agents[slot].cell()],
        }
    }

    pub(crate) fn desired_velocity(&self, agents: &Agents, slot: Slot) -> Vec2 {
        match agents[slot].locomotion() {
            Locomotion::Cells => self.state(agents, slot).velocity,
            Locomotion::Steering => self.free.desired_velocity(slot),
        }
    }
}

impl Movement for Movements {
    fn interrupt(&mut self, agents: &mut Agents, slot: Slot) {
        match agents[slot].locomotion() {
            Locomotion::Cells => self.cells.seam_mut().interrupt(agents, slot),
            Locomotion::Steering => self.free.seam_mut().interrupt(agents, slot),
        }
    }

    fn note(&mut self, agents: &mut Agents, slot: Slot, change: Change) {
        match agents[slot].locomotion() {
            Locomotion::Cells => self.cells.seam_mut().note(agents, slot, change),
            Locomotion::Steering => self.free.seam_mut().note(agents, slot, change),
        }
    }

    #[inline]
    fn own_cell(&self, agents: &Agents, slot: Slot) -> Cell {
        match agents[slot].locomotion() {
            Locomotion::Cells => self.cells.seam().own_cell(agents, slot),
            Locomotion::Steering => self.free.seam().own_cell(agents, slot),
        }
    }

    fn is_in_wall(&self, agents: &Agents, grid: &Grid, slot: Slot) -> bool {
        self.seam(agents, slot).is_in_wall(agents, grid, slot)
    }

    fn is_at_destination(&self, agents: &Agents, slot: Slot) -> bool {
        self.seam(agents, slot).is_at_destination(agents, slot)
    }

    fn cells_to_avoid(&self, agents: &Agents, slot: Slot) -> Option<Arc<CellSet>> {
        self.seam(agents, slot).cells_to_avoid(agents, slot)
    }

    fn state(&self, agents: &Agents, slot: Slot) -> WalkerState {
        self.seam(agents, slot).state(agents, slot)
    }
}

impl Movements {
    fn seam(&self, agents: &Agents, slot: Slot) -> &dyn Movement {
        match agents[slot].locomotion() {
            Locomotion::Cells => self.cells.seam(),
            Locomotion::Steering => self.free.seam(),
        }
    }
}
