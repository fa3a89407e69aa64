//! Who passes through whom.

/// The collision groups of a round body, as 16 bits each. Two solid walkers keep apart only if each is in a group that
/// the other meets. A walker on cells has the default: it is in the first group, and meets all.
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

    /// In these groups, and meeting those.
    pub const fn new(is_in: u16, meets: u16) -> Self {
        Self { is_in, meets }
    }

    /// Whether the two keep apart.
    #[inline]
    pub fn meets(self, other: Self) -> bool {
        self.meets & other.is_in != 0 && other.meets & self.is_in != 0
    }
}
