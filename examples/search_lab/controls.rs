//! Buttons, keys and the mouse.

use super::lab::{Lab, MUD, Playback, SIZE};
use bevy::prelude::*;
use bevy_wayline::NavCursor;
use wayline::{Algorithm, Moves, Terrain};

const STEPS_A_SECOND: f32 = 150.0;

pub const HINT: &str =
    "Drag to draw walls, or to move the start or the goal. Right-drag lays mud. Drag from either to erase.";
pub const KEYS: &[(KeyCode, &str)] = &[
    (KeyCode::Digit1, "1 Default"),
    (KeyCode::Digit2, "2 A*"),
    (KeyCode::Digit3, "3 Dijkstra"),
    (KeyCode::Digit4, "4 Breadth"),
    (KeyCode::Digit5, "5 Depth"),
    (KeyCode::Digit6, "6 Greedy"),
    (KeyCode::Digit7, "7 A* x2"),
    (KeyCode::Digit8, "8 B*"),
    (KeyCode::Space, "Space Play/pause"),
    (KeyCode::KeyS, "S Step"),
    (KeyCode::KeyR, "R Restart"),
    (KeyCode::KeyM, "M 4/8 ways"),
];

#[derive(Clone, Copy, PartialEq)]
enum Action {
    Choose(Algorithm),
    PlayOrPause,
    Step,
    Restart,
    SwitchMoves,
}

fn action(key: &KeyCode) -> Option<Action> {
    Some(match key {
        KeyCode::Digit1 => Action::Choose(Algorithm::Auto),
        KeyCode::Digit2 => Action::Choose(Algorithm::AStar),
        KeyCode::Digit3 => Action::Choose(Algorithm::Dijkstra),
        KeyCode::Digit4 => Action::Choose(Algorithm::BreadthFirst),
        KeyCode::Digit5 => Action::Choose(Algorithm::DepthFirst),
        KeyCode::Digit6 => Action::Choose(Algorithm::Greedy),
        KeyCode::Digit7 => Action::Choose(Algorithm::WeightedAStar(2.0)),
        KeyCode::Digit8 => Action::Choose(Algorithm::BStar),
        KeyCode::Space => Action::PlayOrPause,
        KeyCode::KeyS => Action::Step,
        KeyCode::KeyR => Action::Restart,
        KeyCode::KeyM => Action::SwitchMoves,
        _ => return None,
    })
}

#[derive(Clone, Copy)]
pub enum Drag {
    Start,
    Goal,
    Brush(Terrain),
}

pub fn hovered(cursor: &NavCursor) -> Option<UVec2> {
    Some(cursor.world()?.round().as_ivec2().as_uvec2()).filter(|cell| cell.cmplt(SIZE).all())
}

pub fn press(keys: Res<ButtonInput<KeyCode>>, mut lab: ResMut<Lab>) {
    for action in keys.get_just_pressed().filter_map(action) {
        match action {
            Action::Choose(algorithm) => lab.algorithm = algorithm,
            Action::SwitchMoves => {
                let moves = if lab.grid.moves() == Moves::Four { Moves::Eight } else { Moves::Four };
                lab.grid.set_moves(moves);
            }
            Action::PlayOrPause if lab.playback == Playback::Playing && lab.result().is_none() => {
                lab.playback = Playback::Paused
            }
            Action::PlayOrPause => lab.playback = Playback::Playing,
            Action::Step => lab.playback = Playback::Paused,
            Action::Restart => {}
        }
        if lab.result().is_some() || !matches!(action, Action::PlayOrPause | Action::Step) {
            lab.restart();
        }
        if action == Action::Step {
            lab.step();
        }
    }
}

pub fn draw(
    mouse: Res<ButtonInput<MouseButton>>,
    cursor: NavCursor,
    mut lab: ResMut<Lab>,
    mut drag: Local<Option<(Drag, UVec2)>>,
) -> Result {
    let Some(cell) = hovered(&cursor) else {
        // A stroke ends where it leaves the board. The start and the goal stay in hand while the button is down.
        drag.take_if(|(what, _)| matches!(what, Drag::Brush(_)) || mouse.get_pressed().len() == 0);
        return Ok(());
    };
    let brush = |terrain| Drag::Brush(if lab.grid.get(cell) == Some(terrain) { Terrain::OPEN } else { terrain });
    let (what, from) = match mouse.get_just_pressed().next() {
        Some(MouseButton::Left) if cell == lab.start => (Drag::Start, cell),
        Some(MouseButton::Left) if cell == lab.goal => (Drag::Goal, cell),
        Some(MouseButton::Left) => (brush(Terrain::WALL), cell),
        Some(MouseButton::Right) => (brush(MUD), cell),
        _ => match drag.take_if(|(_, from)| *from != cell || mouse.get_pressed().len() == 0) {
            Some(drag) if mouse.get_pressed().len() + mouse.get_just_released().len() > 0 => drag,
            _ => return Ok(()),
        },
    };
    *drag = Some((what, cell)).filter(|_| mouse.get_pressed().len() > 0);
    match what {
        Drag::Start => lab.start = cell,
        Drag::Goal => lab.goal = cell,
        Drag::Brush(terrain) => {
            let steps = from.manhattan_distance(cell).max(1);
            let line = (1..=steps).map(|step| from.as_vec2().lerp(cell.as_vec2(), step as f32 / steps as f32));
            let ends = [lab.start, lab.goal];
            let cells = line.map(|point| point.round().as_uvec2()).filter(|cell| !ends.contains(cell));
            lab.grid.set_many(cells.map(|cell| (cell, terrain)))?;
        }
    }
    // A finished search stays finished, so that its answer follows the mouse.
    let was_finished = lab.result().is_some();
    lab.restart();
    if was_finished {
        lab.finish();
    }
    Ok(())
}

pub fn play(time: Res<Time>, mut lab: ResMut<Lab>, mut due: Local<f32>) {
    if lab.playback == Playback::Playing {
        *due = due.fract() + time.delta_secs() * STEPS_A_SECOND;
        (0..*due as u32).for_each(|_| lab.step());
    }
}
