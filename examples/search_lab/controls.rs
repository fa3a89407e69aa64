//! Buttons, keys and the mouse.

use super::{
    lab::{Lab, MUD, Playback},
    look::{Bar, Control, ON_OR_OFF, Pointer},
    searches::{SEARCHES, Search},
};
use bevy::prelude::*;
use bevy_wayline::NavCursor;
use wayline::{Moves, Terrain};

const STEPS_A_SECOND: f32 = 150.0;
/// A finger picks up the start or the goal from this many cells away.
const FINGER_REACH: u32 = 1;

const HINT: &str =
    "Drag the soldier or the gate, or draw walls. Right-drag lays mud. Drag from a wall or mud to erase.";
const TOUCH_HINT: &str = "Drag the soldier or the gate, or draw walls. Long-press and drag lays mud.";
const BUTTONS: [Control; 4] = [
    Control::new(KeyCode::Space, "Pause").with_states(ON_OR_OFF),
    Control::new(KeyCode::KeyS, "One step"),
    Control::new(KeyCode::KeyR, "Restart"),
    Control::new(KeyCode::KeyM, "Diagonals").with_states(ON_OR_OFF),
];

pub fn bar() -> Bar {
    let searches = SEARCHES.into_iter().map(|search| Control::new(search.key, search.name));
    Bar::new(HINT).by_touch(TOUCH_HINT).with_buttons(searches.chain(BUTTONS))
}

#[derive(Clone, Copy, PartialEq)]
enum Action {
    Choose(Search),
    PlayOrPause,
    Step,
    Restart,
    SwitchMoves,
}

fn action(key: &KeyCode) -> Option<Action> {
    Some(match key {
        KeyCode::Space => Action::PlayOrPause,
        KeyCode::KeyS => Action::Step,
        KeyCode::KeyR => Action::Restart,
        KeyCode::KeyM => Action::SwitchMoves,
        _ => Action::Choose(SEARCHES.into_iter().find(|search| search.key == *key)?),
    })
}

#[derive(Clone, Copy)]
pub enum Drag {
    Start,
    Goal,
    Brush(Terrain),
}

pub fn hovered(cursor: &NavCursor, lab: &Lab) -> Option<UVec2> {
    Some(cursor.world()?.round().as_ivec2().as_uvec2()).filter(|cell| cell.cmplt(lab.grid.size()).all())
}

pub fn press(keys: Res<ButtonInput<KeyCode>>, mut lab: ResMut<Lab>) {
    for action in keys.get_just_pressed().filter_map(action) {
        match action {
            Action::Choose(search) => lab.search = search,
            Action::SwitchMoves => {
                let moves = if lab.grid.moves() == Moves::Four { Moves::Eight } else { Moves::Four };
                lab.grid.set_moves(moves);
            }
            Action::PlayOrPause if lab.playback == Playback::Playing => lab.playback = Playback::Paused,
            Action::PlayOrPause => lab.playback = Playback::Playing,
            Action::Step => lab.playback = Playback::Paused,
            Action::Restart => {}
        }
        let goes_on = action == Action::Step || lab.playback == Playback::Playing;
        if (goes_on && lab.result().is_some()) || !matches!(action, Action::PlayOrPause | Action::Step) {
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
    pointer: Res<Pointer>,
    mut lab: ResMut<Lab>,
    mut drag: Local<Option<(Drag, UVec2)>>,
) -> Result {
    let Some(cell) = hovered(&cursor, &lab) else {
        // A stroke ends where it leaves the board. The start and the goal stay in hand while the button is down.
        drag.take_if(|(what, _)| matches!(what, Drag::Brush(_)) || mouse.get_pressed().len() == 0);
        return Ok(());
    };
    let brush = |terrain| Drag::Brush(if lab.grid.get(cell) == Some(terrain) { Terrain::OPEN } else { terrain });
    let is_on = |end: UVec2| cell.chebyshev_distance(end) <= if *pointer == Pointer::Finger { FINGER_REACH } else { 0 };
    let (what, from) = match mouse.get_just_pressed().next() {
        Some(MouseButton::Left) if is_on(lab.start) => (Drag::Start, cell),
        Some(MouseButton::Left) if is_on(lab.goal) => (Drag::Goal, cell),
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
