//! Followers that keep *stations*: places that move with their target. An escort does, and so do archers on the move.

use super::{
    formation::{Formation, Pace},
    formations::{company_of, plain_way, turned},
    order::{Kind, Order},
    pairing::{middle, pair},
    ranges,
    tuning::BAND_MARGIN,
};
use crate::{
    Grid, Reach,
    agents::{Agents, Chase, Duty, Ending, Footing, Intent, Slot, Station, Target, TargetId, WalkerId},
    limits::MAX_FORMATION,
    motors::{Motors, Plane},
    space::Cell,
};
use glam::Vec2;
use std::time::Duration;

/// An escort has turned most of the way to its target's course once that has gone so many cells.
const WHEELING: f32 = 2.0;
/// One on cells heads for where its station will be after so many seconds, since it sets off only when that has left
/// its cell.
const LEAD: f32 = 0.25;
/// One that keeps a band takes an attack slot again once its target has stood for so long.
const SETTLING: Duration = Duration::from_secs(1);
/// The shares of its offset that a station keeps, where the ground does not allow more.
const NARROWINGS: [f32; 4] = [1.0, 0.75, 0.5, 0.25];

/// Those that have just been given the order, by formation and facing.
#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Escorts(Vec<(Order, Vec<WalkerId>)>);

impl Escorts {
    pub(super) fn call(&mut self, walker: WalkerId, order: &Order) {
        match self.0.last_mut().filter(|(known, members)| known == order && members.len() < MAX_FORMATION) {
            Some((_, members)) => members.push(walker),
            None => self.0.push((order.clone(), vec![walker])),
        }
    }

    pub(super) fn rename_targets(&mut self, mut rename: impl FnMut(TargetId) -> TargetId) {
        for (order, _) in &mut self.0 {
            if let Kind::Pursue(target, ..) = &mut order.kind {
                *target = rename(*target);
            }
        }
    }

    pub(super) fn give_stations(&mut self, agents: &mut Agents, motors: &Motors) {
        for (order, members) in self.0.drain(..) {
            let mut members: Vec<Slot> = members.into_iter().filter_map(|walker| agents.find(walker)).collect();
            members.retain(|&slot| agents.targets().pursuit(slot).is_some_and(|(own, _)| order.pursues(own.target)));
            members.sort_by_key(|&slot| company_of(agents, slot));
            if let Some((formation, facing)) = order.formation.as_deref() {
                draw_up(agents, motors, &members, formation, *facing);
            }
        }
    }
}

fn draw_up(agents: &mut Agents, motors: &Motors, members: &[Slot], formation: &Formation, facing: Option<Vec2>) {
    let Some((pursuer, target)) = members.first().and_then(|&slot| agents.targets().pursuit(slot)) else { return };
    let plane = Plane(agents.lattice().tiling);
    let (origin, course) =
        (plane.point(target.middle(plane.0)), plane.point(agents.targets().velocity_of(pursuer.target)));
    let positions: Vec<Vec2> =
        members.iter().map(|&slot| plane.point(motors.state(agents, slot).position) - origin).collect();
    let fixed_facing = facing.and_then(|facing| plane.point(facing).try_normalize());
    let facing = fixed_facing.or(course.try_normalize()).unwrap_or((-middle(&positions)).normalize_or(Vec2::Y));
    let present: Vec<Vec2> = positions.iter().map(|at| Vec2::new(at.perp_dot(facing), at.dot(facing))).collect();
    let largest = members.iter().map(|&slot| agents[slot].extent().0).max().unwrap_or(1);
    // Those that walk side by side need more room than those that stand.
    let mut offsets = formation.offsets_round_middle(present.clone(), f32::from(largest) + 1.0);
    offsets.sort_by(|a, b| b.y.total_cmp(&a.y));
    let ranks: Vec<_> = members.iter().map(|&slot| company_of(agents, slot).0).collect();
    let mut first = 0;
    for run in ranks.chunk_by(PartialEq::eq) {
        let run = first..first + run.len();
        for (&slot, own) in
            members[run.clone()].iter().zip(pair(&present[run.clone()], &offsets[run.clone()], Pace::Slowest))
        {
            if let Some((pursuer, _)) = agents.targets_mut().pursuit_of(slot) {
                pursuer.station = Some(Box::new(Station {
                    offset: offsets[first + own],
                    facing,
                    fixed_facing,
                    duty: Duty::Escort,
                    place: None,
                }));
            }
        }
        first = run.end;
    }
}

/// Has a follower that is in its band go along with a target that moves, in the middle of the band. Taking one attack
/// slot after another, it would always lag.
pub(super) fn keep_band(agents: &mut Agents, grid: &Grid, slot: Slot) -> Option<()> {
    let ((pursuer, target), plane) = (agents.targets().pursuit(slot)?, Plane(grid.tiling()));
    let (least, most) = (pursuer.query.least_range(), pursuer.query.range());
    let has_band = least > 0.0
        && pursuer.ending == Ending::Never
        && pursuer.intent != Intent::Flee
        && pursuer.manner.reach.is_none();
    let is_moving = agents.targets().velocity_of(pursuer.target) != Vec2::ZERO;
    if !(has_band && is_moving && pursuer.station.is_none() && agents[slot].footing() != Footing::OutOfRange) {
        return None;
    }
    let place = grid
        .lattice()
        .axes(agents.latest_assignment(slot)?.place().filter(|place| place.reach == Reach::Goal)?.cell)
        .as_vec2();
    let (outward, distance) =
        plane.point(place - pursuer.aim.as_ref().unwrap_or(target).middle(plane.0)).normalize_and_length();
    let margin = (most - least) * BAND_MARGIN;
    let offset = outward * distance.min(most - margin).max(least + margin);
    let (pursuer, _) = agents.targets_mut().pursuit_of(slot)?;
    pursuer.station =
        Some(Box::new(Station { offset, facing: Vec2::Y, fixed_facing: Some(Vec2::Y), duty: Duty::Band, place: None }));
    pursuer.chase = Chase::Unaimed;
    Some(())
}

/// Moves a station with its target. Where walls leave it no room, it draws in toward the target.
pub(super) fn move_station(agents: &mut Agents, grid: &Grid, slot: Slot) -> Option<()> {
    let (pursuer, target) = agents.targets().pursuit(slot)?;
    let (station, agent, plane) = (pursuer.station.as_deref()?, &agents[slot], Plane(grid.tiling()));
    let velocity = plane.point(agents.targets().velocity_of(pursuer.target));
    let wheeled = station.facing + (velocity * agents.clock().delta() as f32 / WHEELING).clamp_length_max(0.5);
    // Straight back along its course, it would never begin to turn.
    let is_reversing = velocity.normalize_or_zero().dot(station.facing) < -0.99;
    let facing = station
        .fixed_facing
        .unwrap_or((wheeled + station.facing.perp() * if is_reversing { 0.05 } else { 0.0 }).normalize());
    let lead = if agent.stops_anywhere() { Vec2::ZERO } else { (velocity * LEAD).clamp_length_max(1.0) };
    let (origin, ground) = (plane.point(target.middle(plane.0)), grid.ground_for(agent.profile()));
    let cell_under = |point: Vec2| ground.lattice.cell_at_axes(plane.tile(point - agent.extent().shift()));
    let fits = |share: f32| {
        let point = origin + turned(station.offset * share, facing) + lead;
        let (from, to) = cell_under(origin).zip(cell_under(point)).filter(|&(_, to)| ground.is_open(to))?;
        let is_joined = !grid.view.ground.is_open(from) || plain_way(&grid.view.ground, from, to).is_some();
        (is_joined && from != to).then(|| Target::new([to.xy()]).with_body(plane.axes(point), 0.0))
    };
    let place = match station.duty {
        Duty::Escort => NARROWINGS.into_iter().find_map(fits),
        Duty::Band => fits(1.0).filter(|place| {
            ranges::is_met_on(
                grid,
                pursuer.query.clone().with_profile(agent.profile()),
                target,
                Cell::new(place.cells()[0].x, place.cells()[0].y),
            )
        }),
    };
    if station.duty == Duty::Band
        && (place.is_none() || agents.targets().has_stood_for(pursuer.target, agents.clock(), SETTLING))
    {
        let (pursuer, _) = agents.targets_mut().pursuit_of(slot)?;
        (pursuer.station, pursuer.chase) = (None, Chase::Unaimed);
        return None;
    }
    let (pursuer, _) = agents.targets_mut().pursuit_of(slot)?;

    let station = pursuer.station.as_deref_mut()?;
    (station.facing, station.place) = (facing, place);
    Some(())
}
