//! A deadlock as a problem on a graph, in which agents are numbered and move one at a time.

use smallvec::SmallVec;
use std::collections::VecDeque;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Node(u16);

impl Node {
    pub(super) fn new(index: usize) -> Self {
        Self(index as u16)
    }

    pub(super) fn index(self) -> usize {
        self.0.into()
    }
}

#[derive(Clone, Copy)]
pub(super) struct Move {
    pub(super) agent: usize,
    pub(super) from: Node,
    pub(super) to: Node,
}

impl Move {
    /// The moves from one arrangement to the next, each into an empty node. `None` if agents would go round a ring.
    pub(super) fn between(before: &[Node], after: &[Node]) -> Option<Vec<Self>> {
        let all = before.iter().zip(after).enumerate().map(|(agent, (&from, &to))| Self { agent, from, to });
        let mut left: Vec<Self> = all.filter(|step| step.from != step.to).collect();
        let mut moves = Vec::with_capacity(left.len());
        while !left.is_empty() {
            let front = left.iter().position(|step| left.iter().all(|other| other.from != step.to))?;
            moves.push(left.swap_remove(front));
        }
        Some(moves)
    }
}

pub(super) type Neighbours = SmallVec<[Node; 8]>;

#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Puzzle {
    neighbours: Vec<Neighbours>,
    starts: Vec<Node>,
    /// For each agent, the steps from each node to its goal.
    distances: Vec<Vec<u16>>,
}

impl Puzzle {
    /// The distance of a node that an agent must keep off.
    pub(super) const BARRED: u16 = u16::MAX;

    pub(super) fn new(neighbours: Vec<Neighbours>) -> Self {
        Self { neighbours, starts: Vec::new(), distances: Vec::new() }
    }

    /// An agent with no goal, or with one that it could not reach alone, may end anywhere.
    pub(super) fn add_agent(&mut self, start: Node, goal: Option<Node>, may_enter: impl Fn(Node) -> bool) {
        let may_enter = |node| node == start || may_enter(node);
        let to_goal = goal.map(|goal| self.distances_to(goal, may_enter));
        let anywhere = || {
            let reached = self.distances_to(start, may_enter).into_iter();
            reached.map(|steps| if steps == Self::BARRED { steps } else { 0 }).collect()
        };
        let distances = to_goal.filter(|steps| steps[start.index()] != Self::BARRED).unwrap_or_else(anywhere);
        self.starts.push(start);
        self.distances.push(distances);
    }

    /// Gives each agent that has a wish the nearest node to it that no agent with a lesser claim has been given.
    pub(super) fn share_goals<K: Ord + Copy>(
        &self,
        agents: usize,
        mut wishes: Vec<(K, usize, Node)>,
    ) -> Vec<Option<Node>> {
        wishes.sort_by_key(|&(claim, agent, _)| (claim, agent));
        let mut goals = vec![None; agents];
        for (_, agent, wish) in wishes {
            let nearest_free = || {
                let distances = self.distances_to(wish, |_| true);
                let free = (0..self.size()).map(Node::new).filter(|&node| !goals.contains(&Some(node)));
                free.min_by_key(|node| distances[node.index()])
            };
            goals[agent] = if goals.contains(&Some(wish)) { nearest_free() } else { Some(wish) };
        }
        goals
    }

    fn distances_to(&self, goal: Node, may_enter: impl Fn(Node) -> bool) -> Vec<u16> {
        let mut distances = vec![Self::BARRED; self.size()];
        let mut queue = VecDeque::from([(goal, 0)]);
        while let Some((node, steps)) = queue.pop_front() {
            if distances[node.index()] == Self::BARRED && may_enter(node) {
                distances[node.index()] = steps;
                queue.extend(self.neighbours(node).iter().map(|&next| (next, steps + 1)));
            }
        }
        distances
    }

    pub(super) fn size(&self) -> usize {
        self.neighbours.len()
    }

    pub(super) fn starts(&self) -> &[Node] {
        &self.starts
    }

    pub(super) fn neighbours(&self, node: Node) -> &[Node] {
        &self.neighbours[node.index()]
    }

    pub(super) fn distance(&self, agent: usize, node: Node) -> u16 {
        self.distances[agent][node.index()]
    }

    pub(super) fn is_solved(&self, nodes: &[Node]) -> bool {
        nodes.iter().enumerate().all(|(agent, &node)| self.distance(agent, node) == 0)
    }

    /// Drops each trip that brings an agent back to a node which nobody else has needed meanwhile.
    pub(super) fn without_round_trips(&self, moves: impl Iterator<Item = Move>) -> Vec<Move> {
        let mut kept: Vec<Option<Move>> = Vec::new();
        // For each node, the kept moves out of it; and for each agent, its own.
        let mut leavings = vec![Vec::<usize>::new(); self.size()];
        let mut trails = vec![Vec::<usize>::new(); self.starts.len()];
        for step in moves {
            let trail = &mut trails[step.agent];
            let last_left = leavings[step.to.index()].iter().rev().find_map(|&at| Some((at, kept[at]?)));
            if let Some((since, _)) = last_left.filter(|(_, left)| left.agent == step.agent) {
                while let Some(at) = trail.pop_if(|at| *at >= since) {
                    kept[at] = None;
                }
            } else {
                trail.push(kept.len());
                leavings[step.from.index()].push(kept.len());
                kept.push(Some(step));
            }
        }
        kept.into_iter().flatten().collect()
    }
}
