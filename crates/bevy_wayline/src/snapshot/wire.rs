//! A snapshot's serde form: the release that made it, and its state as compressed bytes with a digest.
//!
//! The state holds indices that nothing checks, so only the very bytes that were written may be read.

use super::{NavSnapshot, state::State};
use miniz_oxide::{deflate::compress_to_vec, inflate::decompress_to_vec_with_limit};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
use std::sync::Arc;
use wayline::Checksum;

const RELEASE: &str = env!("CARGO_PKG_VERSION");

/// Before compression.
const MAX_BYTES: usize = 1 << 30;

/// The quickest, since a host's game goes on while it serves a joiner.
const COMPRESSION: u8 = 1;

#[derive(Serialize, Deserialize)]
#[serde(rename = "NavSnapshot", deny_unknown_fields)]
struct Packet {
    release: String,
    /// Text formats such as JSON would round a number this large.
    digest: String,
    #[serde(with = "serde_with::As::<serde_with::Bytes>")]
    state: Vec<u8>,
}

#[derive(Debug, thiserror::Error)]
enum WireError {
    #[error("the snapshot is from Wayline {0:?}, and this is {RELEASE}: use a NavSave between releases")]
    OtherRelease(String),
    #[error("the snapshot is damaged")]
    Damaged,
    #[error("the snapshot was made by another build of Wayline {RELEASE}: use a NavSave between builds")]
    OtherBuild,
    #[error("a snapshot has at most {MAX_BYTES} bytes before it is compressed")]
    TooLarge,
}

fn digest(bytes: &[u8]) -> String {
    format!("{:016x}", Checksum::of(bytes))
}

impl Packet {
    fn open(self) -> Result<State, WireError> {
        if self.release != RELEASE {
            return Err(WireError::OtherRelease(self.release.chars().take(32).collect()));
        }
        if self.digest != digest(&self.state) {
            return Err(WireError::Damaged);
        }
        let bytes = decompress_to_vec_with_limit(&self.state, MAX_BYTES).map_err(|_| WireError::Damaged)?;
        match postcard::take_from_bytes(&bytes) {
            Ok((state, [])) => Ok(state),
            _ => Err(WireError::OtherBuild),
        }
    }
}

impl Serialize for NavSnapshot {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let bytes = postcard::to_allocvec(&*self.state).map_err(ser::Error::custom)?;
        if bytes.len() > MAX_BYTES {
            return Err(ser::Error::custom(WireError::TooLarge));
        }
        let state = compress_to_vec(&bytes, COMPRESSION);
        Packet { release: RELEASE.into(), digest: digest(&state), state }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for NavSnapshot {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let state = Packet::deserialize(deserializer)?.open().map_err(de::Error::custom)?;
        Ok(Self { state: Arc::new(state), world: None })
    }
}
