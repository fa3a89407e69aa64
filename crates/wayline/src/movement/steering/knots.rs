//! Unties a few bodies that keep evicting each other from aisles. They line up on cells, and make the moves that a
//! joint search has found.
//!
//! Invariant: a body's errand is `Untie` only while it is a member of one knot here.

use super::{
    arrival,
    bookings::is_aisle,
    local_search::{self, Outcome},
    pilot::Errand,
    scene::Scene,
    tuning::{KNOT_AFTER, KNOT_CELLS, KNOT_MEMBERS, KNOT_PATIENCE, KNOT_SEARCH, PASSED},
};
use crate::movement::Groups;
use crate::{
    agents::{Slot, WalkerId, routing},
    movement::joint::{JointSearch, Move, Node, Puzzle},
    space::{Cell, CellMap, Dirs, Spread},
};
use std::task::Poll;

struct Knot {
    /// By node.
    cells: Vec<Cell>,
    members: Vec<WalkerId>,
    /// The node that each member has been sent to.
    nodes: Vec<Node>,
    moves: Vec<Move>,
    /// It is given up then, unless somebody has moved on.
    deadline: f64,
}

#[derive(Default)]
pub(super) struct Knots {
    knots: Vec<Knot>,
}

impl Knots {
    /// Moves each knot on, and solves at most one new one.
    pub(super) fn run(&mut self, scene: &mut Scene) {
        self.knots.retain_mut(|knot| {
            let goes_on = knot.move_on(scene);
            if !goes_on {
                knot.dissolve(scene);
            }
            goes_on
        });
        let stuck = std::mem::take(scene.stuck);
        let is_due = |&slot: &Slot| can_join(scene, slot, slot) && scene.now >= scene.fleet.pilots[slot].next_knot;
        if let Some(lead) = stuck.into_iter().find(is_due) {
            scene.fleet.pilots[lead].next_knot = scene.after(lead, KNOT_AFTER / 2.0);
            self.knots.extend(Knot::round(scene, lead));
        }
    }
}

fn can_join(scene: &Scene, lead: Slot, slot: Slot) -> bool {
    let agent = &scene.agents[slot];
    agent.is_steered()
        && agent.is_solid()
        && (slot == lead || agent.makes_way_for(&scene.agents[lead]))
        && !agent.is_large()
        && !agent.is_frozen()
        && scene.fleet.pilots[slot].errand.as_deref().is_none_or(|errand| matches!(errand, Errand::MakeWay { .. }))
}

/// The ground round a stuck body, and the bodies on it.
struct Site {
    cells: Vec<Cell>,
    nodes: CellMap<Node>,
    members: Vec<Slot>,
}

/// Those that could not join are walls to a knot.
fn ways_from(scene: &Scene, lead: Slot, cell: Cell) -> Dirs {
    let ground = scene.ground(lead);
    let is_open = |&dir: &_| {
        let mut is_open = !(routing::must_not_squeeze(scene.agents, lead) && ground.is_squeeze(cell, dir));
        let point = scene.middle(lead, ground.lattice.step(cell, dir));
        scene.occupants(lead, point, scene.fleet.bodies[lead].radius / 2.0, |other| {
            is_open &= can_join(scene, lead, other)
        });
        is_open
    };
    scene.grid.open_ways(scene.agents[lead].profile(), cell).and(ground.lattice.sides()).filter(is_open).collect()
}

impl Site {
    fn round(scene: &Scene, lead: Slot) -> Self {
        let mut site = Self { cells: Vec::new(), nodes: CellMap::default(), members: Vec::new() };
        let mut flood = Spread::new(scene.fleet.bodies[lead].start);
        while let Some((cell, _)) = flood.next(scene.grid.lattice(), |cell| ways_from(scene, lead, cell)) {
            let mut here = Vec::new();
            scene.fleet.discs.near(Groups::ALL, scene.middle(lead, cell), 1.0, |other, _, _| {
                here.extend(
                    (scene.fleet.bodies[other].start == cell
                        && (other == lead || scene.fleet.bodies[lead].groups.meets(scene.fleet.bodies[other].groups))
                        && can_join(scene, lead, other))
                    .then_some(other),
                );
            });
            if site.cells.len() == KNOT_CELLS || site.members.len() + here.len() > KNOT_MEMBERS {
                break;
            }
            site.nodes.insert(cell, Node::new(site.cells.len()));
            site.cells.push(cell);
            site.members.extend(here);
        }
        site
    }

    /// `None` if the members cannot all have a cell, or a way that starts on it.
    fn puzzle(&self, scene: &mut Scene, lead: Slot) -> Option<Puzzle> {
        let lattice = scene.grid.lattice();
        let neighbours = |&cell: &Cell| {
            ways_from(scene, lead, cell).filter_map(|dir| self.nodes.get(&lattice.step(cell, dir)).copied()).collect()
        };
        let mut puzzle = Puzzle::new(self.cells.iter().map(neighbours).collect());
        let mut wishes = Vec::new();
        for (member, &slot) in self.members.iter().enumerate() {
            if scene.agents[slot].is_planned() && local_search::cut_across(scene, slot) == Outcome::Joined {
                let agent = &scene.agents[slot];
                let end = self.nodes.get(&agent.corridor().end().unwrap_or(agent.cell()));
                let exit = || agent.steps(lattice).map_while(|(_, cell)| self.nodes.get(&cell)).last();
                let wish = *end.or_else(exit).or(self.nodes.get(&agent.cell()))?;
                wishes.push(((end.is_none(), agent.has_order(), agent.corridor().cost()), member, wish));
            }
        }
        let goals = puzzle.share_goals(self.members.len(), wishes);
        let mut starts = Vec::new();
        for (&slot, goal) in self.members.iter().zip(goals) {
            // Of two on one cell, the farther from its centre takes the free neighbour that it is nearest to.
            let own = self.nodes[&scene.fleet.bodies[slot].start];
            let distance_of =
                |slot, node: Node| scene.middle(slot, self.cells[node.index()]).distance(scene.position(slot));
            let distance = |node: &Node| distance_of(slot, *node);
            let is_anothers = |node: Node| {
                let mut there =
                    self.members.iter().filter(|&&other| scene.fleet.bodies[other].start == self.cells[node.index()]);
                there.any(|&other| node != own || distance_of(other, node) < distance(&node))
            };
            let near = std::iter::once(own).chain(puzzle.neighbours(own).iter().copied());
            let start = near
                .filter(|&node| !starts.contains(&node) && !is_anothers(node))
                .min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
            starts.push(start);
            let ground = scene.ground(slot);
            let may_enter = |node: Node| {
                ground.is_open(self.cells[node.index()]) && !scene.agents[slot].avoids(self.cells[node.index()])
            };
            puzzle.add_agent(start, goal, may_enter);
        }
        Some(puzzle)
    }
}

impl Knot {
    fn round(scene: &mut Scene, lead: Slot) -> Option<Self> {
        let site = Site::round(scene, lead);
        let is_in_aisle = |&slot: &Slot| is_aisle(scene.ground(slot), scene.fleet.bodies[slot].start);
        let ground = scene.ground(lead);
        let is_at_mouth = || ground.neighbours(scene.fleet.bodies[lead].start).any(|(_, cell)| is_aisle(ground, cell));
        if site.members.len() < 2 || !(site.members.iter().any(is_in_aisle) || is_at_mouth()) {
            return None;
        }
        let puzzle = site.puzzle(scene, lead)?;
        let nodes = puzzle.starts().to_vec();
        let Poll::Ready(Some(moves)) = JointSearch::new(puzzle).run(&mut { KNOT_SEARCH }) else { return None };
        let members = site.members.iter().map(|&slot| scene.agents.id(slot)).collect();
        let knot = Self { cells: site.cells, members, nodes, moves, deadline: scene.after(lead, KNOT_PATIENCE) };
        for (member, &slot) in site.members.iter().enumerate() {
            arrival::take_berth(scene, slot);
            knot.send(scene, member, slot);
        }
        Some(knot)
    }

    fn send(&self, scene: &mut Scene, member: usize, slot: Slot) {
        let point = scene.middle(slot, self.cells[self.nodes[member].index()]);
        let pilot = &mut scene.fleet.pilots[slot];
        pilot.errand = Some(Box::new(Errand::Untie(point)));
        scene.fleet.rouse(slot);
    }

    fn slot_of(&self, scene: &Scene, member: usize) -> Option<Slot> {
        let is_untying = |&slot: &Slot| {
            scene.agents[slot].is_steered()
                && matches!(scene.fleet.pilots[slot].errand.as_deref(), Some(Errand::Untie(_)))
        };
        scene.agents.find(self.members[member]).filter(is_untying)
    }

    /// Begins each move that no earlier one stands in the way of. Returns whether the knot goes on.
    fn move_on(&mut self, scene: &mut Scene) -> bool {
        let slots: Option<Vec<Slot>> = (0..self.members.len()).map(|member| self.slot_of(scene, member)).collect();
        let Some(slots) = slots.filter(|_| scene.now < self.deadline) else { return false };
        let is_there = |member: usize| {
            let slot = slots[member];
            scene.position(slot).distance(scene.middle(slot, self.cells[self.nodes[member].index()])) < PASSED
        };
        let mut is_ready: Vec<bool> = (0..slots.len()).map(is_there).collect();
        if self.moves.is_empty() {
            return is_ready.contains(&false);
        }
        let mut is_wanted = vec![false; self.cells.len()];
        for step in std::mem::take(&mut self.moves) {
            let can_begin = is_ready[step.agent] && !is_wanted[step.to.index()] && !self.nodes.contains(&step.to);
            is_ready[step.agent] = false;
            if can_begin {
                self.nodes[step.agent] = step.to;
                self.send(scene, step.agent, slots[step.agent]);
                self.deadline = scene.after(slots[step.agent], KNOT_PATIENCE);
            } else {
                is_wanted[step.to.index()] = true;
                self.moves.push(step);
            }
        }
        true
    }

    fn dissolve(&self, scene: &mut Scene) {
        for member in 0..self.members.len() {
            if let Some(slot) = self.slot_of(scene, member) {
                let next_knot = scene.after(slot, KNOT_PATIENCE);
                let pilot = &mut scene.fleet.pilots[slot];
                pilot.errand = None;
                pilot.next_knot = next_knot;
                if scene.agents[slot].is_planned() {
                    local_search::cut_across(scene, slot);
                }
                scene.fleet.rouse(slot);
            }
        }
    }
}
