//! A* on any weighted graph, for games that route over roads or waypoints.
//!
//! ```
//! use wayline::graph::{Graph, NamedGraph};
//!
//! let mut roads = NamedGraph::default();
//! roads.add_two_way("mill", "ford", 4.0)?;
//! roads.add_one_way("ford", "keep", 3.0)?;
//! let route = roads.find("mill", "keep", |_| 0.0)?;
//! assert_eq!((route.nodes(), route.cost()), (&["mill", "ford", "keep"][..], 7.0));
//! # Ok::<(), wayline::graph::GraphError<&str>>(())
//! ```

mod named;
mod search;

pub use named::NamedGraph;

use crate::TraceStep;
use std::{fmt::Debug, hash::Hash};
use thiserror::Error;

/// Nodes joined by one-way edges. Implement [`Graph::contains`] and [`Graph::edges`] to search your own.
pub trait Graph {
    /// What names a node. It is cloned often, so keep it cheap.
    type Node: Clone + Eq + Hash + Debug;

    /// Whether the graph has this node.
    fn contains(&self, node: &Self::Node) -> bool;

    /// The edges that leave a node: where each leads, and its cost.
    fn edges(&self, node: &Self::Node) -> impl Iterator<Item = (Self::Node, f64)>;

    /// The cheapest route, provided that `estimate` never exceeds a node's true cost to the goal.
    /// The estimate need not be consistent, and `|_| 0.0` is always safe.
    fn find(
        &self,
        start: Self::Node,
        goal: Self::Node,
        estimate: impl FnMut(&Self::Node) -> f64,
    ) -> Result<GraphRoute<Self::Node>, GraphError<Self::Node>> {
        search::find(self, start, goal, estimate, None)
    }

    /// Like [`Graph::find`], and reports each step of the search.
    fn find_traced(
        &self,
        start: Self::Node,
        goal: Self::Node,
        estimate: impl FnMut(&Self::Node) -> f64,
        mut trace: impl FnMut(TraceStep<Self::Node>),
    ) -> Result<GraphRoute<Self::Node>, GraphError<Self::Node>> {
        search::find(self, start, goal, estimate, Some(&mut trace))
    }
}

/// A way through a [`Graph`].
#[derive(Clone, Debug, PartialEq)]
pub struct GraphRoute<N> {
    nodes: Vec<N>,
    cost: f64,
}

impl<N> GraphRoute<N> {
    /// Every node, start and goal included.
    pub fn nodes(&self) -> &[N] {
        &self.nodes
    }

    /// The sum of the edges' costs.
    pub fn cost(&self) -> f64 {
        self.cost
    }
}

/// Why a graph refused an edge or gave no route.
#[derive(Clone, Debug, PartialEq, Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what the fields are")]
pub enum GraphError<N: Debug> {
    /// The start, the goal or the end of an edge is not in the graph.
    #[error("the graph has no node {0:?}")]
    UnknownNode(N),
    /// An edge's cost, or the total up to its end, is negative, NaN or infinite.
    #[error("the edge from {from:?} to {to:?} costs {cost}; costs and their sums must be finite and not negative")]
    BadCost { from: N, to: N, cost: f64 },
    /// An estimate is negative, NaN or infinite.
    #[error("the estimate for {node:?} is {estimate}; it must be finite and not negative")]
    BadEstimate { node: N, estimate: f64 },
    /// No route leads to the goal.
    #[error("no route leads to the goal")]
    Unreachable,
}

fn is_valid_cost(cost: f64) -> bool {
    cost.is_finite() && cost >= 0.0
}
