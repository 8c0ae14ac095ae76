use core::ops::Range;

use crate::bitmap::bits::{SIDE, down, top_left, up};
use crate::grid::{Pos, Shape, narrow};

/// Numbers the blocks of a grid row by row, inside a border of blocks that hold no cells.
///
/// So every real block has eight neighbours, at plus or minus 1 and `stride`. One column of border
/// serves as both the left and the right.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct BlockLayout {
    pub(crate) shape: Shape,
    pub(crate) stride: usize,
}

impl BlockLayout {
    pub(crate) fn new(shape: Shape) -> Self {
        // A grid with no cells may still have a billion columns.
        let shape = if shape.len() == 0 { Shape::default() } else { shape };
        Self { shape, stride: shape.cols.div_ceil(SIDE) + 1 }
    }

    /// With some to spare, so that eight blocks can be read from any real one.
    pub(crate) fn len(self) -> usize {
        (self.shape.rows.div_ceil(SIDE) + 2) * self.stride + SIDE
    }

    #[inline]
    pub(crate) fn block(self, pos: Pos) -> usize {
        (pos.row / SIDE + 1) * self.stride + pos.col / SIDE + 1
    }

    /// The blocks and cells that are not in a window of rows and columns. Some may be beyond the grid.
    pub(crate) fn outside_of(self, [rows, cols]: [Range<usize>; 2]) -> impl Iterator<Item = (usize, u64)> {
        let whole_blocks = |cells: &Range<usize>| {
            cells.start.div_ceil(SIDE)..(cells.end / SIDE).max(cells.start.div_ceil(SIDE))
        };
        let blocks = Shape { rows: self.shape.rows.div_ceil(SIDE), cols: self.stride - 1 };
        blocks.outside_of([whole_blocks(&rows), whole_blocks(&cols)]).map(move |block| {
            let origin = Pos::new(block.row * SIDE, block.col * SIDE);
            let before = |row: usize, col: usize| {
                top_left(row.saturating_sub(origin.row), col.saturating_sub(origin.col))
            };
            let window =
                before(rows.end, cols.end) & !before(rows.start, cols.end) & !before(rows.end, cols.start);
            (self.block(origin), !window)
        })
    }

    /// Where three sets of cells of a block land, of which the first rises a row and the last falls one.
    #[inline]
    pub(crate) fn column_offers(self, block: usize, [rising, level, falling]: [u64; 3]) -> [(usize, u64); 3] {
        let (rising, falling) = (up(rising), down(falling));
        [
            (block - self.stride, rising.beyond),
            (block, rising.within | level | falling.within),
            (block + self.stride, falling.beyond),
        ]
    }

    /// The top left cell of a block. For a border block it is outside the grid.
    #[inline]
    pub(crate) fn origin(self, block: usize) -> Pos {
        let (block, stride) = (narrow(block), narrow(self.stride));
        let first = |number: u32| (number as usize * SIDE).wrapping_sub(SIDE);
        Pos::new(first(block / stride), first(block % stride))
    }
}
