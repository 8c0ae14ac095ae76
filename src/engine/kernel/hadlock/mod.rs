//! Four-way paths between two cells, by Hadlock's minimum detour algorithm on 8x8 blocks.
//!
//! A path is as long as the Manhattan distance plus twice its *detours*, the steps that lead away from the goal.
//! So the search floods a *level*, all the cells that take as many detours, at a time: from the start, inward
//! to the goal at the centre.
//!
//! In narrow passages a second side starts outward from the goal. The two take turns, a whole level at a
//! time. While they have not met, no path has as few detours as their levels add up to; so the first cell
//! that they share is on a shortest path.

mod levels;

use alloc::vec::Vec;

pub(in crate::engine) use self::levels::HadlockMemory;
use self::levels::{INWARD, Levels, OUTWARD, Steps, Taken};
use super::Outcome;
use crate::bitmap::passability::Passability;
use crate::grid::{Pos, Shape};

/// The second side starts once blocks take more visits than this each. In open country it would only flood
/// the far side of the goal.
const VISITS_PER_BLOCK: usize = 8;
/// Counted as loaded from the outset, so that the first few blocks do not decide.
const BLOCKS_OF_GRACE: usize = 16;

/// A shortest path between two different cells, of at most `limit` steps.
pub(in crate::engine) fn path(
    memory: &mut HadlockMemory,
    map: &dyn Passability,
    shape: Shape,
    start: Pos,
    goal: Pos,
    limit: usize,
) -> Outcome {
    debug_assert_ne!(start, goal);
    Levels::with(memory, map, shape, goal, |levels| search(levels, start, goal, limit))
}

fn search(levels: &mut Levels<'_>, start: Pos, goal: Pos, limit: usize) -> Outcome {
    levels.seed(INWARD, start);
    levels.seed(OUTWARD, goal);
    // Until its own side starts, the goal stands in for it.
    levels.toggle(OUTWARD, goal);
    let mut visits = 0;
    while !levels.is_spent(INWARD) && !levels.is_spent(OUTWARD) {
        let [inward, outward] = levels.sides;
        let is_winding =
            outward.levels > 0 || visits > VISITS_PER_BLOCK * (levels.blocks_loaded() + BLOCKS_OF_GRACE);
        let side = if is_winding && outward.visits < inward.visits { OUTWARD } else { INWARD };
        // The level on which each side would hold a cell that they met in now.
        let mut detours = levels.sides.map(|side| side.levels.saturating_sub(1));
        detours[side] = levels.sides[side].levels;
        let steps = start.manhattan(goal) + 2 * (detours[INWARD] + detours[OUTWARD]);
        if steps > limit {
            return Outcome::TooLong;
        }
        if side == OUTWARD && outward.levels == 0 {
            levels.toggle(OUTWARD, goal);
        }
        let met = if side == INWARD { levels.flood::<INWARD>() } else { levels.flood::<OUTWARD>() };
        if let Some(meeting) = met {
            let mut cells = Vec::with_capacity(steps + 1);
            walk_back::<INWARD>(levels, goal, meeting, detours[INWARD], start, &mut cells);
            cells.reverse();
            cells.push(meeting);
            walk_back::<OUTWARD>(levels, goal, meeting, detours[OUTWARD], goal, &mut cells);
            debug_assert_eq!(cells.len(), steps + 1);
            return Outcome::Found(cells);
        }
        visits += levels.sides[side].visits;
    }
    Outcome::NoPath
}

/// Pushes the cells after `from`, which is on `level`, on the way to the `seed` of its side.
#[inline(never)]
fn walk_back<const SIDE: usize>(
    levels: &Levels<'_>,
    centre: Pos,
    from: Pos,
    level: usize,
    seed: Pos,
    cells: &mut Vec<Pos>,
) {
    let mut is_odd = level % 2 == 1;
    // Each direction is followed as far as it goes: that is usually far, and so predictable.
    let mut follow = |at: &mut Pos, down: isize, right: isize| loop {
        let gap = |at: usize, centre: usize| centre.cast_signed() - at.cast_signed();
        let nears_centre = down * gap(at.row, centre.row) + right * gap(at.col, centre.col) > 0;
        // The level changes with each move that undoes a detour.
        let undoes_detour = nears_centre == (SIDE == INWARD);
        let Taken { mut cell, on_even_levels, on_odd_levels } =
            levels.taken_round(SIDE, at.shifted((down, right)));
        while cell != 0 {
            let nearer = if is_odd == undoes_detour { on_even_levels } else { on_odd_levels };
            if cell & nearer == 0 {
                return;
            }
            *at = at.shifted((down, right));
            is_odd ^= undoes_detour;
            cells.push(*at);
            let Steps { vertical, horizontal } = Steps::of(cell, nears_centre);
            cell = if down == 0 { horizontal.within } else { vertical.within };
        }
    };
    let mut at = from;
    while at != seed {
        for (down, right) in [(-1, 0), (0, -1), (1, 0), (0, 1)] {
            follow(&mut at, down, right);
        }
    }
}
