//! Units that walk their routes, and solid ones that share the ground without overlapping.
//!
//! ```
//! use std::time::Duration;
//! use wayline::{Grid, Moves, PathQuery, Vec2, crowd::*};
//!
//! let grid = Grid::from_picture(".....\n##.##", Moves::Four)?;
//! let mut crowd = Crowd::new(&grid);
//! let solid = Traits::new(4.0).with_body(Body::Solid);
//! let left = crowd.add(Vec2::new(0.0, 1.0), solid)?;
//! let right = crowd.add(Vec2::new(4.0, 1.0), solid)?;
//! crowd.send(left, PathQuery::new((0, 1), (4, 1)));
//! crowd.send(right, PathQuery::new((4, 1), (0, 1)));
//! for _ in 0..300 {
//!     crowd.tick(&grid, Duration::from_secs(1) / 60);
//! }
//! assert_eq!(crowd.occupant((4, 1)), Some(left));
//! assert_eq!(crowd.occupant((0, 1)), Some(right));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Positions are along the [`Tiling`](crate::Tiling)'s axes: on a square grid, cell (x, y) is centred on (x, y).

mod doors;
mod floor;
mod guide;
mod homes;
mod inspection;
mod motion;
mod orders;
mod patience;
mod planning;
mod roster;
mod seating;
mod shortcut;
mod traffic;
mod traits;
mod walker;

#[doc(hidden)]
pub use planning::{PLANNING_BUDGET, PlanningStats, PlanningTask};
pub use roster::WalkerId;
pub use traits::{Body, Gait, Team, Traits};
pub use walker::{Activity, WalkerState};

use crate::{
    FixtureId, Grid, PathError, Profile, Reach, Revision, Route,
    space::{Cell, CellMap, Lattice},
};
use floor::Floor;
use glam::{UVec2, Vec2};
use inspection::Inspection;
use planning::Planning;
use roster::{Roster, Slot};
use std::{fmt, time::Duration};
use traffic::{Reservation, Scratch};
use walker::{Course, Motion, Seat, Walker};

/// Something that happened to a walker. Each order ends in one `Arrived` or `Failed`, unless it is replaced or halted.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Notice {
    /// It has a route for its order: the first, or a new one.
    Routed(Box<Route>),
    /// It reached the centre of this cell.
    Entered(UVec2),
    /// It stands before this closed door, and will go on when that is removed.
    AtDoor(FixtureId),
    /// It came out of a link.
    Linked {
        /// The link's id.
        link: FixtureId,
        /// The entry.
        from: UVec2,
        /// The exit.
        to: UVec2,
    },
    /// It carried out its order, and stands on this cell.
    Arrived(UVec2, Reach),
    /// It gave up its order.
    Failed(PathError),
}

/// Everything that walks on one grid. The same calls give the same positions on every run.
///
/// Every call that takes a grid must be given the one that the crowd was made for, edited or not. With another it
/// does nothing.
pub struct Crowd {
    lattice: Lattice,
    /// The grid as of the last tick.
    revision: Revision,
    walkers: Roster,
    floor: Floor,
    /// Where solid walkers rest, or have been promised that they may.
    homes: CellMap<Slot>,
    reservations: CellMap<Reservation>,
    /// Solid walkers that have no cell to themselves yet.
    unseated: Vec<Slot>,
    /// The walkers that have something to do. The others cost nothing.
    busy: Vec<Slot>,
    /// Those that may yet move in this tick.
    running: Vec<Slot>,
    /// Those of them that were on a centre when the round began.
    standing: Vec<Slot>,
    changed: Vec<(WalkerId, WalkerState)>,
    planning: Planning,
    inspection: Inspection,
    scratch: Scratch,
    clock: Clock,
    notices: Vec<(WalkerId, Notice)>,
}

#[derive(Clone, Copy, Default)]
struct Clock {
    now: Duration,
    /// The length of this tick, in seconds.
    delta: f64,
    tick: u64,
    /// Counts on from tick to tick, so it can serve as a stamp.
    round: u64,
    first_round: u64,
}

impl Crowd {
    /// An empty crowd for this grid.
    pub fn new(grid: &Grid) -> Self {
        Self {
            lattice: *grid.lattice(),
            revision: grid.revision(),
            walkers: Roster::default(),
            floor: Floor::new(grid.size()),
            homes: CellMap::default(),
            reservations: CellMap::default(),
            unseated: Vec::new(),
            busy: Vec::new(),
            running: Vec::new(),
            standing: Vec::new(),
            changed: Vec::new(),
            planning: Planning::default(),
            inspection: Inspection::default(),
            scratch: Scratch::default(),
            clock: Clock::default(),
            notices: Vec::new(),
        }
    }

    /// Whether this is the grid that the crowd was made for, rather than a copy or a replacement.
    pub fn is_for(&self, grid: &Grid) -> bool {
        self.revision.is_same_grid(grid.revision())
    }

    /// Adds a walker. If it is solid and its cell is taken, it walks to the nearest free one.
    pub fn add(&mut self, position: Vec2, traits: Traits) -> Result<WalkerId, PathError> {
        let cell = self.cell_under(position)?;
        let slot = self.walkers.insert(Walker::new(cell, traits, self.revision));
        self.put(slot, position, cell);
        Ok(self.walkers.id(slot))
    }

    /// Removes a walker and frees its cells. Its order ends without a notice.
    pub fn remove(&mut self, walker: WalkerId) {
        if let Some(slot) = self.walkers.find(walker) {
            self.unseat(slot);
            self.walkers.remove(slot);
        }
    }

    /// Moves a walker at once. It keeps its order, and plans again from there.
    pub fn teleport(&mut self, walker: WalkerId, position: Vec2) -> Result<(), PathError> {
        let Some(slot) = self.walkers.find(walker) else { return Ok(()) };
        let position = position - self.walkers[slot].profile.extent.shift();
        self.put(slot, position, self.cell_under(position)?);
        Ok(())
    }

    /// Changes how a walker sees the ground, and how large it is. It keeps its order, and plans again.
    pub fn set_profile(&mut self, grid: &Grid, walker: WalkerId, profile: &Profile) -> Result<(), PathError> {
        let Some(slot) = self.walkers.find(walker).filter(|&slot| self.walkers[slot].profile != *profile) else {
            return Ok(());
        };
        grid.view_for(profile)?;
        self.unseat(slot);
        let walker = &mut self.walkers[slot];
        let old = std::mem::replace(&mut walker.profile, profile.clone());
        if let Some(order) = &mut walker.order {
            (order.query.profile, order.place) = (profile.clone(), None);
        }
        let position = walker.position(&self.lattice) + old.extent.shift() - profile.extent.shift();
        let fallback = walker.cell;
        self.put(slot, position, self.cell_under(position).unwrap_or(fallback));
        Ok(())
    }

    /// Changes how a walker moves, from its next step or the rest of this one.
    pub fn set_traits(&mut self, walker: WalkerId, traits: Traits) {
        let Some(slot) = self.walkers.find(walker) else { return };
        let walker = &mut self.walkers[slot];
        let was = walker.set_traits(traits, self.clock.delta);
        match (was.body, traits.body) {
            (Body::Ghost, Body::Solid | Body::Firm) => self.put_down_here(slot),
            (Body::Solid | Body::Firm, Body::Ghost) => {
                self.unseat(slot);
                if self.walkers[slot].order.is_none() {
                    self.rest(slot);
                }
            }
            _ => {}
        }
        self.check_traits(slot);
    }

    /// Plans, steers and moves for one tick, on this thread.
    pub fn tick(&mut self, grid: &Grid, delta: Duration) {
        self.begin_tick(grid, delta);
        self.plan(grid, PLANNING_BUDGET, |tasks| tasks.into_iter().for_each(PlanningTask::run));
        while self.has_time_left() {
            self.steer(grid);
            self.advance();
        }
    }

    /// Starts a tick, for the plugin, which runs the parts of [`Crowd::tick`] itself: this, then [`Crowd::plan`], then
    /// [`Crowd::steer`] and [`Crowd::advance`] in turn while [`Crowd::has_time_left`].
    #[doc(hidden)]
    pub fn begin_tick(&mut self, grid: &Grid, delta: Duration) {
        if !self.is_for(grid) {
            return;
        }
        let Clock { now, tick, round, .. } = self.clock;
        let (now, delta) = (now.saturating_add(delta), delta.as_secs_f64());
        self.clock = Clock { now, delta, tick: tick + 1, round, first_round: round };
        self.lattice = *grid.lattice();
        let before = std::mem::replace(&mut self.revision, grid.revision());
        if before != self.revision {
            self.inspection.restart();
            self.turn_back_from_walls(grid, before);
        }
        self.reservations.retain(|_, reservation| reservation.until > now);
        self.seat_newcomers(grid);
        self.standing.clear();
        self.planning.walking = 0;
        self.busy.retain(|&slot| {
            let walker = &mut self.walkers[slot];
            let is_busy = walker.start_tick(&self.clock);
            self.standing.extend((is_busy && walker.is_standing()).then_some(slot));
            self.planning.walking += u64::from(is_busy && walker.course != Course::Unplanned);
            is_busy
        });
        self.walkers.recycle();
        self.running.clone_from(&self.busy);
        self.inspect_routes(grid);
    }

    /// Whether any walker may still move in this tick.
    #[doc(hidden)]
    pub fn has_time_left(&self) -> bool {
        !self.running.is_empty()
    }

    /// The walkers whose state may have changed by the end of the last [`Crowd::advance`]. Some may have been removed.
    #[doc(hidden)]
    pub fn changed(&self) -> &[(WalkerId, WalkerState)] {
        &self.changed
    }

    /// Hands over what has happened since the last call, in order. Notices pile up until they are taken.
    pub fn take_notices(&mut self) -> Vec<(WalkerId, Notice)> {
        std::mem::take(&mut self.notices)
    }

    /// Where a walker is and what it is doing, or `None` if it was removed.
    pub fn state(&self, walker: WalkerId) -> Option<WalkerState> {
        self.walkers.find(walker).map(|slot| self.walkers[slot].state(&self.lattice))
    }

    /// The cell that a walker is stepping to or standing on, then the turns and links that it means to take.
    pub fn way_ahead(&self, walker: WalkerId) -> impl Iterator<Item = UVec2> {
        let walker = self.walkers.find(walker).map(|slot| &self.walkers[slot]);
        let legs = walker
            .into_iter()
            .flat_map(|walker| [(walker.cell, &walker.guide)].into_iter().chain(walker.guide.later_legs()));
        legs.flat_map(|(start, guide)| std::iter::once(start).chain(guide.turns())).map(Cell::xy)
    }

    /// The solid walker that stands on a cell or is entering it, or else the one that is still leaving it.
    pub fn occupant(&self, cell: impl Into<UVec2>) -> Option<WalkerId> {
        let cell = self.lattice.cell(cell.into())?;
        self.floor.claimant(cell).or(self.floor.leaver(cell)).map(|slot| self.walkers.id(slot))
    }

    /// Every cell that has an occupant, with that walker. A cell may come twice.
    pub fn occupied(&self) -> impl Iterator<Item = (UVec2, WalkerId)> {
        let seated = self.walkers.iter().filter(|(_, walker)| walker.seat == Seat::Taken);
        seated.flat_map(move |(slot, walker)| {
            walker.cells(self.lattice.size).map(move |cell| (cell.xy(), self.walkers.id(slot)))
        })
    }

    fn cell_under(&self, position: Vec2) -> Result<Cell, PathError> {
        if !position.is_finite() {
            return Err(PathError::NonFinitePoint);
        }
        self.lattice.cell_at_axes(self.lattice.tiling.nearest_axes(position)).ok_or(PathError::StartOutside)
    }

    /// Sets a walker down at a point in `cell`.
    fn put(&mut self, slot: Slot, position: Vec2, cell: Cell) {
        self.unseat(slot);
        let walker = &mut self.walkers[slot];
        (walker.cell, walker.motion) = (cell, Motion::toward_centre(&self.lattice, position, vec![cell]));
        if walker.traits.body != Body::Ghost {
            walker.seat = Seat::Wanted;
            self.unseated.push(slot);
        }
        self.start_afresh(slot);
    }

    fn put_down_here(&mut self, slot: Slot) {
        let walker = &self.walkers[slot];
        let position = walker.position(&self.lattice);
        self.put(slot, position, self.cell_under(position).unwrap_or(walker.cell));
    }

    /// Lets a walker act, from this round on.
    fn wake(&mut self, slot: Slot) {
        let walker = &mut self.walkers[slot];
        if walker.enlist(self.clock.delta) {
            self.busy.push(slot);
        }
        if walker.join_round() {
            self.running.push(slot);
            self.standing.extend(walker.is_standing().then_some(slot));
        }
    }

    fn notify(&mut self, slot: Slot, notice: Notice) {
        self.notices.push((self.walkers.id(slot), notice));
    }
}

impl fmt::Debug for Crowd {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Crowd").field("busy", &self.busy.len()).finish_non_exhaustive()
    }
}
