#![expect(clippy::inline_always, reason = "these run for every move")]

use crate::grid::Pos;

/// The Manhattan estimate, in a form that is cheap enough for every four-way move. The default is no estimate.
#[derive(Clone, Copy, Default)]
pub(crate) struct Bearing {
    pub(crate) goal: Pos,
    /// No move costs less. It is small, so that nothing overflows.
    pub(crate) least: u64,
}

impl Bearing {
    #[inline(always)]
    pub(crate) fn estimate(self, from: Pos) -> u64 {
        self.least * from.manhattan(self.goal) as u64
    }

    /// What a move adds to the key. It wraps if the promise of `least` was false.
    #[inline(always)]
    pub(crate) fn rise(self, from: Pos, offset: (isize, isize), price: u64) -> u64 {
        let nears = match offset {
            _ if self.least == 0 => return price,
            (-1, _) => from.row > self.goal.row,
            (1, _) => from.row < self.goal.row,
            (_, -1) => from.col > self.goal.col,
            (_, 1) => from.col < self.goal.col,
            _ => return price,
        };
        price.wrapping_add(if nears { self.least.wrapping_neg() } else { self.least })
    }
}
