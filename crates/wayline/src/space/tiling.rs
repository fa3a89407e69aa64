use glam::{IVec2, UVec2, Vec2, Vec3};

/// How a grid's cells fit together.
///
/// Every tiling has two straight *axes*, along which all steps look alike. On a square grid they are x and y.
/// Hexagons always have six neighbours, whatever the grid's [`Moves`](crate::Moves).
///
/// ```
/// # use wayline::{Grid, Moves, Tiling};
/// let grid = Grid::from_picture("...\n...", Moves::Four)?.with_tiling(Tiling::HexRowOdd);
/// assert!(grid.tiling().is_hex());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Tiling {
    /// Squares, which includes diamond isometric maps.
    #[default]
    Square,
    /// Squares sheared so that (x + 1, y) is a diagonal neighbour: staggered isometric maps.
    Staggered,
    /// Hexagons in axial coordinates: (x + 1, y − 1) is a neighbour.
    HexAxial,
    /// Hexagons in rows, with odd rows half a cell toward +x.
    HexRowOdd,
    /// Hexagons in rows, with even rows half a cell toward +x.
    HexRowEven,
    /// Hexagons in columns, with odd columns half a cell toward +y.
    HexColumnOdd,
    /// Hexagons in columns, with even columns half a cell toward +y.
    HexColumnEven,
}

impl Tiling {
    /// Whether the cells are hexagons.
    #[inline]
    pub fn is_hex(self) -> bool {
        !matches!(self, Self::Square | Self::Staggered)
    }

    /// Converts a cell to coordinates along the tiling's two straight axes. On a square grid they are the same.
    #[inline]
    pub fn to_axes(self, cell: UVec2) -> IVec2 {
        cell.as_ivec2().wrapping_sub(self.shear(cell.as_ivec2()))
    }

    /// Converts coordinates along the tiling's axes to a cell. The cell may lie off the grid.
    #[inline]
    pub fn from_axes(self, axes: IVec2) -> IVec2 {
        axes.wrapping_add(self.shear(axes))
    }

    /// The cell that holds `point`. Both the point and the result are in coordinates along the tiling's axes.
    pub fn nearest_axes(self, point: Vec2) -> IVec2 {
        // Far enough off any grid, and near enough for sums not to overflow.
        let point = point.clamp(Vec2::splat(-1e8), Vec2::splat(1e8));
        if !self.is_hex() {
            return (point + 0.5).floor().as_ivec2();
        }
        // The three cube coordinates sum to zero, so the one that rounds worst follows from the others.
        let cube = point.extend(-point.x - point.y);
        let mut rounded: Vec3 = cube.round();
        let worst = (rounded - cube).abs().max_position();
        let excess = rounded.element_sum();
        rounded[worst] -= excess;
        rounded.truncate().as_ivec2()
    }

    /// A point along the axes, in the plane where neighbouring centres are 1 apart.
    #[inline]
    pub(crate) fn to_plane(self, axes: Vec2) -> Vec2 {
        if self.is_hex() { Vec2::new(axes.x + axes.y * 0.5, axes.y * HEX_ROW) } else { axes }
    }

    /// From a point of the plane to its place along the axes.
    #[inline]
    pub(crate) fn off_plane(self, point: Vec2) -> Vec2 {
        if self.is_hex() { Vec2::new(point.x - point.y / HEX_ROW * 0.5, point.y / HEX_ROW) } else { point }
    }

    /// The straight distance that an offset along the axes spans, in cells.
    pub(crate) fn span(self, offset: Vec2) -> f32 {
        (offset.length_squared() + if self.is_hex() { offset.x * offset.y } else { 0.0 }).sqrt()
    }

    /// Depends only on the coordinate that it leaves alone, so it serves both ways.
    #[inline]
    fn shear(self, at: IVec2) -> IVec2 {
        match self {
            Self::Square | Self::HexAxial => IVec2::ZERO,
            Self::Staggered => IVec2::new(0, at.x.wrapping_neg()),
            Self::HexRowOdd => IVec2::new(at.y >> 1, 0),
            Self::HexRowEven => IVec2::new(at.y - (at.y >> 1), 0),
            Self::HexColumnOdd => IVec2::new(0, at.x >> 1),
            Self::HexColumnEven => IVec2::new(0, at.x - (at.x >> 1)),
        }
    }

    /// The square of the straight distance that an offset along the axes spans, in cells.
    pub(crate) fn span_squared(self, offset: IVec2) -> i64 {
        let offset = offset.as_i64vec2();
        offset.length_squared() + if self.is_hex() { offset.x * offset.y } else { 0 }
    }

    /// A lower bound on `span_squared` for cells whose own coordinates differ by at least `offset`.
    pub(crate) fn least_span_squared(self, offset: IVec2) -> i64 {
        let squared = offset.as_i64vec2().length_squared();
        // No shear shortens a distance to less than half.
        if self == Self::Square { squared } else { squared / 4 }
    }
}

/// √3 / 2, the distance between rows of hexagons.
pub(crate) const HEX_ROW: f32 = 0.866_025_4;
