//! Who yields to whom.

use crate::agents::RightOfWay;

/// Earlier tiers go first.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Tier {
    InDeadlock,
    /// It has long been stuck, and has drawn a lot.
    Boosted,
    /// It is in an aisle, where it could not make way.
    InAisle,
    UnderWay,
    /// It waits for a door, a link or an aisle.
    Waiting,
    GoingBack,
    #[default]
    Resting,
}

/// The lesser goes first: by tier, by mass, and then the nearer to its goal, or to the aisle that it queues for.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Rank {
    pub(super) tier: Tier,
    pub(super) right_of_way: RightOfWay,
    pub(super) distance_left: f32,
}

impl Rank {
    /// Before all others of its tier.
    pub(super) fn first_in(tier: Tier) -> Self {
        Self { tier, right_of_way: RightOfWay::FIRST, distance_left: 0.0 }
    }

    /// What a body lends to one in its way.
    pub(super) fn just_below(self) -> Self {
        Self { distance_left: self.distance_left * 1.0001 + 0.001, ..self }
    }
}
