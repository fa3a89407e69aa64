//! What properties, classes and names say about terrain.

use super::TiledNav;
use bevy::prelude::*;
use bevy_ecs_tiled::prelude::tiled::{Properties, PropertyValue};
use std::{fmt::Display, num::NonZeroU8, str::FromStr};
use wayline::{Terrain, TerrainKind};

/// Each part is `None` where nothing was said.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Said {
    pub(super) is_wall: Option<bool>,
    weight: Option<NonZeroU8>,
    kind: Option<TerrainKind>,
}

impl From<Terrain> for Said {
    fn from(terrain: Terrain) -> Self {
        Self {
            is_wall: Some(terrain.is_wall()),
            weight: terrain.weight().and_then(NonZeroU8::new),
            kind: Some(terrain.kind()),
        }
    }
}

impl Said {
    pub(super) fn or(self, other: Self) -> Self {
        Self {
            is_wall: self.is_wall.or(other.is_wall),
            weight: self.weight.or(other.weight),
            kind: self.kind.or(other.kind),
        }
    }

    pub(super) fn terrain(self) -> Option<Terrain> {
        let ground = if self.is_wall == Some(true) {
            Terrain::WALL
        } else {
            Terrain::weighted(self.weight.map_or(1, NonZeroU8::get))
        };
        (self != Self::default()).then(|| ground.with_kind(self.kind.unwrap_or_default()))
    }
}

pub(super) fn is_named(name: &str, wanted: &str) -> bool {
    name.trim().eq_ignore_ascii_case(wanted.trim())
}

fn listed(table: &[(String, Terrain)], name: &str) -> Option<Said> {
    table.iter().find(|(wanted, _)| is_named(name, wanted)).map(|&(_, terrain)| terrain.into())
}

impl TiledNav {
    /// A value that cannot be read is logged as an error of `owner`, and the others still count.
    pub(super) fn said_by(&self, properties: &Properties, class: &str, owner: &dyn Display) -> Said {
        let mut said = Said {
            is_wall: read(properties, "wall", "true or false", owner),
            weight: read(properties, "weight", "a whole number from 1 to 255", owner),
            kind: read_kind(properties, owner),
        };
        for (name, terrain) in self.flags.iter().rev() {
            match read(properties, name, "true or false", owner) {
                Some(true) => said = (*terrain).into(),
                Some(false) if terrain.is_wall() => said.is_wall = said.is_wall.or(Some(false)),
                _ => {}
            }
        }
        let mut members: Vec<_> = properties.iter().collect();
        members.sort_by_key(|&(name, _)| name);
        for (_, value) in members {
            if let PropertyValue::ClassValue { property_type, properties } = value {
                said = said.or(self.said_by(properties, property_type, owner));
            }
        }
        let of_class = listed(&self.classes, class).or(is_named(class, "wall").then(|| Terrain::WALL.into()));
        said.or(of_class.unwrap_or_default())
    }

    pub(super) fn said_of_layer(&self, name: &str) -> Said {
        listed(&self.layers, name).unwrap_or_default()
    }
}

/// Games often have a `kind` of their own, such as "tree".
fn read_kind(properties: &Properties, owner: &dyn Display) -> Option<TerrainKind> {
    text_of(properties, "kind").ok()??.parse::<f64>().ok()?;
    read(properties, "kind", "a whole number from 0 to 255", owner).map(TerrainKind)
}

fn read<T: FromStr>(properties: &Properties, name: &str, expected: &str, owner: &dyn Display) -> Option<T> {
    let parse =
        |text: String| text.parse().map_err(|_| format!("its property {name:?} must be {expected}, not {text:?}"));
    let value = text_of(properties, name).and_then(|text| text.map(parse).transpose());
    value.inspect_err(|cause| error!("{owner}: {cause}")).ok()?
}

/// A new property in Tiled is a string unless its type is changed, so values are read by their text.
fn text_of(properties: &Properties, name: &str) -> Result<Option<String>, String> {
    let mut found = properties.iter().filter(|(key, _)| is_named(key, name)).map(|(_, value)| value);
    Ok(Some(match (found.next(), found.next()) {
        (None | Some(PropertyValue::ClassValue { .. }), _) => return Ok(None),
        (Some(_), Some(_)) => return Err(format!("it has the property {name:?} twice")),
        (Some(PropertyValue::BoolValue(value)), _) => value.to_string(),
        (Some(PropertyValue::IntValue(value)), _) => value.to_string(),
        (Some(PropertyValue::FloatValue(value)), _) => value.to_string(),
        (Some(PropertyValue::StringValue(value)), _) => value.trim().to_ascii_lowercase(),
        (Some(other), _) => format!("{other:?}"),
    }))
}
