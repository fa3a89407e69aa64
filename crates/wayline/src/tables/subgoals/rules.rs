//! What follows from the lattice alone, and how a chunk is made from the ground.

use super::{
    Charge, Chunk, Frame, Metric, Onward, Place,
    chunk::Role,
    turns::{self, Around},
};
use crate::space::{CHUNK, Corners, Dir, Dirs, Ground, Lattice, Links, Moves, cells_of_chunk};
use glam::{IVec2, UVec2};
use std::sync::OnceLock;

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
        let metric = Metric::exact(lattice, Charge::Entered);
        let mut table = Self { roles: [Role::LinkEnd; _], onward: [[Onward::default(); _]; _] };
        for (open, (role, onward)) in
            (0..=u8::MAX).map(Dirs::from_bits).zip(table.roles.iter_mut().zip(&mut table.onward))
        {
            let (exits, around) = (lattice.legal_steps(open), Around::even(open));
            lattice.dirs.for_each(|dir| onward[dir.index()] = turns::prune(lattice, metric, &around, dir));
            let is_sweep = |dir| !turns::rays(lattice, dir).is_empty();
            let may_turn = |&dir: &Dir| is_sweep(dir) || !onward[dir.index()].steps.without(dir).is_empty();
            *role = if turns::is_corner(lattice, metric, &around) {
                Role::Subgoal { exits, turns_after: exits.turned(4).filter(may_turn).collect() }
            } else {
                Role::Plain(exits)
            };
        }
        table
    }

    #[inline(always)]
    pub(super) fn onward(&self, open: Dirs, arrival: Dir) -> Onward {
        self.onward[usize::from(open.bits())][arrival.index()]
    }
}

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
    pub(super) fn role(&self, chunk: &Chunk, place: Place, links: &Links) -> Role {
        let around = chunk.around(place);
        let open = around.open();
        if around.centre == 0 {
            Role::Plain(Dirs::NONE)
        } else if !links.is_empty() && links.touch(self.frame.cell(place)) {
            Role::LinkEnd
        } else if open != around.weighing(around.centre) {
            Role::Subgoal { exits: Dirs::NONE, turns_after: Dirs::EIGHT }
        } else {
            self.even_ground.roles[usize::from(open.bits())]
        }
    }

    /// With its leads yet to be spread. `None` if it lies off the grid.
    pub(super) fn chunk(&self, corner: Place, ground: &Ground, links: &Links) -> Option<Chunk> {
        let mut chunk = Chunk::EMPTY;
        let mut is_on_grid = false;
        let end = (self.frame.size - corner.0.xy()).min(UVec2::splat(CHUNK)).as_ivec2();
        for offset in (-1..=end.y).flat_map(|y| (-1..=end.x).map(move |x| IVec2::new(x, y))) {
            if let Some(cell) = self.frame.cell_at(corner.xy() + offset) {
                chunk.set_weight(offset, ground.weight(cell));
                is_on_grid = true;
            }
        }
        if !is_on_grid {
            return None;
        }
        cells_of_chunk(corner.0, self.frame.size).map(Place).for_each(|place| {
            let role = self.role(&chunk, place, links);
            if role != Role::Plain(self.frame.lattice.dirs) {
                chunk.set_role(place, role, &self.sweeps);
            }
        });
        chunk.count_subgoals();
        Some(chunk)
    }
}
