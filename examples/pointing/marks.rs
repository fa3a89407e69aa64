//! Shows where units were sent.

use super::CellSize;
use bevy::prelude::*;

const COLOR: Color = Color::srgb(0.55, 1.0, 1.0);

/// A ring that closes on a click.
#[derive(Component)]
pub struct Marker {
    at: Vec2,
    life: Timer,
}

impl Marker {
    pub fn new(at: Vec2) -> Self {
        Self { at, life: Timer::from_seconds(0.6, TimerMode::Once) }
    }
}

pub fn draw_markers(
    mut markers: Query<(Entity, &mut Marker)>,
    cell: Res<CellSize>,
    time: Res<Time>,
    mut gizmos: Gizmos,
    mut commands: Commands,
) {
    for (entity, mut marker) in &mut markers {
        gizmos.circle_2d(marker.at, cell.0 * (0.1 + 0.7 * marker.life.fraction_remaining()), COLOR);
        if marker.life.tick(time.delta()).is_finished() {
            commands.entity(entity).despawn();
        }
    }
}

pub fn draw_route(gizmos: &mut Gizmos, cell: CellSize, unit: &Transform, way: impl Iterator<Item = Vec2>) {
    let points: Vec<Vec2> = std::iter::once(unit.translation.truncate()).chain(way).collect();
    gizmos.circle_2d(points[points.len() - 1], cell.0 * 0.2, COLOR);
    gizmos.linestrip_2d(points, COLOR.with_alpha(0.55));
}
