//! The same game on every platform. `.ci/wasm` runs these with 32-bit pointers too.

use std::time::Duration;
use wayline::{crowd::*, *};

const SIDE: u32 = 96;

fn mix(hash: u64, value: u32) -> u64 {
    (hash ^ u64::from(value)).wrapping_mul(0x100_0000_01b3)
}

fn any_cell(rng: &mut fastrand::Rng) -> UVec2 {
    UVec2::new(rng.u32(..SIDE), rng.u32(..SIDE))
}

/// Rooms with mud in them, and a portal.
fn rooms() -> Grid {
    let terrain = |cell: UVec2| match (cell % 12).to_array() {
        [0, 0..=4 | 8..] | [0..=4 | 8.., 0] => Terrain::WALL,
        [3..=5, 7..=9] => Terrain::weighted(2 + (cell.x / 12) as u8),
        _ => Terrain::OPEN,
    };
    let mut grid = Grid::from_fn(UVec2::splat(SIDE), Moves::Eight, terrain).unwrap();
    grid.place_fixture(FixtureId(0), Fixture::Link(Link::two_way((2, 2), (80, 62)))).unwrap();
    grid.optimize();
    grid
}

#[test]
fn routes_on_a_map_that_changes() {
    let (mut grid, mut finder, rng) = (rooms(), Pathfinder::default(), &mut fastrand::Rng::with_seed(1));
    let mut hash = 0;
    for _ in 0..300 {
        grid.set(any_cell(rng), if rng.bool() { Terrain::WALL } else { Terrain::OPEN }).unwrap();
        grid.optimize_within(&mut Work(2_000));
        if let Ok(route) = finder.find(&grid, &PathQuery::new(any_cell(rng), any_cell(rng)).or_nearest()) {
            hash = route.waypoints().iter().flat_map(UVec2::to_array).fold(hash, mix);
        }
    }
    assert_eq!(hash, 1_144_685_851_559_478_753);
}

/// The hash of every position on every tick, as five squads get an order of another kind each.
/// `between_ticks` may put copies in place of the grid and the crowd.
fn battle(steering: Option<Steering>, between_ticks: fn(u32, &mut Grid, &mut Crowd)) -> u64 {
    let (mut grid, rng) = (rooms(), &mut fastrand::Rng::with_seed(2));
    let mut crowd = Crowd::new(&grid);
    let recruit = |number: u32| {
        let cell = UVec2::new(13 + number / 40 * 12 + number % 8, 37 + number % 40 / 8);
        let walker = crowd.add(cell.as_vec2(), Traits::new(4.0 + (number % 3) as f32).with_body(Body::Solid)).unwrap();
        crowd.set_steering(&grid, walker, &Profile::default(), steering).unwrap();
        walker
    };
    let walkers: Vec<_> = (0..200).map(recruit).collect();
    let (foe, here) = (TargetId(0), PathQuery::from_cell((0, 0)));
    crowd.place_target(foe, Target::new([UVec2::new(43, 45)]));
    let orders = [
        Order::go(PathQuery::new((0, 0), (66, 42))).in_formation(Formation::wedge().keeping_pace(), None),
        Order::catch(foe, here.clone().within(1.5)).taking_turns(),
        Order::flee(foe, here.clone().at_least(20.0).or_nearest()),
        Order::catch(foe, here.within(7.0).at_least(3.0).in_sight()),
        Order::go(PathQuery::new((0, 0), (6, 42))),
    ];
    walkers.chunks(40).zip(orders).for_each(|(squad, order)| crowd.order_group(squad.to_vec(), order));
    (0..400).fold(0, |hash, tick| {
        grid.set(any_cell(rng), Terrain::weighted(3)).unwrap();
        between_ticks(tick, &mut grid, &mut crowd);
        crowd.tick(&grid, Duration::from_secs(1) / 32);
        let positions = walkers.iter().flat_map(|&walker| crowd.state(walker).unwrap().position.to_array());
        positions.map(f32::to_bits).fold(hash, mix)
    })
}

#[test]
fn a_battle_on_cells() {
    assert_eq!(battle(None, |_, _, _| ()), 7_193_762_749_214_425_550);
}

#[test]
fn a_battle_of_round_bodies() {
    assert_eq!(battle(Some(Steering::new(0.35)), |_, _, _| ()), 13_662_283_585_815_509_405);
}

#[test]
fn a_clone_goes_on_as_the_original_would() {
    let roll_back = |_, grid: &mut Grid, crowd: &mut Crowd| {
        let earlier = (GridState::of(grid), crowd.clone());
        grid.set((40, 41), Terrain::WALL).unwrap();
        crowd.tick(grid, Duration::from_secs(1) / 8);
        (*grid, *crowd) = (earlier.0.into_grid(), earlier.1);
    };
    for steering in [None, Some(Steering::new(0.35))] {
        assert_eq!(battle(steering, roll_back), battle(steering, |_, _, _| ()));
    }
}

#[cfg(feature = "serde")]
#[test]
fn a_copy_that_was_serialised_goes_on_as_the_original_would() {
    let send = |tick: u32, grid: &mut Grid, crowd: &mut Crowd| {
        if tick < 8 || tick.is_multiple_of(23) {
            let bytes = postcard::to_allocvec(&(GridState::of(grid), &*crowd)).unwrap();
            let (state, copy): (GridState, Crowd) = postcard::from_bytes(&bytes).unwrap();
            assert_eq!((state.checksum(), copy.checksum()), (grid.checksum(), crowd.checksum()));
            (*grid, *crowd) = (state.into_grid(), copy);
        }
    };
    for steering in [None, Some(Steering::new(0.35))] {
        assert_eq!(battle(steering, send), battle(steering, |_, _, _| ()));
    }
}
