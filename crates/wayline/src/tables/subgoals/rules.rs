//! What follows from the lattice alone, and how a chunk is made from the ground.

use super::{Charge, Chunk, Frame, Metric, Place, chunk::Role, turns};
use crate::space::{CHUNK, Dirs, Ground, Lattice, Links, cells_of_chunk};
use glam::{IVec2, UVec2};

pub(super) struct Rules {
    pub(super) frame: Frame,
    /// The rays of each sweep.
    pub(super) rays: [Dirs; 8],
    /// The sweeps of each straight direction.
    pub(super) sweeps: [Dirs; 4],
    /// By the cells that are open round one of even ground.
    roles: [Role; 256],
}

impl Rules {
    pub(super) fn new(lattice: &Lattice) -> Self {
        let (mut rays, mut sweeps) = ([Dirs::NONE; 8], [Dirs::NONE; 4]);
        for sweep in lattice.dirs {
            rays[sweep.index()] = turns::rays(lattice, sweep);
            rays[sweep.index()].for_each(|ray| sweeps[ray.index() / 2] = sweeps[ray.index() / 2].with(sweep));
        }
        let metric = Metric::exact(lattice, Charge::Entered);
        let roles = std::array::from_fn(|open| {
            let open = Dirs::from_bits(open as u8);
            let (exits, around) = (lattice.legal_steps(open), turns::Around::even(open));
            let may_turn = |&dir: &crate::space::Dir| {
                !rays[dir.index()].is_empty() || !turns::prune(lattice, metric, &around, dir).steps.without(dir).is_empty()
            };
            if !turns::is_corner(lattice, metric, &around) {
                return Role::Plain(exits);
            }
            Role::Subgoal { exits, turns_after: exits.turned(4).filter(may_turn).collect() }
        });
        Self { frame: Frame::new(*lattice), rays, sweeps, roles }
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
            self.roles[usize::from(open.bits())]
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
