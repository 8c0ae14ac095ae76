//! A field over a whole grid, in the form in which kernels fill it.

use alloc::vec::Vec;

use crate::bitmap::bits::WORD;
use crate::bitmap::padded::PaddedLayout;
use crate::bitmap::rows::BitRows;
use crate::budget::{Budget, Refused};
use crate::grid::Pos;

/// One more than a cell's value. A kernel only ever lowers ranks, so a wall needs no test of its own.
pub(crate) type Rank = u32;

/// A cell from which a field spreads. They sort by rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Seed {
    pub(crate) rank: Rank,
    /// Its index in the layout.
    pub(crate) cell: u32,
}

pub(crate) struct Seeds {
    /// They are open cells.
    pub(crate) list: Vec<Seed>,
    /// Whether other cells have ranks already, from which nothing more can be lowered.
    pub(crate) resume: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Ranks {
    pub(crate) layout: PaddedLayout,
    pub(crate) cells: Vec<Rank>,
}

const RANKS_OF_FOUR_BITS: [[Rank; 4]; 16] = {
    let mut table = [[Ranks::WALL; 4]; 16];
    let mut entry = 0;
    while entry < 64 {
        if (entry / 4) >> (entry % 4) & 1 == 1 {
            table[entry / 4][entry % 4] = Ranks::UNREACHED;
        }
        entry += 1;
    }
    table
};

impl Ranks {
    pub(crate) const WALL: Rank = 0;
    pub(crate) const UNREACHED: Rank = Rank::MAX;
    pub(crate) const MOST_VALUE: u64 = Self::UNREACHED as u64 - 2;

    /// A field with these open cells, in which nothing is reached.
    pub(crate) fn unreached(open: &BitRows, budget: &mut Budget) -> Result<Self, Refused> {
        let layout = PaddedLayout { shape: open.shape() };
        // With room for a whole word after the last cell.
        let mut cells = budget.zeroed(layout.len() + WORD)?;
        for row in 1..=layout.shape.rows {
            let words =
                cells[row * layout.stride()..].as_chunks_mut::<WORD>().0.iter_mut().zip(open.row(row));
            for (ranks, &word) in words.filter(|&(_, &word)| word != 0) {
                for (number, ranks) in ranks.as_chunks_mut().0.iter_mut().enumerate() {
                    *ranks = RANKS_OF_FOUR_BITS[(word >> (4 * number) & 0xf) as usize];
                }
            }
        }
        cells.truncate(layout.len());
        Ok(Self { layout, cells })
    }

    #[inline]
    pub(crate) fn value(rank: Rank) -> Option<u32> {
        let value = rank.wrapping_sub(1);
        (value < Self::UNREACHED - 1).then_some(value)
    }

    #[inline]
    pub(crate) fn get(&self, pos: Pos) -> Option<u32> {
        self.layout.shape.checked_index(pos)?;
        Self::value(self.cells[self.layout.index(pos)])
    }

    /// The ranks of one row of the grid.
    #[inline]
    pub(crate) fn row(&self, row: usize) -> &[Rank] {
        &self.cells[self.layout.index(Pos::new(row, 0))..][..self.layout.shape.cols]
    }

    /// Takes out every rank above `last`, and tells whether there was one.
    pub(crate) fn cut_above(&mut self, last: Rank) -> bool {
        let mut was_cut = false;
        for rank in &mut self.cells {
            was_cut |= *rank > last && *rank != Self::UNREACHED;
            *rank = if *rank > last { Self::UNREACHED } else { *rank };
        }
        was_cut
    }
}
