//! What a [`Search`](crate::Search) returns. Nothing here borrows the grid.

mod components;
mod distances;
mod path;
mod region;
mod route;
mod shortest_paths;

pub use components::*;
pub use distances::Distances;
pub use path::Path;
pub use region::{Region, RegionIter};
pub use route::{Costs, Route};
pub use shortest_paths::ShortestPaths;

pub(super) use distances::Field;
