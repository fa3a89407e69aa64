//! Thin walls, ledges and doors between cells, in both ways of moving.

use crate::{free::yard::*, seeds::seeds};
use fastrand::Rng;
use std::time::Duration;
use wayline::{crowd::*, *};

const GATE: FixtureId = FixtureId(1);
/// On cells, and as a round body.
const RADII: [Option<f32>; 2] = [None, Some(RADIUS)];

/// A map of 12 by 8, with this edge from x = 5 to x = 6 in all rows but some.
fn fenced(edge: Edge, gaps: &[u32]) -> Yard {
    let mut grid = open(12, 8);
    grid.set_edges((0..8).filter(|y| !gaps.contains(y)).map(|y| (UVec2::new(5, y), UVec2::new(6, y), edge))).unwrap();
    Yard::new(grid)
}

fn add(yard: &mut Yard, at: impl Into<Vec2>, radius: Option<f32>, traits: Traits) -> WalkerId {
    let walker = yard.add_on_cells(at, traits);
    yard.set_radius(walker, radius);
    walker
}

/// Whether a move passes through a side of a square cell that may not be crossed that way.
fn breaks_through(grid: &Grid, from: Vec2, to: Vec2) -> bool {
    let stops = |near: UVec2, far: UVec2| {
        let (middle, normal) = (near.as_vec2().midpoint(far.as_vec2()), far.as_vec2() - near.as_vec2());
        let [before, after] = [from, to].map(|point| (point - middle).dot(normal));
        before <= 0.0 && after > 0.0 && from.lerp(to, before / (before - after)).distance(middle) < 0.49
    };
    grid.edges().any(|(a, b, edge)| stops(b, a) || (edge == Edge::Wall && stops(a, b)))
}

/// Runs until all orders have ended, and sees that nobody breaks through an edge.
#[track_caller]
fn run_watching(yard: &mut Yard, seconds: u32) {
    for _ in 0..seconds * RATE {
        let before: Vec<_> = yard.walkers.keys().map(|&walker| (walker, yard.at(walker))).collect();
        let has_moved = yard.tick();
        for (walker, from) in before {
            let (to, radius) = (yard.at(walker), yard.walkers[&walker].radius);
            assert!(
                !breaks_through(&yard.grid, from, to),
                "{radius:?} went from {from} to {to} on tick {}",
                yard.ticks
            );
        }
        if !has_moved && yard.walkers.values().all(|watched| !watched.has_order) {
            return;
        }
    }
    let open = yard.walkers.iter().filter(|(_, watched)| watched.has_order);
    panic!("not done: {:?}", open.map(|(&walker, watched)| (watched.radius, yard.state(walker))).collect::<Vec<_>>());
}

#[test]
fn every_kind_of_walker_goes_round_by_the_gap() {
    let straight = Traits::new(SPEED).with_gait(Gait::AnyAngle);
    for (radius, traits) in [(None, solid()), (None, straight), (Some(RADIUS), solid()), (Some(0.8), solid())] {
        let mut yard = fenced(Edge::Wall, &[6, 7]);
        let walker = add(&mut yard, (3.0, 1.0), radius, traits);
        yard.send(walker, (8.0, 1.0));
        run_watching(&mut yard, 20);
        yard.assert_arrived(walker, (8.0, 1.0));
    }
}

#[test]
fn a_large_walker_needs_a_gap_as_wide_as_itself() {
    for (gaps, outcome) in [(&[3][..], Err(PathError::Unreachable)), (&[3, 4], Ok(Reach::Goal))] {
        let mut yard = fenced(Edge::Wall, gaps);
        let walker = yard.add_on_cells((1.5, 1.5), solid());
        yard.crowd.set_steering(&yard.grid, walker, &Profile::default().with_size(2), None).unwrap();
        yard.order(walker, Order::go(PathQuery::new((0, 0), (9, 1))));
        run_watching(&mut yard, 20);
        assert_eq!(yard.outcomes(walker), [outcome]);
    }
}

#[test]
fn a_ledge_leads_one_way() {
    for radius in RADII {
        let mut yard = fenced(Edge::OneWay, &[]);
        let walker = add(&mut yard, (2.0, 1.0), radius, solid());
        yard.send(walker, (9.0, 3.0));
        run_watching(&mut yard, 4);
        yard.assert_arrived(walker, (9.0, 3.0));
        yard.send(walker, (2.0, 1.0));
        run_watching(&mut yard, 1);
        assert_eq!(yard.outcomes(walker)[1], Err(PathError::Unreachable));
    }
}

#[test]
fn a_blow_throws_no_body_through_a_thin_wall() {
    let mut yard = fenced(Edge::Wall, &[]);
    let body = yard.add_with((4.0, 4.0), 0.1, solid());
    yard.crowd.knock_back(body, Vec2::new(300.0, 9.0)).unwrap();
    run_watching(&mut yard, 60);
    assert!((5.0..5.41).contains(&yard.at(body).x), "{}", yard.at(body));
}

#[test]
fn a_door_between_two_cells_is_waited_at_until_it_opens_or_patience_ends() {
    for radius in RADII {
        let mut yard = fenced(Edge::Wall, &[4]);
        yard.grid.place_fixture(GATE, Fixture::ClosedEdge(UVec2::new(5, 4), UVec2::new(6, 4), None)).unwrap();
        let patient = add(&mut yard, (2.0, 4.0), radius, solid());
        let hasty = add(&mut yard, (9.0, 4.0), radius, solid().with_door_patience(Duration::from_secs(1)));
        yard.send(patient, (10.0, 1.0));
        yard.send(hasty, (1.0, 1.0));
        yard.run(8);
        assert!(yard.at(patient).x < 5.5 && yard.walkers[&patient].notices.contains(&Notice::AtDoor(GATE)));
        assert!(yard.at(hasty).x > 5.5 && matches!(yard.outcomes(hasty)[..], [Err(_)]), "{:?}", yard.outcomes(hasty));
        yard.grid.remove_fixture(GATE);
        run_watching(&mut yard, 10);
        yard.assert_arrived(patient, (10.0, 1.0));
    }
}

#[test]
fn a_wall_that_is_built_across_the_way_is_walked_round() {
    for radius in RADII {
        let mut yard = Yard::new(open(12, 8));
        let walker = add(&mut yard, (1.0, 1.0), radius, solid());
        yard.send(walker, (10.0, 1.0));
        (0..RATE / 2).for_each(|_| _ = yard.tick());
        yard.grid.set_edges((0..7).map(|y| (UVec2::new(5, y), UVec2::new(6, y), Edge::Wall))).unwrap();
        run_watching(&mut yard, 20);
        yard.assert_arrived(walker, (10.0, 1.0));
    }
}

#[test]
fn a_group_gathers_on_the_side_of_the_wall_that_it_was_sent_to() {
    for radius in RADII {
        let mut yard = fenced(Edge::Wall, &[7]);
        let members: Vec<_> =
            (0..12).map(|at| add(&mut yard, UVec2::new(at % 3, at / 3).as_vec2(), radius, solid())).collect();
        yard.crowd.order_group(members.iter().copied(), yard.order_to((6.0, 1.0)));
        members.iter().for_each(|&walker| yard.watched(walker).has_order = true);
        run_watching(&mut yard, 40);
        assert!(members.iter().all(|&walker| yard.outcomes(walker) == [Ok(Reach::Goal)] && yard.at(walker).x > 5.5));
    }
}

#[test]
fn two_crowds_pass_through_one_gap() {
    for radius in RADII {
        let mut yard = fenced(Edge::Wall, &[4]);
        let ways =
            (1..7).flat_map(|y| [(1.0, 10.0), (9.0, 2.0)].map(|(from, to)| [from, to].map(|x| Vec2::new(x, y as f32))));
        let sent: Vec<_> = ways.map(|[from, to]| (add(&mut yard, from, radius, solid()), to)).collect();
        sent.iter().for_each(|&(walker, goal)| yard.send(walker, goal));
        run_watching(&mut yard, 60);
        assert!(sent.iter().all(|&(walker, _)| yard.outcomes(walker) == [Ok(Reach::Goal)]), "{radius:?}");
    }
}

/// With edges on about this share of the sides, of which one in `ledges` is a ledge.
fn maze(rng: &mut Rng, share: f32, ledges: u8) -> Grid {
    let moves = rng.choice([Moves::Four, Moves::Eight, Moves::Eight, Moves::EightCutting(Corners::Both)]).unwrap();
    let terrain = |_| if rng.u8(..12) == 0 { Terrain::WALL } else { Terrain::OPEN };
    let mut grid = Grid::from_fn(UVec2::splat(14), moves, terrain).unwrap();
    for (cell, side) in (0..169).flat_map(|at| [UVec2::X, UVec2::Y].map(|side| (UVec2::new(at % 13, at / 13), side))) {
        let edge =
            if rng.u8(..ledges) == 0 { rng.choice([Edge::OneWay, Edge::OneWayBack]).unwrap() } else { Edge::Wall };
        if rng.f32() < share {
            grid.set_edge(cell, cell + side, edge).unwrap();
        }
    }
    grid
}

fn open_centres(grid: &Grid, rng: &mut Rng) -> Vec<Vec2> {
    let mut centres: Vec<_> =
        grid.iter().filter(|(_, terrain)| !terrain.is_wall()).map(|(cell, _)| cell.as_vec2()).collect();
    rng.shuffle(&mut centres);
    centres
}

#[test]
fn a_lone_walker_arrives_wherever_a_route_leads_among_edges() {
    for mut rng in seeds(200).map(Rng::with_seed) {
        let mut yard = Yard::new(maze(&mut rng, 0.3, 3));
        let (centres, radius) = (open_centres(&yard.grid, &mut rng), rng.bool().then(|| 0.1 + rng.f32() * 0.39));
        let gait = rng.choice([Gait::CellByCell, Gait::AnyAngle]).unwrap();
        let walker = add(&mut yard, centres[0], radius, Traits::new(rng.choice([3.0, 8.0]).unwrap()).with_gait(gait));
        yard.send(walker, centres[1]);
        run_watching(&mut yard, 60);
        let is_reachable = yard.grid.is_reachable(centres[0].as_uvec2(), centres[1].as_uvec2());
        assert_eq!(yard.outcomes(walker) == [Ok(Reach::Goal)], is_reachable, "{radius:?}: {:?}", yard.outcomes(walker));
    }
}

#[test]
fn nobody_in_a_crowd_is_pushed_through_an_edge_or_left_without_an_outcome() {
    for mut rng in seeds(30).map(Rng::with_seed) {
        let mut yard = Yard::new(maze(&mut rng, 0.2, 6));
        let (centres, round_share) = (open_centres(&yard.grid, &mut rng), rng.choice([0.0, 0.5, 1.0]).unwrap());
        for trip in centres.chunks(2).take(25) {
            let radius = (rng.f32() < round_share).then(|| 0.15 + rng.f32() * 0.3);
            let walker = add(&mut yard, trip[0], radius, solid().with_patience(Duration::from_secs(3)));
            yard.send(walker, trip[1]);
        }
        run_watching(&mut yard, 200);
    }
}
