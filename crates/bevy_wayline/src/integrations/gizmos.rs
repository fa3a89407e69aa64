//! Debug drawing.

use crate::{NavFrame, NavGrid, Navigation, PathRequest, Steering, units::Unit};
use bevy::prelude::*;
use std::f32::consts::TAU;

/// Beyond this many marked cells on a map, the rest are left out, so that a huge map cannot stall the renderer.
const MOST_MARKS: usize = 65_536;
const OUTLINE_POINTS: u32 = 16;

/// Draws walls, costs, paths and round bodies. Add it after `DefaultPlugins`, and set it up through [`NavGizmos`].
#[derive(Clone, Copy, Debug, Default)]
pub struct NavGizmosPlugin;

/// The colours of debug drawing, in Bevy's `GizmoConfigStore`. `None` leaves that part out.
#[derive(GizmoConfigGroup, Clone, Debug, Reflect)]
#[type_path = "bevy_wayline::gizmos"]
#[non_exhaustive]
pub struct NavGizmos {
    /// A cross on each wall.
    pub walls: Option<Color>,
    /// A diamond on each cell of weight 2 or more, larger with its weight.
    pub costs: Option<Color>,
    /// The way that each unit has left.
    pub paths: Option<Color>,
    /// The outline of each unit that moves freely.
    #[reflect(default)]
    pub bodies: Option<Color>,
}

impl Default for NavGizmos {
    fn default() -> Self {
        let [walls, costs, paths, bodies] = [(1.0, 0.25, 0.25), (1.0, 0.75, 0.1), (0.2, 0.9, 1.0), (0.4, 1.0, 0.4)]
            .map(|(r, g, b)| Some(Color::srgb(r, g, b)));
        Self { walls, costs, paths, bodies }
    }
}

impl Plugin for NavGizmosPlugin {
    fn build(&self, app: &mut App) {
        let is_enabled = |store: Res<GizmoConfigStore>| store.config::<NavGizmos>().0.enabled;
        app.init_gizmo_group::<NavGizmos>().add_systems(
            PostUpdate,
            (draw_cells, draw_paths, draw_bodies).after(TransformSystems::Propagate).run_if(is_enabled),
        );
    }
}

fn draw_cells(mut gizmos: Gizmos<NavGizmos>, maps: Query<(&NavGrid, &NavFrame)>) {
    let NavGizmos { walls, costs, .. } = *gizmos.config_ext;
    for (grid, frame) in maps.iter().filter(|_| walls.or(costs).is_some()) {
        for (cell, terrain) in grid.iter().filter(|(_, terrain)| terrain.weight() != Some(1)).take(MOST_MARKS) {
            let at = |x: f32, y: f32| frame.center(cell) + frame.layout.offset(Vec2::new(x, y));
            match (terrain.weight(), walls, costs) {
                (None, Some(color), _) => {
                    gizmos.line(at(-0.3, -0.3), at(0.3, 0.3), color);
                    gizmos.line(at(-0.3, 0.3), at(0.3, -0.3), color);
                }
                (Some(weight), _, Some(color)) => {
                    let size = 0.45 * (1.0 - 1.0 / f32::from(weight).sqrt());
                    gizmos.lineloop([at(size, 0.0), at(0.0, size), at(-size, 0.0), at(0.0, -size)], color);
                }
                _ => {}
            }
        }
    }
}

fn draw_paths(
    mut gizmos: Gizmos<NavGizmos>,
    units: Query<(Entity, &GlobalTransform), With<PathRequest>>,
    navigation: Navigation,
) {
    let Some(color) = gizmos.config_ext.paths else { return };
    for (unit, transform) in &units {
        gizmos.linestrip(std::iter::once(transform.translation()).chain(navigation.way_ahead(unit)), color);
    }
}

fn draw_bodies(
    mut gizmos: Gizmos<NavGizmos>,
    units: Query<(&Steering, &Unit, &GlobalTransform)>,
    frames: Query<&NavFrame>,
) {
    let Some(color) = gizmos.config_ext.bodies else { return };
    for (steering, unit, transform) in &units {
        let Some(frame) = unit.map().and_then(|map| frames.get(map).ok()) else { continue };
        // Hexagons' axes are 60 degrees apart.
        let (x, y) = (frame.layout.x, frame.layout.y);
        let y = if frame.tiling.is_hex() { (2.0 * y - x) / 3.0_f32.sqrt() } else { y };
        let outline =
            (0..OUTLINE_POINTS).map(|at| Vec2::from_angle(at as f32 * TAU / OUTLINE_POINTS as f32) * steering.radius());
        gizmos.lineloop(outline.map(|point| transform.translation() + x * point.x + y * point.y), color);
    }
}
