//! The searches that can be chosen.

use bevy::prelude::*;
use wayline::Algorithm;

#[derive(Clone, Copy, PartialEq)]
pub struct Search {
    pub key: KeyCode,
    pub algorithm: Algorithm,
    pub name: &'static str,
    /// Whether its route is the cheapest, and how it works.
    pub promise: &'static str,
}

const fn search(key: KeyCode, algorithm: Algorithm, name: &'static str, promise: &'static str) -> Search {
    Search { key, algorithm, name, promise }
}

pub const A_STAR: Search = search(KeyCode::Digit2, Algorithm::AStar, "A* (exact)", "always the cheapest route");

pub const SEARCHES: [Search; 8] = [
    search(KeyCode::Digit1, Algorithm::Auto, "Wayline (exact)", "always the cheapest route, from corner to corner"),
    A_STAR,
    search(KeyCode::Digit3, Algorithm::Dijkstra, "Dijkstra (exact)", "always the cheapest route"),
    search(KeyCode::Digit4, Algorithm::BreadthFirst, "Breadth-first", "not exact. The fewest steps, mud or not"),
    search(KeyCode::Digit5, Algorithm::DepthFirst, "Depth-first", "not exact. Any route at all"),
    search(KeyCode::Digit6, Algorithm::Greedy, "Greedy", "not exact. It heads for the goal, mud or not"),
    search(KeyCode::Digit7, Algorithm::WeightedAStar(2.0), "Weighted A*", "not exact. At most twice the cheapest"),
    search(KeyCode::Digit8, Algorithm::BStar, "B*", "not exact. It goes straight, and follows walls"),
];
