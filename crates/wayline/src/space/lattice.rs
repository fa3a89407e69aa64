use super::{Cell, Corners, Cost, Dir, Dirs, Moves, Tiling};
use glam::{IVec2, UVec2};

/// A grid's shape without its contents: which cells exist, which touch, and how far apart they are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Lattice {
    pub(crate) size: UVec2,
    pub(crate) moves: Moves,
    pub(crate) tiling: Tiling,
    /// The directions in which a unit may step.
    pub(crate) dirs: Dirs,
    /// What a step adds to a cell, from an even and from an odd row or column.
    deltas: [[u32; 8]; 2],
    /// The bit of a cell that picks between those.
    parity: u32,
    lengths: [u32; 8],
}

impl Lattice {
    pub(crate) fn new(size: UVec2, moves: Moves, tiling: Tiling) -> Self {
        let odd = match tiling {
            Tiling::HexRowOdd | Tiling::HexRowEven => Cell::new(0, 1),
            Tiling::HexColumnOdd | Tiling::HexColumnEven => Cell::new(1, 0),
            _ => Cell::new(0, 0),
        };
        let mut deltas = [[0; 8]; 2];
        let mut lengths = [0; 8];
        for dir in Dirs::EIGHT {
            for (deltas, from) in deltas.iter_mut().zip([UVec2::ZERO, odd.xy()]) {
                let delta = tiling.from_axes(tiling.to_axes(from) + dir.offset()) - from.as_ivec2();
                deltas[dir.index()] = ((delta.y << 16) + delta.x) as u32;
            }
            let length = if dir.is_oblique() && !tiling.is_hex() { Cost::DIAGONAL } else { Cost::STRAIGHT };
            lengths[dir.index()] = length.0 as u32;
        }
        let dirs = match moves {
            _ if tiling.is_hex() => Dirs::SIX,
            Moves::Four => Dirs::FOUR,
            _ => Dirs::EIGHT,
        };
        Self { size, moves, tiling, dirs, deltas, parity: odd.0, lengths }
    }

    /// The most that one step changes a coordinate.
    pub(crate) fn reach(&self) -> u32 {
        if self.tiling == Tiling::Staggered { 2 } else { 1 }
    }

    pub(crate) fn area(&self) -> usize {
        self.size.element_product() as usize
    }

    #[inline]
    pub(crate) fn index(&self, cell: Cell) -> usize {
        (cell.y() * self.size.x + cell.x()) as usize
    }

    #[inline]
    pub(crate) fn cell(&self, at: UVec2) -> Option<Cell> {
        at.cmplt(self.size).all().then(|| Cell::new(at.x, at.y))
    }

    pub(crate) fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        Cell::rectangle(UVec2::ZERO, self.size)
    }

    #[inline]
    pub(crate) fn axes(&self, cell: Cell) -> IVec2 {
        self.tiling.to_axes(cell.xy())
    }

    #[inline]
    pub(crate) fn cell_at_axes(&self, axes: IVec2) -> Option<Cell> {
        self.cell(self.tiling.from_axes(axes).as_uvec2())
    }

    /// The corners of a box of cells that holds a box along the axes, if all of it is on the grid.
    #[inline]
    pub(crate) fn box_round_axes(&self, min: IVec2, max: IVec2) -> Option<(Cell, Cell)> {
        let (low, high) = (self.tiling.from_axes(min), self.tiling.from_axes(max));
        // Only this shear takes away from one coordinate as the other grows.
        let slant = if self.tiling == Tiling::Staggered { IVec2::new(0, max.x - min.x) } else { IVec2::ZERO };
        Some((self.cell((low - slant).as_uvec2())?, self.cell((high + slant).as_uvec2())?))
    }

    /// The next cell in a direction that is known to stay on the grid.
    #[inline]
    pub(crate) fn step(&self, cell: Cell, dir: Dir) -> Cell {
        Cell(cell.0.wrapping_add(self.deltas[usize::from(cell.0 & self.parity != 0)][dir.index()]))
    }

    #[inline]
    pub(crate) fn neighbour(&self, cell: Cell, dir: Dir) -> Option<Cell> {
        self.cell(self.step(cell, dir).xy())
    }

    /// The two cells that a diagonal step passes between. `None` for any other step.
    #[inline]
    pub(crate) fn cells_beside(&self, from: Cell, dir: Dir) -> Option<[Cell; 2]> {
        if !dir.is_oblique() || self.tiling.is_hex() {
            return None;
        }
        Some([self.neighbour(from, dir.turned(1))?, self.neighbour(from, dir.turned(-1))?])
    }

    #[inline]
    pub(crate) fn length(&self, dir: Dir) -> Cost {
        Cost(self.lengths[dir.index()].into())
    }

    /// The direction of the straight run from one cell to another.
    #[inline]
    pub(crate) fn heading(&self, from: Cell, to: Cell) -> Dir {
        Dir::along(self.axes(to) - self.axes(from))
    }

    /// Positive for directions less than a right angle apart, and negative for those more.
    #[inline]
    pub(crate) fn alignment(&self, a: Dir, b: Dir) -> i32 {
        let a = a.offset();
        let b = b.offset();
        2 * a.dot(b) + if self.tiling.is_hex() { a.x * b.y + a.y * b.x } else { 0 }
    }

    /// The directions that cross a cell's sides.
    pub(crate) fn sides(&self) -> Dirs {
        if self.tiling.is_hex() { Dirs::SIX } else { Dirs::FOUR }
    }

    /// The side of a cell that it shares with another, which may lie off the grid.
    pub(crate) fn side_toward(&self, from: Cell, to: UVec2) -> Option<Dir> {
        let offset = self.tiling.to_axes(to).wrapping_sub(self.axes(from));
        self.sides().find(|side| side.offset() == offset)
    }

    /// The steps that lead from an open cell, given which cells round it are open.
    #[inline]
    pub(crate) fn legal_steps(&self, open: Dirs) -> Dirs {
        let open = open.and(self.dirs);
        let (left, right) = (open.turned(1), open.turned(-1));
        let passable = match self.moves {
            _ if self.tiling.is_hex() => return open,
            Moves::Four | Moves::EightCutting(Corners::Both) => return open,
            Moves::EightCutting(Corners::One) => left.or(right),
            Moves::Eight => left.and(right),
        };
        open.and(passable.or(Dirs::FOUR))
    }

    /// Whether a step may pass between two walls.
    pub(crate) fn has_squeezes(&self) -> bool {
        self.moves == Moves::EightCutting(Corners::Both) && !self.tiling.is_hex()
    }

    /// The fewest directions that join the same cells as all of them do.
    pub(crate) fn connecting_dirs(&self) -> Dirs {
        if self.moves == Moves::EightCutting(Corners::Both) { self.dirs } else { self.sides() }
    }

    /// The length of the shortest walk over an offset along the axes, with nothing in the way.
    #[inline]
    pub(crate) fn distance(&self, offset: IVec2) -> Cost {
        let x = offset.x.unsigned_abs();
        let y = offset.y.unsigned_abs();
        match self.dirs {
            Dirs::FOUR => Cost::STRAIGHT * (x + y),
            Dirs::SIX => Cost::STRAIGHT * x.max(y).max((offset.x + offset.y).unsigned_abs()),
            _ => Cost::STRAIGHT * x.abs_diff(y) + Cost::DIAGONAL * x.min(y),
        }
    }

    /// Where the canonical one of those walks turns, from its start.
    #[inline]
    pub(crate) fn elbow(&self, offset: IVec2) -> IVec2 {
        let has_diagonal = self.dirs == Dirs::EIGHT || (self.dirs == Dirs::SIX && offset.x * offset.y < 0);
        if has_diagonal { offset.signum() * offset.abs().min_element() } else { offset.with_y(0) }
    }

    pub(crate) fn distance_between(&self, from: Cell, to: Cell) -> Cost {
        self.distance(self.axes(to) - self.axes(from))
    }

    /// Each step of the straight run between two cells: its direction, and the cell it enters.
    pub(crate) fn run(&self, from: Cell, to: Cell) -> impl Iterator<Item = (Dir, Cell)> {
        let offset = self.axes(to) - self.axes(from);
        let dir = Dir::along(offset);
        let mut at = from;
        (0..offset.abs().max_element()).map(move |_| {
            at = self.step(at, dir);
            (dir, at)
        })
    }
}
