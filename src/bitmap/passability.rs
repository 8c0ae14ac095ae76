//! Where every kernel gets its bits.

use crate::grid::Pos;

/// The cells that a path may enter, with the cell type and the policy erased.
pub(crate) trait Passability {
    fn is_open(&self, pos: Pos) -> bool;
    /// The open cells of the block whose top left cell is `origin`.
    fn open_block(&self, origin: Pos) -> u64;
    /// Writes `if_open` or 0 for each cell of a row, from `first` on.
    fn open_run(&self, first: Pos, if_open: u8, marks: &mut [u8]);
}
