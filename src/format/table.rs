//! Tables of values, as map editors, spreadsheets and scripts write them.

use alloc::format;
use alloc::vec::Vec;
use core::any::type_name;
use core::str::FromStr;

use super::line::{Line, is_blank};
use super::{FormatError, FormatErrorKind as Kind, Reader};
use crate::grid::{Grid, Shape};

/// Reads a table: a row on each line, with its values parted by commas, semicolons or blanks.
///
/// The first row settles which of the three parts the values, so a decimal comma between semicolons or blanks
/// is an error and never two values. One comma or semicolon may end a row, as Tiled writes them, and a value may
/// have blanks or double quotes round it. There is no header.
///
/// ```
/// use gridwave::format::read_table;
///
/// let tiles = read_table::<u16>("1,12,1,\n1,1,305\n")?;
/// assert_eq!((tiles.rows(), tiles.cols(), tiles[(1, 2)]), (2, 3, 305));
///
/// let error = read_table::<u8>("1 12 1\n1 1 305\n").unwrap_err();
/// assert_eq!(error.to_string(), r#"line 2, column 5: expected a value of type u8, found "305""#);
/// # Ok::<(), gridwave::format::FormatError>(())
/// ```
///
/// # Errors
/// If a value is empty or does not parse as a `T`, the rows differ in length, or there are none.
#[doc(alias("csv", "tsv", "matrix"))]
pub fn read_table<T: FromStr>(input: impl AsRef<[u8]>) -> Result<Grid<T>, FormatError> {
    let reader = Reader::new(&input)?;
    let first = reader.peek().ok_or_else(|| reader.error_at_end(Kind::Empty))?;
    let separator = Separator::of(first);
    let mut cells = Vec::new();
    let mut shape = Shape::default();
    // A spreadsheet writes the unused rows below a table as separators alone.
    let last_used =
        reader.upcoming().filter(|line| !line.symbols().all(|(_, symbol)| is_mark(symbol))).last();
    let lines = reader.upcoming_with_blanks().skip_while(|line| line.is_blank());
    for line in lines.take_while(|line| last_used.is_none_or(|last| line.end.line <= last.end.line)) {
        if line.is_blank() && !(separator == Separator::Blanks && is_empty_row(first, line)) {
            continue;
        }
        if separator == Separator::Blanks {
            check_tab_stops(first, line)?;
            check_digit_groups(line)?;
        }
        for field in separator.fields(line) {
            cells.push(read_value(line, field)?);
        }
        let found = cells.len() - shape.len();
        if shape.rows > 0 && found != shape.cols {
            return Err(wrong_width(line, separator, shape.cols, found));
        }
        shape = Shape::new(shape.rows + 1, found).map_err(|error| line.error(None, Kind::Grid(error)))?;
    }
    Ok(Grid::assemble(shape, cells))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Separator {
    Semicolon,
    Comma,
    Blanks,
}

impl Separator {
    /// Semicolons come first, because those who write decimal commas part their values with them.
    fn of(line: Line<'_>) -> Self {
        match row_text(line) {
            row if row.contains(';') => Self::Semicolon,
            row if row.contains(',') => Self::Comma,
            _ => Self::Blanks,
        }
    }

    /// The text of each value, as a slice of the line.
    fn fields(self, line: Line<'_>) -> impl Iterator<Item = &str> {
        let pieces = row_text(line).split(move |symbol| match self {
            Self::Semicolon => symbol == ';',
            Self::Comma => symbol == ',',
            // Spreadsheets group thousands with no-break spaces.
            Self::Blanks => is_blank(symbol) && !matches!(symbol, '\u{a0}' | '\u{202f}'),
        });
        let fields = pieces.map(|piece| piece.trim_matches(is_blank));
        fields.filter(move |field| self != Self::Blanks || !field.is_empty())
    }
}

fn is_mark(symbol: char) -> bool {
    matches!(symbol, ',' | ';')
}

/// The line without the separator that may end it. A separator with nothing before it ends no row.
fn row_text(line: Line<'_>) -> &str {
    let text = line.text.trim_matches(is_blank);
    text.strip_suffix(is_mark).filter(|row| !row.is_empty()).unwrap_or(text)
}

fn read_value<T: FromStr>(line: Line<'_>, field: &str) -> Result<T, FormatError> {
    let unquoted = field.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    let text = unquoted.map_or(field, |text| text.trim_matches(is_blank));
    if text.is_empty() {
        return Err(empty_value(line, field));
    }
    if text.contains('"') {
        return Err(line.unexpected(Some(field), "a value with no separator or quote inside its quotes"));
    }
    text.parse().map_err(|_| {
        let hint = if text.contains(|symbol| is_blank(symbol) || is_mark(symbol)) {
            " (a table has one kind of separator, and no header, decimal commas or grouped digits)"
        } else if text.starts_with(|symbol: char| symbol.is_alphabetic() || symbol == '#') {
            " (a table has no header or comments)"
        } else {
            ""
        };
        line.unexpected(Some(field), &format!("a value of type {}{hint}", type_name::<T>()))
    })
}

/// A run of blanks is one separator, so an empty value between tabs would shift the rest of its row unseen.
fn check_tab_stops(first: Line<'_>, line: Line<'_>) -> Result<(), FormatError> {
    if !first.text.contains('\t') || !line.text.contains('\t') {
        return Ok(());
    }
    for (above, below) in first.text.split('\t').zip(line.text.split('\t')) {
        match (above.chars().all(is_blank), below.chars().all(is_blank)) {
            (true, false) => return Err(empty_value(first, above)),
            (false, true) => return Err(empty_value(line, below)),
            _ => {}
        }
    }
    Ok(())
}

/// Between tabs, `1 200` could be one value or two.
fn check_digit_groups(line: Line<'_>) -> Result<(), FormatError> {
    let is_grouped = |field: &&str| {
        field
            .split_once(' ')
            .is_some_and(|(_, rest)| rest.bytes().take_while(u8::is_ascii_digit).count() == 3)
    };
    let row = row_text(line);
    match row.split('\t').map(str::trim).find(is_grouped) {
        Some(field) if row.contains('\t') => {
            Err(line.unexpected(Some(field), "one value between tabs, with no grouped digits"))
        }
        _ => Ok(()),
    }
}

/// Whether a blank line has all the tabs that part the values of the `first`, as an empty row of a sheet does.
fn is_empty_row(first: Line<'_>, line: Line<'_>) -> bool {
    let tabs = |text: &str| text.matches('\t').count();
    tabs(row_text(first)) > 0 && tabs(line.text) >= tabs(first.text.trim_end_matches(is_blank))
}

fn empty_value(line: Line<'_>, field: &str) -> FormatError {
    let kind = Kind::Unexpected { expected: "a value".into(), found: "an empty one".into() };
    line.error(Some(line.column_of(field)), kind)
}

/// The error is at the first value too many, or where the first one is missing.
fn wrong_width(line: Line<'_>, separator: Separator, expected: usize, found: usize) -> FormatError {
    if let Some(extra) = separator.fields(line).nth(expected) {
        return line.error(Some(line.column_of(extra)), Kind::LongRow { expected, found });
    }
    let end = line.text.trim_end_matches(is_blank).chars().count();
    line.error(Some(end + 1), Kind::ShortRow { expected, found })
}
