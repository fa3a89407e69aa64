/// How to search. Each finds a legal route exactly when one exists; they differ in its cost and in their speed.
///
/// ```
/// # use wayline::{Algorithm, Grid, Moves, PathQuery, Pathfinder};
/// let grid = Grid::from_picture(".9.\n...", Moves::Four)?;
/// let fewest_steps = PathQuery::new((0, 1), (2, 1)).with_algorithm(Algorithm::BreadthFirst);
/// assert_eq!(Pathfinder::default().find(&grid, &fewest_steps)?.cost(), 10.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Algorithm {
    /// A* with every speed-up that suits the map. The cheapest route.
    #[default]
    Auto,
    /// Textbook A*, with the Manhattan or octile estimate and a binary heap. The cheapest route.
    AStar,
    /// A* with no estimate. The cheapest route.
    Dijkstra,
    /// The fewest steps, which is the cheapest route only where all steps cost the same.
    BreadthFirst,
    /// Any route, however long.
    DepthFirst,
    /// Always the cell that looks closest to the goal. Any route; it is blind to weights.
    Greedy,
    /// A* with its estimate multiplied by this factor, which must be at least 1. The route costs at most the factor
    /// times the cost of the cheapest route.
    WeightedAStar(f32),
    /// "Branch star": probes run toward the goal and split to follow walls. Any route; the probes ignore weights.
    BStar,
}
