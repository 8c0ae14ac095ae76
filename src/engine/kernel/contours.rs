//! Four-way distances from one cell: a wave of `levels` outward from it.
//!
//! A cell on level k is `manhattan + 2k` steps away, so the field is written a block at a time, where the
//! queue would miss the cache on every cell.

use super::bits::SIDE;
use super::levels::{Levels, LevelsMemory, OUTWARD};
use super::marks::Bordered;
use super::survey::Survey;
use crate::grid::{Pos, narrow};

/// With fewer cells than this to a visit, as in a maze, the queue is faster.
const CELLS_PER_VISIT: usize = 5;

/// Writes one more than its distance for each cell in reach, and returns `true`; or gives up, having
/// written only what is right.
pub(in crate::engine) fn fill(
    memory: &mut LevelsMemory,
    survey: &dyn Survey,
    layout: Bordered,
    start: Pos,
    ranks: &mut [u32],
) -> bool {
    // For each quarter of the fold and each bit of a block: how far its index and distance are from bit 0's.
    let mut from_corner = [[(0, 0); SIDE * SIDE]; 4];
    for (quarter, bits) in from_corner.iter_mut().enumerate() {
        let signed =
            |by: usize, mirrored: bool| if mirrored { narrow(by).wrapping_neg() } else { narrow(by) };
        let (down, right) = (signed(layout.stride(), quarter & 2 != 0), signed(1, quarter & 1 != 0));
        for (row, bits) in (0_u32..).zip(bits.as_chunks_mut::<SIDE>().0) {
            for (col, bit) in (0_u32..).zip(bits) {
                *bit = (row.wrapping_mul(down).wrapping_add(col.wrapping_mul(right)), row + col);
            }
        }
    }

    Levels::with(memory, survey, (layout.0, start), |levels| {
        // A little patience, so that a start in a corridor does not decide for the whole map.
        let (fold, patience, mut visits, mut cells) = (levels.fold, 64 + layout.len() / 512, 0, 0);
        levels.seed(OUTWARD, start);
        while !levels.is_spent(OUTWARD) {
            if visits > patience + cells / CELLS_PER_VISIT {
                return false;
            }
            let detours = levels.waves[OUTWARD].levels;
            levels.flood::<OUTWARD>(|block, mut gained| {
                let corner = fold.first(block, 1);
                let bits = &from_corner
                    [2 * usize::from(corner.row < start.row) + usize::from(corner.col < start.col)];
                let (index, rank) =
                    (narrow(layout.index(corner)), narrow(corner.manhattan(start) + 2 * detours + 1));
                let mut count = 0;
                while gained != 0 {
                    let (shift, farther) = bits[gained.trailing_zeros() as usize];
                    ranks[index.wrapping_add(shift) as usize] = rank + farther;
                    (gained, count) = (gained & (gained - 1), count + 1);
                }
                cells += count;
            });
            visits += levels.waves[OUTWARD].visits;
        }
        true
    })
}
