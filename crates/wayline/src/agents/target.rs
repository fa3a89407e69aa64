//! Where something is that agents pursue, and what shape it has.

use super::slots::WalkerId;
use crate::{Tiling, limits::MAX_RADIUS, space::Lattice};
use glam::{IVec2, UVec2, Vec2};
use std::sync::Arc;

/// The caller's own name for a [`Target`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct TargetId(pub u64);

/// The place and shape of something that agents catch, follow or flee from.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Target {
    cells: Arc<[UVec2]>,
    /// Its middle and its radius.
    pub(super) body: Option<(Vec2, f32)>,
    pub(super) walker: Option<WalkerId>,
    /// If it is made of several.
    parts: Option<Arc<[Part]>>,
}

/// A piece of a target. Its middle is along the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Part {
    pub(crate) middle: Vec2,
    pub(crate) shape: Shape,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Shape {
    /// With its radius.
    Round(f32),
    Cell,
}

impl Target {
    /// Something that covers these cells.
    pub fn new(cells: impl IntoIterator<Item = UVec2>) -> Self {
        Self { cells: cells.into_iter().collect(), body: None, walker: None, parts: None }
    }

    /// Joins `targets` into one target, so that agents take the free places round any of them. `tiling` must be the
    /// tiling of the grid that they are on.
    pub fn all_of(tiling: Tiling, targets: &[Self]) -> Self {
        let parts = targets.iter().flat_map(|target| target.parts(tiling)).collect();
        Self { parts: Some(parts), ..Self::new(targets.iter().flat_map(|target| target.cells.iter().copied())) }
    }

    pub(crate) fn parts(&self, tiling: Tiling) -> impl Iterator<Item = Part> {
        let round = self.body.map(|(middle, radius)| Part { middle, shape: Shape::Round(radius) });
        let cells = self.cells.iter().filter(move |_| round.is_none() && self.parts.is_none());
        let cells = cells.map(move |&cell| Part { middle: tiling.to_axes(cell).as_vec2(), shape: Shape::Cell });
        self.parts.iter().flat_map(|parts| parts.iter().copied()).chain(round).chain(cells)
    }

    /// Along the axes.
    pub(crate) fn middle(&self, tiling: Tiling) -> Vec2 {
        let (sum, count) =
            self.parts(tiling).fold((Vec2::ZERO, 0.0), |(sum, count), part| (sum + part.middle, count + 1.0));
        sum / f32::max(count, 1.0)
    }

    /// Gives the target a round shape: its exact centre `middle`, along the tiling's axes, and its `radius` in cells.
    /// Agents that move freely then measure their range from `middle`. The call is ignored if a value is not finite.
    #[must_use]
    pub fn with_body(self, middle: Vec2, radius: f32) -> Self {
        Self { body: (middle.is_finite() && radius.is_finite()).then_some((middle, radius.max(0.0))), ..self }
    }

    /// Says that the target is the crowd's agent `walker`. Teammates that catch or follow the target then make way for
    /// that agent, and never push it.
    #[must_use]
    pub fn with_walker(self, walker: WalkerId) -> Self {
        Self { walker: Some(walker), ..self }
    }

    pub(crate) fn has_body(&self) -> bool {
        self.body.is_some()
    }

    pub(crate) fn covers_same_cells(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.cells, &other.cells) || self.cells == other.cells
    }

    /// How far its middle is from another's, along the axes.
    pub(crate) fn shift_from(&self, other: &Self) -> f32 {
        self.body.zip(other.body).map_or(0.0, |(own, theirs)| own.0.distance(theirs.0))
    }

    /// Its cells, and those whose centres are under its body.
    pub(crate) fn cells_covered(&self, lattice: &Lattice) -> Vec<UVec2> {
        let under = self.body.into_iter().flat_map(|(middle, radius)| {
            let (own, reach) = (lattice.tiling.nearest_axes(middle), radius.min(MAX_RADIUS) as i32 + 1);
            let square =
                (-reach..=reach).flat_map(move |y| (-reach..=reach).map(move |x| own.saturating_add(IVec2::new(x, y))));
            square.filter(move |axes| lattice.tiling.span(axes.as_vec2() - middle) <= radius)
        });
        let under = under.filter_map(|axes| lattice.cell_at_axes(axes)).map(|cell| cell.xy());
        self.cells.iter().copied().chain(under.filter(|cell| !self.cells.contains(cell))).collect()
    }

    /// The cells that it covers.
    pub fn cells(&self) -> &[UVec2] {
        &self.cells
    }
}
