//! Effort, counted so that budgets give the same results on every machine.

/// An amount of computing. `Work(1)` is about the effort of expanding one cell in a search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
pub struct Work(pub u64);

impl Work {
    /// A budget that never runs out.
    pub const UNLIMITED: Self = Self(u64::MAX);

    /// Takes `amount` out of this budget, or all that is left.
    #[inline]
    pub fn spend(&mut self, amount: Self) {
        self.0 = self.0.saturating_sub(amount.0);
    }

    /// Whether nothing is left.
    #[inline]
    pub fn is_spent(self) -> bool {
        self.0 == 0
    }
}
