//! A crowd under watch: no overlap, no jump, no step into a wall, and no second outcome.

use std::{collections::BTreeMap, time::Duration};
use wayline::{crowd::*, *};

pub const TICK: Duration = Duration::from_micros(15_625);
pub const SPEED: f32 = 16.0;
pub const BLOCKED: Option<Result<Reach, PathError>> = Some(Err(PathError::Blocked));
pub const ARRIVED: Option<Result<Reach, PathError>> = Some(Ok(Reach::Goal));

pub fn solid() -> Traits {
    Traits::new(SPEED).with_body(Body::Solid)
}

pub struct Watched {
    pub position: Vec2,
    pub cell: UVec2,
    /// A wall built here may be backed into, if the way on closes too.
    pub last_centre: UVec2,
    pub top_speed: f32,
    /// Solid, and has been on a centre since it was set down.
    pub is_settled: bool,
    pub is_solid: bool,
    pub outcome: Option<Result<Reach, PathError>>,
    pub has_order: bool,
    pub routes: usize,
    pub profile: Profile,
    /// It came through a link in this tick.
    pub has_hopped: bool,
}

pub struct Scene {
    pub grid: Grid,
    pub crowd: Crowd,
    pub walkers: BTreeMap<WalkerId, Watched>,
    pub ticks: u32,
    /// Of doors and links.
    pub other_notices: Vec<Notice>,
}

impl Scene {
    pub fn new(grid: Grid) -> Self {
        Self { crowd: Crowd::new(&grid), grid, walkers: BTreeMap::new(), ticks: 0, other_notices: Vec::new() }
    }

    pub fn picture(picture: &str) -> Self {
        Self::new(Grid::from_picture(picture, Moves::Four).unwrap())
    }

    pub fn open(width: u32, height: u32) -> Self {
        Self::new(Grid::from_fn(UVec2::new(width, height), Moves::Four, |_| Terrain::OPEN).unwrap())
    }

    pub fn eight_way(width: u32, height: u32) -> Self {
        Self::new(Grid::from_fn(UVec2::new(width, height), Moves::Eight, |_| Terrain::OPEN).unwrap())
    }

    pub fn block(&mut self, corner: (u32, u32), (width, height): (u32, u32), traits: Traits) -> Vec<WalkerId> {
        (0..width * height).map(|at| self.add((corner.0 + at % width, corner.1 + at / width), traits)).collect()
    }

    pub fn remove(&mut self, walker: WalkerId) {
        self.crowd.remove(walker);
        self.walkers.remove(&walker);
    }

    pub fn give(&mut self, walker: WalkerId, order: Order) {
        self.watched(walker).has_order = true;
        self.watched(walker).outcome = None;
        self.crowd.order(walker, order);
    }

    pub fn centre(&self, cell: impl Into<UVec2>) -> Vec2 {
        self.grid.tiling().to_axes(cell.into()).as_vec2()
    }

    pub fn add(&mut self, cell: impl Into<UVec2>, traits: Traits) -> WalkerId {
        let cell = cell.into();
        let position = self.centre(cell);
        let (walker, is_solid) = (self.crowd.add(position, traits).unwrap(), traits.with_body(Body::Ghost) != traits);
        let watched = Watched {
            position,
            cell,
            last_centre: cell,
            top_speed: SPEED,
            is_settled: false,
            is_solid,
            outcome: None,
            has_order: false,
            routes: 0,
            profile: Profile::default(),
            has_hopped: false,
        };
        self.walkers.insert(walker, watched);
        walker
    }

    pub fn watched(&mut self, walker: WalkerId) -> &mut Watched {
        self.walkers.get_mut(&walker).unwrap()
    }

    pub fn set_profile(&mut self, walker: WalkerId, profile: &Profile) {
        if self.walkers[&walker].profile != *profile
            && self.crowd.set_steering(&self.grid, walker, profile, None).is_ok()
        {
            let (cell, watched) = (self.crowd.state(walker).unwrap().cell, self.watched(walker));
            (watched.profile, watched.is_settled, watched.cell) = (profile.clone(), false, cell);
        }
    }

    /// Whether any cell under a walker on `cell` is a wall to it.
    fn is_wall(&self, profile: &Profile, cell: UVec2) -> bool {
        MoveRange::new(&self.grid, &PathQuery::from_cell(cell).with_profile(profile), 0.0).is_err()
    }

    pub fn send(&mut self, walker: WalkerId, goal: impl Into<UVec2>) {
        self.order(&[walker], PathQuery::new((0, 0), goal));
    }

    pub fn order(&mut self, walkers: &[WalkerId], query: PathQuery) {
        walkers
            .iter()
            .for_each(|&walker| (self.watched(walker).has_order, self.watched(walker).outcome) = (true, None));
        match walkers {
            &[walker] => self.crowd.send(walker, query),
            group => self.crowd.order_group(group.iter().copied(), Order::go(query)),
        }
    }

    pub fn walk(&mut self, from: impl Into<UVec2>, to: impl Into<UVec2>) -> WalkerId {
        let walker = self.add(from, solid());
        self.send(walker, to);
        walker
    }

    pub fn cell(&self, walker: WalkerId) -> (u32, u32) {
        self.crowd.state(walker).unwrap().cell.into()
    }

    pub fn outcome(&self, walker: WalkerId) -> Option<Result<Reach, PathError>> {
        self.walkers[&walker].outcome.clone()
    }

    fn span(&self, offset: Vec2) -> f32 {
        (offset.length_squared() + if self.grid.tiling().is_hex() { offset.x * offset.y } else { 0.0 }).sqrt()
    }

    pub fn read_notices(&mut self) {
        for (walker, notice) in self.crowd.take_notices() {
            let Some(watched) = self.walkers.get_mut(&walker) else { continue };
            watched.outcome = Some(match notice {
                Notice::Arrived(_, reach) => Ok(reach),
                Notice::Failed(error) => Err(error),
                Notice::Routed(_) => {
                    watched.routes += 1;
                    continue;
                }
                Notice::Entered(cell) => {
                    watched.last_centre = cell;
                    continue;
                }
                Notice::RouteEnded => continue,
                other => {
                    watched.has_hopped |= matches!(other, Notice::Linked { .. });
                    self.other_notices.push(other);
                    continue;
                }
            });
            assert!(std::mem::take(&mut watched.has_order), "an outcome without an order");
        }
    }

    /// A tick, round by round, since a fast walker can glide to a centre and leave it again with no notice.
    fn run_phases(&mut self) {
        self.crowd.begin_tick(&self.grid, TICK);
        let budget = self.crowd.planning_budget(PLANNING_BUDGET, PEAK_PLANNING_BUDGET);
        self.crowd.plan(&self.grid, budget);
        while self.crowd.has_time_left() {
            self.crowd.decide(&self.grid);
            self.crowd.advance(&self.grid);
            for (walker, state) in self.crowd.changed() {
                let is_on_centre = state.position == self.centre(state.cell);
                if let Some(watched) = self.walkers.get_mut(walker).filter(|_| is_on_centre) {
                    watched.last_centre = state.cell;
                }
            }
        }
    }

    /// Returns whether anything moved.
    pub fn tick(&mut self) -> bool {
        self.run_phases();
        self.ticks += 1;
        self.read_notices();
        let (mut moved, mut solids) = (false, Vec::<(Vec2, f32)>::new());
        for walker in self.walkers.keys().copied().collect::<Vec<_>>() {
            let (state, before) = (self.crowd.state(walker).unwrap(), &self.walkers[&walker]);
            let (from, to) = (before.position, state.position);
            let stride = before.top_speed * TICK.as_secs_f32() + 2e-3;
            assert!(before.has_hopped || self.span(to - from) <= stride, "a jump from {from} to {to}");
            let size = f32::from(before.profile.size());
            let is_on_centre = to == self.centre(state.cell) + (size + 1.0) % 2.0 / 2.0;
            let margins = [(1.0 - size) / 2.0, (size - 1.0) / 2.0]
                .map(|margin| self.grid.tiling().from_axes((to + margin).as_ivec2()));
            let holds = |corner: IVec2| self.crowd.occupant(corner.as_uvec2()) == Some(walker);
            let is_on_own_centre = is_on_centre && margins.into_iter().all(holds);
            let is_wall = |cell| self.is_wall(&before.profile, cell);
            assert!(
                [before.cell, before.last_centre].contains(&state.cell) || !is_wall(state.cell) || is_wall(before.cell),
                "{state:?} entered a wall"
            );
            let is_in_link = self.crowd.link_passage(&self.grid, walker).is_some();
            let watched = self.watched(walker);
            if is_on_centre {
                watched.last_centre = state.cell;
            }
            // One that gives up in a link is set down on the entry as a newcomer.
            watched.is_settled = watched.is_solid && !is_in_link && (watched.is_settled || is_on_own_centre);
            (watched.position, watched.cell, watched.has_hopped) = (to, state.cell, false);
            moved |= from != to;
            if watched.is_settled {
                let near = solids.iter().find(|&&(other, other_size)| {
                    // Between the nearest of the cells that each covers.
                    let spread = Vec2::splat((size + other_size) / 2.0 - 1.0);
                    self.span(other - to - (other - to).clamp(-spread, spread)) < 0.7
                });
                assert!(near.is_none(), "an overlap at {to} and {near:?} on tick {}", self.ticks);
                solids.push((to, size));
            }
        }
        moved
    }

    /// Ticks until every order has an outcome and nothing has moved for a second. Returns the tick of the last move.
    pub fn settle(&mut self, most_ticks: u32) -> u32 {
        let (deadline, mut last_move) = (self.ticks + most_ticks, self.ticks);
        while self.ticks < last_move + 64 || self.walkers.values().any(|watched| watched.has_order) {
            last_move = if self.tick() { self.ticks } else { last_move };
            let open = self
                .walkers
                .iter()
                .filter(|&(&id, _)| self.crowd.way_ahead(id).count() > 1 || self.walkers[&id].has_order);
            assert!(
                self.ticks < deadline + 64,
                "not at rest: {:?}",
                open.map(|(&id, _)| self.crowd.state(id)).collect::<Vec<_>>()
            );
        }
        last_move
    }

    /// Sends a solid walker on each trip, and checks that all end on their goals.
    pub fn complete(&mut self, trips: impl IntoIterator<Item = ((u32, u32), (u32, u32))>, most_ticks: u32) -> u32 {
        let walkers: Vec<_> = trips.into_iter().map(|(from, to)| (self.walk(from, to), to)).collect();
        let ticks = self.settle(most_ticks);
        for (walker, goal) in walkers {
            assert_eq!((self.outcome(walker), self.cell(walker)), (Some(Ok(Reach::Goal)), goal));
        }
        ticks
    }
}
