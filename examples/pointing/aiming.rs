//! Right-click to point at a place, and drag to give a direction too.

use super::CellSize;
use bevy::prelude::*;
use bevy_wayline::NavCursor;

#[derive(Clone, Copy)]
pub struct Aim {
    pub at: Vec2,
    /// `None` until the cursor is a cell away.
    pub facing: Option<Vec2>,
}

#[derive(Resource, Clone, Copy, Default)]
pub enum Aiming {
    #[default]
    No,
    Held(Aim),
    /// For one frame.
    Released(Aim),
}

pub fn aim(
    mouse: Res<ButtonInput<MouseButton>>,
    cursor: NavCursor,
    cell: Res<CellSize>,
    mut aiming: ResMut<Aiming>,
    mut gizmos: Gizmos,
) {
    let held = match *aiming {
        Aiming::Held(aim) => Some(aim),
        _ => cursor.world().filter(|_| mouse.just_pressed(MouseButton::Right)).map(|at| Aim { at, facing: None }),
    };
    let Some(mut aim) = held else { return *aiming = Aiming::No };
    if let Some(point) = cursor.world() {
        aim.facing = Some(point - aim.at).filter(|drag| drag.length() >= cell.0);
    }
    if let Some(facing) = aim.facing {
        gizmos.arrow_2d(aim.at, aim.at + facing, Color::WHITE).with_tip_length(cell.0 / 2.0);
    }
    *aiming = if mouse.pressed(MouseButton::Right) {
        Aiming::Held(aim)
    } else if mouse.just_released(MouseButton::Right) {
        Aiming::Released(aim)
    } else {
        Aiming::No
    };
}
