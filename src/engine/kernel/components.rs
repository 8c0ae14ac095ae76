//! Connected components, by run-based two-scan labelling (He, Chao and Suzuki).
//!
//! Only runs of open cells get labels. Runs that touch are merged in a union-find, in which a parent is never
//! a later run than its child, so one more pass numbers the components in reading order.

use alloc::vec;
use alloc::vec::Vec;

use crate::bitmap::bits::{self, WORD};
use crate::bitmap::passability::Passability;
use crate::bitmap::runs::RunIndex;
use crate::collections::union_find::{join, number_sets};
use crate::grid::{Connectivity, Corners, Neighbourhood, Shape};

pub(crate) struct Labelling {
    pub(crate) runs: RunIndex,
    /// The component of each run.
    pub(crate) labels: Vec<u32>,
    /// The number of cells in each component.
    pub(crate) sizes: Vec<usize>,
}

/// `moves` are symmetric and have no corner rule. Without their `connectivity`, it joins a cell at a time.
pub(crate) fn label(
    map: &dyn Passability,
    shape: Shape,
    moves: &Neighbourhood,
    connectivity: Option<Connectivity>,
) -> Labelling {
    debug_assert!(moves.is_symmetric() && moves.corners() == Corners::Always);
    let runs = RunIndex::load(map, shape, moves.offsets().contains(&(0, 1)));
    let mut labels: Vec<u32> = (0..runs.count()).collect();
    match connectivity {
        Some(Connectivity::Four) => join_rows(&runs, &mut labels, false),
        Some(Connectivity::Eight(_)) => join_rows(&runs, &mut labels, true),
        None => join_cells(&runs, &mut labels, moves),
    }
    let mut sizes = vec![0; number_sets(&mut labels)];
    for span in runs.spans() {
        for (piece, &label) in span.pieces().zip(&labels[span.first_run()..]) {
            sizes[label as usize] += piece.end - piece.start;
        }
    }
    Labelling { runs, labels, sizes }
}

/// Joins each run to those that it touches in the row above.
#[inline]
fn join_rows(runs: &RunIndex, parents: &mut [u32], diagonals: bool) {
    for (upper_row, lower_row) in runs.rows().zip(runs.rows().skip(1)) {
        let mut upper_carry = 0;
        let mut lower_carry = 0;
        for (&upper, &lower) in upper_row.iter().zip(lower_row) {
            let mut upper_reach = upper.open;
            let mut lower_reach = lower.open;
            if diagonals {
                // `Span::run` gives the gap after a run to that run, so a run may reach one cell further.
                upper_reach |= upper.open << 1 | upper_carry;
                lower_reach |= lower.open << 1 | lower_carry;
                upper_carry = upper.open >> (WORD - 1);
                lower_carry = lower.open >> (WORD - 1);
            }
            // Two runs first touch at the head of the one that begins further right.
            for cell in bits::each((lower.heads & upper_reach) | (upper.heads & lower_reach)) {
                join(parents, upper.run(cell), lower.run(cell));
            }
        }
    }
}

/// Joins each cell to its neighbours, by one of each pair of opposite moves.
fn join_cells(runs: &RunIndex, parents: &mut [u32], moves: &Neighbourhood) {
    let shape = runs.shape();
    for pos in shape.positions() {
        let Some(run) = runs.run_at(pos) else { continue };
        for &offset in moves.offsets().iter().filter(|&&offset| offset > (0, 0)) {
            if let Some(other) = shape.step(pos, offset, moves.wrap()).and_then(|to| runs.run_at(to)) {
                join(parents, run, other);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::maps::Rng;
    use crate::oracle;

    #[test]
    fn both_ways_of_joining_match_the_oracle() {
        for seed in 0..400 {
            let rng = &mut Rng(seed);
            let open = oracle::any_map(rng);
            let moves = oracle::any_moves(rng).for_reach().into_owned();
            if !moves.is_symmetric() {
                continue;
            }
            let (truth, sizes) = oracle::components(&open, &moves);
            for connectivity in [moves.connectivity(), None] {
                let found = label(&open, open.shape(), &moves, connectivity);
                let label_at = |pos| found.runs.run_at(pos).map(|run| found.labels[run] as usize);
                assert!(truth.iter().all(|(pos, &label)| label_at(pos) == label), "seed {seed}");
                assert_eq!(found.sizes, sizes, "seed {seed}");
            }
        }
    }
}
