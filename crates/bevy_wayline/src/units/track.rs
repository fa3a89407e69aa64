//! Writes a unit's place into its `Transform`, and tells those writes from the game's.

use super::components::NavState;
use crate::maps::GridLayout;
use bevy::{
    ecs::{change_detection::Tick, entity::MapEntities},
    math::Vec3A,
    platform::hash::FixedHasher,
    prelude::*,
};
use std::hash::BuildHasher;
use wayline::{
    Tiling,
    crowd::{DeadReckoning, Driver, ReckoningSample, WalkerState},
};

/// The cells of its navigation world's grid that are round a unit, in the space of its parent.
#[derive(Component, Clone, Copy, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct UnitFrame {
    layout: GridLayout,
    normal: Vec3A,
    /// The layout at depth zero.
    origin: Vec3A,
    x: Vec3A,
    y: Vec3A,
    /// What is added to a cell of its map to find it on that grid, and the same along the axes.
    offset: IVec2,
    shift: IVec2,
    /// Equal for equal frames.
    hash: u64,
}

impl UnitFrame {
    /// `layout` is its map's.
    pub(crate) fn new(layout: GridLayout, tiling: Tiling, offset: IVec2) -> Self {
        let shift = tiling.to_axes(offset.as_uvec2());
        let layout = layout.renumbered(shift);
        let GridLayout { origin, x, y } = layout;
        let (normal, origin) = (Vec3A::from(layout.normal()), Vec3A::from(origin));
        let hash =
            FixedHasher.hash_one(([layout.origin, x, y].map(|vector| vector.to_array().map(f32::to_bits)), offset));
        Self {
            layout,
            normal,
            origin: origin - normal * normal.dot(origin),
            x: x.into(),
            y: y.into(),
            offset,
            shift,
            hash,
        }
    }

    /// Whether it was made from this layout of a map.
    pub(crate) fn is_for(&self, layout: GridLayout) -> bool {
        layout.renumbered(self.shift) == self.layout
    }

    pub(crate) fn offset(&self) -> IVec2 {
        self.offset
    }

    /// What is added to a position in another frame of its map, to have it in this one.
    pub(crate) fn shift_from(&self, other: &Self) -> Vec2 {
        (self.shift - other.shift).as_vec2()
    }

    /// A cell of the grid in its map's numbers.
    #[inline]
    fn name(&self, cell: UVec2) -> UVec2 {
        cell.wrapping_sub(self.offset.as_uvec2())
    }

    /// The point at these axes that is as far above the map as another is above that of `old`.
    pub(crate) fn lifted_like(&self, axes: Vec2, point: Vec3, old: &Self) -> Vec3 {
        self.layout.point(axes) + Vec3::from(self.normal * old.normal.dot((point - old.layout.origin).into()))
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
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[require(UnitFrame, Reckoning)]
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

/// How a unit's walker goes on until its crowd next speaks of it, and the navigation world of that crowd.
#[derive(Component, Clone, Copy, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[component(map_entities)]
pub(crate) struct Reckoning(pub(crate) Option<(Entity, DeadReckoning)>);

impl MapEntities for Reckoning {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        self.0.iter_mut().for_each(|(nav_world, _)| nav_world.map_entities(mapper));
    }
}

impl Track {
    pub(crate) fn new(frame: &UnitFrame, translation: Vec3, driver: Driver) -> Self {
        Self::at(frame, translation, frame.layout.axes(translation), driver)
    }

    /// Far from the origin, a position is known better than a translation can say.
    pub(crate) fn at(frame: &UnitFrame, translation: Vec3, position: Vec2, driver: Driver) -> Self {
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

    /// To be put on its true position is no move. Another crate that smooths it does that before each tick.
    #[inline(always)]
    pub(crate) fn was_moved_by_game(&self, frame: &UnitFrame, transform: &Transform) -> bool {
        let at = transform.translation;
        at != self.seen
            && !frame.layout.is_same_place(at, self.seen)
            && !frame.layout.is_same_place(at, frame.point(self.position, at))
    }

    /// What the translation will be in the next tick, where it is not smoothed.
    pub(crate) fn true_translation(&self, frame: &UnitFrame, transform: &Transform) -> Vec3 {
        if !self.has_moved() || self.was_moved_by_game(frame, transform) {
            return transform.translation;
        }
        frame.point(self.position, transform.translation)
    }

    /// Undoes the smoothing, as the start of the next tick would.
    pub(crate) fn settle(&mut self, frame: &UnitFrame, transform: &mut Transform) {
        if self.has_moved() && !self.was_moved_by_game(frame, transform) {
            self.seen = frame.point(self.position, transform.translation);
            transform.translation = self.seen;
        }
        self.forget_move();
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
        (self.activity, self.is_in_range) = (state.activity, state.is_in_range);
        self.cell = Some(frame.name(state.cell));
        self.distance_left = state.distance_left;
    }

    #[inline]
    pub(crate) fn note_sample(&mut self, frame: &UnitFrame, sample: ReckoningSample) {
        self.cell = Some(frame.name(sample.cell));
        self.distance_left = sample.distance_left;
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
