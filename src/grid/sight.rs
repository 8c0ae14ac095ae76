//! Line of sight, as a walk along the supercover of a segment, and the smoothing of paths by it.

use alloc::vec::Vec;

use super::{Grid, Pos, narrow};

impl<T, S: AsRef<[T]>> Grid<T, S> {
    /// Whether the segment between the centres of two cells touches only open cells.
    ///
    /// To touch a wall's square blocks it, even at a corner, so the answer is the same both ways. The two ends
    /// count too: nothing is seen from a wall or from outside the grid. To light a map, walls and all, use
    /// [`field_of_view`](Self::field_of_view).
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
            pull_taut(stretch, sees, &mut waypoints);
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

/// Adds the waypoints of a stretch in which each cell sees the next. None of them sees the next but one.
fn pull_taut(stretch: &[Pos], sees: impl Fn(Pos, Pos) -> bool, waypoints: &mut Vec<Pos>) {
    let first = waypoints.len();
    waypoints.push(stretch[0]);
    let mut rest = stretch;
    while rest.len() > 1 {
        rest = &rest[edge_of_sight(rest, &sees)..];
        while let [.., before, _] = waypoints[first..]
            && sees(before, rest[0])
        {
            waypoints.pop();
        }
        waypoints.push(rest[0]);
    }
}

/// The index of a later cell that the first one sees, and that is the last or comes before a hidden one.
///
/// It gallops and then bisects, because to look at each cell of a long leg in turn takes quadratic time.
fn edge_of_sight(cells: &[Pos], sees: impl Fn(Pos, Pos) -> bool) -> usize {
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
