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

    /// For an index of the border, the position is outside the grid.
    #[inline]
    pub(crate) fn pos(self, index: u32) -> Pos {
        // 32-bit division is the faster one on many processors.
        let stride = narrow(self.stride());
        let unpadded = |padded: u32| (padded as usize).wrapping_sub(1);
        Pos::new(unpadded(index / stride), unpadded(index % stride))
    }
}
