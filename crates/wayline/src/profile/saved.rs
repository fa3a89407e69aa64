//! A profile in any serde format.

use super::{Bans, Doorways, Profile, Rules, Walls};
use crate::{
    AreaId, Overlay, Terrain, TerrainKind,
    space::{Cell, Extent},
};
use serde::{Deserialize, Serialize};
use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Saved {
    size: u8,
    rules: Option<SavedRules>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Rules", deny_unknown_fields)]
struct SavedRules {
    kinds: BTreeMap<TerrainKind, Terrain>,
    others: Option<Terrain>,
    aversions: BTreeMap<TerrainKind, u8>,
    walls: SavedWalls,
}

/// Overlays are stored as variants, since a new field would break the formats that do not name their fields.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Walls")]
enum SavedWalls {
    Block,
    AreOpen,
    BlockWithOverlays(BTreeSet<Overlay>),
    AreOpenWithOverlays(BTreeSet<Overlay>),
    More(Box<More>),
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct More {
    are_walls_open: bool,
    overlays: BTreeSet<Overlay>,
    breakables: BTreeMap<TerrainKind, u8>,
    keys: Vec<TerrainKind>,
    kept_out_of: BTreeSet<AreaId>,
    kept_in: Option<AreaId>,
    /// Only a crowd's own profiles have these two.
    way_back: Option<Vec<Cell>>,
    doorways: Doorways,
}

impl From<Profile> for Saved {
    fn from(profile: Profile) -> Self {
        let saved = |Rules { kinds, others, aversions, walls, overlays, breakables, bans }| {
            let walls = match walls {
                _ if !breakables.is_empty() || bans != *Bans::NONE => SavedWalls::More(Box::new(More {
                    are_walls_open: walls == Walls::AreOpen,
                    overlays,
                    breakables,
                    keys: bans.keys.iter().collect(),
                    kept_out_of: bans.kept_out_of.into_iter().collect(),
                    kept_in: bans.kept_in,
                    way_back: bans.way_back.map(|way| way.to_vec()),
                    doorways: bans.doorways,
                })),
                Walls::Block if overlays.is_empty() => SavedWalls::Block,
                Walls::AreOpen if overlays.is_empty() => SavedWalls::AreOpen,
                Walls::Block => SavedWalls::BlockWithOverlays(overlays),
                Walls::AreOpen => SavedWalls::AreOpenWithOverlays(overlays),
            };
            SavedRules { kinds, others, aversions, walls }
        };
        Self { size: profile.size(), rules: profile.rules.map(Arc::unwrap_or_clone).map(saved) }
    }
}

impl From<Saved> for Profile {
    fn from(saved: Saved) -> Self {
        let rules = |SavedRules { kinds, others, aversions, walls }| {
            let (mut breakables, mut bans) = (BTreeMap::new(), Bans::default());
            let (walls, overlays) = match walls {
                SavedWalls::More(more) => {
                    breakables.extend(more.breakables.into_iter().map(|(kind, weight)| (kind, weight.max(1))));
                    more.keys.into_iter().for_each(|key| bans.keys.insert(key));
                    (bans.kept_out_of, bans.kept_in) = (more.kept_out_of.into_iter().collect(), more.kept_in);
                    (bans.way_back, bans.doorways) = (more.way_back.map(Arc::from), more.doorways);
                    (if more.are_walls_open { Walls::AreOpen } else { Walls::Block }, more.overlays)
                }
                SavedWalls::Block => (Walls::Block, BTreeSet::new()),
                SavedWalls::AreOpen => (Walls::AreOpen, BTreeSet::new()),
                SavedWalls::BlockWithOverlays(overlays) => (Walls::Block, overlays),
                SavedWalls::AreOpenWithOverlays(overlays) => (Walls::AreOpen, overlays),
            };
            Arc::new(Rules { kinds, others, aversions, walls, overlays, breakables, bans })
        };
        Self { extent: Extent(saved.size), rules: saved.rules.map(rules) }
    }
}
