//! The bar at the bottom: what to click, a button for each key, and a line of figures.

use super::palette;
use bevy::{prelude::*, ui::UiSystems};

#[derive(Component)]
#[require(Interaction)]
pub struct Bar;

/// The line of figures.
#[derive(Component)]
pub struct Status;

/// A button that presses this key.
#[derive(Component)]
struct Presses(KeyCode);

impl Bar {
    /// A plugin that shows it.
    pub fn with(hint: &'static str, keys: &'static [(KeyCode, &'static str)]) -> impl Plugin {
        move |app: &mut App| {
            let row = Node {
                flex_wrap: FlexWrap::Wrap,
                align_items: AlignItems::Center,
                column_gap: px(6),
                row_gap: px(4),
                ..default()
            };
            let buttons = Children::spawn(SpawnIter(keys.iter().map(|&(key, label)| button(key, label))));
            let column = Node {
                position_type: PositionType::Absolute,
                bottom: px(0),
                width: percent(100),
                flex_direction: FlexDirection::Column,
                padding: UiRect::axes(px(10), px(6)),
                row_gap: px(4),
                ..default()
            };
            let lines = children![text(hint, Color::WHITE), (row, buttons), (text("", palette::GOLD), Status)];
            app.world_mut().spawn((Bar, column, BackgroundColor(palette::PANEL), lines));
        }
    }
}

pub fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, (press_keys, keep_clicks).after(UiSystems::Focus));
}

fn text(words: &str, color: Color) -> impl Bundle + use<> {
    (Text::new(words), TextFont { font_size: FontSize::Px(14.0), ..default() }, TextColor(color))
}

fn button(key: KeyCode, label: &str) -> impl Bundle + use<> {
    let node = Node { padding: UiRect::axes(px(9), px(5)), border_radius: BorderRadius::all(px(4)), ..default() };
    (Button, Presses(key), node, BackgroundColor(palette::SLATE), children![text(label, Color::WHITE)])
}

fn press_keys(
    mut buttons: Query<(&Presses, &Interaction, &mut BackgroundColor), Changed<Interaction>>,
    mut keys: ResMut<ButtonInput<KeyCode>>,
) {
    for (&Presses(key), interaction, mut background) in &mut buttons {
        background.0 = if *interaction == Interaction::None { palette::SLATE } else { palette::WATER };
        if *interaction == Interaction::Pressed {
            keys.press(key);
            keys.release(key);
        }
    }
}

/// A click on the bar is not one on the map behind it.
fn keep_clicks(parts: Query<&Interaction>, mut mouse: ResMut<ButtonInput<MouseButton>>) {
    if parts.iter().any(|part| *part != Interaction::None) {
        for button in [MouseButton::Left, MouseButton::Right] {
            mouse.clear_just_pressed(button);
        }
    }
}
