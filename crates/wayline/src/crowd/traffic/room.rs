//! Clears cells for a walker that needs them empty before it moves: a large one, or one that comes through a link.
//!
//! It reserves the cells, so that nobody steps in, and pushes its team out of them. A reservation lapses by itself.

use super::{Rank, SearchScratch, shove::Errand};
use crate::{
    Grid,
    crowd::{Crowd, roster::Slot},
    space::{Cell, Dirs},
};
use smallvec::SmallVec;
use std::time::Duration;

#[derive(Clone, Copy)]
pub(in crate::crowd) struct Reservation {
    holder: Slot,
    pub(in crate::crowd) until: Duration,
}

impl Crowd {
    /// Returns whether nobody else is on `cells`. If somebody is, the walker waits, and others are pushed off them and
    /// if possible off `beyond` too.
    pub(super) fn make_room(
        &mut self,
        grid: &Grid,
        slot: Slot,
        cells: &[Cell],
        beyond: impl Iterator<Item = Cell>,
        search: &mut SearchScratch,
    ) -> bool {
        self.reservations.retain(|_, reservation| reservation.holder != slot);
        let on_cells = cells.iter().flat_map(|&cell| [self.floor.claimant(cell), self.floor.leaver(cell)]);
        let others: SmallVec<[Slot; 8]> = on_cells.flatten().filter(|&other| other != slot).collect();
        let Some(&first) = others.first() else { return true };
        if let Some(&other) = others.iter().find(|&&other| self.walkers[other].is_unyielding_to(&self.walkers[slot])) {
            self.wait_before_unyielding(slot, other);
            return false;
        }
        let until = self.clock.now.saturating_add(self.walkers[slot].time_for(Self::LONGEST_WAIT));
        self.reservations.extend(cells.iter().map(|&cell| (cell, Reservation { holder: slot, until })));
        let way: SmallVec<_> = cells.iter().copied().chain(beyond).collect();
        for other in others {
            if self.is_ready(other) {
                self.share_gains(other, slot);
                let errand = Errand { rank: Rank::FIRST, first: Dirs::EIGHT, way: way.clone() };
                self.shove(grid, other, slot, errand, search);
            }
        }
        self.wait_for(slot, first, self.rank(slot));
        false
    }

    /// Who has reserved `next`. A walker that is on a reserved cell may cross others to get out.
    #[inline]
    pub(super) fn reserver(&self, from: Cell, next: Cell) -> Option<Slot> {
        if self.reservations.is_empty() || self.reservations.contains_key(&from) {
            return None;
        }
        let holder = self.reservations.get(&next)?.holder;
        (self.floor.claimant(from) != Some(holder)).then_some(holder)
    }
}
