//! The cells near some others, each once, however many of those they are near.

use super::{CHUNK, Cell};
use glam::UVec2;
use std::collections::BTreeMap;

/// For each chunk, by its corner, a bit for each cell.
pub(crate) struct Vicinity(BTreeMap<Cell, Box<[u64; CHUNK as usize]>>);

impl Vicinity {
    /// Those within `margin` along each axis, on a grid of this size.
    pub(crate) fn of(cells: impl Iterator<Item = Cell>, margin: u32, size: UVec2) -> Self {
        let mut chunks = BTreeMap::new();
        for cell in cells {
            let (min, end) = (cell.xy().saturating_sub(UVec2::splat(margin)), (cell.xy() + margin + 1).min(size));
            for chunk in Cell::rectangle(min / CHUNK, (end - 1) / CHUNK + 1) {
                let corner = chunk.xy() * CHUNK;
                let (min, end) = (min.max(corner) - corner, (end - corner).min(UVec2::splat(CHUNK)));
                let rows = chunks.entry(Cell::new(corner.x, corner.y)).or_insert_with(|| Box::new([0; CHUNK as usize]));
                let columns = u64::MAX >> (CHUNK - (end.x - min.x)) << min.x;
                rows[min.y as usize..end.y as usize].iter_mut().for_each(|row| *row |= columns);
            }
        }
        Self(chunks)
    }

    /// Each chunk's corner, and those of its cells.
    pub(crate) fn by_chunk(&self) -> impl Iterator<Item = (Cell, impl Iterator<Item = Cell>)> {
        self.0.iter().map(|(&corner, rows)| {
            let row = move |(y, &row)| ones(row).map(move |x| Cell::new(corner.x() + x, y));
            (corner, (corner.y()..).zip(rows.iter()).filter(|&(_, &row)| row != 0).flat_map(row))
        })
    }

    /// The first cell of each chunk's row that has any.
    pub(crate) fn rows(&self) -> impl Iterator<Item = Cell> {
        self.0.iter().flat_map(|(corner, rows)| {
            (corner.y()..).zip(rows.iter()).filter(|&(_, &row)| row != 0).map(|(y, _)| Cell::new(corner.x(), y))
        })
    }

    /// Like `rows`, for columns.
    pub(crate) fn columns(&self) -> impl Iterator<Item = Cell> {
        self.0.iter().flat_map(|(corner, rows)| {
            ones(rows.iter().fold(0, |all, row| all | row)).map(|x| Cell::new(corner.x() + x, corner.y()))
        })
    }
}

fn ones(bits: u64) -> impl Iterator<Item = u32> {
    let without_lowest = |&rest: &u64| Some(rest & rest.wrapping_sub(1));
    std::iter::successors(Some(bits), without_lowest).take_while(|&rest| rest != 0).map(u64::trailing_zeros)
}
