use crate::limits::MAX_SIDE;
use thiserror::Error;

/// Why a text could not be read, and where.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[error("line {line}: {cause}")]
#[non_exhaustive]
pub struct ParseError {
    /// The number of the line, counted from 1.
    pub line: usize,
    /// What is wrong there.
    pub cause: ParseCause,
}

/// What is wrong with a line of text.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what the fields are")]
pub enum ParseCause {
    /// There is nothing to read.
    #[error("the text is empty")]
    Empty,
    /// Something else belongs here.
    #[error("expected {expected}, found {found:?}")]
    Unexpected { expected: &'static str, found: String },
    /// The header lacks a line.
    #[error("the header has no `{0}` line")]
    MissingHeader(&'static str),
    /// A side is over [`MAX_SIDE`].
    #[error("a map has at most {MAX_SIDE} cells a side")]
    TooLarge,
    /// A row is longer or shorter than the map is wide.
    #[error("this row has {found} cells, but the map is {expected} wide")]
    Ragged { expected: usize, found: usize },
    /// Rows are missing.
    #[error("the text ends after {found} of {expected} rows")]
    Truncated { expected: usize, found: usize },
    /// Rows go on past the stated height.
    #[error("the header promises only {expected} rows")]
    ExtraRow { expected: usize },
    /// A character stands for no terrain.
    #[error("{symbol:?} in column {column} is not one of {known}")]
    UnknownSymbol { symbol: char, column: usize, known: &'static str },
}

impl ParseCause {
    pub(super) fn unexpected(expected: &'static str, found: &str) -> Self {
        Self::Unexpected { expected, found: found.chars().take(40).collect() }
    }

    pub(super) fn at(self, line: usize) -> ParseError {
        ParseError { line, cause: self }
    }
}
