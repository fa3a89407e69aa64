//! Sends on those who were going only as far as the ground reached, when more is loaded.

use super::{Company, Kind, Order, Orders};
use crate::{
    Reach,
    agents::{
        seam::Movement,
        store::{Agents, Purpose, Slot},
    },
};
use std::sync::Arc;

impl Orders {
    pub(crate) fn push_frontier(&mut self, agents: &mut Agents, movement: &mut impl Movement) {
        let mut groups: Vec<(Arc<Order>, Vec<Slot>)> = Vec::new();
        for (slot, last) in (0..).map(Slot).zip(&mut self.last) {
            let Some(((order, company), assignment)) = last.as_ref().zip(agents[slot].assignment()) else { continue };
            let reach = assignment.place().map_or(assignment.reach(), |place| place.reach);
            if reach == Reach::Goal || order.kind != Kind::Go || !order.query.makes_do() {
                continue;
            }
            match (company, assignment.place()) {
                (_, None) if agents[slot].search_purpose().is_none() => agents.search_for(slot, Purpose::Shortcut),
                // Their places are round the old end. Forgetting the order keeps it from counting as a repeat.
                (Company::Group, Some(_)) => {
                    match groups.iter_mut().find(|(known, _)| Arc::ptr_eq(known, order)) {
                        Some((_, members)) => members.push(slot),
                        None => groups.push((order.clone(), vec![slot])),
                    }
                    *last = None;
                }
                _ => {}
            }
        }
        for (order, members) in groups {
            self.give_together(agents, movement, &members, Arc::unwrap_or_clone(order));
        }
    }
}
