//! One number for a snapshot, which peers that are in step agree on.
//!
//! It is a sum over entities and components, since queries have another order on each peer. It leaves out entity ids,
//! and what a peer may do just for show, such as sorting its sprites by depth.

use super::{
    column::{Marked, Values},
    state::State,
};
use crate::{
    maps::MapCell,
    requests::{Goal, PathRequest, RequestOption},
    save_id::SaveId,
};
use bevy::{
    ecs::entity::{EntityHashMap, EntityHashSet},
    prelude::*,
};
use std::hash::Hash;
use wayline::Checksum;

struct Sum<'a> {
    ids: &'a EntityHashMap<SaveId>,
    /// Tells a value of one column from an equal one of another.
    columns: u64,
    total: u64,
}

impl Sum<'_> {
    fn add<T, H: Hash>(&mut self, column: &[(Entity, T)], key: impl Fn(&T) -> H) {
        self.add_rows(column.iter().map(|(entity, value)| (*entity, key(value))));
    }

    fn add_hashed<T: Hash, How>(&mut self, column: &Values<T, How>) {
        self.add(column, |value| Checksum::of(value));
    }

    fn add_marked<T>(&mut self, column: &Marked<T>) {
        self.add_rows(column.iter().map(|&entity| (entity, ())));
    }

    fn add_rows(&mut self, rows: impl Iterator<Item = (Entity, impl Hash)>) {
        self.columns += 1;
        for (entity, key) in rows {
            self.total = self.total.wrapping_add(Checksum::of((self.columns, self.ids.get(&entity), key)));
        }
    }
}

/// Zero and minus zero are one value, and NaNs differ between platforms.
fn bits(value: f32) -> u32 {
    if value.is_nan() { u32::MAX } else { (value + 0.0).to_bits() }
}

fn all_bits<const N: usize>(values: impl Into<[f32; N]>) -> u64 {
    values.into().into_iter().fold(0, |sum, value| Checksum::of((sum, bits(value))))
}

pub(super) fn checksum(State { ids, settings, progress, globals, .. }: &State) -> u64 {
    let ids: &EntityHashMap<SaveId> = &ids.iter().copied().collect();
    let id = |entity: Entity| ids.get(&entity).copied();
    let mut sum = Sum { ids, columns: 0, total: 0 };

    sum.add(&settings.grids, |grid| grid.checksum());
    sum.add(&settings.layouts, |layout| [layout.origin, layout.x, layout.y].map(all_bits::<3>));
    sum.add(&settings.chunks, |chunk| (id(chunk.map), chunk.corner.map(<(i32, i32)>::from)));
    sum.add(&settings.map_links, |link| (link.ends().map(|end| cell_key(end, ids)), link.cost, link.ways));
    sum.add(&settings.maps_named, |named| id(named.0));
    sum.add_hashed(&settings.endless_maps);
    sum.add_hashed(&settings.fogs);
    sum.add_hashed(&settings.obstacles);
    sum.add_hashed(&settings.doors);
    sum.add_hashed(&settings.edges);
    sum.add_hashed(&settings.links);
    sum.add_hashed(&settings.footprints);

    sum.add(&settings.movers, |mover| (bits(mover.speed), mover.is_paused(), mover.patience, mover.door_patience));
    sum.add(&settings.steering, |steering| {
        (bits(steering.radius()), [steering.acceleration(), steering.turn_rate()].map(|own| own.map(bits)))
    });
    sum.add(&settings.masses, |mass| bits(mass.0));
    sum.add(&settings.controls, |control| all_bits::<3>(control.0));
    sum.add(&settings.desired_velocities, |_| ());
    sum.add(&settings.sights, |sight| bits(sight.0));
    sum.add(&settings.claims, |claim| id(claim.0));
    sum.add(&settings.requests, |request| request_key(request, ids));
    sum.add(&settings.itineraries, |own| own.stops().fold(0, |sum, stop| Checksum::of((sum, request_key(stop, ids)))));
    sum.add_hashed(&settings.teams);
    sum.add_hashed(&settings.ranks);
    sum.add_hashed(&settings.profiles);
    sum.add_hashed(&settings.groups);
    sum.add_hashed(&settings.keys);
    sum.add(&settings.areas, |area| {
        area.parts().iter().fold(0, |sum, (map, cells)| Checksum::of((sum, id(*map), cells)))
    });
    sum.add(&settings.keep_out, |own| own.0.iter().fold(0, |sum, &area| Checksum::of((sum, id(area)))));
    sum.add(&settings.keep_in, |own| id(own.0));
    sum.add_marked(&settings.disabled);
    sum.add_marked(&settings.solid);
    sum.add_marked(&settings.holding_ground);
    sum.add_marked(&settings.any_angle);

    sum.add(&progress.lingering, |lingering| lingering.left);
    sum.add(&progress.set_aside, |aside| aside.0.as_ref().map(|(request, _)| request_key(request, ids)));
    sum.add(&progress.crowds, |crowd| crowd.checksum());
    sum.add_rows(globals.blows.iter().map(|blow| (blow.entity, all_bits::<3>(blow.velocity))));
    let frames: EntityHashMap<_> = progress.unit_frames.iter().map(|(unit, frame)| (*unit, frame.layout())).collect();
    let turned: EntityHashSet =
        settings.facing.iter().map(|own| own.0).chain(settings.footprints.iter().map(|own| own.0)).collect();
    sum.add_rows(progress.transforms.iter().map(|&(entity, Transform { translation, rotation, .. })| {
        let place = frames.get(&entity).map_or(translation, |layout| layout.axes(translation).extend(0.0));
        let is_turn_felt = turned.contains(&entity) || !frames.contains_key(&entity);
        (entity, (all_bits::<3>(place), is_turn_felt.then(|| all_bits::<4>(rotation))))
    }));
    Checksum::of((
        sum.total,
        &*globals.alliances,
        globals.budget.0.0,
        globals.peak_budget.map(|peak| peak.0.0),
        globals.set_off.0 as u8,
    ))
}

fn cell_key(at: MapCell, ids: &EntityHashMap<SaveId>) -> u64 {
    Checksum::of((ids.get(&at.map), at.cell.x, at.cell.y))
}

fn request_key(request: &PathRequest, ids: &EntityHashMap<SaveId>) -> u64 {
    fn list(keys: impl Iterator<Item = impl Hash>) -> u64 {
        keys.fold(0, |sum, key| Checksum::of((sum, key)))
    }
    let named = |entities: &[Entity]| list(entities.iter().map(|entity| ids.get(entity)));
    let goal = match request.goal() {
        Goal::Cell(cell) => (0, Checksum::of((cell.x, cell.y))),
        Goal::Point(point) => (1, all_bits::<3>(*point)),
        Goal::Any(cells) => (2, list(cells.iter().map(|cell| (cell.x, cell.y)))),
        Goal::Entity(target) => (3, named(&[*target])),
        Goal::MapCell(cell) => (4, cell_key(*cell, ids)),
        Goal::AnyMapCell(cells) => (5, list(cells.iter().map(|&cell| cell_key(cell, ids)))),
        Goal::PointOn(map, point) => (6, Checksum::of((ids.get(map), all_bits::<3>(*point)))),
        Goal::AnyEntity(targets) => (7, named(targets)),
        Goal::AwayFrom(threats) => (8, named(threats)),
        Goal::Step(direction) => (9, Checksum::of((direction.x, direction.y))),
        Goal::Swap(other) => (10, named(&[*other])),
        Goal::Wander => (11, 0),
    };
    let options = list(request.terms.iter().map(|option| match *option {
        RequestOption::AtLeast(range) => (0, bits(range).into()),
        RequestOption::InSight => (1, 0),
        RequestOption::OutOfSight => (2, 0),
        RequestOption::TakingTurns => (3, 0),
        RequestOption::Claiming => (4, 0),
        RequestOption::Points(points) => (5, bits(points as f32).into()),
        RequestOption::AvoidingUnits => (6, 0),
        RequestOption::Formation(_) => (7, 0),
        RequestOption::Facing(direction) => (8, all_bits::<3>(direction)),
        RequestOption::Party(number) => (9, number),
        RequestOption::Reach(reach) => (12, bits(reach).into()),
        RequestOption::Surrounding => (13, 0),
        RequestOption::Wait(time) => (10, Checksum::of(time)),
        RequestOption::Home(cell) => (11, Checksum::of((cell.x, cell.y))),
    }));
    Checksum::of((
        goal,
        options,
        request.range.map(bits),
        request.ending as u8,
        request.out_of_reach as u8,
        request.tag(),
    ))
}
