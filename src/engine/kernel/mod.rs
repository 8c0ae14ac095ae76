//! The loops that do the work. Each takes positions that are known to be inside the grid.

pub(super) mod beeline;
pub(super) mod bits;
pub(super) mod detour;
pub(super) mod flood;
mod fold;
pub(super) mod judge;
pub(super) mod levels;
pub(super) mod pocket;
pub(super) mod queue;
pub(super) mod rings;
pub(super) mod runs;
pub(super) mod survey;
mod table;
pub(super) mod tiling;
mod worklist;

use alloc::vec::Vec;

use crate::grid::Pos;

/// How a search for one path ended.
pub(super) enum Outcome {
    Found(Vec<Pos>),
    NoPath,
    /// Every path, if there is one, is longer than the limit.
    TooLong,
}
