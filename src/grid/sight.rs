//! Line of sight, as a walk along the supercover of a segment, and the smoothing of paths by it.

use alloc::vec;
use alloc::vec::Vec;

use super::{Grid, Pos, narrow};

impl<T, S: AsRef<[T]>> Grid<T, S> {
    /// Whether the segment between the centres of two cells touches only open cells.
    ///
    /// To touch a wall's square blocks it, even at a corner, so the answer is the same both ways. The two ends
    /// count too: nothing is seen from a wall or from outside the grid. To light a map, walls and all, use
    /// [`field_of_view`](Self::field_of_view).
    ///
    /// Cells are squares here, even if you move on them as [hexagons](super::Neighbourhood::HEX). Two hexagons
    /// that touch up-right or down-left share only a corner as squares, so a wall beside them hides one from
    /// the other.
    ///
    /// ```
    /// let room: gridwave::Grid<char> = "....\n.#..".parse()?;
    /// let is_open = |_, &cell: &char| cell != '#';
    /// assert!(room.line_of_sight((0, 1), (1, 3), is_open));
    /// assert!(!room.line_of_sight((0, 1), (1, 2), is_open)); // It grazes the corner.
    /// # Ok::<(), gridwave::GridError>(())
    /// ```
    #[must_use]
    #[doc(alias("raycast", "visible", "los"))]
    pub fn line_of_sight(
        &self,
        from: impl Into<Pos>,
        to: impl Into<Pos>,
        is_open: impl Fn(Pos, &T) -> bool,
    ) -> bool {
        let from = from.into();
        let to = to.into();
        self.contains(from)
            && self.contains(to)
            && all_touched(from, to, |pos| is_open(pos, &self.as_slice()[self.shape().index(pos)]))
    }

    /// The cells of `path` at which to turn, for a walker who goes straight from each to the next.
    ///
    /// Both ends are kept, and each waypoint has a [line of sight](Self::line_of_sight) to the next. The
    /// exception is a step of the path that cuts a wall's corner, jumps, wraps or is not on open cells: both
    /// its ends are kept, as they are.
    ///
    /// The way is never longer than the path, but need not be the shortest at any angle. It knows nothing of
    /// costs or errands: close the ground that it must not cut across, and smooth each leg of a tour alone.
    ///
    /// For a path of n cells it looks at O(n log n) cells. To keep to that, a path that is contrived against
    /// it may keep a turn that it could do without.
    ///
    /// ```
    /// use gridwave::{Grid, Pos, shortest_path};
    ///
    /// let hall: Grid<char> = "....\n###.\n###.".parse()?;
    /// let path = shortest_path(&hall, (0, 0), (2, 3), |&cell| cell != '#')?.expect("a way");
    /// let turns = hall.waypoints(path.cells(), |_, &cell| cell != '#');
    /// assert_eq!(turns, [Pos::new(0, 0), Pos::new(0, 3), Pos::new(2, 3)]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    #[doc(alias("smooth", "simplify", "string_pulling", "any_angle"))]
    pub fn waypoints(&self, path: &[Pos], is_open: impl Fn(Pos, &T) -> bool) -> Vec<Pos> {
        let sees = |from: Pos, to: Pos| self.line_of_sight(from, to, &is_open);
        let mut waypoints = Vec::new();
        for stretch in path.chunk_by(|&from, &to| from.chebyshev(to) <= 1 && sees(from, to)) {
            waypoints.extend(pull_taut(stretch, sees));
        }
        waypoints
    }
}

/// Whether `holds` for every cell whose square the segment touches. Both ends are inside a grid.
fn all_touched(from: Pos, to: Pos, holds: impl Fn(Pos) -> bool) -> bool {
    let height = i64::from(narrow(from.row.abs_diff(to.row)));
    let width = i64::from(narrow(from.col.abs_diff(to.col)));
    let down = (if to.row < from.row { -1 } else { 1 }, 0);
    let across = (0, if to.col < from.col { -1 } else { 1 });
    // How much sooner the segment meets the next column than the next row, if all of it takes 2 * width * height.
    let mut lead = width - height;
    let mut at = from;
    while holds(at) {
        if at == to {
            return true;
        }
        debug_assert!(at.row.abs_diff(from.row) <= to.row.abs_diff(from.row));
        debug_assert!(at.col.abs_diff(from.col) <= to.col.abs_diff(from.col));
        // Through a corner, go round by one side and look at the other.
        if lead == 0 && !holds(at.shifted(down)) {
            return false;
        }
        if lead >= 0 {
            at = at.shifted(across);
            lead -= 2 * height;
        } else {
            at = at.shifted(down);
            lead += 2 * width;
        }
    }
    false
}

/// The waypoints of a stretch in which each cell sees the next.
///
/// It thins them from each end by turns until none sees the next but one, or its allowance of looks is spent.
fn pull_taut(stretch: &[Pos], sees: impl Fn(Pos, Pos) -> bool) -> Vec<Pos> {
    // The first pass needs at most half of this, and the others seldom more than a few times the length.
    let mut allowance = 8 * stretch.len() as u64 * u64::from(stretch.len().ilog2() + 1);
    let mut sees = |from: Pos, to: Pos| {
        allowance = allowance.saturating_sub(from.chebyshev(to) as u64 + 1);
        allowance > 0 && sees(from, to)
    };
    let mut turns = thinned(stretch, &mut sees);
    let mut is_backwards = false;
    loop {
        turns.reverse();
        is_backwards = !is_backwards;
        let count = turns.len();
        turns = thinned(&turns, &mut sees);
        if turns.len() == count {
            break;
        }
    }
    if is_backwards {
        turns.reverse();
    }
    debug_assert!(turns.first() == stretch.first() && turns.last() == stretch.last());
    turns
}

/// Of cells that each see the next, the first, the one at the edge of its sight, and so on to the last.
fn thinned(cells: &[Pos], mut sees: impl FnMut(Pos, Pos) -> bool) -> Vec<Pos> {
    let mut kept = vec![cells[0]];
    let mut rest = cells;
    while rest.len() > 1 {
        rest = &rest[edge_of_sight(rest, &mut sees)..];
        kept.push(rest[0]);
    }
    kept
}

/// The index of a later cell that the first one sees, and that is the last or comes before a hidden one.
///
/// It gallops and then bisects, because to look at each cell of a long leg in turn takes quadratic time.
fn edge_of_sight(cells: &[Pos], mut sees: impl FnMut(Pos, Pos) -> bool) -> usize {
    let mut visible = 1;
    let mut hidden = cells.len();
    while visible + 1 < hidden {
        let probe =
            if hidden == cells.len() { (2 * visible).min(hidden - 1) } else { visible.midpoint(hidden) };
        if sees(cells[0], cells[probe]) {
            visible = probe;
        } else {
            hidden = probe;
        }
    }
    visible
}

#[cfg(test)]
mod tests {
    use core::cell::Cell;

    use super::*;

    /// Each pass can drop only the cell or two in the middle, so without the allowance the work is quadratic.
    #[test]
    fn sight_that_opens_a_cell_at_a_time_takes_bounded_work() {
        const LENGTH: usize = 4096;
        let stretch: Vec<Pos> = (0..LENGTH).map(|col| Pos::new(0, col)).collect();
        let sees = |from: Pos, to: Pos| from.chebyshev(to) == 1 || from.col.midpoint(to.col) == LENGTH / 2;
        let looks = Cell::new(0);
        let turns = pull_taut(&stretch, |from, to| {
            looks.set(looks.get() + from.chebyshev(to) + 1);
            sees(from, to)
        });
        assert!(looks.get() <= 8 * LENGTH * 13, "{} looks", looks.get());
        assert!(turns.len() < LENGTH);
        assert!(turns.windows(2).all(|leg| leg[0].col < leg[1].col && sees(leg[0], leg[1])));
    }
}
