//! What the mouse points at.

use crate::NavFrame;
use bevy::{
    camera::{NormalizedRenderTarget, RenderTarget},
    ecs::system::SystemParam,
    prelude::*,
    window::PrimaryWindow,
};

/// Turns the cursor into a world point or a cell, under any camera.
///
/// Of the cameras that draw under the cursor it uses the one with the smallest viewport, such as a minimap's, and of
/// those the first to draw, so that a camera for the interface is passed over.
#[derive(SystemParam)]
pub struct NavCursor<'w, 's> {
    windows: Query<'w, 's, &'static Window>,
    primary: Query<'w, 's, Entity, With<PrimaryWindow>>,
    cameras: Query<'w, 's, (&'static Camera, &'static RenderTarget, &'static GlobalTransform)>,
    maps: Query<'w, 's, &'static NavFrame>,
}

impl NavCursor<'_, '_> {
    /// The point of a 2D world under the cursor, or `None` while it is outside every window.
    pub fn world(&self) -> Option<Vec2> {
        self.ray().map(|ray| ray.origin.truncate())
    }

    /// The cell under the cursor, in 2D or 3D, if there is exactly one map.
    pub fn cell(&self) -> Option<UVec2> {
        self.cell_in(self.maps.single().ok()?)
    }

    /// The cell of one map under the cursor.
    pub fn cell_on(&self, map: Entity) -> Option<UVec2> {
        self.cell_in(self.maps.get(map).ok()?)
    }

    fn cell_in(&self, frame: &NavFrame) -> Option<UVec2> {
        frame.cell_at(frame.hit(self.ray()?)?)
    }

    fn ray(&self) -> Option<Ray3d> {
        let under_cursor = self.cameras.iter().filter_map(|(camera, target, transform)| {
            let NormalizedRenderTarget::Window(window) = target.normalize(self.primary.single().ok())? else {
                return None;
            };
            let cursor = self.windows.get(window.entity()).ok()?.cursor_position()?;
            let view = camera.logical_viewport_rect()?;
            let rank = (view.size().element_product() as u64, camera.order);
            (camera.is_active && view.contains(cursor)).then_some((rank, camera, transform, cursor))
        });
        let (_, camera, transform, cursor) = under_cursor.min_by_key(|&(rank, ..)| rank)?;
        camera.viewport_to_world(transform, cursor).ok()
    }
}
