use crate::grid::Pos;

/// A rule with state that looks only at the cell that is entered, with its types erased but for the state.
pub(crate) trait EntryRule<S> {
    fn enter(&self, pos: Pos, state: &S) -> Option<S>;

    /// What entering each cell of the 8x8 block at `origin`, in the grid, does to `state`, as two sets of cells: those that change
    /// it, and those that lead to `state` or to `expected`. A wall, or a cell outside the grid, is in neither.
    /// The grid is at least a block wide.
    fn sort_block(&self, origin: Pos, state: &S, expected: &S) -> [u64; 2];
}
