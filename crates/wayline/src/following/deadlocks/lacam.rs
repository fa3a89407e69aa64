//! A joint search for a few agents on a small graph: LaCAM (Okumura, "LaCAM: Search-Based Algorithm for Quick
//! Multi-Agent Pathfinding", 2023). It goes depth first through arrangements of all the agents. Each time that it comes
//! back to one, it fixes the moves of the first agents in a new way and lets PIBT choose the rest, so it is complete.

use super::{
    proposal::Proposal,
    puzzle::{Move, Node, Puzzle},
};
use crate::Work;
use rustc_hash::FxHashMap;
use std::{cmp::Reverse, sync::Arc, task::Poll};

/// One look in so many at an arrangement that is known sends the search back to the start, out of a hopeless branch.
const RESTART_ODDS: u32 = 64;

#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Arrangement {
    nodes: Arc<[Node]>,
    parent: Option<usize>,
    /// For each agent, the rounds since it was on its goal. The longest goes first.
    away: Box<[u16]>,
    /// How many ways of fixing moves have been tried.
    tried: usize,
}

#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct JointSearch {
    puzzle: Puzzle,
    arrangements: Vec<Arrangement>,
    known: FxHashMap<Arc<[Node]>, usize>,
    stack: Vec<usize>,
    proposal: Proposal,
}

impl JointSearch {
    pub(super) fn new(puzzle: Puzzle) -> Self {
        let nodes: Arc<[Node]> = puzzle.starts().into();
        let start = Arrangement { nodes: nodes.clone(), parent: None, away: vec![0; nodes.len()].into(), tried: 0 };
        Self {
            proposal: Proposal::new(&puzzle),
            puzzle,
            arrangements: vec![start],
            known: FxHashMap::from_iter([(nodes, 0)]),
            stack: vec![0],
        }
    }

    /// Ready with moves to make one after another, or with `None` if there is no solution.
    pub(super) fn run(&mut self, budget: &mut Work) -> Poll<Option<Vec<Move>>> {
        while let Some(&top) = self.stack.last() {
            if self.puzzle.is_solved(&self.arrangements[top].nodes) {
                return Poll::Ready(Some(self.moves_to(top)));
            }
            if budget.is_spent() {
                return Poll::Pending;
            }
            budget.spend(Work(2 + 2 * self.puzzle.starts().len() as u64));
            self.expand(top);
        }
        Poll::Ready(None)
    }

    fn expand(&mut self, top: usize) {
        let Self { puzzle, arrangements, proposal, .. } = self;
        let from = &mut arrangements[top];
        let mut order: Vec<usize> = (0..from.nodes.len()).collect();
        order.sort_by_key(|&agent| Reverse(from.away[agent]));
        let Some(fixed) = fixed_moves(puzzle, &from.nodes, &order, from.tried) else {
            self.stack.pop();
            return;
        };
        from.tried += 1;
        let Some(nodes) = proposal.make(puzzle, &from.nodes, &order, &fixed) else { return };
        if let Some(&known) = self.known.get(nodes) {
            return self.stack.push(if proposal.random().is_multiple_of(RESTART_ODDS) { 0 } else { known });
        }
        let nodes: Arc<[Node]> = nodes.into();
        let rounds_away = |(agent, &node): (usize, &Node)| match puzzle.distance(agent, node) {
            0 => 0,
            _ => from.away[agent].saturating_add(1),
        };
        let away = nodes.iter().enumerate().map(rounds_away).collect();
        self.known.insert(nodes.clone(), arrangements.len());
        self.stack.push(arrangements.len());
        arrangements.push(Arrangement { nodes, parent: Some(top), away, tried: 0 });
    }

    fn moves_to(&self, end: usize) -> Vec<Move> {
        let back = std::iter::successors(Some(end), |&at| self.arrangements[at].parent);
        let mut rounds: Vec<&[Node]> = back.map(|at| &*self.arrangements[at].nodes).collect();
        rounds.reverse();
        let moves = rounds.windows(2).flat_map(|pair| Move::between(pair[0], pair[1]).unwrap_or_default());
        self.puzzle.without_round_trips(moves)
    }
}

/// The `count`th way of fixing where the first agents go: none of them, then the first alone, then the first two, and
/// so on. `None` after the last.
fn fixed_moves(puzzle: &Puzzle, nodes: &[Node], order: &[usize], mut count: usize) -> Option<Vec<Node>> {
    let choices = |agent: usize| puzzle.neighbours(nodes[agent]).len() + 1;
    let mut depth = 0;
    let mut ways = 1usize;
    while count >= ways {
        count -= ways;
        ways = ways.saturating_mul(choices(*order.get(depth)?));
        depth += 1;
    }
    let choose = |&agent: &usize| {
        let choice = count % choices(agent);
        count /= choices(agent);
        puzzle.neighbours(nodes[agent]).get(choice).copied().unwrap_or(nodes[agent])
    };
    Some(order[..depth].iter().map(choose).collect())
}
