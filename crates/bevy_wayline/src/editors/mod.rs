//! Maps made in level editors.

#[cfg(feature = "ldtk")]
pub(crate) mod ldtk;
#[cfg(feature = "tiled")]
pub(crate) mod tiled;
