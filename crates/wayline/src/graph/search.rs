use super::{Graph, GraphError, GraphRoute, is_valid_cost};
use crate::{
    TraceStep, Work,
    best_first::{BestFirst, Heap, Record, Records, SortKey, Space, State, Stop},
};
use std::collections::HashMap;

/// A graph whose nodes are numbered as the search meets them.
struct Numbered<'a, G: Graph + ?Sized, H> {
    graph: &'a G,
    heuristic: H,
    goal: G::Node,
    numbers: HashMap<G::Node, u32>,
    /// Each node with its estimate.
    nodes: Vec<(G::Node, f64)>,
    fault: Option<GraphError<G::Node>>,
}

impl<G: Graph + ?Sized, H: FnMut(&G::Node) -> f64> Numbered<'_, G, H> {
    fn number(&mut self, node: G::Node) -> Result<u32, GraphError<G::Node>> {
        if let Some(&number) = self.numbers.get(&node) {
            return Ok(number);
        }
        if !self.graph.contains(&node) {
            return Err(GraphError::UnknownNode(node));
        }
        let estimate = (self.heuristic)(&node);
        let number = self.nodes.len() as u32;
        if !is_valid_cost(estimate) {
            return Err(GraphError::BadEstimate { node, estimate });
        }
        self.numbers.insert(node.clone(), number);
        self.nodes.push((node, estimate));
        Ok(number)
    }

    fn name(&self, number: u32) -> G::Node {
        self.nodes[number as usize].0.clone()
    }
}

impl<G: Graph + ?Sized, H: FnMut(&G::Node) -> f64> Space for Numbered<'_, G, H> {
    type Cost = f64;

    fn is_goal(&mut self, node: u32) -> bool {
        self.nodes[node as usize].0 == self.goal
    }

    fn estimate(&self, node: u32) -> f64 {
        self.nodes[node as usize].1
    }

    fn expand(&mut self, node: u32, _: u32, mut visit: impl FnMut(&Self, u32, f64)) -> Work {
        let graph = self.graph;
        let from = self.name(node);
        let visited = graph.edges(&from).try_for_each(|(to, cost)| {
            if !is_valid_cost(cost) {
                return Err(GraphError::BadCost { from: from.clone(), to, cost });
            }
            let next = self.number(to)?;
            visit(self, next, cost);
            Ok(())
        });
        self.fault = visited.err();
        Work(1)
    }
}

impl Records<f64> for Vec<Record<f64>> {
    fn get(&mut self, node: u32) -> &mut Record<f64> {
        self.resize(self.len().max(node as usize + 1), Record::default());
        &mut self[node as usize]
    }
}

pub(super) fn find<G: Graph + ?Sized>(
    graph: &G,
    start: G::Node,
    goal: G::Node,
    heuristic: impl FnMut(&G::Node) -> f64,
    trace: Option<&mut dyn FnMut(TraceStep<G::Node>)>,
) -> Result<GraphRoute<G::Node>, GraphError<G::Node>> {
    if let Some(unknown) = [&start, &goal].into_iter().find(|node| !graph.contains(node)) {
        return Err(GraphError::UnknownNode(unknown.clone()));
    }
    let mut space = Numbered { graph, heuristic, goal, numbers: HashMap::new(), nodes: Vec::new(), fault: None };
    let start = space.number(start)?;
    let mut records = Vec::new();
    let mut steps = trace.is_some().then(Vec::new);
    // An estimate that is not consistent can close a node too early, so closed nodes may reopen.
    let open = &mut Heap::default();
    let improves = State::Closed;
    open.reset(SortKey::TotalInTurn);
    let mut search = BestFirst { space: &mut space, records: &mut records, open, tracer: &mut steps, improves };
    search.seed(start);
    let mut trace = trace;
    let end = loop {
        let stop = search.run(&mut Work(1), &mut 0);
        if let (Some(trace), Some(steps)) = (&mut trace, &mut search.tracer) {
            steps.drain(..).for_each(|step| trace(step.named(|number| search.space.name(number))));
        }
        match (search.space.fault.take(), stop) {
            (Some(fault), _) => return Err(fault),
            (None, Stop::Found(end)) => break end,
            (None, Stop::Exhausted) => return Err(GraphError::Unreachable),
            (None, Stop::OutOfBudget) => {}
        }
    };
    let Record { g: cost, parent, .. } = records[end as usize];
    if !is_valid_cost(cost) {
        return Err(GraphError::BadCost { from: space.name(parent), to: space.name(end), cost });
    }
    let back = std::iter::successors(Some(end), |&node| (node != start).then(|| records[node as usize].parent));
    let mut nodes: Vec<G::Node> = back.map(|node| space.name(node)).collect();
    nodes.reverse();
    Ok(GraphRoute { nodes, cost })
}
