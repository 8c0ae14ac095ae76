//! The weight of the way between two cells if nothing were in it: the octile distance, for any moves.

use super::octile::Octile;
use super::weights::Weights;
use crate::grid::{Connectivity, Neighbourhood, Pos, Shape, Wrap};

#[derive(Clone, Copy)]
pub(crate) struct Heuristic {
    /// The way round the grid, down and across, where its edges are joined.
    row_lap: u64,
    col_lap: u64,
    /// The most rows or columns that one move covers.
    pub(super) reach: usize,
    pub(super) octile: Octile,
    /// No edges are joined, and `reach` is 1.
    is_plain: bool,
}

impl Heuristic {
    pub(super) fn new(shape: Shape, moves: &Neighbourhood, weights: Weights) -> Self {
        let lap = |wraps: bool, size: usize| if wraps { size as u64 } else { u64::MAX };
        let lengths =
            moves.offsets().iter().map(|(down, right)| down.unsigned_abs().max(right.unsigned_abs()));
        let reach = lengths.max().unwrap_or(1);
        let has_diagonals = moves.offsets().iter().any(|&(down, right)| down != 0 && right != 0);
        let connectivity =
            if has_diagonals { Connectivity::Eight(moves.corners()) } else { Connectivity::Four };
        let Octile { per_long, per_short } = Octile::new(connectivity, weights);
        let per_short = if reach == 1 { per_short } else { 0 };
        // So that no weight between two cells overflows.
        let most = u64::MAX >> (shape.rows + shape.cols + 1).next_power_of_two().ilog2();
        Self {
            row_lap: lap(moves.wrap().joins_top_to_bottom(), shape.rows),
            col_lap: lap(moves.wrap().joins_left_to_right(), shape.cols),
            reach,
            octile: Octile { per_long: per_long.min(most), per_short: per_short.min(most) },
            is_plain: moves.wrap() == Wrap::Neither && reach == 1,
        }
    }

    /// Never more than the cost of the way, where no move has a cost below `least`.
    #[inline]
    pub(crate) fn cost(&self, from: Pos, goal: Pos, least: u64) -> u64 {
        let mut rows = from.row.abs_diff(goal.row) as u64;
        let mut cols = from.col.abs_diff(goal.col) as u64;
        if !self.is_plain {
            let moves =
                |direct: u64, lap: u64| direct.min(lap.wrapping_sub(direct)).div_ceil(self.reach as u64);
            rows = moves(rows, self.row_lap);
            cols = moves(cols, self.col_lap);
        }
        self.octile.across(rows, cols).saturating_mul(least)
    }
}
