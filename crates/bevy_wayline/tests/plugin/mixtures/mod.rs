//! Random mixtures of features, judged by what a player would see. `FIRST_SEED` and `SEEDS` run others than the usual
//! few.

mod plan;
mod play;
mod terrain;

use crate::game::*;
use plan::{Cast, Plan};
use play::play;

/// Plays each seed, and lists all that go wrong.
fn for_seeds(count: u64, rare: &[u64], judge: impl Fn(u64) -> Result<(), String>) {
    let number = |name, default| std::env::var(name).map_or(default, |given| given.parse().unwrap());
    let rare = rare.iter().copied().filter(|_| std::env::var_os("SEEDS").is_none());
    let seeds = (number("FIRST_SEED", 0)..number("SEEDS", count)).chain(rare);
    let faults: Vec<String> = seeds.filter_map(|seed| Some(format!("seed {seed}: {}", judge(seed).err()?))).collect();
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
}

#[test]
fn units_of_both_sorts_keep_to_their_ground_and_arrive_where_the_way_is_clear() {
    for_seeds(24, &[441, 581, 875, 983, 989, 1020, 1070, 1097], |seed| play(&Plan::new(seed), Cast::Mixed).map(drop));
}

#[test]
fn the_two_ways_of_moving_agree_on_how_a_scene_ends() {
    for_seeds(16, &[544, 594, 874, 1082, 1088], |seed| {
        let plan = Plan::new(seed);
        let [on_cells, freely] =
            WAYS.map(|way| play(&plan, Cast::All(way)).map_err(|fault| format!("{way:?}: {fault}")));
        let (on_cells, freely) = (on_cells?, freely?);
        let agree = plan.depends_on_timing() || on_cells == freely;
        agree.then_some(()).ok_or(format!("on cells {on_cells:?}, but freely {freely:?}"))
    });
}
