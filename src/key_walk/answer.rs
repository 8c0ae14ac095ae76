use alloc::vec::Vec;

use crate::grid::Pos;

/// Every cell that the walkers of a [`KeyWalk`](crate::KeyWalk) step on, in the order of time.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Walk {
    pub(super) cells: Vec<Pos>,
    /// Each leg's walker, and the index of its first cell.
    pub(super) legs: Vec<(usize, usize)>,
    pub(super) pickups: Vec<Pos>,
}

impl Walk {
    /// The moves of all walkers together.
    #[must_use]
    pub fn steps(&self) -> usize {
        self.cells.len() - self.legs.len()
    }

    /// The cells of each [leg](Self::legs) in turn. One walker who starts on a cell has just one leg.
    #[must_use]
    pub fn cells(&self) -> &[Pos] {
        &self.cells
    }

    /// The unbroken stretches of the walk. One ends where another walker moves, or its own leaves the grid.
    #[must_use]
    pub fn legs(&self) -> impl DoubleEndedIterator<Item = Leg<'_>> + ExactSizeIterator {
        self.legs.iter().enumerate().map(|(number, &(walker, first))| {
            let end = self.legs.get(number + 1).map_or(self.cells.len(), |next| next.1);
            Leg { walker, cells: &self.cells[first..end] }
        })
    }

    /// Where documents and new keys were picked up, in that order of time. The grid tells which each is.
    #[must_use]
    pub fn pickups(&self) -> &[Pos] {
        &self.pickups
    }
}

/// A stretch of a [`Walk`] in which one walker moves from cell to cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Leg<'a> {
    walker: usize,
    cells: &'a [Pos],
}

impl<'a> Leg<'a> {
    /// Who walks it, counted from 0 in the order in which the starts were added.
    #[must_use]
    pub fn walker(&self) -> usize {
        self.walker
    }

    /// Its cells, with both ends.
    #[must_use]
    pub fn cells(&self) -> &'a [Pos] {
        self.cells
    }
}
