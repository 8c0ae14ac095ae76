//! Fast search on grids, with your own rule for what a cell means.
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod engine;
pub mod format;
mod grid;
mod policy;
pub mod render;

pub use engine::{
    Access, BreadthFirst, CellPolicy, Components, Costs, Distances, MovePolicy, Moves, Node, OpenIf, Path,
    Region, RegionIter, Route, Router, Scratch, Search, SearchError, ShortestPaths, Wave,
};
pub use grid::{Corners, Grid, GridError, GridIter, Neighbourhood, Neighbours, Pos, Wrap};
pub use policy::{
    EntryCost, Haul, Key, KeyDoors, KeySet, KeyWalk, Leg, MazeDistance, Step, StepCost, SymbolError, Tile,
    Walk, collect_documents, shortest_path,
};
