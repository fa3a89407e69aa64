//! Fits the map into what the bar leaves of the window.

use super::{Bar, palette};
use bevy::{camera::ScalingMode, prelude::*};

/// In a narrower window than this, the bar's text shrinks.
const ROOMY: f32 = 900.0;

/// On an orthographic camera: how much of the world it shows, at the least.
#[derive(Component)]
pub struct Fit(pub Vec2);

/// A 2D camera that shows all of an area.
pub fn camera(middle: Vec2, size: Vec2) -> impl Bundle {
    (Camera2d, Msaa::Off, Fit(size), Transform::from_translation(middle.extend(0.0)))
}

pub fn plugin(app: &mut App) {
    app.insert_resource(ClearColor(palette::NIGHT)).add_systems(Update, fit);
}

fn fit(
    window: Single<&Window>,
    bar: Single<&ComputedNode, With<Bar>>,
    mut cameras: Query<(&Fit, &mut Projection)>,
    mut scale: ResMut<UiScale>,
) {
    scale.reborrow().map_unchanged(|scale| &mut scale.0).set_if_neq((window.width() / ROOMY).clamp(0.75, 1.0));
    let covered = (bar.size().y / window.physical_height().max(1) as f32).min(0.5);
    for (Fit(size), mut projection) in &mut cameras {
        if let Projection::Orthographic(projection) = &mut *projection {
            projection.scaling_mode = ScalingMode::AutoMin { min_width: size.x, min_height: size.y / (1.0 - covered) };
            projection.viewport_origin.y = (1.0 + covered) / 2.0;
        }
    }
}
