//! Round bodies that move freely, judged only by where they are after each tick.

pub mod scenes;

use crate::{
    Result,
    maps::Map,
    report::{figure, print_table, progress, timed},
};
use scenes::{ACCELERATION, Scene};
use std::{path::Path, time::Duration};
use wayline::{Grid, PathQuery, Pathfinder, Profile, Vec2, crowd::*};

pub const TICK: Duration = Duration::from_micros(15_625);
/// This near to its goal, a body is there.
const THERE: f32 = 0.25;
/// A scene may last so many times as long as its longest lone trip, and so many seconds more.
const TIME_LIMIT: (f64, f64) = (8.0, 20.0);
/// The multitude is timed for so many ticks, once all have routes.
const TIMED_TICKS: u32 = 128;
const WARM_UP_TICKS: u32 = 128;

pub trait Simulation {
    fn tick(&mut self);
    /// In the scene's order.
    fn positions(&self) -> Vec<Vec2>;
}

pub struct Method {
    pub name: &'static str,
    pub start: fn(&Scene) -> Result<Box<dyn Simulation>>,
}

struct Wayline {
    grid: Grid,
    crowd: Crowd,
    walkers: Vec<WalkerId>,
}

fn start_wayline(scene: &Scene) -> Result<Box<dyn Simulation>> {
    let mut grid = scene.grid.clone();
    grid.optimize();
    let mut crowd = Crowd::new(&grid);
    let mut walkers = Vec::new();
    for traveller in &scene.travellers {
        let walker = crowd.add(traveller.start, Traits::new(traveller.speed).with_body(Body::Solid))?;
        let steering = Steering::new(traveller.radius).with_acceleration(ACCELERATION);
        crowd.set_steering(&grid, walker, &Profile::default(), Some(steering))?;
        crowd.order(
            walker,
            Order::go(PathQuery::new((0, 0), traveller.goal.round().as_uvec2())).ending_at(traveller.goal),
        );
        walkers.push(walker);
    }
    Ok(Box::new(Wayline { grid, crowd, walkers }))
}

impl Simulation for Wayline {
    fn tick(&mut self) {
        self.crowd.tick(&self.grid, TICK);
        self.crowd.take_notices();
    }

    fn positions(&self) -> Vec<Vec2> {
        self.walkers.iter().filter_map(|&walker| self.crowd.state(walker)).map(|state| state.position).collect()
    }
}

/// As a share of the two radii together.
fn deepest_overlap(scene: &Scene, positions: &[Vec2]) -> f32 {
    let mut bodies: Vec<(Vec2, f32)> =
        positions.iter().zip(&scene.travellers).map(|(&at, own)| (at, own.radius)).collect();
    bodies.sort_by(|a, b| a.0.x.total_cmp(&b.0.x));
    let widest = bodies.iter().map(|body| 2.0 * body.1).fold(0.0, f32::max);
    let overlaps = bodies.iter().enumerate().flat_map(|(number, &(at, radius))| {
        let near = bodies[number + 1..].iter().take_while(move |other| other.0.x - at.x < widest);
        near.map(move |other| 1.0 - at.distance(other.0) / (radius + other.1))
    });
    overlaps.fold(0.0, f32::max)
}

/// How many end on their goals, the time to first arrival against lone trips, and the deepest overlap.
fn play(scene: &Scene, method: &Method) -> Result<[String; 3]> {
    let mut finder = Pathfinder::default();
    let mut alone = Vec::new();
    for traveller in &scene.travellers {
        let query = PathQuery::new(traveller.start.round().as_uvec2(), traveller.goal.round().as_uvec2());
        alone.push(finder.find(&scene.grid, &query)?.cost() / f64::from(traveller.speed));
    }
    let limit = TIME_LIMIT.0 * alone.iter().copied().fold(0.0, f64::max) + TIME_LIMIT.1;
    let mut simulation = (method.start)(scene)?;
    let mut arrivals = vec![limit; alone.len()];
    let (mut now, mut there, mut overlap) = (0.0, 0, 0.0_f32);
    while now < limit && there < alone.len() {
        simulation.tick();
        now += TICK.as_secs_f64();
        let positions = simulation.positions();
        overlap = overlap.max(deepest_overlap(scene, &positions));
        there = 0;
        for ((at, traveller), arrival) in positions.iter().zip(&scene.travellers).zip(&mut arrivals) {
            if at.distance(traveller.goal) <= THERE {
                there += 1;
                *arrival = arrival.min(now);
            }
        }
    }
    let trips = arrivals.iter().sum::<f64>() / alone.iter().sum::<f64>();
    Ok([there.to_string(), format!("{trips:.2}×"), format!("{:.1}%", 100.0 * overlap)])
}

/// In microseconds for each body and tick.
fn cost(scene: &Scene, method: &Method) -> Result<f64> {
    let mut simulation = (method.start)(scene)?;
    (0..WARM_UP_TICKS).for_each(|_| simulation.tick());
    let ((), seconds) = timed(|| (0..TIMED_TICKS).for_each(|_| simulation.tick()));
    Ok(seconds * 1e6 / f64::from(TIMED_TICKS) / scene.travellers.len() as f64)
}

/// Runs Wayline and any peers on the five scenes, on the maps at a path, and with ten thousand bodies.
pub fn run(maps: Option<&Path>, peers: &[Method]) -> Result {
    let wayline = Method { name: "Wayline", start: start_wayline };
    let methods: Vec<&Method> = [&wayline].into_iter().chain(peers).collect();
    let mut scenes = Scene::classics()?;
    scenes.extend(maps.map(Map::load_all).transpose()?.iter().flatten().map(Scene::on));
    let mut rows = Vec::new();
    for scene in progress(scenes.len()).wrap_iter(scenes.iter()) {
        let mut row = vec![scene.name.clone(), scene.travellers.len().to_string()];
        for method in &methods {
            row.push(play(scene, method)?.join(", "));
        }
        rows.push(row);
    }
    let multitude = Scene::multitude()?;
    let mut row = vec!["µs for a body's tick".into(), multitude.travellers.len().to_string()];
    for method in &methods {
        row.push(figure(cost(&multitude, method)?));
    }
    rows.push(row);
    let header: Vec<&str> = ["Scene", "Bodies"].into_iter().chain(methods.iter().map(|method| method.name)).collect();
    println!("Bodies on their goals at the end, trip time against a lone body's, and the deepest overlap.\n");
    print_table(&header, &rows);
    Ok(())
}
