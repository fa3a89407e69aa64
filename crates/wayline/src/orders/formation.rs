//! The shapes that a group can take.

use crate::{PathError, limits::MAX_FORMATION};
use glam::Vec2;

/// The shape in which a group stands at its goal.
///
/// ```
/// # use wayline::crowd::Formation;
/// let phalanx = Formation::ranks(8).with_spacing(2.0).keeping_pace();
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect), type_path = "wayline::crowd")]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[must_use]
pub struct Formation {
    shape: Shape,
    #[cfg_attr(feature = "serde", serde(with = "crate::reals"))]
    spacing: Option<f32>,
    pub(super) pace: Pace,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect), type_path = "wayline::crowd")]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Shape {
    Ranks(u32),
    Square,
    Wedge,
    AsTheyStand,
    Given(#[cfg_attr(feature = "serde", serde(with = "crate::reals"))] Vec<Vec2>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect), type_path = "wayline::crowd")]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Pace {
    Own,
    Slowest,
}

/// The members of a group that have one rank and one size.
pub(super) struct Company {
    pub(super) count: usize,
    pub(super) least_spacing: f32,
    pub(super) usual_spacing: f32,
}

impl Formation {
    /// One row, with everyone side by side.
    pub fn line() -> Self {
        Self::ranks(u32::MAX)
    }

    /// Rows of `width` agents, one row behind another. A `width` of 1 makes a single file.
    pub fn ranks(width: u32) -> Self {
        Self::new(Shape::Ranks(width))
    }

    /// A box that is as deep as it is wide.
    pub fn square() -> Self {
        Self::new(Shape::Square)
    }

    /// A triangle: one agent in the front row, then three, then five, and so on.
    pub fn wedge() -> Self {
        Self::new(Shape::Wedge)
    }

    /// The shape that the group has now. `with_spacing` has no effect on it.
    pub fn as_they_stand() -> Self {
        Self::new(Shape::AsTheyStand)
    }

    /// A shape of your own. Each of `points` is an offset from the goal, in multiples of the spacing, with x to the
    /// right and y ahead. A group with fewer agents than points takes the first points. A larger group repeats the
    /// shape behind.
    pub fn on_points(points: impl IntoIterator<Item = Vec2>) -> Self {
        Self::new(Shape::Given(points.into_iter().take(MAX_FORMATION).collect()))
    }

    fn new(shape: Shape) -> Self {
        Self { shape, spacing: None, pace: Pace::Own }
    }

    /// Sets the distance between the centres of neighbours to `spacing` cells. By default, agents without `Steering`
    /// stand side by side, and agents with it half a cell farther apart. No two agents are given the same cell.
    pub fn with_spacing(self, spacing: f32) -> Self {
        Self { spacing: Some(spacing), ..self }
    }

    /// Makes the group march in its shape, at the pace of its slowest member. The shape narrows for a gap, and forms
    /// again beyond it. Without this option, each agent takes its own cheapest route, at its own speed.
    pub fn keeping_pace(self) -> Self {
        Self { pace: Pace::Slowest, ..self }
    }

    pub(crate) fn check(&self, facing: Option<Vec2>) -> Result<(), PathError> {
        let points = if let Shape::Given(points) = &self.shape { &points[..] } else { &[] };
        let is_valid = points.iter().chain(&facing).all(|point| point.is_finite())
            && self.spacing.is_none_or(|spacing| spacing > 0.0 && spacing.is_finite());
        is_valid.then_some(()).ok_or(PathError::InvalidFormation)
    }

    /// The same for a group that leaves the middle to the one that it escorts.
    pub(super) fn offsets_round_middle(&self, mut present: Vec<Vec2>, spacing: f32) -> Vec<Vec2> {
        if matches!(&self.shape, Shape::AsTheyStand)
            || matches!(&self.shape, Shape::Given(points) if !points.is_empty())
        {
            return self.offsets(present, 0.0, spacing);
        }
        present.push(Vec2::ZERO);
        let mut offsets = self.offsets(present, spacing, spacing);
        let middle =
            (0..offsets.len()).min_by_key(|&at| offsets[at].length_squared().to_bits()).map(|at| offsets.remove(at));
        offsets.into_iter().map(|offset| offset - middle.unwrap_or_default()).collect()
    }

    /// The offsets of each company in turn. Companies stand one behind another, each at its own spacing and about as
    /// wide as the largest of them would be with its kind alone. A shape that has no ranks is dealt out from the front.
    pub(super) fn offsets_by_company(&self, present: Vec<Vec2>, companies: &[Company]) -> Vec<Vec2> {
        let spacing = |company: &Company| self.spacing.unwrap_or(company.usual_spacing).max(company.least_spacing);
        let (Some(main), Some(largest)) = (
            companies.iter().max_by_key(|company| company.count),
            companies.iter().max_by(|a, b| spacing(a).total_cmp(&spacing(b))),
        ) else {
            return Vec::new();
        };
        let files = match self.shape {
            Shape::Ranks(width) if companies.len() > 1 => width as usize,
            Shape::Square if companies.len() > 1 => (present.len() - 1).isqrt() + 1,
            Shape::Wedge if spacing(main) != spacing(largest) => usize::MAX,
            _ => {
                let mut offsets = self.offsets(present, largest.least_spacing, largest.usual_spacing);
                if companies.len() > 1 && self.shape != Shape::AsTheyStand {
                    offsets.sort_by(|a, b| b.y.total_cmp(&a.y));
                }
                return offsets;
            }
        };
        let (mut offsets, mut back, mut last) = (Vec::new(), 0.0, None::<f32>);
        for company in companies {
            let own = spacing(company);
            let width = |rank: usize| {
                if self.shape == Shape::Wedge {
                    2 * (rank + offsets.len().isqrt()) + 1
                } else {
                    (files as f32 * spacing(main) / own + 0.01) as usize
                }
            };
            let points = in_ranks(company.count, width);
            let front = back - last.map_or(0.0, |last| (last + own) / 2.0);
            offsets.extend(points.iter().map(|&point| (point - Vec2::Y * points[0].y) * own + Vec2::Y * front));
            (back, last) = (offsets[offsets.len() - 1].y, Some(own));
        }
        offsets.into_iter().map(|offset| offset - Vec2::Y * back / 2.0).collect()
    }

    /// In cells, with x to the right and y ahead. `present` is the same of the members as they stand. `least` and
    /// `usual` are spacings.
    fn offsets(&self, present: Vec<Vec2>, least: f32, usual: f32) -> Vec<Vec2> {
        let count = present.len();
        let points = match &self.shape {
            Shape::AsTheyStand => return present,
            &Shape::Ranks(width) => in_ranks(count, |_| width as usize),
            Shape::Wedge => in_ranks(count, |rank| 2 * rank + 1),
            Shape::Given(points) if !points.is_empty() => {
                let (back, front) =
                    points.iter().fold((f32::MAX, f32::MIN), |(min, max), at| (min.min(at.y), max.max(at.y)));
                (0..count)
                    .map(|at| points[at % points.len()] - Vec2::Y * (at / points.len()) as f32 * (front - back + 1.0))
                    .collect()
            }
            Shape::Square | Shape::Given(_) => in_ranks(count, |_| (count - 1).isqrt() + 1),
        };
        points.into_iter().map(|point| point * self.spacing.unwrap_or(usual).max(least)).collect()
    }
}

/// A last rank that is not full stands in the middle files.
fn in_ranks(count: usize, width_of: impl Fn(usize) -> usize) -> Vec<Vec2> {
    let (mut points, mut rank) = (Vec::with_capacity(count), 0);
    while points.len() < count {
        let width = width_of(rank).clamp(1, count);
        let present = width.min(count - points.len());
        let first = ((width - present) / 2) as f32 - (width - 1) as f32 / 2.0;
        points.extend((0..present).map(|file| Vec2::new(first + file as f32, -(rank as f32))));
        rank += 1;
    }
    points.into_iter().map(|point| point + Vec2::Y * (rank - 1) as f32 / 2.0).collect()
}
