//! Runs round bodies, and checks on every tick what must always hold. Its geometry shares nothing with the crate's.

use std::{collections::BTreeMap, time::Duration};
use wayline::{crowd::*, *};

pub const RATE: u32 = 64;
pub const SPEED: f32 = 4.0;
pub const RADIUS: f32 = 0.35;

pub struct Watched {
    /// `None` on cells.
    pub radius: Option<f32>,
    pub turn_rate: Option<f32>,
    pub is_solid: bool,
    /// Whether it has been clear of others, and of walls, since it was set down or the ground changed.
    pub was_apart: bool,
    pub was_off_walls: bool,
    pub has_order: bool,
    pub notices: Vec<Notice>,
}

pub struct Yard {
    pub grid: Grid,
    pub crowd: Crowd,
    pub walkers: BTreeMap<WalkerId, Watched>,
    pub tick_length: Duration,
    pub ticks: u32,
    /// If there is one, it gives walkers random masses and turn rates.
    pub variety: Option<fastrand::Rng>,
}

pub fn solid() -> Traits {
    Traits::new(SPEED).with_body(Body::Solid)
}

pub fn open(width: u32, height: u32) -> Grid {
    Grid::from_fn(UVec2::new(width, height), Moves::Eight, |_| Terrain::OPEN).unwrap()
}

/// An open map of 30 by 14, with a wall at x = 15 that has these gaps.
pub fn divided(gaps: &[u32]) -> Grid {
    let terrain = |cell: UVec2| if cell.x == 15 && !gaps.contains(&cell.y) { Terrain::WALL } else { Terrain::OPEN };
    Grid::from_fn(UVec2::new(30, 14), Moves::Eight, terrain).unwrap()
}

impl Yard {
    pub fn new(grid: Grid) -> Self {
        Self {
            crowd: Crowd::new(&grid),
            grid,
            walkers: BTreeMap::new(),
            tick_length: Duration::from_secs(1) / RATE,
            ticks: 0,
            variety: None,
        }
    }

    pub fn add_on_cells(&mut self, at: impl Into<Vec2>, traits: Traits) -> WalkerId {
        let varied = self.vary(traits);
        let walker = self.crowd.add(at.into(), varied).unwrap();
        let is_solid = traits.with_body(Body::Ghost) != traits;
        let watched = Watched {
            radius: None,
            turn_rate: None,
            is_solid,
            was_apart: false,
            was_off_walls: false,
            has_order: false,
            notices: vec![],
        };
        self.walkers.insert(walker, watched);
        walker
    }

    pub fn add_with(&mut self, at: impl Into<Vec2>, radius: f32, traits: Traits) -> WalkerId {
        let walker = self.add_on_cells(at, traits);
        self.set_radius(walker, Some(radius));
        walker
    }

    pub fn add(&mut self, at: impl Into<Vec2>) -> WalkerId {
        self.add_with(at, RADIUS, solid())
    }

    pub fn set_radius(&mut self, walker: WalkerId, radius: Option<f32>) {
        self.set_steering(walker, radius.map(Steering::new));
        self.watched(walker).radius = radius;
        self.set_down(walker);
    }

    pub fn vary(&mut self, traits: Traits) -> Traits {
        let mass = self.variety.as_mut().and_then(|rng| rng.choice([0.01, 1.0, 1.0, 1.5, 10.0, 50.0, 1e6]));
        mass.map_or(traits, |mass| traits.with_mass(mass))
    }

    pub fn set_steering(&mut self, walker: WalkerId, steering: Option<Steering>) {
        let turn_rate = self
            .variety
            .as_mut()
            .and_then(|rng| rng.choice([None, None, Some(0.8), Some(2.0), Some(6.0), Some(900.0)])?);
        let steering = steering.map(|steering| turn_rate.into_iter().fold(steering, Steering::with_turn_rate));
        self.crowd.set_steering(&self.grid, walker, &Profile::default(), steering).unwrap();
        self.watched(walker).turn_rate = steering.and(turn_rate);
    }

    /// A hull turns at its rate, and moves the way that it points unless it is thrown.
    fn check_hull(&self, walker: WalkerId, before: WalkerState, had_blows: bool) {
        let Some(turn_rate) = self.walkers[&walker].turn_rate.filter(|_| before.heading != IVec2::ZERO) else { return };
        let now = self.state(walker);
        let [was, is] = [before, now].map(|state| self.in_plane(state.heading.as_vec2()).normalize());
        assert!(
            was.angle_to(is).abs() <= turn_rate * self.tick_length.as_secs_f32() * 1.01 + 1e-3,
            "{walker:?} spins on tick {}",
            self.ticks
        );
        let velocity = self.in_plane(now.velocity);
        let skid = velocity.distance(is * velocity.dot(is).max(0.0));
        assert!(
            had_blows || skid <= 0.11 * velocity.length() || velocity.length() < 0.01,
            "{walker:?} skids at {velocity} on tick {}",
            self.ticks
        );
    }

    fn has_blows(&self) -> bool {
        self.walkers.keys().any(|&walker| self.crowd.blow(walker) != Some(Vec2::ZERO))
    }

    pub fn set_down(&mut self, walker: WalkerId) {
        let watched = self.watched(walker);
        (watched.was_apart, watched.was_off_walls) = (false, false);
    }

    pub fn watched(&mut self, walker: WalkerId) -> &mut Watched {
        self.walkers.get_mut(&walker).unwrap()
    }

    pub fn order_to(&self, point: impl Into<Vec2>) -> Order {
        let (point, tiling) = (point.into(), self.grid.tiling());
        Order::go(PathQuery::toward((0, 0), tiling.from_axes(tiling.nearest_axes(point)))).ending_at(point)
    }

    pub fn order(&mut self, walker: WalkerId, order: Order) {
        self.crowd.order(walker, order);
        self.watched(walker).has_order = true;
    }

    pub fn send(&mut self, walker: WalkerId, point: impl Into<Vec2>) {
        self.order(walker, self.order_to(point));
    }

    pub fn state(&self, walker: WalkerId) -> WalkerState {
        self.crowd.state(walker).unwrap()
    }

    pub fn at(&self, walker: WalkerId) -> Vec2 {
        self.state(walker).position
    }

    pub fn outcomes(&self, walker: WalkerId) -> Vec<Result<Reach, PathError>> {
        let outcome = |notice: &Notice| match notice {
            Notice::Arrived(_, reach) => Some(Ok(*reach)),
            Notice::Failed(error) => Some(Err(error.clone())),
            _ => None,
        };
        self.walkers[&walker].notices.iter().filter_map(outcome).collect()
    }

    #[track_caller]
    pub fn assert_arrived(&self, walker: WalkerId, point: impl Into<Vec2>) {
        let (at, point) = (self.at(walker), point.into());
        assert!(
            self.outcomes(walker) == [Ok(Reach::Goal)] && at.distance(point) < 0.11,
            "{:?} at {at}, not {point}",
            self.outcomes(walker)
        );
    }

    fn in_plane(&self, axes: Vec2) -> Vec2 {
        if self.grid.tiling().is_hex() { Vec2::new(axes.x + axes.y / 2.0, axes.y * 0.75_f32.sqrt()) } else { axes }
    }

    /// From a point to the nearest wall, or zero inside one.
    pub fn wall_distance(&self, axes: Vec2) -> f32 {
        let tiling = self.grid.tiling();
        let (sides, reach) = if tiling.is_hex() { (6, 1.0 / 3.0_f32.sqrt()) } else { (4, 0.5_f32.sqrt()) };
        let corner = |at: u32| Vec2::from_angle((at as f32 + 0.5) * std::f32::consts::TAU / sides as f32) * reach;
        let own = tiling.nearest_axes(axes);
        let is_wall =
            |tile: &IVec2| self.grid.get(tiling.from_axes(*tile).as_uvec2()).is_none_or(|terrain| terrain.is_wall());
        let distance = |tile: IVec2| {
            let point = self.in_plane(axes - tile.as_vec2());
            let to_side = |at| {
                let (from, along) = (corner(at), corner(at + 1) - corner(at));
                point.distance(from + along * ((point - from).dot(along) / along.length_squared()).clamp(0.0, 1.0))
            };
            if tile == own { 0.0 } else { (0..sides).map(to_side).fold(f32::MAX, f32::min) }
        };
        (0..25).map(|at| own + IVec2::new(at % 5 - 2, at / 5 - 2)).filter(is_wall).map(distance).fold(1.5, f32::min)
    }

    /// Returns whether anyone moved.
    pub fn tick(&mut self) -> bool {
        let before: Vec<WalkerState> = self.walkers.keys().map(|&walker| self.state(walker)).collect();
        let had_blows = self.variety.is_some() && self.has_blows();
        self.crowd.tick(&self.grid, self.tick_length);
        self.ticks += 1;
        for (walker, notice) in self.crowd.take_notices() {
            let Some(watched) = self.walkers.get_mut(&walker) else { continue };
            if matches!(notice, Notice::Arrived(..) | Notice::Failed(_)) {
                assert!(std::mem::take(&mut watched.has_order), "{walker:?} had no order to end in {notice:?}");
            }
            watched.notices.push(notice);
        }
        let now: Vec<(WalkerId, Vec2)> = self.walkers.keys().map(|&walker| (walker, self.at(walker))).collect();
        self.check_overlaps(&now);
        now.iter().zip(&before).for_each(|(&(walker, _), &before)| self.check_hull(walker, before, had_blows));
        for &(walker, at) in &now {
            assert!(at.is_finite());
            let Some(radius) = self.walkers[&walker].radius else { continue };
            let is_off = self.wall_distance(at) > radius * 0.99;
            let was_off = std::mem::replace(&mut self.watched(walker).was_off_walls, is_off);
            assert!(is_off || !was_off, "{walker:?} is in a wall at {at} on tick {}", self.ticks);
        }
        now.iter()
            .zip(before)
            .any(|(&(walker, at), before)| at != before.position || self.state(walker).heading != before.heading)
    }

    /// A newcomer may overlap others until it has found room, and holds a cell. So may one that has been in a link.
    fn check_overlaps(&mut self, now: &[(WalkerId, Vec2)]) {
        for (cell, walker) in self.crowd.occupied().collect::<Vec<_>>() {
            let is_on_centre = self.at(walker) == self.grid.tiling().to_axes(cell).as_vec2();
            let watched = self.watched(walker);
            watched.was_apart |= watched.radius.is_some() || is_on_centre;
        }
        for &(walker, _) in now {
            if self.crowd.link_passage(&self.grid, walker).is_some() {
                self.watched(walker).was_apart = false;
            }
        }
        let takes_room = |walker: &WalkerId| self.walkers[walker].is_solid && self.walkers[walker].was_apart;
        let placed: Vec<_> = now.iter().filter(|(walker, _)| takes_room(walker)).collect();
        for (at, &&(first, here)) in placed.iter().enumerate() {
            for &&(second, there) in &placed[..at] {
                let radii = [first, second].map(|walker| self.walkers[&walker].radius);
                let reach: f32 = radii.iter().map(|radius| radius.unwrap_or(WALKER_RADIUS)).sum();
                let is_apart = radii == [None; 2] || self.in_plane(here - there).length() >= reach * 0.98;
                assert!(is_apart, "{first:?} at {here} overlaps {second:?} at {there} on tick {}", self.ticks);
            }
        }
    }

    pub fn run(&mut self, seconds: u32) {
        (0..seconds * RATE).for_each(|_| _ = self.tick());
    }

    /// Runs until every order has ended and nobody has moved for three seconds. Returns the seconds until then.
    #[track_caller]
    pub fn settle(&mut self, seconds: u32) -> f32 {
        let (began, mut last_busy) = (self.ticks, self.ticks);
        let elapsed = |ticks: u32, yard: &Self| (yard.tick_length * ticks).as_secs_f32();
        while elapsed(self.ticks - last_busy, self) < 3.0 {
            if self.tick() || self.walkers.values().any(|watched| watched.has_order) {
                last_busy = self.ticks;
            }
            let restless = self.walkers.iter().map(|(&walker, watched)| (walker, watched.radius, self.state(walker)));
            let restless =
                restless.filter(|(.., state)| state.activity != Activity::Idle || state.velocity != Vec2::ZERO);
            assert!(
                elapsed(last_busy - began, self) <= seconds as f32,
                "never at rest: {:?}",
                restless.collect::<Vec<_>>()
            );
        }
        elapsed(last_busy - began, self)
    }

    /// Sends a body on each trip, and sees that all come to rest on their goals in time.
    #[track_caller]
    pub fn complete(&mut self, trips: impl IntoIterator<Item = (Vec2, Vec2)>, seconds: u32) {
        let sent: Vec<(WalkerId, Vec2)> = trips.into_iter().map(|(start, goal)| (self.add(start), goal)).collect();
        sent.iter().for_each(|&(walker, goal)| self.send(walker, goal));
        self.settle(seconds);
        sent.iter().for_each(|&(walker, goal)| self.assert_arrived(walker, goal));
    }
}
