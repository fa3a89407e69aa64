//! Promises each member of a group its place.

use super::gathering::{MarchPlace, in_rows, middle, nearest_places, same_shape};
use crate::{
    FlowField, Reach,
    agents::{Agents, Slot, Ticket},
    orders::tuning::SMALL_GROUP,
    space::{Cell, CellSet, Cost, Extent, Ground},
};

/// The cell that a group gathers round.
#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Site {
    pub(super) centre: Cell,
    pub(super) reach: Reach,
}

pub(super) fn cells_of(agents: &Agents, members: &[Ticket]) -> Vec<Cell> {
    members.iter().map(|ticket| agents[ticket.slot].cell()).collect()
}

fn extent_of(agents: &Agents, members: &[Ticket]) -> Extent {
    members.first().map(|ticket| agents[ticket.slot].extent()).unwrap_or_default()
}

fn is_unreserved(agents: &Agents, extent: Extent, cell: Cell) -> bool {
    extent.cells(cell, agents.lattice().size).all(|cell| agents.reserved_goals().owner(cell).is_none())
}

/// For a group with no flow field: in its present shape if it is small and there is room, or else in rows.
pub(super) fn place_directly(agents: &mut Agents, ground: &Ground, members: &[Ticket], site: Site) {
    let lattice = &ground.lattice;
    let cells = cells_of(agents, members);
    let extent = extent_of(agents, members);
    let is_free = |cell| is_unreserved(agents, extent, cell);
    let shape =
        (cells.len() <= SMALL_GROUP).then(|| same_shape(ground, extent, &cells, site.centre, is_free)).flatten();
    let pairs: Vec<(Slot, Cell)> = match shape {
        Some(places) => members.iter().map(|ticket| ticket.slot).zip(places).collect(),
        None => {
            let forward = lattice.axes(site.centre) - middle(lattice, &cells);
            let in_march = |cell| MarchPlace::facing(forward, lattice.axes(cell));
            let batch = members.iter().zip(&cells).map(|(ticket, &cell)| (in_march(cell), ticket.slot));
            let places = nearest_places(ground, extent, site.centre, cells.len(), is_free);
            let rows = places.iter().map(|&cell| (in_march(cell), cell));
            in_rows(batch.collect()).zip(in_rows(rows.collect())).collect()
        }
    };
    for (slot, place) in pairs {
        agents.promise_place(slot, place, site.centre, site.reach);
    }
}

/// Gives the members who will come first the far side. Returns the field's cost at the gathering's near edge.
pub(super) fn place_by_field(
    agents: &mut Agents,
    ground: &Ground,
    field: &FlowField,
    members: &[Ticket],
    site: Site,
) -> Cost {
    let lattice = &ground.lattice;
    let cells = cells_of(agents, members);
    let extent = extent_of(agents, members);
    let places = nearest_places(ground, extent, site.centre, cells.len(), |cell| is_unreserved(agents, extent, cell));
    let zone: CellSet = places.iter().flat_map(|&place| extent.cells(place, lattice.size)).collect();
    let Some(&rear) = cells.iter().max_by_key(|&&cell| field.cost_from(cell)) else { return Cost::ZERO };
    let march: Vec<Cell> = field.descent(rear).take_while(|cell| !zone.contains(cell)).collect();
    let entry = march.last().copied().unwrap_or(rear);
    let ahead = march.get(2 * cells.len().isqrt() * usize::from(extent.0)).copied().unwrap_or(site.centre);
    let setting_out = lattice.axes(ahead) - lattice.axes(rear);
    let coming_in = lattice.axes(site.centre) - lattice.axes(entry);
    let batch = members.iter().zip(&cells).map(|(ticket, &cell)| {
        let place = MarchPlace::facing(setting_out, lattice.axes(cell));
        let depth = match field.cost_from(cell) {
            _ if zone.contains(&cell) => i64::MIN / 2 + place.depth,
            cost => cost.map_or(i64::MAX, |cost| cost.0 as i64),
        };
        (MarchPlace { depth, ..place }, ticket.slot)
    });
    let rows = places.iter().map(|&cell| (MarchPlace::facing(coming_in, lattice.axes(cell)), cell));
    for (slot, place) in in_rows(batch.collect()).zip(in_rows(rows.collect())) {
        agents.promise_place(slot, place, site.centre, site.reach);
    }
    field.cost_from(entry).unwrap_or_default()
}
