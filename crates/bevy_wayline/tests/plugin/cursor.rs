use crate::game::*;
use bevy::{
    camera::{CameraProjection, RenderTarget, RenderTargetInfo},
    ecs::system::RunSystemOnce,
    input::touch::{TouchPhase, touch_screen_input_system},
    prelude::*,
    window::PrimaryWindow,
};
use bevy_wayline::{CursorCamera, prelude::*};

/// Without a renderer, nothing else works out a camera's view.
fn camera(mut projection: impl CameraProjection, order: isize, at: Transform) -> impl Bundle {
    let mut camera = Camera { order, ..default() };
    projection.update(1280.0, 720.0);
    camera.computed.clip_from_view = projection.get_clip_from_view();
    camera.computed.target_info = Some(RenderTargetInfo { physical_size: UVec2::new(1280, 720), scale_factor: 1.0 });
    (camera, GlobalTransform::from(at))
}

fn point_at(game: &mut Game, cursor: Option<Vec2>) -> (Option<Vec2>, Option<UVec2>) {
    let mut window = Window::default();
    window.set_cursor_position(cursor);
    let window = game.world_mut().spawn((window, PrimaryWindow)).id();
    game.ticks(1);
    let found = game.world_mut().run_system_once(|cursor: NavCursor| (cursor.world().map(Vec2::round), cursor.cell()));
    game.unit(window).despawn();
    found.unwrap()
}

#[test]
fn the_cursor_follows_pan_and_zoom_and_ignores_the_interface_camera() {
    let mut game = Game::empty().with_map((open_grid(20, 20), GridLayout::xy(10.0)));
    let zoomed = OrthographicProjection { scale: 0.5, ..OrthographicProjection::default_2d() };
    game.world_mut().spawn(camera(OrthographicProjection::default_2d(), 1, Transform::IDENTITY));
    game.world_mut().spawn(camera(zoomed, 0, Transform::from_xyz(100.0, 50.0, 0.0)));
    assert_eq!(
        point_at(&mut game, Some(Vec2::new(700.0, 320.0))),
        (Some(Vec2::new(130.0, 70.0)), Some(UVec2::new(13, 7)))
    );
    assert_eq!(point_at(&mut game, Some(Vec2::new(0.0, 360.0))), (Some(Vec2::new(-220.0, 50.0)), None));
    assert_eq!(point_at(&mut game, None), (None, None));
}

#[test]
fn the_cursor_finds_the_ground_of_a_3d_game() {
    let mut game = Game::empty().with_map((open_grid(20, 20), GridLayout::xz(1.0)));
    let view = Transform::from_xyz(-5.0, 9.0, 30.0).looking_at(Vec3::new(4.0, 0.0, 11.0), Vec3::Y);
    game.world_mut().spawn(camera(PerspectiveProjection::default(), 0, view));
    assert_eq!(point_at(&mut game, Some(Vec2::new(640.0, 360.0))).1, Some(UVec2::new(4, 11)));
}

#[test]
fn the_game_can_name_a_camera_that_draws_to_an_image() {
    let mut game = Game::empty().with_map((open_grid(20, 20), GridLayout::xy(10.0)));
    let magnifying = OrthographicProjection { scale: 0.25, ..OrthographicProjection::default_2d() };
    game.world_mut().spawn(camera(magnifying, 0, Transform::IDENTITY));
    let canvas = game.world_mut().spawn(GlobalTransform::IDENTITY).id();
    let panned = camera(OrthographicProjection::default_2d(), -1, Transform::from_xyz(100.0, 50.0, 0.0));
    let inner = game.world_mut().spawn((panned, RenderTarget::Image(Handle::default().into()))).id();
    let cursor = Some(Vec2::new(720.0, 320.0));
    for (name, point) in [(CursorCamera::on_canvas(canvas), (120.0, 60.0)), (CursorCamera::default(), (180.0, 90.0))] {
        game.unit(inner).insert(name);
        assert_eq!(point_at(&mut game, cursor).0, Some(point.into()));
    }
}

#[test]
fn a_finger_is_the_cursor_until_the_frame_after_it_is_lifted() {
    let mut game = Game::empty().with_map((open_grid(20, 20), GridLayout::xy(10.0)));
    game.world_mut().spawn(camera(OrthographicProjection::default_2d(), 0, Transform::IDENTITY));
    game.world_mut().init_resource::<Touches>();
    game.world_mut().init_resource::<Messages<TouchInput>>();
    for (phase, cell) in
        [(Some(TouchPhase::Started), Some((6, 4))), (Some(TouchPhase::Ended), Some((6, 4))), (None, None)]
    {
        let (position, window) = (Vec2::new(700.0, 320.0), Entity::PLACEHOLDER);
        game.world_mut().write_message_batch(phase.map(|phase| TouchInput {
            phase,
            position,
            window,
            force: None,
            id: 0,
        }));
        game.world_mut().run_system_cached(touch_screen_input_system).unwrap();
        assert_eq!(point_at(&mut game, None).1, cell.map(UVec2::from), "{phase:?}");
    }
}
