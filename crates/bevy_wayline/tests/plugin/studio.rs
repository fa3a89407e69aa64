//! A game whose files are loaded by their real loaders, out of memory.

use crate::game::*;
use bevy::{
    asset::io::{
        AssetSourceBuilder, AssetSourceId,
        memory::{Dir, MemoryAssetReader},
    },
    ecs::schedule::SingleThreadedExecutor,
    image::{CompressedImageFormats, ImageLoader},
    log::tracing::{self, Event, Subscriber},
    log::tracing_subscriber::{
        Layer,
        layer::{Context, SubscriberExt},
        registry,
    },
    prelude::*,
};
use bevy_ecs_tiled::prelude::*;
use bevy_wayline::prelude::*;
use std::{
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

/// Takes the name of `TilemapPlugin`, which needs a renderer, so that the editors' plugins leave that out.
struct NoTilemapRenderer;

impl Plugin for NoTilemapRenderer {
    fn build(&self, _: &mut App) {}

    fn name(&self) -> &str {
        std::any::type_name::<TilemapPlugin>()
    }
}

pub struct Studio {
    pub game: Game,
    folder: Dir,
    complaints: Complaints,
    _listening: tracing::subscriber::DefaultGuard,
}

impl Studio {
    pub fn new(editor: fn(&mut App)) -> Self {
        let folder = Dir::default();
        // Unlike a file system, this folder does not resolve `..`.
        for name in ["tiles.png", "../tiles.png", "maps/../tiles.png"] {
            folder.insert_asset(name.as_ref(), include_bytes!("../../../../assets/tiles.png"));
        }
        folder.insert_asset("t.png".as_ref(), include_bytes!("levels/t.png"));
        folder.insert_asset("tree.png".as_ref(), include_bytes!("levels/tree.png"));
        let root = folder.clone();
        let mut game = Game::without_map(move |app: &mut App| {
            let root = root.clone();
            let source = AssetSourceBuilder::new(move || Box::new(MemoryAssetReader { root: root.clone() }));
            app.register_asset_source(AssetSourceId::Default, source)
                .add_plugins((WaylinePlugin::default(), AssetPlugin::default(), NoTilemapRenderer))
                .init_asset::<Image>()
                .init_asset::<TextureAtlasLayout>()
                .register_asset_loader(ImageLoader::new(CompressedImageFormats::NONE));
            editor(app);
        });
        // Only what is logged on this thread is heard.
        for (_, schedule) in game.world_mut().resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
        let complaints = Complaints::default();
        let _listening = tracing::subscriber::set_default(registry().with(complaints.clone()));
        Self { game, folder, complaints, _listening }
    }

    pub fn complaints(&self) -> String {
        self.complaints.0.lock().unwrap().clone()
    }

    pub fn store(&self, name: &str, text: &str) {
        self.folder.insert_asset_text(name.as_ref(), text);
    }

    pub fn spawn_map(&mut self, map: impl Bundle) {
        self.game.map = self.game.world_mut().spawn(map).id();
    }

    /// The map as a picture, once it has a grid.
    pub fn drawn(&mut self) -> String {
        self.wait_until(|game| game.world().get::<NavGrid>(game.map).is_some());
        self.game.frames(3, Duration::ZERO);
        self.game.drawn()
    }

    pub fn load<A: Asset>(&self, name: &'static str, text: &str) -> Handle<A> {
        self.store(name, text);
        self.game.world().resource::<AssetServer>().load(name)
    }

    pub fn reload(&self, name: &'static str, text: &str) {
        self.store(name, text);
        self.game.world().resource::<AssetServer>().reload(name);
    }

    /// Loading takes real time, so the game's clock stands meanwhile.
    pub fn wait_until(&mut self, is_done: impl Fn(&Game) -> bool) {
        let began = Instant::now();
        while !is_done(&self.game) {
            assert!(began.elapsed() < Duration::from_secs(60), "it never loaded");
            self.game.frames(1, Duration::ZERO);
        }
    }

    pub fn wait_for_cell(&mut self, cell: (u32, u32), terrain: Terrain) {
        self.wait_until(|game| {
            game.world().get::<NavGrid>(game.map).is_some_and(|grid| grid.get(cell) == Some(terrain))
        });
    }
}

/// The warnings and errors that the plugin logs.
#[derive(Clone, Default)]
struct Complaints(Arc<Mutex<String>>);

impl<S: Subscriber> Layer<S> for Complaints {
    fn on_event(&self, event: &Event, _: Context<S>) {
        if event.metadata().target().starts_with("bevy_wayline") {
            event.record(&mut |_: &tracing::field::Field, text: &dyn std::fmt::Debug| {
                *self.0.lock().unwrap() += &format!("{text:?}\n")
            });
        }
    }
}
