//! Click or drag to select.

use super::CellSize;
use bevy::prelude::*;
use bevy_wayline::prelude::*;

const COLOR: Color = Color::srgb(1.0, 1.0, 0.75);

#[derive(Component)]
pub struct Selectable;

#[derive(Component)]
pub struct Selected;

pub fn select(
    mouse: Res<ButtonInput<MouseButton>>,
    keys: Res<ButtonInput<KeyCode>>,
    cursor: NavCursor,
    units: Query<(Entity, &Transform), With<Selectable>>,
    cell: Res<CellSize>,
    mut drag: Local<Option<(Vec2, Vec2)>>,
    mut gizmos: Gizmos,
    mut commands: Commands,
) {
    if mouse.just_pressed(MouseButton::Left) {
        *drag = cursor.world().map(|point| (point, point));
    }
    let Some((from, to)) = &mut *drag else { return };
    *to = cursor.world().unwrap_or(*to);
    let area = Rect::from_corners(*from, *to);
    gizmos.rect_2d(area.center(), area.size(), COLOR);
    if mouse.pressed(MouseButton::Left) {
        return;
    }
    *drag = None;
    for (unit, transform) in &units {
        if area.inflate(cell.0 / 2.0).contains(transform.translation.truncate()) {
            commands.entity(unit).try_insert(Selected);
        } else if !keys.any_pressed([KeyCode::ShiftLeft, KeyCode::ShiftRight]) {
            commands.entity(unit).try_remove::<Selected>();
        }
    }
}

pub fn draw_rings(selected: Query<&Transform, With<Selected>>, cell: Res<CellSize>, mut gizmos: Gizmos) {
    for unit in &selected {
        gizmos.ellipse_2d(unit.translation.truncate() - Vec2::Y * cell.0 * 0.38, Vec2::new(0.45, 0.2) * cell.0, COLOR);
    }
}
