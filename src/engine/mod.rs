//! The engines: `Search` over a `CellPolicy`, `Router` over a `MovePolicy`, and the `Planner` that a router makes.

mod answer;
mod cell_policy;
mod cost_table;
mod error;
mod field;
mod fill;
mod kernel;
mod move_policy;
mod planner;
mod router;
mod scratch;
mod search;
mod terrain;

pub use answer::{
    Bounds, Components, ComponentsIter, Costs, CostsIter, Distances, DistancesIter, FlowField, Path, Region,
    RegionIter, Route, ShortestPaths, StateGraph, StateGraphIter,
};
pub use cell_policy::{Access, CellPolicy, OpenIf, Wave};
pub use error::SearchError;
pub(crate) use error::inside;
pub use move_policy::{MovePolicy, Moves, Node};
pub use planner::Planner;
pub use router::{EntryCost, MovesFn, Reversible, Router, StepCost};
pub use scratch::Scratch;
pub use search::{BreadthFirst, Search};
pub use terrain::Step;
