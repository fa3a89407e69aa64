//! A profile in any serde format.

use super::{Profile, Rules, Walls};
use crate::{Overlay, Terrain, TerrainKind, space::Extent};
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
}

impl From<Profile> for Saved {
    fn from(profile: Profile) -> Self {
        let saved = |Rules { kinds, others, aversions, walls, overlays }| {
            let walls = match walls {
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
            let (walls, overlays) = match walls {
                SavedWalls::Block => (Walls::Block, BTreeSet::new()),
                SavedWalls::AreOpen => (Walls::AreOpen, BTreeSet::new()),
                SavedWalls::BlockWithOverlays(overlays) => (Walls::Block, overlays),
                SavedWalls::AreOpenWithOverlays(overlays) => (Walls::AreOpen, overlays),
            };
            Arc::new(Rules { kinds, others, aversions, walls, overlays })
        };
        Self { extent: Extent(saved.size), rules: saved.rules.map(rules) }
    }
}
