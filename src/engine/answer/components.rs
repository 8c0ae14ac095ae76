use alloc::vec::Vec;
use core::fmt;

use crate::bitmap::blocks::RunIndex;
use crate::grid::Pos;

/// The open cells of a grid, grouped by which can reach which, from [`components`](crate::Search::components).
///
/// Labels count from 0, in the reading order of each component's first cell.
#[derive(Clone, PartialEq, Eq)]
pub struct Components {
    pub(in crate::engine) runs: RunIndex,
    /// The label of each run.
    pub(in crate::engine) labels: Vec<u32>,
    pub(in crate::engine) sizes: Vec<usize>,
}

impl Components {
    /// The label of the component that holds `pos`, or `None` for a wall or outside the grid.
    #[must_use]
    #[doc(alias = "label")]
    pub fn get(&self, pos: impl Into<Pos>) -> Option<usize> {
        self.runs.run_at(pos.into()).map(|run| self.labels[run] as usize)
    }

    /// The number of components.
    #[must_use]
    #[doc(alias = "len")]
    pub fn count(&self) -> usize {
        self.sizes.len()
    }

    /// The number of cells in each component, by label.
    #[must_use]
    pub fn sizes(&self) -> &[usize] {
        &self.sizes
    }

    /// Whether there is a path between two cells. A wall is joined to nothing, not even to itself.
    #[must_use]
    #[doc(alias = "connected")]
    pub fn joined(&self, one: impl Into<Pos>, other: impl Into<Pos>) -> bool {
        self.get(one).is_some_and(|label| self.get(other) == Some(label))
    }

    /// Each open cell with its label, in reading order.
    pub fn iter(&self) -> impl Iterator<Item = (Pos, usize)> {
        self.runs.shape().positions().filter_map(|pos| Some((pos, self.get(pos)?)))
    }
}

impl fmt::Debug for Components {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Components").field("sizes", &self.sizes()).finish_non_exhaustive()
    }
}
