//! Which cells can reach each other.
//!
//! Invariant: two open cells have the same [`Region`] exactly when a route joins them.
//!
//! Each small square *leaf* labels its own connected parts. Above the leaves, each block of a quadtree lists the
//! parts that meet across the seams between its four quarters. So an edit floods one leaf and reads at most one
//! seam a level, even when it cuts the map in half.

use crate::{
    Work, parallel,
    space::{CHUNK, CHUNK_AREA, Cell, Counted, Dir, Dirs, Ground, Layer, Tiling, slot_in_chunk},
};
use glam::{IVec2, UVec2};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::sync::Arc;

const LEAF_BITS: u32 = 4;
const LEAF: u32 = 1 << LEAF_BITS;
const LEAF_AREA: usize = (LEAF * LEAF) as usize;
const WALL: u8 = 0;

/// A connected set of cells. Valid until the next edit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Region(u32);

/// Sorted pairs of a part and the part that it becomes within a block.
type Merges = Box<[(Region, Region)]>;

#[derive(Clone)]
pub(crate) struct Regions {
    /// Each cell's part within its leaf.
    labels: Layer<u8>,
    /// The blocks of each level, row by row. Those of level 0 hold four leaves.
    levels: Vec<Vec<Merges>>,
}

/// A square of `1 << bits` cells a side.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Block {
    corner: Cell,
    bits: u32,
}

impl Block {
    fn around(cell: Cell, bits: u32) -> Self {
        Self { corner: Cell::new(cell.x() >> bits << bits, cell.y() >> bits << bits), bits }
    }

    fn all(size: UVec2, bits: u32) -> impl Iterator<Item = Self> {
        Cell::rectangle(UVec2::ZERO, ((size - 1) >> bits) + 1).map(move |at| Self { corner: Cell(at.0 << bits), bits })
    }

    fn has(self, cell: Cell) -> bool {
        Self::around(cell, self.bits) == self
    }

    fn end(self, size: UVec2) -> UVec2 {
        (self.corner.xy() + (1 << self.bits)).min(size)
    }

    fn middle(self) -> UVec2 {
        self.corner.xy() + (1 << (self.bits - 1))
    }

    fn index(self, size: UVec2) -> usize {
        ((self.corner.y() >> self.bits) * (((size.x - 1) >> self.bits) + 1) + (self.corner.x() >> self.bits)) as usize
    }

    fn level(self) -> usize {
        (self.bits - LEAF_BITS - 1) as usize
    }

    fn seam_is_near(self, cell: Cell, reach: u32) -> bool {
        let middle = self.middle();
        cell.x().abs_diff(middle.x) <= reach || cell.y().abs_diff(middle.y) <= reach
    }
}

impl Regions {
    pub(crate) fn new(ground: &Ground) -> Self {
        let size = ground.lattice.size;
        let solid = Arc::new([WALL; _]);
        let labels = Layer::new(size, |corner| {
            if ground.is_solid(corner) {
                return solid.clone();
            }
            let mut labels = [WALL; _];
            for offset in Block::all((size - corner.xy()).min(UVec2::splat(CHUNK)), LEAF_BITS) {
                let leaf = Block { corner: Cell(corner.0 + offset.corner.0), bits: LEAF_BITS };
                flood(ground, leaf, &mut labels);
            }
            Arc::new(labels)
        });
        let mut regions = Self { labels, levels: Vec::new() };
        for bits in LEAF_BITS + 1..=size.max_element().next_power_of_two().ilog2() {
            let seams = Work((ground.lattice.area() >> bits) as u64);
            let level = parallel::map(Block::all(size, bits).collect(), seams, |block| regions.merges(ground, block));
            regions.levels.push(level);
        }
        regions
    }

    /// `None` for a wall.
    pub(crate) fn of(&self, ground: &Ground, cell: Cell) -> Option<Region> {
        ground.is_open(cell).then(|| self.lift(ground, cell, self.levels.len()))
    }

    /// Catches up with cells that became walls, ceased to be, or have other edges. Returns whether any other cell may
    /// have a new region.
    pub(crate) fn update(&mut self, ground: &Ground, edited: &[Cell]) -> bool {
        let blocks = |cells: &mut dyn Iterator<Item = Cell>, bits| {
            let mut blocks: SmallVec<[Block; 4]> = cells.map(|cell| Block::around(cell, bits)).collect();
            // Cells mostly come in rows, so this leaves few to sort.
            blocks.dedup();
            blocks.sort_unstable();
            blocks.dedup();
            blocks
        };
        let reach = ground.lattice.reach();
        let mut renamed = blocks(&mut edited.iter().copied(), LEAF_BITS);
        renamed.retain(|leaf| self.label(ground, *leaf));
        for bits in (LEAF_BITS + 1..).take(self.levels.len()) {
            let on_seams = edited.iter().copied().filter(|&cell| Block::around(cell, bits).seam_is_near(cell, reach));
            for block in blocks(&mut renamed.iter().map(|block| block.corner).chain(on_seams), bits) {
                let merges = self.merges(ground, block);
                let stored = &mut self.levels[block.level()][block.index(ground.lattice.size)];
                if *stored != merges {
                    *stored = merges;
                    renamed.push(block);
                }
            }
        }
        !renamed.is_empty()
    }

    /// Floods a leaf. Returns whether a cell that stayed open has a new label.
    fn label(&mut self, ground: &Ground, leaf: Block) -> bool {
        let labels = self.labels.chunk_mut(leaf.corner);
        let old = *labels;
        flood(ground, leaf, labels);
        (0..LEAF).map(|row| slot_in_chunk(Cell(leaf.corner.0 + (row << 16)))).any(|first| {
            let pairs = old[first..].iter().zip(&labels[first..][..LEAF as usize]);
            pairs.fold(false, |renamed, (&old, &new)| renamed | (old != new && old != WALL && new != WALL))
        })
    }

    /// Frees those of these chunks that are the same in `other`.
    pub(crate) fn share_with(&mut self, other: &Self, chunks: &[usize]) {
        self.labels.share_with(&other.labels, chunks.iter().copied());
    }

    #[inline]
    fn part(&self, ground: &Ground, cell: Cell) -> Region {
        let leaf = Block::around(cell, LEAF_BITS).index(ground.lattice.size) as u32;
        Region(leaf << 8 | u32::from(self.labels.get(cell)))
    }

    /// A cell's part after the merges of the lowest `levels` levels.
    fn lift(&self, ground: &Ground, cell: Cell, levels: usize) -> Region {
        self.levels[..levels].iter().zip(LEAF_BITS + 1..).fold(self.part(ground, cell), |part, (level, bits)| {
            let merges = &level[Block::around(cell, bits).index(ground.lattice.size)];
            merges.binary_search_by_key(&part, |merge| merge.0).map_or(part, |at| merges[at].1)
        })
    }

    fn merges(&self, ground: &Ground, block: Block) -> Merges {
        let lattice = &ground.lattice;
        let min = block.corner.xy();
        let middle = block.middle();
        let end = block.end(lattice.size);
        let reach = lattice.reach();
        let below = (min.with_y(middle.y - reach), end.with_y(middle.y).min(end));
        let left = (min.with_x(middle.x - reach), end.with_x(middle.x).min(end));
        let dirs = lattice.connecting_dirs();
        let mut parents = FxHashMap::default();
        let mut last = None;
        let mut join = |cell: Cell, dirs: Dirs| {
            for dir in ground.exits(cell).and(dirs) {
                let next = lattice.step(cell, dir);
                if Block::around(cell, block.bits - 1).has(next) || !block.has(next) {
                    continue;
                }
                let pair = Some((self.part(ground, cell), self.part(ground, next)));
                if std::mem::replace(&mut last, pair) != pair {
                    let [a, b] = [cell, next].map(|cell| self.lift(ground, cell, block.level()));
                    Region::unite(&mut parents, a, b);
                }
            }
        };
        for ((min, end), across) in [(below, Dir::NORTH), (left, Dir::EAST)] {
            // On squares, no other steps cross the seam.
            let crossing = Dirs::NONE.with(across).with(across.turned(1)).with(across.turned(-1));
            let dirs = if lattice.tiling == Tiling::Square { dirs.and(crossing) } else { dirs };
            for y in min.y..end.y {
                for x in min.x..end.x {
                    join(Cell::new(x, y), dirs);
                }
            }
        }
        let mut parts: Vec<Region> = parents.keys().copied().collect();
        parts.sort_unstable();
        parts.into_iter().map(|part| (part, part.root(&mut parents))).collect()
    }

    /// The cells of `region` at the least straight distance from `target`.
    pub(crate) fn closest(
        &self,
        ground: &Ground,
        region: Region,
        target: IVec2,
        budget: &mut Work,
    ) -> SmallVec<[Cell; 4]> {
        let lattice = &ground.lattice;
        let tiling = ground.lattice.tiling;
        let aim = tiling.to_axes(target.as_uvec2());
        let gap = |block: Block| {
            let nearest = target.clamp(block.corner.xy().as_ivec2(), block.end(lattice.size).as_ivec2() - 1);
            tiling.least_span_squared(nearest - target)
        };
        let mut best = i64::MAX;
        let mut closest = SmallVec::new();

        // Each block comes with the parts in it that belong to the region, so that others are never entered.
        let mut stack = vec![(self.top(), vec![region])];
        while let Some((block, parts)) = stack.pop() {
            if gap(block) > best {
                continue;
            }
            budget.spend(Work(32));
            if block.bits == LEAF_BITS {
                for cell in Cell::rectangle(block.corner.xy(), block.end(lattice.size)) {
                    let span = tiling.span_squared(lattice.axes(cell) - aim);
                    if span <= best && parts.binary_search(&self.part(ground, cell)).is_ok() {
                        if std::mem::replace(&mut best, span) > span {
                            closest.clear();
                        }
                        closest.push(cell);
                    }
                }
                continue;
            }
            let first = stack.len();
            stack.extend(self.quarters(lattice.size, block, parts));
            stack[first..].sort_by_key(|(quarter, _)| std::cmp::Reverse(gap(*quarter)));
        }
        closest
    }

    fn top(&self) -> Block {
        Block::around(Cell::new(0, 0), LEAF_BITS + self.levels.len() as u32)
    }

    /// The quarters of a block that have cells of these sorted parts, each with its own parts among them.
    fn quarters(
        &self,
        size: UVec2,
        block: Block,
        mut parts: Vec<Region>,
    ) -> impl Iterator<Item = (Block, Vec<Region>)> + use<> {
        let merges = &self.levels[block.level()][block.index(size)];
        let joined: Vec<Region> =
            merges.iter().filter(|merge| parts.binary_search(&merge.1).is_ok()).map(|merge| merge.0).collect();
        parts.extend(joined);
        parts.sort_unstable();
        [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].into_iter().filter_map(move |offset| {
            let corner =
                Some(block.corner.xy() + (offset << (block.bits - 1))).filter(|corner| corner.cmplt(size).all())?;
            let quarter = Block::around(Cell::new(corner.x, corner.y), block.bits - 1);
            let own: Vec<Region> = parts.iter().copied().filter(|part| quarter.has(part.leaf(size))).collect();
            (!own.is_empty()).then_some((quarter, own))
        })
    }

    /// The cells of a region. It looks only at the leaves that have some.
    pub(crate) fn cells<'a>(&'a self, ground: &'a Ground, region: Region) -> impl Iterator<Item = Cell> + 'a {
        let (size, mut stack) = (ground.lattice.size, vec![(self.top(), vec![region])]);
        let leaves = std::iter::from_fn(move || {
            loop {
                let (block, parts) = stack.pop()?;
                if block.bits == LEAF_BITS {
                    return Some((block, parts));
                }
                stack.extend(self.quarters(size, block, parts));
            }
        });
        leaves.flat_map(move |(leaf, parts)| {
            Cell::rectangle(leaf.corner.xy(), leaf.end(size))
                .filter(move |&cell| parts.contains(&self.part(ground, cell)))
        })
    }

    pub(crate) fn bytes(&self, counted: &mut Counted) -> usize {
        let blocks = self.levels.iter().flatten().map(|merges| size_of::<Merges>() + size_of_val(&**merges));
        self.labels.bytes(counted) + blocks.sum::<usize>()
    }
}

/// Labels the connected parts of a leaf, in the order of their first cells. `labels` are those of its chunk.
fn flood(ground: &Ground, leaf: Block, labels: &mut [u8; CHUNK_AREA]) {
    let lattice = &ground.lattice;
    let dirs = lattice.connecting_dirs();
    let (weights, exits) = ground.chunk(leaf.corner);
    let (min, end) = (leaf.corner.xy(), leaf.end(lattice.size));
    for y in min.y..end.y {
        labels[slot_in_chunk(Cell::new(min.x, y))..][..LEAF as usize].fill(WALL);
    }
    let mut last = WALL;
    let mut stack = [Cell::default(); LEAF_AREA];
    for seed in (0..LEAF_AREA as u32).map(|slot| Cell::new(min.x + slot % LEAF, min.y + slot / LEAF)) {
        if labels[slot_in_chunk(seed)] != WALL || weights[slot_in_chunk(seed)] == 0 {
            continue;
        }
        last += 1;
        labels[slot_in_chunk(seed)] = last;
        stack[0] = seed;
        let mut height = 1;
        while height > 0 {
            height -= 1;
            let cell = stack[height];
            for dir in exits[slot_in_chunk(cell)].and(dirs) {
                let next = lattice.step(cell, dir);
                if leaf.has(next) && labels[slot_in_chunk(next)] == WALL {
                    labels[slot_in_chunk(next)] = last;
                    stack[height] = next;
                    height += 1;
                }
            }
        }
    }
}

impl Region {
    /// The corner of the leaf that named this part.
    pub(crate) fn leaf(self, size: UVec2) -> Cell {
        let leaf = self.0 >> 8;
        let across = size.x.div_ceil(LEAF);
        Cell::new(leaf % across * LEAF, leaf / across * LEAF)
    }

    /// Union-find with path halving.
    pub(super) fn root(mut self, parents: &mut FxHashMap<Self, Self>) -> Self {
        while let Some(&parent) = parents.get(&self) {
            let Some(&grandparent) = parents.get(&parent) else { return parent };
            parents.insert(self, grandparent);
            self = grandparent;
        }
        self
    }

    pub(super) fn unite(parents: &mut FxHashMap<Self, Self>, a: Self, b: Self) {
        let [a, b] = [a, b].map(|part| part.root(parents));
        if a != b {
            parents.insert(a.max(b), a.min(b));
        }
    }
}
