//! Writes a unit's place into its `Transform`, and tells those writes from the game's.

use super::components::NavState;
use crate::maps::GridLayout;
use bevy::{ecs::change_detection::Tick, math::Vec3A, prelude::*};
use wayline::crowd::{Driver, WalkerState};

/// It is read several times a tick for every moving unit, so it stands apart from the rest of the unit's record.
#[derive(Component, Clone, Copy, Default)]
#[repr(C, align(64))]
pub(crate) struct Track {
    /// The translation as the plugin last wrote or read it.
    seen: Vec3A,
    normal: Vec3A,
    /// At depth zero: where the unit is, and where it was a tick ago.
    place: Vec3A,
    previous: Vec3A,
    /// The map's cells in the space of the unit's parent.
    layout: GridLayout,
    /// Where it is along the axes.
    position: Vec2,
    heading: IVec2,
    driver: Driver,
}

/// Going through all units as they lie in memory costs less, for each, than looking some up. The share is a guess.
pub(crate) fn is_worth_a_scan(wanted: usize, all: usize) -> bool {
    wanted * 3 > all
}

impl Track {
    pub(crate) fn new(layout: GridLayout, translation: Vec3, driver: Driver) -> Self {
        let mut track = Self { driver, seen: translation.into(), position: layout.axes(translation), ..default() };
        track.reframe(layout);
        track
    }

    #[inline]
    pub(crate) fn layout(&self) -> GridLayout {
        self.layout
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
    pub(crate) fn reframe(&mut self, layout: GridLayout) {
        self.layout = layout;
        self.normal = layout.normal().into();
        self.heading = IVec2::ZERO;
        self.move_to(self.position);
        self.previous = self.place;
    }

    #[inline(always)]
    pub(crate) fn move_to(&mut self, position: Vec2) {
        let point = Vec3A::from(self.layout.point(position));
        self.position = position;
        self.place = point - self.normal * self.normal.dot(point);
    }

    #[inline]
    pub(crate) fn has_moved(&self) -> bool {
        self.place != self.previous
    }

    #[inline]
    pub(crate) fn forget_move(&mut self) {
        self.previous = self.place;
    }

    #[inline]
    pub(crate) fn was_moved_by_game(&self, transform: &Transform) -> bool {
        Vec3A::from(transform.translation) != self.seen
            && !self.layout.is_same_place(transform.translation, self.seen.into())
    }

    /// What the translation will be in the next tick, where it is not smoothed.
    pub(crate) fn true_translation(&self, transform: &Transform) -> Vec3 {
        if !self.has_moved() || self.was_moved_by_game(transform) {
            return transform.translation;
        }
        (self.place + self.normal * self.normal.dot(transform.translation.into())).into()
    }

    /// Shows the unit where it truly is.
    #[inline]
    pub(crate) fn show(&mut self, transform: &mut Mut<Transform>) {
        self.write(transform, self.place);
    }

    /// Shows the unit a share of the way through its last tick.
    #[inline]
    pub(crate) fn show_between(&mut self, transform: &mut Mut<Transform>, share: f32) {
        self.write(transform, self.previous + (self.place - self.previous) * share);
    }

    /// The depth stays as the game set it.
    #[inline]
    fn write(&mut self, transform: &mut Mut<Transform>, place: Vec3A) {
        let old = Vec3A::from(transform.translation);
        self.seen = place + self.normal * self.normal.dot(old);
        if self.seen != old {
            transform.translation = self.seen.into();
        }
    }

    #[inline]
    pub(crate) fn describe(&mut self, state: WalkerState, shown: &mut NavState) {
        if std::mem::replace(&mut self.heading, state.heading) != state.heading && state.heading != IVec2::ZERO {
            shown.heading = self.layout.offset(state.heading.as_vec2()).normalize_or_zero();
        }
        shown.velocity = self.layout.offset(state.velocity);
        shown.activity = state.activity;
        shown.cell = Some(state.cell);
        shown.distance_left = state.distance_left;
    }
}

/// The units that moved in the last tick. It exists only while they are interpolated.
#[derive(Resource, Default)]
pub(crate) struct MovedUnits {
    units: Vec<Entity>,
    restored: Tick,
}

impl MovedUnits {
    pub(crate) fn units(&self) -> &[Entity] {
        &self.units
    }

    #[inline]
    pub(crate) fn push(&mut self, unit: Entity) {
        self.units.push(unit);
    }

    /// A `Transform` that last changed at this moment holds what the plugin put back.
    pub(crate) fn restored(&self) -> Tick {
        self.restored
    }

    pub(crate) fn note_restored(&mut self, now: Tick) {
        self.restored = now;
        self.units.clear();
    }
}
