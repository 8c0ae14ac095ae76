use super::Pos;

/// Why a [`Grid`](crate::Grid) or a [`Grid3`](crate::Grid3) could not be made.
///
/// Lines and columns of text count from 1, as in an editor. Rows of a grid count from 0.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's own text explains its fields")]
pub enum GridError {
    /// `(rows + 2) * (cols + 2)` is more than `u32::MAX`.
    #[error("a {rows}x{cols} grid is too large: (rows + 2) * (cols + 2) must be at most 4294967295")]
    TooLarge { rows: usize, cols: usize },
    /// The allocator refused the memory for `rows * cols` cells.
    #[error("there is no memory for a {rows}x{cols} grid")]
    OutOfMemory { rows: usize, cols: usize },
    /// The storage holds `found` cells, which is not `rows * cols`.
    #[error("{found} cells do not make a {rows}x{cols} grid")]
    WrongLength { rows: usize, cols: usize, found: usize },
    /// Nested row number `row` has `found` cells, and the first has `expected`.
    #[error("row {row} has {found} cells, but row 0 has {expected}")]
    RaggedRow { row: usize, expected: usize, found: usize },
    /// A `line` of text has `found` cells, and the first row has `expected`.
    #[error("line {line}, column {}: this row has {found} cells, but the first has {expected}{}", expected.min(found) + 1, padding_hint(*expected, *found))]
    RaggedLine { line: usize, expected: usize, found: usize },
    /// The `symbol` at `line` and `column` stands for no cell.
    #[error("line {line}, column {column}: unknown symbol {symbol:?}")]
    UnknownSymbol { line: usize, column: usize, symbol: char },
    /// The window of `rows` by `cols` cells at `top_left` does not lie inside the grid.
    #[error("a {rows}x{cols} window at {top_left} reaches outside the grid")]
    WindowOutside { top_left: Pos, rows: usize, cols: usize },
    /// `(floors * max(rows + 1, 3) + 2) * (cols + 2)` is more than `u32::MAX`. No floors count as one.
    #[error(
        "a {floors}x{rows}x{cols} grid is too large: (floors * max(rows + 1, 3) + 2) * (cols + 2) must be at most 4294967295"
    )]
    VolumeTooLarge { floors: usize, rows: usize, cols: usize },
    /// The allocator refused the memory for `floors * rows * cols` cells.
    #[error("there is no memory for a {floors}x{rows}x{cols} grid")]
    VolumeOutOfMemory { floors: usize, rows: usize, cols: usize },
    /// The storage holds `found` cells, which is not `floors * rows * cols`.
    #[error("{found} cells do not make a {floors}x{rows}x{cols} grid")]
    VolumeWrongLength { floors: usize, rows: usize, cols: usize, found: usize },
    /// Floor number `floor` has `found` rows and columns, and the first has `expected`.
    #[error("floor {floor} is {}x{}, but floor 0 is {}x{}", found.0, found.1, expected.0, expected.1)]
    RaggedFloor { floor: usize, expected: (usize, usize), found: (usize, usize) },
}

/// An empty line or one character too many is more likely a slip than the work of an editor that trims lines.
fn padding_hint(expected: usize, found: usize) -> &'static str {
    let is_slip = found == 0 || found.checked_sub(expected) == Some(1);
    if is_slip { "" } else { " (`Grid::parse_padded` fills short rows)" }
}
