//! Wayline beside other libraries.

use crate::{
    Result, chart,
    contenders::{Contender, Flat, JumpPoints, Reference, Wayline},
    maps::{Map, Mode},
    race::{Score, race},
    report::{figure, geometric_mean, print_table, progress},
};
use clap::ValueEnum;
use std::path::PathBuf;
use wayline::{Algorithm, Grid};

type Entrant = (&'static str, fn(&Grid) -> Box<dyn Contender>);

fn entrants(mode: Mode) -> Vec<Entrant> {
    let mut entrants: Vec<Entrant> = vec![
        ("pathfinding", |grid| Box::new(Reference(Flat::new(grid)))),
        ("Wayline", |grid| Box::new(Wayline::new(grid, Algorithm::Auto))),
    ];
    if mode != Mode::Weighted {
        entrants.push(("grid_pathfinding", |grid| Box::new(JumpPoints::new(grid))));
    }
    #[cfg(feature = "northstar")]
    entrants.push(("bevy_northstar", crate::contenders::northstar));
    entrants
}

fn describe(score: &Score) -> String {
    let excess = if score.excess_percent().abs() < 0.005 {
        String::new()
    } else {
        format!(", cost {:+.2}%", score.excess_percent())
    };
    let missed = if score.missed == 0 { String::new() } else { format!(", {} missed", score.missed) };
    format!("{} µs{excess}{missed}", figure(score.time * 1e6))
}

pub fn run(maps: &[Map], chart: Option<PathBuf>) -> Result {
    let modes = Mode::value_variants();
    let mut groups = Vec::new();
    let bar = progress(modes.len() * maps.len());
    for &mode in modes {
        let entrants = entrants(mode);
        let mut rows = Vec::new();
        let mut results = Vec::new();
        for map in maps {
            bar.set_message(format!("{mode:?}, {}", map.name));
            let grid = map.grid_for(mode)?;
            let mut contenders: Vec<_> = entrants.iter().map(|(_, enter)| enter(&grid)).collect();
            let scores = race(map, grid, mode, &mut contenders)?;
            rows.push([map.name.clone()].into_iter().chain(scores.iter().map(describe)).collect());
            results.push(scores);
            bar.inc(1);
        }
        let speed = |entrant: usize| geometric_mean(results.iter().map(|scores| scores[0].time / scores[entrant].time));
        let means: Vec<(&str, f64)> = entrants.iter().enumerate().map(|(at, &(name, _))| (name, speed(at))).collect();
        rows.push(
            ["**speed**".into()]
                .into_iter()
                .chain(means.iter().map(|&(_, speed)| format!("**{}×**", figure(speed))))
                .collect(),
        );
        let title = format!("{mode:?}");
        let header: Vec<&str> = [&*title].into_iter().chain(means.iter().map(|&(name, _)| name)).collect();
        bar.suspend(|| print_table(&header, &rows));
        groups.push((title, means));
    }
    Ok(chart.map_or(Ok(()), |file| std::fs::write(file, chart::svg(&groups)))?)
}
