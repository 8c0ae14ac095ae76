//! The estimate of a terrain policy: the cost of the way if nothing were in it and every move were the cheapest.

use super::expander::Expander;
use crate::grid::{Grid, Pos, Wrap};

#[derive(Clone, Copy)]
pub(super) struct Heuristic {
    /// For the rows and the columns, the way round the grid where its edges are joined.
    laps: [usize; 2],
    /// The most rows or columns that one move covers.
    reach: u64,
    /// The cost of each move along the longer axis, and what each along the shorter adds.
    per_long: u64,
    per_short: u64,
    /// No edges are joined, and `reach` is 1.
    is_plain: bool,
}

impl Heuristic {
    pub(super) fn new<T>(grid: Grid<T, &[T]>, expander: &Expander<'_>, min_cost: u64) -> Self {
        let (offsets, wrap) = (expander.moves.offsets(), expander.moves.wrap());
        let lap = |wraps: bool, size: usize| if wraps { size } else { usize::MAX };
        let laps =
            [lap(wrap.joins_top_to_bottom(), grid.rows()), lap(wrap.joins_left_to_right(), grid.cols())];
        let reach = offsets.iter().map(|(down, right)| down.unsigned_abs().max(right.unsigned_abs())).max();
        let straight = expander.straight.saturating_mul(min_cost);
        let has_diagonals = offsets.iter().any(|&(down, right)| down != 0 && right != 0);
        let diagonal = if has_diagonals { expander.diagonal.saturating_mul(min_cost) } else { u64::MAX };
        let cheapest = straight.min(diagonal);
        let reach = reach.unwrap_or(1) as u64;
        let per_short = if reach == 1 { diagonal.min(straight.saturating_mul(2)) - cheapest } else { 0 };
        // So that no estimate between two cells overflows.
        let most = u64::MAX / (grid.rows() as u64 + grid.cols() as u64).max(1);
        let is_plain = wrap == Wrap::Neither && reach == 1;
        Self { laps, reach, per_long: cheapest.min(most), per_short: per_short.min(most), is_plain }
    }

    #[inline]
    pub(super) fn cost(&self, from: Pos, goal: Pos) -> u64 {
        let (mut rows, mut cols) = (from.row.abs_diff(goal.row) as u64, from.col.abs_diff(goal.col) as u64);
        if !self.is_plain {
            let gap =
                |direct: u64, lap: usize| direct.min((lap as u64).wrapping_sub(direct)).div_ceil(self.reach);
            (rows, cols) = (gap(rows, self.laps[0]), gap(cols, self.laps[1]));
        }
        rows.max(cols).wrapping_mul(self.per_long).wrapping_add(rows.min(cols).wrapping_mul(self.per_short))
    }
}
