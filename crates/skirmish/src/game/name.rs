use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr};

const LONGEST: usize = 16;

/// A name that is safe to show and to log: it cannot break a line, steer a terminal or turn text round.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct PlayerName(String);

/// Why a text is not a [`PlayerName`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a name has 1 to {LONGEST} letters, digits, spaces or any of - _ . '")]
pub struct BadName;

impl FromStr for PlayerName {
    type Err = BadName;

    fn from_str(text: &str) -> Result<Self, BadName> {
        let text = text.trim();
        let is_plain = |symbol: char| symbol.is_alphanumeric() || " -_.'".contains(symbol);
        let is_good = (1..=LONGEST).contains(&text.chars().count()) && text.chars().all(is_plain);
        is_good.then(|| Self(text.into())).ok_or(BadName)
    }
}

impl TryFrom<String> for PlayerName {
    type Error = BadName;

    fn try_from(text: String) -> Result<Self, BadName> {
        text.parse()
    }
}

impl fmt::Display for PlayerName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}
