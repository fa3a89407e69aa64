//! Runs the scenes of free movement with Wayline and with landmass. An argument names a Moving AI map, or a folder.
//!
//! landmass is driven as its README shows: default options for the radius, and the desired velocity applied as it is.
//! Its mesh is where a body's centre may be, so walls are grown by the radius.

use landmass::{
    Agent, AgentId, Archipelago, ArchipelagoOptions, FromAgentRadius, Island, NavigationMesh, TargetReachedCondition,
    Transform, Vec3, XYZ,
};
use std::{collections::HashMap, path::PathBuf, sync::Arc};
use wayline::{Grid, Terrain, Vec2};
use wayline_bench::{
    Result,
    free::{
        self, Method, Simulation, TICK,
        scenes::{RADIUS, Scene},
    },
};

/// A body stops this near to its goal.
const REACHED: f32 = 0.1;

struct Landmass {
    archipelago: Archipelago<XYZ>,
    agents: Vec<AgentId>,
}

fn is_wall(grid: &Grid, x: i32, y: i32) -> bool {
    grid.get((x as u32, y as u32)).is_none_or(Terrain::is_wall)
}

/// Where the mesh is cut along one axis: a radius either side of each line on which the walls change.
fn cuts(length: u32, breadth: u32, is_wall: impl Fn(i32, i32) -> bool) -> Vec<f32> {
    let changes = |&at: &i32| (0..breadth as i32).any(|across| is_wall(at - 1, across) != is_wall(at, across));
    (0..=length as i32).filter(changes).flat_map(|at| [-RADIUS, RADIUS].map(|side| at as f32 - 0.5 + side)).collect()
}

fn mesh(grid: &Grid) -> NavigationMesh<XYZ> {
    let size = grid.size();
    let xs = cuts(size.x, size.y, |x, y| is_wall(grid, x, y));
    let ys = cuts(size.y, size.x, |y, x| is_wall(grid, x, y));
    let mut vertices = Vec::new();
    let mut numbers = HashMap::new();
    let mut polygons = Vec::new();
    for (i, j) in (1..xs.len()).flat_map(|i| (1..ys.len()).map(move |j| (i, j))) {
        let middle = Vec2::new(xs[i - 1] + xs[i], ys[j - 1] + ys[j]) / 2.0;
        let corners = [Vec2::ONE, Vec2::NEG_ONE, Vec2::new(1.0, -1.0), Vec2::new(-1.0, 1.0)];
        let mut under = corners.into_iter().map(|corner| (middle + corner * RADIUS).round().as_ivec2());
        if !under.any(|cell| is_wall(grid, cell.x, cell.y)) {
            let mut number = |(i, j): (usize, usize)| {
                *numbers.entry((i, j)).or_insert_with(|| {
                    vertices.push(Vec3::new(xs[i], ys[j], 0.0));
                    vertices.len() - 1
                })
            };
            polygons.push([(i - 1, j - 1), (i, j - 1), (i, j), (i - 1, j)].map(&mut number).to_vec());
        }
    }
    NavigationMesh { vertices, polygon_type_indices: vec![0; polygons.len()], polygons, height_mesh: None }
}

fn start(scene: &Scene) -> Result<Box<dyn Simulation>> {
    let largest = scene.travellers.iter().map(|traveller| traveller.radius).fold(0.0, f32::max);
    let mut archipelago = Archipelago::new(ArchipelagoOptions::from_agent_radius(largest));
    archipelago.add_island(Island::new(Transform::default(), Arc::new(mesh(&scene.grid).validate()?)));
    let on_ground = |point: Vec2| Vec3::new(point.x, point.y, 0.0);
    let agents = scene.travellers.iter().map(|own| {
        let mut agent = Agent::create(on_ground(own.start), Vec3::ZERO, own.radius, own.speed, own.speed);
        agent.current_target = Some(on_ground(own.goal));
        agent.target_reached_condition = TargetReachedCondition::Distance(Some(REACHED));
        archipelago.add_agent(agent)
    });
    let agents = agents.collect();
    Ok(Box::new(Landmass { archipelago, agents }))
}

impl Simulation for Landmass {
    fn tick(&mut self) {
        self.archipelago.update(TICK.as_secs_f32());
        for &id in &self.agents {
            if let Some(agent) = self.archipelago.get_agent_mut(id) {
                agent.velocity = *agent.get_desired_velocity();
                agent.position += agent.velocity * TICK.as_secs_f32();
            }
        }
    }

    fn positions(&self) -> Vec<Vec2> {
        let agents = self.agents.iter().filter_map(|&id| self.archipelago.get_agent(id));
        agents.map(|agent| Vec2::new(agent.position.x, agent.position.y)).collect()
    }
}

fn main() -> Result {
    let maps = std::env::args_os().nth(1).map(PathBuf::from);
    free::run(maps.as_deref(), &[Method { name: "landmass", start }])
}
