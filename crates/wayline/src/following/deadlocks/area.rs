//! Gathers the ground round a stuck agent and the agents on it, and says where each of them should end up.

use super::puzzle::{Neighbours, Node, Puzzle};
use crate::{
    Grid, Work,
    agents::{Agents, Slot},
    space::{Cell, CellMap, Dirs, Lattice, Spread},
};

/// The most that a deadlock takes in.
pub(crate) struct DeadlockSize {
    pub(crate) cells: usize,
    pub(crate) members: usize,
    pub(crate) effort: Work,
}

pub(crate) struct Area {
    /// By node.
    pub(super) cells: Vec<Cell>,
    pub(crate) members: Vec<Slot>,
    /// Whether it holds all the ground that the stuck agent can reach.
    pub(super) is_enclosed: bool,
    nodes: CellMap<Node>,
    neighbours: Vec<Neighbours>,
}

impl Area {
    /// `exits` must leave out the cells of agents that cannot join.
    pub(crate) fn gather<M: AsRef<[Slot]>>(
        lattice: &Lattice,
        origin: Cell,
        size: &DeadlockSize,
        exits: impl Fn(Cell) -> Dirs,
        members_on: impl Fn(Cell) -> M,
    ) -> Self {
        let (mut cells, mut members, mut is_enclosed) = (Vec::new(), Vec::new(), true);
        let mut flood = Spread::new(origin);
        while let Some((cell, _)) = flood.next(lattice, &exits) {
            let here = members_on(cell);
            if cells.len() == size.cells || members.len() + here.as_ref().len() > size.members {
                is_enclosed = false;
                break;
            }
            cells.push(cell);
            members.extend(here.as_ref());
        }
        let nodes: CellMap<Node> = cells.iter().enumerate().map(|(at, &cell)| (cell, Node::new(at))).collect();
        let beside =
            |&cell: &Cell| exits(cell).filter_map(|dir| nodes.get(&lattice.step(cell, dir)).copied()).collect();
        Self { neighbours: cells.iter().map(beside).collect(), cells, members, is_enclosed, nodes }
    }

    /// About what it took to gather, and takes to set up its search.
    pub(crate) fn effort(&self) -> Work {
        Work((self.cells.len() * (4 + self.members.len() / 2)) as u64)
    }

    /// Those of its cells that are a step from this one of them.
    pub(crate) fn beside(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        self.neighbours[self.nodes[&cell].index()].iter().map(|node| self.cells[node.index()])
    }

    /// A member that `has_a_say` is to end on its destination if that is here, or else as near as there is room to
    /// where its corridor leaves. The others may end anywhere.
    pub(super) fn puzzle(
        &self,
        agents: &Agents,
        grid: &Grid,
        starts: &[Cell],
        has_a_say: impl Fn(Slot) -> bool,
    ) -> Puzzle {
        let mut puzzle = Puzzle::new(self.neighbours.clone());
        let wish_of = |(member, &slot): (usize, &Slot)| {
            let agent = Some(&agents[slot]).filter(|agent| agent.is_planned() && has_a_say(slot))?;
            let end = self.nodes.get(&agent.corridor().end().unwrap_or(agent.cell()));
            let exit = || agent.steps(grid.lattice()).map_while(|(_, cell)| self.nodes.get(&cell)).last();
            let wish = *end.or_else(exit).unwrap_or(&self.nodes[&starts[member]]);
            Some(((end.is_none(), agent.has_order(), agent.corridor().cost()), member, wish))
        };
        let goals =
            puzzle.share_goals(self.members.len(), self.members.iter().enumerate().filter_map(wish_of).collect());
        for ((&slot, start), goal) in self.members.iter().zip(starts).zip(goals) {
            let ground = grid.ground_for(agents[slot].profile());
            let may_enter = |node: Node| {
                let cell = self.cells[node.index()];
                ground.is_open(cell) && !agents[slot].avoids(cell)
            };
            puzzle.add_agent(self.nodes[start], goal, may_enter);
        }
        puzzle
    }
}
