//! Plays a plan, and watches it on every tick.

use super::{
    plan::{Cast, Incident, Orders, Plan, Role},
    terrain::{Model, SIZE, square},
};
use crate::game::*;
use bevy::prelude::*;
use bevy_wayline::{Sight, prelude::*};
use std::collections::HashSet;

/// A unit may take so many times its lone time, and so many seconds more for those in its way.
const SLOWDOWN: f32 = 3.0;
const SLACK: f32 = 12.0;
/// Then all must be at rest.
const SETTLING_TICKS: u32 = 64 * 8;
const DOOR_TICKS: u32 = 40;

struct Actor<'a> {
    role: &'a Role,
    entity: Entity,
    /// As of the last tick.
    at: Vec2,
    /// The cells of a building that went up on it.
    may_cross: HashSet<IVec2>,
    outcome: Option<Outcome>,
}

struct Stage<'a> {
    plan: &'a Plan,
    game: Game,
    model: Model,
    actors: Vec<Actor<'a>>,
    sentries: Vec<Entity>,
    door: Option<Entity>,
    /// On this tick and the one before, since a unit is shown between the two.
    in_links: [Vec<Entity>; 2],
    tick: u32,
}

fn middle(corner: IVec2, side: i32) -> Vec2 {
    corner.as_vec2() + (side - 1) as f32 / 2.0
}

fn corner(middle: Vec2, side: i32) -> IVec2 {
    (middle - (side - 1) as f32 / 2.0 + 0.5).floor().as_ivec2()
}

/// Returns how each unit's request ended, or the first thing that looked wrong.
pub fn play(plan: &Plan, cast: Cast) -> Result<Vec<Outcome>, String> {
    let mut stage = Stage::new(plan, cast);
    perform(plan, &mut stage).map_err(|fault| format!("{fault}\n{}", stage.describe()))
}

fn perform(plan: &Plan, stage: &mut Stage) -> Result<Vec<Outcome>, String> {
    let lone_time = |role: &Role| {
        let steps = plan.model.flood(role.start, role.side, |_| false);
        // Under fog, or with a building in the way, it may have to look everywhere.
        let is_known = !plan.has_fog && !plan.has_building();
        steps.get(&role.goal).filter(|_| is_known).map_or(SIZE.element_sum() * 2, |&steps| steps) as f32 / 3.0
    };
    let allowed = (plan.roles.iter().map(lone_time).fold(0.0, f32::max) * SLOWDOWN + SLACK) * 64.0;
    let answers = stage.ask();
    stage.give_orders();
    while stage.tick < 300 || stage.actors.iter().any(|actor| actor.outcome.is_none()) {
        stage.step()?;
        if stage.tick as f32 > allowed {
            let late = stage.actors.iter().filter(|actor| actor.outcome.is_none());
            let late: Vec<_> = late.map(|actor| (actor.at, actor.role.goal)).collect();
            return Err(format!("after {} ticks, some are still on their way: {late:?}", stage.tick));
        }
    }
    stage.settle()?;
    let outcomes: Vec<Outcome> = stage.actors.iter().flat_map(|actor| actor.outcome.clone()).collect();
    let is_refusal = |outcome: &Outcome| matches!(outcome, Outcome::Failed(reason) if *reason != PathError::Blocked);
    match answers.iter().zip(&outcomes).position(|(&can_reach, outcome)| can_reach == is_refusal(outcome)) {
        Some(unit) if !plan.has_fog && !plan.has_building() => {
            Err(format!("can_reach said {} for unit {unit}, which ended as {:?}", answers[unit], outcomes[unit]))
        }
        _ => Ok(outcomes),
    }
}

impl<'a> Stage<'a> {
    fn new(plan: &'a Plan, cast: Cast) -> Self {
        let terrain = |cell: UVec2| if plan.model.is_open(cell.as_ivec2()) { Terrain::OPEN } else { Terrain::WALL };
        let mut game = Game::empty()
            .with_map((SaveId(0), NavGrid::new(Grid::from_fn(SIZE.as_uvec2(), plan.moves, terrain).unwrap())));
        let map = game.map;
        if plan.has_fog {
            game.unit(map).insert(NavFog::for_teams([0]));
        }
        for (from, to) in
            square(IVec2::ZERO, SIZE.x).flat_map(|cell| [(cell, cell + IVec2::X), (cell + IVec2::X, cell)])
        {
            match [(from, to), (to, from)].map(|step| plan.model.barred.contains(&step)) {
                [true, true] if from.x < to.x => _ = game.world_mut().spawn(NavEdge::between(from, to)),
                [false, true] => _ = game.world_mut().spawn(NavEdge::one_way(from, to)),
                _ => {}
            }
        }
        for &(from, to) in &plan.model.links {
            game.world_mut().spawn(NavLink(Link::one_way(from.as_uvec2(), to.as_uvec2())));
        }
        let door = plan
            .doors
            .get(1)
            .map(|cell| game.spawn(cell.x as f32, cell.y as f32, (NavDoor::default(), Footprint::rectangle(1, 3))));
        let way_of = |own: Way| if let Cast::All(way) = cast { way } else { own };
        let mut recruit = |(id, role): (u64, &'a Role)| {
            let (at, way) = (middle(role.start, role.side), way_of(role.way));
            let entity = game.solid(way, at.extend(0.0), (SaveId(id), Sight(5.0)));
            game.unit(entity).insert(Mover::new(role.speed));
            match (role.side, way) {
                (1, _) => {}
                (_, Way::OnCells) => _ = game.unit(entity).insert(NavProfile(Profile::default().with_size(2))),
                (_, Way::Freely) => _ = game.unit(entity).insert(Steering::new(0.85)),
            }
            Actor { role, entity, at, may_cross: HashSet::new(), outcome: None }
        };
        let actors = (1..).zip(&plan.roles).map(&mut recruit).collect();
        let post = |(id, &(cell, way)): (u64, &(IVec2, Way))| {
            game.solid(way_of(way), cell.as_vec2().extend(0.0), (SaveId(id), HoldGround, NavTeam(1)))
        };
        let sentries = (100..).zip(&plan.sentries).map(post).collect();
        game.ticks(2);
        Self { plan, game, model: plan.model.clone(), actors, sentries, door, in_links: default(), tick: 0 }
    }

    /// The map, with a letter for each unit and `!` for each sentry, and then what each unit is about.
    fn describe(&self) -> String {
        let symbol = |cell: IVec2| {
            let is_on = |unit: Entity, side: i32| square(corner(self.game.at(unit), side), side).any(|own| own == cell);
            match self.actors.iter().position(|actor| is_on(actor.entity, actor.role.side)) {
                Some(unit) => char::from(b'a' + unit as u8),
                None if self.sentries.iter().any(|&sentry| is_on(sentry, 1)) => '!',
                None if !self.model.is_open(cell) => '#',
                None if self.model.links.iter().any(|link| link.0 == cell) => '@',
                None if self.model.is_fenced(cell, cell + IVec2::X) => '|',
                None => '.',
            }
        };
        let rows = (0..SIZE.y).rev().map(|y| (0..SIZE.x).map(|x| symbol(IVec2::new(x, y))).collect());
        let units = ('a'..).zip(&self.actors).map(|(letter, Actor { role, entity, at, outcome, .. })| {
            let is_body = self.game.world().get::<Steering>(*entity).is_some();
            format!("{letter}: body {is_body}, from {} to {}, on {at:.2}, {outcome:?}", role.start, role.goal)
        });
        let Plan { moves, has_fog, orders, incidents, .. } = self.plan;
        let setting = format!("{moves:?}, fog {has_fog}, {orders:?}, {incidents:?}");
        rows.chain(units).chain([setting]).collect::<Vec<String>>().join("\n")
    }

    fn ask(&mut self) -> Vec<bool> {
        let actors = &self.actors;
        self.game.with::<Navigation, _>(|navigation| {
            let ask = |actor: &Actor| {
                let (unit, goal) = (navigation.unit(actor.entity).unwrap(), actor.role.goal.as_uvec2());
                assert_eq!(unit.can_reach(goal), unit.preview(goal).is_ok());
                unit.can_reach(goal)
            };
            actors.iter().map(ask).collect()
        })
    }

    fn give_orders(&mut self) {
        let request = |actor: &Actor| PathRequest::to_cell(actor.role.goal.as_uvec2());
        match &self.plan.orders {
            Orders::EachAlone => {
                self.actors.iter().for_each(|actor| _ = self.game.unit(actor.entity).insert(request(actor)))
            }
            Orders::Together(formation) => {
                let order = formation.iter().cloned().fold(request(&self.actors[0]), PathRequest::in_formation);
                self.game.trigger(GroupMove::new(self.actors.iter().map(|actor| actor.entity), order));
            }
        }
    }

    fn step(&mut self) -> Result<(), String> {
        let due = self.plan.incidents.iter().filter(|(tick, _)| *tick == self.tick);
        due.copied().collect::<Vec<_>>().into_iter().for_each(|(_, incident)| self.stage(incident));
        if let Some(door) = self.door.filter(|_| self.tick == DOOR_TICKS * (1 + self.actors.len() as u32)) {
            self.game.edit::<NavDoor>(door).open();
        }
        self.game.ticks(1);
        self.tick += 1;
        let units = self.actors.iter().map(|actor| actor.entity);
        let inside = self.game.with::<Navigation, _>(|navigation| {
            units.filter(|&unit| navigation.position_in_link(unit).is_some()).collect()
        });
        self.in_links = [inside, std::mem::take(&mut self.in_links[0])];
        let fault = (0..self.actors.len()).find_map(|unit| Some(format!("unit {unit} {}", self.watch(unit).err()?)));
        fault.map_or(Ok(()), |fault| Err(format!("on tick {}, {fault}", self.tick)))
    }

    fn stage(&mut self, incident: Incident) {
        match incident {
            Incident::Pause(unit) => self.game.edit::<Mover>(self.actors[unit].entity).pause(),
            Incident::Resume(unit) => self.game.edit::<Mover>(self.actors[unit].entity).resume(),
            Incident::Building { on, side } => {
                let lowest = corner(self.actors[on].at, side);
                let cells: HashSet<IVec2> = square(lowest, side).filter(|&cell| self.model.is_open(cell)).collect();
                for actor in &mut self.actors {
                    let reach = (side + actor.role.side) as f32 / 2.0 + 0.5;
                    if (actor.at - middle(lowest, side)).abs().max_element() < reach {
                        actor.may_cross.extend(&cells);
                    }
                }
                self.model.walls.extend(cells);
                let at = middle(lowest, side);
                self.game.spawn(at.x, at.y, (NavObstacle::default(), Footprint::rectangle(side as u32, side as u32)));
            }
            Incident::Save => {
                let text = ron::to_string(&NavSave::capture(self.game.world_mut()).unwrap()).unwrap();
                ron::from_str::<NavSave>(&text).unwrap().restore(self.game.world_mut());
            }
        }
    }

    fn watch(&mut self, unit: usize) -> Result<(), String> {
        let (actor, at) = (&self.actors[unit], self.game.at(self.actors[unit].entity));
        self.check_step(actor, at)?;
        // One in a link is only shown on its entry.
        let is_in_link = |unit| self.in_links.iter().any(|units| units.contains(&unit));
        let others = self.actors.iter().map(|other| (other.entity, other.role.side));
        for (other, side) in others.chain(self.sentries.iter().map(|&sentry| (sentry, 1))) {
            let least = 0.68 + 0.48 * (side + actor.role.side - 2) as f32;
            if other != actor.entity
                && self.game.at(other).distance(at) < least
                && !is_in_link(other)
                && !is_in_link(actor.entity)
            {
                return Err(format!("on {at} overlaps another on {}", self.game.at(other)));
            }
        }
        self.actors[unit].at = at;
        let actor = &self.actors[unit];
        if actor.outcome.is_none() && self.game.world().get::<PathRequest>(actor.entity).is_none() {
            let outcome = self.game.outcomes(actor.entity).pop().ok_or("has no outcome")?;
            self.check_outcome(actor, &outcome)?;
            self.actors[unit].outcome = Some(outcome);
        }
        Ok(())
    }

    /// A unit is shown between two ticks, so it may seem to be anywhere on its step.
    fn check_step(&self, actor: &Actor, at: Vec2) -> Result<(), String> {
        let [from, to] = [actor.at, at].map(|point| corner(point, actor.role.side));
        let is_through_link =
            self.model.links.iter().any(|link| {
                [from, to] == [link.0, link.1] || ((from - link.0).abs().max_element() <= 1 && to == link.1)
            });
        let under = corner(at, 1);
        let is_inside = (at - under.as_vec2()).abs().max_element() < 0.49;
        if is_inside && !self.model.is_open(under) && !actor.may_cross.contains(&under) {
            return Err(format!("is in a wall on {at}"));
        }
        let is_legal = |a: IVec2, b: IVec2| {
            let is_pushed_off = self.model.is_fenced(a, b)
                && actor.outcome.is_some()
                && actor.role.side == 1
                && !actor.may_cross.contains(&a);
            !self.model.barred.contains(&(a, b)) && !is_pushed_off
        };
        let by = |elbow: IVec2| is_legal(from, elbow) && is_legal(elbow, to);
        let is_step = actor.at.distance(at) < 0.3 && (by(from.with_x(to.x)) || by(from.with_y(to.y)));
        (is_step || is_through_link).then_some(()).ok_or(format!("went from {} to {at}", actor.at))
    }

    fn check_outcome(&self, actor: &Actor, outcome: &Outcome) -> Result<(), String> {
        let (&Role { goal, side, .. }, is_alone) = (actor.role, matches!(self.plan.orders, Orders::EachAlone));
        let distance = actor.at.distance(middle(goal, side));
        if *outcome == ARRIVED {
            let farthest = if is_alone { 0.3 } else { 4.0 + 1.5 * self.actors.len() as f32 };
            return (distance <= farthest).then_some(()).ok_or(format!("arrived on {}, far from {goal}", actor.at));
        }
        let is_standing = |other: &&Actor| {
            other.entity != actor.entity
                && (other.outcome.is_some() || self.game.get::<Mover>(other.entity).is_paused())
        };
        let standing = self.actors.iter().filter(is_standing).map(|other| (other.at, other.role.side));
        let standing: Vec<_> = standing.chain(self.sentries.iter().map(|&sentry| (self.game.at(sentry), 1))).collect();
        let is_taken = |cell: IVec2| {
            standing.iter().any(|&(at, side)| (at - cell.as_vec2()).abs().max_element() < 0.45 + side as f32 / 2.0)
        };
        let mut known = self.model.clone();
        known.links.retain(|_| !self.plan.has_fog);
        let start = corner(actor.at, side);
        let is_clear = known.fits(start, side) && known.flood(start, side, is_taken).contains_key(&goal);
        (!is_clear).then_some(()).ok_or(format!("ended as {outcome:?} on {}, with a clear way to {goal}", actor.at))
    }

    fn settle(&mut self) -> Result<(), String> {
        let mut still = 0;
        for _ in 0..SETTLING_TICKS {
            let before: Vec<Vec2> = self.actors.iter().map(|actor| actor.at).collect();
            self.step()?;
            still = if self.actors.iter().map(|actor| actor.at).eq(before) { still + 1 } else { 0 };
            if still == 48 {
                break;
            }
        }
        let has_way_out = |actor: &&Actor| {
            let inside = corner(actor.at, 1);
            actor.role.side == 1 && !self.model.is_open(inside) && self.model.flood(inside, 1, |_| false).len() > 32
        };
        match self.actors.iter().find(has_way_out) {
            Some(actor) => Err(format!("a unit stays inside a building, on {}", actor.at)),
            None => (still > 0).then_some(()).ok_or("the units do not come to rest".into()),
        }
    }
}
