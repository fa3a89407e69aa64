//! Dead reckoning saves work and changes nothing.

use crate::{scene::TICK, seeds::seeds};
use fastrand::Rng;
use std::collections::BTreeMap;
use wayline::{crowd::*, *};

const SIZE: UVec2 = UVec2::new(48, 14);

/// How a game runs its crowd.
#[derive(Clone, Copy, PartialEq)]
enum Manner {
    /// All dead reckoning is ended before each tick.
    StepByStep,
    HearingOfEveryCell,
    Sparsely,
}

/// What a game has been told of a walker, and where it means to go.
type Seen = (Vec2, UVec2, f32, Activity, Vec<UVec2>);

fn cell(rng: &mut Rng) -> UVec2 {
    UVec2::new(rng.u32(..SIZE.x), rng.u32(..SIZE.y))
}

fn terrain(rng: &mut Rng) -> Terrain {
    *[Terrain::WALL, Terrain::weighted(3)].get(rng.usize(..40)).unwrap_or(&Terrain::OPEN)
}

fn traits(rng: &mut Rng, body: Body) -> Traits {
    Traits::new([0.0, 0.7, 2.0, 2.0, 3.3, 40.0][rng.usize(..6)]).with_body(body)
}

fn meddle(crowd: &mut Crowd, grid: &mut Grid, walker: WalkerId, body: Body, rng: &mut Rng) {
    match rng.u32(..14) {
        0 => crowd.halt(walker),
        1 => crowd.set_traits(walker, traits(rng, body)),
        2 => crowd.teleport(walker, grid.tiling().to_axes(cell(rng)).as_vec2()).unwrap(),
        3 => grid.set(cell(rng), Terrain::WALL).unwrap(),
        4 => grid.set(cell(rng), Terrain::weighted(2)).unwrap(),
        5 => grid.place_fixture(FixtureId(rng.u64(..9)), Fixture::ClosedDoor(vec![cell(rng)], None)).unwrap(),
        6..9 => crowd.send(walker, PathQuery::new((0, 0), cell(rng)).or_nearest()),
        _ => {}
    }
}

/// All that is seen on each tick, and how many walkers moved by dead reckoning in all.
fn play(seed: u64, body: Body, manner: Manner) -> (Vec<Vec<Seen>>, usize) {
    let rng = &mut Rng::with_seed(seed);
    let moves = [Moves::Four, Moves::Eight][rng.usize(..2)];
    let tiling = [Tiling::Square, Tiling::HexRowOdd, Tiling::Staggered][rng.usize(..3)];
    let mut grid = Grid::from_fn(SIZE, moves, |_| terrain(rng)).unwrap().with_tiling(tiling);
    let mut crowd = Crowd::new(&grid);
    let at = |cell: UVec2| tiling.to_axes(cell).as_vec2();
    let walkers: Vec<_> = (0..24).map(|_| crowd.add(at(cell(rng)), traits(rng, body)).unwrap()).collect();
    walkers.iter().for_each(|&walker| crowd.send(walker, PathQuery::new((0, 0), cell(rng)).or_nearest()));
    let mut told: BTreeMap<_, _> = walkers.iter().map(|&walker| (walker, crowd.state(walker).unwrap())).collect();
    let (mut seen, mut reckoned) = (Vec::new(), 0);
    for _ in 0..200 {
        let walker = walkers[rng.usize(..walkers.len())];
        meddle(&mut crowd, &mut grid, walker, body, rng);
        if manner == Manner::StepByStep {
            crowd.set_entries(Entries::Untold);
        }
        crowd.set_entries(if manner == Manner::Sparsely { Entries::Untold } else { Entries::Told });
        crowd.begin_tick(&grid, if rng.u8(..40) == 0 { TICK * 2 } else { TICK });
        crowd.plan(&grid, Work::UNLIMITED);
        while crowd.has_time_left() {
            crowd.decide(&grid);
            reckoned += crowd.advance(&grid);
            told.extend(crowd.changed().iter().copied());
        }
        let see = |(&walker, state): (&WalkerId, &WalkerState)| {
            let sample = state.reckoning.map(|reckoning| crowd.sample(&reckoning));
            let own = (state.position, state.cell, state.distance_left);
            let (position, cell, left) = sample.map_or(own, |now| (now.position, now.cell, now.distance_left));
            (position, cell, left, state.activity, crowd.way_ahead(walker).collect())
        };
        seen.push(told.iter().map(see).collect());
    }
    (seen, reckoned)
}

#[test]
fn dead_reckoning_puts_a_walker_exactly_where_stepping_would() {
    for (seed, body) in seeds(24).flat_map(|seed| [(seed, Body::Ghost), (seed, Body::Solid)]) {
        let (expected, _) = play(seed, body, Manner::StepByStep);
        for manner in [Manner::HearingOfEveryCell, Manner::Sparsely] {
            let (seen, reckoned) = play(seed, body, manner);
            assert!(
                manner == Manner::HearingOfEveryCell || reckoned > 200,
                "seed {seed}: only {reckoned} moved by dead reckoning"
            );
            for (tick, (seen, expected)) in seen.iter().zip(&expected).enumerate() {
                for (seen, expected) in seen.iter().zip(expected) {
                    assert_eq!(seen, expected, "seed {seed}, {body:?}, tick {tick}");
                }
            }
        }
    }
}

#[test]
fn a_ghost_whose_entries_are_untold_is_heard_of_only_at_its_turns() {
    let grid = Grid::from_fn(SIZE, Moves::Four, |_| Terrain::OPEN).unwrap();
    let mut crowd = Crowd::new(&grid);
    crowd.set_entries(Entries::Untold);
    let walker = crowd.add(Vec2::ZERO, Traits::new(2.0)).unwrap();
    crowd.send(walker, PathQuery::new((0, 0), (40, 0)));
    let mut reports = 0;
    while crowd.state(walker).unwrap().activity != Activity::Idle {
        crowd.begin_tick(&grid, TICK);
        crowd.plan(&grid, Work::UNLIMITED);
        while crowd.has_time_left() {
            crowd.decide(&grid);
            crowd.advance(&grid);
            reports += usize::from(!crowd.changed().is_empty());
        }
    }
    assert_eq!((reports, crowd.state(walker).unwrap().position), (2, Vec2::new(40.0, 0.0)));
    assert!(!crowd.take_notices().iter().any(|(_, notice)| matches!(notice, Notice::Entered(_))));
}
