//! Where every kernel gets its bits.

use crate::grid::Pos;

/// The flag of a cell that may be entered.
pub(crate) const OPEN: u8 = 1;
/// The flag of a cell at which a flood must halt and report. One that is not also open is a shut gate.
#[allow(dead_code, reason = "Rust 1.88 does not count a use in an unnamed constant")]
pub(crate) const SPECIAL: u8 = 2;

/// The cells that a path may enter, with the cell type and the rule erased.
///
/// Kernels ask only when they first come near a cell, and about many at once, so the cost of the dynamic
/// call is spread thin. The methods must agree with each other.
pub(crate) trait Passability {
    /// Whether a cell of the grid is open.
    fn is_open(&self, pos: Pos) -> bool;

    /// The open cells of the 8x8 block whose top left cell is `origin`, which may be any position at all.
    /// What lies outside the grid is a wall.
    fn open_block(&self, origin: Pos) -> u64;

    /// Writes `if_open` or 0 for each cell of a row, from `first` on. The run is inside the grid.
    fn open_run(&self, first: Pos, if_open: u8, bytes: &mut [u8]);

    /// As `open_run`, but writes each cell's [`OPEN`] and [`SPECIAL`] flags.
    fn flag_run(&self, first: Pos, bytes: &mut [u8]) {
        self.open_run(first, OPEN, bytes);
    }
}

/// A cell at a time, for the tests of kernels.
#[cfg(test)]
impl Passability for crate::grid::Grid<bool> {
    fn is_open(&self, pos: Pos) -> bool {
        self[pos]
    }

    fn open_block(&self, origin: Pos) -> u64 {
        let is_open = |index: &usize| {
            let row = origin.row.saturating_add(index / 8);
            let col = origin.col.saturating_add(index % 8);
            self.get((row, col)) == Some(&true)
        };
        (0..64).filter(is_open).map(|index| 1 << index).sum()
    }

    fn open_run(&self, first: Pos, if_open: u8, bytes: &mut [u8]) {
        for (col, byte) in (first.col..).zip(bytes) {
            *byte = if self[(first.row, col)] { if_open } else { 0 };
        }
    }
}
