//! Four-way paths on a grid so small that all of it fits in one `u128`, where setting up blocks would cost
//! more than the search.
//!
//! This is Lee's algorithm on a bitboard. The rows lie end to end with a wall after each, so the frontier
//! steps by four shifts. Neighbours differ in distance by exactly one, so the second bit of the distance tells
//! the nearer from the farther (Akers's labels). Nothing is allocated but the path.

use alloc::vec;

use super::Outcome;
use crate::bitmap::bits::{self, WORD};
use crate::bitmap::passability::{OPEN, Passability};
use crate::grid::{Pos, Shape};

pub(in crate::engine) fn fits(shape: Shape) -> bool {
    // Even a lone row must leave room to shift by a row.
    shape.rows.max(2) * (shape.cols + 1) <= u128::BITS as usize
}

/// A shortest path, on a grid that `fits`.
pub(in crate::engine) fn path(
    map: &dyn Passability,
    shape: Shape,
    start: Pos,
    goal: Pos,
    limit: usize,
) -> Outcome {
    debug_assert!(fits(shape));
    let board = Shape { rows: shape.rows, cols: shape.cols + 1 };
    let mut bytes = [[0; WORD]; 2];
    for (row, bytes) in bytes.as_flattened_mut().chunks_exact_mut(board.cols).take(shape.rows).enumerate() {
        map.open_run(Pos::new(row, 0), OPEN, &mut bytes[..shape.cols]);
    }
    let [low, high] = &bytes;
    let mut unseen = u128::from(bits::pack_bits(low)) | u128::from(bits::pack_bits(high)) << WORD;
    let beside = |cells: u128| cells >> board.cols | cells >> 1 | cells << 1 | cells << board.cols;
    let label = |distance: usize| distance / 2 % 2;

    // From the goal, so that the trace runs forward.
    let mut frontier = unseen & 1 << board.index(goal);
    let mut at = 1 << board.index(start);
    let mut labelled = [0; 2];
    let mut steps = 0;
    while frontier & at == 0 {
        if frontier == 0 {
            return Outcome::NoPath;
        }
        labelled[label(steps)] |= frontier;
        unseen ^= frontier;
        frontier = beside(frontier) & unseen;
        steps += 1;
    }
    if steps > limit {
        return Outcome::TooLong;
    }
    let mut cells = vec![start; steps + 1];
    for (cell, distance) in cells[1..].iter_mut().zip((0..steps).rev()) {
        let nearer = beside(at) & labelled[label(distance)];
        debug_assert_ne!(nearer, 0);
        at = nearer & nearer.wrapping_neg();
        *cell = board.pos(at.trailing_zeros() as usize);
    }
    Outcome::Found(cells)
}
