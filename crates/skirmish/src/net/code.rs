//! The secret that lets a player in, and tells them that it is the right server.

use argon2::Argon2;
use bevy_replicon_renet::netcode::generate_random_bytes;
use std::{fmt, str::FromStr};

/// It leaves out I, L, O and U, which are taken for other symbols.
const ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
const SECRET_SYMBOLS: usize = 11;
/// A client knows nothing but the code, so the salt is fixed. The 55 random bits must do.
const SALT: &[u8] = b"wayline skirmish join code";
const SERVER_SALT: &[u8] = b"wayline skirmish server key";

/// Twelve symbols, such as `7K2M-X9QD-4TBW`. The last is a check, so that a slip in typing is told at once.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct JoinCode([u8; SECRET_SYMBOLS]);

/// Why a text is not a [`JoinCode`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum BadCode {
    #[error("a join code is three groups of four letters and digits")]
    Shape,
    #[error("that join code has a typing mistake in it")]
    Mistyped,
}

impl JoinCode {
    /// A code that is no server's.
    pub fn random() -> Self {
        Self(generate_random_bytes().map(|byte| byte % 32))
    }

    /// The fingerprint of a server's public key. Argon2 makes it hopeless to look for another key that has the same.
    pub(super) fn of_server(public_key: &[u8]) -> Self {
        Self(stretched(public_key, SERVER_SALT).map(|byte| byte % 32))
    }

    /// The weights are odd, so any one wrong symbol changes it.
    fn check(self) -> u8 {
        (self.0.iter().zip((3..).step_by(2)).map(|(&value, weight)| u32::from(value) * weight).sum::<u32>() % 32) as u8
    }

    /// The key that all who have the code share. Argon2 makes each guess at a recorded handshake slow.
    pub fn shared_key(self) -> [u8; 32] {
        stretched(&self.0, SALT)
    }
}

pub(super) fn stretched<const BYTES: usize>(secret: &[u8], salt: &[u8]) -> [u8; BYTES] {
    let mut hash = [0; BYTES];
    Argon2::default().hash_password_into(secret, salt, &mut hash).expect("the lengths are fixed and legal");
    hash
}

impl FromStr for JoinCode {
    type Err = BadCode;

    fn from_str(text: &str) -> Result<Self, BadCode> {
        let text = text.to_ascii_uppercase().replace('O', "0").replace(['I', 'L'], "1");
        let symbols = text.bytes().filter(|&symbol| symbol != b'-' && !symbol.is_ascii_whitespace());
        let values = symbols.map(|symbol| Some(ALPHABET.iter().position(|&known| known == symbol)? as u8));
        let values = values.collect::<Option<Vec<u8>>>().and_then(|values| values.try_into().ok());
        let [secret @ .., check]: [u8; SECRET_SYMBOLS + 1] = values.ok_or(BadCode::Shape)?;
        Some(Self(secret)).filter(|code| code.check() == check).ok_or(BadCode::Mistyped)
    }
}

impl fmt::Display for JoinCode {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.into_iter().chain([self.check()]).enumerate().try_for_each(|(index, value)| {
            let dash = if index > 0 && index % 4 == 0 { "-" } else { "" };
            write!(f, "{dash}{}", char::from(ALPHABET[usize::from(value)]))
        })
    }
}
