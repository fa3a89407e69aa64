//! What every tick reads of an agent, however it moves.
//!
//! Invariant: the corridor starts on the agent's cell.

use super::{
    assignment::{Assignment, Caution, MarchId},
    corridor::Corridor,
    right_of_way::{Footing, RightOfWay},
    traits::{Body, Girth, Lines, Outline, Room, Traits},
};
use crate::{
    Profile,
    prefetch::prefetch,
    space::{Cell, Cost, Dir, Extent, Ground, Lattice},
};
use std::time::Duration;

/// Whether an agent takes up room.
#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Presence {
    Ghost,
    /// It is solid, and has no room to itself yet.
    Pending,
    /// It is solid, and has left the entry of its link for those behind it.
    InLink,
    Solid,
}

/// How an agent's corridor relates to the route that it was given.
#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Course {
    /// There is no route yet, so the corridor means nothing.
    Unplanned,
    AsPlanned,
    /// Altered to get round others.
    Altered,
    /// The last step was not the agent's own choice, so the corridor leads back and may be improved.
    Displaced,
}

/// Why an agent searches.
#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Purpose {
    /// It has no route, or one that is spoilt.
    Route,
    /// For a way round those that hold it up. The search is dropped if the agent gets on meanwhile.
    WayRound,
    /// For a better way than the one that it goes on walking.
    Shortcut,
}

/// Which motor moves an agent. Only the motors know what the numbers mean.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct MotorId(pub(crate) u8);

/// The search that an agent is waiting for.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct PendingSearch {
    ticket_number: u64,
    purpose: Purpose,
    /// If the search has begun and is paused: the steps that the agent has taken since.
    pushed: Option<Vec<Dir>>,
}

/// Two cache lines.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C, align(64))]
pub(crate) struct Agent {
    corridor: Corridor,
    assignment: Option<Box<Assignment>>,
    /// Where it stands, or will next. If it moves freely, the cell that it heads straight for.
    cell: Cell,
    course: Course,
    presence: Presence,
    motor: MotorId,
    outline: Outline,
    /// By its mass, or borrowed for the rest of its order from one that it has long waited for.
    right_of_way: RightOfWay,
    /// Of its mass, unless its traits give one.
    by_area: RightOfWay,
    footing: Footing,
    traits: Traits,
    profile: Profile,
    search: Option<Box<PendingSearch>>,
}

const _: () = assert!(size_of::<Agent>() <= 128);

impl Agent {
    pub(super) fn new(cell: Cell, traits: Traits) -> Self {
        Self {
            corridor: Corridor::default(),
            assignment: None,
            cell,
            course: Course::AsPlanned,
            presence: Presence::Ghost,
            motor: MotorId::default(),
            outline: Outline::default(),
            by_area: RightOfWay::ORDINARY,
            footing: Footing::OutOfRange,
            right_of_way: RightOfWay::of_mass(traits.mass().unwrap_or(1.0)),
            traits,
            profile: Profile::default(),
            search: None,
        }
    }

    #[inline]
    pub(crate) fn traits(&self) -> &Traits {
        &self.traits
    }

    pub(crate) fn set_traits(&mut self, traits: Traits) {
        let old_mass = self.mass();
        self.traits = traits;
        if self.mass() != old_mass {
            self.return_right_of_way();
        }
    }

    #[inline]
    pub(crate) fn mass(&self) -> f32 {
        self.traits.mass().unwrap_or(self.by_area.mass())
    }

    #[inline]
    pub(crate) fn right_of_way(&self) -> RightOfWay {
        self.right_of_way
    }

    pub(crate) fn borrow_right_of_way(&mut self, theirs: RightOfWay) {
        self.right_of_way = self.right_of_way.min(theirs);
    }

    fn return_right_of_way(&mut self) {
        self.right_of_way = RightOfWay::of_mass(self.mass());
    }

    #[inline]
    pub(crate) fn footing(&self) -> Footing {
        self.footing
    }

    pub(super) fn set_footing(&mut self, footing: Footing) {
        self.footing = footing;
    }

    pub(crate) fn holds_its_place(&self) -> bool {
        self.footing == Footing::Holding
    }

    #[inline]
    pub(crate) fn holds_against(&self, other: &Self) -> bool {
        self.holds_its_place() && self.footing.holds_against(self.right_of_way, other.right_of_way, other.mass())
    }

    /// Whether it is so much heavier that it does not make way for another.
    #[inline]
    pub(crate) fn outweighs(&self, other: &Self) -> bool {
        other.right_of_way.is_outweighed_by(self.mass())
    }

    #[inline]
    pub(crate) fn profile(&self) -> &Profile {
        &self.profile
    }

    pub(crate) fn refit(&mut self, motor: MotorId, outline: Outline, area: f32, profile: &Profile) {
        (self.motor, self.outline, self.by_area) = (motor, outline, RightOfWay::of_mass(area));
        self.return_right_of_way();
        self.set_profile(profile);
    }

    /// For one of the same size.
    pub(crate) fn set_profile(&mut self, profile: &Profile) {
        self.profile = profile.clone();
        if let Some(assignment) = &mut self.assignment {
            assignment.set_profile(profile);
        }
    }

    #[inline]
    pub(crate) fn extent(&self) -> Extent {
        self.profile.extent
    }

    #[inline]
    pub(crate) fn is_large(&self) -> bool {
        !self.extent().is_single()
    }

    #[inline]
    pub(crate) fn is_frozen(&self) -> bool {
        self.traits.is_frozen()
    }

    #[inline]
    pub(crate) fn presence(&self) -> Presence {
        self.presence
    }

    #[inline]
    pub(crate) fn is_solid(&self) -> bool {
        self.presence == Presence::Solid
    }

    #[inline]
    pub(crate) fn motor(&self) -> MotorId {
        self.motor
    }

    #[inline]
    pub(crate) fn girth(&self) -> Girth {
        self.outline.girth
    }

    #[inline]
    pub(crate) fn lines(&self) -> Lines {
        self.outline.lines
    }

    /// Whether it leaves the lines between cells' centres.
    #[inline]
    pub(crate) fn stops_anywhere(&self) -> bool {
        self.outline.lines == Lines::Any
    }

    #[inline]
    pub(crate) fn needs_reserved_goal(&self) -> bool {
        self.is_solid() && self.outline.room == Room::Own
    }

    pub(crate) fn set_presence(&mut self, presence: Presence) {
        self.presence = presence;
    }

    #[inline]
    pub(crate) fn makes_way_for(&self, other: &Self) -> bool {
        self.traits.body() == Body::Solid
            && self.is_friend_of(other)
            && !self.is_frozen()
            && !self.outweighs(other)
            && !self.holds_against(other)
    }

    /// Whether it makes way, and by a single step.
    #[inline]
    pub(crate) fn steps_aside_for(&self, other: &Self) -> bool {
        self.makes_way_for(other) && !self.is_large()
    }

    #[inline]
    pub(crate) fn is_friend_of(&self, other: &Self) -> bool {
        self.traits.allegiance().is_friendly_with(other.traits.allegiance())
    }

    /// The time that it takes over a cost.
    pub(crate) fn time_for(&self, cost: Cost) -> Duration {
        Duration::try_from_secs_f64(cost.steps() / f64::from(self.traits.speed())).unwrap_or(Duration::MAX)
    }

    #[inline]
    pub(crate) fn assignment(&self) -> Option<&Assignment> {
        self.assignment.as_deref()
    }

    pub(crate) fn assignment_mut(&mut self) -> Option<&mut Assignment> {
        self.assignment.as_deref_mut()
    }

    #[inline]
    pub(crate) fn has_order(&self) -> bool {
        self.assignment.is_some()
    }

    /// Whether it keeps pace with a formation.
    pub(crate) fn is_marching(&self) -> bool {
        self.march().is_some()
    }

    pub(crate) fn marches_with(&self, other: &Self) -> bool {
        self.is_marching() && self.march() == other.march()
    }

    fn march(&self) -> Option<MarchId> {
        self.assignment()?.march()
    }

    /// Takes on an order, or with `None` has none. The corridor and any search are void.
    /// Returns the old one.
    pub(crate) fn assign(&mut self, assignment: Option<Assignment>) -> Option<Box<Assignment>> {
        self.corridor = Corridor::default();
        self.course = if assignment.is_some() { Course::Unplanned } else { Course::AsPlanned };
        self.search = None;
        self.return_right_of_way();
        std::mem::replace(&mut self.assignment, assignment.map(Box::new))
    }

    #[inline]
    pub(crate) fn cell(&self) -> Cell {
        self.cell
    }

    #[inline]
    pub(crate) fn corridor(&self) -> &Corridor {
        &self.corridor
    }

    /// For changes that leave its start where it is.
    #[inline]
    pub(crate) fn corridor_mut(&mut self) -> &mut Corridor {
        &mut self.corridor
    }

    #[inline]
    pub(crate) fn course(&self) -> Course {
        self.course
    }

    pub(crate) fn set_course(&mut self, course: Course) {
        self.course = course;
    }

    #[inline]
    pub(crate) fn is_planned(&self) -> bool {
        self.course != Course::Unplanned
    }

    pub(crate) fn drop_corridor(&mut self) {
        self.corridor = Corridor::default();
        self.course = Course::Unplanned;
    }

    /// Puts it on another cell, with no corridor. The caller restarts or ends its order.
    pub(crate) fn jump_to(&mut self, cell: Cell) {
        self.cell = cell;
        self.drop_corridor();
    }

    pub(super) fn rest_on(&mut self, cell: Cell) {
        self.cell = cell;
        self.assign(None);
    }

    #[inline]
    pub(super) fn take_step(&mut self, ground: &Ground, dir: Dir) {
        let is_chosen = self.next_step(&ground.lattice).is_some_and(|(next, _)| next == dir);
        self.cell = self.corridor.follow(ground, self.cell, dir);
        if let Some(steps) = self.search.as_mut().and_then(|search| search.pushed.as_mut()) {
            steps.push(dir);
        }
        if !is_chosen && self.is_planned() {
            self.course = Course::Displaced;
        }
    }

    #[inline]
    pub(super) fn go_straight_on(&mut self, lattice: &Lattice, dir: Dir, weight: u8) {
        self.cell = lattice.step(self.cell, dir);
        self.corridor.reach(self.cell, lattice.length(dir) * weight.into());
    }

    pub(super) fn splice(&mut self, ground: &Ground, count: usize, backward: impl Iterator<Item = Dir>) {
        self.cell = self.corridor.splice(ground, self.cell, count, backward);
    }

    pub(super) fn pass_link(&mut self) {
        if let Some(exit) = self.corridor.next_link_exit() {
            self.corridor.pass_link();
            self.cell = exit;
            // A search that has begun knows nothing of this.
            self.search.take_if(|search| search.pushed.is_some());
        }
    }

    /// Whether it would take the corridor's next step if it could.
    #[inline]
    pub(crate) fn wants_to_walk(&self) -> bool {
        !self.corridor.is_empty() && self.is_planned() && !self.is_search_paused()
    }

    /// Whether it has nowhere to go.
    #[inline]
    pub(crate) fn is_at_rest(&self) -> bool {
        !self.has_order() && self.corridor.is_finished()
    }

    /// Whether its next move is through a link.
    #[inline]
    pub(crate) fn is_at_link(&self) -> bool {
        self.corridor.is_empty() && self.corridor.leads_to_link() && !self.is_search_paused()
    }

    #[inline]
    pub(crate) fn next_step(&self, lattice: &Lattice) -> Option<(Dir, Cell)> {
        self.corridor.next(lattice, self.cell).filter(|_| self.wants_to_walk())
    }

    /// Every step of this leg.
    #[inline]
    pub(crate) fn steps(&self, lattice: &Lattice) -> impl Iterator<Item = (Dir, Cell)> {
        self.corridor.steps(lattice, self.cell)
    }

    /// Whether its order forbids this cell.
    #[inline]
    pub(crate) fn avoids(&self, cell: Cell) -> bool {
        self.assignment().is_some_and(|assignment| assignment.query().avoids(cell))
    }

    /// Whether its route goes round this cell because of traffic.
    #[inline]
    pub(crate) fn shuns(&self, cell: Cell) -> bool {
        self.assignment().and_then(Assignment::shunned).is_some_and(|cells| cells.contains(&cell))
    }

    #[inline]
    pub(crate) fn search_purpose(&self) -> Option<Purpose> {
        self.search.as_ref().map(|search| search.purpose)
    }

    /// Whether it is waiting for a route that it cannot do without.
    #[inline]
    pub(crate) fn is_searching(&self) -> bool {
        self.search_purpose() == Some(Purpose::Route)
    }

    /// While such a search is paused it stands still, since the route will start where the search did, unless it has a
    /// guess.
    #[inline]
    pub(crate) fn is_search_paused(&self) -> bool {
        self.search.as_ref().is_some_and(|search| search.purpose == Purpose::Route && search.pushed.is_some())
            && !self.corridor.is_guess()
    }

    pub(super) fn await_search(&mut self, ticket_number: u64, purpose: Purpose) {
        self.search = Some(Box::new(PendingSearch { ticket_number, purpose, pushed: None }));
    }

    /// It has gained ground, so it needs no way round after all.
    #[inline]
    pub(crate) fn drop_search_for_way_round(&mut self) {
        if self.search.take_if(|search| search.purpose == Purpose::WayRound).is_some()
            && let Some(assignment) = &mut self.assignment
        {
            assignment.set_caution(Caution::Trusting);
        }
    }

    pub(super) fn awaits_search(&self, ticket_number: u64) -> bool {
        self.search.as_ref().is_some_and(|search| search.ticket_number == ticket_number)
    }

    pub(crate) fn note_search_paused(&mut self) {
        if let Some(search) = &mut self.search {
            search.pushed.get_or_insert_default();
        }
    }

    pub(crate) fn steps_since_search_began(&self) -> usize {
        self.search.as_ref().and_then(|search| search.pushed.as_ref()).map_or(0, Vec::len)
    }

    /// For when the route has been made to start on its present cell.
    pub(crate) fn forget_steps_since_search_began(&mut self) {
        self.search.iter_mut().for_each(|search| search.pushed = None);
    }

    /// Returns the steps that it has been pushed since the search began.
    pub(crate) fn end_search(&mut self) -> Vec<Dir> {
        self.search.take().and_then(|search| search.pushed).unwrap_or_default()
    }

    /// Starts to fetch its order and its next turns, which lie elsewhere in memory.
    #[inline(always)]
    pub(crate) fn prefetch_way(&self) {
        self.assignment().into_iter().for_each(prefetch);
        self.corridor.prefetch_turns();
    }
}
