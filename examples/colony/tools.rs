//! What the player builds with, and the speed of the game.

use super::{
    look::{Buttons, Control},
    rules::{
        land::{Build, Land, Structure},
        raid::Raid,
    },
};
use bevy::prelude::*;
use bevy_wayline::prelude::*;

#[derive(Resource, Clone, Copy, Default, PartialEq)]
enum Tool {
    #[default]
    Wall,
    Door,
    Forbid,
    Erase,
}

/// How far round the cursor a zone is painted.
const BRUSH: i32 = 1;

const TOOLS: [(KeyCode, &str, Tool); 4] = [
    (KeyCode::KeyW, "Wall", Tool::Wall),
    (KeyCode::KeyD, "Door", Tool::Door),
    (KeyCode::KeyF, "Keep-out zone", Tool::Forbid),
    (KeyCode::KeyE, "Erase", Tool::Erase),
];
const SPEEDS: [(KeyCode, &str, f32); 3] =
    [(KeyCode::Digit1, "Speed x1", 1.0), (KeyCode::Digit2, "Speed x3", 3.0), (KeyCode::Digit3, "Speed x15", 15.0)];

pub fn buttons() -> impl Iterator<Item = Control> {
    let tools = TOOLS.into_iter().map(|(key, name, _)| Control::new(key, name));
    tools
        .chain([Control::new(KeyCode::KeyR, "Call a raid")])
        .chain(SPEEDS.map(|(key, name, _)| Control::new(key, name)))
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Tool>().add_systems(Update, (read_keys, paint));
}

fn read_keys(
    keys: Res<ButtonInput<KeyCode>>,
    mut tool: ResMut<Tool>,
    mut time: ResMut<Time<Virtual>>,
    mut buttons: Buttons,
    mut commands: Commands,
) {
    for (key, _, choice) in TOOLS {
        if keys.just_pressed(key) {
            *tool = choice;
        }
        buttons.light_if(key, *tool == choice);
    }
    for (key, _, speed) in SPEEDS {
        if keys.just_pressed(key) {
            time.set_relative_speed(speed);
        }
        buttons.light_if(key, time.relative_speed() == speed);
    }
    if keys.just_pressed(KeyCode::KeyR) {
        commands.trigger(Raid);
    }
}

/// The cells of a stroke after its first. Each shares a side with the one before, so a wall has no gaps.
fn stroke(from: IVec2, to: IVec2) -> impl Iterator<Item = IVec2> {
    let next = move |&at: &IVec2| {
        let steps = [IVec2::X, IVec2::Y].map(|axis| (to - at).signum() * axis);
        steps
            .into_iter()
            .filter(|&step| step != IVec2::ZERO)
            .map(|step| at + step)
            .min_by_key(|&cell| (to - from).perp_dot(cell - from).abs())
    };
    std::iter::successors(Some(from), next).skip(1)
}

fn paint(
    mouse: Res<ButtonInput<MouseButton>>,
    cursor: NavCursor,
    tool: Res<Tool>,
    land: Res<Land>,
    mut areas: Query<&mut NavArea>,
    mut last: Local<Option<MapCell>>,
    mut commands: Commands,
) -> Result {
    // The last cells of a quick stroke come on the frame of its release.
    let is_held = mouse.pressed(MouseButton::Left) || mouse.just_released(MouseButton::Left);
    let is_drawing = mouse.just_pressed(MouseButton::Left) || (last.is_some() && is_held);
    let now = cursor.map_cells().next().filter(|_| is_drawing);
    let cells: Vec<MapCell> = match (std::mem::replace(&mut *last, now), now) {
        (Some(from), Some(to)) if from.map == to.map => {
            stroke(from.cell, to.cell).map(|cell| MapCell::new(to.map, cell)).collect()
        }
        (_, now) => now.into_iter().collect(),
    };
    last.take_if(|_| !mouse.pressed(MouseButton::Left));
    for at in cells {
        let is_under_brush =
            |other: MapCell| other.map == at.map && (other.cell - at.cell).abs().max_element() <= BRUSH;
        match *tool {
            Tool::Wall => commands.trigger(Build(at, Some(Structure::Wall))),
            Tool::Door => commands.trigger(Build(at, Some(Structure::Door))),
            Tool::Forbid => areas.get_mut(land.forbidden)?.extend(land.cells().filter(|&other| is_under_brush(other))),
            Tool::Erase => {
                commands.trigger(Build(at, None));
                areas.get_mut(land.forbidden)?.retain(|other| !is_under_brush(other));
            }
        }
    }
    Ok(())
}
