//! The weight of the way between two cells if nothing were in it: the octile distance, for any moves.

use super::octile::Octile;
use super::weights::Weights;
use crate::grid::{Connectivity, Floors, Neighbourhood, Pos, Shape, Wrap};

#[derive(Clone, Copy)]
pub(crate) struct Heuristic {
    /// The way round the grid, down and across, where its edges are joined.
    row_lap: u64,
    col_lap: u64,
    /// The most rows or columns that one move covers.
    pub(super) reach: usize,
    pub(super) octile: Octile,
    floors: Option<Floors>,
    /// Where moves go between floors: what each step along the shortest of the three axes adds.
    per_shortest: Option<u64>,
    /// Where only links do: what each floor costs, besides the way across.
    pub(super) per_floor: u64,
    /// No edges are joined, `reach` is 1, and there are no floors.
    is_plain: bool,
}

impl Heuristic {
    pub(super) fn new(shape: Shape, moves: &Neighbourhood, weights: Weights, corner_weight: u64) -> Self {
        let floors = moves.floors();
        let axes = moves.solid_axes();
        let each = floors.map_or(shape, Floors::each);
        let lap = |wraps: bool, size: usize| if wraps { size as u64 } else { u64::MAX };
        let lengths =
            moves.offsets().iter().map(|(down, right)| down.unsigned_abs().max(right.unsigned_abs()));
        let reach = if axes > 0 { 1 } else { lengths.max().unwrap_or(1) };
        let has_diagonals = moves.offsets().iter().any(|&(down, right)| down != 0 && right != 0);
        let connectivity =
            if has_diagonals { Connectivity::Eight(moves.corners()) } else { Connectivity::Four };
        // No move may cost less than the prices of its axes add up to, and no axis more than a longer one.
        let corner = if axes == 3 { corner_weight } else { u64::MAX };
        let weights = Weights { diagonal: weights.diagonal.min(corner), ..weights };
        let Octile { per_long, per_short } = Octile::new(connectivity, weights);
        let per_short = if reach == 1 { per_short } else { 0 };
        let per_shortest = per_short.min(corner - per_long - per_short);
        // So that no weight between two cells overflows.
        let most = u64::MAX >> (shape.rows + shape.cols + 1).next_power_of_two().ilog2();
        Self {
            row_lap: lap(moves.wrap().joins_top_to_bottom(), each.rows),
            col_lap: lap(moves.wrap().joins_left_to_right(), shape.cols),
            reach,
            octile: Octile { per_long: per_long.min(most), per_short: per_short.min(most) },
            floors,
            per_shortest: (axes > 0).then_some(per_shortest.min(most)),
            per_floor: 0,
            is_plain: moves.wrap() == Wrap::Neither && reach == 1 && floors.is_none(),
        }
    }

    /// Never more than the cost of the way, where no move has a cost below `least`.
    #[inline]
    pub(crate) fn cost(&self, from: Pos, goal: Pos, least: u64) -> u64 {
        if !self.is_plain {
            return self.cost_in_general(from, goal, least);
        }
        self.octile
            .across(from.row.abs_diff(goal.row) as u64, from.col.abs_diff(goal.col) as u64)
            .saturating_mul(least)
    }

    fn cost_in_general(&self, from: Pos, goal: Pos, least: u64) -> u64 {
        let gaps @ [floors, rows, cols] = self.gaps(from, goal);
        if self.per_shortest.is_some() {
            return self.through_volume(gaps).saturating_mul(least);
        }
        let [floors, mut rows, mut cols] = [floors as u64, rows as u64, cols as u64];
        rows = rows.min(self.row_lap.wrapping_sub(rows));
        cols = cols.min(self.col_lap.wrapping_sub(cols));
        if self.reach > 1 {
            rows = rows.div_ceil(self.reach as u64);
            cols = cols.div_ceil(self.reach as u64);
        }
        self.octile
            .across(rows, cols)
            .saturating_mul(least)
            .saturating_add(floors.saturating_mul(self.per_floor))
    }

    /// The weight of so many floors, rows and columns, where moves go between floors.
    #[inline]
    pub(super) fn through_volume(&self, [floors, rows, cols]: [usize; 3]) -> u64 {
        let longest = floors.max(rows).max(cols);
        let shortest = floors.min(rows).min(cols);
        let middle = floors + rows + cols - longest - shortest;
        longest as u64 * self.octile.per_long
            + middle as u64 * self.octile.per_short
            + shortest as u64 * self.per_shortest.unwrap_or(0)
    }

    #[inline]
    fn gaps(&self, from: Pos, to: Pos) -> [usize; 3] {
        match self.floors {
            Some(floors) => floors.unstack(from).gaps(floors.unstack(to)),
            None => [0, from.row.abs_diff(to.row), from.col.abs_diff(to.col)],
        }
    }

    /// The floors between two cells, where `cost` leaves those to `per_floor`.
    pub(super) fn floors_apart(&self, from: Pos, to: Pos) -> u64 {
        if self.per_shortest.is_some() { 0 } else { self.gaps(from, to)[0] as u64 }
    }
}
