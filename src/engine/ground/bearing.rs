#![expect(clippy::inline_always, reason = "these run for every move")]

use super::expander::Expander;
use crate::collections::bucket_ring::MOST_BUCKETS;
use crate::grid::{Pos, Wrap};

/// A consistent estimate, in a form that is cheap enough for every move if there is one goal and no edges are joined.
pub(crate) struct Bearing<'a> {
    expander: &'a Expander<'a>,
    /// No move costs less. It is 0 if there is no estimate.
    least: u64,
    /// The goals, unless the estimate is cheap.
    scattered: &'a [Pos],
    goal: Pos,
    has_diagonals: bool,
    /// The most rows or columns that one move covers.
    pub(crate) reach: usize,
}

impl<'a> Bearing<'a> {
    #[inline]
    pub(crate) fn new(expander: &'a Expander<'a>, goals: &'a [Pos], least: u64) -> Self {
        let offsets = expander.moves.offsets();
        let reach = expander.moves.reach();
        // Long moves make the estimate too weak to be worth the nodes that it has to open twice.
        let least = if goals.is_empty() || reach > 1 { 0 } else { least.min(MOST_BUCKETS) };
        let is_cheap = least == 0 || goals.len() == 1 && expander.moves.wrap() == Wrap::Neither;
        Self {
            expander,
            least,
            reach,
            scattered: if is_cheap { &[] } else { goals },
            goal: goals.first().copied().unwrap_or_default(),
            has_diagonals: offsets.iter().any(|&(down, right)| down != 0 && right != 0),
        }
    }

    #[inline]
    pub(crate) fn is_cheap(&self) -> bool {
        self.scattered.is_empty()
    }

    #[inline(always)]
    pub(crate) fn estimate(&self, from: Pos) -> u64 {
        if self.least == 0 {
            return 0;
        }
        if !self.is_cheap() {
            return self.to_nearest(from);
        }
        let rows = from.row.abs_diff(self.goal.row) as u64;
        let cols = from.col.abs_diff(self.goal.col) as u64;
        self.least * if self.has_diagonals { rows.max(cols) } else { rows + cols }
    }

    #[inline(never)]
    fn to_nearest(&self, from: Pos) -> u64 {
        let to = |&goal: &Pos| self.expander.heuristic.cost(from, goal, self.least);
        self.scattered.iter().map(to).fold(u64::MAX, u64::min)
    }

    /// What a four-way step adds to the key, where the estimate is cheap. It wraps if the promise was false.
    #[inline(always)]
    pub(crate) fn rise_of_step(&self, from: Pos, offset: (isize, isize), price: u64) -> u64 {
        let nears = match offset {
            (-1, _) => from.row > self.goal.row,
            (1, _) => from.row < self.goal.row,
            (_, -1) => from.col > self.goal.col,
            _ => from.col < self.goal.col,
        };
        price.wrapping_add(if nears { self.least.wrapping_neg() } else { self.least })
    }
}
