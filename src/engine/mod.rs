//! The two engines: `Search` over a `CellPolicy`, and `Router` over a `MovePolicy`.

mod answer;
mod cell_policy;
mod error;
mod kernel;
mod router;
mod scratch;
mod search;

pub use answer::{Components, Distances, Path, Region, RegionIter, ShortestPaths};
pub use cell_policy::{Access, CellPolicy, OpenIf, Wave};
pub use error::SearchError;
pub use router::{Costs, MovePolicy, Moves, Node, Route, Router};
pub use scratch::Scratch;
pub use search::{BreadthFirst, Search};
