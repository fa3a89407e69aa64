use super::{Amount, Record};

/// What a search did with a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TraceAction {
    /// Put the node on the open list, for the first time or after it had been closed.
    Added,
    /// Replaced the node's entry on the open list with a cheaper one.
    Replaced,
    /// Took the node off the open list, to expand it or because it is the goal.
    Closed,
}

/// One step of a search. The entries that follow a [`TraceAction::Closed`] come from expanding that node.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TraceStep<N> {
    /// What happened.
    pub action: TraceAction,
    /// The node that it happened to.
    pub node: N,
    /// The node before it on the best known way; `None` for the start.
    pub parent: Option<N>,
    /// The cost from the start.
    pub g: f64,
    /// The estimate to the goal, as the algorithm uses it: zero for Dijkstra, scaled for weighted A*.
    pub h: f64,
}

impl<N> TraceStep<N> {
    /// `g + h`.
    pub fn f(&self) -> f64 {
        self.g + self.h
    }
}

impl TraceStep<u32> {
    pub(crate) fn new<C: Amount>(action: TraceAction, node: u32, record: Record<C>, h: C) -> Self {
        let parent = (record.parent != node).then_some(record.parent);
        Self { action, node, parent, g: record.g.reported(), h: h.reported() }
    }

    pub(crate) fn named<N>(self, name: impl Fn(u32) -> N) -> TraceStep<N> {
        let Self { action, node, parent, g, h } = self;
        TraceStep { action, node: name(node), parent: parent.map(name), g, h }
    }
}

/// Receives the steps of a search. Steps are made on demand, so `()` compiles to nothing.
pub(crate) trait Tracer {
    fn report(&mut self, step: impl FnOnce() -> TraceStep<u32>);

    fn is_listening(&self) -> bool {
        true
    }
}

impl Tracer for () {
    #[inline]
    fn report(&mut self, _: impl FnOnce() -> TraceStep<u32>) {}

    fn is_listening(&self) -> bool {
        false
    }
}

impl Tracer for &mut dyn FnMut(TraceStep<u32>) {
    fn report(&mut self, step: impl FnOnce() -> TraceStep<u32>) {
        self(step());
    }
}

impl Tracer for Option<Vec<TraceStep<u32>>> {
    fn report(&mut self, step: impl FnOnce() -> TraceStep<u32>) {
        if let Some(steps) = self {
            steps.push(step());
        }
    }
}
