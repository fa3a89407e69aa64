//! What the player builds with, and the speed of the game.

use super::rules::{
    land::{Build, Land, Structure},
    raid::Raid,
};
use bevy::prelude::*;
use bevy_wayline::prelude::*;

#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub enum Tool {
    #[default]
    Wall,
    Door,
    Forbid,
    Erase,
}

/// How far round the cursor a zone is painted.
const BRUSH: i32 = 1;

pub fn plugin(app: &mut App) {
    app.init_resource::<Tool>().add_systems(Update, (read_keys, paint));
}

fn read_keys(
    keys: Res<ButtonInput<KeyCode>>,
    mut tool: ResMut<Tool>,
    mut time: ResMut<Time<Virtual>>,
    mut commands: Commands,
) {
    for key in keys.get_just_pressed() {
        match key {
            KeyCode::KeyW => *tool = Tool::Wall,
            KeyCode::KeyD => *tool = Tool::Door,
            KeyCode::KeyF => *tool = Tool::Forbid,
            KeyCode::KeyE => *tool = Tool::Erase,
            KeyCode::KeyR => commands.trigger(Raid),
            KeyCode::Digit1 => time.set_relative_speed(1.0),
            KeyCode::Digit2 => time.set_relative_speed(3.0),
            KeyCode::Digit3 => time.set_relative_speed(15.0),
            _ => {}
        }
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
    let is_drawing = mouse.just_pressed(MouseButton::Left) || (last.is_some() && mouse.pressed(MouseButton::Left));
    let now = cursor.map_cells().next().filter(|_| is_drawing);
    let cells: Vec<MapCell> = match (std::mem::replace(&mut *last, now), now) {
        (Some(from), Some(to)) if from.map == to.map => {
            stroke(from.cell, to.cell).map(|cell| MapCell::new(to.map, cell)).collect()
        }
        (_, now) => now.into_iter().collect(),
    };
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
