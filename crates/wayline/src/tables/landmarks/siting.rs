//! Chooses where landmarks stand: far from each other, and toward the rim.

use super::{Potentials, Scale, Surroundings, Table};
use crate::{
    Work,
    tables::{Place, Region, Subgoals},
};
use std::{collections::BTreeMap, ops::Range};

/// Landmarks are chosen from about so many subgoals.
const CANDIDATES: usize = 2048;

struct Candidate {
    place: Place,
    potentials: Potentials,
    /// The drops to the nearest landmark, and to all of them together.
    nearest: u64,
    total: u64,
}

fn candidates(subgoals: &Subgoals) -> Vec<Place> {
    let stride = subgoals.count().div_ceil(CANDIDATES).max(1);
    let mut skipped = 0;
    let mut places = Vec::new();
    for number in 0..subgoals.layout().len() {
        let chunk = subgoals.numbered(number);
        let ranks = (skipped..chunk.subgoal_count()).step_by(stride);
        skipped = skipped + ranks.len() * stride - chunk.subgoal_count();
        places.extend(ranks.map(|rank| chunk.subgoal(Place(subgoals.layout().corner(number)), rank)));
    }
    places
}

/// For each of these landmarks, a subgoal in each network of regions. The earlier landmarks must be in the table.
pub(super) fn sites(
    landmarks: Range<usize>,
    table: &Table,
    scale: Scale,
    Surroundings { ground, regions, crossings, subgoals, .. }: Surroundings,
    budget: &mut Work,
) -> Vec<Vec<Place>> {
    let mut network_of = crossings().networks();
    let mut networks = BTreeMap::<Region, Vec<Candidate>>::new();
    for place in candidates(subgoals) {
        budget.spend(Work(2));
        let potentials = *table.row(subgoals, subgoals.chunk(place), place);
        let drops = potentials[..landmarks.start].iter().map(|&potential| u64::from(!potential));
        let (nearest, total) = (drops.clone().min().unwrap_or(0), drops.sum());
        if let Some(region) = regions.of(ground, subgoals.frame().cell(place)) {
            networks.entry(network_of(region)).or_default().push(Candidate { place, potentials, nearest, total });
        }
    }
    let choose = |candidates: &mut Vec<Candidate>| {
        let score = |c: &&Candidate| (u128::from(c.nearest) * u128::from(c.total).pow(4), std::cmp::Reverse(c.place));
        let &Candidate { place, potentials, .. } = candidates.iter().max_by_key(score)?;
        // Its own flood is yet to run, so the drop from it is taken to be the best lower bound that there is.
        for other in candidates {
            let gaps = (0..landmarks.start).map(|at| u32::from(potentials[at].abs_diff(other.potentials[at])));
            let drop = gaps.fold(scale.drop_over(&ground.lattice, other.place.xy() - place.xy()), u32::max);
            other.nearest = other.nearest.min(drop.into());
            other.total += u64::from(drop);
        }
        Some(place)
    };
    landmarks.clone().map(|_| networks.values_mut().filter_map(choose).collect()).collect()
}
