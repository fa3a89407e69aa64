//! Debug drawing.

use crate::{
    MapLink, NavFrame, Navigation, PathRequest, Steering,
    maps::{MapCrowd, NavWorld, NavWorldData},
    units::Unit,
};
use bevy::prelude::*;
use std::f32::consts::TAU;
use wayline::{Edge, Overlay, Terrain};

/// Beyond this many marked cells on a map, the rest are left out, so that a huge map cannot stall the renderer.
const MOST_MARKS: usize = 65_536;
const OUTLINE_POINTS: u32 = 16;

/// Draws walls, edges, costs, links between maps, paths and round bodies. Add it after `DefaultPlugins`, and set it up
/// through [`NavGizmos`].
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::{NavGizmos, prelude::*};
/// fn debug(app: &mut App) {
///     app.add_plugins(NavGizmosPlugin).add_systems(Startup, |mut store: ResMut<GizmoConfigStore>| {
///         store.config_mut::<NavGizmos>().1.costs = None;
///     });
/// }
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct NavGizmosPlugin;

/// The colours of debug drawing, in Bevy's `GizmoConfigStore`. `None` leaves that part out.
#[derive(GizmoConfigGroup, Clone, Debug, Reflect)]
#[type_path = "bevy_wayline::gizmos"]
#[non_exhaustive]
pub struct NavGizmos {
    /// A cross on each wall, and a line on each edge, with a tick on the side that a one-way edge leads to.
    pub walls: Option<Color>,
    /// A diamond on each cell of weight 2 or more, larger with its weight.
    pub costs: Option<Color>,
    /// The part of its route that each unit has still to walk.
    pub paths: Option<Color>,
    /// The outline of each unit that moves freely.
    #[reflect(default)]
    pub bodies: Option<Color>,
    /// A line along each [`MapLink`].
    #[reflect(default)]
    pub links: Option<Color>,
    /// If set, draws the map as it is known under this overlay: only the cells that have been seen, as they were last
    /// seen, and with the overlay's costs added.
    #[reflect(default)]
    pub overlay: Option<Overlay>,
}

impl Default for NavGizmos {
    fn default() -> Self {
        let [walls, costs, paths, bodies, links] =
            [(1.0, 0.25, 0.25), (1.0, 0.75, 0.1), (0.2, 0.9, 1.0), (0.4, 1.0, 0.4), (0.9, 0.4, 1.0)]
                .map(|(r, g, b)| Some(Color::srgb(r, g, b)));
        Self { walls, costs, paths, bodies, links, overlay: None }
    }
}

impl Plugin for NavGizmosPlugin {
    fn build(&self, app: &mut App) {
        let is_enabled = |store: Res<GizmoConfigStore>| store.config::<NavGizmos>().0.enabled;
        app.init_gizmo_group::<NavGizmos>().add_systems(
            PostUpdate,
            (draw_cells, draw_edges, draw_links, draw_paths, draw_bodies)
                .after(TransformSystems::Propagate)
                .run_if(is_enabled),
        );
    }
}

type NavWorlds<'w, 's> = Query<'w, 's, NavWorldData, With<MapCrowd>>;

/// The centre of a cell of a navigation world's grid, and the frame of its map.
fn locate<'a>(nav_world: NavWorld, frames: &'a Query<&NavFrame>, cell: UVec2) -> Option<(Vec3, &'a NavFrame)> {
    let at = nav_world.name(cell)?;
    frames.get(at.map).ok().map(|frame| (frame.signed_center(at.cell), frame))
}

fn draw_cells(mut gizmos: Gizmos<NavGizmos>, nav_worlds: NavWorlds, frames: Query<&NavFrame>) {
    let NavGizmos { walls, costs, overlay, .. } = *gizmos.config_ext;
    for nav_world in nav_worlds.iter().filter_map(NavWorld::new).filter(|_| walls.or(costs).is_some()) {
        let as_shown = |(cell, terrain): (UVec2, Terrain)| {
            let Some(overlay) = overlay else { return Some((cell, terrain.weight())) };
            let weight = nav_world.grid().known(overlay, cell)?.weight();
            Some((cell, weight.map(|weight| weight.saturating_add(nav_world.grid().laid_cost(overlay, cell)))))
        };
        for (cell, weight) in
            nav_world.grid().iter().filter_map(as_shown).filter(|&(_, weight)| weight != Some(1)).take(MOST_MARKS)
        {
            let Some((centre, frame)) = locate(nav_world, &frames, cell) else { continue };
            let at = |x: f32, y: f32| centre + frame.layout.offset(Vec2::new(x, y));
            match (weight, walls, costs) {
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

fn draw_edges(mut gizmos: Gizmos<NavGizmos>, nav_worlds: NavWorlds, frames: Query<&NavFrame>) {
    let NavGizmos { walls: Some(color), overlay, .. } = *gizmos.config_ext else { return };
    for nav_world in nav_worlds.iter().filter_map(NavWorld::new) {
        let is_shown = |cell| overlay.is_none_or(|overlay| nav_world.grid().known(overlay, cell).is_some());
        for (from, to, edge) in
            nav_world.grid().edges().filter(|&(from, to, _)| is_shown(from) || is_shown(to)).take(MOST_MARKS)
        {
            let Some((centre, frame)) = locate(nav_world, &frames, from) else { continue };
            let across = frame.tiling.to_axes(to).wrapping_sub(frame.tiling.to_axes(from)).as_vec2();
            // From the middle of a side to one of its ends, along the axes.
            let half = if frame.tiling.is_hex() {
                (across.perp() * 2.0 + Vec2::new(-across.x, across.y)) / 6.0
            } else {
                across.perp() / 2.0
            };
            let at = |offset: Vec2| centre + frame.layout.offset(across / 2.0 + offset);
            gizmos.line(at(half), at(-half), color);
            if edge == Edge::OneWay {
                gizmos.line(at(Vec2::ZERO), at(across / 4.0), color);
            }
        }
    }
}

fn draw_links(mut gizmos: Gizmos<NavGizmos>, links: Query<&MapLink>, frames: Query<&NavFrame>) {
    let Some(color) = gizmos.config_ext.links else { return };
    for link in &links {
        let ends = link.ends().into_iter().filter_map(|end| Some(frames.get(end.map).ok()?.signed_center(end.cell)));
        gizmos.linestrip(ends, color);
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
