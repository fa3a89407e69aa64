#[path = "../../examples/romania/roads.rs"]
mod romania;

use crate::reference::seeded;
use proptest::prelude::*;
use wayline::{TraceAction, graph::*};

#[test]
fn romania_has_the_textbook_routes() {
    let expected = [
        (&["Zerind", "Arad", "Sibiu", "Rimnicu Vilcea", "Pitesti", "Bucharest"][..], 493.0),
        (&["Arad", "Sibiu", "Rimnicu Vilcea", "Pitesti", "Bucharest"], 418.0),
        (&["Craiova", "Pitesti", "Bucharest"], 239.0),
        (&["Urziceni", "Bucharest"], 85.0),
    ];
    for (cities, cost) in expected {
        let route = romania::roads()
            .unwrap()
            .find(cities[0], "Bucharest", |city| romania::estimate(city, "Bucharest"))
            .unwrap();
        assert_eq!((route.nodes(), route.cost()), (cities, cost));
    }
}

#[test]
fn romania_closes_cities_in_the_textbook_order() {
    let mut closed = Vec::new();
    let note = |step: wayline::TraceStep<_>| {
        closed.extend((step.action == TraceAction::Closed).then(|| (step.node, step.f())))
    };
    romania::roads()
        .unwrap()
        .find_traced("Arad", "Bucharest", |city| romania::estimate(city, "Bucharest"), note)
        .unwrap();
    let order = ["Arad", "Sibiu", "Rimnicu Vilcea", "Pitesti", "Fagaras", "Bucharest"];
    assert_eq!(closed, order.into_iter().zip([366.0, 393.0, 413.0, 415.0, 417.0, 418.0]).collect::<Vec<_>>());
}

#[test]
fn romania_is_optimal_between_any_two_cities() {
    let roads = romania::roads().unwrap();
    for (&from, &to) in roads.nodes().flat_map(|from| roads.nodes().map(move |to| (from, to))) {
        let guided = roads.find(from, to, |city| romania::estimate(city, to)).unwrap();
        assert_eq!(guided.cost(), roads.find(from, to, |_| 0.0).unwrap().cost(), "{from} to {to}");
    }
}

#[test]
fn an_inconsistent_estimate_replaces_three_open_entries() {
    let edges = "Sd3 Se9 Sp1 db1 dc8 de2 ba2 ca2 eh1 er9 hp4 hq4 pq15 qr3 rf5 fG5 fc5";
    let estimates = "S12 a8 b11 c5 d8 e4 f4 h6 p11 q9 r6 G0";
    let mut graph = NamedGraph::default();
    edges.split(' ').for_each(|edge| graph.add_one_way(&edge[..1], &edge[1..2], edge[2..].parse().unwrap()).unwrap());
    let estimate =
        |node: &&str| estimates.split(' ').find_map(|entry| entry.strip_prefix(*node)).unwrap().parse().unwrap();
    let (mut known, mut replaced) = (std::collections::HashMap::new(), Vec::new());
    let route = graph.find_traced("S", "G", estimate, |step| {
        let old = known.insert(step.node, step.f());
        replaced.extend(old.filter(|_| step.action == TraceAction::Replaced).map(|old| (step.node, old, step.f())));
    });
    assert_eq!(route.map(|route| (route.nodes().concat(), route.cost())), Ok(("SdehqrfG".into(), 23.0)));
    assert_eq!(replaced, [("e", 13.0, 9.0), ("q", 25.0, 19.0), ("r", 20.0, 19.0)]);
}

#[test]
fn bad_nodes_costs_and_estimates_are_errors() {
    let mut graph = NamedGraph::default();
    graph.add_one_way(1, 2, 1.0).unwrap();
    for bad in [-1.0, f64::NAN, f64::INFINITY] {
        assert!(matches!(graph.add_two_way(2, 3, bad), Err(GraphError::BadCost { .. })));
        assert!(matches!(graph.find(1, 2, |_| bad), Err(GraphError::BadEstimate { .. })));
    }
    assert_eq!(graph.find(1, 3, |_| 0.0), Err(GraphError::UnknownNode(3)));
    assert_eq!(graph.find(2, 1, |_| 0.0), Err(GraphError::Unreachable));
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_admissible_estimate_gives_the_cheapest_route(
        edges in prop::collection::vec((0..10_usize, 0..10_usize, 0..20_u8), 0..40), shares: [u8; 10],
    ) {
        let (mut graph, mut to_goal) = (NamedGraph::default(), [f64::INFINITY; 10]);
        (0..10).for_each(|node| graph.add_node(node));
        edges.iter().for_each(|&(from, to, cost)| graph.add_one_way(from, to, cost.into()).unwrap());
        to_goal[9] = 0.0;
        for &(from, to, cost) in edges.iter().cycle().take(edges.len() * 10) {
            to_goal[from] = to_goal[from].min(to_goal[to] + f64::from(cost));
        }
        let found = graph.find(0, 9, |&node| to_goal[node].min(500.0) * f64::from(shares[node]) / 256.0);
        prop_assert_eq!(found.map_or(f64::INFINITY, |route| route.cost()), to_goal[0]);
    }
}
