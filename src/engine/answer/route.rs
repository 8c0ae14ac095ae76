use alloc::vec::Vec;
use core::fmt;

use crate::grid::{Grid, Pos};

/// A cheapest way from a start to a goal, with the walker's state along it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Route<S = ()> {
    pub(in crate::engine) cost: u64,
    pub(in crate::engine) cells: Vec<Pos>,
    pub(in crate::engine) states: Vec<S>,
}

impl<S> Route<S> {
    /// The cost of all the moves, and of the start if it had one.
    #[must_use]
    pub fn cost(&self) -> u64 {
        self.cost
    }

    /// The start, and then where each move lands. Cells that a move jumps over are not listed.
    #[must_use]
    pub fn cells(&self) -> &[Pos] {
        &self.cells
    }

    /// The state at each of the [`cells`](Self::cells).
    #[must_use]
    pub fn states(&self) -> &[S] {
        &self.states
    }

    /// The number of moves: one less than the number of cells.
    #[must_use]
    pub fn steps(&self) -> usize {
        self.cells.len() - 1
    }

    /// The first cell: of several starts, the one that was used.
    #[must_use]
    pub fn start(&self) -> Pos {
        self.cells[0]
    }

    /// The last cell: of several goals, the one that was reached.
    #[must_use]
    pub fn end(&self) -> Pos {
        self.cells[self.steps()]
    }

    /// Where the first move lands, or `None` if the route has no moves.
    #[must_use]
    pub fn next_step(&self) -> Option<Pos> {
        self.cells.get(1).copied()
    }

    /// The cells, to keep.
    #[must_use]
    pub fn into_cells(self) -> Vec<Pos> {
        self.cells
    }
}

/// The least cost of reaching each cell, from [`Router::costs`](crate::Router::costs).
#[derive(Clone, PartialEq, Eq)]
pub struct Costs {
    pub(in crate::engine) least: Grid<Option<u64>>,
    pub(in crate::engine) complete: bool,
}

impl Costs {
    /// The least cost over all states, or `None` if `pos` was not reached or is outside the grid.
    #[must_use]
    pub fn get(&self, pos: impl Into<Pos>) -> Option<u64> {
        *self.least.get(pos)?
    }

    /// Each reached cell with its cost, in reading order.
    pub fn iter(&self) -> impl Iterator<Item = (Pos, u64)> {
        self.least.iter().filter_map(|(pos, &cost)| Some((pos, cost?)))
    }

    /// Whether every position and state that can be reached was. Only a cost limit makes it `false`.
    #[must_use]
    pub fn is_complete(&self) -> bool {
        self.complete
    }
}

impl fmt::Debug for Costs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}
