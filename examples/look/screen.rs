//! What the player points with, and how much room the window has.

use bevy::prelude::*;

/// A window that is narrower or lower than this is laid out for a phone.
const ROOMY: Vec2 = Vec2::new(700.0, 450.0);

/// The device's main way of pointing. It is fixed at the start, so the controls never change under a finger.
#[derive(Resource, Clone, Copy, PartialEq)]
pub enum Pointer {
    Mouse,
    Finger,
}

impl Default for Pointer {
    #[cfg(target_family = "wasm")]
    fn default() -> Self {
        let coarse = web_sys::window().and_then(|window| window.match_media("(pointer: coarse)").ok()?);
        if coarse.is_some_and(|query| query.matches()) { Self::Finger } else { Self::Mouse }
    }

    #[cfg(not(target_family = "wasm"))]
    fn default() -> Self {
        Self::Mouse
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Screen {
    Large,
    PhoneUpright,
    PhoneSideways,
}

impl Screen {
    pub fn of(window: &Window) -> Self {
        match window.size() {
            size if size.cmpge(ROOMY).all() => Self::Large,
            size if size.y < ROOMY.y && size.x > size.y => Self::PhoneSideways,
            _ => Self::PhoneUpright,
        }
    }
}
