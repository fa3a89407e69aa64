//! The player's orders.

use super::{
    battle::{BESIEGERS, Peaceful, Storming},
    pointing::{Aim, Aiming, Marker, Pointing, Selectable, Selected},
};
use bevy::prelude::*;
use bevy_wayline::prelude::*;

#[derive(Clone, Copy, Default)]
pub enum Shape {
    #[default]
    Box,
    Line,
    Wedge,
}

impl Shape {
    pub const NAMES: [&str; 3] = ["box", "line", "wedge"];
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum March {
    #[default]
    AttackMove,
    Move,
}

/// How the next order is carried out.
#[derive(Resource, Default)]
pub struct Drill {
    pub shape: Shape,
    pub march: March,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Drill>().add_systems(Update, (give_orders.after(Pointing), read_keys));
}

fn give_orders(
    aiming: Res<Aiming>,
    drill: Res<Drill>,
    selected: Query<Entity, With<Selected>>,
    navigation: Navigation,
    mut storming: ResMut<Storming>,
    mut gizmos: Gizmos,
    mut commands: Commands,
) {
    let formation = match drill.shape {
        Shape::Box => Formation::square(),
        Shape::Line => Formation::ranks(30),
        Shape::Wedge => Formation::wedge(),
    };
    let group = |Aim { at, facing }| {
        let request = PathRequest::to_world(at).or_nearest().in_formation(formation.with_spacing(1.2).keeping_pace());
        GroupMove::new(
            selected,
            facing.into_iter().fold(request, |request, facing: Vec2| request.facing(facing.extend(0.0))),
        )
    };
    match *aiming {
        Aiming::Held(aim) => {
            for (_, place) in navigation.preview(&group(aim)) {
                gizmos.circle_2d(place.truncate(), 0.35, Color::WHITE).resolution(8);
            }
        }
        Aiming::Released(aim) if !selected.is_empty() => {
            storming.0.retain(|&team| team != BESIEGERS);
            for soldier in &selected {
                match drill.march {
                    March::AttackMove => commands.entity(soldier).try_remove::<Peaceful>(),
                    March::Move => commands.entity(soldier).try_insert(Peaceful),
                };
            }
            commands.trigger(group(aim));
            commands.spawn(Marker::new(aim.at));
        }
        _ => {}
    }
}

fn read_keys(
    keys: Res<ButtonInput<KeyCode>>,
    army: Query<(Entity, Has<Selected>), With<Selectable>>,
    mut drill: ResMut<Drill>,
    mut storming: ResMut<Storming>,
    mut commands: Commands,
) {
    for key in keys.get_just_pressed() {
        match (key, drill.shape, drill.march) {
            (KeyCode::KeyQ, ..) => {
                army.iter().for_each(|(soldier, _)| _ = commands.entity(soldier).try_insert(Selected))
            }
            (KeyCode::KeyA, _, March::AttackMove) => drill.march = March::Move,
            (KeyCode::KeyA, _, March::Move) => drill.march = March::AttackMove,
            (KeyCode::KeyF, Shape::Box, _) => drill.shape = Shape::Line,
            (KeyCode::KeyF, Shape::Line, _) => drill.shape = Shape::Wedge,
            (KeyCode::KeyF, Shape::Wedge, _) => drill.shape = Shape::Box,
            (KeyCode::KeyH, ..) => {
                storming.0.retain(|&team| team != BESIEGERS);
                for (entity, _) in army.iter().filter(|&(_, is_selected)| is_selected) {
                    commands.entity(entity).try_remove::<Peaceful>();
                    commands.trigger(Halt { entity });
                }
            }
            (KeyCode::Space, ..) if !storming.0.contains(&BESIEGERS) => storming.0.push(BESIEGERS),
            _ => {}
        }
    }
}
