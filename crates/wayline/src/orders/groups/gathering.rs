//! Chooses the cells that a group will stand on, and who takes which.

use crate::{
    orders::tuning::{SHAPE_DETOUR_STEPS, SHAPE_SLACK_CELLS},
    space::{Cell, CellMap, CellSet, Cost, Extent, Ground, Lattice, Spread},
};
use glam::{I64Vec2, IVec2};

/// Free places for up to `count` units of this extent, nearest to `centre` on foot first.
pub(super) fn nearest_places(
    ground: &Ground,
    extent: Extent,
    centre: Cell,
    count: usize,
    is_free: impl Fn(Cell) -> bool,
) -> Vec<Cell> {
    let mut flood = Spread::new(centre);
    let mut covered = CellSet::default();
    let mut take = |&cell: &Cell| {
        let under = extent.cells(cell, ground.lattice.size);
        let has_room = is_free(cell) && under.clone().all(|cell| !covered.contains(&cell));
        if has_room && !extent.is_single() {
            covered.extend(under);
        }
        has_room
    };
    let cells = std::iter::from_fn(|| flood.next(&ground.lattice, |cell| ground.exits(cell)));
    cells.map(|(cell, _)| cell).filter(|cell| take(cell)).take(count).collect()
}

pub(super) fn middle(lattice: &Lattice, cells: &[Cell]) -> IVec2 {
    let sum: I64Vec2 = cells.iter().map(|&cell| lattice.axes(cell).as_i64vec2()).sum();
    ((sum + cells.len() as i64 / 2).div_euclid(I64Vec2::splat(cells.len().max(1) as i64))).as_ivec2()
}

/// Each member's cell, moved so that the group's middle is on `centre`. `None` if there is no room, if the group is
/// too scattered to have a shape, or if `centre` lies among its members, which asks them to close up.
pub(super) fn same_shape(
    ground: &Ground,
    extent: Extent,
    members: &[Cell],
    centre: Cell,
    is_free: impl Fn(Cell) -> bool,
) -> Option<Vec<Cell>> {
    let lattice = &ground.lattice;
    let middle = middle(lattice, members);
    let target = lattice.axes(centre);
    let offsets: Vec<IVec2> = members.iter().map(|&cell| lattice.axes(cell) - middle).collect();
    let (min, max) = offsets.iter().fold((IVec2::MAX, IVec2::MIN), |(min, max), &at| (min.min(at), max.max(at)));
    let is_among = (target - middle).clamp(min, max) == target - middle;
    if is_among || (max - min).max_element() as usize > members.len() * usize::from(extent.0) + SHAPE_SLACK_CELLS {
        return None;
    }
    let steps_for = |offset: IVec2| (lattice.distance(offset).0 / Cost::STRAIGHT.0) as u32 + SHAPE_DETOUR_STEPS;
    let mut flood = Spread::new(centre);
    let farthest = offsets.iter().map(|&offset| steps_for(offset)).max()?;
    let cells = std::iter::from_fn(|| flood.next(lattice, |cell| ground.exits(cell)));
    let (near, mut taken): (CellMap<u32>, _) =
        (cells.take_while(|&(_, steps)| steps <= farthest).collect(), CellSet::default());
    let place = |&offset: &IVec2| {
        let cell = lattice.cell_at_axes(target + offset)?;
        (*near.get(&cell)? <= steps_for(offset) && is_free(cell) && taken.insert(cell)).then_some(cell)
    };
    offsets.iter().map(place).collect()
}

/// Where something stands in a marching group.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct MarchPlace {
    /// Lower is nearer the front.
    pub(super) depth: i64,
    pub(super) side: i64,
}

impl MarchPlace {
    pub(super) fn facing(forward: IVec2, at: IVec2) -> Self {
        let forward = if forward == IVec2::ZERO { IVec2::X } else { forward }.as_i64vec2();
        let at = at.as_i64vec2();
        Self { depth: -forward.dot(at), side: forward.perp_dot(at) }
    }
}

/// Orders a group in rows from the front, and each row from one side. Pairing members with places in this order
/// sends the front to the far side, and keeps files from crossing.
pub(super) fn in_rows<T: Copy + Ord>(mut batch: Vec<(MarchPlace, T)>) -> impl Iterator<Item = T> {
    batch.sort_unstable();
    let width = batch.len().isqrt().max(1);
    batch.chunks_mut(width).for_each(|row| row.sort_unstable_by_key(|&(place, item)| (place.side, item)));
    batch.into_iter().map(|(_, item)| item)
}
