//! The stored forms of paths and routes. Users keep files in them, so their names and order can never change.

use alloc::vec::Vec;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Path, Route};
use crate::grid::{Pos3, Position};

/// A `Pos` that refuses a floor, where one that is loaded by itself would drop it.
#[derive(Deserialize)]
#[serde(rename = "Pos", deny_unknown_fields)]
struct OnPlane {
    row: usize,
    col: usize,
}

struct Cell<P>(P);

impl<'de, P: Position> Deserialize<'de> for Cell<P> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let pos = if P::HAS_FLOORS {
            Pos3::deserialize(deserializer)?
        } else {
            OnPlane::deserialize(deserializer).map(|OnPlane { row, col }| Pos3::new(0, row, col))?
        };
        Ok(Self(P::from_volume(pos)))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Path")]
struct StoredPath<C> {
    cells: C,
}

impl<P: Position + Serialize> Serialize for Path<P> {
    fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
        StoredPath { cells: self.cells() }.serialize(serializer)
    }
}

/// Fails if there is no cell. A path does not know its map, so its moves are not checked.
impl<'de, P: Position + Deserialize<'de>> Deserialize<'de> for Path<P> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let StoredPath::<Vec<Cell<P>>> { cells } = StoredPath::deserialize(deserializer)?;
        if cells.is_empty() {
            return Err(de::Error::invalid_length(0, &"a path with at least one cell"));
        }
        Ok(Self(cells.into_iter().map(|Cell(pos)| pos).collect()))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Route")]
struct StoredRoute<P, S> {
    cost: u64,
    /// Each cell with its state. A list of `()` alone takes no bytes, so a damaged length would be read for ever.
    nodes: Vec<(P, S)>,
}

impl<S: Serialize, P: Position + Serialize> Serialize for Route<S, P> {
    fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
        StoredRoute { cost: self.cost, nodes: self.iter().zip(&self.states).collect() }.serialize(serializer)
    }
}

/// Fails if there is no cell. A route does not know its map, so its moves and its cost are not checked.
impl<'de, S: Deserialize<'de>, P: Position + Deserialize<'de>> Deserialize<'de> for Route<S, P> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let StoredRoute::<Cell<P>, S> { cost, nodes } = StoredRoute::deserialize(deserializer)?;
        if nodes.is_empty() {
            return Err(de::Error::invalid_length(0, &"a route with at least one cell"));
        }
        let (cells, states) = nodes.into_iter().map(|(Cell(pos), state)| (pos, state)).unzip();
        Ok(Self { cost, cells, states })
    }
}
