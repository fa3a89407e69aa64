use super::OpenList;
use std::collections::VecDeque;

/// Which entry of a [`Line`] is served.
#[derive(Clone, Copy, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum End {
    #[default]
    Oldest,
    Newest,
}

/// An open list that ignores costs.
#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Line {
    end: End,
    nodes: VecDeque<u32>,
}

impl Line {
    pub(crate) fn reset(&mut self, end: End) {
        self.end = end;
        self.nodes.clear();
    }
}

impl<C> OpenList<C> for Line {
    fn push(&mut self, node: u32, _: C, _: C) {
        self.nodes.push_back(node);
    }

    fn pop(&mut self) -> Option<u32> {
        match self.end {
            End::Oldest => self.nodes.pop_front(),
            End::Newest => self.nodes.pop_back(),
        }
    }
}
