//! The memory that one system's questions share.

use std::sync::{Mutex, PoisonError};
use wayline::Pathfinder;

#[derive(Default)]
pub struct Finder(Mutex<Option<Box<Pathfinder>>>);

impl Finder {
    /// The lock is not held meanwhile, since a search may call a test of the game's that asks questions of its own.
    pub(super) fn lend<T>(&self, search: impl FnOnce(&mut Pathfinder) -> T) -> T {
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut finder = lock().take().unwrap_or_default();
        let found = search(&mut finder);
        *lock() = Some(finder);
        found
    }
}
