//! What the field kernels work on, and what their answers keep.

mod cell_map;
mod cost_map;
mod king_moves;
mod octile;
mod prices;
mod ranks;
mod weights;

pub(super) use cell_map::{CellMap, CellMapBuilder, CellMapIter};
pub(super) use cost_map::{Code, CostMap};
pub(super) use octile::Octile;
pub(super) use prices::{Payer, Prices, Surface};
pub(super) use ranks::{Rank, Ranks, Seed, Seeds};
pub(super) use weights::Weights;
