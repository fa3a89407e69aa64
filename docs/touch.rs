//! The examples' touch gestures, as their systems see them.

#[path = "../examples/look/touch.rs"]
mod gestures;

use TouchPhase::{Ended, Moved, Started};
use bevy::{
    input::{InputPlugin, touch::TouchPhase},
    prelude::*,
    time::TimeUpdateStrategy,
};
use gestures::{LongPress, Pinch};
use std::time::Duration;

/// A finger's number, what it does, and where along the x axis.
type Finger = (u64, TouchPhase, f32);

#[derive(Debug, PartialEq)]
enum Seen {
    Press(MouseButton, f32),
    Release(MouseButton, f32),
    Pinch { shift: f32, spread: f32 },
}

/// Plays frames of a fifth of a second, and then some in which nothing happens.
fn play(long_press: MouseButton, frames: &[&[Finger]]) -> Vec<Seen> {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, InputPlugin, gestures::plugin))
        .insert_resource(LongPress(long_press))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(200)))
        .update();
    let mut seen = Vec::new();
    for frame in frames.iter().copied().chain([&[][..]; 4]) {
        for &(id, phase, x) in frame {
            let (position, window) = (vec2(x, 0.0), Entity::PLACEHOLDER);
            app.world_mut().write_message(TouchInput { phase, position, window, force: None, id });
        }
        app.update();
        let (mouse, touches) = (app.world().resource::<ButtonInput<MouseButton>>(), app.world().resource::<Touches>());
        let x = || touches.iter().chain(touches.iter_just_released()).next().unwrap().position().x;
        seen.extend(mouse.get_just_pressed().map(|&button| Seen::Press(button, x())));
        seen.extend(mouse.get_just_released().map(|&button| Seen::Release(button, x())));
        let mut pinches = app.world_mut().resource_mut::<Messages<Pinch>>();
        seen.extend(pinches.drain().map(|Pinch { from, to, spread }| Seen::Pinch { shift: to.x - from.x, spread }));
    }
    assert_eq!(app.world().resource::<ButtonInput<MouseButton>>().get_pressed().len(), 0);
    seen
}

#[test]
fn a_drag_presses_where_the_finger_came_down_however_slow_the_frames_are() {
    let (down, along, up) = ((0, Started, 10.0), (0, Moved, 90.0), (0, Ended, 90.0));
    let expected = [Seen::Press(MouseButton::Left, 10.0), Seen::Release(MouseButton::Left, 90.0)];
    assert_eq!(play(MouseButton::Right, &[&[down], &[along], &[up]]), expected);
    assert_eq!(play(MouseButton::Right, &[&[down, along, up]]), expected);
}

#[test]
fn a_long_press_is_the_button_that_the_scene_asks_for() {
    for button in [MouseButton::Left, MouseButton::Right] {
        let seen = play(button, &[&[(0, Started, 10.0)], &[], &[], &[], &[(0, Ended, 10.0)]]);
        assert_eq!(seen, [Seen::Press(button, 10.0), Seen::Release(button, 10.0)]);
    }
}

#[test]
fn a_pinch_clicks_nothing() {
    let lift: &[Finger] = &[(0, Ended, 0.0), (1, Ended, 200.0)];
    let seen = play(MouseButton::Right, &[&[(0, Started, 0.0)], &[(1, Started, 100.0)], &[(1, Moved, 200.0)], lift]);
    assert_eq!(seen, [Seen::Pinch { shift: 50.0, spread: 2.0 }]);
}

#[test]
fn a_second_finger_breaks_a_drag_off_without_a_release() {
    let lift: &[Finger] = &[(0, Ended, 50.0), (1, Ended, 99.0)];
    let seen = play(MouseButton::Right, &[&[(0, Started, 0.0)], &[(0, Moved, 50.0)], &[(1, Started, 99.0)], lift]);
    assert_eq!(seen, [Seen::Press(MouseButton::Left, 0.0)]);
}
