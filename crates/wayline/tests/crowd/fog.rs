//! Walkers that plan on what they know, and on costs that are laid over the ground.

use crate::{free::yard::*, seeds::seeds};
use fastrand::Rng;
use wayline::{crowd::*, *};

const OURS: Overlay = Overlay::Team(1);

fn add_heeding(yard: &mut Yard, at: Vec2, radius: Option<f32>) -> WalkerId {
    let walker = yard.add_on_cells(at, solid());
    let profile = Profile::default().with_overlay(OURS);
    yard.crowd.set_steering(&yard.grid, walker, &profile, radius.map(Steering::new)).unwrap();
    yard.watched(walker).radius = radius;
    walker
}

/// Returns how many ticks the orders took.
fn explore(yard: &mut Yard) -> u32 {
    while yard.walkers.values().any(|watched| watched.has_order) {
        let felt = yard.crowd.discoveries(&yard.grid, yard.tick_length);
        yard.grid.reveal(OURS, felt.into_iter().map(|(_, cell)| cell));
        let before: Vec<_> = yard.walkers.keys().map(|&walker| (walker, yard.state(walker).cell)).collect();
        yard.tick();
        for (from, to) in before.into_iter().map(|(walker, from)| (from, yard.state(walker).cell)) {
            assert!(
                !yard.grid.get(to).unwrap().is_wall() && yard.grid.edge(from, to) != Some(Edge::Wall),
                "{from} to {to}"
            );
        }
        assert!(yard.ticks < 400 * RATE, "an order has no outcome");
    }
    yard.ticks
}

#[test]
fn a_walker_heads_straight_for_a_wall_that_it_has_not_seen_and_then_finds_the_gap() {
    for radius in [None, Some(RADIUS)] {
        let ticks = [None, Some(Terrain::OPEN)].map(|assumed| {
            let mut yard = Yard::new(divided(&[13]));
            yard.grid.set_fog(OURS, assumed).unwrap();
            let walker = add_heeding(&mut yard, Vec2::new(2.0, 1.0), radius);
            yard.send(walker, (28.0, 1.0));
            let ticks = explore(&mut yard);
            yard.assert_arrived(walker, (28.0, 1.0));
            ticks
        });
        assert!(ticks[1] > ticks[0] + RATE, "{ticks:?}");
    }
}

#[test]
fn explorers_arrive_wherever_a_route_leads_and_nowhere_else() {
    for mut rng in seeds(60).map(Rng::with_seed) {
        let terrain = |_| if rng.u8(..4) == 0 { Terrain::WALL } else { Terrain::OPEN };
        let mut grid = Grid::from_fn(UVec2::splat(16), Moves::Eight, terrain).unwrap();
        for cell in (0..30).map(|_| UVec2::new(rng.u32(..15), rng.u32(..15))) {
            grid.set_edge(cell, cell + if (cell.x + cell.y) % 2 == 0 { UVec2::X } else { UVec2::Y }, Edge::Wall)
                .unwrap();
        }
        let mut ends: Vec<_> = grid.iter().filter(|(_, terrain)| !terrain.is_wall()).map(|(cell, _)| cell).collect();
        rng.shuffle(&mut ends);
        grid.set_fog(OURS, Some(Terrain::weighted(rng.u8(1..3)))).unwrap();
        let mut yard = Yard::new(grid);
        let walker = add_heeding(&mut yard, ends[0].as_vec2(), rng.bool().then_some(RADIUS));
        yard.send(walker, ends[1].as_vec2());
        explore(&mut yard);
        assert_eq!(yard.outcomes(walker) == [Ok(Reach::Goal)], yard.grid.is_reachable(ends[0], ends[1]));
    }
}

#[test]
fn laid_costs_that_change_on_every_tick_change_no_pace() {
    for radius in [None, Some(RADIUS)] {
        let ticks = [0, 200].map(|most| {
            let mut yard = Yard::new(open(20, 1));
            let walker = add_heeding(&mut yard, Vec2::ZERO, radius);
            yard.send(walker, (19.0, 0.0));
            while yard.outcomes(walker).is_empty() && yard.ticks < 2000 {
                let cost = |x| ((x + yard.ticks) % (most + 1)) as u8;
                yard.grid.lay_costs(OURS, (0..20).map(|x| (UVec2::new(x, 0), cost(x)))).unwrap();
                yard.tick();
            }
            yard.ticks
        });
        assert!(ticks[0].abs_diff(ticks[1]) <= 2, "{radius:?}: {ticks:?}");
    }
}

#[test]
fn danger_that_is_laid_ahead_turns_aside_only_those_who_heed_it() {
    for radius in [None, Some(RADIUS)] {
        let mut yard = Yard::new(open(30, 12));
        let (wary, bold) = (add_heeding(&mut yard, Vec2::new(1.0, 2.0), radius), yard.add((1.0, 4.0)));
        yard.send(wary, (28.0, 2.0));
        yard.send(bold, (28.0, 4.0));
        yard.run(1);
        let fire = (0..24).map(|at| UVec2::new(15 + at % 3, at / 3));
        yard.grid.lay_costs(OURS, fire.map(|cell| (cell, 50))).unwrap();
        for _ in 0..12 * RATE {
            yard.tick();
            let at = yard.at(wary);
            assert!(!(14.8..17.2).contains(&at.x) || at.y > 7.3, "{radius:?} is at {at}");
            assert!(yard.at(bold).y < 6.0);
        }
        yard.assert_arrived(wary, (28.0, 2.0));
    }
}
