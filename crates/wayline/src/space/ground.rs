use super::{BlockCounts, Cell, Corners, Cost, Dir, Dirs, Lattice, Moves};

/// What a cell is to a unit.
#[derive(Clone, Copy)]
pub(crate) struct Footing {
    /// In searches. Zero for a wall.
    pub(crate) weight: u8,
    /// How many times as long it takes to enter as open ground.
    pub(crate) pace: u8,
}

impl Footing {
    pub(crate) const WALL: Self = Self { weight: 0, pace: 0 };
}

/// A grid as one kind of unit sees it: a weight and the legal steps for each cell.
///
/// Steps are symmetric: where one leads from a to b, one leads back. Walls have none.
#[derive(Clone)]
pub(crate) struct Ground {
    pub(crate) lattice: Lattice,
    /// Zero for a wall.
    weights: Vec<u8>,
    /// `None` where they are the weights.
    paces: Option<Vec<u8>>,
    exits: Vec<Dirs>,
    /// How many cells have each weight.
    census: Box<[u32; 256]>,
    lightest: u8,
    walls: BlockCounts,
}

impl Ground {
    pub(crate) fn new(lattice: Lattice, weights: Vec<u8>, paces: Option<Vec<u8>>) -> Self {
        let mut census = Box::new([0; 256]);
        weights.iter().for_each(|&weight| census[usize::from(weight)] += 1);
        let mut walls = BlockCounts::new(lattice.size);
        lattice.cells().zip(&weights).filter(|(_, weight)| **weight == 0).for_each(|(cell, _)| walls.insert(cell));
        let mut ground = Self { lattice, weights, paces, exits: Vec::new(), census, lightest: 1, walls };
        let mut exits = Vec::with_capacity(lattice.area());
        lattice.cells().for_each(|cell| exits.push(ground.legal_steps(cell)));
        ground.exits = exits;
        ground.find_lightest();
        ground
    }

    pub(crate) fn set(&mut self, cell: Cell, Footing { weight, pace }: Footing) {
        if let Some(paces) = &mut self.paces {
            paces[self.lattice.index(cell)] = pace;
        }
        let old = std::mem::replace(&mut self.weights[self.lattice.index(cell)], weight);
        self.census[usize::from(old)] -= 1;
        self.census[usize::from(weight)] += 1;
        self.find_lightest();
        if (old == 0) != (weight == 0) {
            if weight == 0 {
                self.walls.insert(cell);
            } else {
                self.walls.remove(cell);
            }
            let lattice = self.lattice;
            for near in lattice.dirs.filter_map(|dir| lattice.neighbour(cell, dir)).chain([cell]) {
                self.exits[lattice.index(near)] = self.legal_steps(near);
            }
        }
    }

    fn find_lightest(&mut self) {
        self.lightest = (1..=u8::MAX).find(|&weight| self.census[usize::from(weight)] > 0).unwrap_or(1);
    }

    #[inline]
    fn legal_steps(&self, cell: Cell) -> Dirs {
        if !self.is_open(cell) {
            return Dirs::NONE;
        }
        let lattice = &self.lattice;
        let open: Dirs =
            lattice.dirs.filter(|&dir| lattice.neighbour(cell, dir).is_some_and(|next| self.is_open(next))).collect();
        let clear_sides_needed = match lattice.moves {
            _ if lattice.tiling.is_hex() => return open,
            Moves::Four | Moves::EightCutting(Corners::Both) => return open,
            Moves::EightCutting(Corners::One) => 1,
            Moves::Eight => 2,
        };
        let clear_sides = |dir: Dir| u8::from(open.has(dir.turned(1))) + u8::from(open.has(dir.turned(-1)));
        open.minus(Dirs::EIGHT.minus(Dirs::FOUR).filter(|&dir| clear_sides(dir) < clear_sides_needed).collect())
    }

    #[inline]
    pub(crate) fn weight(&self, cell: Cell) -> u8 {
        self.weights[self.lattice.index(cell)]
    }

    /// At least 1, even in a wall.
    #[inline]
    pub(crate) fn pace(&self, cell: Cell) -> u8 {
        self.paces.as_ref().unwrap_or(&self.weights)[self.lattice.index(cell)].max(1)
    }

    #[inline]
    pub(crate) fn is_open(&self, cell: Cell) -> bool {
        self.weight(cell) != 0
    }

    #[inline]
    pub(crate) fn walls(&self) -> &BlockCounts {
        &self.walls
    }

    #[inline]
    pub(crate) fn exits(&self, cell: Cell) -> Dirs {
        self.exits[self.lattice.index(cell)]
    }

    /// Every cell's weight and exits, by index.
    pub(crate) fn cells(&self) -> (&[u8], &[Dirs]) {
        (&self.weights, &self.exits[..self.weights.len()])
    }

    /// The cells one legal step away.
    #[inline]
    pub(crate) fn neighbours(&self, cell: Cell) -> impl Iterator<Item = (Dir, Cell)> {
        self.exits(cell).map(move |dir| (dir, self.lattice.step(cell, dir)))
    }

    /// The cost of a step that ends on `entered`. A wall that is being walked out of counts as open ground.
    #[inline]
    pub(crate) fn step_cost(&self, dir: Dir, entered: Cell) -> Cost {
        self.lattice.length(dir) * self.weight(entered).max(1).into()
    }

    /// Whether a unit may take this step: it is legal, or it leads on out of a wall.
    #[inline]
    pub(crate) fn allows(&self, from: Cell, dir: Dir) -> bool {
        self.exits(from).has(dir) || !self.is_open(from)
    }

    /// Whether a step passes between two walls: diagonally on squares, or through any side of a hexagon.
    pub(crate) fn is_squeeze(&self, from: Cell, dir: Dir) -> bool {
        let lattice = &self.lattice;
        let is_shut = |side: Dir| lattice.neighbour(from, side).is_none_or(|cell| !self.is_open(cell));
        if lattice.tiling.is_hex() {
            return Dirs::SIX.filter(|&side| side != dir && lattice.alignment(side, dir) > 0).all(is_shut);
        }
        dir.is_oblique() && is_shut(dir.turned(1)) && is_shut(dir.turned(-1))
    }

    /// The cost of walking straight from turn to turn, or `None` if a step is not allowed.
    pub(crate) fn walk(&self, start: Cell, turns: impl IntoIterator<Item = Cell>) -> Option<Cost> {
        let mut at = start;
        let mut cost = Cost::ZERO;
        for turn in turns {
            for (dir, next) in self.lattice.run(at, turn) {
                if !self.allows(at, dir) {
                    return None;
                }
                cost += self.step_cost(dir, next);
                at = next;
            }
        }
        Some(cost)
    }

    /// The lowest weight on the grid.
    #[inline]
    pub(crate) fn lightest(&self) -> u32 {
        self.lightest.into()
    }

    pub(crate) fn heaviest(&self) -> u8 {
        (1..=u8::MAX).rfind(|&weight| self.census[usize::from(weight)] > 0).unwrap_or(1)
    }

    pub(crate) fn open_cells(&self) -> usize {
        self.weights.len() - self.census[0] as usize
    }

    /// Whether all open cells weigh the same.
    pub(crate) fn is_uniform(&self) -> bool {
        self.census[usize::from(self.lightest)] as usize == self.open_cells()
    }

    pub(crate) fn bytes(&self) -> usize {
        let paces = self.paces.as_ref().map_or(0, Vec::len);
        size_of_val(&*self.weights) + size_of_val(&*self.exits) + paces + self.walls.bytes()
    }
}
