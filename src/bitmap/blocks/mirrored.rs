//! The grid folded along the centre's row and column, so that the centre is up and to the left of every cell.
//!
//! ```text
//!     grid    a b c O d e        folded    # c b a # O d e #        O is the centre, # a block of border
//! ```
//!
//! Each axis is laid out as above, with both halves starting on a block boundary. One piece of code with
//! constant shifts then serves all four quarters of the grid. Only a move across a crease is special.

use crate::bitmap::bits::{self, LEFT_EDGE, SIDE, TOP_EDGE};
use crate::bitmap::passability::Passability;
use crate::grid::{Pos, Shape, narrow};

/// The rows or the columns. A *band* is a row or column of blocks.
#[derive(Clone, Copy)]
struct Axis {
    centre: usize,
    /// The band that starts at the centre. The mirrored half starts at band 1.
    centre_band: usize,
    end_band: usize,
}

impl Axis {
    fn new(centre: usize, size: usize) -> Self {
        let centre_band = centre.div_ceil(SIDE) + 2;
        Self { centre, centre_band, end_band: centre_band + (size - centre).div_ceil(SIDE) }
    }

    /// A coordinate one step off the grid, also -1, folds to a cell that is a wall.
    #[inline]
    fn fold(self, at: usize) -> usize {
        let ahead = at.wrapping_sub(self.centre);
        if ahead.cast_signed() < 0 { SIDE + !ahead } else { self.centre_band * SIDE + ahead }
    }

    fn unfold(self, at: usize) -> usize {
        at.checked_sub(self.centre_band * SIDE)
            .map_or_else(|| self.centre + SIDE - 1 - at, |ahead| self.centre + ahead)
    }

    /// Where a band starts on the grid and, if it is mirrored, how far it overhangs. `None` for the border.
    fn window(self, band: usize) -> Option<(usize, Option<usize>)> {
        if band >= self.centre_band {
            return Some((self.centre + (band - self.centre_band) * SIDE, None));
        }
        let overhang = (band * SIDE).saturating_sub(self.centre);
        (band > 0 && overhang < SIDE).then(|| (self.centre + overhang - band * SIDE, Some(overhang)))
    }

    /// Whether a band lies along the crease, and then whether on the centre's side of it.
    fn crease(self, band: usize) -> Option<bool> {
        (self.centre > 0 && (band == 1 || band == self.centre_band)).then_some(band != 1)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct MirroredLayout {
    rows: Axis,
    cols: Axis,
}

impl MirroredLayout {
    pub(crate) fn new(shape: Shape, centre: Pos) -> Self {
        Self { rows: Axis::new(centre.row, shape.rows), cols: Axis::new(centre.col, shape.cols) }
    }

    /// The blocks in a band of rows. One column of border serves as both the left and the right.
    #[inline]
    pub(crate) fn stride(self) -> usize {
        self.cols.end_band
    }

    pub(crate) fn len(self) -> usize {
        (self.rows.end_band + 1) * self.stride() + 1
    }

    /// The block and the bit of a position.
    #[inline]
    pub(crate) fn locate(self, pos: Pos) -> (usize, u64) {
        let folded = Pos::new(self.rows.fold(pos.row), self.cols.fold(pos.col));
        (folded.row / SIDE * self.stride() + folded.col / SIDE, bits::bit(folded))
    }

    /// The band of rows and the band of columns that hold a block.
    #[inline]
    pub(crate) fn bands(self, block: usize) -> (usize, usize) {
        let (block, stride) = (narrow(block), narrow(self.stride()));
        ((block / stride) as usize, (block % stride) as usize)
    }

    /// The position of the lowest of `cells`.
    pub(crate) fn first(self, block: usize, cells: u64) -> Pos {
        let (row_band, col_band) = self.bands(block);
        let folded = bits::first(cells, Pos::new(row_band * SIDE, col_band * SIDE));
        Pos::new(self.rows.unfold(folded.row), self.cols.unfold(folded.col))
    }

    #[inline]
    pub(crate) fn is_on_a_crease(self, (row_band, col_band): (usize, usize)) -> bool {
        self.rows.crease(row_band).or(self.cols.crease(col_band)).is_some()
    }

    /// For each crease that a block lies on: the block across it with where `cells` land there, and whether
    /// that is the centre's side. The two blocks face each other, so an edge lands on the same edge.
    #[inline]
    pub(crate) fn across_creases(self, block: usize, cells: u64) -> [Option<((usize, u64), bool)>; 2] {
        let across = |axis: Axis, band: usize, blocks_per_band: usize, edge: u64| {
            let (on_centre_side, apart) = (axis.crease(band)?, (axis.centre_band - 1) * blocks_per_band);
            Some((
                (if on_centre_side { block - apart } else { block + apart }, cells & edge),
                !on_centre_side,
            ))
        };
        let (row_band, col_band) = self.bands(block);
        [across(self.rows, row_band, self.stride(), TOP_EDGE), across(self.cols, col_band, 1, LEFT_EDGE)]
    }

    #[inline]
    pub(crate) fn open_cells(self, survey: &dyn Passability, (row_band, col_band): (usize, usize)) -> u64 {
        let (Some((row, rows_over)), Some((col, cols_over))) =
            (self.rows.window(row_band), self.cols.window(col_band))
        else {
            return 0;
        };
        let mut open = survey.open_block(Pos { row, col });
        if let Some(overhang) = rows_over {
            open = open.swap_bytes() >> (overhang * SIDE);
        }
        if let Some(overhang) = cols_over {
            open = (open.reverse_bits().swap_bytes() >> overhang) & (LEFT_EDGE * (0xff >> overhang));
        }
        open
    }
}
