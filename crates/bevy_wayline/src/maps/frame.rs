//! Between cells and space.

use bevy::{
    math::{Affine3A, DVec2},
    prelude::*,
};
use wayline::{Grid, Tiling};

/// Where a grid's cells lie in its entity's local space. By default cell (x, y) is centred on the point (x, y, 0).
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::prelude::*;
/// let grid = Grid::from_picture("...", Moves::Four)?;
/// let ground = NavFrame::new(&grid, GridLayout::xz(2.0));
/// assert_eq!(ground.center((2, 0)), Vec3::new(4.0, 0.0, 0.0));
/// # Ok::<(), BevyError>(())
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[type_path = "bevy_wayline::frame"]
#[reflect(Component, Default)]
#[must_use]
pub struct GridLayout {
    pub(crate) origin: Vec3,
    pub(crate) x: Vec3,
    pub(crate) y: Vec3,
}

impl Default for GridLayout {
    fn default() -> Self {
        Self::xy(1.0)
    }
}

impl GridLayout {
    /// Square cells on the XY plane, as in a 2D game. `cell_size` is the side of a cell in the map's local space.
    pub fn xy(cell_size: f32) -> Self {
        Self::from_axes(Vec3::X * cell_size, Vec3::Y * cell_size)
    }

    /// Square cells on the XZ plane, the ground of a 3D game. `cell_size` is the side of a cell in the map's local
    /// space. The grid's y runs along z.
    pub fn xz(cell_size: f32) -> Self {
        Self::from_axes(Vec3::X * cell_size, Vec3::Z * cell_size)
    }

    /// Any layout. `x` and `y` are the offsets, in the map's local space, of one step along each of the [`Tiling`]'s
    /// two axes.
    pub fn from_axes(x: Vec3, y: Vec3) -> Self {
        Self { origin: Vec3::ZERO, x, y }
    }

    /// Regular hexagons on the XY plane, in rows or columns as `tiling` says. The centres of neighbours are `spacing`
    /// apart in the map's local space.
    pub fn hexagons(tiling: Tiling, spacing: f32) -> Self {
        let along = Vec3::X * spacing;
        let across = Vec3::new(0.5, 0.75_f32.sqrt(), 0.0) * spacing;
        match tiling {
            Tiling::HexColumnOdd | Tiling::HexColumnEven => Self::from_axes(across.yxz(), along.yxz()),
            _ => Self::from_axes(along, across),
        }
    }

    /// Centres cell (0, 0) on the point `origin` of the map's local space.
    pub fn with_origin(self, origin: Vec3) -> Self {
        Self { origin, ..self }
    }

    /// For cell numbers that are greater by this much along the axes.
    pub(crate) fn renumbered(self, by: IVec2) -> Self {
        if by == IVec2::ZERO { self } else { self.with_origin(self.point(-by.as_vec2())) }
    }

    pub(crate) fn transformed(self, by: Affine3A) -> Self {
        Self {
            origin: by.transform_point3(self.origin),
            x: by.transform_vector3(self.x),
            y: by.transform_vector3(self.y),
        }
    }

    #[inline]
    pub(crate) fn point(&self, axes: Vec2) -> Vec3 {
        self.origin + self.offset(axes)
    }

    #[inline]
    pub(crate) fn offset(&self, axes: Vec2) -> Vec3 {
        self.x * axes.x + self.y * axes.y
    }

    /// A point's place along the axes, whatever its depth. Not finite if the layout has no area.
    pub(crate) fn axes(&self, point: Vec3) -> Vec2 {
        self.axes_of_offset(point - self.origin)
    }

    pub(crate) fn axes_of_offset(&self, offset: Vec3) -> Vec2 {
        let x = self.x.as_dvec3();
        let y = self.y.as_dvec3();
        let offset = offset.as_dvec3();
        let normal = x.cross(y);
        (DVec2::new(offset.cross(y).dot(normal), x.cross(offset).dot(normal)) / normal.length_squared()).as_vec2()
    }

    /// Whether two points differ only in depth.
    pub(crate) fn is_same_place(&self, a: Vec3, b: Vec3) -> bool {
        self.axes_of_offset(a - b).abs().cmplt(Vec2::splat(1e-4)).all()
    }

    pub(crate) fn has_area(&self) -> bool {
        self.axes(self.origin + self.x).is_finite()
    }

    pub(crate) fn normal(&self) -> Vec3 {
        self.x.cross(self.y).normalize_or_zero()
    }
}

/// Converts between a map's cells and world points. The plugin puts this component on every map, and keeps it up to
/// date from the first frame in which the map exists.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::prelude::*;
/// fn snap_to_cells(frame: Single<&NavFrame>, mut things: Query<&mut Transform, Added<NavObstacle>>) {
///     for mut transform in &mut things {
///         if let Some(cell) = frame.cell_at(transform.translation) {
///             transform.translation = frame.center(cell);
///         }
///     }
/// }
/// ```
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[type_path = "bevy_wayline::frame"]
#[reflect(Component)]
pub struct NavFrame {
    pub(crate) layout: GridLayout,
    pub(crate) size: UVec2,
    pub(crate) tiling: Tiling,
}

/// The size of a map without bounds.
const ENDLESS: UVec2 = UVec2::MAX;

impl NavFrame {
    /// The `NavFrame` of a map with this `grid` and `layout` that stands at the world's origin. Use it to place things
    /// before the map is spawned.
    pub fn new(grid: &Grid, layout: GridLayout) -> Self {
        Self { layout, size: grid.size(), tiling: grid.tiling() }
    }

    pub(super) fn endless(tiling: Tiling, layout: GridLayout) -> Self {
        Self { layout, size: ENDLESS, tiling }
    }

    /// The world point at a cell's centre.
    pub fn center(&self, cell: impl Into<UVec2>) -> Vec3 {
        self.layout.point(self.tiling.to_axes(cell.into()).as_vec2())
    }

    /// The cell that holds a world point, or `None` off the map. The point's distance from the map's plane is ignored.
    pub fn cell_at(&self, point: Vec3) -> Option<UVec2> {
        self.signed_cell_at(point).map(|cell| cell.as_uvec2())
    }

    /// Like [`NavFrame::center`], for a cell whose coordinates may be negative.
    pub fn signed_center(&self, cell: impl Into<IVec2>) -> Vec3 {
        self.center(cell.into().as_uvec2())
    }

    /// Like [`NavFrame::cell_at`], with coordinates that may be negative. On a map of chunks, it also gives cells that
    /// are not loaded.
    pub fn signed_cell_at(&self, point: Vec3) -> Option<IVec2> {
        self.cell_on_or_off(point).filter(|&cell| self.has(cell))
    }

    pub(crate) fn is_endless(&self) -> bool {
        self.size == ENDLESS
    }

    pub(crate) fn has(&self, cell: IVec2) -> bool {
        self.is_endless() || cell.as_uvec2().cmplt(self.size).all()
    }

    /// Where a ray meets the map's plane.
    pub fn hit(&self, ray: Ray3d) -> Option<Vec3> {
        let normal = self.layout.normal();
        let distance = (self.layout.origin - ray.origin).dot(normal) / ray.direction.dot(normal);
        (0.0..f32::INFINITY).contains(&distance).then(|| ray.get_point(distance))
    }

    /// `None` for a point that is not finite.
    pub(crate) fn cell_on_or_off(&self, point: Vec3) -> Option<IVec2> {
        let axes = self.layout.axes(point);
        axes.is_finite().then(|| self.tiling.from_axes(self.tiling.nearest_axes(axes)))
    }
}
