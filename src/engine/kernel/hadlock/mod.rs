//! Four-way paths between two cells: a wave of `levels` from the start, inward to the goal.
//!
//! In narrow passages a second wave starts outward from the goal. The two take turns, a whole level at a
//! time. While they have not met, no path has as few detours as their levels add up to; so the first cell
//! that they share is on a shortest path.

mod levels;

use alloc::vec::Vec;

pub(in crate::engine) use self::levels::LevelsMemory;
use self::levels::{INWARD, Levels, OUTWARD, moves};
use super::Outcome;
use crate::bitmap::passability::Passability;
use crate::grid::{Pos, Shape};

/// The second wave starts once blocks take more visits than this each. In open country it would only flood
/// the far side of the goal.
const VISITS_PER_BLOCK: usize = 8;

/// A shortest path between two different cells.
pub(in crate::engine) fn path(
    memory: &mut LevelsMemory,
    survey: &dyn Passability,
    shape: Shape,
    ends: [Pos; 2],
    limit: usize,
) -> Outcome {
    Levels::with(memory, survey, (shape, ends[OUTWARD]), |levels| search(levels, ends, limit))
}

fn search(levels: &mut Levels<'_>, ends @ [start, goal]: [Pos; 2], limit: usize) -> Outcome {
    levels.seed(INWARD, start);
    levels.seed(OUTWARD, goal);
    // Until its own wave starts, the goal stands in for it.
    levels.toggle(OUTWARD, goal);
    let mut visits = 0;
    while !levels.is_spent(INWARD) && !levels.is_spent(OUTWARD) {
        let [inward, outward] = levels.waves;
        let is_winding = outward.levels > 0 || visits > VISITS_PER_BLOCK * (levels.blocks_surveyed() + 16);
        let wave = if is_winding && outward.visits < inward.visits { OUTWARD } else { INWARD };
        // The level on which each wave would hold a cell that they met in now.
        let mut detours = [inward.levels, outward.levels].map(|done| done.saturating_sub(1));
        detours[wave] = levels.waves[wave].levels;
        let steps = start.manhattan(goal) + 2 * (detours[INWARD] + detours[OUTWARD]);
        if steps > limit {
            return Outcome::TooLong;
        }
        if wave == OUTWARD && outward.levels == 0 {
            levels.toggle(OUTWARD, goal);
        }
        let met = if wave == INWARD { levels.flood::<INWARD>() } else { levels.flood::<OUTWARD>() };
        if let Some(meeting) = met {
            let mut cells = Vec::with_capacity(steps + 1);
            walk_back::<INWARD>(levels, ends, meeting, detours[INWARD], &mut cells);
            cells.reverse();
            cells.push(meeting);
            walk_back::<OUTWARD>(levels, ends, meeting, detours[OUTWARD], &mut cells);
            return Outcome::Found(cells);
        }
        visits += levels.waves[wave].visits;
    }
    Outcome::NoPath
}

/// Pushes the cells after `from`, which is on `level`, on the way to where its wave began.
#[inline(never)]
fn walk_back<const WAVE: usize>(
    levels: &Levels<'_>,
    ends: [Pos; 2],
    from: Pos,
    level: usize,
    cells: &mut Vec<Pos>,
) {
    let (goal, mut at, mut odd) = (ends[OUTWARD], from, level % 2 == 1);
    // Each direction is followed as far as it goes: that is usually far, and so predictable.
    let mut follow = |at: &mut Pos, down: isize, right: isize| loop {
        let onward = |at: Pos| Pos::new(at.row.wrapping_add_signed(down), at.col.wrapping_add_signed(right));
        let to_goal = |at: usize, goal: usize| goal.cast_signed() - at.cast_signed();
        let nears_goal = down * to_goal(at.row, goal.row) + right * to_goal(at.col, goal.col) > 0;
        // The level changes with each move that undoes a detour.
        let is_detour = nears_goal == (WAVE == INWARD);
        let (mut cell, [even_cells, odd_cells]) = levels.taken_round(WAVE, onward(*at));
        while cell != 0 {
            if cell & (if odd == is_detour { even_cells } else { odd_cells }) == 0 {
                return;
            }
            (*at, odd) = (onward(*at), odd ^ is_detour);
            cells.push(*at);
            cell = moves(nears_goal, cell)[usize::from(down == 0)].within;
        }
    };
    while at != ends[WAVE] {
        for (down, right) in [(-1, 0), (0, -1), (1, 0), (0, 1)] {
            follow(&mut at, down, right);
        }
    }
}
