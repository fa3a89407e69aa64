//! The routes of a formation that marches in its shape.
//!
//! One *lead route* runs from the group's middle to its goal, with a *station* every few cells. At each, a member's
//! point is as far along that route as it stands ahead, and as far beside it as the ground allows.

use super::{
    layout::{Layout, cell_under, plain_way, turned},
    paces::{Mark, Width},
    straightening::line,
};
use crate::{
    Grid, PathQuery, Pathfinder, Profile, Route, Work,
    orders::{
        formation::Pace,
        pairing::{middle, pair},
        tuning::{CELLS_PER_WORK, FLOOD_SLICE},
    },
    space::{Cell, Cost, Ground},
};
use glam::Vec2;
use std::ops::{Range, RangeInclusive};

/// Cells from one station to the next.
const STATION_PITCH: usize = 4;
/// A formation takes at least so many cells to form up, to wheel, and to take its places.
const LEAST_SPAN: usize = 8;
/// Its flanks keep this far from a corner.
const ELBOW_ROOM: f32 = 0.5;
/// A formation keeps off walls by at most so many cells.
const WIDEST_BERTH: f32 = 16.0;
/// How often each berth is evened out with its neighbours.
const PULLS: usize = 32;
/// How much of its distance from the lead route a member keeps, where it cannot keep more.
const NARROWINGS: [f32; 4] = [1.0, 0.6, 0.3, 0.0];

#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct LeadRoute {
    /// Each cell, with what it costs to get there.
    cells: Vec<(Cell, Cost)>,
    points: Vec<Vec2>,
    /// Numbers of cells.
    stations: Vec<usize>,
    /// For each station, how far to the right of the route the formation passes.
    berths: Vec<f32>,
    /// The route's heading is taken over so many cells each way. A wide formation must wheel gently.
    span: usize,
}

/// The berths that swerve least, given the room at each station.
fn pulled_taut(rooms: &[RangeInclusive<f32>]) -> Vec<f32> {
    let mut berths = vec![0.0; rooms.len() + 2];
    for _ in 0..PULLS {
        for (before, room) in rooms.iter().enumerate() {
            berths[before + 1] = f32::midpoint(berths[before], berths[before + 2]).max(*room.start()).min(*room.end());
        }
    }
    berths[1..=rooms.len()].to_vec()
}

impl LeadRoute {
    pub(super) fn new(grid: &Grid, layout: &Layout, route: &Route) -> Self {
        let ground = grid.ground_for(&layout.profile);
        let cells: Vec<_> = route.costs(ground, &grid.fixtures.links).collect();
        let point = |&(cell, _): &(Cell, Cost)| {
            grid.tiling().to_plane(grid.lattice().axes(cell).as_vec2() + layout.profile.extent.shift())
        };
        let reach =
            layout.offsets.iter().fold(Vec2::ZERO, |reach, offset| reach.max(offset.abs())).min(Vec2::splat(1e4));
        let margin = reach.y as usize + LEAST_SPAN;
        let stations = (margin..cells.len().saturating_sub(margin)).step_by(STATION_PITCH).collect();
        let mut lead = Self {
            points: cells.iter().map(point).collect(),
            cells,
            stations,
            berths: Vec::new(),
            span: LEAST_SPAN.max(reach.x as usize),
        };
        let room = |&station: &usize| lead.room_at(ground, layout, station, reach.x + ELBOW_ROOM);
        lead.berths = pulled_taut(&lead.stations.iter().map(room).collect::<Vec<_>>());
        lead
    }

    /// The cheapest route hugs each corner. This is how far to its right a formation may pass, so that both flanks have
    /// room.
    fn room_at(&self, ground: &Ground, layout: &Layout, station: usize, half_width: f32) -> RangeInclusive<f32> {
        let near = station.saturating_sub(STATION_PITCH)..(station + STATION_PITCH + 1).min(self.points.len());
        let room = |side: f32| {
            let from = |at: usize| {
                let is_open = |cells: &u32| {
                    cell_under(
                        ground,
                        &layout.profile,
                        self.points[at] + turned(Vec2::X * side * *cells as f32, self.heading(at)),
                    )
                    .is_some_and(|cell| ground.is_open(cell) && ground.weight(cell) <= ground.weight(self.cells[at].0))
                };
                (1..=2 * half_width.min(WIDEST_BERTH).ceil() as u32).take_while(is_open).count()
            };
            near.clone().map(from).min().unwrap_or_default() as f32
        };
        let (left, right) = (room(-1.0), room(1.0));
        let middle = (right - left) / 2.0;
        (half_width - left).min(middle)..=(right - half_width).max(middle)
    }

    /// Which offset each member marches on, and where that is at the last station.
    pub(super) fn files(&self, layout: &Layout) -> (Vec<Vec2>, Vec<Vec2>) {
        let Some((&first, &last)) = self.stations.first().zip(self.stations.last()) else {
            return (layout.offsets.clone(), layout.positions.clone());
        };
        let at = |station: usize, offset: Vec2| self.points[station] + turned(offset, self.heading(station));
        // Far ahead, all ways are parallel, and keep everyone on their own side.
        let shift = middle(&layout.positions) - self.points[0];
        let formed: Vec<Vec2> = layout.offsets.iter().map(|&offset| at(first, offset) + shift).collect();
        let of_company = |(run, _): &(Range<usize>, _)| {
            let first = run.start;
            pair(&layout.positions[run.clone()], &formed[run.clone()], Pace::Slowest)
                .into_iter()
                .map(move |own| layout.offsets[first + own])
        };
        let offsets: Vec<Vec2> = layout.companies.iter().flat_map(of_company).collect();
        let ends = offsets.iter().map(|&offset| at(last, offset)).collect();
        (offsets, ends)
    }

    /// It is not taken across a link.
    fn heading(&self, at: usize) -> Vec2 {
        let is_step = |&number: &usize| self.points[number].distance_squared(self.points[number + 1]) < 2.5;
        let back = (at.saturating_sub(self.span)..at).rev().take_while(is_step).count();
        let on = (at..(at + self.span).min(self.points.len() - 1)).take_while(is_step).count();
        (self.points[at + on] - self.points[at - back]).normalize_or(Vec2::X)
    }

    fn stand(&self, ground: &Ground, profile: &Profile, station: usize, offset: Vec2) -> Option<(Cell, Width)> {
        let heading = self.heading(station);
        let ahead = offset.y * heading.abs().max_element();
        let on_route = station.saturating_add_signed((ahead + 0.5 * ahead.signum()) as isize).min(self.cells.len() - 1);
        let fits = |anchor: usize, point: Vec2| {
            cell_under(ground, profile, point)
                .filter(|&cell| ground.is_open(cell) && plain_way(ground, self.cells[anchor].0, cell).is_some())
        };
        let whole = fits(station, self.points[station] + turned(offset, heading)).map(|cell| (cell, Width::Full));
        let beside = |share: f32| {
            fits(on_route, self.points[on_route] + turned(Vec2::X * offset.x * share, self.heading(on_route)))
        };
        whole.or_else(|| NARROWINGS.into_iter().find_map(beside).map(|cell| (cell, Width::Narrowed)))
    }

    /// A member's route from its cell by way of the stations to its place, with a mark for each of those.
    pub(super) fn route_for(
        &self,
        grid: &Grid,
        query: &PathQuery,
        offset: Vec2,
        place: Cell,
        finder: &mut Pathfinder,
        budget: &mut Work,
    ) -> Option<(Route, Vec<Mark>)> {
        let ground = grid.ground_for(&query.profile);
        let mut at = Cell::new(query.start.x, query.start.y);
        let mut route = Route::through(&ground.lattice, at, std::iter::empty(), Cost::ZERO);
        let mut marks = vec![Mark { left: 0.0, progress: 0.0, width: Width::Full }];
        let stands = self.stations.iter().zip(&self.berths).filter_map(|(&station, &berth)| {
            Some((Some(station), self.stand(ground, &query.profile, station, offset + Vec2::X * berth)?))
        });
        for (station, (cell, width)) in stands.chain([(None, (place, Width::Full))]) {
            let progress = station.map(|station| self.cells[station].1.steps_roughly());
            let last = marks[marks.len() - 1].progress;
            // The lead route may keep off ground that is dear, and so must its members.
            let is_fair = |&(cost, _): &(Cost, Cell)| {
                let least = ground.lattice.distance_between(at, cell) * ground.lightest();
                !query.may_bar()
                    && cost.steps_roughly() <= 2.0 * least.steps_roughly().max(progress.map_or(0.0, |own| own - last))
            };
            let (leg, width) = match plain_way(ground, at, cell).filter(is_fair) {
                Some((cost, elbow)) => {
                    let straight =
                        line(ground, at, cell).and_then(|cells| Route::over(ground, &grid.fixtures.links, &cells));
                    let by_elbow = || Route::through(&ground.lattice, at, [elbow, cell].into_iter(), cost);
                    (straight.filter(|leg| leg.cost <= cost).unwrap_or_else(by_elbow), width)
                }
                None => {
                    let query = query.clone().starting_on(at.xy()).ending_on(cell).exactly();
                    (finder.find_briefly(grid, &query, FLOOD_SLICE, budget)?, Width::Narrowed)
                }
            };
            budget.spend(Work(2 + 4 * STATION_PITCH as u64 / CELLS_PER_WORK));
            let length = leg.cost.steps_roughly();
            let progress = progress.unwrap_or(if marks.len() == 1 { 0.0 } else { last + length });
            if marks.len() == 1 {
                marks[0].progress = progress - length;
            }
            route = route.followed_by(&leg);
            marks.push(Mark { left: -route.cost.steps_roughly(), progress, width });
            at = cell;
        }
        marks.iter_mut().for_each(|mark| mark.left += route.cost.steps_roughly());
        Some((route, marks))
    }
}
