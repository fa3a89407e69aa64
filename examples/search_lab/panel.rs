//! The figures below the board.

use super::{controls::hovered, lab::Lab, look::Status};
use bevy::prelude::*;
use bevy_wayline::NavCursor;

pub fn show(lab: Res<Lab>, cursor: NavCursor, mut readout: Single<&mut Text, With<Status>>) {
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
        .map_or("Gold is open, blue closed. Hover for f, g and h.".into(), |step| {
            format!("{}: f {:.2} = g {:.2} + h {:.2}", step.node, step.f(), step.g, step.h)
        });
    readout.0 = format!("{:?}: {} expanded, {result}   {hover}", lab.algorithm, lab.expanded);
}
