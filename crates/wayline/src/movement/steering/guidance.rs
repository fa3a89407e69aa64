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
    space::Cost,
};

pub(super) fn aim(scene: &mut Scene, slot: Slot, elapsed: f32) -> Aim {
    if let Some(aim) = leave_wall(scene, slot) {
        return aim;
    }
    if scene.agents[slot].is_frozen() {
        return arrival::stand_frozen(scene, slot);
    }
    arrival::note_unrest(scene, slot);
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

/// The aim of a body that is inside a wall. It keeps to its route from cell to cell, since that shuns the hard walls.
fn leave_wall(scene: &mut Scene, slot: Slot) -> Option<Aim> {
    let (start, ground) = (scene.fleet.bodies[slot].start, scene.ground(slot));
    let is_evacuee = !ground.is_open(start) && scene.agents.evacuees().get(slot).is_some();
    scene.fleet.bodies[slot].wall_contact = if is_evacuee { WallContact::InWall } else { WallContact::Open };
    if !is_evacuee {
        let is_in_wall =
            !ground.is_open(scene.fleet.bodies[slot].cell) && scene.fleet.is_in_wall(scene.agents, scene.grid, slot);
        return is_in_wall.then(|| {
            scene.fleet.bodies[slot].start = scene.fleet.bodies[slot].cell;
            scene.agents.evacuees_mut().suspect(slot);
            Aim::Nowhere
        });
    }
    let pilot = &mut scene.fleet.pilots[slot];
    pilot.errand = None;
    pilot.look_again();
    let agent = &mut scene.agents[slot];
    if agent.is_frozen() || (agent.is_at_rest() && agent.cell() == start && agent.search_purpose().is_none()) {
        return Some(arrival::stand_walled_in(scene, slot));
    }
    if !agent.is_planned() || agent.is_searching() {
        return Some(Aim::Nowhere);
    }
    if agent.cell() == start
        && let Some((dir, _)) = agent.next_step(&ground.lattice)
    {
        agent.take_step(ground, dir);
    }
    let carrot = agent.cell();
    if carrot == start || ground.lattice.distance_between(start, carrot) > Cost::STRAIGHT * 2 {
        patience::note_lost_way(scene, slot);
        return Some(Aim::Nowhere);
    }
    Some(Aim::Through(scene.carrot(slot)))
}

fn run_errand(scene: &mut Scene, slot: Slot) -> Option<Aim> {
    let aim = match scene.fleet.pilots[slot].errand.as_deref()? {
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
        let (Errand::MakeWay { way, .. } | Errand::Emerge { way }) = scene.fleet.pilots[slot].errand.as_deref()? else {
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
        if let Some(Errand::MakeWay { way, .. } | Errand::Emerge { way }) =
            scene.fleet.pilots[slot].errand.as_deref_mut()
        {
            way.pop();
        }
    }
}
