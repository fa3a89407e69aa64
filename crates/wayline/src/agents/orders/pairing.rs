//! Who takes which place, so that their ways do not cross.

use glam::Vec2;

/// Each is compared with so many that follow it in the rows, which keeps a large group's work linear.
const WINDOW: usize = 256;
const MOST_PASSES: usize = 24;

pub(super) fn middle(points: &[Vec2]) -> Vec2 {
    points.first().map_or(Vec2::ZERO, |&first| {
        first + points.iter().map(|&point| point - first).sum::<Vec2>() / points.len() as f32
    })
}

/// For each start, the number of its end. There are as many of both, in the plane.
///
/// The least sum of squares keeps everyone's neighbours, and sends the front to the front. Ways that still cross are
/// then exchanged.
pub(super) fn pair(starts: &[Vec2], ends: &[Vec2]) -> Vec<usize> {
    let forward = (middle(ends) - middle(starts)).normalize_or(Vec2::X);
    let (movers, mut places) = (in_rows(starts, forward), in_rows(ends, forward));
    let mut exchange_while = |is_better: &dyn Fn([Vec2; 2], [Vec2; 2]) -> bool| {
        for _ in 0..MOST_PASSES {
            let mut has_changed = false;
            for (a, b) in (0..movers.len()).flat_map(|a| (a + 1..movers.len().min(a + WINDOW)).map(move |b| (a, b))) {
                if is_better([starts[movers[a]], ends[places[a]]], [starts[movers[b]], ends[places[b]]]) {
                    places.swap(a, b);
                    has_changed = true;
                }
            }
            if !has_changed {
                break;
            }
        }
    };
    exchange_while(&|a, b| (a[0] - b[0]).dot(a[1] - b[1]) < -1e-3);
    exchange_while(&|a, b| parts(a, b) && parts(b, a));
    let mut paired = vec![0; starts.len()];
    movers.into_iter().zip(places).for_each(|(mover, place)| paired[mover] = place);
    paired
}

/// Whether the line through one way has the ends of another on its two sides.
fn parts([from, to]: [Vec2; 2], other: [Vec2; 2]) -> bool {
    (to - from).perp_dot(other[0] - from) * (to - from).perp_dot(other[1] - from) < -1e-3
}

/// From one side to the other.
fn in_rows(points: &[Vec2], forward: Vec2) -> Vec<usize> {
    let mut numbers: Vec<usize> = (0..points.len()).collect();
    let along = |axis: Vec2| move |&a: &usize, &b: &usize| axis.dot(points[a]).total_cmp(&axis.dot(points[b]));
    numbers.sort_by(along(forward.perp()));
    numbers.chunks_mut(points.len().isqrt().max(1)).for_each(|file| file.sort_by(along(forward)));
    numbers
}
