//! Who goes first, by mass.

/// One that is this many times as heavy as another stands like a wall to it.
const FAR_HEAVIER: f32 = 5.0;
/// Masses that differ by less than about half a percent go by one right of way.
const DROPPED_BITS: u32 = 15;

/// The lesser goes first.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct RightOfWay(pub(crate) u16);

impl RightOfWay {
    pub(crate) const FIRST: Self = Self(0);
    pub(crate) const LAST: Self = Self(u16::MAX);
    pub(crate) const ORDINARY: Self = Self::of_mass(1.0);

    /// Positive floats sort as their bits do.
    pub(crate) const fn of_mass(mass: f32) -> Self {
        Self(!((mass.to_bits() >> DROPPED_BITS) as u16))
    }

    /// To within the bits that were dropped.
    #[inline]
    pub(crate) fn mass(self) -> f32 {
        f32::from_bits(u32::from(!self.0) << DROPPED_BITS)
    }

    pub(crate) fn just_before(self) -> Self {
        Self(self.0.saturating_sub(1))
    }

    /// Whether one of this mass would not make way for it.
    #[inline]
    pub(crate) fn is_outweighed_by(self, mass: f32) -> bool {
        Self::of_mass(mass / FAR_HEAVIER) <= self
    }
}

/// How an agent stands to the target that it pursues.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Footing {
    #[default]
    OutOfRange,
    InRange,
    /// It is in range on a place of its own, and its friends go round it.
    Holding,
}

impl Footing {
    /// Whether it keeps its place from a friend. That one gets through by being far heavier, or by having waited.
    #[inline]
    pub(crate) fn holds_against(self, own: RightOfWay, theirs: RightOfWay, their_mass: f32) -> bool {
        self == Self::Holding && theirs == RightOfWay::of_mass(their_mass) && !own.is_outweighed_by(their_mass)
    }
}
