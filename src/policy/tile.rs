use core::fmt;

use super::{Key, SymbolError};

/// A cell of a level with keys and doors. Its size and layout in memory may change between versions.
///
/// ```
/// use gridwave::{Grid, Key, Tile};
///
/// let level: Grid<Tile> = "@aA$#".parse()?;
/// assert_eq!(level[(0, 2)], Tile::Door(Key(0)));
/// # Ok::<(), gridwave::GridError>(())
/// ```
// Stored values name a variant or count to it, so the names and their order can never change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
// As whole words with the kind in one byte, tiles are told apart sixteen at a time.
#[repr(u8, align(4))]
pub enum Tile {
    /// `.`
    #[default]
    Floor,
    /// `#` or `*`
    Wall,
    /// `$`: something to collect, lying on the floor.
    Document,
    /// `@`: a mark for where a walker may begin. It is walked as floor.
    Start,
    /// `a` to `z`: a key, which opens any number of its doors.
    Key(Key),
    /// `A` to `Z`: a wall to a walker without its key.
    Door(Key),
}

impl Tile {
    /// Its character, unless it is a key or door past the first 26.
    #[must_use]
    pub fn symbol(self) -> Option<char> {
        match self {
            Self::Floor => Some('.'),
            Self::Wall => Some('#'),
            Self::Document => Some('$'),
            Self::Start => Some('@'),
            Self::Key(key) => key.letter(),
            Self::Door(key) => key.letter().map(|letter| letter.to_ascii_uppercase()),
        }
    }
}

impl TryFrom<char> for Tile {
    type Error = SymbolError;

    fn try_from(symbol: char) -> Result<Self, SymbolError> {
        match symbol {
            '.' => Ok(Self::Floor),
            '#' | '*' => Ok(Self::Wall),
            '$' => Ok(Self::Document),
            '@' => Ok(Self::Start),
            'a'..='z' => Key::try_from(symbol).map(Self::Key),
            'A'..='Z' => Key::try_from(symbol.to_ascii_lowercase()).map(Self::Door),
            _ => Err(SymbolError::new(symbol, "a tile: one of `.#*$@`, or a letter")),
        }
    }
}

/// Its character. A key or door with no letter is written `[key 26]` or `[door 26]`, which does not parse.
impl fmt::Display for Tile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self, self.symbol()) {
            (Self::Key(key), None) => write!(f, "[key {}]", key.0),
            (Self::Door(key), None) => write!(f, "[door {}]", key.0),
            (_, symbol) => symbol.unwrap_or_default().fmt(f),
        }
    }
}

/// How [`KeyDoors`](crate::KeyDoors) reads a cell: as it is, or through any `Fn(&T) -> Tile`.
#[diagnostic::on_unimplemented(
    note = "for cells that are not tiles, use `KeyDoors::with_tiles(&keys, |cell| ..)`"
)]
pub trait ToTile<T> {
    /// The cell as a tile.
    fn to_tile(&self, cell: &T) -> Tile;
}

/// The [`ToTile`] of cells that are tiles already.
// A function pointer could say so too, but would not be inlined.
#[derive(Clone, Copy, Debug, Default)]
pub struct AsTile;

impl ToTile<Tile> for AsTile {
    #[inline]
    fn to_tile(&self, cell: &Tile) -> Tile {
        *cell
    }
}

#[diagnostic::do_not_recommend]
impl<T, F: Fn(&T) -> Tile> ToTile<T> for F {
    #[inline]
    fn to_tile(&self, cell: &T) -> Tile {
        self(cell)
    }
}
