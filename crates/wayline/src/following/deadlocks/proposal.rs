//! Proposes the next arrangement of a puzzle's agents, by PIBT and its swap rule in lock-step (Okumura, "Improving
//! LaCAM for Scalable Eventually Optimal Multi-Agent Pathfinding", 2023).

use super::puzzle::{Move, Neighbours, Node, Puzzle};
use smallvec::SmallVec;

#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Proposal {
    /// Who is on each node, and who will be.
    occupants: Vec<Option<usize>>,
    entrants: Vec<Option<usize>>,
    now: Vec<Node>,
    chosen: Vec<Option<Node>>,
    next: Vec<Node>,
    noise: u32,
}

impl Proposal {
    pub(super) fn new(puzzle: &Puzzle) -> Self {
        let nobody = vec![None; puzzle.size()];
        Self { occupants: nobody.clone(), entrants: nobody, now: vec![], chosen: vec![], next: vec![], noise: 1 }
    }

    /// Marsaglia's xorshift.
    pub(super) fn random(&mut self) -> u32 {
        self.noise ^= self.noise << 13;
        self.noise ^= self.noise >> 17;
        self.noise ^= self.noise << 5;
        self.noise
    }

    /// The first agents in `order` go to `fixed`. `None` if that leaves another with nowhere to be.
    pub(super) fn make(&mut self, puzzle: &Puzzle, now: &[Node], order: &[usize], fixed: &[Node]) -> Option<&[Node]> {
        for node in self.now.drain(..).chain(self.chosen.drain(..).flatten()) {
            self.occupants[node.index()] = None;
            self.entrants[node.index()] = None;
        }
        self.now.extend(now);
        self.chosen.resize(now.len(), None);
        for (agent, node) in now.iter().enumerate() {
            self.occupants[node.index()] = Some(agent);
        }
        for (&agent, &node) in order.iter().zip(fixed) {
            if !self.may_take(puzzle, agent, node) {
                return None;
            }
            self.take(agent, node);
        }
        if !order.iter().all(|&agent| self.chosen[agent].is_some() || self.choose(puzzle, agent)) {
            return None;
        }
        self.next.clear();
        self.next.extend(self.chosen.iter().flatten());
        Move::between(now, &self.next).map(|_| &self.next[..])
    }

    /// Whether nobody is entering a node, and going there would close no ring of agents that wait for each other.
    fn may_take(&self, puzzle: &Puzzle, agent: usize, node: Node) -> bool {
        let ahead = |node: &Node| self.chosen[self.occupants[node.index()]?].filter(|next| next != node);
        self.entrants[node.index()].is_none()
            && puzzle.distance(agent, node) != Puzzle::BARRED
            && !std::iter::successors(ahead(&node), ahead).take(self.now.len()).any(|next| next == self.now[agent])
    }

    fn take(&mut self, agent: usize, node: Node) {
        self.chosen[agent] = Some(node);
        self.entrants[node.index()] = Some(agent);
    }

    /// Returns whether the agent found a node. If not it stays, whoever wanted its place.
    fn choose(&mut self, puzzle: &Puzzle, agent: usize) -> bool {
        let here = self.now[agent];
        let rank = |node: Node| (puzzle.distance(agent, node), node != here, self.random(), node);
        let mut choices: SmallVec<[_; 9]> = puzzle.neighbours(here).iter().copied().chain([here]).map(rank).collect();
        choices.sort_by_key(|&(distance, moves, noise, _)| (distance, moves, noise));
        let partner = self.swap_partner(puzzle, agent, choices[0].3);
        if partner.is_some() {
            choices.reverse();
        }
        for (at, &(.., node)) in choices.iter().enumerate() {
            if !self.may_take(puzzle, agent, node) {
                continue;
            }
            self.take(agent, node);
            let pushed = self.occupants[node.index()].filter(|&other| self.chosen[other].is_none());
            if pushed.is_some_and(|other| !self.choose(puzzle, other)) {
                continue;
            }
            if let Some(drawn) = partner.filter(|&other| at == 0 && self.chosen[other].is_none())
                && self.may_take(puzzle, drawn, here)
            {
                self.take(drawn, here);
            }
            return true;
        }
        self.take(agent, here);
        false
    }

    /// The agent that this one should draw after it as it backs away from the node that it wants.
    fn swap_partner(&self, puzzle: &Puzzle, agent: usize, wanted: Node) -> Option<usize> {
        let here = self.now[agent];
        if wanted == here {
            return None;
        }
        let facing = self.occupants[wanted.index()]
            .filter(|&other| self.chosen[other].is_none() && self.must_pass(puzzle, [agent, other], here, wanted));
        let behind = || {
            let near = puzzle.neighbours(here).iter().filter(|&&node| node != wanted);
            near.filter_map(|node| self.occupants[node.index()])
                .find(|&other| self.must_pass(puzzle, [other, agent], here, wanted))
        };
        facing.or_else(behind).filter(|_| self.has_junction_beyond(puzzle, wanted, here))
    }

    /// The ways on, less bays in which an agent is on its reserved goal.
    fn ways_on(&self, puzzle: &Puzzle, before: Node, node: Node) -> Neighbours {
        let is_full_bay = |next: Node| {
            puzzle.neighbours(next).len() == 1
                && self.occupants[next.index()].is_some_and(|other| puzzle.distance(other, next) == 0)
        };
        puzzle.neighbours(node).iter().copied().filter(|&next| next != before && !is_full_bay(next)).collect()
    }

    /// Whether pushing one agent ahead of another along an aisle would leave them in the wrong order.
    fn must_pass(&self, puzzle: &Puzzle, [pusher, pushed]: [usize; 2], mut back: Node, mut front: Node) -> bool {
        let gains = |agent: usize, from: Node, to: Node| puzzle.distance(agent, to) < puzzle.distance(agent, from);
        while gains(pusher, back, front) {
            match self.ways_on(puzzle, back, front)[..] {
                [] => break,
                [next] => back = std::mem::replace(&mut front, next),
                _ => return false,
            }
        }
        gains(pushed, front, back) && (puzzle.distance(pusher, back) == 0 || gains(pusher, back, front))
    }

    fn has_junction_beyond(&self, puzzle: &Puzzle, origin: Node, mut node: Node) -> bool {
        let mut before = origin;
        while node != origin {
            match self.ways_on(puzzle, before, node)[..] {
                [] => return false,
                [next] => before = std::mem::replace(&mut node, next),
                _ => return true,
            }
        }
        false
    }
}
