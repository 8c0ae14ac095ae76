//! Asks a policy about many cells at once.
//!
//! These loops are all that is compiled anew for each policy. `access` is inlined into them and
//! vectorised, which is why a user's rule runs as fast as a ready-made one.

use super::bits::{self, LEFT_EDGE, SIDE};
use super::judge::judge;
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
    /// Writes a byte for each cell of a row, from `first` on.
    #[inline]
    fn read(&self, first: Pos, bytes: &mut [u8], encode: impl Fn(Access) -> u8) {
        let cells = &self.grid.as_slice()[self.grid.shape().index(first)..][..bytes.len()];
        judge(cells, bytes, |along, cell| {
            encode(self.policy.access(Pos::new(first.row, first.col + along), cell))
        });
    }

    /// Not inlined: while the bytes go to memory, the compiler makes one vector operation of each row.
    #[inline(never)]
    fn read_block(&self, first: Pos, rows: &mut [[u8; SIDE]]) {
        for (down, bytes) in rows.iter_mut().enumerate() {
            self.read(Pos::new(first.row + down, first.col), bytes, is_open);
        }
    }

    /// The `Access::flags` of each cell of a row, from `first` on.
    #[inline(never)]
    pub(super) fn access_run(&self, first: Pos, bytes: &mut [u8]) {
        self.read(first, bytes, Access::flags);
    }
}

#[inline]
fn is_open(access: Access) -> u8 {
    access.flags() & 1
}

impl<T, P: CellPolicy<T>> Survey for Map<'_, T, P> {
    fn open_block(&self, origin: Pos) -> u64 {
        if !self.grid.contains(origin) {
            return 0;
        }
        let (cols, height) = (self.grid.cols(), SIDE.min(self.grid.rows() - origin.row));
        // A block that overhangs the right edge is read further left, so that its rows stay eight wide.
        let first = Pos::new(origin.row, origin.col.min(cols.saturating_sub(SIDE)));
        let mut rows = [[0; SIDE]; SIDE];
        if cols >= SIDE {
            self.read_block(first, &mut rows[..height]);
        } else {
            (0..height)
                .for_each(|down| self.open_run(Pos::new(first.row + down, 0), 1, &mut rows[down][..cols]));
        }
        let ([open], overhang) = (bits::squeeze_planes(|row| rows[row]), origin.col - first.col);
        (open >> overhang) & (LEFT_EDGE * (0xff >> overhang))
    }

    #[inline(never)]
    fn open_run(&self, first: Pos, if_open: u8, marks: &mut [u8]) {
        self.read(first, marks, |access| is_open(access).wrapping_neg() & if_open);
    }
}
