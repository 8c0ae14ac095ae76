//! What the engine asks of a cost closure, with its type erased.

use core::ops::Range;

use super::cost_map::Code;
use crate::bitmap::passability::Passability;
use crate::grid::Pos;

/// What an estimate needs to know of a closure.
pub(crate) trait Cheapest {
    /// The least that it gives on some cells of a row, or `u64::MAX` if it gives nothing.
    fn least_in(&self, row: usize, cols: Range<usize>) -> u64;

    /// Whether it gives 0 anywhere in a window. For most closures the compiler can tell, and reads no cell.
    fn has_free_step(&self, mut rows: Range<usize>, cols: Range<usize>) -> bool {
        rows.any(|row| self.least_in(row, cols.clone()) == 0)
    }
}

pub(crate) trait EntryCosts: Passability + Cheapest {
    fn cost(&self, pos: Pos) -> Option<u64>;

    /// Writes the code of each cell of a row, from `first` on.
    fn read_codes(&self, first: Pos, codes: &mut [Code]);

    /// Reads a strip of a tile, as `ReadStrip` says, if it has a quicker way than by rows. It tells whether it did.
    fn read_strip(&self, _rows: Range<usize>, _col: usize, _bytes: &mut [u8]) -> bool {
        false
    }

    /// Writes 1 for each open cell of a row and 0 for each wall, and tells whether all the open ones have this
    /// `cost`, which is below 255. In bytes, this is twice as fast as reading codes.
    fn read_if_even(&self, first: Pos, cost: u8, bytes: &mut [u8]) -> bool;
}
