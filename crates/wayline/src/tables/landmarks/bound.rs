use super::{LandmarkSet, MOST_LANDMARKS, Potentials, Scale, Table, narrowed};
use crate::{
    prefetch::prefetch,
    space::Cost,
    tables::{Charge, Jump, Place, Subgoals},
};

/// This many potentials fit a vector register.
const GROUP: usize = 8;

/// A lower bound on the cost between any subgoal and one cell, its *target*.
#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct LandmarkBound {
    /// Potentials above these must fall to reach the target.
    high: Potentials,
    /// Those that are below these, with their toll, must rise.
    low: Potentials,
    toll: u32,
    scale: Scale,
}

impl LandmarkBound {
    /// `jumps` are the target's own, unless it is a subgoal. The bound holds for routes that use one of them.
    pub(super) fn new(
        table: &Table,
        scale: Scale,
        usable: LandmarkSet,
        subgoals: &Subgoals,
        target: Place,
        jumps: &[Jump],
    ) -> Self {
        let weight = subgoals.chunk(target).weight(target);
        let toll = scale.toll(subgoals.chunk(target), target, weight);
        // A landmark that is not in use spans every potential, so it bounds nothing.
        let mut low = usable.mask();
        let mut high = low.map(|mask| !mask);
        jumps.iter().for_each(|jump| prefetch(table.row(subgoals, subgoals.chunk(jump.to), jump.to)));
        for &Jump { to, .. } in jumps {
            let chunk = subgoals.chunk(to);
            let row = table.row(subgoals, chunk, to);
            let drop = scale.drop_over(&subgoals.frame().lattice, to.xy() - target.xy()) * u32::from(weight);
            let (fall, rise) = (narrowed(drop), narrowed(drop + scale.toll(chunk, to, weight)));
            for landmark in 0..MOST_LANDMARKS {
                high[landmark] = high[landmark].max(row[landmark].saturating_sub(fall));
                low[landmark] = low[landmark].min(row[landmark].saturating_add(rise));
            }
        }
        Self { high, low, toll, scale }
    }

    /// From a subgoal to the target, or with [`Charge::Left`] from the target to it.
    #[inline(always)]
    pub(super) fn cost(&self, row: &Potentials, landmarks: usize, toll: u32, charge: Charge) -> Cost {
        // In this shape it compiles to a handful of vector instructions.
        let mut gaps = [i16::MIN; GROUP];
        for first in (0..MOST_LANDMARKS).step_by(GROUP).take_while(|&first| first < landmarks) {
            for (at, gap) in gaps.iter_mut().enumerate() {
                let fall = row[first + at].saturating_sub(self.high[first + at]);
                let rise = self.low[first + at].saturating_sub(row[first + at]).saturating_sub(toll as u16);
                *gap = (*gap).max(fall as i16 ^ i16::MIN).max(rise as i16 ^ i16::MIN);
            }
        }
        let gap = u32::from((gaps.into_iter().fold(i16::MIN, i16::max) ^ i16::MIN) as u16);
        self.scale.cost(if charge == Charge::Left { (gap + toll).saturating_sub(self.toll) } else { gap })
    }

    /// Whether the landmark that best bounds the way between two targets lies behind this one.
    pub(crate) fn has_better_landmark_than(&self, other: &Self) -> bool {
        let fall = |from: &Self, to: &Self| {
            let most = (0..MOST_LANDMARKS).map(|at| from.high[at].min(from.low[at]).saturating_sub(to.high[at])).max();
            u32::from(most.unwrap_or(0)) + from.toll
        };
        fall(self, other) > fall(other, self)
    }
}
