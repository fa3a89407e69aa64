//! Finds the places at which agents must queue: links, and gaps between walls.

use super::tuning::{FLOW_ON_CELLS, FREE_FLOW, FREE_LINK_FLOW, LINK_FLOW_ON_CELLS, REMEMBERED_CELLS, WIDEST_GAP};
use crate::{
    Grid, Revision,
    agents::{Lines, Slot},
    space::{Cell, CellMap, Dir, Ground},
};
use std::iter::successors;

/// The side of a page of remembered gaps, in cells.
const PAGE: u32 = u16::BITS;

/// A straight row of cells that leads from a wall to a wall, and so cuts every way between those.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Gap {
    first: Cell,
    along: Dir,
    width: u8,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Chokepoint {
    Gap(Gap),
    /// Its ends, the lesser first.
    Link(Cell, Cell),
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Heading {
    Forth,
    Back,
}

/// One way through a chokepoint.
#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Crossing {
    pub(super) chokepoint: Chokepoint,
    pub(super) heading: Heading,
}

impl Chokepoint {
    /// How many agents pass it in the time of a step, if they walk on these lines.
    pub(super) fn flow(self, lines: Lines) -> f32 {
        let (for_each_cell, lost_at_sides) = if lines == Lines::Any { FREE_FLOW } else { FLOW_ON_CELLS };
        match self {
            Self::Gap(gap) => for_each_cell * f32::from(gap.width) - lost_at_sides,
            Self::Link(..) if lines == Lines::Any => FREE_LINK_FLOW,
            Self::Link(..) => LINK_FLOW_ON_CELLS,
        }
    }

    pub(super) fn width(self) -> u8 {
        if let Self::Gap(gap) = self { gap.width } else { 1 }
    }

    /// Whether those who meet in it lose time in getting past each other. A link has a file for each direction, and
    /// round bodies take narrow gaps in turns.
    pub(super) fn has_passing(self, lines: Lines) -> bool {
        matches!(self, Self::Gap(gap) if lines == Lines::BetweenCentres || gap.width > 2)
    }

    /// How many cells from an agent's own lane a cell of it is. Agents share its width out, or all would hug one
    /// corner.
    pub(super) fn off_lane(self, ground: &Ground, slot: Slot, cell: Cell) -> u32 {
        let Self::Gap(Gap { first, width, .. }) = self else { return 0 };
        let lane = ground.lattice.axes(cell).chebyshev_distance(ground.lattice.axes(first));
        lane.abs_diff(slot.0 % u32::from(width))
    }

    /// A link has none, since an agent may walk over its ends without taking it.
    pub(super) fn cells(self, ground: &Ground) -> Vec<Cell> {
        let Self::Gap(Gap { first, along, width }) = self else { return Vec::new() };
        successors(Some(first), |&cell| ground.lattice.neighbour(cell, along)).take(width.into()).collect()
    }
}

impl Crossing {
    pub(super) fn of_link(from: Cell, to: Cell) -> Self {
        let heading = if from < to { Heading::Forth } else { Heading::Back };
        Self { chokepoint: Chokepoint::Link(from.min(to), from.max(to)), heading }
    }
}

/// What is known of a square of cells.
struct Page {
    as_of: Revision,
    /// A bit for each cell that is in no gap, as most are.
    gapless: [u16; PAGE as usize],
    gaps: CellMap<Gap>,
}

/// Remembers which gap each cell is in.
#[derive(Default)]
pub(super) struct Gaps {
    pages: Vec<Page>,
    /// By their lowest corners.
    numbers: CellMap<usize>,
    /// A way stays on one page for many steps.
    latest: Option<(Cell, usize)>,
}

impl Gaps {
    /// The gap that a step on `ground` leads into.
    pub(super) fn crossing(&mut self, grid: &Grid, ground: &Ground, from: Cell, dir: Dir) -> Option<Crossing> {
        // A diagonal step can slip between two cells of a diagonal row.
        let slipped = |gaps: &mut Self| {
            let [beside, _] = ground.lattice.cells_beside(from, dir)?;
            gaps.at(grid, ground, beside).filter(|gap| gap.along.offset().dot(dir.offset()) == 0)
        };
        let gap = self.at(grid, ground, ground.lattice.step(from, dir)).or_else(|| slipped(self))?;
        let heading = match gap.along.offset().perp_dot(dir.offset()) {
            0 => return None,
            1.. => Heading::Forth,
            _ => Heading::Back,
        };
        Some(Crossing { chokepoint: Chokepoint::Gap(gap), heading })
    }

    /// Agents of all sizes and profiles share the gaps of the plain ground, so that they count in one queue.
    fn at(&mut self, grid: &Grid, ground: &Ground, cell: Cell) -> Option<Gap> {
        if !grid.view.ground.is_open(cell) {
            return narrowest_gap(ground, cell);
        }
        let corner = Cell::new(cell.x() / PAGE * PAGE, cell.y() / PAGE * PAGE);
        let blank = || Page { as_of: grid.revision(), gapless: [0; _], gaps: CellMap::default() };
        let number = match self.latest {
            Some((latest, number)) if latest == corner => number,
            _ => {
                if self.pages.len() > REMEMBERED_CELLS / (PAGE * PAGE) as usize {
                    *self = Self::default();
                }
                *self.numbers.entry(corner).or_insert_with(|| {
                    self.pages.push(blank());
                    self.pages.len() - 1
                })
            }
        };
        self.latest = Some((corner, number));
        let page = &mut self.pages[number];
        if page.as_of != grid.revision() {
            let last = (corner.xy() + PAGE).min(grid.size()) - 1;
            let (then, margin) = (std::mem::replace(&mut page.as_of, grid.revision()), u32::from(WIDEST_GAP) + 1);
            if !then.is_same_grid(grid.revision())
                || grid.history.may_have_changed_near(then, corner, Cell::new(last.x, last.y), margin)
            {
                *page = blank();
            }
        }
        let (gapless, bit) = (&mut page.gapless[(cell.y() % PAGE) as usize], 1 << (cell.x() % PAGE));
        if *gapless & bit != 0 {
            return None;
        }
        if let Some(&gap) = page.gaps.get(&cell) {
            return Some(gap);
        }
        let gap = narrowest_gap(&grid.view.ground, cell);
        match gap {
            Some(gap) => _ = page.gaps.insert(cell, gap),
            None => *gapless |= bit,
        }
        gap
    }
}

fn narrowest_gap(ground: &Ground, cell: Cell) -> Option<Gap> {
    if !ground.is_open(cell) {
        return None;
    }
    let axes = [Dir::EAST, Dir::NORTH, Dir::NORTH.turned(1), Dir::EAST.turned(1)];
    let between_walls = axes.into_iter().filter_map(|along| gap_between_walls(ground, cell, along));
    let sides = ground.lattice.sides().filter(|_| ground.has_edges() && !ground.lattice.tiling.is_hex());
    between_walls.chain(sides.filter_map(|side| gap_in_fence(ground, cell, side))).min_by_key(|gap| gap.width)
}

/// Only where a wall ends is there a gap. So a street is one at each end, and not all along.
fn gap_between_walls(ground: &Ground, cell: Cell, along: Dir) -> Option<Gap> {
    let open_neighbour = |cell, dir| ground.lattice.neighbour(cell, dir).filter(|&next| ground.is_open(next));
    let (gap, last) = row_through(cell, along, open_neighbour)?;
    let is_by_corner = |end: Cell, outward: Dir| {
        let wall = ground.lattice.neighbour(end, outward);
        let open_beside = |wall| [2, -2].map(|eighths| open_neighbour(wall, outward.turned(eighths)).is_some());
        // Beside a diagonal row, a straight wall has open ground on one side too.
        wall.map(open_beside)
            .is_some_and(|[left, right]| if along.is_oblique() { left && right } else { left || right })
    };
    (is_by_corner(gap.first, along.opposite()) || is_by_corner(last, along)).then_some(gap)
}

/// The row of cells whose `side` is open, between two whose `side` has a thin wall.
fn gap_in_fence(ground: &Ground, cell: Cell, side: Dir) -> Option<Gap> {
    let along = if side.offset().x == 0 { Dir::EAST } else { Dir::NORTH };
    let is_open = |cell: &Cell| ground.exits(*cell).has(side);
    let onward = |cell, dir| ground.lattice.neighbour(cell, dir).filter(is_open);
    let (gap, last) = row_through(Some(cell).filter(is_open)?, along, onward)?;
    let is_fenced =
        |end, outward| ground.lattice.neighbour(end, outward).is_some_and(|next| ground.sides(next).fenced().has(side));
    (is_fenced(gap.first, along.opposite()) || is_fenced(last, along)).then_some(gap)
}

/// The row, and its last cell. `None` if it is too wide to be a gap.
fn row_through(cell: Cell, along: Dir, onward: impl Fn(Cell, Dir) -> Option<Cell>) -> Option<(Gap, Cell)> {
    let end = |dir| (0..=WIDEST_GAP).zip(successors(Some(cell), |&cell| onward(cell, dir))).last();
    let (before, first) = end(along.opposite()).filter(|&(steps, _)| steps < WIDEST_GAP)?;
    let (after, last) = end(along)?;
    let width = before + 1 + after;
    (width <= WIDEST_GAP).then_some((Gap { first, along, width }, last))
}
