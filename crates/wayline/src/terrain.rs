//! What a cell is made of.

/// A game's own name for a sort of ground, such as water or lava. Only a [`Profile`](crate::Profile) acts on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct TerrainKind(pub u8);

impl TerrainKind {
    /// The default kind, for terrain that was given no other.
    pub const PLAIN: Self = Self(0);
    /// The kind that the map readers give to swamp.
    pub const SWAMP: Self = Self(254);
    /// The kind that the map readers give to water.
    pub const WATER: Self = Self(255);
}

/// A cell's ground: a wall or a weight, and a [`TerrainKind`]. More costly ground sorts later, and [`Terrain::WALL`]
/// sorts last.
///
/// ```
/// # use wayline::{Terrain, TerrainKind};
/// let bog = Terrain::weighted(6).with_kind(TerrainKind::SWAMP);
/// assert_eq!((bog.weight(), Terrain::WALL.weight()), (Some(6), None));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
pub struct Terrain {
    /// Zero for a wall.
    weight: u8,
    kind: TerrainKind,
}

impl Terrain {
    /// Ground of weight 1.
    pub const OPEN: Self = Self::weighted(1);
    /// A cell that cannot be entered.
    pub const WALL: Self = Self { weight: 0, kind: TerrainKind::PLAIN };

    /// Ground that costs `weight` times as much as [`Terrain::OPEN`] to enter, and takes `weight` times as long. A
    /// weight of 0 counts as 1.
    pub const fn weighted(weight: u8) -> Self {
        Self { weight: if weight == 0 { 1 } else { weight }, kind: TerrainKind::PLAIN }
    }

    /// Sets the terrain's kind, and keeps its weight. A wall stays a wall.
    #[must_use]
    pub const fn with_kind(self, kind: TerrainKind) -> Self {
        Self { kind, ..self }
    }

    /// The weight, or `None` for a wall.
    pub const fn weight(self) -> Option<u8> {
        if self.is_wall() { None } else { Some(self.weight) }
    }

    /// The game's name for this sort of ground.
    pub const fn kind(self) -> TerrainKind {
        self.kind
    }

    /// Whether the cell cannot be entered.
    pub const fn is_wall(self) -> bool {
        self.weight == 0
    }
}

impl Default for Terrain {
    fn default() -> Self {
        Self::OPEN
    }
}

impl Ord for Terrain {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        let rank = |terrain: &Self| (terrain.weight.wrapping_sub(1), std::cmp::Reverse(terrain.kind));
        rank(self).cmp(&rank(other))
    }
}

impl PartialOrd for Terrain {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}
