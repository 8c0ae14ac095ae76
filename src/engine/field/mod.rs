//! What the field kernels work on, and what their answers keep.

mod cell_map;
mod cost_map;
mod prices;
mod ranks;

pub(super) use cell_map::{CellMap, CellMapBuilder, CellMapIter};
pub(super) use cost_map::{Code, CostMap};
pub(super) use prices::{Payer, Prices, prefers_diagonals};
pub(super) use ranks::{Rank, Ranks, Seed};
