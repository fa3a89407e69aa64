use super::{BlockCounts, CHUNK_AREA, Cell, ChunkLayout, Cost, Counted, Dir, Dirs, Lattice, Layer};

/// What a cell is to a unit.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Footing {
    /// In searches. Zero for a wall.
    pub(crate) weight: u8,
    /// How many times as long it takes to enter as open ground.
    pub(crate) pace: u8,
}

impl Footing {
    pub(crate) const WALL: Self = Self { weight: 0, pace: 0 };
}

/// How one chunk looks to two kinds of unit.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Likeness {
    Same,
    OtherWeights,
    OtherWalls,
}

/// A grid as one kind of unit sees it: a weight and the legal steps for each cell.
///
/// Steps are symmetric: where one leads from a to b, one leads back. Walls have none.
#[derive(Clone)]
pub(crate) struct Ground {
    pub(crate) lattice: Lattice,
    /// Zero for a wall.
    weights: Layer<u8>,
    /// `None` where they are the weights.
    paces: Option<Layer<u8>>,
    exits: Layer<Dirs>,
    /// How many cells have each weight.
    census: Box<[u32; 256]>,
    lightest: u8,
    walls: BlockCounts,
}

impl Ground {
    pub(crate) fn new(lattice: Lattice, weights: Layer<u8>, paces: Option<Layer<u8>>) -> Self {
        let mut census = Box::new([0; 256]);
        let mut walls = BlockCounts::new(lattice.size);
        lattice.cells().for_each(|cell| {
            let weight = weights.get(cell);
            census[usize::from(weight)] += 1;
            if weight == 0 {
                walls.insert(cell);
            }
        });
        let exits = Layer::from_fn(lattice.size, |cell| legal_steps(&lattice, &weights, cell));
        let mut ground = Self { lattice, weights, paces, exits, census, lightest: 1, walls };
        ground.find_lightest();
        ground
    }

    pub(crate) fn set(&mut self, cell: Cell, Footing { weight, pace }: Footing) {
        if let Some(paces) = &mut self.paces {
            paces.replace(cell, pace);
        }
        let old = self.weights.replace(cell, weight);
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
                self.exits.replace(near, legal_steps(&lattice, &self.weights, near));
            }
        }
    }

    /// Frees those of these chunks that are the same in `other`.
    pub(crate) fn share_with(&mut self, other: &Self, chunks: &[usize]) {
        for layer in self.paces.iter_mut().chain([&mut self.weights]) {
            layer.share_with(&other.weights, chunks.iter().copied());
        }
        self.exits.share_with(&other.exits, chunks.iter().copied());
    }

    pub(crate) fn layout(&self) -> ChunkLayout {
        self.weights.layout
    }

    pub(crate) fn likeness(&self, other: &Self, chunk: usize) -> Likeness {
        let (own, theirs) = (&self.weights.chunks()[chunk], &other.weights.chunks()[chunk]);
        if own == theirs {
            return Likeness::Same;
        }
        let other_walls = own.iter().zip(&**theirs).fold(false, |found, (&a, &b)| found | ((a == 0) != (b == 0)));
        if other_walls { Likeness::OtherWalls } else { Likeness::OtherWeights }
    }

    fn find_lightest(&mut self) {
        self.lightest = (1..=u8::MAX).find(|&weight| self.census[usize::from(weight)] > 0).unwrap_or(1);
    }

    #[inline]
    pub(crate) fn weight(&self, cell: Cell) -> u8 {
        self.weights.get(cell)
    }

    /// At least 1, even in a wall.
    #[inline]
    pub(crate) fn pace(&self, cell: Cell) -> u8 {
        self.paces.as_ref().unwrap_or(&self.weights).get(cell).max(1)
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
        self.exits.get(cell)
    }

    /// The weights and exits of the chunk that holds a cell. Off the grid are walls.
    pub(crate) fn chunk(&self, cell: Cell) -> (&[u8; CHUNK_AREA], &[Dirs; CHUNK_AREA]) {
        (self.weights.chunk(cell), self.exits.chunk(cell))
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

    /// Whether all open cells weigh the same.
    pub(crate) fn is_uniform(&self) -> bool {
        (self.census[usize::from(self.lightest)] + self.census[0]) as usize == self.lattice.area()
    }

    pub(crate) fn bytes(&self, counted: &mut Counted) -> usize {
        let weights: usize = self.paces.iter().chain([&self.weights]).map(|layer| layer.bytes(counted)).sum();
        weights + self.exits.bytes(counted) + self.walls.bytes()
    }
}

#[inline]
fn legal_steps(lattice: &Lattice, weights: &Layer<u8>, cell: Cell) -> Dirs {
    if weights.get(cell) == 0 {
        return Dirs::NONE;
    }
    let is_open = |dir| lattice.neighbour(cell, dir).is_some_and(|next| weights.get(next) != 0);
    lattice.legal_steps(lattice.dirs.fold(Dirs::NONE, |open, dir| open.with_if(dir, is_open(dir))))
}
