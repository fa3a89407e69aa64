//! The way that an agent means to go: a path corridor, as in Recast's DetourCrowd.
//!
//! Invariant: whatever step the agent takes, along its corridor or off it, the corridor still leads from the agent's
//! cell to the same end.

use crate::{
    Route,
    prefetch::prefetch,
    space::{Cell, Cost, Dir, Ground, Lattice, Links},
};

/// Straight runs from the agent's cell to the end of a *leg*: the destination, or a link's entry.
#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Corridor {
    /// `None` at the end. It is kept apart so that a step reads no other memory.
    turn: Option<Cell>,
    cost: Cost,
    /// The turns after that, the end first.
    later: Vec<Cell>,
    beyond: Option<Box<BeyondLinks>>,
}

#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct BeyondLinks {
    /// The next last. Empty only after a guess, whose way on is not known yet.
    legs: Vec<LaterLeg>,
    /// Of all those links and legs.
    cost: Cost,
    /// How much of the next link's cost has been waited out, as a fine cost.
    waited: u64,
}

#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct LaterLeg {
    exit: Cell,
    link_cost: Cost,
    corridor: Corridor,
}

/// What edits have done to a way, from the best to the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Condition {
    Sound,
    Dearer,
    Broken,
}

impl Condition {
    /// Of a way that was `planned` at one cost, and has another now or none.
    pub(crate) fn of(planned: Cost, now: Option<Cost>) -> Self {
        now.map_or(Self::Broken, |now| if now <= planned { Self::Sound } else { Self::Dearer })
    }
}

impl Corridor {
    pub(crate) fn along(route: &Route, ground: &Ground, links: &Links) -> Self {
        let has_links = route.links().next().is_some();
        let mut legs = route.legs().map(|(start, turns)| {
            let cost = if has_links { ground.walk(start, turns.clone()).unwrap_or_default() } else { route.cost };
            let mut later: Vec<Cell> = turns.rev().collect();
            (start, Self { turn: later.pop().filter(|&turn| turn != start), cost, later, beyond: None })
        });
        let Some((start, mut first)) = legs.next() else { return Self::default() };
        let mut entry = first.end().unwrap_or(start);
        let mut later_legs = Vec::new();
        for (exit, corridor) in legs {
            let link_cost = links.cheapest(ground, entry, exit).map_or(Cost::ZERO, |hop| hop.cost);
            entry = corridor.end().unwrap_or(exit);
            later_legs.push(LaterLeg { exit, link_cost, corridor });
        }
        later_legs.reverse();
        let cost = route.cost - first.cost;
        first.beyond = has_links.then(|| Box::new(BeyondLinks { legs: later_legs, cost, waited: 0 }));
        first
    }

    /// Along a route on foot that only heads for the destination. It is never finished.
    pub(crate) fn guessed(route: &Route, ground: &Ground) -> Self {
        let unknown = BeyondLinks { legs: Vec::new(), cost: Cost::ZERO, waited: 0 };
        Self { beyond: Some(Box::new(unknown)), ..Self::along(route, ground, &Links::default()) }
    }

    #[inline]
    pub(crate) fn is_guess(&self) -> bool {
        self.beyond.as_ref().is_some_and(|beyond| beyond.legs.is_empty())
    }

    /// Whether this leg ends on a link's entry.
    #[inline]
    pub(crate) fn leads_to_link(&self) -> bool {
        self.beyond.as_ref().is_some_and(|beyond| !beyond.legs.is_empty())
    }

    pub(crate) fn next_link_exit(&self) -> Option<Cell> {
        Some(self.beyond.as_ref()?.legs.last()?.exit)
    }

    /// Waits out the next link's cost from a fine `allowance`. Returns whether all of it is paid.
    pub(crate) fn wait_for_link(&mut self, cost: Cost, allowance: &mut u64) -> bool {
        let Some(beyond) = &mut self.beyond else { return false };
        let left = cost.fine().saturating_sub(beyond.waited);
        let spent = left.min(*allowance);
        beyond.waited += spent;
        *allowance -= spent;
        spent == left
    }

    #[inline]
    pub(crate) fn restart_link_wait(&mut self) {
        if let Some(beyond) = &mut self.beyond {
            beyond.waited = 0;
        }
    }

    /// How much of the next link's cost has been waited out.
    pub(crate) fn link_wait(&self) -> Cost {
        self.beyond.as_ref().map_or(Cost::ZERO, |beyond| Cost::from_fine(beyond.waited))
    }

    /// Counts so much as waited out, if it begins with a link.
    pub(crate) fn resume_link_wait(&mut self, waited: Cost) {
        let link = self.beyond.as_ref().and_then(|beyond| beyond.legs.last()).filter(|_| self.is_empty());
        if let Some(cost) = link.map(|leg| leg.link_cost) {
            self.wait_for_link(cost, &mut waited.min(cost).fine());
        }
    }

    /// A search that was begun at a link's entry must not make the agent pay for the link again.
    pub(crate) fn keep_link_wait_of(&mut self, old: &Self) {
        let is_same_link = self.is_empty() && old.is_empty() && self.next_link_exit() == old.next_link_exit();
        if is_same_link && let Some((new, old)) = self.beyond.as_mut().zip(old.beyond.as_ref()) {
            new.waited = old.waited;
        }
    }

    /// Goes on to the leg beyond the next link.
    pub(super) fn pass_link(&mut self) {
        if let Some(mut beyond) = self.beyond.take()
            && let Some(leg) = beyond.legs.pop()
        {
            beyond.cost = beyond.cost - leg.link_cost - leg.corridor.cost;
            beyond.waited = 0;
            *self = Self { beyond: Some(beyond).filter(|beyond| !beyond.legs.is_empty()), ..leg.corridor };
        }
    }

    /// Each leg beyond a link, with the exit that it starts from.
    pub(crate) fn later_legs(&self) -> impl Iterator<Item = (Cell, &Self)> {
        self.beyond.iter().flat_map(|beyond| beyond.legs.iter().rev().map(|leg| (leg.exit, &leg.corridor)))
    }

    /// How an agent on `at` would find the worst of the later links and legs.
    pub(crate) fn condition_beyond(&self, ground: &Ground, links: &Links, at: Cell) -> Condition {
        let mut entry = self.end().unwrap_or(at);
        let of_leg = |(exit, leg): (Cell, &Self)| {
            let hop = links.cheapest(ground, entry, exit);
            entry = leg.end().unwrap_or(exit);
            Condition::of(leg.cost, hop.and_then(|_| ground.walk(exit, leg.turns())))
        };
        self.later_legs().map(of_leg).max().unwrap_or(Condition::Sound)
    }

    /// Of this leg.
    #[inline]
    pub(crate) fn cost(&self) -> Cost {
        self.cost
    }

    /// Takes this leg's cost afresh from the ground. `None` if an edit has broken it.
    pub(crate) fn reprice(&mut self, ground: &Ground, at: Cell) -> Option<Cost> {
        let ends_well = self.end().is_none_or(|end| ground.is_open(end));
        self.cost = ground.walk(at, self.turns()).filter(|_| ends_well)?;
        Some(self.cost)
    }

    /// The cost of all that is left, beyond links too.
    #[inline]
    pub(crate) fn whole_cost(&self) -> Cost {
        self.cost + self.beyond.as_ref().map_or(Cost::ZERO, |beyond| beyond.cost - Cost::from_fine(beyond.waited))
    }

    /// Where the whole route ends.
    pub(crate) fn destination(&self) -> Option<Cell> {
        self.later_legs().last().map(|(exit, leg)| leg.end().unwrap_or(exit)).or_else(|| self.end())
    }

    /// The end of this leg, if it is the last.
    pub(crate) fn final_end(&self) -> Option<Cell> {
        self.end().filter(|_| self.beyond.is_none())
    }

    /// Whether this leg has no step left.
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.turn.is_none()
    }

    /// Whether no step and no link is left.
    #[inline]
    pub(crate) fn is_finished(&self) -> bool {
        self.is_empty() && self.beyond.is_none()
    }

    pub(crate) fn end(&self) -> Option<Cell> {
        self.later.first().copied().or(self.turn)
    }

    pub(crate) fn turns(&self) -> impl Iterator<Item = Cell> + Clone {
        self.turn.into_iter().chain(self.later.iter().rev().copied())
    }

    #[inline(always)]
    pub(crate) fn prefetch_turns(&self) {
        self.later.last().into_iter().for_each(prefetch);
    }

    /// The next step of an agent on `at`.
    #[inline]
    pub(crate) fn next(&self, lattice: &Lattice, at: Cell) -> Option<(Dir, Cell)> {
        let dir = lattice.heading(at, self.turn?);
        Some((dir, lattice.step(at, dir)))
    }

    /// The ends of each straight run of an agent on `at`.
    #[inline]
    pub(crate) fn runs(&self, at: Cell) -> impl Iterator<Item = (Cell, Cell)> {
        std::iter::once(at).chain(self.turns()).zip(self.turns())
    }

    /// Every step of an agent on `at`.
    #[inline]
    pub(crate) fn steps(&self, lattice: &Lattice, at: Cell) -> impl Iterator<Item = (Dir, Cell)> {
        self.runs(at).flat_map(|(from, to)| lattice.run(from, to))
    }

    /// Keeps up with a step, along the corridor or off it, and returns the cell that it enters.
    #[inline]
    pub(crate) fn follow(&mut self, ground: &Ground, from: Cell, dir: Dir) -> Cell {
        let to = ground.lattice.step(from, dir);
        let wanted = self.turn.map(|turn| ground.lattice.heading(from, turn));
        if wanted == Some(dir) {
            self.reach(to, ground.step_cost(dir, to));
        } else {
            if wanted != Some(dir.opposite()) {
                self.later.extend(self.turn.replace(from));
            }
            self.cost += ground.step_cost(dir, from);
        }
        to
    }

    /// Keeps up with its own next step.
    #[inline]
    pub(super) fn reach(&mut self, to: Cell, step: Cost) {
        if self.turn == Some(to) {
            self.turn = self.later.pop();
        }
        self.cost = if self.is_empty() { Cost::ZERO } else { self.cost - step };
    }

    /// Replaces the first `count` steps by others, which are given last first and end on the same cell. Returns the
    /// cell that they start from.
    pub(super) fn splice(
        &mut self,
        ground: &Ground,
        mut at: Cell,
        count: usize,
        backward: impl Iterator<Item = Dir>,
    ) -> Cell {
        for _ in 0..count {
            if let Some((dir, _)) = self.next(&ground.lattice, at) {
                at = self.follow(ground, at, dir);
            }
        }
        backward.fold(at, |at, dir| self.follow(ground, at, dir.opposite()))
    }
}
