//! Free movement: round bodies that walk straight lines, avoid each other, and never overlap.
//!
//! A body *thinks* a few times a second: `guidance` gives it an aim, `avoidance` a velocity, and `yielding` clears its
//! way. `contacts` moves it in every slice of a tick. Where bodies cannot pass each other, `aisles` has them take turns
//! and `knots` solves what is left. `patience` sees that every order ends.

mod aisles;
mod arrival;
mod avoidance;
mod body;
mod bookings;
mod contacts;
mod fences;
mod fixtures;
mod fleet;
mod guidance;
mod inspection;
mod knots;
mod local_search;
mod neighbours;
mod patience;
mod pilot;
mod placing;
mod progress;
mod ranges;
mod rank;
mod roster;
mod scene;
mod settings;
mod sight;
mod thinking;
mod touches;
mod tuning;
mod walls;
mod yielding;

pub use settings::{Driver, Steering};

use super::{
    discs::Discs,
    encounters::{Appeal, Walkers},
    groups::Groups,
    plane::HEX_GAP,
};
use crate::{
    Grid, PathError, Profile, Revision,
    agents::{Agents, Body as Build, Girth, Movement, Outline, Room, Slot, Traits, WalkerId, WalkerState},
    limits::MAX_FREE_SPEED,
    space::Cell,
};
use body::Body;
use contacts::Contacts;
use fleet::Fleet;
use glam::Vec2;
use inspection::Inspection;
use knots::Knots;
use local_search::LocalSearch;
use pilot::{Berth, Errand, Flight, Pilot};
use placing::Placing;
use scene::Scene;
use tuning::{JUMP, LONGEST_SLICE, LONGEST_STEP, MOST_SLICES, SNUG_FIT};

/// Whether a round is the first of its tick.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Round {
    First,
    Later,
}

pub(super) struct FreeMovement {
    fleet: Fleet,
    placing: Placing,
    inspection: Inspection,
    contacts: Contacts,
    knots: Knots,
    search: LocalSearch,
    /// Those that have slices left in this tick, or had one in the last round.
    running: Vec<Slot>,
    round: Round,
    appeals: Vec<Appeal>,
    stuck: Vec<Slot>,
}

/// Bodies.
impl FreeMovement {
    pub(super) fn new(grid: &Grid) -> Self {
        Self {
            fleet: Fleet::new(grid),
            placing: Placing::default(),
            inspection: Inspection::default(),
            contacts: Contacts::default(),
            knots: Knots::default(),
            search: LocalSearch::default(),
            running: Vec::new(),
            round: Round::Later,
            appeals: Vec::new(),
            stuck: Vec::new(),
        }
    }

    pub(super) fn add(&mut self, agents: &mut Agents, slot: Slot, middle: Vec2, profile: &Profile, steering: Steering) {
        let fleet = &mut self.fleet;
        fleet.bodies.put_among_defaults(slot, Body::default());
        fleet.pilots.put_among_defaults(slot, Pilot::default());
        fleet.discs.put(slot, fleet.plane.point(middle), steering.radius(), steering.groups());
        fleet.bookings.add(slot);
        fleet.roster.add(slot);
        self.set_outfit(agents, slot, profile, steering);
    }

    pub(super) fn remove(&mut self, agents: &mut Agents, slot: Slot) {
        placing::lift(agents, &mut self.fleet, slot);
        self.fleet.roster.sleep(slot);
        self.fleet.bodies[slot] = Body::default();
        self.fleet.pilots[slot] = Pilot::default();
    }

    pub(super) fn outfit(&self, slot: Slot) -> (&Profile, Option<Steering>) {
        (&self.fleet.pilots[slot].profile, self.fleet.pilots[slot].steering)
    }

    /// For a profile and steering that have been accepted.
    pub(super) fn set_outfit(&mut self, agents: &mut Agents, slot: Slot, profile: &Profile, steering: Steering) {
        let fleet = &mut self.fleet;
        placing::lift(agents, fleet, slot);
        fleet.pilots[slot].profile = profile.clone();
        fleet.pilots[slot].steering = Some(steering);
        fleet.bodies[slot].fit(&steering, agents[slot].traits());
        agents[slot].set_profile(&steering.widen(profile).unwrap_or_default());
        let girth = if 2.0 * (steering.radius() + SNUG_FIT) > HEX_GAP { Girth::Stout } else { Girth::Slim };
        let room = if steering.groups().meets(Groups::ORDINARY) { Room::Own } else { Room::Shared };
        agents[slot].set_outline(Outline { girth, lines: steering.lines(), room });
        self.placing.put(agents, fleet, slot, fleet.discs.position(slot));
    }

    pub(super) fn set_traits(&mut self, agents: &mut Agents, slot: Slot, traits: Traits) {
        let fleet = &mut self.fleet;
        let old = *agents[slot].traits();
        if old == traits {
            return;
        }
        agents[slot].set_traits(traits);
        let body = &mut fleet.bodies[slot];
        if let Some(steering) = &fleet.pilots[slot].steering {
            body.fit(steering, &traits);
        }
        if traits.is_frozen() && !old.is_frozen() {
            body.velocity = Vec2::ZERO;
        }
        // Its slices were cut for the old speed.
        if traits.speed() > old.speed() && body.top_speed * body.slice > LONGEST_STEP {
            body.slice = LONGEST_STEP / body.top_speed;
        }
        fleet.rouse(slot);
        if (old.body() == Build::Ghost) != (traits.body() == Build::Ghost) {
            self.placing.put(agents, fleet, slot, fleet.discs.position(slot));
        }
    }

    pub(super) fn teleport(&mut self, agents: &mut Agents, slot: Slot, middle: Vec2) -> Result<(), PathError> {
        agents.cell_under(middle)?;
        let body = &mut self.fleet.bodies[slot];
        (body.velocity, body.desired) = (Vec2::ZERO, Vec2::ZERO);
        let point = self.fleet.plane.point(middle);
        self.placing.put(agents, &mut self.fleet, slot, point);
        Ok(())
    }

    pub(super) fn track(&mut self, agents: &mut Agents, slot: Slot, middle: Vec2) -> Result<(), PathError> {
        agents.cell_under(middle)?;
        let fleet = &mut self.fleet;
        let point = fleet.plane.point(middle);
        let moved = point - fleet.discs.position(slot);
        let delta = agents.clock().delta() as f32;
        let is_carried = matches!(fleet.pilots[slot].errand.as_deref(), Some(Errand::AwaitCarriage))
            && point.distance(fleet.carrot(agents, slot)) < JUMP.min(point.distance(fleet.discs.position(slot)));
        let body = &mut fleet.bodies[slot];
        if is_carried {
            fleet.pilots[slot].errand = None;
        } else if body.driver == Driver::Crowd
            || moved.length() > JUMP + 2.0 * delta * body.top_speed.max(body.desired.length())
        {
            return self.teleport(agents, slot, middle);
        } else if delta > 0.0 {
            body.velocity = (moved / delta).clamp_length_max(MAX_FREE_SPEED);
        }
        // One that the caller moves while it rests is meant to be there.
        if !fleet.roster.is_awake(slot) && !agents[slot].has_order() {
            fleet.pilots[slot].berth = Berth::WhereItStops;
        }
        fleet.roster.wake(slot);
        placing::relocate(agents, fleet, slot, point);
        Ok(())
    }

    /// Has a body walk to a point as a newcomer does, whoever is between.
    pub(super) fn send_through(&mut self, agents: &mut Agents, slot: Slot, middle: Vec2) {
        let position = self.fleet.discs.position(slot);
        self.placing.put(agents, &mut self.fleet, slot, position);
        self.fleet.pilots[slot].errand = Some(Box::new(Errand::Emerge { way: vec![self.fleet.plane.point(middle)] }));
    }

    pub(super) fn carry_on(&mut self, slot: Slot, velocity: Vec2) {
        let velocity = self.fleet.plane.point(velocity).clamp_length_max(MAX_FREE_SPEED);
        let body = &mut self.fleet.bodies[slot];
        (body.velocity, body.desired) = (velocity, velocity);
    }

    pub(super) fn knock_back(&mut self, agents: &Agents, slot: Slot, velocity: Vec2) -> Result<(), PathError> {
        let blow = Some(self.fleet.plane.point(velocity)).filter(|blow| blow.length() <= MAX_FREE_SPEED);
        let blow = blow.ok_or(PathError::InvalidKnockback)?;
        let body = &mut self.fleet.bodies[slot];
        let thrown = if body.driver == Driver::Crowd { &mut body.velocity } else { &mut body.desired };
        *thrown = (*thrown + blow).clamp_length_max(MAX_FREE_SPEED);
        body.slice = body.slice.min(LONGEST_STEP / thrown.length().max(1.0));
        let pilot = &mut self.fleet.pilots[slot];
        pilot.progress.rebase();
        pilot.flight = Flight::Thrown;
        if !agents[slot].has_order() {
            pilot.berth = Berth::WhereItStops;
        }
        self.fleet.rouse(slot);
        Ok(())
    }
}

/// The tick.
impl FreeMovement {
    /// Takes in the edits since the last tick, and cuts this one into slices. Returns how many bodies take part.
    pub(super) fn begin_tick(&mut self, agents: &mut Agents, grid: &Grid, last_tick: Revision) -> usize {
        let fleet = &mut self.fleet;
        if last_tick != grid.revision() {
            inspection::note_edits(agents, fleet, grid, last_tick);
        }
        self.running.drain(..).for_each(|slot| fleet.bodies[slot].slices_left = 0);
        self.running.extend(fleet.roster.awake());
        self.inspection.check_corridors(agents, fleet, grid, &self.running);
        self.search.begin_tick();
        self.round = Round::First;
        let delta = agents.clock().delta() as f32;
        for &slot in &self.running {
            let body = &mut fleet.bodies[slot];
            let longest = LONGEST_SLICE.min(LONGEST_STEP / body.top_speed.max(body.velocity.length()));
            let count = match body.driver {
                Driver::Crowd if delta > longest * 1.001 => (delta / longest).ceil().min(MOST_SLICES),
                _ => 1.0,
            };
            body.slice = (delta / count).min(if body.driver == Driver::Crowd { longest * 1.001 } else { delta });
            body.slices_left = count as u32;
        }
        self.running.len()
    }

    /// Makes solid the newcomers that have room, and sends the others to where there is some.
    pub(super) fn place_newcomers(&mut self, agents: &mut Agents, walkers: &impl Walkers, grid: &Grid) {
        let Self { fleet, search, stuck, appeals, placing, .. } = self;
        let now = agents.clock().now().as_secs_f64();
        placing.place_newcomers(&mut Scene {
            agents,
            fleet,
            grid,
            walkers,
            search,
            appeals,
            stuck,
            now,
            foreseen: None,
        });
    }

    pub(super) fn has_time_left(&self) -> bool {
        !self.running.is_empty()
    }

    pub(super) fn take_appeals(&mut self) -> Vec<Appeal> {
        std::mem::take(&mut self.appeals)
    }

    /// Heeds the appeals of agents on cells, and moves each body for one slice.
    pub(super) fn decide(&mut self, agents: &mut Agents, walkers: &impl Walkers, grid: &Grid, appeals: Vec<Appeal>) {
        let Self { fleet, search, running, stuck, .. } = self;
        running.retain(|&slot| fleet.bodies[slot].slices_left > 0);
        let now = agents.clock().now().as_secs_f64();
        let scene =
            &mut Scene { agents, fleet, grid, walkers, search, appeals: &mut self.appeals, stuck, now, foreseen: None };
        appeals.iter().for_each(|appeal| yielding::heed(scene, appeal));
        if std::mem::replace(&mut self.round, Round::Later) == Round::First {
            self.knots.run(scene);
        }
        if scene.agents.clock().delta() as f32 <= 0.0 {
            return;
        }
        thinking::think(scene, running);
        self.contacts.move_all(scene, running);
    }

    /// Ends the round.
    pub(super) fn report(&mut self, agents: &Agents, changes: &mut Vec<(WalkerId, WalkerState)>) {
        let fleet = &mut self.fleet;
        self.running.retain(|&slot| {
            if fleet.bodies[slot].slices_left > 0 {
                changes.push((agents.id(slot), fleet.state(agents, slot)));
            }
            let body = &mut fleet.bodies[slot];
            body.slices_left = body.slices_left.saturating_sub(1);
            if body.driver == Driver::Caller {
                // Unless the caller says that it has moved again.
                body.velocity = Vec2::ZERO;
            }
            if body.velocity != Vec2::ZERO || body.desired != Vec2::ZERO {
                fleet.roster.wake(slot);
            }
            body.slices_left > 0
        });
    }
}

/// Questions.
impl FreeMovement {
    pub(super) fn seam(&self) -> &impl Movement {
        &self.fleet
    }

    pub(super) fn seam_mut(&mut self) -> &mut impl Movement {
        &mut self.fleet
    }

    pub(super) fn discs(&self) -> &Discs {
        &self.fleet.discs
    }

    /// What each body that has moved in this round touches: another, or with `None` a wall.
    pub(super) fn touches(&self, agents: &Agents, walkers: &impl Walkers, grid: &Grid) -> Vec<(Slot, Option<Slot>)> {
        self.running
            .iter()
            .flat_map(|&slot| touches::of(&self.fleet, agents, walkers, grid, slot).map(move |other| (slot, other)))
            .collect()
    }

    /// The cell that a new route would start from.
    pub(super) fn start_of(&self, slot: Slot) -> Cell {
        self.fleet.bodies[slot].start
    }

    pub(super) fn desired_velocity(&self, slot: Slot) -> Vec2 {
        self.fleet.plane.axes(self.fleet.bodies[slot].desired)
    }

    /// The cells whose centres are under a body, and its own.
    pub(super) fn cells_of(&self, agents: &Agents, slot: Slot) -> impl Iterator<Item = Cell> {
        let body = &self.fleet.bodies[slot];
        let under = self.fleet.plane.cells_within(agents.lattice(), self.fleet.discs.position(slot), body.radius);
        std::iter::once(body.cell).chain(under.filter(|&cell| cell != body.cell))
    }

    pub(super) fn occupant(&self, agents: &Agents, cell: Cell) -> Option<Slot> {
        let mut found = None;
        self.fleet.discs.near(Groups::ALL, self.fleet.plane.centre(cell), 1.0, |slot, _, _| {
            found = found.or(self.cells_of(agents, slot).any(|own| own == cell).then_some(slot));
        });
        found
    }
}
