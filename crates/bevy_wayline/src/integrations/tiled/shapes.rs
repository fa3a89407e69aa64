//! Which cells a drawn shape covers, and which it parts.

use bevy::prelude::*;
use bevy_ecs_tiled::prelude::tiled::{ObjectData, ObjectShape};

use wayline::Tiling;

const ROUND_POINTS: u32 = 24;
/// A centre this near to a shape's outline, in cells, is inside it.
const TOUCHING: f32 = 1e-3;

/// With the same bits on every platform, so that peers have the same walls.
pub(super) fn turn_by(degrees: f32) -> Vec2 {
    Vec2::from(libm::sincosf(degrees.to_radians())).yx()
}

/// A polygon, or a line if it is not closed.
pub(super) struct Outline {
    points: Vec<Vec2>,
    is_closed: bool,
}

impl Outline {
    pub(super) fn rectangle(size: Vec2) -> Self {
        Self { points: [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|corner| corner * size).into(), is_closed: true }
    }

    /// The one that touches the sides of such a rectangle.
    pub(super) fn diamond(size: Vec2) -> Self {
        let corners = [vec2(0.5, 0.0), vec2(1.0, 0.5), vec2(0.5, 1.0), vec2(0.0, 0.5)];
        Self { points: corners.map(|corner| corner * size).into(), is_closed: true }
    }

    /// In Tiled's pixels from the object's own point, before it is rotated. `None` for text.
    pub(super) fn of(object: &ObjectData) -> Option<Self> {
        let listed = |points: &[(f32, f32)]| points.iter().map(|&point| point.into()).collect();
        Some(match object.shape {
            ObjectShape::Rect { width, height } => Self::rectangle(Vec2::new(width, height)),
            ObjectShape::Ellipse { width, height } => Self::rounded(Vec2::new(width, height), Vec2::new(width, height)),
            ObjectShape::Capsule { width, height } => {
                Self::rounded(Vec2::new(width, height), Vec2::splat(width.min(height)))
            }
            ObjectShape::Polygon { ref points } => Self { points: listed(points), is_closed: true },
            ObjectShape::Polyline { ref points } => {
                Self { points: listed(points), is_closed: points.len() > 3 && points.first() == points.last() }
            }
            ObjectShape::Point(..) => Self { points: vec![Vec2::ZERO], is_closed: false },
            ObjectShape::Text { .. } => return None,
        })
    }

    /// A box whose corners are the quarters of an ellipse.
    fn rounded(size: Vec2, ellipse: Vec2) -> Self {
        let ways = (0..ROUND_POINTS).map(|at| turn_by((at as f32 + 0.5) * 360.0 / ROUND_POINTS as f32));
        Self {
            points: ways.map(|way| (size + way * ellipse + way.signum() * (size - ellipse)) / 2.0).collect(),
            is_closed: true,
        }
    }

    pub(super) fn mapped(mut self, map: impl Fn(Vec2) -> Vec2) -> Self {
        self.points.iter_mut().for_each(|point| *point = map(*point));
        self
    }

    fn sides(&self) -> impl Iterator<Item = [Vec2; 2]> {
        let closing = self.points.last().zip(self.points.first()).filter(|_| self.is_closed);
        self.points.windows(2).map(|pair| [pair[0], pair[1]]).chain(closing.map(|(&last, &first)| [last, first]))
    }

    fn holds(&self, point: Vec2) -> bool {
        let is_on = |[a, b]: [Vec2; 2]| Segment2d::new(a, b).closest_point(point).distance(point) < TOUCHING;
        let is_right_of = |&[a, b]: &[Vec2; 2]| {
            (a.y > point.y) != (b.y > point.y) && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
        };
        (self.is_closed && self.sides().filter(is_right_of).count() % 2 == 1) || self.sides().any(is_on)
    }

    fn crosses(&self, from: Vec2, to: Vec2) -> bool {
        let parts = |[a, b]: [Vec2; 2], [p, q]: [Vec2; 2]| (b - a).perp_dot(p - a) * (b - a).perp_dot(q - a);
        self.sides().any(|side| parts(side, [from, to]) < 0.0 && parts([from, to], side) <= 0.0)
    }
}

#[derive(Default)]
pub(super) struct Coverage {
    pub(super) cells: Vec<UVec2>,
    /// Pairs of cells that it passes between, and covers neither of.
    pub(super) edges: Vec<[UVec2; 2]>,
}

impl Coverage {
    /// Adds an outline that is along the axes of a map of this size. One that meets no centre and passes between none
    /// takes the cell that it is in.
    pub(super) fn add(&mut self, outline: &Outline, tiling: Tiling, size: UVec2) {
        let Some(&first) = outline.points.first().filter(|_| outline.points.iter().all(|point| point.is_finite()))
        else {
            return;
        };
        let (min, max) =
            outline.points.iter().fold((first, first), |(min, max), &point| (min.min(point), max.max(point)));
        let cell = |axes: IVec2| Some(tiling.from_axes(axes).as_uvec2()).filter(|cell| cell.cmplt(size).all());
        let corners = [UVec2::ZERO, size.with_x(0), size.with_y(0), size].map(|corner| tiling.to_axes(corner));
        let low = (min.floor().as_ivec2()).max(corners.into_iter().fold(IVec2::MAX, IVec2::min));
        let high = (max.ceil().as_ivec2()).min(corners.into_iter().fold(IVec2::MIN, IVec2::max));
        let sides: &[IVec2] =
            if tiling.is_hex() { &[IVec2::X, IVec2::Y, IVec2::new(1, -1)] } else { &[IVec2::X, IVec2::Y] };
        let before = self.cells.len() + self.edges.len();
        for at in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| IVec2::new(x, y))) {
            if outline.holds(at.as_vec2()) {
                self.cells.extend(cell(at));
                continue;
            }
            let is_parted =
                |next: &IVec2| outline.crosses(at.as_vec2(), next.as_vec2()) && !outline.holds(next.as_vec2());
            let parted = sides.iter().map(|&side| at + side).filter(is_parted);
            self.edges.extend(parted.filter_map(|next| Some([cell(at)?, cell(next)?])));
        }
        if self.cells.len() + self.edges.len() == before && (max - min).max_element() < 1.0 {
            self.cells.extend(cell(tiling.nearest_axes(min.midpoint(max))));
        }
    }
}
