//! Sprites and colours.

use bevy::{ecs::system::SystemParam, prelude::*};

const FRAME: f32 = 32.0;

/// The colours of the sprites, for what is drawn without them.
pub mod palette {
    use bevy::color::Color;

    pub const NIGHT: Color = Color::srgb_u8(18, 20, 28);
    pub const PANEL: Color = Color::srgb_u8(30, 32, 44);
    pub const SLATE: Color = Color::srgb_u8(58, 63, 80);
    pub const STONE: Color = Color::srgb_u8(168, 173, 186);
    pub const GRASS: Color = Color::srgb_u8(95, 158, 76);
    pub const FOREST: Color = Color::srgb_u8(44, 106, 54);
    pub const SAND: Color = Color::srgb_u8(208, 180, 128);
    pub const MUD: Color = Color::srgb_u8(110, 80, 52);
    pub const WOOD: Color = Color::srgb_u8(171, 120, 62);
    pub const WATER: Color = Color::srgb_u8(62, 125, 190);
    pub const RED: Color = Color::srgb_u8(255, 84, 72);
    pub const BLUE: Color = Color::srgb_u8(84, 176, 255);
    pub const GOLD: Color = Color::srgb_u8(245, 205, 80);
    pub const VIOLET: Color = Color::srgb_u8(199, 102, 255);
}

/// In the order of `tiles.png`.
#[derive(Clone, Copy, PartialEq)]
pub enum Tile {
    Grass,
    Road,
    Mud,
    Water,
    Wall,
    Bridge,
    Tree,
    Flowers,
}

/// In the order of `pieces.png`. The slime and the disc are white, to be tinted.
#[derive(Clone, Copy)]
pub enum Piece {
    Slime,
    Tower,
    Cave,
    Gate,
    Boulder,
    Disc,
}

/// In the order of the soldiers in `skirmish.png`.
#[derive(Clone, Copy)]
pub enum Side {
    Red,
    Blue,
    Yellow,
    Violet,
}

/// Makes square sprites, of a size in world units.
#[derive(SystemParam)]
pub struct Art<'w> {
    assets: Res<'w, AssetServer>,
}

impl Art<'_> {
    pub fn tile(&self, tile: Tile, size: f32) -> Sprite {
        self.frame("tiles.png", tile as u8, size)
    }

    pub fn piece(&self, piece: Piece, size: f32) -> Sprite {
        self.frame("pieces.png", piece as u8, size)
    }

    pub fn soldier(&self, side: Side, size: f32) -> Sprite {
        self.frame("skirmish.png", side as u8, size)
    }

    pub fn frame(&self, sheet: &'static str, index: u8, size: f32) -> Sprite {
        let left = f32::from(index) * FRAME;
        // A little inside, or the next frame shows at the edge.
        let rect = Some(Rect::new(left, 0.0, left + FRAME, FRAME).inflate(-0.05));
        Sprite { rect, custom_size: Some(Vec2::splat(size)), ..Sprite::from_image(self.assets.load(sheet)) }
    }
}
