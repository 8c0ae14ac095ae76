//! Four-way paths to a near goal with little in the way, where setting up blocks would cost more than the search.
//!
//! It only ever steps toward the goal, so if it arrives its path is a shortest one. It never turns back.

use alloc::vec::Vec;

use crate::bitmap::passability::Passability;
use crate::grid::Pos;

/// The way is noted on the stack, so a walk that fails has allocated nothing.
const MOST_STEPS: usize = 1024;

/// A shortest path of at most `limit` steps, if it finds one.
pub(in crate::engine) fn path(
    survey: &dyn Passability,
    [start, goal]: [Pos; 2],
    limit: usize,
) -> Option<Vec<Pos>> {
    let steps = start.manhattan(goal);
    if steps > limit.min(MOST_STEPS) || !survey.is_open(start) {
        return None;
    }
    let [down, right] = [goal.row.cmp(&start.row), goal.col.cmp(&start.col)].map(|side| side as isize);
    let step = |at: Pos, is_vertical: bool| {
        let (down, right) = if is_vertical { (down, 0) } else { (0, right) };
        at.shifted((down, right))
    };
    let (mut at, mut verticals) = (start, [false; MOST_STEPS]);
    for is_vertical in &mut verticals[..steps] {
        // Closing the wider gap first keeps a second choice for as long as possible.
        let (rows, cols) = (at.row.abs_diff(goal.row), at.col.abs_diff(goal.col));
        *is_vertical = rows > cols;
        if !survey.is_open(step(at, *is_vertical)) {
            *is_vertical = !*is_vertical;
            if rows.min(cols) == 0 || !survey.is_open(step(at, *is_vertical)) {
                return None;
            }
        }
        at = step(at, *is_vertical);
    }
    let mut cells = Vec::with_capacity(steps + 1);
    cells.push(start);
    at = start;
    cells.extend(verticals[..steps].iter().map(move |&is_vertical| {
        at = step(at, is_vertical);
        at
    }));
    Some(cells)
}
