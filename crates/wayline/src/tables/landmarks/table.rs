use super::{LANDMARKS, Potentials};
use std::ops::{Deref, DerefMut};

/// Each cell's potentials, placed so that none straddles two cache lines.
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
        let numbers = vec![0; (cells + 1) * LANDMARKS];
        Self { skipped: numbers.as_ptr().align_offset(size_of::<Potentials>()).min(LANDMARKS), numbers, cells }
    }
}

impl Deref for Table {
    type Target = [Potentials];

    fn deref(&self) -> &[Potentials] {
        &self.numbers[self.skipped..].as_chunks().0[..self.cells]
    }
}

impl DerefMut for Table {
    fn deref_mut(&mut self) -> &mut [Potentials] {
        &mut self.numbers[self.skipped..].as_chunks_mut().0[..self.cells]
    }
}
