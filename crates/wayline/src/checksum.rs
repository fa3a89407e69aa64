//! A hash that peers can compare.

use std::hash::{Hash, Hasher};

/// A [`Hasher`] that gives the same result on every platform and in every run, which the standard hasher does not. It
/// detects accidental differences, and is no defence against forgery.
///
/// ```
/// # use wayline::Checksum;
/// assert_ne!(Checksum::of((1, "gate")), Checksum::of((2, "gate")));
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Checksum(u64);

impl Checksum {
    /// The checksum of one value.
    #[inline]
    pub fn of(value: impl Hash) -> u64 {
        let mut checksum = Self::default();
        value.hash(&mut checksum);
        checksum.finish()
    }
}

impl Hasher for Checksum {
    /// Each step can be undone, so a change to one word always changes the result.
    #[inline]
    fn write_u64(&mut self, word: u64) {
        let mixed = (self.0 ^ word).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        self.0 = mixed ^ mixed >> 29;
    }

    #[inline]
    fn write_usize(&mut self, word: usize) {
        self.write_u64(word as u64);
    }

    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        bytes
            .chunks(8)
            .for_each(|word| self.write_u64(word.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte))));
    }

    #[inline]
    fn finish(&self) -> u64 {
        let mut last = *self;
        last.write_u64(0);
        last.0
    }
}
