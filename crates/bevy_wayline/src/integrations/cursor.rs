//! What the mouse or a finger points at.

use crate::{MapCell, NavChunk, NavFrame, maps::Annex};
use bevy::{
    camera::{NormalizedRenderTarget, RenderTarget},
    ecs::system::SystemParam,
    prelude::*,
    window::PrimaryWindow,
};

/// Makes [`NavCursor`] look through this camera and no other. That camera may draw to an image.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Default)]
#[must_use]
pub struct CursorCamera {
    #[entities]
    canvas: Option<Entity>,
}

impl CursorCamera {
    /// For a camera that draws to an image, which a sprite on the entity `canvas` shows. The image must be centred on
    /// `canvas`, and each pixel must have a size of 1 in that entity's local space.
    ///
    /// Without a canvas, the image is assumed to fill the primary window.
    pub fn on_canvas(canvas: Entity) -> Self {
        Self { canvas: Some(canvas) }
    }
}

/// Turns the cursor into a world point or a cell, under any camera. A finger on the primary window counts as the
/// cursor, up to and including the frame on which it is lifted.
///
/// If several cameras draw under the cursor, the one with the smallest viewport is used, such as a minimap's. On a tie,
/// the camera that draws first is used, so that a UI camera is skipped. Put a [`CursorCamera`] on a camera to choose it
/// yourself.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::prelude::*;
/// fn order(cursor: NavCursor, hero: Single<Entity, With<Mover>>, mut commands: Commands) {
///     if let Some(cell) = cursor.cell() {
///         commands.entity(*hero).insert(PathRequest::to_cell(cell));
///     }
/// }
/// ```
#[derive(SystemParam)]
pub struct NavCursor<'w, 's> {
    windows: Query<'w, 's, &'static Window>,
    primary: Query<'w, 's, Entity, With<PrimaryWindow>>,
    touches: Option<Res<'w, Touches>>,
    cameras: Query<
        'w,
        's,
        (&'static Camera, &'static RenderTarget, &'static GlobalTransform, Option<&'static CursorCamera>),
    >,
    canvases: Query<'w, 's, &'static GlobalTransform>,
    maps: Query<'w, 's, (Entity, &'static NavFrame, Option<&'static InheritedVisibility>), Without<NavChunk>>,
    main_maps: Query<'w, 's, &'static NavFrame, (Without<NavChunk>, Without<Annex>)>,
}

impl NavCursor<'_, '_> {
    /// The point of a 2D world under the cursor, or `None` while the cursor is outside every window.
    pub fn world(&self) -> Option<Vec2> {
        self.ray().map(|ray| ray.origin.truncate())
    }

    /// The cell under the cursor, in 2D or 3D, if there is exactly one map.
    pub fn cell(&self) -> Option<UVec2> {
        self.cell_in(self.main_maps.single().ok()?)
    }

    /// The cell of `map` that is under the cursor.
    pub fn cell_on(&self, map: Entity) -> Option<UVec2> {
        self.cell_in(self.maps.get(map).ok()?.1)
    }

    /// The cell under the cursor on each map that is not hidden, the nearest to the camera first.
    pub fn map_cells(&self) -> impl Iterator<Item = MapCell> + use<> {
        let ray = self.ray();
        let shown = self.maps.iter().filter(|(.., visibility)| visibility.is_none_or(|visibility| visibility.get()));
        let hit = |(map, frame, _): (Entity, &NavFrame, _)| {
            let point = frame.hit(ray?)?;
            Some((point.distance(ray?.origin), MapCell::new(map, frame.signed_cell_at(point)?)))
        };
        let mut hits: Vec<_> = shown.filter_map(hit).collect();
        hits.sort_by(|a, b| a.0.total_cmp(&b.0));
        hits.into_iter().map(|(_, cell)| cell)
    }

    fn cell_in(&self, frame: &NavFrame) -> Option<UVec2> {
        frame.cell_at(frame.hit(self.ray()?)?)
    }

    fn position_in(&self, window: Entity) -> Option<Vec2> {
        let touches = self.touches.iter().filter(|_| self.primary.contains(window));
        let fingers = touches.flat_map(|touches| touches.iter().chain(touches.iter_just_released()));
        let first = fingers.min_by_key(|touch| touch.id());
        first.map(|touch| touch.position()).or_else(|| self.windows.get(window).ok()?.cursor_position())
    }

    fn ray(&self) -> Option<Ray3d> {
        let mut named = self.cameras.iter().filter(|(camera, .., name)| camera.is_active && name.is_some());
        let Some((camera, target, transform, Some(name))) = named.next() else { return self.ray_from_window(|_| true) };
        if matches!(target, RenderTarget::Window(_)) {
            return self.ray_from_window(|name| name.is_some());
        }
        let size = camera.logical_target_size()?;
        let in_image = if let Some(canvas) = name.canvas {
            let point = self.ray_from_window(|name| name.is_none())?.origin;
            let on_canvas = self.canvases.get(canvas).ok()?.affine().inverse().transform_point3(point);
            size / 2.0 + Vec2::new(on_canvas.x, -on_canvas.y)
        } else {
            let window = self.primary.single().ok()?;
            self.position_in(window)? / self.windows.get(window).ok()?.size() * size
        };
        let is_inside = camera.logical_viewport_rect()?.contains(in_image);
        camera.viewport_to_world(transform, in_image).ok().filter(|_| is_inside)
    }

    fn ray_from_window(&self, counts: impl Fn(Option<&CursorCamera>) -> bool) -> Option<Ray3d> {
        let cameras = self.cameras.iter().filter(|&(.., name)| counts(name));
        let under_cursor = cameras.filter_map(|(camera, target, transform, _)| {
            let NormalizedRenderTarget::Window(window) = target.normalize(self.primary.single().ok())? else {
                return None;
            };
            let cursor = self.position_in(window.entity())?;
            let view = camera.logical_viewport_rect()?;
            let rank = (view.size().element_product() as u64, camera.order);
            (camera.is_active && view.contains(cursor)).then_some((rank, camera, transform, cursor))
        });
        let (_, camera, transform, cursor) = under_cursor.min_by_key(|&(rank, ..)| rank)?;
        camera.viewport_to_world(transform, cursor).ok()
    }
}
