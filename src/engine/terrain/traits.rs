use core::fmt;
use core::ops::Range;

use super::expander::{Expander, Link, Way};
use crate::bitmap::passability::Passability;
use crate::engine::field::Code;
use crate::grid::Pos;

/// A terrain policy, with its cell type and its closure erased.
pub(in crate::engine) trait Terrain {
    fn expander(&self) -> &Expander<'_>;

    /// Passes on each legal step out of a cell, or into it.
    fn links(&self, pos: Pos, way: Way, take: &mut dyn FnMut(Link));

    /// The least that the closure gives on some cells of a row, or `u64::MAX` if it gives nothing.
    fn least_in(&self, row: usize, cols: Range<usize>) -> u64;

    /// The costs, if each depends only on the cell that is entered.
    fn entry_costs(&self) -> Option<&dyn EntryCosts>;
}

pub(in crate::engine) trait EntryCosts: Passability {
    fn cost(&self, pos: Pos) -> Option<u64>;

    /// Writes the code of each cell of a row, from `first` on.
    fn read_codes(&self, first: Pos, codes: &mut [Code]);
}

/// How a policy shows that it is terrain. Users can neither name nor make one.
#[derive(Clone, Copy)]
pub struct TerrainRef<'a>(pub(in crate::engine) &'a dyn Terrain);

impl fmt::Debug for TerrainRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TerrainRef").finish_non_exhaustive()
    }
}
