//! Wayline beside other libraries, on every kind of map.

use crate::{
    Result, chart,
    contenders::{Contender, Flat, JumpPoints, Reference, Wayline},
    maps::Map,
    race::{Score, race},
    report::{figure, geometric_mean, print_table, progress},
};
use clap::ValueEnum;
use std::path::PathBuf;
use wayline::Algorithm;
use wayline_bench::kinds::{Kind, World};

struct Entrant {
    name: &'static str,
    enter: fn(&World) -> Box<dyn Contender>,
    can_do: fn(Kind) -> bool,
}

const ENTRANTS: &[Entrant] = &[
    Entrant { name: "pathfinding", enter: |world| Box::new(Reference::new(Flat::new(world))), can_do: |_| true },
    Entrant { name: "Wayline", enter: |world| Box::new(Wayline::new(&world.grid, Algorithm::Auto)), can_do: |_| true },
    Entrant {
        name: "grid_pathfinding",
        enter: |world| Box::new(JumpPoints::new(&world.grid)),
        can_do: |kind| matches!(kind, Kind::Four | Kind::Eight | Kind::Nearest | Kind::Edited),
    },
    #[cfg(feature = "northstar")]
    Entrant {
        name: "bevy_northstar",
        enter: |world| crate::contenders::northstar(&world.grid),
        can_do: |kind| !matches!(kind, Kind::Stairs | Kind::Portals | Kind::Hex | Kind::Nearest),
    },
];

/// How a library's routes differ from the cheapest.
fn faults(excess_percent: f64, missed: usize) -> String {
    let excess = if excess_percent.abs() < 0.005 { String::new() } else { format!(", cost {excess_percent:+.2}%") };
    if missed == 0 { excess } else { format!("{excess}, {missed} missed") }
}

/// Each entrant's score on one map.
fn scores(map: &Map, kind: Kind, entrants: &[&Entrant]) -> Result<Vec<Score>> {
    let world = kind.world(map)?;
    let mut contenders: Vec<_> = entrants.iter().map(|entrant| (entrant.enter)(&world)).collect();
    if kind != Kind::Portals {
        return race(map, world, kind, &mut contenders);
    }
    // Beating a search with no estimate proves little, so the yardstick is the same trip on foot.
    contenders.push(Box::new(Reference::new(Flat::new(&world).without_links())));
    let mut scores = race(map, world, kind, &mut contenders)?;
    scores[0].time = scores.pop().map_or(f64::NAN, |on_foot| on_foot.time);
    Ok(scores)
}

pub fn run(maps: &[Map], only: Option<Kind>, chart: Option<PathBuf>) -> Result {
    let kinds = only.as_ref().map_or(Kind::value_variants(), std::slice::from_ref);
    let (mut groups, mut summary) = (Vec::new(), Vec::new());
    let bar = progress(kinds.len() * maps.len());
    for &kind in kinds {
        let title = format!("{kind:?}");
        let entrants: Vec<&Entrant> = ENTRANTS.iter().filter(|entrant| (entrant.can_do)(kind)).collect();
        let (mut rows, mut results) = (Vec::new(), Vec::new());
        for map in maps {
            bar.set_message(format!("{title}, {}", map.name));
            let scores = scores(map, kind, &entrants)?;
            let describe = |score: &Score| {
                format!("{} µs{}", figure(score.time * 1e6), faults(score.excess_percent(), score.missed))
            };
            rows.push([map.name.clone()].into_iter().chain(scores.iter().map(describe)).collect());
            results.push(scores);
            bar.inc(1);
        }
        let header: Vec<&str> = [&*title].into_iter().chain(entrants.iter().map(|entrant| entrant.name)).collect();
        bar.suspend(|| print_table(&header, &rows));

        let speeds = |at: usize| results.iter().map(move |scores| scores[0].time / scores[at].time);
        let mut row = vec![title.clone(), figure(geometric_mean(results.iter().map(|scores| scores[1].time * 1e6)))];
        row.extend(ENTRANTS[1..].iter().map(|entrant| {
            let Some(at) = entrants.iter().position(|entered| entered.name == entrant.name) else {
                return String::new();
            };
            let excess = (geometric_mean(results.iter().map(|scores| scores[at].cost / scores[at].best)) - 1.0) * 100.0;
            let missed = results.iter().map(|scores| scores[at].missed).sum();
            let worst = speeds(at).fold(f64::INFINITY, f64::min);
            format!("{}× ({}×){}", figure(geometric_mean(speeds(at))), figure(worst), faults(excess, missed))
        }));
        summary.push(row);
        groups.push((title, (1..entrants.len()).map(|at| (entrants[at].name, geometric_mean(speeds(at)))).collect()));
    }
    bar.finish_and_clear();
    let header: Vec<&str> =
        ["Kind", "Wayline, µs"].into_iter().chain(ENTRANTS[1..].iter().map(|entrant| entrant.name)).collect();
    print_table(&header, &summary);
    Ok(chart.map_or(Ok(()), |file| std::fs::write(file, chart::svg(&groups)))?)
}
