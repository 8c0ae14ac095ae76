//! The bottom layer: cells, positions and the moves between them. It keeps no walls: a closure says what is open.

// First, because the reference lists methods as it meets them.
mod storage;
mod text;

mod clearance;
mod error;
mod geometry;
mod iter;
mod line;
mod neighbourhood;
mod neighbours;
mod pos;
#[cfg(feature = "serde")]
mod serialise;
mod shape;
mod sight;
mod transform;

pub use error::GridError;
pub use iter::GridIter;
pub use neighbourhood::{Corners, Neighbourhood, Wrap};
pub use neighbours::Neighbours;
pub use pos::Pos;
pub use storage::Grid;

pub(crate) use geometry::Connectivity;
pub(crate) use shape::{Shape, narrow};
pub(crate) use text::split_line;
