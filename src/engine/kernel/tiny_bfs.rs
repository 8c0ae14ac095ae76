//! Four-way paths on a grid so small that all of it fits in one `u128`, where setting up blocks would cost
//! more than the search.
//!
//! The rows lie end to end with a wall after each, so a ring's step is four shifts. Nothing is allocated
//! but the path.

use alloc::vec;

use super::Outcome;
use crate::bitmap::bits;
use crate::bitmap::passability::Passability;
use crate::grid::{Pos, Shape};

const BITS: usize = u128::BITS as usize;

pub(in crate::engine) fn fits(shape: Shape) -> bool {
    shape.rows.max(2) * (shape.cols + 1) <= BITS
}

/// A shortest path, on a grid that `fits`.
pub(in crate::engine) fn path(
    survey: &dyn Passability,
    shape: Shape,
    [start, goal]: [Pos; 2],
    limit: usize,
) -> Outcome {
    let with_walls = Shape { rows: shape.rows, cols: shape.cols + 1 };
    let mut bytes = [[0; 64]; 2];
    for (row, bytes) in
        bytes.as_flattened_mut().chunks_exact_mut(with_walls.cols).take(shape.rows).enumerate()
    {
        survey.open_run(Pos::new(row, 0), 1, &mut bytes[..shape.cols]);
    }
    let open = u128::from(bits::pack_bits(&bytes[0])) | u128::from(bits::pack_bits(&bytes[1])) << 64;
    let stride = with_walls.cols;
    let beside = |cells: u128| cells >> stride | cells >> 1 | cells << 1 | cells << stride;

    // From the goal, so that the trace runs forward. Distances are kept modulo 4, as in `levels`.
    let (mut ring, mut at) = (open & 1 << with_walls.index(goal), 1 << with_walls.index(start));
    let (mut by_phase, mut unseen, mut steps) = ([0; 2], open, 0);
    while ring & at == 0 {
        if ring == 0 {
            return Outcome::NoPath;
        }
        by_phase[steps / 2 % 2] |= ring;
        unseen ^= ring;
        (ring, steps) = (beside(ring) & unseen, steps + 1);
    }
    if steps > limit {
        return Outcome::TooLong;
    }
    let mut cells = vec![start; steps + 1];
    for (cell, distance) in cells[1..].iter_mut().zip((0..steps).rev()) {
        let nearer = beside(at) & by_phase[distance / 2 % 2];
        at = nearer & nearer.wrapping_neg();
        *cell = with_walls.pos(at.trailing_zeros() as usize);
    }
    Outcome::Found(cells)
}
