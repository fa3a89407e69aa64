//! One minute of play: its clock, its score, and how it ends.

use super::look::{Status, palette};
use bevy::{input::common_conditions::input_just_pressed, prelude::*};

const SECONDS: f32 = 60.0;
pub const FULL_HEALTH: f32 = 100.0;

/// In a second.
const HEALING: f32 = 2.0;

/// Triggered when a round begins.
#[derive(Event)]
pub struct Begin;

/// On all that goes when the next round begins.
#[derive(Component)]
pub struct OfThisRound;

#[derive(Component)]
struct Banner;

#[derive(Resource)]
pub struct Round {
    pub seconds: f32,
    pub health: f32,
    slain: u32,
}

impl Default for Round {
    fn default() -> Self {
        Self { seconds: 0.0, health: FULL_HEALTH, slain: 0 }
    }
}

impl Round {
    fn is_on(&self) -> bool {
        self.health > 0.0 && self.seconds < SECONDS
    }

    pub fn hurt(&mut self, damage: f32) {
        if self.is_on() {
            self.health -= damage;
        }
    }

    pub fn count_slain(&mut self) {
        self.slain += u32::from(self.is_on());
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Round>()
        .add_systems(Startup, (spawn_banner, begin))
        .add_systems(FixedUpdate, count_time.run_if(is_on))
        .add_systems(Update, (begin.run_if(input_just_pressed(KeyCode::KeyR)), show));
}

pub fn is_on(round: Res<Round>) -> bool {
    round.is_on()
}

fn spawn_banner(mut commands: Commands) {
    let row = Node { width: percent(100), top: percent(12), justify_content: JustifyContent::Center, ..default() };
    let font = TextFont { font_size: FontSize::Px(28.0), ..default() };
    commands.spawn((row, children![(Banner, Text::default(), font, BackgroundColor(palette::PANEL))]));
}

fn begin(old: Query<Entity, With<OfThisRound>>, mut round: ResMut<Round>, mut commands: Commands) {
    old.iter().for_each(|entity| commands.entity(entity).despawn());
    *round = Round::default();
    commands.trigger(Begin);
}

fn count_time(mut round: ResMut<Round>, time: Res<Time>) {
    round.seconds += time.delta_secs();
    round.health = (round.health + HEALING * time.delta_secs()).min(FULL_HEALTH);
}

fn show(
    round: Res<Round>,
    mut status: Single<&mut Text, With<Status>>,
    mut banner: Single<&mut Text, (With<Banner>, Without<Status>)>,
) {
    let Round { seconds, health, slain } = *round;
    let (health, left) = (health.max(0.0).ceil(), (SECONDS - seconds).max(0.0).ceil());
    status.0 = format!("{left} s left   health {health}   {slain} enemies beaten");
    banner.0 = match (health, left) {
        (0.0, _) => format!(" You fell after {seconds:.0} s "),
        (_, 0.0) => " You held out! ".into(),
        _ => String::new(),
    };
}
