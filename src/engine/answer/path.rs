use alloc::vec::Vec;

use crate::grid::Pos;

/// A way from a start to a goal, in which each cell is one legal move from the last.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Path(pub(in crate::engine) Vec<Pos>);

impl Path {
    /// The cells in order, with both ends. There is at least one.
    #[must_use]
    pub fn cells(&self) -> &[Pos] {
        &self.0
    }

    /// The number of moves: one less than the number of cells.
    #[must_use]
    #[doc(alias("len", "distance"))]
    pub fn steps(&self) -> usize {
        self.0.len() - 1
    }

    /// The first cell: of several starts, the one that was used.
    #[must_use]
    pub fn start(&self) -> Pos {
        self.0[0]
    }

    /// The last cell: of several goals, the one that was reached.
    #[must_use]
    #[doc(alias = "goal")]
    pub fn end(&self) -> Pos {
        self.0[self.steps()]
    }

    /// Where the first move lands, or `None` if the path has no moves.
    #[must_use]
    pub fn next_step(&self) -> Option<Pos> {
        self.0.get(1).copied()
    }

    /// The cells, to keep.
    #[must_use]
    pub fn into_cells(self) -> Vec<Pos> {
        self.0
    }
}
