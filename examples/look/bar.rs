//! The bar beside the map: what to try, a line of figures, and a button for each key.

use super::{Control, Pointer, Screen, palette};
use bevy::{prelude::*, ui::UiSystems};

/// A plugin that shows the bar.
#[derive(Default)]
pub struct Bar {
    hint: &'static str,
    touch_hint: Option<&'static str>,
    controls: Vec<Control>,
}

/// The bar's outermost node.
#[derive(Component)]
#[require(Interaction, BackgroundColor(palette::PANEL))]
pub(super) struct Panel;

/// The line of figures.
#[derive(Component)]
pub struct Status;

/// Holds the figures. A least height on the text itself would be its greatest height too.
#[derive(Component)]
#[require(Node)]
struct StatusRoom;

#[derive(Component)]
#[require(Node)]
struct ButtonRows;

impl Bar {
    pub fn new(hint: &'static str) -> Self {
        Self { hint, ..default() }
    }

    /// The hint for a touch screen.
    pub fn by_touch(self, hint: &'static str) -> Self {
        Self { touch_hint: Some(hint), ..self }
    }

    pub fn with_buttons(self, controls: impl IntoIterator<Item = Control>) -> Self {
        Self { controls: controls.into_iter().collect(), ..self }
    }
}

impl Plugin for Bar {
    fn build(&self, app: &mut App) {
        let pointer = *app.world().resource::<Pointer>();
        let hint = self.touch_hint.filter(|_| pointer == Pointer::Finger).unwrap_or(self.hint);
        let buttons = Children::spawn(SpawnIter(self.controls.clone().into_iter().map(Control::bundle)));
        let status = (StatusRoom, children![(text("", palette::GOLD), Status)]);
        // The buttons come last, so that longer text above them does not move them.
        let lines = children![text(hint, Color::WHITE), status, (ButtonRows, buttons)];
        app.world_mut().spawn((Panel, Node::default(), lines));
        app.add_systems(PreUpdate, keep_clicks.after(UiSystems::Focus))
            .add_systems(Update, (keep_status_height, lay_out).chain());
    }
}

pub(super) fn text(words: &str, color: Color) -> impl Bundle + use<> {
    (Text::new(words), TextColor(color))
}

fn lay_out(
    window: Single<&Window>,
    pointer: Res<Pointer>,
    panel: Single<Entity, With<Panel>>,
    status: Single<Entity, With<StatusRoom>>,
    rows: Single<Entity, With<ButtonRows>>,
    controls: Query<(Entity, &Control)>,
    children: Query<&Children>,
    mut fonts: Query<&mut TextFont>,
    mut laid_out_for: Local<Vec2>,
    mut commands: Commands,
) {
    if std::mem::replace(&mut *laid_out_for, window.size()) == window.size() {
        return;
    }
    let screen = Screen::of(&window);
    let font_size = if screen == Screen::Large { 14.0 } else { 12.0 };
    let is_at_side = screen == Screen::PhoneSideways;
    commands.entity(*panel).insert(Node {
        position_type: PositionType::Absolute,
        bottom: px(0),
        right: px(0),
        width: percent(if is_at_side { 45 } else { 100 }),
        height: if is_at_side { percent(100) } else { Val::Auto },
        flex_direction: FlexDirection::Column,
        justify_content: JustifyContent::End,
        padding: UiRect::axes(px(8), px(6)),
        row_gap: px(4),
        ..default()
    });
    let columns = match controls.count() {
        count @ ..=3 => count.max(1) as u16,
        5 | 6 => 3,
        _ => 4,
    };
    commands.entity(*rows).insert(Node {
        display: if screen == Screen::Large { Display::Flex } else { Display::Grid },
        flex_wrap: FlexWrap::Wrap,
        flex_shrink: 0.0,
        grid_template_columns: RepeatedGridTrack::flex(columns, 1.0),
        column_gap: px(4),
        row_gap: px(4),
        ..default()
    });
    commands.entity(*status).insert(Node { flex_direction: FlexDirection::Column, flex_shrink: 0.0, ..default() });
    for (button, control) in &controls {
        commands.entity(button).insert(control.node(screen, *pointer, font_size));
    }
    for part in children.iter_descendants(*panel) {
        if let Ok(mut font) = fonts.get_mut(part) {
            font.font_size = FontSize::Px(font_size);
        }
    }
}

/// The figures keep the most lines that they have needed, or the map would change size whenever they wrap.
fn keep_status_height(status: Single<(&mut Node, &ComputedNode), With<StatusRoom>>) {
    let (node, computed) = status.into_inner();
    let height = (computed.size().y * computed.inverse_scale_factor()).floor();
    node.map_unchanged(|node| &mut node.min_height).set_if_neq(px(height));
}

/// A click on the bar is not one on the map behind it.
fn keep_clicks(parts: Query<&Interaction>, mut mouse: ResMut<ButtonInput<MouseButton>>) {
    if parts.iter().any(|part| *part != Interaction::None) {
        for button in [MouseButton::Left, MouseButton::Right] {
            mouse.clear_just_pressed(button);
        }
    }
}
