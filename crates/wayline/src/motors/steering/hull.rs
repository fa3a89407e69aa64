//! A body that moves only the way that it points. It turns toward whatever velocity the other rules wish for, and goes
//! as fast meanwhile as there is room for the arc. With no room that is a turn on the spot, after which it takes the
//! same line as any body, so it gets wherever one would.

use super::{
    tuning::{ARC_SHARE, GRAZING, PACING_TURN, ROUNDING},
    walls::Face,
};
use glam::Vec2;
use std::f32::consts::TAU;

#[derive(Clone, Copy, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Hull {
    turn_rate: f32,
    /// The widest arc that it has room for, as a radius, as of when it last thought.
    widest_arc: f32,
    /// The way that it is to point, while it has nowhere to go.
    bearing: Option<Vec2>,
}

impl Hull {
    pub(super) fn with_turn_rate(self, turn_rate: f32) -> Self {
        Self { turn_rate, ..self }
    }

    /// How many times as long as a brisk body it takes over anything.
    #[inline]
    pub(super) fn pace(&self) -> f32 {
        (PACING_TURN / self.turn_rate).max(1.0)
    }

    /// In seconds.
    pub(super) fn full_turn(&self) -> f32 {
        TAU / self.turn_rate
    }

    /// The radius of its arc at a speed.
    pub(super) fn arc_at(&self, speed: f32) -> f32 {
        speed / self.turn_rate
    }

    pub(super) fn has_bearing(&self) -> bool {
        self.bearing.is_some()
    }

    pub(super) fn set_bearing(&mut self, bearing: Option<Vec2>) {
        self.bearing = bearing;
    }

    /// Finds the widest arc from `heading` to a wished direction that keeps off some faces.
    pub(super) fn measure_room(&mut self, heading: Vec2, wished: Vec2, faces: impl Iterator<Item = Face>) {
        let halfway = (heading + wished).normalize_or(heading.perp());
        let angle = heading.distance(halfway) + halfway.distance(wished);
        let widest = |face: Face| {
            let beyond_line = heading.dot(face.normal).max(halfway.dot(face.normal)) - wished.dot(face.normal).max(0.0);
            (face.gap.max(0.0) + GRAZING) / (beyond_line * angle).max(ROUNDING)
        };
        self.widest_arc = faces.map(widest).fold(f32::MAX, f32::min);
    }

    /// Turns `heading` for one substep, and returns the speed to go along it. `distance` is that of the body's aim.
    pub(super) fn turn(
        &mut self,
        heading: &mut Vec2,
        [wish, preferred]: [Vec2; 2],
        distance: f32,
        seconds: f32,
    ) -> f32 {
        let (direction, speed) = wish.normalize_and_length();
        let is_going = speed > ROUNDING;
        // One that is held up gets ready to go on.
        let ready = || (preferred.length() > ROUNDING).then(|| preferred.normalize()).or(self.bearing);
        let Some(wished) = is_going.then_some(direction).or_else(ready) else { return 0.0 };
        *heading = turned_toward(*heading, wished, self.turn_rate * seconds);
        self.bearing.take_if(|bearing| heading == bearing);
        if *heading == wished {
            return speed;
        }
        // A circle that leaves along the heading passes through the aim if its diameter is the distance over this.
        let bend = if heading.dot(wished) > 0.0 { heading.perp_dot(wished).abs() } else { 1.0 };
        speed.min(self.turn_rate * self.widest_arc.min(ARC_SHARE * distance / (2.0 * bend).max(ROUNDING)))
    }
}

/// It turns by a little less than `most`, since that takes no sine, which would differ between platforms.
fn turned_toward(heading: Vec2, wished: Vec2, most: f32) -> Vec2 {
    let half = most / 2.0;
    let turn = Vec2::new(1.0 - half * half, 2.0 * half) / (1.0 + half * half);
    let side = heading.perp_dot(wished);
    if heading == Vec2::ZERO || heading.distance_squared(wished) <= turn.distance_squared(Vec2::X) {
        return wished;
    }
    heading.rotate(Vec2::new(turn.x, if side < 0.0 { -turn.y } else { turn.y })).normalize()
}
