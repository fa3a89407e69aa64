use crate::{
    space::{Cost, Dirs, Lattice},
    tables::{Charge, Chunk, Jump, Metric, Place},
};
use glam::IVec2;

/// Whole numbers for a straight and a diagonal step, from the closest to √2 to the longest in range.
const RATIOS: [[u32; 2]; 5] = [[29, 41], [12, 17], [5, 7], [2, 3], [1, 1]];

/// Fits costs into 16-bit potentials, always rounding so that a bound stays a bound.
///
/// A way's *drop* is the most that potentials may fall along it. It exceeds that of the way back by the *toll* of its
/// last cell, less that of its first.
#[derive(Clone, Copy, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Scale {
    ratio: usize,
    straight: u32,
    oblique: u32,
    /// The cost of one unit of potential, with 16 bits after the point.
    unit: u64,
}

impl Scale {
    /// The finest that a straight walk across the grid fits.
    pub(super) fn finest(lattice: &Lattice) -> Self {
        let fits = |ratio: &[u32; 2]| ratio[1] * lattice.size.max_element() <= u16::MAX.into();
        let ratio = RATIOS.iter().position(fits).filter(|_| lattice.dirs == Dirs::EIGHT);
        Self::new(ratio.unwrap_or(RATIOS.len() - 1))
    }

    /// For a map whose distances do not fit this scale.
    pub(super) fn coarser(self) -> Option<Self> {
        (self.ratio + 1 < RATIOS.len()).then(|| Self::new(self.ratio + 1))
    }

    fn new(ratio: usize) -> Self {
        let [straight, oblique] = RATIOS[ratio];
        let unit = ((Cost::STRAIGHT.0 << 16) / u64::from(straight)).min((Cost::DIAGONAL.0 << 16) / u64::from(oblique));
        Self { ratio, straight, oblique, unit }
    }

    pub(super) fn metric(self) -> Metric {
        Metric { straight: self.straight, oblique: self.oblique, charge: Charge::Reversible }
    }

    /// A straight step into the cell. A link costs the same whatever lies under its ends, so those count as open
    /// ground.
    #[inline(always)]
    pub(super) fn toll(self, chunk: &Chunk, place: Place, weight: u8) -> u32 {
        self.straight * if chunk.is_link_end(place) { 1 } else { weight.into() }
    }

    /// Of a jump that was scanned in [`Self::metric`], and ends in this chunk.
    #[inline(always)]
    pub(super) fn drop(self, chunk: &Chunk, Jump { to, cost, weight, .. }: Jump) -> u32 {
        if chunk.is_link_end(to) { cost - self.straight * u32::from(weight - 1) } else { cost }
    }

    pub(super) fn drop_through_link(self, cost: Cost) -> u32 {
        (cost.0 / Cost::STRAIGHT.0) as u32 * self.straight
    }

    /// Of the shortest walk over an offset, on ground of weight 1.
    #[inline]
    pub(super) fn drop_over(self, lattice: &Lattice, offset: IVec2) -> u32 {
        let (long, short) = (offset.abs().max_element() as u32, offset.abs().min_element() as u32);
        match lattice.dirs {
            Dirs::EIGHT => self.straight * (long - short) + self.oblique * short,
            Dirs::SIX if offset.x * offset.y < 0 => self.straight * long,
            _ => self.straight * (long + short),
        }
    }

    #[inline]
    pub(super) fn cost(self, potential: u32) -> Cost {
        Cost((u64::from(potential) * self.unit) >> 16)
    }
}

/// A drop beyond the range of potentials is as good as the whole range.
#[inline(always)]
pub(super) fn narrowed(drop: u32) -> u16 {
    drop.min(u16::MAX.into()) as u16
}
