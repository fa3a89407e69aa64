//! What follows from the lattice alone, and how a chunk is made from the ground.

use super::{
    Charge, Chunk, Frame, Metric, Onward, Place,
    chunk::Role,
    turns::{self, Around, Fences},
};
use crate::space::{CHUNK, Cell, Corners, Dir, Dirs, Ground, Lattice, Links, Moves, cells_of_chunk};
use glam::{IVec2, UVec2};
use rustc_hash::FxHashMap;
use std::sync::{Arc, OnceLock};

/// What a cell of even ground is, by the cells that are open round it.
pub(super) struct EvenGround {
    roles: [Role; 256],
    /// By the direction of arrival too.
    onward: [[Onward; 8]; 256],
}

impl EvenGround {
    /// Each way of stepping has one table for all grids.
    fn of(lattice: &Lattice) -> &'static Self {
        static TABLES: [OnceLock<EvenGround>; 5] = [const { OnceLock::new() }; _];
        let index = match lattice.moves {
            _ if lattice.tiling.is_hex() => 0,
            Moves::Four => 1,
            Moves::Eight => 2,
            Moves::EightCutting(Corners::One) => 3,
            Moves::EightCutting(Corners::Both) => 4,
        };
        TABLES[index].get_or_init(|| Self::new(lattice))
    }

    fn new(lattice: &Lattice) -> Self {
        let cases =
            std::array::from_fn(|open| even_cell(lattice, &Around::even(Dirs::from_bits(open as u8), Fences::NONE)));
        Self { roles: cases.map(|(role, _)| role), onward: cases.map(|(_, onward)| onward) }
    }

    #[inline(always)]
    pub(super) fn onward(&self, open: Dirs, arrival: Dir) -> Onward {
        self.onward[usize::from(open.bits())][arrival.index()]
    }
}

/// The role of a cell of even ground, and the steps that may follow each arrival.
fn even_cell(lattice: &Lattice, around: &Around) -> (Role, [Onward; 8]) {
    let (metric, exits) = (Metric::exact(lattice, Charge::Entered), around.exits(lattice));
    let mut onward = [Onward::default(); 8];
    lattice.dirs.for_each(|dir| onward[dir.index()] = turns::prune(lattice, metric, around, dir));
    let is_sweep = |dir| !turns::rays(lattice, dir).is_empty();
    let may_turn = |&dir: &Dir| is_sweep(dir) || !onward[dir.index()].steps.without(dir).is_empty();
    let role = if turns::is_corner(lattice, metric, around) {
        Role::Subgoal { exits, turns_after: exits.turned(4).filter(may_turn).collect() }
    } else {
        Role::Plain(exits)
    };
    (role, onward)
}

/// Roles of even ground beside edges, which are too many to list beforehand.
pub(super) type KnownRoles = FxHashMap<(Dirs, Fences), Role>;

pub(super) struct Rules {
    pub(super) frame: Frame,
    /// The rays of each sweep.
    pub(super) rays: [Dirs; 8],
    /// The sweeps of each straight direction.
    pub(super) sweeps: [Dirs; 4],
    pub(super) even_ground: &'static EvenGround,
}

impl Rules {
    pub(super) fn new(lattice: &Lattice) -> Self {
        let (mut rays, mut sweeps) = ([Dirs::NONE; 8], [Dirs::NONE; 4]);
        for sweep in lattice.dirs {
            rays[sweep.index()] = turns::rays(lattice, sweep);
            rays[sweep.index()].for_each(|ray| sweeps[ray.index() / 2] = sweeps[ray.index() / 2].with(sweep));
        }
        Self { frame: Frame::new(*lattice), rays, sweeps, even_ground: EvenGround::of(lattice) }
    }

    #[inline]
    pub(super) fn role(&self, chunk: &Chunk, place: Place, links: &Links, known: &mut KnownRoles) -> Role {
        let around = chunk.around(place);
        let open = around.open();
        if around.centre == 0 {
            Role::Plain(Dirs::NONE)
        } else if !links.is_empty() && links.touch(self.frame.cell(place)) {
            Role::LinkEnd
        } else if open != around.weighing(around.centre) {
            Role::Subgoal { exits: Dirs::NONE, turns_after: Dirs::EIGHT }
        } else if around.fences == Fences::NONE {
            self.even_ground.roles[usize::from(open.bits())]
        } else {
            let role = || even_cell(&self.frame.lattice, &Around::even(open, around.fences)).0;
            *known.entry((open, around.fences)).or_insert_with(role)
        }
    }

    pub(super) fn fences(&self, place: Place, ground: &Ground) -> Fences {
        let Some(cell) = self.frame.cell_at(place.xy()).filter(|&cell| ground.is_open(cell)) else {
            return Fences::NONE;
        };
        let is_fenced = |from: Dir, side: Dir| {
            self.frame.cell_at(place.xy() + from.offset()).is_some_and(|near| ground.sides(near).fenced().has(side))
        };
        let ring = Dirs::EIGHT.filter(|&from| is_fenced(from, from.turned(if from.is_oblique() { 3 } else { 2 })));
        // Among hexagons, the cells on both sides of an oblique direction may touch.
        let across = Dirs::FOUR.filter(|&from| is_fenced(from, from.turned(3))).map(|from| from.turned(1));
        Fences { steps: ground.fenced_steps(cell).or(across.collect()), ring: ring.collect() }
    }

    /// A chunk that is all walls, as are the cells round it.
    pub(super) fn solid_chunk(&self) -> Arc<Chunk> {
        let mut chunk = Chunk::EMPTY;
        let all = cells_of_chunk(Cell::new(0, 0), UVec2::splat(CHUNK));
        all.for_each(|cell| chunk.set_role(Place(cell), Role::Plain(Dirs::NONE), &self.sweeps));
        Arc::new(chunk)
    }

    /// True only if the ground in and round a chunk is all walls.
    fn is_deep_in_walls(&self, corner: Place, ground: &Ground) -> bool {
        let (low, high) = (corner.xy() - 1, corner.xy() + CHUNK as i32);
        let cells = [low, low.with_x(high.x), low.with_y(high.y), high].map(|at| self.frame.coordinates_at(at));
        let last = self.frame.lattice.size.as_ivec2() - 1;
        let [min, max] = [IVec2::min, IVec2::max].map(|pick| cells.into_iter().fold(cells[0], pick));
        let [min, max] = [min, max].map(|at| at.clamp(IVec2::ZERO, last).as_uvec2() / CHUNK);
        Cell::rectangle(min, max + 1).all(|chunk| ground.is_solid(Cell(chunk.0 * CHUNK)))
    }

    /// With its leads yet to be spread. `None` if it is all walls or off the grid, as are the cells round it.
    pub(super) fn chunk(&self, corner: Place, ground: &Ground, links: &Links) -> Option<Chunk> {
        if self.is_deep_in_walls(corner, ground) {
            return None;
        }
        let mut chunk = Chunk::EMPTY;
        let end = (self.frame.size - corner.0.xy()).min(UVec2::splat(CHUNK)).as_ivec2();
        for offset in (-1..=end.y).flat_map(|y| (-1..=end.x).map(move |x| IVec2::new(x, y))) {
            if let Some(cell) = self.frame.cell_at(corner.xy() + offset) {
                chunk.set_weight(offset, ground.weight(cell));
            }
        }
        if chunk.is_solid() {
            return None;
        }
        let known = &mut KnownRoles::default();
        cells_of_chunk(corner.0, self.frame.size).map(Place).for_each(|place| {
            if ground.has_edges() {
                chunk.set_fences(place, self.fences(place, ground));
            }
            let role = self.role(&chunk, place, links, known);
            if role != Role::Plain(self.frame.lattice.dirs) {
                chunk.set_role(place, role, &self.sweeps);
            }
        });
        chunk.count_subgoals();
        Some(chunk)
    }
}
