//! Buttons that press keys, and show the state of what they control.

use super::{Pointer, Screen, bar::text, palette};
use bevy::{ecs::system::SystemParam, prelude::*, ui::UiSystems};

/// The width of a letter of Bevy's default font, as a share of the font's size.
const LETTER_WIDTH: f32 = 0.6;
const PADDING: f32 = 7.0;
/// The least height that a finger hits reliably, in pixels.
const FINGER: f32 = 44.0;

/// A button, and the key that does the same.
#[derive(Component, Clone, Copy)]
#[require(Button, Light)]
pub struct Control {
    key: KeyCode,
    name: &'static str,
    states: &'static [&'static str],
    state: Option<&'static str>,
}

#[derive(Component, Clone, Copy, Default, PartialEq)]
enum Light {
    #[default]
    Off,
    On,
}

impl Control {
    pub const fn new(key: KeyCode, name: &'static str) -> Self {
        Self { key, name, states: &[], state: None }
    }

    /// The button is made wide enough for each of `states`, so it does not move when it shows another.
    pub const fn with_states(self, states: &'static [&'static str]) -> Self {
        Self { states, ..self }
    }

    fn label(&self, state: Option<&str>, pointer: Pointer) -> String {
        let name = state.map_or(self.name.into(), |state| format!("{}: {state}", self.name));
        let key = format!("{:?}", self.key).replace("Key", "").replace("Digit", "");
        if pointer == Pointer::Finger { name } else { format!("[{key}] {name}") }
    }

    pub(super) fn bundle(self) -> impl Bundle {
        (self, children![(text("", Color::WHITE), TextLayout::justify(Justify::Center))])
    }

    pub(super) fn node(&self, screen: Screen, pointer: Pointer, font_size: f32) -> Node {
        let longest = self.states.iter().copied().max_by_key(|state| state.len());
        let width = (self.label(longest, pointer).len() + 1) as f32 * LETTER_WIDTH * font_size + 2.0 * PADDING;
        Node {
            width: if screen == Screen::Large { px(width) } else { Val::Auto },
            min_width: px(0),
            height: px(if (screen, pointer) == (Screen::Large, Pointer::Mouse) { 27.0 } else { FINGER }),
            align_items: AlignItems::Center,
            justify_content: JustifyContent::Center,
            border_radius: BorderRadius::all(px(4)),
            ..default()
        }
    }
}

/// Shows the game's state on the buttons, each named by its key.
#[derive(SystemParam)]
pub struct Buttons<'w, 's>(Query<'w, 's, (&'static mut Control, &'static mut Light)>);

impl Buttons<'_, '_> {
    pub fn show(&mut self, key: KeyCode, state: &'static str) {
        for (mut control, _) in self.0.iter_mut().filter(|(control, _)| control.key == key) {
            if control.state.replace(state).is_some_and(|old| old != state) {
                info!("{}: {state}", control.name);
            }
        }
    }

    pub fn light_if(&mut self, key: KeyCode, condition: bool) {
        for (_, mut light) in self.0.iter_mut().filter(|(control, _)| control.key == key) {
            light.set_if_neq(if condition { Light::On } else { Light::Off });
        }
    }

    /// For a button whose states are [`ON_OR_OFF`].
    pub fn switch_on_if(&mut self, key: KeyCode, condition: bool) {
        self.light_if(key, condition);
        self.show(key, if condition { "on" } else { "off" });
    }
}

pub const ON_OR_OFF: &[&str] = &["on", "off"];

pub fn plugin(app: &mut App) {
    app.init_resource::<Pointer>()
        .add_systems(PreUpdate, press_keys.after(UiSystems::Focus))
        .add_systems(PostUpdate, paint.before(UiSystems::Prepare));
}

fn press_keys(buttons: Query<(&Control, &Interaction), Changed<Interaction>>, mut keys: ResMut<ButtonInput<KeyCode>>) {
    for (control, _) in buttons.iter().filter(|(_, interaction)| **interaction == Interaction::Pressed) {
        keys.press(control.key);
        keys.release(control.key);
    }
}

fn paint(
    mut buttons: Query<(&Control, &Light, &Interaction, &Children, &mut BackgroundColor)>,
    mut labels: Query<(&mut Text, &mut TextColor)>,
    pointer: Res<Pointer>,
) -> Result {
    for (control, light, interaction, children, mut background) in &mut buttons {
        let (ground, ink) = match (light, interaction) {
            (Light::On, _) => (palette::GOLD, palette::NIGHT),
            (Light::Off, Interaction::None) => (palette::SLATE, Color::WHITE),
            (Light::Off, _) => (palette::WATER, Color::WHITE),
        };
        let (mut label, mut color) = labels.get_mut(children[0])?;
        background.set_if_neq(BackgroundColor(ground));
        color.set_if_neq(TextColor(ink));
        label.set_if_neq(Text(control.label(control.state, *pointer)));
    }
    Ok(())
}
