//! Who passes through whom.

/// The collision groups of an agent with `Steering`: the groups that it is in, and the groups that it meets (collides
/// with). Two solid agents keep apart only if each is in a group that the other meets. An agent without `Steering` has
/// the default: it is in the first group, and meets all 16.
///
/// ```
/// # use wayline::crowd::Groups;
/// const AIR: u16 = 0b10;
/// let bird = Groups::new(AIR, AIR);
/// assert!(bird.meets(bird) && !bird.meets(Groups::default()));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect), type_path = "wayline::crowd")]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Groups {
    is_in: u16,
    meets: u16,
}

impl Default for Groups {
    fn default() -> Self {
        Self::ORDINARY
    }
}

impl Groups {
    pub(super) const ORDINARY: Self = Self::new(1, u16::MAX);
    pub(super) const ALL: Self = Self::new(u16::MAX, u16::MAX);

    /// `is_in` is a bit mask of the groups that the agent belongs to, and `meets` is a bit mask of the groups that it
    /// collides with.
    pub const fn new(is_in: u16, meets: u16) -> Self {
        Self { is_in, meets }
    }

    /// Whether an agent with these groups and an agent with the groups `other` keep apart.
    #[inline]
    pub fn meets(self, other: Self) -> bool {
        self.meets & other.is_in != 0 && other.meets & self.is_in != 0
    }
}
