//! The scores above the map, the controls and the connection below it, and news across it.

use crate::{
    look::{Bar, Buttons, Control, Status, palette},
    orders::ChosenShape,
    pieces::color,
};
use bevy::prelude::*;
use bevy_replicon::prelude::ClientStats;
use skirmish::{
    client::{Connection, Invitation},
    game::*,
};
use std::time::Duration;

const HINT: &str =
    "Drag to select. Right-click to move, or on a rival to fire. Right-drag to form up. B: barricade at the cursor.";
const SHAPES: [&str; 3] = ["box", "line", "wedge"];
const BUTTONS: [Control; 3] = [
    Control::new(KeyCode::KeyA, "Select all"),
    Control::new(KeyCode::KeyR, "Formation").with_states(&SHAPES),
    Control::new(KeyCode::KeyH, "Halt"),
];
const REFUSAL_SHOWN: Duration = Duration::from_secs(3);

#[derive(Component, Clone, Copy)]
enum Line {
    Score(Seat),
    Goal,
    Banner,
    Status,
}

/// The latest refusal, and when it came.
#[derive(Resource, Default)]
struct Refused(Option<(Refusal, Duration)>);

pub fn plugin(app: &mut App) {
    app.init_resource::<Refused>()
        .add_plugins(Bar::new(HINT).with_buttons(BUTTONS))
        .add_systems(Startup, spawn)
        .add_systems(Update, (show, show_formation))
        .add_observer(|on: On<Refusal>, time: Res<Time>, mut refused: ResMut<Refused>| {
            refused.0 = Some((*on, time.elapsed()))
        });
}

fn text(words: &str, size: f32) -> impl Bundle + use<> {
    (Text::new(words), TextFont { font_size: FontSize::Px(size), ..default() }, TextLayout::justify(Justify::Center))
}

fn spawn(status: Single<Entity, With<Status>>, mut commands: Commands) {
    let column = |justify_content| Node {
        position_type: PositionType::Absolute,
        width: percent(100),
        height: percent(100),
        flex_direction: FlexDirection::Column,
        align_items: AlignItems::Center,
        justify_content,
        padding: UiRect::all(px(7)),
        row_gap: px(4),
        ..default()
    };
    commands.spawn(column(JustifyContent::Start)).with_children(|top| {
        top.spawn(Node { column_gap: px(30), ..default() }).with_children(|row| {
            (0..*rules::SEATS.end()).for_each(|seat| _ = row.spawn((text("", 19.0), Line::Score(Seat(seat)))));
        });
        top.spawn((text("", 14.0), Line::Goal));
    });
    commands.entity(*status).insert(Line::Status);
    let banner = Node { padding: UiRect::axes(px(18), px(10)), max_width: percent(80), ..default() };
    let banner = (text("", 26.0), banner, BackgroundColor(palette::PANEL), Line::Banner);
    commands.spawn((Node { top: percent(-15), ..column(JustifyContent::Center) }, children![banner]));
}

fn banner(connection: Connection, stage: Option<Stage>, refusal: Option<Refusal>) -> Option<(String, Option<Seat>)> {
    Some(match (connection, stage) {
        (Connection::Lost(loss), _) => (format!("Not connected: {loss}"), None),
        (Connection::Connecting, _) | (_, None) => ("Connecting...".into(), None),
        (Connection::Seated(own), Some(Stage::Countdown(left))) => {
            (format!("You are {own}. Right-click a flag to send your squad there.\n{}", left.0), Some(own))
        }
        (Connection::Seated(own), Some(Stage::Won(winner, left))) => {
            let who = if own == winner { "You win!".into() } else { format!("{winner} wins.") };
            (format!("{who}\nRematch in {}", left.0), Some(winner))
        }
        _ => (format!("Refused: {}", refusal?), None),
    })
}

fn show_formation(shape: Res<ChosenShape>, mut buttons: Buttons) {
    buttons.show(KeyCode::KeyR, SHAPES[shape.0 as usize]);
}

fn show(
    mut lines: Query<(&Line, &mut Text, &mut TextColor, &mut Node)>,
    board: Board,
    connection: Res<Connection>,
    invitation: Res<Invitation>,
    stats: Res<ClientStats>,
    refused: Res<Refused>,
    time: Res<Time>,
) {
    let refusal = refused.0.filter(|&(_, then)| time.elapsed() - then < REFUSAL_SHOWN).map(|(refusal, _)| refusal);
    for (&line, mut text, mut tint, mut node) in &mut lines {
        let shown = match line {
            Line::Score(seat) => board.players().find(|player| player.0 == seat).map(|(_, player, score)| {
                let held = board.beacons().filter(|&(_, holder)| holder == Some(seat)).count();
                let you = if connection.seat() == Some(seat) { " (you)" } else { "" };
                (format!("{player}{you}: {} +{held}", score.0), Some(seat))
            }),
            Line::Goal => board.contest().map(|contest| {
                let rule = "Have the most units in a flag's ring to score a point a second.";
                (format!("{rule} The first to {} wins.", contest.target.0), None)
            }),
            Line::Banner => banner(*connection, board.contest().map(|contest| contest.stage), refusal),
            Line::Status => connection.seat().map(|seat| {
                let Invitation { server, code, .. } = &*invitation;
                let left = board.barricades_left(seat);
                let ping = stats.rtt * 1e3;
                let loss = stats.packet_loss * 1e2;
                let quality = format!("Connected to {server}, {ping:.0} ms, {loss:.0}% lost   Join code {code}");
                (format!("Barricades left: {left}   {quality}"), Some(seat))
            }),
        };
        node.reborrow()
            .map_unchanged(|node| &mut node.display)
            .set_if_neq(shown.as_ref().map_or(Display::None, |_| Display::Flex));
        if let Some((words, seat)) = shown {
            text.set_if_neq(Text(words));
            tint.set_if_neq(TextColor(color(seat)));
        }
    }
}
