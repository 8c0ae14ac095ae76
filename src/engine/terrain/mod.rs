//! Terrain: a policy with no state whose moves are a neighbourhood's. The engine can see through one, and so
//! can give it fast kernels, an estimate and straight routes, and can run it backwards.

mod expander;
mod heuristic;
mod least_cost;
mod straighten;
mod traits;

pub use expander::Step;

pub(super) use expander::{Expander, Link, Way};
pub(super) use heuristic::Heuristic;
pub(super) use least_cost::{LeastCost, least_of_all};
pub(super) use straighten::{straighten, straightest_step};
pub(super) use traits::{EntryCosts, Terrain, TerrainRef};
