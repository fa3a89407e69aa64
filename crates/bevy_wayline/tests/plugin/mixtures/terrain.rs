//! The test's own idea of a map, and a simple flood over it.

use bevy::prelude::*;
use std::collections::{HashMap, HashSet, VecDeque};

pub const SIZE: IVec2 = IVec2::new(30, 20);

#[derive(Clone, Default)]
pub struct Model {
    pub walls: HashSet<IVec2>,
    /// The steps that an edge forbids.
    pub barred: HashSet<(IVec2, IVec2)>,
    pub links: Vec<(IVec2, IVec2)>,
}

/// The cells of a square, from its lowest.
pub fn square(corner: IVec2, side: i32) -> impl Iterator<Item = IVec2> {
    (0..side * side).map(move |at| corner + IVec2::new(at % side, at / side))
}

impl Model {
    pub fn is_open(&self, cell: IVec2) -> bool {
        cell.cmpge(IVec2::ZERO).all() && cell.cmplt(SIZE).all() && !self.walls.contains(&cell)
    }

    pub fn is_fenced(&self, a: IVec2, b: IVec2) -> bool {
        self.barred.contains(&(a, b)) || self.barred.contains(&(b, a))
    }

    /// Whether a unit can rest with its lowest cell here.
    pub fn fits(&self, corner: IVec2, side: i32) -> bool {
        let is_astride = |cell: IVec2| {
            [IVec2::X, IVec2::Y]
                .iter()
                .any(|&out| (cell + out - corner).max_element() < side && self.is_fenced(cell, cell + out))
        };
        square(corner, side).all(|cell| self.is_open(cell) && !is_astride(cell))
    }

    /// The steps from `start` to each cell, with no diagonals. A large unit crosses a ledge in one stride.
    pub fn flood(&self, start: IVec2, side: i32, is_taken: impl Fn(IVec2) -> bool) -> HashMap<IVec2, i32> {
        let (mut steps, mut queue) = (HashMap::from([(start, 0)]), VecDeque::from([start]));
        while let Some(at) = queue.pop_front() {
            let stride = |out: IVec2, length: i32| {
                let is_legal = |cell: IVec2| {
                    !self.barred.contains(&(cell, cell + out)) && self.is_open(cell + out) && !is_taken(cell + out)
                };
                (0..length).all(|done| square(at + out * done, side).all(is_legal)).then_some(at + out * length)
            };
            let strides =
                [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|out| [stride(out, 1), stride(out, side)]);
            let hops = self.links.iter().filter(|link| link.0 == at).map(|link| link.1);
            for next in
                strides.into_iter().flatten().flatten().chain(hops.filter(|&exit| !square(exit, side).any(&is_taken)))
            {
                if self.fits(next, side) && !steps.contains_key(&next) {
                    steps.insert(next, steps[&at] + (next - at).abs().element_sum().min(side));
                    queue.push_back(next);
                }
            }
        }
        steps
    }
}
