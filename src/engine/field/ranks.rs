//! A field over a whole grid, in the form in which kernels fill it.

use alloc::vec;
use alloc::vec::Vec;

use crate::bitmap::bits::WORD;
use crate::bitmap::blocks::PaddedLayout;
use crate::bitmap::rows::BitRows;
use crate::collections::allowance::{Allowance, Refused};
use crate::grid::{Pos, Shape};

/// One more than a cell's value. A kernel only ever lowers ranks, so a wall needs no test of its own.
pub(in crate::engine) type Rank = u32;

/// A cell from which a field spreads. They sort by rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::engine) struct Seed {
    pub(in crate::engine) rank: Rank,
    /// Its index in the layout.
    pub(in crate::engine) cell: u32,
}

#[derive(Clone)]
pub(in crate::engine) struct Ranks {
    pub(in crate::engine) layout: PaddedLayout,
    pub(in crate::engine) cells: Vec<Rank>,
}

impl Ranks {
    pub(in crate::engine) const WALL: Rank = 0;
    pub(in crate::engine) const UNREACHED: Rank = Rank::MAX;

    /// A field in which nothing is reached, and its `open` cells as bits. The grid has some cells.
    ///
    /// `read_row` writes 1 for each open cell of a row, and 0 for each wall.
    pub(in crate::engine) fn load(
        shape: Shape,
        read_row: &dyn Fn(usize, &mut [u8]),
        open: &mut BitRows,
        allowance: &mut Allowance,
    ) -> Result<Self, Refused> {
        let layout = PaddedLayout { shape };
        let mut cells = allowance.with_capacity(layout.len())?;
        open.begin(shape, allowance)?;
        let mut bytes = vec![0; open.width() * WORD];
        cells.resize(layout.stride(), Self::WALL);
        for row in 0..shape.rows {
            read_row(row, &mut bytes[1..=shape.cols]);
            let widen = |&is_open: &u8| i32::from(is_open.wrapping_neg().cast_signed()).cast_unsigned();
            cells.extend(bytes[..layout.stride()].iter().map(widen));
            open.pack_row(row + 1, &bytes);
        }
        cells.resize(layout.len(), Self::WALL);
        Ok(Self { layout, cells })
    }

    #[inline]
    pub(in crate::engine) fn value(rank: Rank) -> Option<u32> {
        let value = rank.wrapping_sub(1);
        (value < Self::UNREACHED - 1).then_some(value)
    }

    #[inline]
    pub(in crate::engine) fn get(&self, pos: Pos) -> Option<u32> {
        self.layout.shape.checked_index(pos)?;
        Self::value(self.cells[self.layout.index(pos)])
    }

    /// The ranks of one row of the grid.
    #[inline]
    pub(in crate::engine) fn row(&self, row: usize) -> &[Rank] {
        &self.cells[self.layout.index(Pos::new(row, 0))..][..self.layout.shape.cols]
    }

    /// Takes out every rank above `last`, and tells whether there was one.
    pub(in crate::engine) fn cut_above(&mut self, last: Rank) -> bool {
        let mut was_cut = false;
        for rank in &mut self.cells {
            was_cut |= (*rank > last) & (*rank != Self::UNREACHED);
            *rank = if *rank > last { Self::UNREACHED } else { *rank };
        }
        was_cut
    }
}
