//! A stretch of a walker's way on which nothing happens, so that where it is follows from the time alone.

use crate::space::{Cell, Cost, Dir, Extent, Lattice};
use glam::{UVec2, Vec2};

/// Counts the ticks in which agents have moved. It wraps round, so nobody moves by dead reckoning for more than half
/// its range.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Stride(u16);

impl Stride {
    pub(crate) const LONGEST_RECKONING: u16 = u16::MAX / 2;

    #[inline]
    pub(crate) fn since(self, earlier: Self) -> u16 {
        self.0.wrapping_sub(earlier.0)
    }

    #[inline]
    pub(crate) fn after(self, ticks: u16) -> Self {
        Self(self.0.wrapping_add(ticks))
    }
}

/// Describes an agent that goes straight on at a constant speed, so that its position follows from the time alone. It
/// is valid until [`Crowd::changed`](crate::crowd::Crowd::changed) lists the agent again.
/// [`Crowd::sample`](crate::crowd::Crowd::sample) turns it into a position.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct DeadReckoning {
    /// When it was `done` into a step from `from`.
    pub(crate) since: Stride,
    pub(crate) from: Cell,
    pub(crate) dir: Dir,
    pub(crate) extent: Extent,
    /// Of each cell that it enters.
    pub(crate) pace: u8,
    pub(crate) weight: u8,
    /// Fine costs, the second for each tick.
    pub(crate) done: u32,
    pub(crate) stride: u32,
    /// Of the rest of its way, from the end of that step.
    pub(crate) beyond: Cost,
}

/// The fields of [`WalkerState`](super::WalkerState) that change while an agent moves by dead reckoning.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ReckoningSample {
    /// The position of the agent's centre, along the tiling's axes.
    pub position: Vec2,
    /// The cell whose centre is nearest.
    pub cell: UVec2,
    /// The length of the rest of the route, in cells of open ground.
    pub distance_left: f32,
}

impl DeadReckoning {
    /// A step's length must fit `done`, so nobody moves by dead reckoning over the very slowest ground.
    pub(crate) const LONGEST_STEP: u64 = u32::MAX as u64;

    /// How many steps lie wholly behind it, how much of the next is done, and how long each is. One that is on a
    /// centre has done all of the step that led there.
    #[inline(always)]
    pub(crate) fn progress(&self, lattice: &Lattice, now: Stride) -> (u32, u64, u64) {
        let length = (lattice.length(self.dir) * self.pace.into()).fine();
        let gone = u64::from(self.done) + u64::from(self.stride) * u64::from(now.since(self.since));
        let steps = gone.saturating_sub(1) / length;
        (steps as u32, gone - steps * length, length)
    }

    /// To the last bit, it is what taking each step would give.
    #[inline(always)]
    pub(crate) fn sample(&self, lattice: &Lattice, now: Stride) -> ReckoningSample {
        let (steps, done, length) = self.progress(lattice, now);
        let from = lattice.axes(self.from) + self.dir.offset() * steps as i32;
        let nearest = from + self.dir.offset() * i32::from(done * 2 >= length);
        let beyond = self.beyond - lattice.length(self.dir) * (u32::from(self.weight) * steps);
        ReckoningSample {
            position: from.as_vec2() + self.dir.offset().as_vec2() * Cost::share(done, length) + self.extent.shift(),
            cell: lattice.tiling.from_axes(nearest).as_uvec2(),
            distance_left: (beyond + Cost::from_fine(length - done)).steps_roughly(),
        }
    }
}
