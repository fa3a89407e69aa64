use super::{Graph, GraphError, is_valid_cost};
use std::{collections::BTreeMap, fmt::Debug, hash::Hash};

/// A ready [`Graph`] whose nodes go by any name: strings, numbers, entities.
///
/// ```
/// # use wayline::graph::{Graph, NamedGraph};
/// let mut roads = NamedGraph::default();
/// roads.add_two_way("mill", "ford", 4.0)?;
/// assert_eq!(roads.find("ford", "mill", |_| 0.0)?.nodes(), ["ford", "mill"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct NamedGraph<N> {
    edges: BTreeMap<N, Vec<(N, f64)>>,
}

impl<N> Default for NamedGraph<N> {
    fn default() -> Self {
        Self { edges: BTreeMap::new() }
    }
}

impl<N: Clone + Ord + Debug> NamedGraph<N> {
    /// Adds a node that has no edges yet. Adding an edge adds its nodes too.
    pub fn add_node(&mut self, node: N) {
        self.edges.entry(node).or_default();
    }

    /// Adds an edge that leads only from `from` to `to`.
    pub fn add_one_way(&mut self, from: N, to: N, cost: f64) -> Result<(), GraphError<N>> {
        if !is_valid_cost(cost) {
            return Err(GraphError::BadCost { from, to, cost });
        }
        self.add_node(to.clone());
        self.edges.entry(from).or_default().push((to, cost));
        Ok(())
    }

    /// Adds an edge each way.
    pub fn add_two_way(&mut self, a: N, b: N, cost: f64) -> Result<(), GraphError<N>> {
        self.add_one_way(a.clone(), b.clone(), cost)?;
        self.add_one_way(b, a, cost)
    }

    /// Every node, in sorted order.
    pub fn nodes(&self) -> impl Iterator<Item = &N> {
        self.edges.keys()
    }
}

impl<N: Clone + Ord + Hash + Debug> Graph for NamedGraph<N> {
    type Node = N;

    fn contains(&self, node: &N) -> bool {
        self.edges.contains_key(node)
    }

    fn edges(&self, node: &N) -> impl Iterator<Item = (N, f64)> {
        self.edges.get(node).into_iter().flatten().cloned()
    }
}
