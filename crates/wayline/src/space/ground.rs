use super::{
    BlockCounts, CHUNK, CHUNK_AREA, Cell, CellSet, ChunkLayout, Cost, Counted, Dir, Dirs, Lattice, Layer, Sides,
    Vicinity, cells_of_chunk, slot_in_chunk,
};
use crate::prefetch::prefetch;

/// What a cell is to a unit.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Traversability {
    /// In searches. Zero for a wall.
    pub(crate) weight: u8,
    /// How many times as long it takes to enter as open ground. Zero for a wall, also one that is planned through.
    pub(crate) pace: u8,
    /// They agree with its neighbours'.
    pub(crate) sides: Sides,
}

impl Traversability {
    pub(crate) const WALL: Self = Self { weight: 0, pace: 0, sides: Sides::OPEN };

    pub(crate) fn is_breakable(self) -> bool {
        self.weight > 0 && self.pace == 0
    }
}

/// What some ground has besides weights.
#[derive(Clone, Copy)]
pub(crate) struct Variety {
    pub(crate) has_paces: bool,
    pub(crate) has_edges: bool,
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
/// *Exits* are symmetric: where one leads from a to b, one leads back. Walls have none. A step over a ledge is no exit,
/// so nobody is pushed over one, and tables take it for a link.
#[derive(Clone)]
pub(crate) struct Ground {
    pub(crate) lattice: Lattice,
    /// Zero for a wall.
    weights: Layer<u8>,
    /// `None` where they are the weights.
    paces: Option<Layer<u8>>,
    /// `None` until there has been an edge.
    sides: Option<Layer<Sides>>,
    exits: Layer<Dirs>,
    /// How many cells have each weight.
    census: Box<[u32; 256]>,
    lightest: u8,
    /// Counts the cells beside an edge too.
    walls: BlockCounts,
    /// The entries of links that are under fog.
    hidden_entries: CellSet,
}

impl Ground {
    /// `is_void` tells of the corners of chunks that are known to be all walls.
    pub(crate) fn new(
        lattice: Lattice,
        Variety { has_paces, has_edges }: Variety,
        is_void: impl Fn(Cell) -> bool + Sync,
        traversability: impl Fn(Cell) -> Traversability + Sync,
    ) -> Self {
        let size = lattice.size;
        let mut ground = Self {
            lattice,
            weights: Layer::sparse(size, 0, &is_void, |cell| traversability(cell).weight),
            paces: has_paces.then(|| Layer::sparse(size, 0, &is_void, |cell| traversability(cell).pace)),
            sides: has_edges.then(|| Layer::sparse(size, Sides::OPEN, &is_void, |cell| traversability(cell).sides)),
            exits: Layer::filled(size, Dirs::NONE),
            census: Box::new([0; 256]),
            lightest: 1,
            walls: BlockCounts::new(size),
            hidden_entries: CellSet::default(),
        };
        ground.layout().corners().for_each(|corner| ground.count_chunk(corner));
        ground.exits =
            Layer::sparse(size, Dirs::NONE, |corner| ground.is_solid(corner), |cell| ground.legal_steps(cell));
        ground.find_lightest();
        ground
    }

    fn count_chunk(&mut self, corner: Cell) {
        if self.is_solid(corner) {
            let end = (corner.xy() + CHUNK).min(self.lattice.size);
            self.census[0] += (end - corner.xy()).element_product();
            return self.walls.insert_all(corner, end);
        }
        for cell in cells_of_chunk(corner, self.lattice.size) {
            self.census[usize::from(self.weight(cell))] += 1;
            if self.is_obstructed(cell) {
                self.walls.insert(cell);
            }
        }
    }

    /// Whether the chunk that holds a cell is all walls.
    pub(crate) fn is_solid(&self, cell: Cell) -> bool {
        *self.weights.chunk(cell) == [0; CHUNK_AREA]
    }

    fn is_obstructed(&self, cell: Cell) -> bool {
        !self.is_open(cell) || self.sides(cell) != Sides::OPEN || self.is_breakable(cell)
    }

    /// Exits are out of date until [`Ground::mend`].
    pub(crate) fn set(&mut self, cell: Cell, Traversability { weight, pace, sides }: Traversability) {
        let (was_obstructed, has_other_sides) = (self.is_obstructed(cell), self.sides(cell) != sides);
        if let Some(paces) = &mut self.paces {
            paces.replace(cell, pace);
        }
        if has_other_sides {
            self.sides.get_or_insert_with(|| Layer::filled(self.lattice.size, Sides::OPEN)).replace(cell, sides);
        }
        let old = self.weights.replace(cell, weight);
        self.census[usize::from(old)] -= 1;
        self.census[usize::from(weight)] += 1;
        match (was_obstructed, self.is_obstructed(cell)) {
            (false, true) => self.walls.insert(cell),
            (true, false) => self.walls.remove(cell),
            _ => {}
        }
    }

    pub(crate) fn hide_links(&mut self, entry: Cell) {
        self.hidden_entries.insert(entry);
    }

    pub(crate) fn show_links(&mut self, entry: Cell) {
        self.hidden_entries.remove(&entry);
    }

    #[inline]
    pub(crate) fn hides_links(&self, entry: Cell) -> bool {
        !self.hidden_entries.is_empty() && self.hidden_entries.contains(&entry)
    }

    /// Catches up with edits, of which these have made or removed a wall or an edge.
    pub(crate) fn mend(&mut self, toggled: &[Cell]) {
        self.find_lightest();
        let near = Vicinity::of(toggled.iter().copied(), self.lattice.reach(), self.lattice.size);
        for cell in near.by_chunk().flat_map(|(_, cells)| cells) {
            self.exits.replace(cell, self.legal_steps(cell));
        }
    }

    #[inline]
    fn legal_steps(&self, cell: Cell) -> Dirs {
        if !self.is_open(cell) {
            return Dirs::NONE;
        }
        let lattice = &self.lattice;
        let is_open = |dir| lattice.neighbour(cell, dir).is_some_and(|next| self.is_open(next));
        let open = lattice.dirs.fold(Dirs::NONE, |open, dir| open.with_if(dir, is_open(dir)));
        let steps =
            if self.paces.is_some() { self.steps_among_breakables(cell, open) } else { lattice.legal_steps(open) };
        steps.minus(self.fenced_steps(cell))
    }

    /// A wall that is planned through is entered and left by its sides, and has corners as any other has.
    fn steps_among_breakables(&self, cell: Cell, open: Dirs) -> Dirs {
        let lattice = &self.lattice;
        let clear: Dirs = open.filter(|&dir| !self.is_breakable(lattice.step(cell, dir))).collect();
        open.and(lattice.sides()).or(if self.is_breakable(cell) { Dirs::NONE } else { lattice.legal_steps(clear) })
    }

    /// Whether a cell is a wall that routes lead through.
    #[inline]
    pub(crate) fn is_breakable(&self, cell: Cell) -> bool {
        self.paces.as_ref().is_some_and(|paces| paces.get(cell) == 0) && self.is_open(cell)
    }

    /// The steps that would cross an edge, or pass the end of one.
    #[inline]
    pub(crate) fn fenced_steps(&self, cell: Cell) -> Dirs {
        if self.lattice.dirs == Dirs::EIGHT { self.fenced_ways(cell) } else { self.sides(cell).fenced() }
    }

    /// The directions that an edge bars, whether or not units may step in it.
    #[inline]
    pub(crate) fn fenced_ways(&self, cell: Cell) -> Dirs {
        let own = self.sides(cell).fenced();
        if self.sides.is_none() || self.lattice.tiling.is_hex() {
            return own;
        }
        let passes_end = |&diagonal: &Dir| {
            let theirs = self.lattice.neighbour(cell, diagonal).map_or(Dirs::NONE, |far| self.sides(far).fenced());
            [1, -1].into_iter().any(|turn| own.has(diagonal.turned(turn)) || theirs.has(diagonal.turned(3 * turn)))
        };
        own.or(Dirs::FOUR.turned(1).filter(passes_end).collect())
    }

    /// Frees those of these chunks that are the same in `other`.
    pub(crate) fn share_with(&mut self, other: &Self, chunks: &[usize]) {
        for layer in self.paces.iter_mut().chain([&mut self.weights]) {
            layer.share_with(&other.weights, chunks.iter().copied());
        }
        if let Some((own, theirs)) = self.sides.as_mut().zip(other.sides.as_ref()) {
            own.share_with(theirs, chunks.iter().copied());
        }
        self.exits.share_with(&other.exits, chunks.iter().copied());
    }

    pub(crate) fn layout(&self) -> ChunkLayout {
        self.weights.layout
    }

    pub(crate) fn likeness(&self, other: &Self, chunk: usize) -> Likeness {
        let (own, theirs) = (&self.weights.chunks()[chunk], &other.weights.chunks()[chunk]);
        let [own_sides, their_sides] = [self, other]
            .map(|ground| ground.sides.as_ref().map_or(&[Sides::OPEN; CHUNK_AREA], |sides| &*sides.chunks()[chunk]));
        if !std::ptr::eq(own_sides, their_sides) && own_sides != their_sides {
            return Likeness::OtherWalls;
        }
        let has_breakable = |paces: &Layer<u8>| {
            paces.chunks()[chunk]
                .iter()
                .zip(&**own)
                .fold(false, |found, (&pace, &weight)| found | (pace == 0 && weight > 0))
        };
        if self.paces.as_ref().is_some_and(has_breakable) {
            return Likeness::OtherWalls;
        }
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

    #[inline]
    pub(crate) fn has_edges(&self) -> bool {
        self.sides.is_some()
    }

    #[inline]
    pub(crate) fn sides(&self, cell: Cell) -> Sides {
        self.sides.as_ref().map_or(Sides::OPEN, |sides| sides.get(cell))
    }

    /// The steps from a cell that cannot be taken back.
    #[inline]
    pub(crate) fn ledges(&self, cell: Cell) -> Dirs {
        let leads_on = |&dir: &Dir| self.is_open(cell) && self.is_open(self.lattice.step(cell, dir));
        self.sides(cell).ledges().filter(leads_on).collect()
    }

    /// Its exits and its ledges.
    #[inline]
    pub(crate) fn steps(&self, cell: Cell) -> Dirs {
        self.exits(cell).or(self.ledges(cell))
    }

    /// The sides by which one who is walled in may leave a cell.
    #[inline]
    pub(crate) fn ways_out(&self, cell: Cell) -> Dirs {
        self.lattice.sides().minus(self.sides(cell).no_exit)
    }

    /// The weights and exits of the chunk that holds a cell. Off the grid are walls.
    pub(crate) fn chunk(&self, cell: Cell) -> (&[u8; CHUNK_AREA], &[Dirs; CHUNK_AREA]) {
        (self.weights.chunk(cell), self.exits.chunk(cell))
    }

    /// Starts to fetch a cell's weight and exits.
    #[inline(always)]
    pub(crate) fn prefetch(&self, cell: Cell) {
        let (weights, exits) = self.chunk(cell);
        prefetch(&weights[slot_in_chunk(cell)]);
        prefetch(&exits[slot_in_chunk(cell)]);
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
        self.exits(from).has(dir)
            || self.ledges(from).has(dir)
            || (!self.is_open(from) && !self.sides(from).no_exit.has(dir))
    }

    /// Whether a step passes between two walls: diagonally on squares, or through any side of a hexagon.
    pub(crate) fn is_squeeze(&self, from: Cell, dir: Dir) -> bool {
        let lattice = &self.lattice;
        let is_shut = |side: Dir| lattice.neighbour(from, side).is_none_or(|cell| !self.is_open(cell));
        if lattice.tiling.is_hex() {
            let is_fenced = |side: Dir| {
                let ends = [from, lattice.step(from, dir)];
                let toward = |end| lattice.heading(end, lattice.step(from, side));
                ends.into_iter().any(|end| self.sides(end).fenced().has(toward(end)))
            };
            let mut flanks = Dirs::SIX.filter(|&side| side != dir && lattice.alignment(side, dir) > 0);
            return flanks.all(|side| is_shut(side) || is_fenced(side));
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
        let sides = self.sides.as_ref().map_or(0, |sides| sides.bytes(counted));
        weights + sides + self.exits.bytes(counted) + self.walls.bytes()
    }
}
