//! Round bodies that fight at close quarters. One charges while its target is far off or moves. By a target that
//! stands, it claims a *post*: a point in range on which its own circle fits. It stops as soon as it is there, and
//! holds its place. With no post free, it waits a little way off.
//!
//! Invariant: such a pursuer's order ends here, and never with a route.

mod obstructions;
mod posts;
mod ways;

use super::{
    lifecycle,
    ranges::{self, Range},
    routing,
};
use crate::{
    Grid, PathQuery, Reach, Route, Work,
    agents::{
        Activity, Agents, Arrival, Chase, Ending, Footing, Intent, Notice, Place, Post, Pursuer, Ring, Slot, Spacing,
        Target, TargetId, WalkerState,
    },
    motors::{Motors, Plane},
    space::{Cell, CellSet},
};
use glam::Vec2;
use posts::Claims;
use std::{collections::BTreeMap, sync::Arc};
use ways::Approaches;

/// A range from middle to middle up to this is close quarters. A wider band has cells enough to go by.
const CLOSE: f32 = 2.5;
/// A body looks for a post from this far out of range, and with none it waits from the second number to the third.
const LOOKS_FROM: f32 = 5.0;
const WAITS_AT: f32 = 1.5;
const WAITS_UP_TO: f32 = 3.0;
/// It also waits if there is another who does, so many radii ahead, whose target is within so many cells of its own.
const IN_LINE: f32 = 1.5;
const SAME_FIGHT: f32 = 4.0;
/// A target that is faster than this, in cells a second, has no posts.
const MOVING: f32 = 0.5;
/// This near to its post, a body is on it.
const ON_POST: f32 = 0.03;
/// That is near enough for one that is only to wait.
const NEAR_POST: f32 = 0.15;
const TICKS_BETWEEN_LOOKS: u64 = 8;
/// The most that a tick spends on posts, and how many of a party may look in vain for a way to one.
const BUDGET: Work = Work(6_000);
const MOST_MISSES: usize = 4;

/// What is left to do about a pursuer.
pub(super) enum Approach {
    NotItsConcern,
    /// It is to be kept aimed at its target, as any pursuer is.
    Charging,
    TakenOver,
}

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Melee {
    /// Those that look for posts on this tick.
    seekers: Vec<Slot>,
}

/// The route of a charge leads up to the target's cells, wall or not, but does not end behind another wall.
pub(super) fn query_to_charge(grid: &Grid, pursuer: &Pursuer, target: &Target) -> PathQuery {
    let query = pursuer.query.clone().within(pursuer.manner.reach.unwrap_or(0.0).max(1.5));
    if obstructions::is_screened(grid, target, query.range()) { query.in_sight() } else { query }
}

fn fights_closely(agents: &Agents, slot: Slot, pursuer: &Pursuer) -> bool {
    let is_close =
        pursuer.needs_own_place() && !pursuer.query.is_demanding() && (1.0..=CLOSE).contains(&pursuer.query.range());
    let has_reach = pursuer.manner.reach.is_some() && pursuer.query.least_range() == 0.0;
    let is_unlimited = agents.latest_assignment(slot).is_none_or(|order| order.allowance().is_none());
    agents[slot].stops_anywhere()
        && pursuer.intent != Intent::Flee
        && pursuer.station.is_none()
        && (has_reach || is_close)
        && is_unlimited
}

impl Melee {
    pub(super) fn steer(
        &mut self,
        agents: &mut Agents,
        motors: &mut Motors,
        grid: &Grid,
        slot: Slot,
        state: &WalkerState,
    ) -> Approach {
        let Some((pursuer, target)) = agents.targets().pursuit(slot) else { return Approach::NotItsConcern };
        if !fights_closely(agents, slot, pursuer) {
            if pursuer.arrival == Arrival::WhenInRange {
                update(agents, slot, |own| {
                    (own.arrival, own.post, own.chase) = (Arrival::AtEndOfRoute, None, Chase::Unaimed)
                });
            }
            return Approach::NotItsConcern;
        }
        let (plane, range) = (Plane(grid.tiling()), Range::new(pursuer, motors.radius(agents, slot)));
        let point = plane.point(state.position);
        let Some((shortfall, nearest)) = range.shortfall(plane, target, point) else { return Approach::NotItsConcern };
        let is_in_range = shortfall <= LOOKS_FROM && range.is_met(grid, &pursuer.query, target, point);
        let velocity = plane.point(agents.targets().velocity_of(pursuer.target));
        let is_moving = velocity.length() > MOVING;
        // To stop whenever it is in range of a target that walks away would leave it behind.
        let keeps_up = pursuer.ending == Ending::Never
            && velocity.dot((plane.point(nearest.middle) - point).normalize_or_zero()) > MOVING;
        let is_held_up = state.activity == Activity::Waiting || !agents[slot].has_order();
        let is_worth_going = |post: &Post| match post.ring {
            Ring::Inner => range.is_met(grid, &pursuer.query, target, post.point),
            Ring::Outer => !is_in_range && post.point.distance(point) > NEAR_POST,
        };
        let post = pursuer.post.filter(|_| !is_moving && !is_held_up).filter(is_worth_going);
        let has_far_to_go = pursuer.manner.spacing != Spacing::OwnSide
            && pursuer.chase == Chase::Unaimed
            && !is_moving
            && post.is_none();
        let (had_post, is_queued) =
            (pursuer.post.is_some(), pursuer.chase == Chase::Queued || pursuer.chase == Chase::Resting);
        let is_due = is_due(agents, slot, pursuer);
        let is_in_line =
            is_due && post.is_none() && shortfall > WAITS_AT && waits_behind_another(agents, motors, slot, point);
        update(agents, slot, |own| (own.arrival, own.post) = (Arrival::WhenInRange, post));

        if is_in_range && !has_far_to_go && !keeps_up && post.is_none_or(|post| post.point.distance(point) <= ON_POST) {
            engage(agents, motors, slot);
            return Approach::TakenOver;
        }
        let has_lost_range = agents[slot].footing() != Footing::OutOfRange;
        ranges::set_footing(
            agents,
            motors,
            slot,
            if is_in_range && keeps_up { Footing::InRange } else { Footing::OutOfRange },
        );
        if post.is_some() {
            return Approach::TakenOver;
        }
        let is_near = shortfall <= LOOKS_FROM && !is_moving;
        let seeks_post = is_near && (is_due || had_post || has_lost_range || has_far_to_go);
        let must_wait = is_in_line
            || is_near
                && (had_post || shortfall <= if is_queued { WAITS_UP_TO } else { WAITS_AT } || (is_held_up && !is_due));
        let is_cut_off =
            is_near && (seeks_post || must_wait) && obstructions::is_cut_off(agents, motors, grid, slot, nearest);
        self.seekers.extend((seeks_post && !is_cut_off).then_some(slot));
        if must_wait && !is_cut_off {
            if agents[slot].has_order() {
                agents.notify(slot, Notice::RouteEnded);
                lifecycle::rest(agents, motors, slot);
            }
            let (now, aim) = (agents.clock().now(), agents.targets().pursuit(slot).map(|(_, target)| target.clone()));
            update(agents, slot, |own| {
                (own.chase, own.aim) = (Chase::Queued, aim);
                own.queued_at.get_or_insert(now);
            });
            return Approach::TakenOver;
        }
        match (is_queued || had_post, is_due || had_post || has_lost_range || (is_moving && shortfall <= WAITS_UP_TO)) {
            (true, true) => update(agents, slot, |own| own.chase = Chase::Unaimed),
            (true, false) => return Approach::TakenOver,
            (false, _) => {}
        }
        Approach::Charging
    }

    /// Gives posts to those that look for them.
    pub(super) fn plan(&mut self, agents: &mut Agents, motors: &mut Motors, grid: &Grid, budget: &mut Work) {
        let mut parties = BTreeMap::<TargetId, Vec<(Range, Vec<Slot>)>>::new();
        for slot in self.seekers.drain(..).filter(|&slot| !agents[slot].is_frozen()) {
            let Some((pursuer, _)) = agents.targets().pursuit(slot) else { continue };
            let (range, alike) =
                (Range::new(pursuer, motors.radius(agents, slot)), parties.entry(pursuer.target).or_default());
            match alike
                .iter_mut()
                .find(|(known, members)| *known == range && agents[members[0]].profile() == agents[slot].profile())
            {
                Some((_, members)) => members.push(slot),
                None => alike.push((range, vec![slot])),
            }
        }
        if parties.is_empty() {
            return;
        }
        // The targets' ids may differ between peers in lock-step. Each round begins with another party, in case the
        // budget runs out.
        let mut parties: Vec<_> = parties.into_values().flatten().collect();
        parties.sort_unstable_by_key(|(_, members)| members[0]);
        let first = (agents.clock().tick() / TICKS_BETWEEN_LOOKS * 7) as usize % parties.len();
        parties.rotate_left(first);
        let (mut claims, mut left) = (Claims::of(agents, motors), BUDGET);
        for (range, members) in parties {
            if !left.is_spent() {
                place(agents, motors, grid, (range, members), &mut claims, &mut left);
            }
        }
        budget.spend(Work(BUDGET.0 - left.0));
    }
}

fn is_due(agents: &Agents, slot: Slot, pursuer: &Pursuer) -> bool {
    pursuer.aim.is_none() || (agents.clock().tick() + u64::from(slot.0 % 2)).is_multiple_of(TICKS_BETWEEN_LOOKS)
}

/// Whether a body waits for a target that stands, and has nothing to decide until its next look.
pub(super) fn dozes(agents: &Agents, slot: Slot) -> bool {
    agents.targets().pursuit(slot).is_some_and(|(own, _)| {
        is_waiting(agents, slot, own)
            && own.chase == Chase::Queued
            && !is_due(agents, slot, own)
            && agents.targets().velocity_of(own.target) == Vec2::ZERO
    })
}

fn is_waiting(agents: &Agents, slot: Slot, pursuer: &Pursuer) -> bool {
    pursuer.arrival == Arrival::WhenInRange && pursuer.post.is_none() && !agents[slot].has_order()
}

/// Whether the next in line for the same fight stands right in front of a body. Pressing on would only stir up the
/// crowd.
fn waits_behind_another(agents: &Agents, motors: &Motors, slot: Slot, point: Vec2) -> bool {
    let plane = Plane(agents.lattice().tiling);
    let Some(aim) = agents.targets().pursuit(slot).map(|(_, target)| plane.point(target.middle(plane.0))) else {
        return false;
    };
    let (radius, mut is_behind) = (motors.radius(agents, slot), false);
    motors.circles_near(
        agents,
        slot,
        point + (aim - point).clamp_length_max(IN_LINE * radius),
        radius,
        |other, middle, _| {
            is_behind |= other != slot
                && agents.targets().pursuit(other).is_some_and(|(theirs, target)| {
                    let their_aim = plane.point(target.middle(plane.0));
                    is_waiting(agents, other, theirs)
                        && their_aim.distance(aim) <= SAME_FIGHT
                        && their_aim.distance(middle) < aim.distance(point) - radius
                });
        },
    );
    is_behind
}

fn update(agents: &mut Agents, slot: Slot, change: impl FnOnce(&mut Pursuer)) {
    if let Some((pursuer, _)) = agents.targets_mut().pursuit_of(slot) {
        change(pursuer);
    }
}

/// Stops a body that is in range. Unless it follows, it has arrived.
fn engage(agents: &mut Agents, motors: &mut Motors, slot: Slot) {
    let Some((pursuer, target)) = agents.targets().pursuit(slot) else { return };
    if pursuer.ending == Ending::OnArrival {
        return conclude(agents, motors, slot, Reach::Goal);
    }
    if agents[slot].has_order() || agents[slot].footing() == Footing::OutOfRange {
        let aim = target.clone();
        agents.notify(slot, Notice::RouteEnded);
        lifecycle::rest(agents, motors, slot);
        update(agents, slot, |own| {
            (own.chase, own.post, own.queued_at, own.aim) = (Chase::Resting, None, None, Some(aim))
        });
        ranges::set_footing(agents, motors, slot, ranges::holding(agents, slot));
    }
}

fn conclude(agents: &mut Agents, motors: &mut Motors, slot: Slot, reach: Reach) {
    agents.end_standing_order(slot);
    lifecycle::rest(agents, motors, slot);
    agents.notify(slot, Notice::Arrived(agents[slot].cell().xy(), reach));
}

/// Those that have waited too long choose first, and then the nearest. The rest go round to where there is room to
/// wait.
fn place(
    agents: &mut Agents,
    motors: &mut Motors,
    grid: &Grid,
    (range, mut members): (Range, Vec<Slot>),
    claims: &mut Claims,
    budget: &mut Work,
) {
    let Some((pursuer, target)) =
        agents.targets().pursuit(members[0]).map(|(own, target)| (own.clone(), target.clone()))
    else {
        return;
    };
    let plane = Plane(grid.tiling());
    let shortfall = |agents: &Agents, motors: &Motors, slot: Slot| {
        let nearest = range.shortfall(plane, &target, plane.point(motors.state(agents, slot).position));
        nearest.map_or(0.0, |(shortfall, _)| shortfall.max(0.0))
    };
    members.sort_by_cached_key(|&slot| {
        (agents.targets().overdue_since(slot, agents.clock()), shortfall(agents, motors, slot).to_bits())
    });
    for ring in [Ring::Inner, Ring::Outer] {
        let Some(&first) = members.first().filter(|_| !budget.is_spent()) else { return };
        let free =
            posts::free_round(agents, motors, grid, first, (&pursuer.query, &target, range, ring), claims, budget);
        let (mut approaches, mut misses) = (Approaches::new(grid, free, range.radius), 0);
        members.retain(|&slot| {
            let may_look = misses < MOST_MISSES && !budget.is_spent();
            if let Some((point, route, shunned)) =
                may_look.then(|| approaches.nearest(agents, motors, slot, (&target, claims), budget)).flatten()
            {
                claims.add(point, range.radius);
                approaches.strike_round(point);
                let is_there =
                    ring == Ring::Inner && point.distance(plane.point(motors.state(agents, slot).position)) <= ON_POST;
                if is_there {
                    engage(agents, motors, slot)
                } else {
                    send(agents, motors, grid, slot, Post { point, ring }, route, shunned)
                }
                return false;
            }
            misses += 1;
            if ring == Ring::Inner && approaches.is_empty() && does_not_wait(agents, slot) {
                conclude(agents, motors, slot, Reach::Short);
                return false;
            }
            // Those that have arrived hold no place, so a stream of others round them would push them out of range.
            (pursuer.manner.spacing, pursuer.ending) == (Spacing::OwnSide, Ending::Never)
                && shortfall(agents, motors, slot) > range.radius * posts::OUTER_RING + NEAR_POST
        });
    }
}

fn does_not_wait(agents: &Agents, slot: Slot) -> bool {
    agents.targets().pursuit(slot).is_some_and(|(own, _)| {
        (own.ending, own.intent, own.chase) == (Ending::OnArrival, Intent::Approach, Chase::Queued)
    })
}

fn send(agents: &mut Agents, motors: &mut Motors, grid: &Grid, slot: Slot, post: Post, route: Route, shunned: CellSet) {
    let (end, aim) = (route.end(), agents.targets().pursuit(slot).map(|(_, target)| target.clone()));
    lifecycle::begin(agents, motors, slot, PathQuery::new(route.start(), end));
    let place =
        Place { cell: Cell::new(end.x, end.y), point: Some(Plane(grid.tiling()).axes(post.point)), reach: Reach::Goal };
    if let Some(order) = agents[slot].assignment_mut() {
        order.set_place(Some(place));
    }
    update(agents, slot, |own| (own.post, own.chase, own.aim) = (Some(post), Chase::Queued, aim));
    routing::accept_detour(agents, motors, grid, slot, route, Arc::new(shunned));
}
