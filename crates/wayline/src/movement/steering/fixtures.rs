//! How a body waits at doors and takes links.

use super::{
    body::Aim,
    guidance,
    pilot::{Errand, Hold, Sight},
    placing,
    scene::Scene,
    settings::Driver,
    tuning::{PASSED, ROUNDING, TOUCHING},
    yielding,
};
use crate::{
    FixtureId,
    agents::{Notice, Slot},
    space::{Cost, Hop},
};
use glam::Vec2;
use std::time::Duration;

/// The aim of a body whose carrot is before a closed door.
pub(super) fn wait_at_door(scene: &mut Scene, slot: Slot) -> Option<Aim> {
    let agent = &scene.agents[slot];
    if scene.grid.fixtures.doors.are_all_open() {
        return None;
    }
    let (dir, _) = agent.next_step(scene.grid.lattice())?;
    let door = scene.grid.door_ahead(agent.profile(), agent.cell(), dir)?;
    let carrot = scene.carrot(slot);
    let is_waiting = matches!(scene.fleet.pilots[slot].hold, Hold::Door { door: known, .. } if known == door);
    if !is_waiting && scene.position(slot).distance(carrot) > PASSED && !is_in_queue(scene, slot) {
        scene.fleet.pilots[slot].look_again();
        return Some(Aim::StopOn(carrot));
    }
    wait_for(scene, slot, door);
    Some(Aim::Nowhere)
}

/// Whether it touches a body ahead of it that waits for a door.
fn is_in_queue(scene: &Scene, slot: Slot) -> bool {
    let (position, carrot) = (scene.position(slot), scene.carrot(slot));
    let mut is_in_queue = false;
    scene.discs_near(slot, position, scene.fleet.bodies[slot].radius + TOUCHING, |other, at, _| {
        is_in_queue |= matches!(scene.fleet.pilots[other].hold, Hold::Door { .. })
            && at.distance(carrot) < position.distance(carrot);
    });
    is_in_queue && scene.agents[slot].is_solid()
}

/// Only the game can open a door, so the wait tries nobody's patience. It has a limit of its own.
fn wait_for(scene: &mut Scene, slot: Slot, door: FixtureId) {
    let closed_on = scene.grid.fixtures.doors.closed_on(door);
    let pilot = &mut scene.fleet.pilots[slot];
    let agent = &mut scene.agents[slot];
    if agent.has_order() {
        pilot.progress.excuse(scene.now);
    }
    match pilot.hold {
        Hold::Door { door: known, closed_on: then, since } if (known, then) == (door, closed_on) => {
            if agent.traits().gives_up_on_door_after(Duration::from_secs_f64(scene.now - since))
                && let Some(assignment) = agent.assignment_mut()
            {
                assignment.give_up_on_door(scene.grid.fixtures.doors.doorway(door));
                pilot.hold = Hold::None;
                guidance::plan_from_here(scene, slot);
            }
        }
        _ => {
            pilot.hold = Hold::Door { door, closed_on, since: scene.now };
            if agent.has_order() {
                scene.agents.notify(slot, Notice::AtDoor(door));
            }
        }
    }
}

/// The aim of a body whose carrot is a link's entry. It waits out the link's cost there, and then appears on the exit.
pub(super) fn take_link(scene: &mut Scene, slot: Slot, elapsed: f32) -> Option<Aim> {
    let agent = &scene.agents[slot];
    let exit = agent.corridor().next_link_exit().filter(|_| agent.is_at_link())?;
    let entry = Aim::StopOn(scene.carrot(slot));
    let body = &scene.fleet.bodies[slot];
    if body.start != agent.cell() {
        scene.fleet.pilots[slot].hold = Hold::None;
        return Some(entry);
    }
    let Some(hop) = scene.grid.fixtures.links.cheapest(scene.ground(slot), agent.cell(), exit) else {
        guidance::plan_from_here(scene, slot);
        return Some(Aim::Nowhere);
    };
    let mut allowance = (f64::from(body.top_speed * elapsed) * Cost::STRAIGHT.fine() as f64) as u64;
    if !scene.agents[slot].corridor_mut().wait_for_link(hop.cost, &mut allowance) {
        scene.fleet.pilots[slot].hold = Hold::Link;
    } else if let Some(door) = scene.grid.door_between(scene.agents[slot].profile(), hop.from, hop.to) {
        wait_for(scene, slot, door);
    } else if clear_exit(scene, slot, hop) {
        pass(scene, slot, hop);
        return Some(Aim::Nowhere);
    }
    Some(entry)
}

/// Asks those on the exit to leave it. Returns whether it is free.
fn clear_exit(scene: &mut Scene, slot: Slot, hop: Hop) -> bool {
    let exit = scene.middle(slot, hop.to);
    let mut occupants = Vec::new();
    if scene.agents[slot].is_solid() {
        scene.occupants(slot, exit, scene.fleet.bodies[slot].radius - ROUNDING, |other| occupants.push(other));
    }
    for &other in &occupants {
        yielding::ask_off_exit(scene, slot, other, hop.to);
    }
    scene.fleet.pilots[slot].hold = if occupants.is_empty() { Hold::None } else { Hold::Link };
    occupants.is_empty()
}

fn pass(scene: &mut Scene, slot: Slot, hop: Hop) {
    scene.agents[slot].pass_link();
    scene.agents.notify_of_link(slot, hop);
    scene.fleet.bookings.release(slot);
    scene.fleet.pilots[slot].sight = Sight::Fresh;
    match scene.fleet.bodies[slot].driver {
        Driver::Caller => scene.fleet.pilots[slot].errand = Some(Box::new(Errand::AwaitCarriage)),
        Driver::Crowd => {
            let exit = scene.middle(slot, hop.to);
            scene.fleet.bodies[slot].velocity = Vec2::ZERO;
            placing::shift(scene, slot, exit);
        }
    }
}
