use crate::grid::{Pos, Shape, narrow};

/// Numbers the cells of a grid row by row, inside a border one cell wide.
///
/// So every cell has eight neighbours, at plus or minus 1 and `stride`. The border cell before a row also
/// serves as the one after the row above.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct PaddedLayout {
    pub(crate) shape: Shape,
}

impl PaddedLayout {
    #[inline]
    pub(crate) fn stride(self) -> usize {
        self.shape.cols + 1
    }

    #[inline]
    pub(crate) fn len(self) -> usize {
        // A grid with no cells may still have a billion columns.
        if self.shape.len() == 0 { 0 } else { (self.shape.rows + 2) * self.stride() + 1 }
    }

    #[inline]
    pub(crate) fn index(self, pos: Pos) -> usize {
        (pos.row + 1) * self.stride() + pos.col + 1
    }

    /// Gives `fill` each part of `slots`, which begin at the index `first`, that is a run of a row of the `grid`.
    /// The grid may be narrower than the layout.
    #[inline]
    pub(crate) fn each_run<M>(
        self,
        grid: Shape,
        first: usize,
        slots: &mut [M],
        mut fill: impl FnMut(Pos, &mut [M]),
    ) {
        let end = first + slots.len();
        let first_row = (narrow(first) / narrow(self.stride())).saturating_sub(1) as usize;
        for row in first_row..grid.rows {
            let row_start = self.index(Pos::new(row, 0));
            if row_start >= end {
                break;
            }
            let from = row_start.max(first);
            let to = (row_start + grid.cols).min(end);
            if from < to {
                fill(Pos::new(row, from - row_start), &mut slots[from - first..to - first]);
            }
        }
    }

    /// For an index of the border, the position is outside the grid.
    #[inline]
    pub(crate) fn pos(self, index: u32) -> Pos {
        // 32-bit division is the faster one on many processors.
        let stride = narrow(self.stride());
        let unpadded = |padded: u32| (padded as usize).wrapping_sub(1);
        Pos::new(unpadded(index / stride), unpadded(index % stride))
    }
}
