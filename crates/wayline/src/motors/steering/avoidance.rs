//! Chooses a velocity that keeps a body clear of its neighbours. A fan of candidates is scored by time to collision,
//! as in van den Berg, Lin and Manocha, "Reciprocal Velocity Obstacles for Real-Time Multi-Agent Navigation", 2008.
//!
//! What those of lower rank can add to a cost is capped, so the highest in any crowd keeps going.

use super::{
    body::{Aim, Body},
    neighbours::{Neighbour, Standing},
    tuning::avoidance::*,
    walls::Face,
};
use glam::Vec2;
use std::f32::consts::FRAC_1_SQRT_2;

/// Turns to the left as cosine and sine, each with a share of the speed. The fan also has their mirror images.
const TURNS: [(f32, f32, f32); 12] = [
    (0.990_268, 0.139_173, 1.0),
    (0.951_057, 0.309_017, 1.0),
    (0.866_025, 0.5, 1.0),
    (FRAC_1_SQRT_2, FRAC_1_SQRT_2, 1.0),
    (0.422_618, 0.906_308, 1.0),
    (0.0, 1.0, 1.0),
    (0.939_693, 0.342_020, 0.65),
    (FRAC_1_SQRT_2, FRAC_1_SQRT_2, 0.65),
    (0.258_819, 0.965_926, 0.65),
    (0.766_044, 0.642_788, 0.3),
    (0.0, 1.0, 0.3),
    (-FRAC_1_SQRT_2, FRAC_1_SQRT_2, 0.6),
];
/// The preferred velocity, three others along it, and the turns.
const FAN: usize = 4 + 2 * TURNS.len();

/// One array for each coordinate, so that candidates are scored several at a time.
struct Fan {
    x: [f32; FAN],
    y: [f32; FAN],
}

impl Fan {
    fn round(preferred: Vec2, body: &Body) -> Self {
        let ahead = preferred.normalize_or(Vec2::X) * preferred.length().max(body.speed / 2.0);
        let last = body.dodge.map_or(preferred * 0.3, |dodge| dodge.clamp_length_max(body.speed));
        let turned =
            |&(cos, sin, share): &(f32, f32, f32)| [sin, -sin].map(|sin| Vec2::new(cos, sin).rotate(ahead) * share);
        let all = [preferred, last, preferred * 0.6, Vec2::ZERO].into_iter().chain(TURNS.iter().flat_map(turned));
        let mut fan = Self { x: [0.0; FAN], y: [0.0; FAN] };
        for (at, velocity) in all.enumerate() {
            (fan.x[at], fan.y[at]) = velocity.into();
        }
        fan
    }

    fn get(&self, at: usize) -> Vec2 {
        Vec2::new(self.x[at], self.y[at])
    }
}

/// One over the time until a body with this velocity comes within `padding` of a neighbour, or 0 if it never does.
#[inline(always)]
fn rate_of_collision(neighbour: &Neighbour, padding: f32, x: f32, y: f32) -> f32 {
    // One that is within the padding already must still be able to slide past.
    let reach = neighbour.reach + padding.min(neighbour.gap * 0.5);
    let outside = (neighbour.offset.length_squared() - reach * reach).max(1e-4);
    let (x, y) = (x - neighbour.velocity.x, y - neighbour.velocity.y);
    let closing = x * neighbour.offset.x + y * neighbour.offset.y;
    let discriminant = closing * closing - (x * x + y * y) * outside;
    let rate = (closing + discriminant.abs().sqrt()) * (1.0 / outside);
    if closing > 0.0 && discriminant > 0.0 { rate } else { 0.0 }
}

/// Whether a body with this velocity would touch a neighbour within a time.
pub(super) fn hits_within(neighbour: &Neighbour, velocity: Vec2, seconds: f32) -> bool {
    rate_of_collision(neighbour, 0.0, velocity.x, velocity.y) * seconds > 1.0
}

/// How long a body will keep going the way that it prefers.
pub(super) fn horizon(body: &Body, position: Vec2) -> f32 {
    let whole = body.paced(HORIZON);
    match body.aim {
        Aim::StopOn(point) => whole.min(position.distance(point) / body.preferred.length().max(1e-3)),
        // Or it would dodge the very body that it is after.
        Aim::Shadow { point, velocity, range } => {
            let room = (position.distance(point) - range - PADDING).max(0.0);
            whole.min(room / body.preferred.distance(velocity).max(1e-3))
        }
        Aim::Nowhere => whole / 4.0,
        Aim::Through(_) | Aim::Along { .. } => whole,
    }
}

/// `None` if the preferred velocity will do. `jammed` is how long nobody near has gained ground. `walls` is called
/// only if there is a choice to make.
pub(super) fn dodge<W: AsRef<[Face]>>(
    body: &Body,
    horizon: f32,
    jammed: f32,
    neighbours: &[Neighbour],
    walls: impl FnOnce() -> W,
) -> Option<Vec2> {
    let preferred = body.preferred;
    let is_threat = |neighbour| rate_of_collision(neighbour, PADDING, preferred.x, preferred.y) * horizon > 1.0;
    if !neighbours.iter().any(is_threat) {
        return None;
    }
    let fan = Fan::round(preferred, body);
    let (mut superiors, mut inferiors) = ([0.0f32; FAN], [0.0f32; FAN]);
    for neighbour in neighbours {
        let worst = if neighbour.standing == Standing::Inferior { &mut inferiors } else { &mut superiors };
        for (at, worst) in worst.iter_mut().enumerate() {
            let rate = rate_of_collision(neighbour, PADDING, fan.x[at], fan.y[at]);
            *worst = if rate > *worst { rate } else { *worst };
        }
    }
    let pace = body.paced(1.0);
    let per_speed = 1.0 / body.speed;
    let left = preferred.normalize_or_zero().perp();
    // One over the time to collision, bounded, and falling to nothing at the horizon.
    let urgency = |rate: f32| {
        let rate = pace * (rate - 1.0 / horizon);
        let rate = if rate > 0.0 { rate } else { 0.0 };
        rate / (1.0 + rate * REACTION)
    };
    // Standing is the best answer to one that goes by, and the worst to one that stands too.
    let impatience = IMPATIENCE * (jammed / pace).min(1.0);
    let mut costs = [0.0f32; FAN];
    for at in 0..FAN {
        let velocity = fan.get(at);
        let straying = velocity.distance(preferred)
            + CHANGE * velocity.distance(body.velocity)
            + LEFT * velocity.dot(left).max(0.0)
            - impatience * velocity.length();
        costs[at] = straying * per_speed
            + SUPERIORS * urgency(superiors[at])
            + (INFERIORS * urgency(inferiors[at])).min(MOST_FOR_INFERIORS);
    }
    if let Some(hull) = &body.hull {
        for (at, cost) in costs.iter_mut().enumerate() {
            let velocity = fan.get(at);
            *cost +=
                TURNING * (hull.pace() - 1.0).min(1.0) * per_speed * (velocity.length() - velocity.dot(body.heading));
        }
    }
    for face in walls().as_ref() {
        let allowed = preferred.dot(face.normal).max(face.gap.max(0.0) / (pace * WALL_HORIZON));
        for (at, cost) in costs.iter_mut().enumerate() {
            *cost += WALLS * per_speed * (fan.get(at).dot(face.normal) - allowed).max(0.0);
        }
    }
    let best = (1..FAN).fold(0, |best, at| if costs[at] < costs[best] { at } else { best });
    (best != 0).then(|| fan.get(best))
}
