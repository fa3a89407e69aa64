//! The ground round a stuck agent, the teammates on it, and where each of them should be once the knot is undone.

use crate::movement::joint::{Node, Puzzle};
use crate::{
    Grid,
    agents::Slot,
    movement::cells::{board::Board, tuning::KnotSize},
    space::{Cell, CellMap, Dirs, Spread},
};

pub(super) struct Site {
    /// By node.
    pub(super) cells: Vec<Cell>,
    /// The stuck agent first.
    pub(super) members: Vec<Slot>,
    /// Whether it holds all the ground that the stuck agent can reach.
    pub(super) is_enclosed: bool,
    nodes: CellMap<Node>,
}

impl Site {
    pub(super) fn round(board: &Board, grid: &Grid, lead: Slot, size: &KnotSize) -> Self {
        let mut site = Self { cells: Vec::new(), members: Vec::new(), is_enclosed: true, nodes: CellMap::default() };
        let mut flood = Spread::new(board.agents[lead].cell());
        while let Some((cell, _)) = flood.next(grid.lattice(), |cell| ways_from(board, grid, lead, cell)) {
            let member = board.claimant(cell).filter(|&other| board.agents[other].cell() == cell);
            if site.cells.len() == size.cells || site.members.len() + usize::from(member.is_some()) > size.members {
                site.is_enclosed = false;
                break;
            }
            site.nodes.insert(cell, Node::new(site.cells.len()));
            site.cells.push(cell);
            site.members.extend(member);
        }
        site
    }

    pub(super) fn puzzle(&self, board: &Board, grid: &Grid) -> Puzzle {
        let neighbours = |&cell: &Cell| {
            let ways = ways_from(board, grid, self.members[0], cell);
            ways.filter_map(|dir| self.nodes.get(&grid.lattice().step(cell, dir)).copied()).collect()
        };
        let mut puzzle = Puzzle::new(self.cells.iter().map(neighbours).collect());
        for (&slot, goal) in self.members.iter().zip(self.goals(board, &puzzle)) {
            let agent = &board.agents[slot];
            let ground = grid.ground_for(agent.profile());
            let may_enter = |node: Node| {
                let cell = self.cells[node.index()];
                ground.is_open(cell) && !agent.avoids(cell)
            };
            puzzle.add_agent(self.nodes[&agent.cell()], goal, may_enter);
        }
        puzzle
    }

    /// A member's destination if that is here, or else as near as there is room to where its corridor leaves.
    fn goals(&self, board: &Board, puzzle: &Puzzle) -> Vec<Option<Node>> {
        let mut wishes = Vec::new();
        for (member, &slot) in self.members.iter().enumerate() {
            let agent = &board.agents[slot];
            let end = self.nodes.get(&agent.corridor().end().unwrap_or(agent.cell()));
            let exit = || agent.steps(board.lattice()).map_while(|(_, cell)| self.nodes.get(&cell)).last();
            if agent.is_planned() && !board.parts.progress[slot].has_conceded() {
                let wish = *end.or_else(exit).unwrap_or(&self.nodes[&agent.cell()]);
                wishes.push(((end.is_none(), agent.has_order(), agent.corridor().cost()), member, wish));
            }
        }
        puzzle.share_goals(self.members.len(), wishes)
    }
}

/// Those that would not step aside are walls to a knot, and so are other knots.
fn ways_from(board: &Board, grid: &Grid, lead: Slot, cell: Cell) -> Dirs {
    let agent = &board.agents[lead];
    let lattice = grid.lattice();
    let can_join = |other: Slot| other == lead || board.agents[other].steps_aside_for(agent);
    let is_free = |&dir: &_| {
        let next = lattice.step(cell, dir);
        board.claimant(next).is_none_or(can_join)
            && board.parts.occupancy.holder(next).is_none()
            && lattice.cells_beside(cell, dir).is_none_or(|sides| board.sentry(sides, agent).is_none())
    };
    grid.open_ways(agent.profile(), cell).filter(is_free).collect()
}
