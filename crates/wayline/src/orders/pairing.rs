//! Who takes which place, so that their ways do not cross.

use super::formation::Pace;
use glam::Vec2;

/// Each is compared with so many that follow it in the rows, which keeps a large group's work linear.
const WINDOW: usize = 256;
const MOST_PASSES: usize = 24;
/// A larger group starts from rows, and comes near the least sum by exchanges.
const MOST_PAIRED_EXACTLY: usize = 256;
/// Two shapes are the same if their points are this near in the mean square, each shape having a spread of 1.
const SAME_SHAPE: f32 = 0.04;

pub(super) fn middle(points: &[Vec2]) -> Vec2 {
    points.first().map_or(Vec2::ZERO, |&first| {
        first + points.iter().map(|&point| point - first).sum::<Vec2>() / points.len() as f32
    })
}

/// For each start, the number of its end. There are as many of both, in the plane.
///
/// The least sum of squares keeps everyone's neighbours, and sends the front to the front. Ways that still cross are
/// then exchanged, unless the group keeps its shape or its pace: then its members never meet, though their ways may
/// cross.
pub(super) fn pair(starts: &[Vec2], ends: &[Vec2], pace: Pace) -> Vec<usize> {
    let forward = (middle(ends) - middle(starts)).normalize_or(Vec2::X);
    let (movers, mut places) = (in_rows(starts, forward), in_rows(ends, forward));
    if starts.len() <= MOST_PAIRED_EXACTLY {
        let (from, to) = (normalised(starts), normalised(ends));
        let exact = least_squares(&from, &to);
        let unlikeness = from.iter().zip(&exact).map(|(start, &end)| start.distance_squared(to[end])).sum::<f32>();
        if pace == Pace::Slowest || unlikeness <= SAME_SHAPE * starts.len() as f32 {
            return exact;
        }
        places = movers.iter().map(|&mover| exact[mover]).collect();
    }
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
    if pace != Pace::Slowest {
        exchange_while(&|a, b| parts(a, b) && parts(b, a));
    }
    let mut paired = vec![0; starts.len()];
    movers.into_iter().zip(places).for_each(|(mover, place)| paired[mover] = place);
    paired
}

/// Moved and scaled to a middle of 0 and a spread of 1. That changes no best pairing, and makes it quick to find.
fn normalised(points: &[Vec2]) -> Vec<Vec2> {
    let middle = middle(points);
    let spread = (points.iter().map(|point| point.distance_squared(middle)).sum::<f32>() / points.len() as f32).sqrt();
    points.iter().map(|&point| (point - middle) / spread.max(1e-3)).collect()
}

/// The Hungarian method: each start in turn is added along the cheapest augmenting path.
fn least_squares(starts: &[Vec2], ends: &[Vec2]) -> Vec<usize> {
    let count = starts.len();
    let (mut end_of, mut start_of) = (vec![0; count], vec![None::<usize>; count]);
    let mut prices = vec![0.0_f32; count];
    for newcomer in 0..count {
        let cost = |start: usize, end: usize| starts[start].distance_squared(ends[end]) + prices[end];
        // For each end: what it takes to free it, and the start that would move there.
        let mut reached: Vec<(f32, usize)> = (0..count).map(|end| (cost(newcomer, end), newcomer)).collect();
        let (mut open, mut closed): (Vec<usize>, Vec<usize>) = ((0..count).collect(), Vec::new());
        let free = loop {
            let nearest = (0..open.len()).min_by(|&a, &b| reached[open[a]].0.total_cmp(&reached[open[b]].0));
            let end = open.swap_remove(nearest.unwrap_or_default());
            let Some(holder) = start_of[end] else { break end };
            closed.push(end);
            for &other in &open {
                let by_holder = reached[end].0 + cost(holder, other) - cost(holder, end);
                if by_holder < reached[other].0 {
                    reached[other] = (by_holder, holder);
                }
            }
        };
        closed.into_iter().for_each(|end| prices[end] += reached[free].0 - reached[end].0);
        let mut vacant = Some(free);
        while let Some(end) = vacant {
            let start = reached[end].1;
            start_of[end] = Some(start);
            vacant = Some(std::mem::replace(&mut end_of[start], end)).filter(|_| start != newcomer);
        }
    }
    end_of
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
