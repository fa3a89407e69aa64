use crate::Work;

/// How much work the latest search took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct SearchStats {
    /// Nodes taken off the open list, or steps of B*'s probes.
    pub expanded: u64,
    /// The work spent, summed over all the calls that the search took.
    pub work: Work,
    /// Whether B*'s probes ran out, so that A* found the route.
    pub fell_back: bool,
}
