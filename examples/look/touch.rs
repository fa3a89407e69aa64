//! Lets a finger stand in for the mouse: a tap or a drag is the left button, and a long press the right.

use bevy::{prelude::*, ui::UiSystems};
use std::time::Duration;

const LONG_PRESS: Duration = Duration::from_millis(400);
/// A finger that has moved so many pixels drags.
const SLACK: f32 = 10.0;

#[derive(Clone, Copy, Default)]
enum Finger {
    #[default]
    Up,
    Undecided(Duration),
    Holds(MouseButton),
}

pub fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, press_buttons.after(UiSystems::Focus));
}

fn press_buttons(
    touches: Res<Touches>,
    interface: Query<&Interaction>,
    time: Res<Time<Real>>,
    mut finger: Local<Finger>,
    mut mouse: ResMut<ButtonInput<MouseButton>>,
) {
    if touches.any_just_pressed()
        && matches!(*finger, Finger::Up)
        && interface.iter().all(|part| *part == Interaction::None)
    {
        *finger = Finger::Undecided(time.elapsed());
    }
    let touch = touches.iter().next();
    if let Finger::Undecided(since) = *finger {
        let is_tap_or_drag = touch.is_none_or(|touch| touch.distance().length() > SLACK);
        if is_tap_or_drag || time.elapsed() - since > LONG_PRESS {
            let button = if is_tap_or_drag { MouseButton::Left } else { MouseButton::Right };
            mouse.press(button);
            *finger = Finger::Holds(button);
        }
    }
    if let (Finger::Holds(button), None) = (*finger, touch) {
        mouse.release(button);
        *finger = Finger::Up;
    }
}
