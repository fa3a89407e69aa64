//! All that the rules of free movement work on, borrowed for one round.

use super::{
    body::WallContact, fleet::Fleet, local_search::LocalSearch, pilot::Moment, sight::Foresight, walls::Walls,
};
use crate::{
    Grid,
    agents::{Agents, Slot},
    movement::{
        Groups,
        encounters::{Appeal, Walkers, Walking},
    },
    space::{Cell, Ground},
};
use glam::Vec2;

pub(super) struct Scene<'a> {
    pub(super) agents: &'a mut Agents,
    pub(super) fleet: &'a mut Fleet,
    pub(super) grid: &'a Grid,
    pub(super) walkers: &'a dyn Walkers,
    pub(super) search: &'a mut LocalSearch,
    /// To agents on cells.
    pub(super) appeals: &'a mut Vec<Appeal>,
    /// Those that ask to have their surroundings solved jointly.
    pub(super) stuck: &'a mut Vec<Slot>,
    pub(super) now: Moment,
    /// For the body that is taking aim.
    pub(super) foreseen: Option<Foresight>,
}

impl<'a> Scene<'a> {
    #[inline]
    pub(super) fn position(&self, slot: Slot) -> Vec2 {
        self.fleet.discs.position(slot)
    }

    #[inline]
    pub(super) fn carrot(&self, slot: Slot) -> Vec2 {
        self.fleet.carrot(self.agents, slot)
    }

    /// The middle of this body, if it stood on a cell.
    #[inline]
    pub(super) fn middle(&self, slot: Slot, cell: Cell) -> Vec2 {
        self.fleet.plane.middle(cell, self.agents[slot].extent())
    }

    #[inline]
    pub(super) fn ground(&self, slot: Slot) -> &'a Ground {
        self.grid.ground_for(self.agents[slot].profile())
    }

    #[inline]
    pub(super) fn walls(&self, slot: Slot) -> Walls<'_> {
        let (body, position) = (&self.fleet.bodies[slot], self.position(slot));
        let walls = Walls::new(self.grid, self.agents[slot].profile(), position, body.bound_for(), body.radius);
        match body.wall_contact {
            WallContact::InWall => walls.less(self.agents.evacuees().get(slot).map(|own| &own.walls)),
            _ => walls,
        }
    }

    /// The moment after a time that is paced for this body.
    pub(super) fn after(&self, slot: Slot, seconds: f32) -> Moment {
        self.now + f64::from(self.fleet.bodies[slot].paced(seconds))
    }

    /// Whether a time that is paced for this body has passed since a moment.
    pub(super) fn has_passed(&self, slot: Slot, since: Moment, seconds: f32) -> bool {
        self.now - since >= f64::from(self.fleet.bodies[slot].paced(seconds))
    }

    /// Whether it has gained no ground for a paced time.
    pub(super) fn has_stalled(&self, slot: Slot, seconds: f32) -> bool {
        self.fleet.pilots[slot].progress.stalled() >= self.fleet.bodies[slot].paced(seconds)
    }

    /// Whether neither it nor any teammate near it has.
    pub(super) fn is_in_jam(&self, slot: Slot, seconds: f32) -> bool {
        self.fleet.pilots[slot].progress.jammed(self.now) >= self.fleet.bodies[slot].paced(seconds)
    }

    /// Visits the solid discs that a body does not pass through, itself among them, as [`Discs::near`] does.
    ///
    /// [`Discs::near`]: crate::movement::discs::Discs::near
    #[inline]
    pub(super) fn discs_near(&self, slot: Slot, point: Vec2, distance: f32, visit: impl FnMut(Slot, Vec2, f32)) {
        self.fleet.discs.near(self.fleet.bodies[slot].groups, point, distance, visit);
    }

    /// The same for agents on cells.
    #[inline]
    pub(super) fn walkers_near(&self, slot: Slot, point: Vec2, distance: f32, visit: &mut dyn FnMut(Walking)) {
        if self.fleet.bodies[slot].groups.meets(Groups::ORDINARY) {
            self.walkers.near(self.agents, point, distance, visit);
        }
    }

    /// Visits the solid agents of both sorts that a body would overlap on a point, other than itself.
    pub(super) fn occupants(&self, slot: Slot, point: Vec2, radius: f32, mut visit: impl FnMut(Slot)) {
        self.discs_near(slot, point, radius, |other, _, _| {
            if other != slot {
                visit(other);
            }
        });
        self.walkers_near(slot, point, radius, &mut |walking| {
            if walking.nearest_to(point).distance(point) < radius + walking.radius {
                visit(walking.slot);
            }
        });
    }

    pub(super) fn is_vacant(&self, slot: Slot, point: Vec2, radius: f32) -> bool {
        let mut is_vacant = true;
        self.occupants(slot, point, radius, |_| is_vacant = false);
        is_vacant
    }
}
