//! Takes a unit that has come out of a link over to the map, or the part of an atlas, that it is now on.

use super::changes::world_to_parent;
use crate::{
    maps::{NavFrame, NavWorld, OnMap},
    requests::{MapChanged, RequestRecord},
    units::{Inbox, Track, Unit, UnitFrame},
};
use bevy::{
    ecs::{entity_disabling::Disabled, system::SystemParam},
    prelude::*,
};
use wayline::crowd::Driver;

#[derive(SystemParam)]
pub(super) struct Crossings<'w, 's> {
    units: Query<'w, 's, (&'static mut Unit, &'static mut UnitFrame, &'static mut Track)>,
    nodes: Query<'w, 's, (&'static mut Transform, Option<&'static ChildOf>), Allow<Disabled>>,
    frames: Query<'w, 's, &'static NavFrame>,
    inbox: ResMut<'w, Inbox>,
    commands: Commands<'w, 's>,
}

impl Crossings<'_, '_> {
    /// `exit` is a cell of the navigation world's grid, and `position` the unit's along its axes.
    pub(super) fn cross(&mut self, nav_world: NavWorld, entity: Entity, exit: UVec2, position: Vec2) -> Option<()> {
        let there = nav_world.name(exit)?;
        let (mut unit, mut own_frame, mut track) = self.units.get_mut(entity).ok()?;
        let (from, offset) = (unit.map()?, exit.as_ivec2() - there.cell);
        if (from, own_frame.offset()) == (there.map, offset) {
            return None;
        }
        unit.cross_to(there.map);
        if from != there.map {
            self.commands.queue(move |world: &mut World| change_map(world, MapChanged { entity, from, to: there.map }));
        }
        // The game moves such a unit, and it is then found in the new map's frame.
        if track.driver() != Driver::Crowd {
            self.inbox.push(entity);
            return None;
        }
        let frame = self.frames.get(there.map).ok()?;
        let into_parent = world_to_parent(self.nodes.get(entity).ok()?.1, |entity| self.nodes.get(entity).ok());
        let new_frame = UnitFrame::new(frame.layout.transformed(into_parent), frame.tiling, offset);
        let (mut transform, _) = self.nodes.get_mut(entity).ok()?;
        transform.translation = new_frame.lifted_like(position, transform.translation, &own_frame);
        *track = Track::at(&new_frame, transform.translation, position, Driver::Crowd);
        *own_frame = new_frame;
        Some(())
    }
}

fn change_map(world: &mut World, change: MapChanged) {
    let Ok(mut unit) = world.get_entity_mut(change.entity) else { return };
    if let Some(mut record) = unit.get_mut::<RequestRecord>() {
        record.note_leaving(change.from);
    }
    unit.insert(OnMap(change.to));
    world.trigger(change);
}
