//! Right-click to move, drag to form up, and the routes that follow.

use super::pointing::{Aim, Aiming, CellSize, Marker, Pointing, Selected, draw_route};
use bevy::prelude::*;
use bevy_wayline::{Formation, prelude::*};

/// The formation that a drag gives.
#[derive(Resource, Clone, Copy, Default)]
pub enum Shape {
    #[default]
    Box,
    Line,
    Wedge,
    AsTheyStand,
}

impl Shape {
    pub const NAMES: [&str; 4] = ["box", "line", "wedge", "as they stand"];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    fn formation(self) -> Formation {
        match self {
            Self::Box => Formation::square(),
            Self::Line => Formation::line(),
            Self::Wedge => Formation::wedge(),
            Self::AsTheyStand => Formation::as_they_stand(),
        }
    }

    fn next(self) -> Self {
        match self {
            Self::Box => Self::Line,
            Self::Line => Self::Wedge,
            Self::Wedge => Self::AsTheyStand,
            Self::AsTheyStand => Self::Box,
        }
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Shape>().add_systems(Update, (give_orders.after(Pointing), read_keys, draw_routes));
}

fn give_orders(
    aiming: Res<Aiming>,
    keys: Res<ButtonInput<KeyCode>>,
    shape: Res<Shape>,
    selected: Query<Entity, With<Selected>>,
    navigation: Navigation,
    cell: Res<CellSize>,
    mut gizmos: Gizmos,
    mut commands: Commands,
) {
    let group = |Aim { at, facing }| {
        let mut request = PathRequest::to_world(at).or_nearest();
        if let Some(facing) = facing {
            request = request.in_formation(shape.formation().keeping_pace()).facing(facing.extend(0.0));
        }
        GroupMove::new(selected, request)
    };
    match *aiming {
        Aiming::Held(aim) => {
            for (_, place) in navigation.preview(&group(aim)) {
                gizmos.circle_2d(place.truncate(), cell.0 * 0.35, Color::WHITE);
            }
        }
        Aiming::Released(aim) if !selected.is_empty() => {
            let is_queued = keys.any_pressed([KeyCode::ShiftLeft, KeyCode::ShiftRight]);
            commands.trigger(if is_queued { group(aim).queued() } else { group(aim) });
            commands.spawn(Marker::new(aim.at));
        }
        _ => {}
    }
}

fn read_keys(
    keys: Res<ButtonInput<KeyCode>>,
    selected: Query<Entity, With<Selected>>,
    mut shape: ResMut<Shape>,
    mut commands: Commands,
) {
    if keys.just_pressed(KeyCode::KeyH) {
        selected.iter().for_each(|entity| commands.trigger(Halt { entity }));
    }
    if keys.just_pressed(KeyCode::KeyR) {
        *shape = shape.next();
    }
}

fn draw_routes(
    units: Query<(Entity, &Transform), With<Path>>,
    navigation: Navigation,
    cell: Res<CellSize>,
    mut gizmos: Gizmos,
) {
    for (unit, transform) in &units {
        draw_route(&mut gizmos, *cell, transform, navigation.way_ahead(unit).map(Vec3::truncate));
    }
}
