//! Benchmarks. Each prints a Markdown table.

mod algorithms;
mod armies;
mod chart;
mod colony;
mod contenders;
mod crowds;
mod melee;
mod orders;
mod peers;
mod race;
mod scaling;
mod snapshots;
mod ticks;
mod worlds;

use clap::{Parser, Subcommand};
use std::{path::PathBuf, process::ExitCode};

use wayline_bench::{
    Result, free,
    kinds::Kind,
    maps::{self, Map},
    report,
};

/// Measures Wayline, beside other libraries where there are any.
#[derive(Parser)]
struct Arguments {
    /// A Moving AI `.map` file, or a folder of them. Trips come from a `.scen` file beside each, or else are random.
    /// Without it, maps are generated.
    #[arg(long, global = true)]
    maps: Option<PathBuf>,
    #[command(subcommand)]
    benchmark: Option<Benchmark>,
}

#[derive(Subcommand)]
enum Benchmark {
    /// Search time and route cost beside other libraries (the default).
    Peers {
        /// Only this kind of map.
        #[arg(long, value_enum)]
        kind: Option<Kind>,
        /// Also draw the means into this SVG file.
        #[arg(long)]
        chart: Option<PathBuf>,
    },
    /// Time, nodes expanded and route cost of each algorithm.
    Algorithms {
        /// The kind of map.
        #[arg(long, alias = "mode", value_enum, default_value_t = Kind::Four)]
        kind: Kind,
    },
    /// Time and memory for tables and edits, as maps grow, and with floods of orders, profiles and links.
    Scaling,
    /// Search time with thin walls and on four floors, beside the plain map, and the cost of chunks and laid costs.
    Worlds,
    /// How much longer trips take in a crowd of solid units.
    Crowds {
        /// How many units, at most, on each map.
        #[arg(long, default_value_t = 1000)]
        units: usize,
    },
    /// Round bodies in five scenes and on any given maps, and the cost of 10,000. The `landmass` folder runs the same
    /// beside that crate.
    Free,
    /// Tick times for 10,000 units, also with walls changing and across a huge maze.
    Ticks,
    /// Tick times for twenty armies of 1,000, 10,000 and 100,000 units in all.
    Armies {
        /// Only units that move this way.
        #[arg(long, value_enum)]
        way: Option<armies::Way>,
    },
    /// What formations and attacks of 200 units cost, beside a plain move.
    Orders,
    /// What a tick of 1,600 round bodies costs while they fight, and while they march.
    Melee,
    /// What a frame of 15 ticks costs in a colony with keys and areas, and in one without.
    Colony,
    /// The worst ticks after inputs that come all at once.
    Spikes,
    /// What a copy of a crowd and its grid costs, beside a tick.
    Snapshots,
}

fn run(arguments: Arguments) -> Result {
    let maps = || arguments.maps.as_deref().map_or_else(Map::generated, Map::load_all);
    match arguments.benchmark.unwrap_or(Benchmark::Peers { kind: None, chart: None }) {
        Benchmark::Peers { kind, chart } => peers::run(&maps()?, kind, chart),
        Benchmark::Algorithms { kind } => algorithms::run(&maps()?, kind),
        Benchmark::Worlds => worlds::run(&maps()?),
        Benchmark::Scaling => scaling::run(),
        Benchmark::Crowds { units } => {
            crowds::run(&maps()?.into_iter().chain([maps::halls()?]).collect::<Vec<_>>(), units)
        }
        Benchmark::Free => free::run(arguments.maps.as_deref(), &[]),
        Benchmark::Ticks => ticks::run(&maps()?[0]),
        Benchmark::Armies { way } => armies::run(way),
        Benchmark::Orders => orders::run(),
        Benchmark::Colony => colony::run(),
        Benchmark::Melee => melee::run(),
        Benchmark::Snapshots => snapshots::run(),
        Benchmark::Spikes => armies::run_spikes(),
    }
}

fn main() -> ExitCode {
    run(Arguments::parse())
        .inspect_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
