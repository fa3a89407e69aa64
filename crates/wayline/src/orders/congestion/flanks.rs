//! Divides pursuers between the two sides of a target that plugs a gap.

use super::{
    search::Roads,
    tuning::{FLANK_SIGHT, NEAR_SIDE_SHARE, SIDE_STEPS},
};
use crate::{
    Reach,
    agents::{Agent, Slot},
    motors::Motors,
    space::{Cell, CellSet, Dirs, Spread},
};

/// The goal on the far side of an agent's target, if it should go round to there.
pub(super) fn far_side(roads: &Roads, motors: &Motors) -> Option<Cell> {
    let Roads { agents, slot, grid, ground, .. } = *roads;
    let (agent, lattice) = (&agents[slot], &ground.lattice);
    let order = agent.assignment().filter(|order| order.place().is_none() && order.reach() == Reach::Goal)?;
    let leader = agents.leader_of(slot).filter(|_| agent.corridor().whole_cost() <= FLANK_SIGHT)?;
    let (plug, near) = (agents[leader].cell(), end_of(agent));
    if !roads.is_barred(plug) {
        return None;
    }
    let steps_from = |origin: Cell, is_open: &dyn Fn(Cell) -> bool| {
        let exits = |cell| -> Dirs {
            ground.exits(cell).and(lattice.sides()).filter(|&dir| is_open(lattice.step(cell, dir))).collect()
        };
        let mut flood = Spread::new(origin);
        let cells = std::iter::from_fn(|| flood.next(lattice, exits));
        cells.take_while(|&(_, steps)| steps <= SIDE_STEPS).map(|(cell, _)| cell).collect::<Vec<Cell>>()
    };
    let near_side: CellSet = steps_from(near, &|cell| !roads.is_barred(cell)).into_iter().collect();
    let is_beyond =
        |&cell: &Cell| !near_side.contains(&cell) && !roads.is_barred(cell) && order.query().is_met(grid, cell);
    let is_past_target = |&cell: &Cell| {
        lattice.distance_between(near, cell)
            > lattice.distance_between(near, plug).max(lattice.distance_between(plug, cell))
    };
    let far = steps_from(plug, &|_| true).into_iter().filter(is_past_target).find(is_beyond)?;

    let distance_of = |slot| lattice.distance_between(motors.own_cell(agents, slot), near);
    let (mut ahead, mut beyond) = (0, 0);
    for other in
        agents.targets().pursuers().filter(|&other: &Slot| other != slot && agents.leader_of(other) == Some(leader))
    {
        let end = end_of(&agents[other]);
        if lattice.distance_between(end, far) < lattice.distance_between(end, near) {
            beyond += 1;
        } else if distance_of(other) <= distance_of(slot) {
            ahead += 1;
        }
    }
    (ahead >= NEAR_SIDE_SHARE * (beyond + 1)).then_some(far)
}

fn end_of(agent: &Agent) -> Cell {
    agent.corridor().destination().unwrap_or(agent.cell())
}
