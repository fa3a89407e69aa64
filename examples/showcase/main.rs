//! Seven examples in one program, so that a browser fetches Bevy once. `examples/showcase/serve` builds and serves it.
#![allow(clippy::duplicate_mod, reason = "each example brings the modules that it shares with others")]

#[path = "../colony/main.rs"]
mod colony;
#[path = "../crowd.rs"]
mod crowd;
#[path = "../demo/main.rs"]
mod demo;
#[path = "../floors.rs"]
mod floors;
#[path = "../horde/main.rs"]
mod horde;
#[path = "../search_lab/main.rs"]
mod search_lab;
#[path = "../siege/main.rs"]
mod siege;

/// The page's address ends in `#name`.
#[cfg(target_family = "wasm")]
fn chosen() -> Option<String> {
    Some(web_sys::window()?.location().hash().ok()?.strip_prefix('#')?.into())
}

#[cfg(not(target_family = "wasm"))]
fn chosen() -> Option<String> {
    std::env::var("SCENE").ok()
}

fn main() -> bevy::prelude::Result {
    match chosen().as_deref() {
        Some("siege") => siege::main(),
        Some("colony") => colony::main(),
        Some("crowd") => crowd::main(),
        Some("horde") => horde::main(),
        Some("floors") => floors::main(),
        Some("search_lab") => search_lab::main()?,
        _ => demo::main(),
    }
    Ok(())
}
