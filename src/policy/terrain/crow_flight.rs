//! The estimate of a terrain policy: the cost of the way if nothing were in it and every move were the cheapest.

use super::stepper::Stepper;
use crate::grid::{Grid, Pos};

#[derive(Clone, Copy)]
pub(super) struct CrowFlight {
    /// For the rows and the columns, the way round the grid where its edges are joined.
    laps: [usize; 2],
    /// The most rows or columns that one move covers.
    reach: u64,
    /// The cost of each move along the longer axis, and what each along the shorter adds.
    per_long: u64,
    per_short: u64,
}

impl CrowFlight {
    pub(super) fn new<T>(grid: Grid<T, &[T]>, stepper: &Stepper<'_>, min_cost: u64) -> Self {
        let (offsets, wrap) = (stepper.moves.offsets(), stepper.moves.wrap());
        let lap = |wraps: bool, size: usize| if wraps { size } else { usize::MAX };
        let laps =
            [lap(wrap.joins_top_to_bottom(), grid.rows()), lap(wrap.joins_left_to_right(), grid.cols())];
        let reach = offsets.iter().map(|(down, right)| down.unsigned_abs().max(right.unsigned_abs())).max();
        let straight = stepper.straight.saturating_mul(min_cost);
        let has_diagonals = offsets.iter().any(|&(down, right)| down != 0 && right != 0);
        let diagonal = if has_diagonals { stepper.diagonal.saturating_mul(min_cost) } else { u64::MAX };
        let cheapest = straight.min(diagonal);
        let reach = reach.unwrap_or(1) as u64;
        let per_short = if reach == 1 { diagonal.min(straight.saturating_mul(2)) - cheapest } else { 0 };
        Self { laps, reach, per_long: cheapest, per_short }
    }

    #[inline]
    pub(super) fn cost(&self, from: Pos, goal: Pos) -> u64 {
        let gap = |direct: usize, lap: usize| direct.min(lap.wrapping_sub(direct)) as u64;
        let (rows, cols) =
            (gap(from.row.abs_diff(goal.row), self.laps[0]), gap(from.col.abs_diff(goal.col), self.laps[1]));
        let long = if self.reach > 1 { rows.max(cols).div_ceil(self.reach) } else { rows.max(cols) };
        long.saturating_mul(self.per_long).saturating_add(rows.min(cols).saturating_mul(self.per_short))
    }
}
