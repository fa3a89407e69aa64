//! The search family, side by side.

use crate::{
    Result,
    contenders::{Contender, Flat, OpenList, Textbook, Wayline},
    maps::Map,
    race::{Score, race},
    report::{figure, geometric_mean, print_table, progress},
};
use wayline::Algorithm::{self, *};
use wayline_bench::kinds::Kind;

/// The first is the yardstick, and B* is last.
const ALGORITHMS: [(&str, Algorithm); 8] = [
    ("A*", AStar),
    ("Default", Auto),
    ("Dijkstra", Dijkstra),
    ("Breadth-first", BreadthFirst),
    ("Depth-first", DepthFirst),
    ("Greedy", Greedy),
    ("Weighted A*, w = 1.5", WeightedAStar(1.5)),
    ("B*", BStar),
];
const B_STAR: usize = ALGORITHMS.len() - 1;
const HEAP: usize = B_STAR + 1;
const LIST: usize = B_STAR + 2;

pub fn run(maps: &[Map], kind: Kind) -> Result {
    if matches!(kind, Kind::Stairs | Kind::Portals | Kind::Nearest) {
        return Err("the textbook searches know neither links nor several goals".into());
    }
    let bar = progress(maps.len());
    let mut results = Vec::new();
    for map in bar.wrap_iter(maps.iter()) {
        bar.set_message(map.name.clone());
        let world = kind.world(map)?;
        let ours =
            ALGORITHMS.map(|(_, algorithm)| Box::new(Wayline::new(&world.grid, algorithm)) as Box<dyn Contender>);
        let lists = [OpenList::Heap(Default::default()), OpenList::Linear(Vec::new())];
        let textbook = lists.map(|open| Box::new(Textbook::new(Flat::new(&world), open)) as Box<dyn Contender>);
        results.push(race(map, world, kind, &mut ours.into_iter().chain(textbook).collect::<Vec<_>>())?);
    }
    let names =
        ALGORITHMS.map(|(name, _)| name).into_iter().chain(["Textbook A*, binary heap", "Textbook A*, linear list"]);
    let summary = |(at, name): (usize, &str)| {
        let mean = |measure: fn(&Score) -> f64| geometric_mean(results.iter().map(|scores| measure(&scores[at])));
        let time = mean(|score| score.time * 1e6);
        let expanded = mean(|score| score.expanded as f64 / score.searches as f64);
        vec![
            name.into(),
            figure(time),
            format!("{expanded:.0}"),
            format!("{:+.1}%", (mean(|score| score.cost / score.best) - 1.0) * 100.0),
        ]
    };
    print_table(
        &["Algorithm", "µs", "Nodes expanded", "Cost over the optimum"],
        &names.enumerate().map(summary).collect::<Vec<_>>(),
    );
    let claims = |(map, scores): (&Map, &Vec<Score>)| {
        let (speedup, probes) =
            (|slow: usize, fast: usize| format!("{}×", figure(scores[slow].time / scores[fast].time)), &scores[B_STAR]);
        let fell_back = format!("{} of {}", probes.fell_back, probes.searches);
        vec![
            map.name.clone(),
            speedup(LIST, HEAP),
            speedup(0, B_STAR),
            format!("{:+.0}%", probes.excess_percent()),
            fell_back,
        ]
    };
    print_table(
        &["Map", "Heap against list", "B* against A*", "B*'s cost", "B* fell back"],
        &maps.iter().zip(&results).map(claims).collect::<Vec<_>>(),
    );
    Ok(())
}
