//! One walker's state.

use super::{
    Body, Clock, Traits, guide::Guide, patience::Progress, planning::Ticket, roster::Slot, shortcut::Shortcut,
    traffic::Wait,
};
use crate::{
    FixtureId, PathQuery, Profile, Reach, Revision, Route,
    space::{Cell, Cost, Dir, Lattice},
};
use glam::{IVec2, UVec2, Vec2};

/// Progress along a step is a cost with this many bits after the point.
pub(super) const FINE_BITS: u32 = 16;

/// What a walker is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
#[non_exhaustive]
pub enum Activity {
    /// It has no order. It may still be finishing a step, or making way.
    #[default]
    Idle,
    /// It has an order, and no route yet.
    Planning,
    /// It is on its way.
    Walking,
    /// It is on its way, but held up by others, by a door or by a search for a new route.
    Waiting,
    /// It has an order, and a speed of zero.
    Paused,
}

/// A snapshot of a walker.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WalkerState {
    /// What it is doing.
    pub activity: Activity,
    /// Where its middle is, along the tiling's axes.
    pub position: Vec2,
    /// The cell whose centre is nearest.
    pub cell: UVec2,
    /// The direction of its latest step, along the axes and of any length. Zero before the first.
    pub heading: IVec2,
    /// The rest of its way, in cells of open ground.
    pub distance_left: f32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sense {
    /// Onward, behind a walker that is leaving the cell ahead.
    Following,
    /// Onward, and known to have the cell ahead to itself.
    Forward,
    /// Going back to where the step began.
    Back,
}

#[derive(Clone, Copy)]
pub(super) struct Step {
    pub(super) from: Cell,
    pub(super) to: Cell,
    pub(super) dir: Dir,
    pub(super) sense: Sense,
    /// While following, who was leaving `to` when the step began. Nobody else can be, since `to` is claimed.
    pub(super) leader: Slot,
    pub(super) cost: Cost,
    pub(super) done: u64,
}

impl Step {
    pub(super) fn length(&self) -> u64 {
        self.cost.0 << FINE_BITS
    }
}

/// A walk from any point to a cell's centre, which heeds no other walker.
#[derive(Clone)]
pub(super) struct Glide {
    pub(super) from: Vec2,
    /// The cells to pass, last first. Never empty.
    pub(super) way: Vec<Cell>,
    pub(super) done: u64,
    /// If so, it passes the cells along this line instead of over their centres.
    pub(super) shortcut: Option<Shortcut>,
}

impl Glide {
    /// The next point to reach, and what it costs from `from`.
    pub(super) fn leg(&self, lattice: &Lattice) -> (Vec2, u64) {
        let to = match (&self.way[..], &self.shortcut) {
            ([_, .., next], Some(shortcut)) => shortcut.line.beside(lattice.axes(*next)),
            (way, _) => way.last().map_or(self.from, |&cell| lattice.axes(cell).as_vec2()),
        };
        (to, self.cost_to(lattice, to))
    }

    fn cost_to(&self, lattice: &Lattice, to: Vec2) -> u64 {
        let step = Cost::STRAIGHT * self.shortcut.map_or(1, |shortcut| shortcut.pace.into());
        ((f64::from(lattice.tiling.span(to - self.from)) * (step.0 << FINE_BITS) as f64) as u64).max(1)
    }
}

#[derive(Clone)]
pub(super) enum Motion {
    Standing,
    Stepping(Step),
    Gliding(Box<Glide>),
}

impl Motion {
    pub(super) fn toward_centre(lattice: &Lattice, from: Vec2, way: Vec<Cell>) -> Self {
        // What rounding leaves over when a centre is taken to the world and back.
        const NEAR_ENOUGH: f32 = 1.0 / 1024.0;
        match way[..] {
            [cell] if from.abs_diff_eq(lattice.axes(cell).as_vec2(), NEAR_ENOUGH) => Self::Standing,
            _ => Self::Gliding(Box::new(Glide { from, way, done: 0, shortcut: None })),
        }
    }
}

/// Whether a walker holds cells on the floor.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Seat {
    None,
    Wanted,
    Taken,
}

/// How a walker's guide relates to the route that it was given.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Course {
    /// There is no route yet, so the guide means nothing.
    Unplanned,
    AsPlanned,
    /// Altered to get round others.
    Altered,
    /// The last step was not the walker's own choice, so the guide leads back and may be improved.
    Displaced,
}

/// Whether a search must go round the walkers that will not make way.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Caution {
    Trusting,
    Wary,
}

pub(super) struct Order {
    /// Its start is ignored.
    pub(super) query: PathQuery,
    /// The cell given to this walker instead of the goal, and whether that counts as the goal.
    pub(super) place: Option<(Cell, Reach)>,
    pub(super) reach: Reach,
    pub(super) caution: Caution,
    pub(super) fresh_starts: u8,
    /// A route to try before any search.
    pub(super) given: Option<Route>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Listing {
    Idle,
    Busy,
    Running,
}

/// The fields that every tick reads come first.
#[repr(C, align(64))]
pub(super) struct Walker {
    pub(super) motion: Motion,
    /// How much farther it may go in this tick.
    pub(super) allowance: u64,
    /// The last round in which it was moved.
    pub(super) advanced_in: u64,
    /// Where it stands, or will next.
    pub(super) cell: Cell,
    pub(super) seat: Seat,
    pub(super) course: Course,
    listing: Listing,
    pub(super) heading: Option<Dir>,
    /// Its activity when its state was last handed out; `None` if it has changed since in any case.
    pub(super) reported: Option<Activity>,
    pub(super) order: Option<Box<Order>>,
    pub(super) guide: Guide,
    pub(super) profile: Profile,
    pub(super) traits: Traits,
    pub(super) progress: Progress,
    /// The search that it is waiting for.
    pub(super) ticket: Option<Ticket>,
    /// The steps that it has been pushed since that search began, if the search is paused.
    pub(super) pushed_since_search: Option<Vec<Dir>>,
    pub(super) wait: Option<Wait>,
    /// The door that it has said it is waiting for.
    pub(super) door: Option<FixtureId>,
    /// How often it has waited since its last step.
    pub(super) waits: u32,
    /// How often since its last gain it has met a walker that it could not move.
    pub(super) refusals: u32,
    pub(super) home: Option<Cell>,
    /// The cell that it was last sent to. Walkers that share one may trade homes.
    pub(super) rally: Cell,
    /// The grid that the guide was last checked against.
    pub(super) inspected: Revision,
}

impl Walker {
    pub(super) fn new(cell: Cell, traits: Traits, inspected: Revision) -> Self {
        Self {
            motion: Motion::Standing,
            allowance: 0,
            advanced_in: 0,
            cell,
            seat: Seat::None,
            course: Course::AsPlanned,
            listing: Listing::Idle,
            heading: None,
            reported: None,
            traits,
            profile: Profile::default(),
            order: None,
            guide: Guide::default(),
            ticket: None,
            pushed_since_search: None,
            progress: Progress::default(),
            wait: None,
            door: None,
            waits: 0,
            refusals: 0,
            home: None,
            rally: cell,
            inspected,
        }
    }

    pub(super) fn retire(&mut self) {
        *self = Self { listing: self.listing, ..Self::new(self.cell, Traits::new(0.0), self.inspected) };
    }

    /// Returns the old traits. What is left of this tick is walked at the new speed.
    pub(super) fn set_traits(&mut self, traits: Traits, delta: f64) -> Traits {
        let before = self.stride(delta);
        let old = std::mem::replace(&mut self.traits, traits);
        let left = u128::from(self.allowance) * u128::from(self.stride(delta));
        self.allowance = left.checked_div(before.into()).unwrap_or(0) as u64;
        old
    }

    /// How far it goes in `delta` seconds. Rounding up keeps a whole number of ticks a cell whole.
    #[inline]
    fn stride(&self, delta: f64) -> u64 {
        let exact = f64::from(self.traits.speed) * delta * (Cost::STRAIGHT.0 << FINE_BITS) as f64;
        let whole = exact as i64;
        if self.traits.is_frozen() { 0 } else { whole as u64 + u64::from((whole as f64) < exact) }
    }

    /// Starts to fetch the fields that every tick reads, so that waits for several walkers overlap.
    #[inline(always)]
    pub(super) fn touch(&self) {
        std::hint::black_box((self.allowance, self.guide.cost, self.progress.fruitless_steps));
    }

    /// Returns whether it has anything to do.
    #[inline]
    pub(super) fn start_tick(&mut self, clock: &Clock) -> bool {
        let delta = clock.delta;
        if self.seat == Seat::Taken && self.traits.is_frozen() {
            self.progress.disturbed_at = clock.now;
        }
        let is_busy = self.is_under_way() || !self.is_at_rest();
        (self.listing, self.allowance) = (if is_busy { Listing::Running } else { Listing::Idle }, self.stride(delta));
        is_busy
    }

    /// Returns whether it was idle.
    pub(super) fn enlist(&mut self, delta: f64) -> bool {
        let was_idle = self.listing == Listing::Idle;
        if was_idle {
            (self.listing, self.allowance) = (Listing::Busy, self.stride(delta));
        }
        was_idle
    }

    /// Returns whether it was out of the running.
    pub(super) fn join_round(&mut self) -> bool {
        std::mem::replace(&mut self.listing, Listing::Running) != Listing::Running
    }

    pub(super) fn is_running(&self) -> bool {
        self.listing == Listing::Running
    }

    pub(super) fn leave_round(&mut self) {
        self.listing = Listing::Busy;
    }

    #[inline]
    pub(super) fn is_standing(&self) -> bool {
        matches!(self.motion, Motion::Standing)
    }

    /// A ghost that was set down off a centre stays there until it has a route.
    #[inline]
    pub(super) fn is_under_way(&self) -> bool {
        match &self.motion {
            Motion::Standing => false,
            Motion::Stepping(_) => true,
            Motion::Gliding(glide) => {
                glide.done > 0 || self.seat == Seat::Taken || (self.order.is_some() && self.course != Course::Unplanned)
            }
        }
    }

    #[inline]
    pub(super) fn step(&self) -> Option<&Step> {
        if let Motion::Stepping(step) = &self.motion { Some(step) } else { None }
    }

    /// Whether it would take the guide's next step if it could.
    #[inline]
    pub(super) fn wants_to_walk(&self) -> bool {
        !self.guide.is_empty() && self.course != Course::Unplanned && self.pushed_since_search.is_none()
    }

    /// Whether it has nowhere to go.
    #[inline]
    pub(super) fn is_at_rest(&self) -> bool {
        self.order.is_none() && self.guide.is_empty() && self.guide.onward.is_none()
    }

    /// Whether its next move is through a link.
    #[inline]
    pub(super) fn is_at_link(&self) -> bool {
        self.guide.is_empty() && self.guide.onward.is_some() && self.pushed_since_search.is_none()
    }

    /// The cells that it covers, at either end of any step that it is taking.
    pub(super) fn cells(&self, size: UVec2) -> impl Iterator<Item = Cell> + use<> {
        let (extent, ends) = (self.profile.extent, self.step().map(|step| [step.from, step.to]));
        let ends = ends.unwrap_or([self.cell; 2]).into_iter().take(1 + usize::from(ends.is_some()));
        ends.flat_map(move |cell| extent.cells(cell, size))
    }

    pub(super) fn shortcut(&self) -> Option<&Shortcut> {
        if let Motion::Gliding(glide) = &self.motion { glide.shortcut.as_ref() } else { None }
    }

    #[inline]
    pub(super) fn is_large(&self) -> bool {
        !self.profile.extent.is_single()
    }

    #[inline]
    pub(super) fn stop_waiting(&mut self) {
        (self.wait, self.door, self.waits) = (None, None, 0);
        if let Some(onward) = &mut self.guide.onward {
            onward.waited = 0;
        }
    }

    #[inline]
    pub(super) fn next_step(&self, lattice: &Lattice) -> Option<(Dir, Cell)> {
        self.guide.next(lattice, self.cell).filter(|_| self.wants_to_walk())
    }

    #[inline]
    pub(super) fn makes_way_for(&self, other: &Self) -> bool {
        self.traits.body == Body::Solid
            && self.traits.team == other.traits.team
            && !self.traits.is_frozen()
            && !self.is_large()
    }

    /// Whether it is going nowhere, and cannot be pushed.
    pub(super) fn is_unyielding_to(&self, other: &Self) -> bool {
        self.traits.is_frozen() || (self.is_standing() && !self.makes_way_for(other))
    }

    /// Of its own cell, which is not the middle of a walker of even size.
    #[inline(always)]
    pub(super) fn position(&self, lattice: &Lattice) -> Vec2 {
        match &self.motion {
            Motion::Standing => lattice.axes(self.cell).as_vec2(),
            Motion::Stepping(step) => {
                let share = step.done as i64 as f32 / step.length() as i64 as f32;
                lattice.axes(step.from).as_vec2() + step.dir.offset().as_vec2() * share
            }
            Motion::Gliding(glide) => {
                let (to, length) = glide.leg(lattice);
                glide.from + (to - glide.from) * (glide.done as f32 / length as f32)
            }
        }
    }

    #[inline]
    pub(super) fn activity(&self) -> Activity {
        match self.course {
            _ if self.order.is_none() => Activity::Idle,
            Course::Unplanned => Activity::Planning,
            _ if self.traits.is_frozen() => Activity::Paused,
            _ if !self.is_standing() => Activity::Walking,
            _ if self.wait.is_some() || self.door.is_some() => Activity::Waiting,
            _ if self.wants_to_walk() || self.is_at_link() => Activity::Walking,
            _ => Activity::Waiting,
        }
    }

    #[inline(always)]
    pub(super) fn state(&self, lattice: &Lattice) -> WalkerState {
        let position = self.position(lattice);
        let (cell, to_go) = match &self.motion {
            Motion::Standing => (self.cell, 0),
            Motion::Stepping(step) => (
                if step.done * 2 < step.length() { step.from } else { step.to },
                if step.sense == Sense::Back { step.done } else { step.length() - step.done },
            ),
            Motion::Gliding(glide) => (
                lattice.cell_at_axes(lattice.tiling.nearest_axes(position)).unwrap_or(self.cell),
                match glide.shortcut {
                    Some(_) => glide.cost_to(lattice, lattice.axes(self.cell).as_vec2()).saturating_sub(glide.done),
                    None if self.is_under_way() => glide.leg(lattice).1 - glide.done,
                    None => 0,
                },
            ),
        };
        let distance_left = (self.guide.whole_cost().0 + (to_go >> FINE_BITS)) as i64 as f32 / Cost::STRAIGHT.0 as f32;
        WalkerState {
            activity: self.activity(),
            position: position + self.profile.extent.shift(),
            cell: cell.xy(),
            heading: match self.shortcut() {
                Some(shortcut) => shortcut.line.offset,
                None => self.heading.map_or(IVec2::ZERO, Dir::offset),
            },
            distance_left,
        }
    }
}
