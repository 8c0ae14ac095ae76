use alloc::string::String;
use core::fmt;

use crate::grid::GridError;

/// What is wrong with a file, and where.
///
/// ```
/// let error = gridwave::format::read_maze("2 2\n11\n1x\n").unwrap_err();
/// assert_eq!(error.to_string(), "line 3, column 2: unknown symbol 'x'");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct FormatError {
    pub(super) line: usize,
    pub(super) column: Option<usize>,
    pub(super) kind: FormatErrorKind,
}

impl FormatError {
    /// The line, counted from 1. For something missing at the end, the line after the last with text.
    #[must_use]
    pub fn line(&self) -> usize {
        self.line
    }

    /// The column, counted in characters from 1, where the fault has one.
    #[must_use]
    pub fn column(&self) -> Option<usize> {
        self.column
    }

    /// The cause.
    #[must_use]
    pub fn kind(&self) -> &FormatErrorKind {
        &self.kind
    }
}

impl fmt::Display for FormatError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.column {
            Some(column) => write!(f, "line {}, column {column}: {}", self.line, self.kind),
            None => write!(f, "line {}: {}", self.line, self.kind),
        }
    }
}

/// The cause of a [`FormatError`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's own text explains its fields")]
pub enum FormatErrorKind {
    /// The file holds nothing but blanks.
    #[error("the file is empty")]
    Empty,
    /// The bytes are not text in an encoding that can be told for sure.
    #[error("this is not UTF-8 text, nor UTF-16 with a byte-order mark: save it as UTF-8")]
    Encoding,
    /// Something else was `expected`. `found` quotes the text, or says what ended.
    #[error("expected {expected}, found {found}")]
    Unexpected { expected: String, found: String },
    /// The `symbol` stands for no cell.
    #[error("unknown symbol {symbol:?}")]
    UnknownSymbol { symbol: char },
    /// A row has `found` cells, fewer than `expected`.
    #[error("short row: expected {expected} cells, found {found}")]
    ShortRow { expected: usize, found: usize },
    /// A row has `found` cells, more than `expected`.
    #[error("long row: expected {expected} cells, found {found}")]
    LongRow { expected: usize, found: usize },
    /// A grid has `found` rows, fewer than `expected`.
    #[error("missing row: expected {expected} rows, found {found}")]
    MissingRow { expected: usize, found: usize },
    /// A grid has more rows than `expected`.
    #[error("extra row: the header announces {expected} rows")]
    ExtraRow { expected: usize },
    /// A list of keys holds `symbol`, which is no key.
    #[error("bad key list: expected lowercase letters or a lone 0, found {symbol:?}")]
    BadKeyList { symbol: char },
    /// The file has `found` cases, fewer than `expected`.
    #[error("missing case: the file announces {expected} cases, but ends after {found}")]
    MissingCase { expected: usize, found: usize },
    /// The size is not one that a grid can have.
    #[error(transparent)]
    Grid(GridError),
}
