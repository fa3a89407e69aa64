//! Asks the processor for memory before it is needed. No result depends on it.
//!
//! A large crowd or map does not fit the cache, and waiting for one read after another takes far longer than the work
//! itself. So a loop asks for what later items will read, one *stage* for each pointer that it must follow.

const CACHE_LINE: usize = 64;
/// How many items lie between two stages: enough that the memory of the one has come before the next reads it.
const STAGE: usize = 4;

/// Starts to fetch all of a value.
#[inline(always)]
pub(crate) fn prefetch<T>(value: &T) {
    let first = std::ptr::from_ref(value).cast::<u8>();
    for line in 0..size_of::<T>().div_ceil(CACHE_LINE) {
        prefetch_line(first.wrapping_add(line * CACHE_LINE));
    }
    if size_of::<T>() > align_of::<T>() && align_of::<T>() < CACHE_LINE {
        prefetch_line(first.wrapping_add(size_of::<T>() - 1));
    }
}

/// The item that is this many stages after the first of `rest`.
#[inline(always)]
pub(crate) fn stages_ahead<T>(rest: &[T], stages: usize) -> Option<&T> {
    rest.get(stages * STAGE)
}

/// Each item, with the rest of the list from that item on.
#[inline(always)]
pub(crate) fn with_rest<T>(items: &[T]) -> impl Iterator<Item = (&T, &[T])> {
    items.iter().enumerate().map(|(at, item)| (item, &items[at..]))
}

#[cfg(target_arch = "x86_64")]
#[expect(unsafe_code)]
#[inline(always)]
fn prefetch_line(address: *const u8) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    // SAFETY: the instruction never faults, whatever the address, and every x86-64 processor has it.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(address.cast()) }
}

/// Stable Rust has the instruction for no other processor.
#[cfg(not(target_arch = "x86_64"))]
#[inline(always)]
fn prefetch_line(_: *const u8) {}
