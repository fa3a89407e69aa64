//! The state of all round bodies, and what orders and planning see of it.

use super::{
    body::{Aim, Body},
    bookings::Bookings,
    pilot::{Berth, Errand, Hold, Pilot, Sight, Wariness},
    progress::Progress,
    roster::Roster,
    tuning::WARY_AFTER,
};
use crate::{
    Grid,
    agents::{Activity, Agents, Caution, Change, Movement, PerAgent, Slot, WalkerState},
    movement::{discs::Discs, plane::Plane},
    space::{Cell, CellSet},
};
use glam::Vec2;
use std::sync::Arc;

/// A heading is a whole vector of about this length.
const HEADING_LENGTH: f32 = 1024.0;

pub(super) struct Fleet {
    pub(super) plane: Plane,
    pub(super) discs: Discs,
    pub(super) bodies: PerAgent<Body>,
    pub(super) pilots: PerAgent<Pilot>,
    pub(super) roster: Roster,
    pub(super) bookings: Bookings,
}

impl Fleet {
    pub(super) fn new(grid: &Grid) -> Self {
        Self {
            plane: Plane(grid.tiling()),
            discs: Discs::new(grid.size()),
            bodies: PerAgent::default(),
            pilots: PerAgent::default(),
            roster: Roster::default(),
            bookings: Bookings::default(),
        }
    }

    /// Has a body think in its next slice.
    pub(super) fn rouse(&mut self, slot: Slot) {
        self.roster.wake(slot);
        self.bodies[slot].think_in = 0.0;
    }

    /// The middle of a body that stands on the cell that it heads for.
    #[inline]
    pub(super) fn carrot(&self, agents: &Agents, slot: Slot) -> Vec2 {
        self.plane.middle(agents[slot].cell(), agents[slot].extent())
    }

    #[inline]
    pub(super) fn distance_left(&self, agents: &Agents, slot: Slot) -> f32 {
        let corridor = agents[slot].corridor();
        let position = self.discs.position(slot);
        match self.bodies[slot].aim {
            Aim::StopOn(point) | Aim::Shadow { point, .. }
                if corridor.is_finished() && self.pilots[slot].errand.is_none() =>
            {
                position.distance(point)
            }
            _ => position.distance(self.carrot(agents, slot)) + corridor.whole_cost().steps() as f32,
        }
    }

    fn activity(&self, agents: &Agents, slot: Slot) -> Activity {
        let agent = &agents[slot];
        let pilot = &self.pilots[slot];
        if !agent.has_order() {
            Activity::Idle
        } else if !agent.is_planned() {
            Activity::Planning
        } else if agent.is_frozen() {
            Activity::Paused
        } else if pilot.hold != Hold::None
            || agent.is_search_paused()
            || pilot.progress.stalled() > self.bodies[slot].paced(WARY_AFTER) / 2.0
        {
            Activity::Waiting
        } else {
            Activity::Walking
        }
    }
}

impl Movement for Fleet {
    fn interrupt(&mut self, agents: &mut Agents, slot: Slot) {
        agents[slot].jump_to(self.bodies[slot].start);
    }

    fn note(&mut self, agents: &mut Agents, slot: Slot, change: Change) {
        self.rouse(slot);
        self.bookings.release(slot);
        let pilot = &mut self.pilots[slot];
        pilot.sight = Sight::Fresh;
        pilot.inspected = Some(agents.revision());
        pilot.errand.take_if(|errand| matches!(**errand, Errand::AwaitCarriage));
        match change {
            Change::Ordered | Change::Restarted | Change::Rested => {
                pilot.progress = Progress::default();
                pilot.hold = Hold::None;
                pilot.berth = Berth::WhereItStops;
                pilot.gathering = None;
                pilot.evictions = 0;
                pilot.wariness = Wariness::None;
            }
            Change::Routed { .. } => {
                pilot.progress.rebase();
                let is_wary = agents[slot].assignment().is_some_and(|order| order.caution() == Caution::Wary);
                let cells = pilot.wariness.cells().filter(|_| is_wary).cloned();
                pilot.wariness = cells.map_or(Wariness::None, Wariness::Shunning);
            }
            Change::Rehomed(cell) => pilot.berth = Berth::On(self.plane.middle(cell, agents[slot].extent())),
            Change::CorridorDropped | Change::DestinationTaken => {}
        }
    }

    #[inline]
    fn own_cell(&self, _: &Agents, slot: Slot) -> Cell {
        self.bodies[slot].start
    }

    /// A large body can stand nearer to a corner than its square could, so only its centre counts.
    fn is_in_wall(&self, agents: &Agents, grid: &Grid, slot: Slot) -> bool {
        let (profile, centre) = (agents[slot].profile(), self.plane.tile(self.discs.position(slot)));
        let is_wall = |cell| !grid.ground_for(profile).is_open(cell) && grid.footing(profile, cell).weight == 0;
        grid.lattice().cell_at_axes(centre).is_none_or(is_wall)
    }

    /// A body knows that only when it thinks.
    fn is_at_destination(&self, _: &Agents, _: Slot) -> bool {
        false
    }

    fn cells_to_avoid(&self, _: &Agents, slot: Slot) -> Option<Arc<CellSet>> {
        self.pilots[slot].wariness.cells().cloned()
    }

    #[inline]
    fn state(&self, agents: &Agents, slot: Slot) -> WalkerState {
        let body = &self.bodies[slot];
        let is_under_way = agents[slot].has_order() && agents[slot].is_planned();
        WalkerState {
            activity: self.activity(agents, slot),
            position: self.plane.axes(self.discs.position(slot)),
            cell: body.cell.xy(),
            heading: (self.plane.axes(body.heading) * HEADING_LENGTH).as_ivec2(),
            velocity: self.plane.axes(body.velocity),
            distance_left: if is_under_way { self.distance_left(agents, slot) } else { 0.0 },
            coast: None,
        }
    }
}
