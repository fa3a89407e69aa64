//! Click or drag to select. A finger has no right button, so its tap on the ground is an order.

use super::{Aim, Aiming, CellSize};
use bevy::prelude::*;
use bevy_wayline::prelude::*;

const COLOR: Color = Color::srgb(1.0, 1.0, 0.75);
/// More rings than this would hide the army's colour.
const MOST_BRIGHT_RINGS: usize = 60;

#[derive(Component)]
pub struct Selectable;

#[derive(Component)]
pub struct Selected;

pub fn select(
    mouse: Res<ButtonInput<MouseButton>>,
    keys: Res<ButtonInput<KeyCode>>,
    touches: Res<Touches>,
    cursor: NavCursor,
    mut aiming: ResMut<Aiming>,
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
    // A pinch, or another tool, has broken the drag off.
    if !mouse.just_released(MouseButton::Left) {
        return;
    }
    let is_inside = |transform: &Transform| area.inflate(cell.0 / 2.0).contains(transform.translation.truncate());
    if touches.any_just_released() && area.size().length() < cell.0 && !units.iter().any(|(_, at)| is_inside(at)) {
        *aiming = Aiming::Released(Aim { at: area.center(), facing: None });
        return;
    }
    for (unit, transform) in &units {
        if is_inside(transform) {
            commands.entity(unit).try_insert(Selected);
        } else if !keys.any_pressed([KeyCode::ShiftLeft, KeyCode::ShiftRight]) {
            commands.entity(unit).try_remove::<Selected>();
        }
    }
}

pub fn draw_rings(selected: Query<&Transform, With<Selected>>, cell: Res<CellSize>, mut gizmos: Gizmos) {
    let color = if selected.count() > MOST_BRIGHT_RINGS { COLOR.with_alpha(0.2) } else { COLOR };
    for unit in &selected {
        gizmos.ellipse_2d(unit.translation.truncate() - Vec2::Y * cell.0 * 0.38, Vec2::new(0.45, 0.2) * cell.0, color);
    }
}
