//! The road map of Romania from Russell and Norvig's "Artificial Intelligence: A Modern Approach".

use wayline::graph::{GraphError, NamedGraph};

pub type City = &'static str;

#[rustfmt::skip]
const ROADS: [(City, City, u16); 23] = [
    ("Arad", "Zerind", 75), ("Arad", "Sibiu", 140), ("Arad", "Timisoara", 118), ("Zerind", "Oradea", 71),
    ("Oradea", "Sibiu", 151), ("Timisoara", "Lugoj", 111), ("Lugoj", "Mehadia", 70), ("Mehadia", "Dobreta", 75),
    ("Dobreta", "Craiova", 120), ("Sibiu", "Rimnicu Vilcea", 80), ("Sibiu", "Fagaras", 99),
    ("Rimnicu Vilcea", "Craiova", 146), ("Rimnicu Vilcea", "Pitesti", 97), ("Craiova", "Pitesti", 138),
    ("Fagaras", "Bucharest", 211), ("Pitesti", "Bucharest", 101), ("Bucharest", "Giurgiu", 90),
    ("Bucharest", "Urziceni", 85), ("Urziceni", "Hirsova", 98), ("Hirsova", "Eforie", 86),
    ("Urziceni", "Vaslui", 142), ("Vaslui", "Iasi", 92), ("Iasi", "Neamt", 87),
];

#[rustfmt::skip]
const TO_BUCHAREST: [(City, u16); 20] = [
    ("Arad", 366), ("Bucharest", 0), ("Craiova", 160), ("Dobreta", 242), ("Eforie", 161), ("Fagaras", 178),
    ("Giurgiu", 77), ("Hirsova", 151), ("Iasi", 226), ("Lugoj", 244), ("Mehadia", 241), ("Neamt", 234),
    ("Oradea", 380), ("Pitesti", 98), ("Rimnicu Vilcea", 193), ("Sibiu", 253), ("Timisoara", 329), ("Urziceni", 80),
    ("Vaslui", 199), ("Zerind", 374),
];

pub fn roads() -> Result<NamedGraph<City>, GraphError<City>> {
    let mut roads = NamedGraph::default();
    ROADS.into_iter().try_for_each(|(a, b, length)| roads.add_two_way(a, b, length.into()))?;
    Ok(roads)
}

/// Two cities are at least as far apart as their straight distances to Bucharest differ, so this holds for any goal.
pub fn estimate(city: City, goal: City) -> f64 {
    let to_bucharest = |city| TO_BUCHAREST.iter().find(|(name, _)| *name == city).map_or(0, |&(_, distance)| distance);
    to_bucharest(city).abs_diff(to_bucharest(goal)).into()
}
