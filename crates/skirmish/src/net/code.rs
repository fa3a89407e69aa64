//! The secret that lets a player in.

use argon2::Argon2;
use bevy_replicon_renet::netcode::{NETCODE_KEY_BYTES, generate_random_bytes};
use std::{fmt, str::FromStr};

/// It leaves out I, L, O and U, which are taken for other symbols.
const ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
const SECRET_SYMBOLS: usize = 11;
/// A client knows nothing but the code, so the salt is fixed. The 55 random bits must do.
const SALT: &[u8] = b"wayline skirmish join code";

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
    /// A new code from the system's source of randomness.
    pub fn random() -> Self {
        Self(generate_random_bytes().map(|byte| byte % 32))
    }

    /// The weights are odd, so any one wrong symbol changes it.
    fn check(self) -> u8 {
        (self.0.iter().zip((3..).step_by(2)).map(|(&value, weight)| u32::from(value) * weight).sum::<u32>() % 32) as u8
    }

    /// Argon2 makes each guess at a recorded handshake slow.
    pub(crate) fn key(self) -> [u8; NETCODE_KEY_BYTES] {
        let mut key = [0; NETCODE_KEY_BYTES];
        Argon2::default().hash_password_into(&self.0, SALT, &mut key).expect("the lengths are fixed and legal");
        key
    }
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
