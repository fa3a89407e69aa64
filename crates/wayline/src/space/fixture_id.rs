/// The caller's own name for a [`Fixture`](crate::Fixture). The Bevy plugin uses the ids from 2⁶³ up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct FixtureId(pub u64);
