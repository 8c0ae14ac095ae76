//! What kernels read and work on: a rule's answers as costs or steps, a planner's prepared copy of them, the
//! request, and fields of ranks.

mod aim;
mod bearing;
mod cell_map;
mod cost_map;
mod descent;
mod edge;
mod entry_costs;
mod entry_rule;
mod expander;
mod heuristic;
mod kept;
mod king_moves;
mod least_cost;
mod links;
mod octile;
mod patches;
mod prepared;
mod prices;
mod ranks;
mod solid;
mod stacked;
mod stops;
mod terrain;
mod trip;
mod weights;

pub use expander::Step;

pub(super) use aim::{Aim, LandmarkAim};
pub(super) use bearing::Bearing;
pub(super) use cell_map::{CellMap, CellMapBuilder, CellMapIter};
pub(super) use cost_map::{Code, CostMap};
pub(super) use descent::{Searched, Slope, cross_free_ground};
pub(super) use edge::{Edge, Edges, Way};
pub(super) use entry_costs::{Cheapest, EntryCosts};
pub(super) use entry_rule::EntryRule;
pub(super) use expander::Expander;
pub(super) use kept::{Codes, Kept};
pub(super) use least_cost::{LeastCost, least_of_all};
pub(super) use links::Links;
pub(super) use octile::Octile;
pub(super) use patches::Patches;
pub(super) use prepared::{Landmarks, Prepared};
pub(super) use prices::{Payer, Prices, Surface};
pub(super) use ranks::{Rank, Ranks, Seed, Seeds};
pub(super) use solid::{Solid, SolidMoves};
pub(super) use stacked::Stacked;
pub(super) use stops::Stops;
pub(super) use terrain::{Pricing, Reversed, StepCosts, Terrain};
pub(super) use trip::Trip;
pub(super) use weights::Weights;
