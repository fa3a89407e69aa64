//! The few cells on which a cheapest route may have to turn: a subgoal graph (Uras, Koenig and Hernández, "Subgoal
//! Graphs for Optimal Pathfinding in Eight-Neighbor Grids", 2013), for any tiling, weights and links.
//!
//! Invariant: a cell is a *subgoal* if it is the corner of a wall, touches open ground of another weight, or is the end
//! of a link. Between any two cells there is then a cheapest route made of *jumps* from subgoal to subgoal, and links.
//!
//! Jumps are not stored but read off a few words of bits, so an edit changes nine cells' entries and no more.

mod chunk;
mod metric;
mod place;
mod scan;
mod turns;

pub(crate) use chunk::{CellBits, Chunk};
pub(crate) use metric::{Charge, Metric};
pub(crate) use place::{Frame, Place};
pub(crate) use scan::{Jump, Scan};
pub(crate) use turns::{Onward, Turns};

use crate::space::{CHUNK, Cell, ChunkLayout, Chunked, Counted, Dirs, Ground, Links, cells_of_chunk};
use chunk::Role;
use glam::{IVec2, UVec2};
use smallvec::SmallVec;
use std::sync::Arc;

/// What follows from the lattice alone.
struct Rules {
    frame: Frame,
    /// By sweep.
    branches: [Dirs; 8],
    /// By the cells that are open round one of even ground.
    roles: [Role; 256],
}

impl Rules {
    fn new(frame: Frame) -> Self {
        let lattice = &frame.lattice;
        let mut branches = [Dirs::NONE; 8];
        lattice.dirs.for_each(|dir| branches[dir.index()] = turns::branches(lattice, dir));
        let roles = std::array::from_fn(|open| Dirs::from_bits(open as u8)).map(|open| {
            if turns::is_corner(lattice, open) { Role::Subgoal } else { Role::Even(lattice.legal_steps(open)) }
        });
        Self { frame, branches, roles }
    }

    #[inline]
    fn role(&self, chunk: &Chunk, place: Place, links: &Links) -> Role {
        let around = chunk.around(place);
        let open = around.open();
        if around.centre == 0 {
            Role::Wall
        } else if !links.is_empty() && links.touch(self.frame.cell(place)) {
            Role::LinkEnd
        } else if open != around.weighing(around.centre) {
            Role::Subgoal
        } else {
            self.roles[usize::from(open.bits())]
        }
    }

    fn chunk(&self, corner: Place, ground: &Ground, links: &Links) -> Chunk {
        let dirs = self.frame.lattice.dirs;
        let mut chunk = Chunk::EMPTY;
        let end = (self.frame.size - corner.0.xy()).min(UVec2::splat(CHUNK)).as_ivec2();
        for offset in (-1..=end.y).flat_map(|y| (-1..=end.x).map(move |x| IVec2::new(x, y))) {
            chunk.set_weight(offset, self.frame.cell_at(corner.xy() + offset).map_or(0, |cell| ground.weight(cell)));
        }
        cells_of_chunk(corner.0, self.frame.size).map(Place).for_each(|place| match self.role(&chunk, place, links) {
            Role::Wall => {}
            Role::Even(exits) if exits == dirs => {}
            role => chunk.set_role(place, role, dirs),
        });
        chunk.count_subgoals();
        chunk
    }
}

#[derive(Clone)]
pub(crate) struct Subgoals {
    rules: Arc<Rules>,
    chunks: Chunked<Chunk>,
    count: usize,
}

impl Subgoals {
    pub(crate) fn new(ground: &Ground, links: &Links) -> Self {
        let rules = Arc::new(Rules::new(Frame::new(ground.lattice)));
        // Half of a sheared grid's frame is off the grid.
        let empty = Arc::new(Chunk::EMPTY);
        let chunks = Chunked::new(rules.frame.size, |corner| match rules.chunk(Place(corner), ground, links) {
            chunk if chunk == *empty => empty.clone(),
            chunk => Arc::new(chunk),
        });
        let count = chunks.chunks().iter().map(|chunk| chunk.subgoal_count()).sum();
        Self { rules, chunks, count }
    }

    /// Catches up with cells whose weights or links have changed.
    pub(crate) fn update(&mut self, ground: &Ground, links: &Links, edited: impl Iterator<Item = Cell> + Clone) {
        let (frame, layout) = (*self.frame(), self.layout());
        for cell in edited.clone() {
            let place = frame.place(cell);
            for number in self.chunks_round([place]) {
                let corner = Place(layout.corner(number));
                let chunk = self.chunks.chunk_mut(corner.0);
                chunk.set_weight(place.xy() - corner.xy(), ground.weight(cell));
                for near in frame.around(place).filter(|near| layout.number(near.0) == number) {
                    chunk.set_role(near, self.rules.role(chunk, near, links), frame.lattice.dirs);
                }
            }
        }
        for number in self.chunks_round(edited.map(|cell| frame.place(cell))) {
            let chunk = self.chunks.chunk_mut(layout.corner(number));
            self.count -= chunk.subgoal_count();
            chunk.count_subgoals();
            self.count += chunk.subgoal_count();
        }
    }

    /// The numbers of the chunks that edits of these cells change.
    pub(crate) fn chunks_round(&self, edited: impl IntoIterator<Item = Place>) -> SmallVec<[usize; 4]> {
        self.layout().numbers_near(edited.into_iter().map(|place| place.0), 1)
    }

    /// Frees those of these chunks that are the same in `other`.
    pub(crate) fn share_with(&mut self, other: &Self, chunks: impl IntoIterator<Item = usize>) {
        self.chunks.share_with(&other.chunks, chunks);
    }

    #[inline]
    pub(crate) fn frame(&self) -> &Frame {
        &self.rules.frame
    }

    #[inline(always)]
    pub(crate) fn layout(&self) -> ChunkLayout {
        self.chunks.layout
    }

    #[inline(always)]
    pub(crate) fn chunk(&self, place: Place) -> &Chunk {
        self.chunks.chunk(place.0)
    }

    pub(crate) fn numbered(&self, number: usize) -> &Chunk {
        &self.chunks.chunks()[number]
    }

    #[inline(always)]
    pub(crate) fn has(&self, place: Place) -> bool {
        self.chunk(place).subgoals.has(place)
    }

    pub(crate) fn count(&self) -> usize {
        self.count
    }

    /// Every step from a cell.
    #[inline]
    pub(crate) fn exits(&self, place: Place) -> Onward {
        let around = self.chunk(place).around(place);
        Onward::all(if around.centre == 0 { Dirs::NONE } else { self.frame().lattice.legal_steps(around.open()) })
    }

    /// Where a jump turns from its sweep to its ray.
    #[inline]
    pub(crate) fn elbow(&self, from: Place, to: Place) -> Place {
        from.moved(turns::elbow(&self.frame().lattice, to.xy() - from.xy()))
    }

    pub(crate) fn bytes(&self, counted: &mut Counted) -> usize {
        self.chunks.bytes(counted)
    }

    /// What it takes on this lattice, whatever the cells.
    pub(crate) fn most_bytes(&self) -> usize {
        let lattice = &self.frame().lattice;
        // A shear cuts through more chunks along the grid's edges.
        let on_grid = ChunkLayout::new(lattice.size).len() + 2 * lattice.size.element_sum().div_ceil(CHUNK) as usize;
        self.layout().len().min(on_grid) * size_of::<Chunk>()
    }
}
