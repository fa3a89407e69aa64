//! Writes a unit's place into its `Transform`, and tells those writes from the game's.

use super::components::NavState;
use crate::maps::GridLayout;
use bevy::{ecs::change_detection::Tick, math::Vec3A, platform::hash::FixedHasher, prelude::*};
use std::hash::BuildHasher;
use wayline::crowd::{Coast, Driver, Headway, WalkerState};

/// The map's cells in the space of a unit's parent.
#[derive(Component, Clone, Copy, Default)]
pub(crate) struct UnitFrame {
    layout: GridLayout,
    normal: Vec3A,
    /// The layout at depth zero.
    origin: Vec3A,
    x: Vec3A,
    y: Vec3A,
    /// Equal for equal layouts.
    hash: u64,
}

impl UnitFrame {
    pub(crate) fn new(layout: GridLayout) -> Self {
        let GridLayout { origin, x, y } = layout;
        let (normal, origin) = (Vec3A::from(layout.normal()), Vec3A::from(origin));
        let hash = FixedHasher.hash_one([layout.origin, x, y].map(|vector| vector.to_array().map(f32::to_bits)));
        Self { layout, normal, origin: origin - normal * normal.dot(origin), x: x.into(), y: y.into(), hash }
    }

    #[inline]
    pub(crate) fn layout(&self) -> GridLayout {
        self.layout
    }

    /// The point at these axes, with the depth of another.
    #[inline(always)]
    fn point(&self, axes: Vec2, depth_of: Vec3) -> Vec3 {
        (self.origin + (self.x * axes.x + self.y * axes.y) + self.normal * self.normal.dot(depth_of.into())).into()
    }
}

/// It is read several times a tick for every moving unit, so it is small and stands apart from the rest.
#[derive(Component, Clone, Copy, Default)]
#[require(UnitFrame, Coasting)]
pub(crate) struct Track {
    /// The translation as the plugin last wrote or read it.
    seen: Vec3,
    /// Along the axes: where the unit is, and where it was a tick ago.
    position: Vec2,
    previous: Vec2,
    /// The hash of its [`UnitFrame`].
    frame: u64,
    driver: Driver,
}

/// How a unit's walker goes on until its crowd next speaks of it, and the map of that crowd.
#[derive(Component, Clone, Copy, Default)]
pub(crate) struct Coasting(pub(crate) Option<(Entity, Coast)>);

impl Track {
    pub(crate) fn new(frame: &UnitFrame, translation: Vec3, driver: Driver) -> Self {
        let position = frame.layout.axes(translation);
        Self { seen: translation, position, previous: position, frame: frame.hash, driver }
    }

    #[inline]
    pub(crate) fn is_in(&self, frame: &UnitFrame) -> bool {
        self.frame == frame.hash
    }

    #[inline]
    pub(crate) fn position(&self) -> Vec2 {
        self.position
    }

    #[inline]
    pub(crate) fn driver(&self) -> Driver {
        self.driver
    }

    pub(crate) fn set_driver(&mut self, driver: Driver) {
        self.driver = driver;
    }

    /// Keeps the unit on its cell of a map that has moved. The next write shows it there.
    pub(crate) fn reframe(&mut self, frame: &UnitFrame) {
        self.frame = frame.hash;
        self.forget_move();
    }

    #[inline]
    pub(crate) fn move_to(&mut self, position: Vec2) {
        self.position = position;
    }

    #[inline]
    pub(crate) fn has_moved(&self) -> bool {
        self.position != self.previous
    }

    #[inline]
    pub(crate) fn forget_move(&mut self) {
        self.previous = self.position;
    }

    #[inline(always)]
    pub(crate) fn was_moved_by_game(&self, frame: &UnitFrame, transform: &Transform) -> bool {
        transform.translation != self.seen && !frame.layout.is_same_place(transform.translation, self.seen)
    }

    /// What the translation will be in the next tick, where it is not smoothed.
    pub(crate) fn true_translation(&self, frame: &UnitFrame, transform: &Transform) -> Vec3 {
        if !self.has_moved() || self.was_moved_by_game(frame, transform) {
            return transform.translation;
        }
        frame.point(self.position, transform.translation)
    }

    /// Shows the unit where it truly is.
    #[inline(always)]
    pub(crate) fn show(&mut self, frame: &UnitFrame, transform: &mut Mut<Transform>) {
        self.write(frame, transform, self.position);
    }

    /// Shows the unit a share of the way through its last tick.
    #[inline(always)]
    pub(crate) fn show_between(&mut self, frame: &UnitFrame, transform: &mut Mut<Transform>, share: f32) {
        self.write(frame, transform, self.previous + (self.position - self.previous) * share);
    }

    /// The depth stays as the game set it.
    #[inline(always)]
    fn write(&mut self, frame: &UnitFrame, transform: &mut Mut<Transform>, axes: Vec2) {
        self.seen = frame.point(axes, transform.translation);
        if self.seen != transform.translation {
            transform.translation = self.seen;
        }
    }
}

impl NavState {
    #[inline]
    pub(crate) fn describe(&mut self, frame: &UnitFrame, state: &WalkerState) {
        if state.heading != IVec2::ZERO {
            self.heading = frame.layout.offset(state.heading.as_vec2()).normalize_or_zero();
        }
        self.velocity = frame.layout.offset(state.velocity);
        self.activity = state.activity;
        self.cell = Some(state.cell);
        self.distance_left = state.distance_left;
    }

    #[inline]
    pub(crate) fn note_headway(&mut self, headway: Headway) {
        self.cell = Some(headway.cell);
        self.distance_left = headway.distance_left;
    }
}

/// The units that moved in the last tick. It exists only while they are interpolated.
#[derive(Resource, Default)]
pub(crate) struct MovedUnits {
    which: Moved,
    restored: Tick,
}

enum Moved {
    Listed(Vec<Entity>),
    TooManyToList,
}

impl Default for Moved {
    fn default() -> Self {
        Self::Listed(Vec::new())
    }
}

impl MovedUnits {
    /// `None` if any unit may have.
    pub(crate) fn units(&self) -> Option<&[Entity]> {
        if let Moved::Listed(units) = &self.which { Some(units) } else { None }
    }

    #[inline]
    pub(crate) fn push(&mut self, unit: Entity) {
        if let Moved::Listed(units) = &mut self.which {
            units.push(unit);
        }
    }

    pub(crate) fn stop_listing(&mut self) {
        self.which = Moved::TooManyToList;
    }

    /// A `Transform` that last changed at this moment holds what the plugin put back.
    pub(crate) fn restored(&self) -> Tick {
        self.restored
    }

    pub(crate) fn note_restored(&mut self, now: Tick) {
        self.restored = now;
        self.which = Moved::default();
    }
}
