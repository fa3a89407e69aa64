//! Notices an agent that changing costs send to and fro.

use crate::space::Cost;
use std::time::Duration;

/// An agent has wavered enough once its way has become dearer this often, over this long, while it got no nearer.
const MOST_CHANGES: u8 = 5;
const LONGEST: Duration = Duration::from_secs(15);

#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Wavering {
    /// `least` is the least that the rest of its way has cost just before it became dearer, which was at `since`.
    Counting { least: Cost, since: Duration, changes: u8 },
    /// It keeps to its way.
    Resolved,
}

impl Wavering {
    /// Takes the news that a way, whose rest cost `left`, has become dearer.
    pub(crate) fn after(known: Option<Self>, left: Cost, now: Duration) -> Self {
        match known {
            Some(Self::Resolved) => Self::Resolved,
            Some(Self::Counting { least, since, changes }) if left + Cost::STRAIGHT >= least => {
                if changes >= MOST_CHANGES && now - since >= LONGEST {
                    Self::Resolved
                } else {
                    Self::Counting { least, since, changes: changes.saturating_add(1) }
                }
            }
            _ => Self::Counting { least: left, since: now, changes: 0 },
        }
    }
}
