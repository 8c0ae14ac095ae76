//! Asks a policy about many cells at once.
//!
//! These loops are all that is compiled anew for each policy. `access` is inlined into them and
//! vectorised, which is why a user's rule runs as fast as a ready-made one.

use super::bits::{self, LEFT_EDGE, SIDE};
use crate::engine::cell_policy::{Access, CellPolicy};
use crate::grid::{Grid, Pos};

/// The cells that a path may enter, with the cell type and the policy erased.
pub(in crate::engine) trait Survey {
    /// The open cells of the block whose top left cell is `origin`.
    fn open_block(&self, origin: Pos) -> u64;
    /// Writes `if_open` or 0 for each cell of a row, from `first` on.
    fn open_run(&self, first: Pos, if_open: u8, marks: &mut [u8]);
}

/// A grid, as a policy sees it.
pub(in crate::engine) struct Map<'a, T, P> {
    pub(in crate::engine) grid: Grid<T, &'a [T]>,
    pub(in crate::engine) policy: P,
}

impl<T, P: CellPolicy<T>> Map<'_, T, P> {
    #[inline]
    fn is_open(&self, pos: Pos, cell: &T) -> bool {
        matches!(self.policy.access(pos, cell), Access::Open | Access::Watched)
    }
}

impl<T, P: CellPolicy<T>> Survey for Map<'_, T, P> {
    fn open_block(&self, origin: Pos) -> u64 {
        let [open] = pack(self.grid, origin, |pos, cell| u8::from(self.is_open(pos, cell)));
        open
    }

    fn open_run(&self, first: Pos, if_open: u8, marks: &mut [u8]) {
        let cells = &self.grid.as_slice()[self.grid.shape().index(first)..][..marks.len()];
        for (along, (mark, cell)) in marks.iter_mut().zip(cells).enumerate() {
            *mark = if self.is_open(Pos::new(first.row, first.col + along), cell) { if_open } else { 0 };
        }
    }
}

/// One word for each of the low bits of `flags`, over the block at `origin`. Cells off the grid are 0.
#[inline]
pub(in crate::engine) fn pack<T, const PLANES: usize>(
    grid: Grid<T, &[T]>,
    origin: Pos,
    flags: impl Fn(Pos, &T) -> u8,
) -> [u64; PLANES] {
    if !grid.contains(origin) {
        return [0; PLANES];
    }
    // A block that overhangs the right edge is read further left, so that its rows stay eight wide.
    let first = Pos::new(origin.row, origin.col.min(grid.cols().saturating_sub(SIDE)));
    let mut rows = [[0; SIDE]; SIDE];
    read_block(&grid, first, &flags, &mut rows);
    let overhang = origin.col - first.col;
    core::array::from_fn(|plane| {
        let word = u64::from_le_bytes(rows.map(|row| bits::squeeze(u64::from_le_bytes(row) >> plane)));
        (word >> overhang) & (LEFT_EDGE * (0xff >> overhang))
    })
}

/// Not inlined: while the bytes go to memory, the compiler makes one vector operation of each row.
#[inline(never)]
fn read_block<T>(
    grid: &Grid<T, &[T]>,
    first: Pos,
    flags: &impl Fn(Pos, &T) -> u8,
    rows: &mut [[u8; SIDE]; SIDE],
) {
    let (cells, cols) = (&grid.as_slice()[grid.shape().index(first)..], grid.cols());
    let mut read = |height: usize, width: usize| {
        for (down, bytes) in rows[..height].iter_mut().enumerate() {
            for (along, (byte, cell)) in bytes.iter_mut().zip(&cells[down * cols..][..width]).enumerate() {
                *byte = flags(Pos::new(first.row + down, first.col + along), cell);
            }
        }
    };
    let height = SIDE.min(grid.rows() - first.row);
    if cols >= SIDE { read(height, SIDE) } else { read(height, cols) }
}
