use super::{Heights, LANES};
use std::ops::{Deref, DerefMut};

/// Each cell's heights, placed so that none straddles two cache lines.
///
/// An aligned type would do that too, but it would be zeroed at once. Plain numbers come as untouched pages.
#[derive(Clone, Default)]
pub(super) struct Table {
    numbers: Vec<u16>,
    skipped: usize,
    cells: usize,
}

impl Table {
    pub(super) fn new(cells: usize) -> Self {
        let numbers = vec![0; (cells + 1) * LANES];
        Self { skipped: numbers.as_ptr().align_offset(size_of::<Heights>()).min(LANES), numbers, cells }
    }
}

impl Deref for Table {
    type Target = [Heights];

    fn deref(&self) -> &[Heights] {
        &self.numbers[self.skipped..].as_chunks().0[..self.cells]
    }
}

impl DerefMut for Table {
    fn deref_mut(&mut self) -> &mut [Heights] {
        &mut self.numbers[self.skipped..].as_chunks_mut().0[..self.cells]
    }
}
