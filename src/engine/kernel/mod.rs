//! The loops that do the work. Each takes positions that are known to be inside the grid.

pub(super) mod a_star;
pub(super) mod best_first;
pub(super) mod block_bfs;
pub(super) mod cell_bfs;
pub(super) mod components;
pub(super) mod corridors;
pub(super) mod dial;
pub(super) mod flood;
pub(super) mod greedy;
pub(super) mod hadlock;
pub(super) mod intervals;
pub(super) mod jump_points;
pub(super) mod sweep;
pub(super) mod tiny_bfs;
pub(super) mod trip;

use alloc::vec::Vec;

use crate::grid::Pos;

/// How a search for one path ended.
pub(super) enum Outcome {
    Found(Vec<Pos>),
    NoPath,
    /// Every path, if there is one, is longer than the limit.
    TooLong,
}
