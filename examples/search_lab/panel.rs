//! The buttons above the board, and the figures below it.

use crate::{
    board,
    controls::{ACTIONS, Action, hovered},
    lab::Lab,
};
use bevy::prelude::*;
use bevy_wayline::NavCursor;

#[derive(Component)]
pub struct Readout;

fn label(text: &str, color: Color) -> impl Bundle {
    (Text::new(text), TextFont { font_size: FontSize::Px(15.0), ..default() }, TextColor(color))
}

pub fn spawn(mut commands: Commands) {
    let row = |top, bottom| Node {
        position_type: PositionType::Absolute,
        top,
        bottom,
        width: percent(100),
        justify_content: JustifyContent::Center,
        column_gap: px(8),
        ..default()
    };
    commands.spawn(row(px(18), Val::Auto)).with_children(|row| {
        for (action, _, name) in ACTIONS {
            row.spawn((
                Button,
                action,
                Node { padding: UiRect::all(px(7)), ..default() },
                children![label(name, Color::WHITE)],
            ));
        }
    });
    commands.spawn((row(Val::Auto, px(36)), children![(label("", Color::WHITE), Readout)]));
    commands.spawn(row(Val::Auto, px(12))).with_children(|row| {
        let key = [
            ("start", board::START),
            ("goal", board::GOAL),
            ("open", board::OPEN),
            ("closed", board::CLOSED),
            ("route", board::ROUTE),
        ];
        key.into_iter().for_each(|(name, color)| _ = row.spawn(label(name, color)));
        row.spawn(label(
            "  Left-drag: walls, or move the start or goal   Right-drag: mud   Drag from one to erase",
            Color::srgb(0.7, 0.7, 0.7),
        ));
    });
}

pub fn show(
    lab: Res<Lab>,
    cursor: NavCursor,
    mut readout: Single<&mut Text, With<Readout>>,
    mut buttons: Query<(&Action, &mut BackgroundColor)>,
) {
    for (action, mut background) in &mut buttons {
        background.0 =
            if *action == Action::Choose(lab.algorithm) { board::CLOSED } else { Color::srgb(0.2, 0.22, 0.28) };
    }
    let result = match lab.result() {
        None => "searching".into(),
        Some(Err(error)) => error.to_string(),
        Some(Ok(route)) => {
            let fallback = if lab.stats.fell_back { ", after falling back to A*" } else { "" };
            format!("cost {:.2}, best {:.2}{fallback}", route.cost(), lab.best.unwrap_or_default())
        }
    };
    let hover = hovered(&cursor)
        .and_then(|cell| lab.shown.get(&cell))
        .map_or("hover over the search for f, g and h".into(), |step| {
            format!("{}: f {:.2} = g {:.2} + h {:.2}", step.node, step.f(), step.g, step.h)
        });
    readout.0 = format!("{} expanded   {result}   {hover}", lab.expanded);
}
