use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::str::FromStr;

use super::{Grid, GridError, Shape};

/// Splits off the first line, which may end in LF, CRLF, CR or nothing. `None` when no text is left.
pub(crate) fn split_line(text: &str) -> Option<(&str, &str)> {
    let end = text.bytes().position(|byte| byte == b'\n' || byte == b'\r').unwrap_or(text.len());
    let (line, rest) = text.split_at(end);
    let ending = if rest.starts_with("\r\n") { 2 } else { rest.len().min(1) };
    (!text.is_empty()).then(|| (line, &rest[ending..]))
}

/// The lines that are rows, with their numbers from 1.
fn numbered_rows(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut rest = text.strip_prefix('\u{feff}').unwrap_or(text).trim_end_matches(['\r', '\n']);
    let lines = core::iter::from_fn(move || {
        let (line, after) = split_line(rest)?;
        rest = after;
        Some(line)
    });
    (1..).zip(lines).skip_while(|(_, line)| line.is_empty())
}

fn push_row<T>(
    line: usize,
    symbols: impl Iterator<Item = char>,
    mut cell: impl FnMut(char) -> Option<T>,
    cells: &mut Vec<T>,
) -> Result<(), GridError> {
    for (column, symbol) in (1..).zip(symbols) {
        cells.push(cell(symbol).ok_or(GridError::UnknownSymbol { line, column, symbol })?);
    }
    Ok(())
}

impl<T> Grid<T> {
    /// Reads a row from each line of `text`, and a cell from each character through `cell`.
    ///
    /// Spaces are cells. Only a byte-order mark, line ends and empty lines round the grid are
    /// dropped. Where `T: TryFrom<char>`, `text.parse()` does the same without a closure.
    ///
    /// ```
    /// let heights = gridwave::Grid::parse_with("012\n345", |symbol| symbol.to_digit(10))?;
    /// assert_eq!(heights[(1, 2)], 5);
    /// # Ok::<(), gridwave::GridError>(())
    /// ```
    ///
    /// # Errors
    /// If `cell` returns `None`, the rows differ in length, or the grid is too large.
    pub fn parse_with(text: &str, mut cell: impl FnMut(char) -> Option<T>) -> Result<Self, GridError> {
        let mut cells = Vec::new();
        let mut shape = Shape::default();
        for (line, symbols) in numbered_rows(text) {
            push_row(line, symbols.chars(), &mut cell, &mut cells)?;
            let found = cells.len() - shape.len();
            if shape.rows > 0 && found != shape.cols {
                return Err(GridError::RaggedLine { line, expected: shape.cols, found });
            }
            shape = Shape::new(shape.rows + 1, found)?;
        }
        Ok(Self::assemble(shape, cells))
    }

    /// As [`parse_with`](Self::parse_with), but short and empty rows are filled on the right with `fill`.
    ///
    /// It reads levels whose trailing spaces an editor has trimmed. `fill` goes through `cell` like any character.
    ///
    /// ```
    /// let level = gridwave::Grid::parse_padded("###\n#@ ##\n#####", ' ', Some)?;
    /// assert_eq!(level.to_string(), "###  \n#@ ##\n#####");
    /// # Ok::<(), gridwave::GridError>(())
    /// ```
    ///
    /// # Errors
    /// If `cell` returns `None`, the grid is too large, or the allocator refuses it.
    #[doc(alias("ragged", "jagged"))]
    pub fn parse_padded(
        text: &str,
        fill: char,
        mut cell: impl FnMut(char) -> Option<T>,
    ) -> Result<Self, GridError> {
        let rows = numbered_rows(text).count();
        let cols = numbered_rows(text).map(|(_, symbols)| symbols.chars().count()).max().unwrap_or(0);
        let (shape, mut cells) = Self::reserve(rows, cols)?;
        for (line, symbols) in numbered_rows(text) {
            let padded = symbols.chars().chain(core::iter::repeat(fill)).take(cols);
            push_row(line, padded, &mut cell, &mut cells)?;
        }
        Ok(Self::assemble(shape, cells))
    }
}

/// Reads text as [`Grid::parse_with`] does. A `u8` cell is the character's code.
impl<T: TryFrom<char>> FromStr for Grid<T> {
    type Err = GridError;

    fn from_str(text: &str) -> Result<Self, GridError> {
        Self::parse_with(text, |symbol| T::try_from(symbol).ok())
    }
}

/// A line for each row, with nothing between the cells and no final newline.
///
/// A width or precision applies to each cell, so `{:3}` lines numbers up.
impl<T: fmt::Display, S: AsRef<[T]>> fmt::Display for Grid<T, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (pos, cell) in self {
            if pos.col == 0 && pos.row > 0 {
                f.write_str("\n")?;
            }
            cell.fmt(f)?;
        }
        Ok(())
    }
}

/// The size, then a line for each row, with the columns lined up.
impl<T: fmt::Debug, S: AsRef<[T]>> fmt::Debug for Grid<T, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let texts: Grid<String> = self.map(|cell| format!("{cell:?}"));
        let width = texts.as_slice().iter().map(|text| text.chars().count()).max().unwrap_or(0);
        write!(f, "Grid {}x{}", self.rows(), self.cols())?;
        for (pos, text) in &texts {
            f.write_str(if pos.col == 0 { "\n  " } else { " " })?;
            // By hand, because a formatting width stops at 65,535.
            (text.chars().count()..width).try_for_each(|_| f.write_str(" "))?;
            f.write_str(text)?;
        }
        Ok(())
    }
}
