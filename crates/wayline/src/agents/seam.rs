//! All that orders and planning ask of a way of moving.

use super::{
    report::WalkerState,
    store::{Agents, Course, Slot},
};
use crate::{
    Grid,
    space::{Cell, CellSet, Cost},
};
use std::sync::Arc;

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
    /// It came to the end of its corridor, and another agent has the right to rest there.
    DestinationTaken,
    /// It has no order, and has asked for a route to this cell, where it is to rest.
    Rehomed(Cell),
    /// Its order has ended.
    Rested,
}

/// A way of moving. It owns its agents' positions, and keeps each agent's cell and corridor in step with them.
pub(crate) trait Movement: Sync {
    /// The agent's order is about to end or be replaced. Afterwards its cell must be one that a route can start from.
    fn interrupt(&mut self, agents: &mut Agents, slot: Slot);

    fn note(&mut self, agents: &mut Agents, slot: Slot, change: Change);

    /// The cell that a new route would start from.
    fn own_cell(&self, agents: &Agents, slot: Slot) -> Cell;

    /// Whether the agent is inside a wall, and not only against one.
    fn is_in_wall(&self, agents: &Agents, grid: &Grid, slot: Slot) -> bool;

    /// Whether the agent stands at the end of its corridor.
    fn is_at_destination(&self, agents: &Agents, slot: Slot) -> bool;

    /// The cells of those that will not make way, for a search that must go round them.
    fn cells_to_avoid(&self, agents: &Agents, slot: Slot) -> Option<Arc<CellSet>>;

    fn state(&self, agents: &Agents, slot: Slot) -> WalkerState;
}
