//! What a body works out some 16 times a second.

use super::{
    avoidance, guidance,
    neighbours::{self, Neighbours},
    patience,
    pilot::Errand,
    placing,
    scene::Scene,
    tuning::{THINK_AFTER, THINK_EVERY, avoidance::WALL_SIGHT},
    yielding,
};
use crate::agents::Slot;
use glam::Vec2;

/// Bodies that are told something on one tick spread their thinking over so many phases.
const PHASES: u32 = 4;

pub(super) fn think(scene: &mut Scene, slot: Slot) {
    let elapsed = std::mem::take(&mut scene.fleet.bodies[slot].unthought);
    placing::find_start(scene, slot);
    let body = &mut scene.fleet.bodies[slot];
    let period = THINK_EVERY.min(THINK_AFTER / body.speed.max(body.velocity.length()));
    let is_early = elapsed < period * 0.99 && body.think_in == 0.0;
    body.think_in = if is_early { period * (1 + slot.0 % PHASES) as f32 / PHASES as f32 } else { period };

    let aim = guidance::aim(scene, slot, elapsed);
    let position = scene.position(slot);
    let body = &mut scene.fleet.bodies[slot];
    body.aim = aim;
    body.preferred = body.preferred_at(position);
    scene.fleet.bodies[slot].rank = patience::rank(scene, slot);
    let is_going = scene.agents[slot].is_solid() && scene.fleet.roster.is_awake(slot);
    let neighbours = if is_going { neighbours::of(scene, slot) } else { Neighbours::new() };

    let body = &scene.fleet.bodies[slot];
    let horizon = avoidance::horizon(body, position);
    // One that stands moves when it is asked to, and one in a knot has a clear way.
    let may_dodge = body.preferred != Vec2::ZERO && !matches!(scene.fleet.pilots[slot].errand, Some(Errand::Untie(_)));
    let jammed = scene.fleet.pilots[slot].progress.jammed(scene.now);
    let walls = || scene.walls(slot).faces(position, WALL_SIGHT);
    scene.fleet.bodies[slot].dodge =
        may_dodge.then(|| avoidance::dodge(body, horizon, jammed, &neighbours, walls)).flatten();
    yielding::press(scene, slot, &neighbours, horizon);
    if scene.fleet.roster.is_awake(slot) {
        patience::note_progress(scene, slot, elapsed, &neighbours);
    }
}
