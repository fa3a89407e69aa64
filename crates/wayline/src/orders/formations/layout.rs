//! Sets a formation down on the ground round its goal.

use crate::{
    Grid, Profile, Reach, Tiling, Work,
    agents::{Agents, FormationRank, Place, Slot},
    motors::Motors,
    orders::{
        formation::{Company, Pace},
        order::Order,
        pairing::{middle, pair},
        routing,
        tuning::SHAPE_DETOUR_STEPS,
    },
    search::Ends,
    space::{Cell, CellMap, CellSet, Cost, Ground, Spread},
};
use glam::{IVec2, Vec2};
use std::{cell::OnceCell, cmp::Reverse, collections::BTreeSet, ops::Range};

/// Points that lie between two cells all fall to one side.
const BIAS: Vec2 = Vec2::splat(0.01);
/// A place that is taken or a wall moves by up to so many cells. Beyond that, it goes to the middle.
const NUDGE: i32 = 2;
const MOST_FLOODED: usize = 1 << 14;

/// A formation at its goal. Points are in the plane.
pub(super) struct Layout {
    /// Of the largest member that can get there. Places are chosen for it.
    pub(super) profile: Profile,
    pub(super) centre: Cell,
    reach: Reach,
    pace: Pace,
    origin: Vec2,
    facing: Vec2,
    /// With x to the right and y ahead.
    pub(super) offsets: Vec<Vec2>,
    pub(super) positions: Vec<Vec2>,
    /// Runs of members, and of offsets, that have one rank and one size. Each has the profile that its places are
    /// chosen for.
    pub(super) companies: Vec<(Range<usize>, Profile)>,
}

/// What a formation's members must be sorted by.
pub(in crate::orders) fn company_of(agents: &Agents, slot: Slot) -> (FormationRank, u8) {
    (agents[slot].traits().formation_rank(), agents[slot].extent().0)
}

/// An offset, for a formation that faces this way.
pub(in crate::orders) fn turned(offset: Vec2, facing: Vec2) -> Vec2 {
    facing * offset.y - facing.perp() * offset.x
}

/// The cost of two straight runs from one cell to another, and where they meet.
pub(in crate::orders) fn plain_way(ground: &Ground, from: Cell, to: Cell) -> Option<(Cost, Cell)> {
    let lattice = &ground.lattice;
    let sweep = lattice.elbow(lattice.axes(to) - lattice.axes(from));
    let by =
        |elbow: IVec2| lattice.cell_at_axes(elbow).and_then(|elbow| Some((ground.walk(from, [elbow, to])?, elbow)));
    by(lattice.axes(from) + sweep).or_else(|| by(lattice.axes(to) - sweep)).filter(|_| ground.is_open(from))
}

/// The cell of a unit whose middle is on a point.
pub(super) fn cell_under(ground: &Ground, profile: &Profile, point: Vec2) -> Option<Cell> {
    let tiling = ground.lattice.tiling;
    let axes =
        Some(tiling.off_plane(point) - profile.extent.shift() + BIAS).filter(|axes| axes.abs().max_element() < 1e6)?;
    ground.lattice.cell_at_axes(tiling.nearest_axes(axes))
}

/// Shifts a formation by less than a cell, so that its middle place is on a centre. Places that lay on the borders of
/// cells would fall to either side at the least slant.
fn settle_on_centres(offsets: &mut [Vec2], main: Range<usize>, tiling: Tiling, origin: Vec2, facing: Vec2) {
    let Some(&middle) = offsets[main].iter().min_by(|a, b| a.length_squared().total_cmp(&b.length_squared())) else {
        return;
    };
    let point = origin + turned(middle, facing);
    let shift = tiling.to_plane(tiling.nearest_axes(tiling.off_plane(point) + BIAS).as_vec2()) - point;
    if shift.length() < 1.0 {
        offsets.iter_mut().for_each(|offset| *offset += Vec2::new(shift.perp_dot(facing), shift.dot(facing)));
    }
}

impl Layout {
    /// `None` if the goal is out of reach.
    pub(super) fn new(
        agents: &Agents,
        motors: &Motors,
        grid: &Grid,
        members: &[Slot],
        order: &Order,
        budget: &mut Work,
    ) -> Option<Self> {
        let ((formation, facing), lattice) = (order.formation.as_deref()?, grid.lattice());
        let mut by_size = members.to_vec();
        by_size.sort_by_key(|&slot| Reverse(agents[slot].extent().0));
        let resolve = |slot: Slot, budget: &mut Work| {
            let query = order.query.clone().starting_on(agents[slot].cell().xy());
            Some((slot, Ends::resolve(grid, &routing::suited_to(agents, slot, query), budget).ok()?))
        };
        let (leader, ends) = by_size.into_iter().find_map(|slot| resolve(slot, budget))?;
        let (centre, extent) = (*ends.goals.first()?, agents[leader].extent());
        let is_free = members.iter().all(|&slot| agents[slot].stops_anywhere());
        let point = order.point.filter(|_| is_free && ends.reach == Reach::Goal);
        let origin = lattice.tiling.to_plane(point.unwrap_or(lattice.axes(centre).as_vec2() + extent.shift()));
        let positions: Vec<Vec2> =
            members.iter().map(|&slot| lattice.tiling.to_plane(motors.state(agents, slot).position)).collect();
        let here = middle(&positions);
        let travel = (origin - here).normalize_or(Vec2::Y);
        let facing = facing.map_or(travel, |facing| lattice.tiling.to_plane(facing).normalize_or(travel));
        let present = positions.iter().map(|&at| Vec2::new((at - here).perp_dot(travel), (at - here).dot(travel)));
        // On a slant, places must be this much farther apart to fall on different cells.
        let slant = if lattice.tiling.is_hex() { 1.0 } else { facing.abs().max_element() };
        let (mut companies, mut sizes, mut first) = (Vec::new(), Vec::new(), 0);
        for run in members.chunk_by(|&a, &b| company_of(agents, a) == company_of(agents, b)) {
            let model = if agents[run[0]].extent() == extent { leader } else { run[0] };
            let size = f32::from(agents[model].extent().0);
            sizes.push(Company {
                count: run.len(),
                least_spacing: size / slant,
                usual_spacing: size + if is_free { 0.5 } else { 0.0 },
            });
            companies.push((first..first + run.len(), agents[model].profile().clone()));
            first += run.len();
        }
        let mut offsets = formation.offsets_by_company(present.collect(), &sizes);
        if let Some((main, profile)) = companies.iter().max_by_key(|(run, _)| run.len()).filter(|_| !is_free) {
            settle_on_centres(&mut offsets, main.clone(), lattice.tiling, origin - profile.extent.shift(), facing);
        }
        Some(Self {
            profile: agents[leader].profile().clone(),
            centre,
            reach: ends.reach,
            pace: formation.pace,
            origin,
            facing,
            offsets,
            positions,
            companies,
        })
    }

    /// A place for each member that there is room for, given the points that they will come from.
    pub(super) fn places(&self, agents: &Agents, grid: &Grid, members: &[Slot], from: &[Vec2]) -> Vec<(Slot, Place)> {
        let lattice = grid.lattice();
        let (everyone, mut taken): (BTreeSet<Slot>, _) = (members.iter().copied().collect(), CellSet::default());
        let is_free = members.iter().all(|&slot| agents[slot].stops_anywhere());
        let point = |place: &Place| {
            lattice.tiling.to_plane(place.point.filter(|_| is_free).unwrap_or(lattice.axes(place.cell).as_vec2()))
        };
        let mut placed = Vec::new();
        for (run, profile) in &self.companies {
            let places = self.ground_plan(agents, grid, (&self.offsets[run.clone()], profile), &everyone, &mut taken);
            let ends: Vec<Vec2> = places.iter().map(point).collect();
            let paired = pair(&from[run.clone()][..ends.len()], &ends, self.pace);
            placed.extend(members[run.clone()].iter().zip(paired).map(|(&slot, place)| (slot, places[place])));
        }
        placed
    }

    fn ground_plan(
        &self,
        agents: &Agents,
        grid: &Grid,
        (offsets, profile): (&[Vec2], &Profile),
        members: &BTreeSet<Slot>,
        taken: &mut CellSet,
    ) -> Vec<Place> {
        let (ground, extent) = (grid.ground_for(profile), profile.extent);
        let lattice = &ground.lattice;
        let steps_to =
            |cell: Cell| (lattice.distance_between(self.centre, cell).0 / Cost::STRAIGHT.0) as u32 + SHAPE_DETOUR_STEPS;
        let flood = || {
            let mut flood = Spread::new(self.centre);
            std::iter::from_fn(move || flood.next(lattice, |cell| ground.exits(cell)))
        };
        let radius = self.offsets.iter().map(|offset| offset.x.abs() + offset.y.abs()).fold(0.0, f32::max);
        let farthest = (radius as u32).saturating_add(SHAPE_DETOUR_STEPS + NUDGE as u32);
        let near = OnceCell::<CellMap<u32>>::new();
        // A place behind a pillar belongs to the formation, and one behind a long wall does not.
        let is_joined = |cell: Cell| {
            let near = || {
                near.get_or_init(|| flood().take_while(|&(_, steps)| steps <= farthest).take(MOST_FLOODED).collect())
            };
            plain_way(ground, self.centre, cell).is_some()
                || near().get(&cell).is_some_and(|&steps| steps <= steps_to(cell))
        };
        let mut take = |cell: Cell| {
            let is_free = |under: Cell| {
                !taken.contains(&under)
                    && agents.reserved_goals().owner(under).is_none_or(|owner| members.contains(&owner))
            };
            let has_room = extent.cells(cell, lattice.size).all(is_free);
            taken.extend(extent.cells(cell, lattice.size).filter(|_| has_room));
            has_room
        };
        let (mut places, mut displaced) = (Vec::new(), Vec::new());
        for point in offsets.iter().map(|&offset| self.origin + turned(offset, self.facing)) {
            match cell_under(ground, profile, point) {
                Some(cell) if ground.is_open(cell) && is_joined(cell) && take(cell) => {
                    places.push(Place { cell, point: Some(lattice.tiling.off_plane(point)), reach: self.reach });
                }
                wanted => displaced.push(wanted),
            }
        }
        let mut nudges: Vec<IVec2> =
            (-NUDGE..=NUDGE).flat_map(|y| (-NUDGE..=NUDGE).map(move |x| IVec2::new(x, y))).collect();
        nudges.sort_by_key(|&nudge| lattice.tiling.span_squared(nudge));
        let mut from_the_middle = flood().map(|(cell, _)| cell);
        for wanted in displaced {
            let beside = wanted.iter().flat_map(|&cell| {
                nudges.iter().filter_map(move |&nudge| lattice.cell_at_axes(lattice.axes(cell) + nudge))
            });
            let nudged = beside.filter(|&cell| ground.is_open(cell) && is_joined(cell)).find(|&cell| take(cell));
            let cell = nudged.or_else(|| from_the_middle.find(|&cell| take(cell)));
            places.extend(cell.map(|cell| Place { cell, point: None, reach: self.reach }));
        }
        places
    }
}
