//! The figures and the buttons' states.

use super::{
    controls::hovered,
    lab::{Lab, Playback},
    look::{Buttons, Status},
    searches::SEARCHES,
};
use bevy::prelude::*;
use bevy_wayline::NavCursor;
use wayline::Moves;

pub fn show_figures(lab: Res<Lab>, cursor: NavCursor, mut readout: Single<&mut Text, With<Status>>) {
    let result = match lab.result() {
        None => "Searching.".into(),
        Some(Err(error)) => format!("No route: {error}."),
        Some(Ok(route)) => {
            let fallback = if lab.stats.fell_back { "It gave up, and A* took over. " } else { "" };
            format!("{fallback}Cost {:.1}; the cheapest is {:.1}.", route.cost(), lab.best.unwrap_or_default())
        }
    };
    let legend = "Blue cells are examined, gold ones are waiting.";
    let cell = hovered(&cursor, &lab).and_then(|cell| lab.shown.get(&cell)).map_or(legend.into(), |step| {
        format!("This cell: {:.1} to get here, an estimated {:.1} to go.", step.g, step.h)
    });
    readout.0 =
        format!("{}: {}.\n{} cells examined. {result}\n{cell}", lab.search.name, lab.search.promise, lab.expanded);
}

pub fn show_buttons(lab: Res<Lab>, mut buttons: Buttons) {
    for search in SEARCHES {
        buttons.light_if(search.key, search == lab.search);
    }
    buttons.switch_on_if(KeyCode::Space, lab.playback == Playback::Paused);
    buttons.switch_on_if(KeyCode::KeyM, lab.grid.moves() == Moves::Eight);
}
