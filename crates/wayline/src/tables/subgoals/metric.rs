use crate::space::{Cost, Dir, Lattice};

/// Whose weight a step pays.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Charge {
    Entered,
    /// For a search that runs against the way that its route is walked.
    Left,
    /// The entered cell's for one straight step, and the lighter end's for the rest of a diagonal. This never exceeds
    /// the cost, and a way then differs from the way back by just the weights of its ends.
    Reversible,
}

/// What steps cost, in whole numbers of some unit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Metric {
    pub(crate) straight: u32,
    pub(crate) oblique: u32,
    pub(crate) charge: Charge,
}

impl Metric {
    /// In units of [`Cost`].
    pub(crate) fn exact(lattice: &Lattice, charge: Charge) -> Self {
        Self { straight: Cost::STRAIGHT.0 as u32, oblique: lattice.length(Dir::EAST.turned(1)).0 as u32, charge }
    }

    #[inline(always)]
    pub(crate) fn length(self, dir: Dir) -> u32 {
        if dir.is_oblique() { self.oblique } else { self.straight }
    }

    /// A step between cells of these weights.
    #[inline(always)]
    pub(crate) fn step(self, dir: Dir, from: u8, to: u8) -> u32 {
        let length = self.length(dir);
        match self.charge {
            Charge::Entered => length * u32::from(to),
            Charge::Left => length * u32::from(from),
            Charge::Reversible => self.straight * u32::from(to) + (length - self.straight) * u32::from(from.min(to)),
        }
    }
}
