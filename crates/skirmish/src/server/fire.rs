//! Units that have engaged a rival fire at it, until it flees to its camp.

use super::squads::Tent;
use crate::game::{Contest, Firing, Number, Seat, Spot, Stage, Wounds, rules};
use bevy::{prelude::*, time::common_conditions::on_timer};
use bevy_wayline::prelude::*;

/// A range is kept between cells, and a body may stand anywhere in its own.
const LEEWAY: f32 = 1.0;

pub(super) fn plugin(app: &mut App) {
    let volley = (fire, rout).chain().run_if(is_undecided).run_if(on_timer(rules::RELOAD));
    app.add_systems(FixedUpdate, volley.before(NavSystems::Sync));
}

fn target_of(request: &PathRequest) -> Option<Entity> {
    if let &Goal::Entity(target) = request.goal() { Some(target) } else { None }
}

fn fire(
    mut shooters: Query<(&Seat, &Spot, Option<&PathRequest>, &mut Firing)>,
    mut targets: Query<(&Seat, &Spot, &Number, &mut Wounds)>,
    navigation: Navigation,
) {
    let Some(map) = navigation.only_map() else { return };
    for (seat, from, request, mut firing) in &mut shooters {
        let target = request.and_then(target_of).and_then(|target| targets.get_mut(target).ok());
        let hit = target.filter(|&(side, to, ..)| {
            let reach = rules::RANGE.start() - LEEWAY..=rules::RANGE.end() + LEEWAY;
            side != seat
                && reach.contains(&from.0.as_vec2().distance(to.0.as_vec2()))
                && map.line_of_sight(from.0, to.0)
        });
        firing.set_if_neq(Firing(hit.map(|(_, _, &number, mut wounds)| {
            wounds.0 = wounds.0.saturating_add(1);
            number
        })));
    }
}

fn rout(
    mut soldiers: Query<(Entity, &Tent, &mut Wounds, &mut Transform)>,
    requests: Query<(Entity, &PathRequest)>,
    mut commands: Commands,
) {
    for (soldier, tent, mut wounds, mut transform) in soldiers.iter_mut().filter(|unit| *unit.2 >= rules::ROUT) {
        *wounds = Wounds::default();
        transform.translation = tent.0.as_vec2().extend(0.0);
        let involved =
            requests.iter().filter(|&(unit, request)| unit == soldier || target_of(request) == Some(soldier));
        involved.for_each(|(entity, _)| commands.trigger(Halt { entity }));
    }
}

pub(super) fn is_undecided(contest: Single<&Contest>) -> bool {
    !matches!(contest.stage, Stage::Won(..))
}
