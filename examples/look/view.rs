//! Fits the map into what the bar leaves of the window, and zooms by the wheel or a pinch.

use super::{Screen, bar::Panel, palette, touch::Pinch};
use bevy::{
    camera::ScalingMode,
    input::mouse::{AccumulatedMouseScroll, MouseScrollUnit},
    prelude::*,
};

const CLOSEST_ZOOM: f32 = 8.0;
const ZOOM_PER_NOTCH: f32 = 1.18;
const PIXELS_PER_NOTCH: f32 = 50.0;
const FLIP_Y: Vec2 = Vec2::new(1.0, -1.0);

/// On an orthographic camera: the size of the map that it looks at.
#[derive(Component)]
#[require(View)]
pub struct Fit(pub Vec2);

/// On a 2D camera. On a phone, the view begins so close that the map fills the screen, with this point in the middle.
/// The view follows the point when it changes.
#[derive(Component, PartialEq)]
pub struct Focus(pub Vec2);

/// The part of the map that is shown.
#[derive(Component, Default)]
pub struct View {
    /// 1 shows the whole map. It is `None` until the player has zoomed.
    zoom: Option<f32>,
    /// From the middle of the map to the middle of the view, in world units.
    offset: Vec2,
}

impl View {
    /// Moves the view by `distance`, in world units at a zoom of 1.
    pub fn pan(&mut self, distance: Vec2) {
        self.offset += distance / self.zoom.unwrap_or(1.0);
    }
}

/// A 2D camera that shows all of an area.
pub fn camera(middle: Vec2, size: Vec2) -> impl Bundle {
    (Camera2d, Msaa::Off, Fit(size), Transform::from_translation(middle.extend(0.0)))
}

pub fn plugin(app: &mut App) {
    app.insert_resource(ClearColor(palette::NIGHT)).add_systems(Update, (turn_wheel, fit).chain());
}

fn turn_wheel(window: Single<&Window>, scroll: Res<AccumulatedMouseScroll>, mut pinches: MessageWriter<Pinch>) {
    let notches = scroll.delta.y / if scroll.unit == MouseScrollUnit::Pixel { PIXELS_PER_NOTCH } else { 1.0 };
    if let Some(at) = window.cursor_position().filter(|_| notches != 0.0) {
        pinches.write(Pinch { from: at, to: at, spread: ZOOM_PER_NOTCH.powf(notches) });
    }
}

fn fit(
    window: Single<&Window>,
    bar: Single<&ComputedNode, With<Panel>>,
    camera: Single<(&Fit, &mut View, Option<Ref<Focus>>, &Transform, &mut Projection)>,
    mut pinches: MessageReader<Pinch>,
    mut fitted_to: Local<Vec2>,
) {
    let (&Fit(size), mut view, focus, eye, mut projection) = camera.into_inner();
    let Projection::Orthographic(projection) = &mut *projection else { return };
    let (screen, whole) = (Screen::of(&window), window.size().max(Vec2::ONE));
    let bar = bar.size() * bar.inverse_scale_factor() * if screen == Screen::PhoneSideways { Vec2::X } else { Vec2::Y };
    let room = (whole - bar).max(whole / 2.0);
    // Pixels for each world unit, with the whole map in view.
    let density = (room / size).min_element();

    let filling = (room / size).max_element() / density;
    let mut zoom = view.zoom.unwrap_or(if focus.is_some() && screen != Screen::Large { filling } else { 1.0 });
    let is_resized = std::mem::replace(&mut *fitted_to, whole) != whole;
    if let Some(focus) = focus.filter(|focus| focus.is_changed() || is_resized) {
        view.offset = focus.0 - eye.translation.truncate();
    }
    for pinch in pinches.read() {
        let from_middle = |pixel: Vec2, zoom: f32| (pixel - room / 2.0) * FLIP_Y / (density * zoom);
        let held = view.offset + from_middle(pinch.from, zoom);
        zoom = (zoom * pinch.spread).clamp(1.0, CLOSEST_ZOOM);
        *view = View { zoom: Some(zoom), offset: held - from_middle(pinch.to, zoom) };
    }
    let slack = (size - room / (density * zoom)).max(Vec2::ZERO) / 2.0;
    view.offset = view.offset.clamp(-slack, slack);

    let map_middle = room / 2.0 - view.offset * FLIP_Y * density * zoom;
    projection.viewport_origin = Vec2::Y + map_middle * FLIP_Y / whole;
    let Vec2 { x: width, y: height } = whole / (density * zoom);
    projection.scaling_mode = ScalingMode::Fixed { width, height };
}
