//! The secret by which a server knows a player again.

use super::{JoinCode, code::stretched};
use bevy::log::warn;
use bevy_replicon_renet::netcode::{NETCODE_USER_DATA_BYTES, generate_random_bytes};
use std::{fs, io, path::Path};

/// Outlasts a crash, so that its player can prove that a seat was theirs. It never leaves their machine.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct PlayerKey([u8; 32]);

/// The public key under which one server knows a player. Only they can open a token that has it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Pass(pub(crate) [u8; NETCODE_USER_DATA_BYTES]);

impl PlayerKey {
    /// A new key from the system's source of randomness.
    pub fn random() -> Self {
        Self(generate_random_bytes())
    }

    /// The key in `skirmish/player.key` of the user's data folder, which is made if need be. If it cannot be, this
    /// warns and returns one that lasts for this run.
    pub fn stored() -> Self {
        let folder = dirs::data_local_dir().ok_or(io::ErrorKind::NotFound.into());
        folder.and_then(|folder| Self::stored_in(&folder.join("skirmish"))).unwrap_or_else(|error| {
            warn!("cannot store a player key, so a crash will cost the seat: {error}");
            Self::random()
        })
    }

    fn stored_in(folder: &Path) -> io::Result<Self> {
        let path = folder.join("player.key");
        fs::create_dir_all(folder)?;
        if !path.exists() {
            // Linked once it is whole, so that two games that start together read the same.
            let draft = folder.join(format!("player-{}.draft", std::process::id()));
            fs::write(&draft, Self::random().0)?;
            _ = fs::hard_link(&draft, &path);
            fs::remove_file(draft)?;
        }
        let damaged = |_| io::Error::other(format!("{} is damaged: delete it", path.display()));
        fs::read(&path)?.try_into().map(Self).map_err(damaged)
    }

    /// Each server sees another, so that none can tell where else its players go.
    pub(super) fn private_key_for(self, code: JoinCode) -> [u8; 32] {
        stretched(&self.0, code.to_string().as_bytes())
    }
}
