//! Entry costs in two bytes a cell, which the compiler handles eight at a time.

use alloc::vec::Vec;

use crate::bitmap::padded::PaddedLayout;
use crate::bitmap::rows::BitRows;
use crate::budget::{Budget, Refused};
use crate::grid::{Pos, Shape};

/// A cost, `CostMap::LARGE` or `CostMap::WALL`. It is never more than the cost that it stands for.
pub(crate) type Code = u16;

#[derive(Clone, Default)]
pub(crate) struct CostMap {
    pub(crate) layout: PaddedLayout,
    pub(crate) codes: Vec<Code>,
    /// No open cell has a lower code, or a higher one.
    pub(crate) least: Code,
    pub(crate) most: Code,
}

impl CostMap {
    pub(crate) const WALL: Code = Code::MAX;
    /// This cost, or any greater one.
    pub(crate) const LARGE: Code = Self::WALL - 1;

    #[inline]
    #[expect(clippy::cast_possible_truncation, reason = "it has been cut down to fit")]
    pub(crate) fn encode(cost: Option<u64>) -> Code {
        cost.map_or(Self::WALL, |cost| cost.min(Self::LARGE.into()) as Code)
    }

    /// Reads a grid that has some cells, a row at a time.
    pub(crate) fn load(
        &mut self,
        shape: Shape,
        read_row: &dyn Fn(Pos, &mut [Code]),
        budget: &mut Budget,
    ) -> Result<(), Refused> {
        let layout = PaddedLayout { shape };
        self.layout = layout;
        let more = layout.len().saturating_sub(self.codes.len());
        budget.reserve(&mut self.codes, more)?;
        self.codes.resize(layout.len(), Self::WALL);
        let (above, rest) = self.codes.split_at_mut(layout.stride());
        let (rows, below) = rest.split_at_mut(shape.rows * layout.stride());
        above.fill(Self::WALL);
        below.fill(Self::WALL);
        for (row, codes) in rows.chunks_exact_mut(layout.stride()).enumerate() {
            codes[0] = Self::WALL;
            read_row(Pos::new(row, 0), &mut codes[1..]);
        }
        self.measure();
        Ok(())
    }

    /// Makes `least` and `most` exact.
    pub(crate) fn measure(&mut self) {
        let mut least = Self::WALL;
        // With one added, a wall wraps round to 0.
        let mut above_most: Code = 0;
        for &code in &self.codes {
            least = least.min(code);
            above_most = above_most.max(code.wrapping_add(1));
        }
        self.least = least;
        self.most = above_most.wrapping_sub(1);
    }

    #[inline]
    pub(crate) fn code(&self, pos: Pos) -> Code {
        self.codes[self.layout.index(pos)]
    }

    /// As `Passability::open_run`.
    #[inline]
    pub(crate) fn open_run(&self, first: Pos, if_open: u8, bytes: &mut [u8]) {
        for (byte, &code) in bytes.iter_mut().zip(&self.codes[self.layout.index(first)..]) {
            *byte = if code == Self::WALL { 0 } else { if_open };
        }
    }

    /// Packs the open cells.
    pub(crate) fn pack(&self, open: &mut BitRows, budget: &mut Budget) -> Result<(), Refused> {
        let read_row = |first: Pos, bytes: &mut [u8]| {
            self.open_run(first, 1, bytes);
            true
        };
        open.load(self.layout.shape, &read_row, budget).map(drop)
    }
}
