//! A plain model of floors, edges, laid costs and fog, with its own Dijkstra.

use crate::reference::{Map, close};
use glam::Vec2Swizzles;
use std::collections::{BTreeSet, HashMap, HashSet};
use wayline::*;

/// A floor and a cell.
pub type At = (u64, IVec2);

pub const OVERLAY: Overlay = Overlay::Team(1);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sort {
    Walker,
    Flyer,
    Giant,
    /// It heeds [`OVERLAY`].
    Scout,
    GiantScout,
}

impl Sort {
    pub const ALL: [Self; 5] = [Self::Walker, Self::Flyer, Self::Giant, Self::Scout, Self::GiantScout];

    pub fn profile(self) -> Profile {
        let plain = if self.is_giant() { Profile::default().with_size(2) } else { Profile::default() };
        match self {
            Self::Flyer => plain.over_walls(),
            Self::Scout | Self::GiantScout => plain.with_overlay(OVERLAY),
            _ => plain,
        }
    }

    pub fn is_giant(self) -> bool {
        matches!(self, Self::Giant | Self::GiantScout)
    }

    fn is_scout(self) -> bool {
        matches!(self, Self::Scout | Self::GiantScout)
    }
}

#[derive(Clone, Default)]
pub struct ModelCell {
    /// Zero for a wall.
    pub weight: u8,
    /// The steps that its own edges bar, into it or out of it.
    pub barred: HashSet<(IVec2, IVec2)>,
    pub cost: u8,
    pub is_unexplored: bool,
    /// Under fog: its weight and barred steps as they are believed to be.
    pub belief: Option<(u8, HashSet<(IVec2, IVec2)>)>,
}

pub struct World {
    /// Only its moves and its tiling count.
    pub shape: Map,
    pub cells: HashMap<At, ModelCell>,
    pub links: Vec<(At, At, u16)>,
}

impl World {
    pub fn sides(&self, cell: IVec2) -> Vec<IVec2> {
        Map::around(cell).filter(|&next| close(self.shape.span(cell, next), 1.0)).collect()
    }

    fn under(sort: Sort, (floor, cell): At) -> Vec<At> {
        let offsets = [IVec2::ZERO, IVec2::X, IVec2::ONE, IVec2::Y];
        offsets[..if sort.is_giant() { 4 } else { 1 }].iter().map(|&offset| (floor, cell + offset)).collect()
    }

    pub fn is_barred(&self, sort: Sort, floor: u64, from: IVec2, to: IVec2) -> bool {
        let bars = |cell: &ModelCell| match &cell.belief {
            Some((_, barred)) if sort.is_scout() => barred.contains(&(from, to)),
            _ => cell.barred.contains(&(from, to)),
        };
        sort != Sort::Flyer && [from, to].iter().filter_map(|&cell| self.cells.get(&(floor, cell))).any(bars)
    }

    fn is_fenced(&self, sort: Sort, floor: u64, a: IVec2, b: IVec2) -> bool {
        self.is_stopped(sort, floor, a, b) || self.is_stopped(sort, floor, b, a)
    }

    /// Which ways an edge is barred: from the first cell, and from the second.
    fn bars(&self, sort: Sort, floor: u64, a: IVec2, b: IVec2) -> [bool; 2] {
        [self.is_barred(sort, floor, a, b), self.is_barred(sort, floor, b, a)]
    }

    /// Whether edges stop a straight step. A giant goes over a ledge as its own cell does, if the cell abreast agrees,
    /// and never steps along one that is under it.
    fn is_stopped(&self, sort: Sort, floor: u64, from: IVec2, to: IVec2) -> bool {
        if !sort.is_giant() {
            return self.is_barred(sort, floor, from, to);
        }
        let (across, is_ledge) = ((to - from).abs().yx(), |[there, back]: [bool; 2]| there != back);
        let lengthwise = [from, to].into_iter().flat_map(|cell| [cell, cell + (to - from).abs()]);
        let is_astride = lengthwise.into_iter().any(|cell| is_ledge(self.bars(sort, floor, cell, cell + across)));
        let [own, abreast] = [IVec2::ZERO, across].map(|lane| self.bars(sort, floor, from + lane, to + lane));
        is_astride || (is_ledge(own) && own[0]) || (is_ledge(abreast) && abreast != own)
    }

    /// Zero where the unit cannot stand.
    pub fn weight(&self, sort: Sort, at: At) -> u8 {
        let of_cell = |at: &At| match self.cells.get(at) {
            None => 0,
            Some(cell) if sort == Sort::Flyer => cell.weight.max(1),
            Some(cell) if sort.is_scout() => match cell.belief.as_ref().map_or(cell.weight, |belief| belief.0) {
                0 => 0,
                weight => weight.saturating_add(cell.cost),
            },
            Some(cell) => cell.weight,
        };
        let under = Self::under(sort, at);
        let is_astride =
            sort.is_giant() && (0..4).any(|n| self.bars(sort, at.0, under[n].1, under[(n + 1) % 4].1) == [true; 2]);
        if is_astride || under.iter().any(|at| of_cell(at) == 0) { 0 } else { under.iter().map(of_cell).max().unwrap() }
    }

    fn step_cost(&self, sort: Sort, (floor, from): At, to: IVec2) -> Option<f64> {
        let (span, weight) = (self.shape.span(from, to), self.weight(sort, (floor, to)));
        let is_legal = if weight == 0 || close(span, 1.0) {
            weight > 0 && !self.is_stopped(sort, floor, from, to)
        } else {
            close(span, std::f64::consts::SQRT_2) && self.is_legal_diagonal(sort, (floor, from), to)
        };
        is_legal.then(|| span * f64::from(weight))
    }

    fn is_legal_diagonal(&self, sort: Sort, (floor, from): At, to: IVec2) -> bool {
        let beside: Vec<_> = self.sides(from).into_iter().filter(|&by| close(self.shape.span(by, to), 1.0)).collect();
        let open = beside.iter().filter(|&&by| self.weight(sort, (floor, by)) > 0).count();
        let is_fenced = beside.iter().any(|&by| [from, to].iter().any(|&end| self.is_fenced(sort, floor, end, by)));
        let wanted = match self.shape.moves {
            Moves::Eight => 2,
            Moves::EightCutting(Corners::One) => 1,
            Moves::EightCutting(Corners::Both) => 0,
            _ => 3,
        };
        open >= wanted && !is_fenced
    }

    pub fn passages(&self, sort: Sort, at: At) -> Vec<(At, f64)> {
        let steps = Map::around(at.1).filter_map(|to| Some(((at.0, to), self.step_cost(sort, at, to)?)));
        let is_hidden = sort.is_scout() && self.cells[&at].is_unexplored;
        let links = self.links.iter().filter(|link| link.0 == at && !is_hidden && self.weight(sort, link.1) > 0);
        steps.chain(links.map(|&(_, to, cost)| (to, cost.into()))).collect()
    }

    pub fn costs(&self, sort: Sort, start: At) -> HashMap<At, f64> {
        let (mut done, mut open) = (HashMap::new(), BTreeSet::from([(0, start.0, start.1.to_array())]));
        while let Some((bits, floor, cell)) = open.pop_first() {
            let (cost, at) = (f64::from_bits(bits), (floor, IVec2::from(cell)));
            if self.weight(sort, at) > 0 && !done.contains_key(&at) {
                done.insert(at, cost);
                let onward = self.passages(sort, at).into_iter().filter(|(to, _)| !done.contains_key(to));
                open.extend(onward.map(|(to, step)| ((cost + step).to_bits(), to.0, to.1.to_array())));
            }
        }
        done
    }

    /// What it costs to go through these cells, if that can be done.
    pub fn price(&self, sort: Sort, cells: &[At]) -> Option<f64> {
        let cheapest = |pair: &[At]| {
            let ways = self.passages(sort, pair[0]).into_iter().filter(|way| way.0 == pair[1]);
            ways.map(|way| way.1).reduce(f64::min)
        };
        cells.windows(2).map(cheapest).sum()
    }
}
