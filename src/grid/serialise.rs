use alloc::vec::Vec;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Grid, Grid3};

/// The stored form. Users keep files in it, so its names and their order can never change.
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

/// As `Stored`.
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
