//! What a body tries as it goes longer without gaining ground, and when it gives up.

use super::{
    arrival,
    body::Aim,
    bookings::is_aisle,
    guidance,
    local_search::{self, Outcome},
    neighbours::{Neighbour, Standing},
    pilot::{Errand, Hold, Wariness},
    progress::Going,
    rank::{Rank, Tier},
    scene::Scene,
    tuning::{
        BOOST_AFTER, EVICTIONS_BEFORE_KNOT, GO_ROUND_AFTER, HINDERED, KNOT_AFTER, SETBACK, SETTLE_AFTER, TOUCHING,
        WARY_AFTER, WARY_SIGHT,
    },
};
use crate::{
    PathError,
    agents::{Caution, Ending, Purpose, Slot, lifecycle},
    space::CellSet,
};
use glam::Vec2;
use std::sync::Arc;

pub(super) fn note_progress(scene: &mut Scene, slot: Slot, elapsed: f32, neighbours: &[Neighbour]) {
    let agent = &scene.agents[slot];
    if !agent.is_planned() || agent.is_frozen() || agent.is_searching() {
        return;
    }
    let distance_left = scene.fleet.distance_left(scene.agents, slot);
    let body = &scene.fleet.bodies[slot];
    let pilots = &mut scene.fleet.pilots;
    let headway = body.velocity.dot(body.preferred);
    // One that is alone and slow to gather speed is not hindered.
    let wanted = if neighbours.is_empty() { 0.0 } else { HINDERED * body.preferred.length_squared() };
    let is_free = headway > wanted && body.preferred.length() > HINDERED * body.speed;
    let is_untying = matches!(pilots[slot].errand.as_deref(), Some(Errand::Untie(_)));
    let going = if is_free || is_untying { Going::Freely } else { Going::Hindered };
    pilots[slot].progress.note(distance_left, scene.now, elapsed, going);
    if pilots[slot].evictions >= EVICTIONS_BEFORE_KNOT && pilots[slot].errand.is_none() {
        scene.stuck.push(slot);
    }
    if pilots[slot].progress.stalled() < body.paced(SETTLE_AFTER) {
        return;
    }
    pilots[slot].look_again();
    let in_way =
        || neighbours.iter().filter(|other| other.standing == Standing::Unyielding && other.gap < 2.0 * TOUCHING);
    let is_barred = in_way().any(|other| !scene.agents.queues_behind(slot, other.slot));
    for other in neighbours
        .iter()
        .map(|neighbour| neighbour.slot)
        .filter(|&other| !is_barred && scene.agents.queues_behind(slot, other))
    {
        let is_steered = scene.agents[other].is_steered();
        let gained_at =
            if is_steered { pilots[other].progress.gained_at() } else { scene.walkers.gained_at(other).as_secs_f64() };
        pilots[slot].progress.share_gain_at(gained_at);
    }
    if matches!(pilots[slot].hold, Hold::Aisle { .. }) {
        return;
    }
    if pilots[slot].progress.jammed(scene.now) > agent.traits().patience().as_secs_f32()
        && agent.search_purpose().is_none()
    {
        return give_up(scene, slot);
    }
    let is_locked_with_strangers = in_way().next().is_some() && scene.is_in_jam(slot, WARY_AFTER);
    let is_locked =
        scene.is_in_jam(slot, GO_ROUND_AFTER) && !neighbours.is_empty() && !is_aisle(scene.ground(slot), body.start);
    if scene.has_stalled(slot, WARY_AFTER)
        && (is_barred || is_locked_with_strangers || is_locked || is_warned(scene, slot, neighbours))
    {
        search_warily(scene, slot);
    }
    if going == Going::Hindered && scene.is_in_jam(slot, KNOT_AFTER) {
        scene.stuck.push(slot);
    }
}

/// A body that has strayed too far from its corridor plans again, unless it has done so too often in vain.
pub(super) fn note_lost_way(scene: &mut Scene, slot: Slot) {
    let progress = &mut scene.fleet.pilots[slot].progress;
    progress.note_setback(SETBACK);
    let is_hopeless = progress.jammed(scene.now) > scene.agents[slot].traits().patience().as_secs_f32();
    guidance::plan_from_here(scene, slot);
    if is_hopeless {
        give_up(scene, slot);
    }
}

fn give_up(scene: &mut Scene, slot: Slot) {
    let is_following = scene.agents.targets().quarry_of(slot).is_some_and(|quarry| quarry.ending == Ending::Never);
    if !scene.agents[slot].has_order() {
        arrival::rest_here(scene, slot);
    } else if is_following {
        scene.fleet.pilots[slot].progress.persist();
    } else {
        lifecycle::fail(scene.agents, scene.fleet, slot, PathError::Blocked);
    }
}

/// Whether a neighbour has turned back from cells that a body still means to cross. So a whole queue learns of them.
fn is_warned(scene: &Scene, slot: Slot, neighbours: &[Neighbour]) -> bool {
    neighbours.iter().filter(|other| scene.agents[other.slot].is_steered()).any(|other| {
        let Wariness::Shunning(cells) = &scene.fleet.pilots[other.slot].wariness else { return false };
        let mut ahead = scene.agents[slot].steps(scene.grid.lattice()).take(WARY_SIGHT as usize);
        ahead.any(|(_, cell)| cells.contains(&cell))
    })
}

/// Asks for a route round all those near that will not make way or have failed to, and any that it has met before.
fn search_warily(scene: &mut Scene, slot: Slot) {
    let agent = &scene.agents[slot];
    let pilot = &scene.fleet.pilots[slot];
    if !agent.has_order()
        || agent.search_purpose().is_some()
        || scene.now < pilot.next_wary_search
        || pilot.errand.is_some()
    {
        return;
    }
    let (position, plane) = (scene.position(slot), scene.fleet.plane);
    let body = &scene.fleet.bodies[slot];
    let mut cells: CellSet = pilot.wariness.cells().map(|cells| CellSet::clone(cells)).unwrap_or_default();
    let shuns_team = scene.is_in_jam(slot, GO_ROUND_AFTER) && pilot.wary_searches.is_multiple_of(2);
    let mut shun = |other: Slot, at: Vec2, radius: f32, velocity: Vec2| {
        if other != slot
            && (shuns_team || !scene.agents[other].makes_way_for(agent))
            && velocity.length() <= HINDERED * body.speed
        {
            // Half a step more, so that no step between two free cells hits it either.
            let reach = Vec2::new(radius + body.radius.min(0.5), 0.5).length();
            cells.extend(plane.cells_within(scene.grid.lattice(), at, reach));
        }
    };
    scene.discs_near(slot, position, WARY_SIGHT, |other, at, radius| {
        shun(other, at, radius, scene.fleet.bodies[other].velocity)
    });
    scene.walkers_near(slot, position, WARY_SIGHT, &mut |other| {
        shun(other.slot, other.position, other.radius, other.velocity)
    });
    agent.extent().cells(body.start, scene.grid.size()).for_each(|cell| _ = cells.remove(&cell));
    let end = agent.corridor().destination().unwrap_or(agent.cell());
    agent.extent().cells(end, scene.grid.size()).filter(|_| shuns_team).for_each(|cell| _ = cells.remove(&cell));
    scene.fleet.pilots[slot].wary_searches = pilot.wary_searches.wrapping_add(1);
    scene.fleet.pilots[slot].next_wary_search = scene.after(slot, 2.0 * WARY_AFTER);
    if local_search::rejoin(scene, slot) == Outcome::Joined
        && let Some(assignment) = scene.agents[slot].assignment_mut()
    {
        assignment.set_caution(Caution::Wary);
        scene.fleet.pilots[slot].wariness = Wariness::Searching(Arc::new(cells));
        scene.agents.search_for(slot, Purpose::WayRound);
    }
}

/// A body's own rank, or a better one that it has on loan.
pub(super) fn rank(scene: &mut Scene, slot: Slot) -> Rank {
    let body = &scene.fleet.bodies[slot];
    let pilot = &scene.fleet.pilots[slot];
    let has_order = scene.agents[slot].has_order();
    let mut distance_left = scene.fleet.distance_left(scene.agents, slot);
    let tier = match body.aim {
        _ if matches!(pilot.errand.as_deref(), Some(Errand::Untie(_))) => Tier::InKnot,
        Aim::Nowhere if !has_order => Tier::Resting,
        _ if !has_order => {
            // The farthest first, or those that are back would shut it out.
            distance_left = 1.0 / (1.0 + distance_left);
            Tier::GoingBack
        }
        Aim::Nowhere => Tier::Waiting,
        _ if matches!(pilot.hold, Hold::Aisle { .. }) => Tier::Waiting,
        _ if scene.is_in_jam(slot, BOOST_AFTER) => {
            distance_left = lot(slot, (scene.now / f64::from(body.paced(BOOST_AFTER))) as u32);
            Tier::Boosted
        }
        _ if pilot.errand.is_none() && is_aisle(scene.ground(slot), body.start) => Tier::InAisle,
        _ => {
            // In a long queue the nearest goes first, or those from behind would wedge it in the mouth of the aisle.
            if let Some(mouth) = scene.fleet.bookings.crowded_mouth(slot) {
                distance_left = scene.position(slot).distance(scene.middle(slot, mouth));
            }
            Tier::UnderWay
        }
    };
    let own = behind_leader(scene, slot, Rank { tier, distance_left });
    // A loan that outlived its errand would have an idle body push its way back.
    if !has_order && pilot.errand.is_none() {
        return own;
    }
    pilot.loan.filter(|&(loan, until)| scene.now < until && loan < own).map_or(own, |(loan, _)| loan)
}

/// A follower never outranks a leader that is under way, so that a whole pack parts before it.
fn behind_leader(scene: &Scene, slot: Slot, own: Rank) -> Rank {
    let is_going = |&leader: &Slot| {
        let agent = &scene.agents[leader];
        agent.is_steered()
            && agent.has_order()
            && !agent.is_frozen()
            && scene.agents[slot].makes_way_for(agent)
            && scene.fleet.bodies[leader].leader.is_none()
    };
    let Some(leader) = scene.fleet.bodies[slot].leader.filter(is_going) else { return own };
    let theirs = scene.fleet.bodies[leader].rank;
    if own.tier > theirs.tier || own.tier == Tier::InKnot {
        own
    } else {
        Rank { distance_left: theirs.distance_left + own.distance_left, ..theirs }.just_below()
    }
}

/// A number from 1 to 1025 that looks random, by Fibonacci hashing.
fn lot(slot: Slot, draw: u32) -> f32 {
    let mixed = (slot.0.wrapping_mul(0x9E37_79B9) ^ draw.wrapping_mul(0x85EB_CA6B)).wrapping_mul(0x9E37_79B9);
    1.0 + (mixed >> 22) as f32
}
