//! The names of what is laid over a grid for some units only.

/// Names the costs and the fog that a grid keeps for those whose [`Profile`](crate::Profile) heeds them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Overlay {
    /// One team's. The Bevy plugin has that team's units heed it by themselves.
    Team(u32),
    /// One of the game's own, such as danger or light.
    Custom(u32),
}
