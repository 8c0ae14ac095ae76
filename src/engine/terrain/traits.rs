use core::fmt;
use core::ops::Range;

use super::expander::{Expander, Link, Way};
use crate::bitmap::passability::Passability;
use crate::engine::field::Code;
use crate::grid::Pos;

/// A terrain policy, with its cell type and its closure erased.
pub(crate) trait Terrain {
    fn expander(&self) -> &Expander<'_>;

    /// Passes on each legal step out of a cell, or into it.
    fn links(&self, pos: Pos, way: Way, take: &mut dyn FnMut(Link));

    /// The least that the closure gives on some cells of a row, or `u64::MAX` if it gives nothing.
    fn least_in(&self, row: usize, cols: Range<usize>) -> u64;

    /// Whether the closure gives 0 anywhere in a window. For most closures the compiler can tell, and reads no cell.
    fn has_free_step(&self, rows: Range<usize>, cols: Range<usize>) -> bool;

    /// The costs, if each depends only on the cell that is entered.
    fn entry_costs(&self) -> Option<&dyn EntryCosts>;
}

pub(crate) trait EntryCosts: Passability {
    fn cost(&self, pos: Pos) -> Option<u64>;

    /// Writes the code of each cell of a row, from `first` on.
    fn read_codes(&self, first: Pos, codes: &mut [Code]);

    /// Writes 1 for each open cell of a row and 0 for each wall, and tells whether all the open ones have this
    /// `cost`, which is below 255. In bytes, this is twice as fast as reading codes.
    fn read_if_even(&self, first: Pos, cost: u8, bytes: &mut [u8]) -> bool {
        self.open_run(first, 1, bytes);
        (first.col..first.col + bytes.len())
            .all(|col| self.cost(Pos { col, ..first }).is_none_or(|it| it == cost.into()))
    }
}

/// How a policy shows that it is terrain. Users can neither name nor make one.
#[derive(Clone, Copy)]
pub struct TerrainRef<'a>(pub(crate) &'a dyn Terrain);

impl fmt::Debug for TerrainRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TerrainRef").finish_non_exhaustive()
    }
}
