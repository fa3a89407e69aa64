//! What agents under fog must know before they move, so that none walks into a wall that it has not seen.

use crate::{Grid, Overlay, agents::Agents, limits::MAX_SIGHT, motors::Motors, space::Cell};
use glam::{IVec2, UVec2};

/// The cells that are news, among those that each agent may touch within so many seconds.
pub(crate) fn discoveries(agents: &Agents, motors: &Motors, grid: &Grid, delta: f32) -> Vec<(Overlay, UVec2)> {
    let lattice = grid.lattice();
    let mut found = Vec::new();
    for (slot, agent) in agents.iter() {
        let Some(overlay) = grid.fog_over(agent.profile()) else { continue };
        let state = motors.state(agents, slot);
        let travel = agent.traits().speed().max(state.velocity.length()) * delta;
        let reach = 1 + (0.5 + travel).clamp(0.0, MAX_SIGHT) as i32 + i32::from(agent.extent().0 / 2);
        let cell = Cell::new(state.cell.x, state.cell.y);
        let entry = agent.corridor().end().unwrap_or(agent.cell());
        let is_by_link = (lattice.axes(entry) - lattice.axes(cell)).abs().max_element() <= reach;
        for centre in agent.corridor().next_link_exit().filter(|_| is_by_link).into_iter().chain([cell]) {
            let square = (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| IVec2::new(x, y)));
            let near = square.filter_map(|offset| lattice.cell_at_axes(lattice.axes(centre) + offset));
            found.extend(near.filter(|&near| grid.is_news(overlay, near)).map(|near| (overlay, near.xy())));
        }
    }
    found
}
