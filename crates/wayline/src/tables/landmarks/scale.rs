use crate::space::{Cell, Cost, Dir, Dirs, Ground};

/// Whole numbers for a straight and a diagonal step, from the closest to √2 to the longest in range.
const RATIOS: [[u16; 2]; 5] = [[29, 41], [12, 17], [5, 7], [2, 3], [1, 1]];

/// Fits costs into 16-bit potentials, always rounding so that a bound stays a bound.
#[derive(Clone, Copy, Default)]
pub(super) struct Scale {
    ratio: usize,
    /// The drop over each direction, on ground of weight 1.
    drops: [u16; 8],
    /// The cost of one unit of potential, with 16 bits after the point.
    unit: u64,
}

impl Scale {
    pub(super) fn finest(ground: &Ground) -> Self {
        Self::new(if ground.lattice.dirs == Dirs::EIGHT { 0 } else { RATIOS.len() - 1 })
    }

    /// For a map whose distances do not fit this scale.
    pub(super) fn coarser(self) -> Option<Self> {
        (self.ratio + 1 < RATIOS.len()).then(|| Self::new(self.ratio + 1))
    }

    fn new(ratio: usize) -> Self {
        let [straight, diagonal] = RATIOS[ratio];
        let unit = ((Cost::STRAIGHT.0 << 16) / u64::from(straight)).min((Cost::DIAGONAL.0 << 16) / u64::from(diagonal));
        Self { ratio, drops: std::array::from_fn(|dir| RATIOS[ratio][dir % 2]), unit }
    }

    /// The most that potentials may fall over a step. Where steps differ in length it takes the lighter end, so that
    /// it holds both ways.
    #[inline]
    pub(super) fn drop(&self, ground: &Ground, from: Cell, dir: Dir, to: Cell) -> u16 {
        let from = ground.weight(from);
        let to = ground.weight(to);
        self.drops[dir.index()] * u16::from(if ground.lattice.dirs == Dirs::EIGHT { from.min(to) } else { to })
    }

    /// The drop over the longest step on ground of this weight.
    pub(super) fn longest_drop(&self, weight: u8) -> u16 {
        self.drops[1] * u16::from(weight)
    }

    #[inline]
    pub(super) fn cost(&self, potential: u16) -> Cost {
        Cost((u64::from(potential) * self.unit) >> 16)
    }
}
