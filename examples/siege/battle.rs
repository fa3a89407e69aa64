//! The rules of the battle. They need no window.

use bevy::{prelude::*, time::common_conditions::on_timer};
use bevy_wayline::prelude::*;
use std::time::Duration;

pub const SIZE: UVec2 = UVec2::new(112, 58);
pub const BESIEGERS: NavTeam = NavTeam(1);
pub const DEFENDERS: NavTeam = NavTeam(2);
const WALL: u32 = 66;
const GATE: std::ops::Range<u32> = 20..26;
const BREACH: std::ops::Range<u32> = 42..48;
/// A soldier looks for an enemy this far off, once in so many ticks.
const SIGHT: f32 = 11.0;
const TICKS_BETWEEN_LOOKS: u32 = 16;
const RAM_SIGHT: f32 = 30.0;
/// The defenders come out when they are this few.
const SALLY_AT: usize = 220;

#[derive(Clone, Copy, PartialEq)]
pub enum Arm {
    Sword,
    Bow,
    Ram,
}

impl Arm {
    fn attack(self, foe: Entity) -> PathRequest {
        let chase = PathRequest::follow(foe);
        match self {
            Self::Sword | Self::Ram => chase.within_reach(0.25).taking_turns(),
            Self::Bow => chase.within(9.0).in_sight(),
        }
    }

    /// In a second.
    fn damage(self) -> f32 {
        match self {
            Self::Sword => 1.0,
            Self::Bow => 0.3,
            Self::Ram => 3.0,
        }
    }
}

#[derive(Component)]
pub struct Soldier {
    pub arm: Arm,
    pub foe: Option<Entity>,
}

#[derive(Component)]
pub struct Health(pub f32);

#[derive(Component)]
pub struct Gate;

/// On a soldier that marches on past enemies.
#[derive(Component)]
pub struct Peaceful;

/// The teams whose idle soldiers go and find the enemy by themselves.
#[derive(Resource, Default)]
pub struct Storming(pub Vec<NavTeam>);

pub fn plugin(app: &mut App) {
    let storm = storm.run_if(on_timer(Duration::from_secs(2)));
    app.init_resource::<Storming>()
        .add_systems(Startup, (build, muster))
        .add_systems(FixedUpdate, (strike, bury, pick_foes, storm).chain().before(NavSystems::Sync))
        .add_observer(|on: On<Arrived>, mut commands: Commands| {
            _ = commands.entity(on.entity).try_remove::<Peaceful>()
        });
}

pub fn is_wall(cell: UVec2) -> bool {
    let is_rampart = (WALL..WALL + 2).contains(&cell.x) && !GATE.contains(&cell.y) && !BREACH.contains(&cell.y);
    let is_house = cell.x > 98 && (cell.x + 1) % 8 < 4 && (cell.y + 10) % 14 < 4;
    is_rampart || is_house
}

fn build(mut commands: Commands) -> Result {
    let terrain = |cell| if is_wall(cell) { Terrain::WALL } else { Terrain::OPEN };
    commands.spawn(NavGrid::new(Grid::from_fn(SIZE, Moves::Eight, terrain)?));
    let middle = Transform::from_xyz(WALL as f32 + 0.5, (GATE.start + GATE.end - 1) as f32 / 2.0, 1.0);
    commands.spawn((Gate, Health(90.0), NavObstacle::default(), Footprint::rectangle(2, GATE.len() as u32), middle));
    Ok(())
}

fn muster(mut commands: Commands) {
    // Each company has its count, its files, and how far behind the front it begins.
    let companies = [(Arm::Sword, 208, 26, 0.0), (Arm::Bow, 86, 26, 11.0), (Arm::Ram, 6, 6, 17.5)];
    for (team, front, rearward) in [(BESIEGERS, 28.0, -1.0), (DEFENDERS, 77.0, 1.0)] {
        for (rank, (arm, count, files, depth)) in (0..).zip(companies) {
            let (radius, speed, health, spacing) = match arm {
                Arm::Sword => (0.35, 3.5, 8.0, 1.3),
                Arm::Bow => (0.35, 3.5, 4.0, 1.3),
                Arm::Ram => (0.9, 2.5, 60.0, 4.0),
            };
            for number in 0..count {
                let x = front + rearward * (depth + (number / files) as f32 * spacing);
                let y = 28.5 + ((number % files) as f32 - (files - 1) as f32 / 2.0) * spacing;
                let body = (Mover::new(speed), Steering::new(radius), Solid, team, FormationRank(rank));
                commands.spawn((Soldier { arm, foe: None }, Health(health), Transform::from_xyz(x, y, 2.0), body));
            }
        }
    }
}

/// Attack-move: a soldier that is not striking turns on the nearest enemy in sight, and then goes on with its orders.
fn pick_foes(
    mut soldiers: Query<(Entity, &mut Soldier, &NavTeam, &NavState, &Transform), Without<Peaceful>>,
    teams: Query<&NavTeam>,
    gate: Option<Single<(Entity, &Transform), With<Gate>>>,
    navigation: Navigation,
    mut tick: Local<u32>,
    mut commands: Commands,
) {
    *tick += 1;
    for (entity, mut soldier, team, state, at) in &mut soldiers {
        let is_due = (*tick + entity.index_u32()).is_multiple_of(TICKS_BETWEEN_LOOKS) && !state.is_in_range();
        let Some(unit) = navigation.unit(entity).filter(|_| is_due) else { continue };
        let is_foe = |other: &Entity| teams.get(*other).is_ok_and(|theirs| theirs != team);
        let is_ram = soldier.arm == Arm::Ram && *team == BESIEGERS;
        let gate = gate.as_deref().filter(|(_, gate)| is_ram && gate.translation.distance(at.translation) < RAM_SIGHT);
        let foe = gate.map(|&(gate, _)| gate).or_else(|| unit.units_in_sight(SIGHT).find(is_foe));
        if let Some(foe) = foe.filter(|_| foe != soldier.foe) {
            soldier.foe = Some(foe);
            commands.trigger(Interrupt::new(entity, soldier.arm.attack(foe)));
        }
    }
}

fn strike(
    mut soldiers: Query<(&mut Soldier, &NavState, Option<&PathRequest>)>,
    mut health: Query<&mut Health>,
    time: Res<Time>,
) {
    for (mut soldier, state, request) in &mut soldiers {
        soldier.foe.take_if(|&mut foe| request.is_none_or(|request| *request.goal() != Goal::Entity(foe)));
        if let Some(mut health) = soldier.foe.filter(|_| state.is_in_range()).and_then(|foe| health.get_mut(foe).ok()) {
            health.0 -= soldier.arm.damage() * time.delta_secs();
        }
    }
}

fn bury(living: Query<(Entity, &Health), Changed<Health>>, mut commands: Commands) {
    living.iter().filter(|(_, health)| health.0 <= 0.0).for_each(|(entity, _)| commands.entity(entity).despawn());
}

fn storm(
    soldiers: Query<(Entity, &NavTeam, &Transform, Has<PathRequest>), With<Soldier>>,
    mut storming: ResMut<Storming>,
    mut commands: Commands,
) {
    let defenders = soldiers.iter().filter(|(_, team, ..)| **team == DEFENDERS).count();
    if defenders <= SALLY_AT && !storming.0.contains(&DEFENDERS) {
        storming.0.push(DEFENDERS);
    }
    for team in &storming.0 {
        let idle: Vec<_> = soldiers.iter().filter(|&(_, own, _, is_busy)| own == team && !is_busy).collect();
        let Some(&(_, _, first, _)) = idle.first() else { continue };
        let enemies = soldiers.iter().filter(|(_, own, ..)| *own != team).map(|(_, _, at, _)| at.translation);
        if let Some(nearest) = enemies.min_by_key(|at| at.distance(first.translation) as u32) {
            commands.trigger(GroupMove::new(
                idle.iter().map(|soldier| soldier.0),
                PathRequest::to_point(nearest).or_nearest(),
            ));
        }
    }
}
