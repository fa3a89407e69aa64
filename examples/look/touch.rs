//! Lets one finger stand in for the mouse, and turns two into a pinch.
//!
//! What a finger means is known only once it lifts, moves, waits or is joined by another. Its messages are held back
//! until then, so the game sees the press where the finger came down, and sees nothing of a pinch.

use bevy::{
    ecs::message::MessageCursor,
    input::{ButtonState, InputSystems, mouse::MouseButtonInput, touch::TouchPhase},
    prelude::*,
};
use std::{collections::VecDeque, time::Duration};

const LONG_PRESS: Duration = Duration::from_millis(400);
/// The two fingers of a pinch come down within this time of each other.
const PINCH_DELAY: Duration = Duration::from_millis(100);
/// A finger drags once it has moved this many pixels.
const SLACK: f32 = 10.0;

/// The mouse button that a long press stands for. A tap or a drag is the left button.
#[derive(Resource)]
pub struct LongPress(pub MouseButton);

/// Two fingers have moved. The point between them went `from` and `to`, in pixels.
#[derive(Message)]
pub struct Pinch {
    pub from: Vec2,
    pub to: Vec2,
    /// Their new distance from each other, divided by the old.
    pub spread: f32,
}

#[derive(Default)]
enum Gesture {
    #[default]
    None,
    Undecided {
        finger: TouchInput,
        since: Duration,
    },
    Holding {
        finger: TouchInput,
        button: MouseButton,
    },
    Pinching(Vec<TouchInput>),
}

/// What the game is told on this frame.
enum Effect {
    Press(TouchInput, MouseButton),
    Move(TouchInput),
    Release(TouchInput, MouseButton),
    /// The button comes up without a release, so what it began is dropped.
    Cancel(TouchInput, MouseButton),
    Pinch(Pinch),
}

#[derive(Default)]
struct Recogniser {
    gesture: Gesture,
    waiting: VecDeque<TouchInput>,
}

fn is_lifted(input: &TouchInput) -> bool {
    matches!(input.phase, TouchPhase::Ended | TouchPhase::Canceled)
}

impl Recogniser {
    /// A press or a release ends the frame's effects, so that the game sees each one.
    fn advance(&mut self, now: Duration, long_press: MouseButton) -> Vec<Effect> {
        let mut effects = Vec::new();
        while effects.last().is_none_or(|effect| matches!(effect, Effect::Move(_) | Effect::Pinch(_))) {
            if let Gesture::Undecided { finger, since } = self.gesture {
                effects.extend(self.decide(finger, now - since, long_press));
                break;
            }
            let Some(input) = self.waiting.pop_front() else { break };
            effects.extend(self.follow(input, now));
        }
        effects
    }

    fn decide(&mut self, finger: TouchInput, held: Duration, long_press: MouseButton) -> Option<Effect> {
        let moves = self.waiting.iter().take_while(|input| input.phase == TouchPhase::Moved);
        let is_drag = moves.clone().any(|input| input.position.distance(finger.position) > SLACK);
        let moves = moves.count();
        let button = match self.waiting.get(moves).map(|input| input.phase) {
            Some(TouchPhase::Started | TouchPhase::Canceled) => {
                self.gesture = Gesture::Pinching(vec![finger]);
                return None;
            }
            Some(_) => MouseButton::Left,
            None if is_drag && held > PINCH_DELAY => MouseButton::Left,
            None if held > LONG_PRESS => long_press,
            None => return None,
        };
        if !is_drag {
            self.waiting.drain(..moves);
        }
        self.gesture = Gesture::Holding { finger, button };
        Some(Effect::Press(finger, button))
    }

    fn follow(&mut self, input: TouchInput, now: Duration) -> Option<Effect> {
        let (next, effect) = match (std::mem::take(&mut self.gesture), input.phase) {
            (Gesture::None, TouchPhase::Started) => (Gesture::Undecided { finger: input, since: now }, None),
            (Gesture::Holding { finger, button }, phase) => match phase {
                TouchPhase::Started => (Gesture::Pinching(vec![finger, input]), Some(Effect::Cancel(finger, button))),
                TouchPhase::Moved => (Gesture::Holding { finger: input, button }, Some(Effect::Move(input))),
                TouchPhase::Ended => (Gesture::None, Some(Effect::Release(input, button))),
                TouchPhase::Canceled => (Gesture::None, Some(Effect::Cancel(input, button))),
            },
            (Gesture::Pinching(mut fingers), _) => {
                let pinch = pinch(&mut fingers, input).map(Effect::Pinch);
                (if fingers.is_empty() { Gesture::None } else { Gesture::Pinching(fingers) }, pinch)
            }
            (gesture, _) => (gesture, None),
        };
        self.gesture = next;
        effect
    }
}

fn pinch(fingers: &mut Vec<TouchInput>, input: TouchInput) -> Option<Pinch> {
    let before = fingers.extract_if(.., |finger| finger.id == input.id).next();
    if is_lifted(&input) {
        return None;
    }
    let other = fingers.first().map(|finger| finger.position);
    fingers.push(input);
    let (other, before, after) = (other?, before?.position, input.position);
    let spread = after.distance(other).max(SLACK) / before.distance(other).max(SLACK);
    Some(Pinch { from: before.midpoint(other), to: after.midpoint(other), spread })
}

pub fn plugin(app: &mut App) {
    app.insert_resource(LongPress(MouseButton::Left))
        .add_message::<Pinch>()
        .add_systems(PreUpdate, read_fingers.before(InputSystems));
}

fn read_fingers(
    mut touches: ResMut<Messages<TouchInput>>,
    mut unread: Local<MessageCursor<TouchInput>>,
    mut recogniser: Local<Recogniser>,
    long_press: Res<LongPress>,
    time: Res<Time<Real>>,
    mut mouse: ResMut<ButtonInput<MouseButton>>,
    mut clicks: MessageWriter<MouseButtonInput>,
    mut pinches: MessageWriter<Pinch>,
) {
    recogniser.waiting.extend(unread.read(&touches));
    touches.clear();
    for effect in recogniser.advance(time.elapsed(), long_press.0) {
        match effect {
            Effect::Press(finger, button) => {
                touches.write(finger);
                clicks.write(MouseButtonInput { button, state: ButtonState::Pressed, window: finger.window });
            }
            Effect::Move(finger) => _ = touches.write(finger),
            Effect::Release(finger, button) => {
                touches.write(finger);
                clicks.write(MouseButtonInput { button, state: ButtonState::Released, window: finger.window });
            }
            Effect::Cancel(finger, button) => {
                // Bevy's buttons stay pressed after a touch that is cancelled, but not after one that ends.
                touches.write(TouchInput { phase: TouchPhase::Ended, ..finger });
                mouse.reset(button);
            }
            Effect::Pinch(pinch) => _ = pinches.write(pinch),
        }
    }
    unread.clear(&touches);
}
