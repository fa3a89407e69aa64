//! The few cells on which a cheapest route may have to turn: a subgoal graph (Uras, Koenig and Hernández, "Subgoal
//! Graphs for Optimal Pathfinding in Eight-Neighbor Grids", 2013), for any tiling, weights and links.
//!
//! Invariant: a cell is a *subgoal* if it is the corner of a wall or an edge, touches open ground of another weight, or
//! is the end of a link or a ledge.
//! Between any two cells there is then a cheapest route made of *jumps* from subgoal to subgoal, and links.
//!
//! Jumps are not stored but read off a few words of bits. An edit changes nine cells' roles, and which rays are worth
//! casting along their rows and columns, as far as [`LOOKAHEAD`].

mod bits;
mod chunk;
mod metric;
mod place;
mod rules;
mod scan;
mod sharing;
mod turns;

pub(crate) use bits::{CellBits, ones};
pub(crate) use chunk::Chunk;
pub(crate) use metric::{Charge, Metric};
pub(crate) use place::{Frame, Place};
pub(crate) use scan::{Halting, Jump, Scan};
pub(crate) use sharing::Unlike;
pub(crate) use turns::{Onward, Turns};

use crate::space::{CHUNK, CHUNK_AREA, Cell, ChunkLayout, Chunked, Counted, Dir, Dirs, Ground, Links, Vicinity};
use rules::{KnownRoles, Rules};
use smallvec::SmallVec;
use std::sync::Arc;

/// A ray that crosses so many whole chunks is taken to be worth casting, whatever lies beyond them.
const LOOKAHEAD: u32 = 3;

#[derive(Clone)]
pub(crate) struct Subgoals {
    rules: Arc<Rules>,
    chunks: Chunked<Chunk>,
    count: usize,
}

impl Subgoals {
    pub(crate) fn new(ground: &Ground, links: &Links) -> Self {
        let rules = Arc::new(Rules::new(&ground.lattice));
        // Half of a sheared grid's frame is off the grid, and most of an atlas is empty.
        let solid = rules.solid_chunk();
        let chunks = Chunked::new(rules.frame.size, |corner| {
            rules.chunk(Place(corner), ground, links).map_or_else(|| solid.clone(), Arc::new)
        });
        let count = chunks.chunks().iter().map(|chunk| chunk.subgoal_count()).sum();
        let unspread = Self { rules, chunks, count };
        let chunks = Chunked::new(unspread.frame().size, |corner| {
            let mut chunk = unspread.chunks.chunks()[unspread.layout().number(corner)].clone();
            if !Arc::ptr_eq(&chunk, &solid) {
                let chunk = Arc::make_mut(&mut chunk);
                // The diagonal meets every row and column.
                for place in (0..CHUNK).map(|steps| Place(corner).after(steps, Dir::EAST.turned(1))) {
                    for ray in Dirs::FOUR {
                        chunk.spread_leads(place, ray, unspread.wrong_leads(place, ray), &unspread.rules.sweeps);
                    }
                }
            }
            chunk
        });
        Self { chunks, ..unspread }
    }

    /// The same place in each chunk that follows in a straight direction, as far as [`LOOKAHEAD`].
    fn chunks_ahead(&self, place: Place, dir: Dir) -> impl Iterator<Item = Place> + use<> {
        let layout = self.layout();
        let places = (1..=LOOKAHEAD).map(move |chunks| place.xy() + dir.offset() * (chunks * CHUNK) as i32);
        places.map_while(move |at| layout.cell(at.as_uvec2()).map(Place))
    }

    fn wrong_leads(&self, place: Place, ray: Dir) -> u64 {
        let beyond = self.chunks_ahead(place, ray).find_map(|at| self.chunk(at).first_halt_is_turn(at, ray));
        self.chunk(place).wrong_leads(place, ray, beyond.unwrap_or(true))
    }

    /// Catches up with cells whose weights, edges or links have changed.
    pub(crate) fn update(&mut self, ground: &Ground, links: &Links, edited: impl Iterator<Item = Cell>) {
        self.update_where(ground, links, edited, |_| true);
    }

    /// Updates only some chunks. The others must be up to date.
    fn update_where(
        &mut self,
        ground: &Ground,
        links: &Links,
        edited: impl Iterator<Item = Cell>,
        is_wanted: impl Fn(usize) -> bool,
    ) {
        let (frame, layout) = (*self.frame(), self.layout());
        let edited: SmallVec<[_; 9]> = edited.map(|cell| (frame.place(cell), ground.weight(cell))).collect();
        for &(place, weight) in &edited {
            for number in self.chunks_round([place]).into_iter().filter(|&number| is_wanted(number)) {
                let corner = Place(layout.corner(number));
                self.chunks.chunk_mut(corner.0).set_weight(place.xy() - corner.xy(), weight);
            }
        }
        let near = Vicinity::of(edited.iter().map(|(place, _)| place.0), 1, frame.size);
        let known = &mut KnownRoles::default();
        for (corner, cells) in near.by_chunk().filter(|&(corner, _)| is_wanted(layout.number(corner))) {
            let chunk = self.chunks.chunk_mut(corner);
            for at in cells.map(Place) {
                if ground.has_edges() {
                    chunk.set_fences(at, self.rules.fences(at, ground));
                }
                chunk.set_role(at, self.rules.role(chunk, at, links, known), &self.rules.sweeps);
            }
            self.count -= chunk.subgoal_count();
            chunk.count_subgoals();
            self.count += chunk.subgoal_count();
        }
        for ray in Dirs::FOUR {
            let through = |cell| Place(cell).after(bits::Line::through(Place(cell), ray).bit, ray.opposite());
            let mut lines: SmallVec<[Place; 8]> = if ray.offset().y == 0 {
                near.rows().map(through).collect()
            } else {
                near.columns().map(through).collect()
            };
            lines.sort_unstable();
            for line in lines {
                for place in self.chunks_behind(line, ray).filter(|place| is_wanted(layout.number(place.0))) {
                    let wrong = self.wrong_leads(place, ray);
                    if wrong != 0 {
                        self.chunks.chunk_mut(place.0).spread_leads(place, ray, wrong, &self.rules.sweeps);
                    }
                }
            }
        }
    }

    /// A place, and the same in each chunk from which a ray looks as far as it.
    fn chunks_behind(&self, place: Place, ray: Dir) -> impl Iterator<Item = Place> + use<> {
        self.chunks_ahead(place, ray.opposite()).chain([place])
    }

    /// The numbers of the chunks whose subgoals edits of these cells may change.
    pub(crate) fn chunks_round(&self, edited: impl IntoIterator<Item = Place>) -> SmallVec<[usize; 4]> {
        self.layout().numbers_near(edited.into_iter().map(|place| place.0), 1)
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
        self.chunk(place).is_subgoal(place)
    }

    /// The directions in which a cheapest route may leave a line across even ground.
    #[inline(always)]
    pub(crate) fn rays(&self, sweep: Dir) -> Dirs {
        self.rules.rays[sweep.index()]
    }

    pub(crate) fn count(&self) -> usize {
        self.count
    }

    /// Every step from a cell.
    #[inline]
    pub(crate) fn exits(&self, place: Place) -> Onward {
        let around = self.chunk(place).around(place);
        Onward::all(if around.centre == 0 { Dirs::NONE } else { around.exits(&self.frame().lattice) })
    }

    /// Where a jump turns from its sweep to its ray.
    #[inline]
    pub(crate) fn elbow(&self, from: Place, to: Place) -> Place {
        from.moved(self.frame().lattice.elbow(to.xy() - from.xy()))
    }

    pub(crate) fn bytes(&self, counted: &mut Counted) -> usize {
        let fences = self.chunks.chunks().iter().filter(|chunk| !counted.has(chunk)).map(|chunk| chunk.extra_bytes());
        fences.sum::<usize>() + self.chunks.bytes(counted)
    }

    /// What it takes for so many cells of this lattice, whatever they hold.
    pub(crate) fn most_bytes(&self, area_in_whole_chunks: usize) -> usize {
        let size = self.frame().lattice.size;
        // A shear cuts through more chunks along the grid's edges.
        let on_grid = area_in_whole_chunks / CHUNK_AREA + 2 * size.element_sum().div_ceil(CHUNK) as usize;
        self.layout().len().min(on_grid) * Chunk::BYTES
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Subgoals {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.frame().lattice, self.chunks.to_wire(|chunk| chunk), self.count).serialize(serializer)
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Subgoals {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (lattice, chunks, count) = serde::Deserialize::deserialize(deserializer)?;
        Ok(Self {
            rules: Arc::new(Rules::new(&lattice)),
            chunks: Chunked::from_wire(chunks, |chunk: Box<Chunk>| Some(*chunk))?,
            count,
        })
    }
}
