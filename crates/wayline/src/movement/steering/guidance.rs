//! Decides what a body aims for: the way out of a wall, an errand, its carrot, or the end of its way.

use super::{
    arrival,
    body::{Aim, WallContact},
    bookings::is_aisle,
    fixtures,
    local_search::Outcome,
    patience,
    pilot::{Errand, Hold, Wariness},
    placing,
    scene::Scene,
    sight::{self, View},
    tuning::{COASTING, PASSED},
    yielding,
};
use crate::{
    agents::{Movement, Purpose, Slot, lifecycle},
    space::Spread,
};
use glam::Vec2;

/// How many cells a body in a wall looks through for the way out.
const THICKEST_WALL_CELLS: usize = 16_384;

pub(super) fn aim(scene: &mut Scene, slot: Slot, elapsed: f32) -> Aim {
    if let Some(aim) = leave_wall(scene, slot) {
        return aim;
    }
    if scene.agents[slot].is_frozen() {
        return arrival::stand_frozen(scene, slot);
    }
    if let Some(aim) = run_errand(scene, slot) {
        return aim;
    }
    let agent = &scene.agents[slot];
    let pilot = &mut scene.fleet.pilots[slot];
    if matches!(pilot.wariness, Wariness::Searching(_)) && agent.search_purpose() != Some(Purpose::WayRound) {
        pilot.wariness = Wariness::None;
    }
    if !agent.is_planned() || agent.is_search_paused() || matches!(pilot.wariness, Wariness::Searching(_)) {
        return coast(scene, slot, elapsed);
    }
    pilot.coasted = 0.0;
    if !agent.has_order()
        && let Some(aim) = arrival::stay(scene, slot)
    {
        return aim;
    }
    if sight::look(scene, slot) == Outcome::NoWayNear {
        patience::note_lost_way(scene, slot);
        return Aim::Nowhere;
    }
    follow_corridor(scene, slot, elapsed)
}

/// Drops a body's corridor, and asks for one from where it is.
pub(super) fn plan_from_here(scene: &mut Scene, slot: Slot) {
    scene.fleet.interrupt(scene.agents, slot);
    lifecycle::plan_afresh(scene.agents, scene.fleet, slot);
}

/// A new order seldom leads elsewhere at once, so stopping for its route would only make the body stutter.
fn coast(scene: &mut Scene, slot: Slot, elapsed: f32) -> Aim {
    let pilot = &mut scene.fleet.pilots[slot];
    pilot.coasted += elapsed;
    if pilot.coasted < COASTING { scene.fleet.bodies[slot].aim } else { Aim::Nowhere }
}

fn follow_corridor(scene: &mut Scene, slot: Slot, elapsed: f32) -> Aim {
    if let Some(aim) = fixtures::wait_at_door(scene, slot).or_else(|| fixtures::take_link(scene, slot, elapsed)) {
        return aim;
    }
    if matches!(scene.fleet.pilots[slot].hold, Hold::Aisle { .. }) {
        // Those coming the other way may need the aisle that it is in.
        let is_inside = is_aisle(scene.ground(slot), scene.fleet.bodies[slot].start);
        return if is_inside { Aim::StopOn(scene.carrot(slot)) } else { Aim::Nowhere };
    }
    scene.fleet.pilots[slot].hold = Hold::None;
    if scene.agents[slot].corridor().is_guess() {
        let aim = if scene.agents[slot].corridor().is_empty() { Aim::StopOn } else { Aim::Through };
        return aim(scene.carrot(slot));
    }
    if let Some(aim) = arrival::join_gathering(scene, slot) {
        return aim;
    }
    if scene.agents[slot].corridor().is_finished() {
        arrival::approach(scene, slot)
    } else {
        Aim::Through(scene.carrot(slot))
    }
}

/// The aim of a body whose centre is in a wall.
fn leave_wall(scene: &mut Scene, slot: Slot) -> Option<Aim> {
    let lattice = scene.grid.lattice();
    let plane = scene.fleet.plane;
    let position = scene.position(slot);
    let walls = scene.walls(slot);
    let own = lattice.cell_at_axes(plane.tile(position));
    if own.is_some_and(|cell| walls.is_open(cell)) {
        scene.fleet.bodies[slot].wall_contact = WallContact::Open;
        return None;
    }
    let body = &scene.fleet.bodies[slot];
    let leads_out = |point: &Vec2| lattice.cell_at_axes(plane.tile(*point)).is_some_and(|cell| walls.is_open(cell));
    let mut flood = Spread::new(own.unwrap_or(body.cell));
    let way_out = || {
        let cells = std::iter::from_fn(|| flood.next(lattice, |cell| scene.ground(slot).ways_out(cell)))
            .take(THICKEST_WALL_CELLS);
        let mut open = cells.filter(|&(cell, _)| walls.is_open(cell));
        let (first, steps) = open.next()?;
        let ring = open.take(8).take_while(|&(_, own)| own == steps).map(|(cell, _)| cell);
        let points = ring.chain([first]).map(|cell| plane.centre(cell));
        points.min_by(|a, b| a.distance_squared(position).total_cmp(&b.distance_squared(position)))
    };
    let was_in_wall = body.wall_contact == WallContact::InWall;
    let known = || body.aim.point().filter(|point| was_in_wall && leads_out(point));
    let point = way_out_by_corridor(scene, slot).or_else(known).or_else(way_out);
    scene.fleet.bodies[slot].wall_contact = WallContact::InWall;
    scene.fleet.pilots[slot].look_again();
    match point {
        Some(point) => Some(Aim::Through(point)),
        None => Some(arrival::stand_walled_in(scene, slot)),
    }
}

/// Where a route that starts in a wall leaves it. Another way out may be nearer, and lead into a pocket.
fn way_out_by_corridor(scene: &Scene, slot: Slot) -> Option<Vec2> {
    let (agent, ground) = (&scene.agents[slot], scene.ground(slot));
    if !agent.is_planned() || ground.is_open(agent.cell()) {
        return None;
    }
    let (_, cell) = agent.steps(&ground.lattice).find(|&(_, cell)| ground.is_open(cell))?;
    Some(scene.middle(slot, cell))
}

fn run_errand(scene: &mut Scene, slot: Slot) -> Option<Aim> {
    let aim = match scene.fleet.pilots[slot].errand.as_ref()? {
        &Errand::Untie(point) => Some(Aim::StopOn(point)),
        Errand::AwaitCarriage => Some(Aim::Nowhere),
        Errand::Emerge { .. } => walk_errand(scene, slot).filter(|&aim| placing::is_still_emerging(scene, slot, aim)),
        Errand::MakeWay { .. } => walk_errand(scene, slot).filter(|_| yielding::is_still_needed(scene, slot)),
    };
    let pilot = &mut scene.fleet.pilots[slot];
    pilot.look_again();
    if aim.is_none() {
        pilot.errand = None;
        if !scene.agents[slot].has_order() {
            pilot.progress.set_out();
        }
    }
    aim
}

fn walk_errand(scene: &mut Scene, slot: Slot) -> Option<Aim> {
    let position = scene.position(slot);
    loop {
        let (Errand::MakeWay { way, .. } | Errand::Emerge { way }) = scene.fleet.pilots[slot].errand.as_ref()? else {
            return None;
        };
        let (point, after) = match way[..] {
            [] => return None,
            [end] => return Some(Aim::StopOn(end)),
            [.., after, point] => (point, after),
        };
        if position.distance(point) > PASSED && !View::new(scene, slot).reaches(after) {
            return Some(Aim::Through(point));
        }
        if let Some(Errand::MakeWay { way, .. } | Errand::Emerge { way }) = &mut scene.fleet.pilots[slot].errand {
            way.pop();
        }
    }
}
