//! A* on a road map: `cargo run --example romania -- arad bucharest --trace`.

mod roads;

use clap::Parser;
use roads::{City, estimate, roads};
use wayline::{
    TraceAction, TraceStep,
    graph::{Graph, GraphError},
};

/// Finds the shortest drive between two cities of Romania.
#[derive(Parser)]
struct Arguments {
    /// Where to start, in any letter case.
    #[arg(default_value = "Zerind", value_parser = city)]
    from: City,
    /// Where to go.
    #[arg(default_value = "Bucharest", value_parser = city)]
    to: City,
    /// Print the open and closed lists after each step.
    #[arg(long)]
    trace: bool,
}

fn city(name: &str) -> Result<City, String> {
    let cities: Vec<City> = roads().map_err(|error| error.to_string())?.nodes().copied().collect();
    let found = cities.iter().copied().find(|city| city.eq_ignore_ascii_case(name.trim()));
    found.ok_or_else(|| format!("the cities are {}", cities.join(", ")))
}

fn main() -> Result<(), GraphError<City>> {
    let Arguments { from, to, trace } = Arguments::parse();
    let mut steps = Vec::new();
    let route = roads()?.find_traced(from, to, |city| estimate(city, to), |step| steps.push(step))?;
    if trace {
        print_lists(&steps);
    }
    println!("{}\ncost {}", route.nodes().join(" -> "), route.cost());
    Ok(())
}

fn print_lists(steps: &[TraceStep<City>]) {
    let mut open = Vec::<TraceStep<City>>::new();
    let mut closed = Vec::new();
    for (number, expansion) in steps.chunk_by(|_, next| next.action != TraceAction::Closed).enumerate() {
        println!("step {number}");
        for step in expansion {
            let parent = step.parent.map_or(String::new(), |parent| format!(", from {parent}"));
            println!("  {:?} {}: f {} = g {} + h {}{parent}", step.action, step.node, step.f(), step.g, step.h);
            open.retain(|entry| entry.node != step.node);
            closed.retain(|&city| city != step.node);
            if step.action == TraceAction::Closed { closed.push(step.node) } else { open.push(*step) }
        }
        open.sort_by(|a, b| a.f().total_cmp(&b.f()));
        let entries: Vec<String> = open.iter().map(|entry| format!("{} {}", entry.node, entry.f())).collect();
        println!("  open:   {}\n  closed: {}", entries.join(", "), closed.join(", "));
    }
}
