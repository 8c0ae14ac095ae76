//! The stored forms of grids and moves. Users keep files in them, so their names and order can never change.

use alloc::vec::Vec;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Corners, Grid, Grid3, Neighbourhood, Neighbourhood3, Wrap};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Grid")]
struct Stored<C> {
    rows: usize,
    cols: usize,
    cells: C,
}

impl<T: Serialize, S: AsRef<[T]>> Serialize for Grid<T, S> {
    fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
        Stored { rows: self.rows(), cols: self.cols(), cells: self.as_slice() }.serialize(serializer)
    }
}

/// Fails where [`Grid::from_vec`] would.
impl<'de, T: Deserialize<'de>> Deserialize<'de> for Grid<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Stored::<Vec<T>> { rows, cols, cells } = Stored::deserialize(deserializer)?;
        Self::from_vec(rows, cols, cells).map_err(de::Error::custom)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Grid3")]
struct Stored3<C> {
    floors: usize,
    rows: usize,
    cols: usize,
    cells: C,
}

impl<T: Serialize, S: AsRef<[T]>> Serialize for Grid3<T, S> {
    fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
        Stored3 { floors: self.floors(), rows: self.rows(), cols: self.cols(), cells: self.as_slice() }
            .serialize(serializer)
    }
}

/// Fails where [`Grid3::from_vec`] would.
impl<'de, T: Deserialize<'de>> Deserialize<'de> for Grid3<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Stored3::<Vec<T>> { floors, rows, cols, cells } = Stored3::deserialize(deserializer)?;
        Self::from_vec(floors, rows, cols, cells).map_err(de::Error::custom)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Neighbourhood")]
struct StoredMoves<O> {
    offsets: O,
    corners: Corners,
    wrap: Wrap,
}

impl Serialize for Neighbourhood {
    fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
        StoredMoves { offsets: self.offsets(), corners: self.corners, wrap: self.wrap }.serialize(serializer)
    }
}

/// Fails on what no constructor makes: an offset that is `(0, 0)` or repeated, or a corner rule on other moves
/// than those of [`EIGHT`](Neighbourhood::EIGHT), in their order.
impl<'de> Deserialize<'de> for Neighbourhood {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let StoredMoves::<Vec<_>> { offsets, corners, wrap } = StoredMoves::deserialize(deserializer)?;
        let moves = Self::from_offsets(offsets.iter().copied());
        let mut kept = moves.offsets().iter();
        if let Some((index, offset)) = offsets.iter().enumerate().find(|&(_, it)| kept.next() != Some(it)) {
            let fault = if *offset == (0, 0) { "is no move" } else { "repeats an earlier one" };
            return Err(de::Error::custom(format_args!("offset {index}, {offset:?}, {fault}")));
        }
        if corners != Corners::Always && moves != Self::EIGHT {
            return Err(de::Error::custom(format_args!(
                "the corner rule {corners:?} needs the offsets of the eight neighbours, in reading order"
            )));
        }
        Ok(Self { corners, wrap, ..moves })
    }
}

/// A variant for each constructor, so that every value is sound.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Neighbourhood3")]
enum StoredMoves3<N> {
    Six,
    Eighteen(Corners),
    TwentySix(Corners),
    Flat(N),
}

impl Serialize for Neighbourhood3 {
    fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
        let stored = match self.axes {
            0 => StoredMoves3::Flat(&self.on_floor),
            1 => StoredMoves3::Six,
            2 => StoredMoves3::Eighteen(self.on_floor.corners),
            _ => StoredMoves3::TwentySix(self.on_floor.corners),
        };
        stored.serialize(serializer)
    }
}

/// Fails where loading the moves of [`flat`](Neighbourhood3::flat) would.
impl<'de> Deserialize<'de> for Neighbourhood3 {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(match StoredMoves3::deserialize(deserializer)? {
            StoredMoves3::Six => Self::SIX,
            StoredMoves3::Eighteen(corners) => Self::eighteen(corners),
            StoredMoves3::TwentySix(corners) => Self::twenty_six(corners),
            StoredMoves3::Flat(moves) => Self::flat(moves),
        })
    }
}
