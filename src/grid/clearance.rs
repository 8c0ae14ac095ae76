//! The exact Euclidean distance transform of Meijster, Roerdink and Hesselink.
//!
//! A first pass finds each cell's distance to the nearest wall in its own column. Seen from elsewhere in the
//! cell's row, the squared distance to that wall is a parabola, so a second pass takes the lower envelope of
//! each row's parabolas. A wall hides all that lies beyond it, so each run of open cells is done alone.
//!
//! The grid has a ring of walls round it, so no answer is more than the square of half its shorter side,
//! which is below 2^30. Sides are below 2^31, so a sum of two squares fits an `i64`.

use alloc::vec::Vec;

use super::{Grid, Pos};

impl<T, S: AsRef<[T]>> Grid<T, S> {
    /// For each cell, the square of the straight-line distance from its centre to the nearest wall's, in cells.
    ///
    /// A wall has 0, a cell beside one 1, and a cell at its corner 2. All that lies outside the grid is wall, so
    /// a body that is clear of walls is also inside the grid. The squares are exact, and the time is linear.
    ///
    /// | A body centred on a cell | Fits where the value is |
    /// |---|---|
    /// | a disc that must keep more than `r` from the centre of every wall | `> r * r` |
    /// | 3x3 cells | `> 2` |
    /// | 5x5 cells | `> 8` |
    ///
    /// ```
    /// use gridwave::{Grid, shortest_path};
    ///
    /// let yard: Grid<char> = "...#...\n.......\n.......\n.......".parse()?;
    /// let room = yard.clearance_squared(|_, &cell| cell != '#');
    /// assert_eq!(room.to_string(), "1110111\n1421241\n1444441\n1111111");
    ///
    /// // A cart of 3x3 cells has to go round the post.
    /// let path = shortest_path(&room, (1, 1), (1, 5), |&room| room > 2)?;
    /// assert_eq!(path.map(|path| path.steps()), Some(6));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    #[doc(alias("clearance", "distance_transform", "edt", "inflate", "erode"))]
    pub fn clearance_squared(&self, is_open: impl Fn(Pos, &T) -> bool) -> Grid<u32> {
        let mut cells = Vec::with_capacity(self.len());
        if !self.is_empty() {
            for (row, values) in self.iter_rows().enumerate() {
                let values = values.iter().enumerate();
                cells.extend(values.map(|(col, cell)| u32::from(is_open(Pos { row, col }, cell))));
            }
            measure_columns(&mut cells, self.cols());
            measure_rows(&mut cells, self.cols());
        }
        Grid::assemble(self.shape(), cells)
    }
}

/// Turns 1 for an open cell and 0 for a wall into the distance to the nearest wall in the same column.
fn measure_columns(cells: &mut [u32], cols: usize) {
    let row_starts = (cols..cells.len()).step_by(cols);
    for start in row_starts.clone() {
        let (above, row) = cells[start - cols..start + cols].split_at_mut(cols);
        for (cell, above) in row.iter_mut().zip(above) {
            *cell = if *cell == 0 { 0 } else { *above + 1 };
        }
    }
    for cell in cells.iter_mut().rev().take(cols) {
        *cell = (*cell).min(1);
    }
    for start in row_starts.rev() {
        let (row, below) = cells[start - cols..start + cols].split_at_mut(cols);
        for (cell, below) in row.iter_mut().zip(below) {
            *cell = (*cell).min(*below + 1);
        }
    }
}

/// Turns distances within columns into squared distances in the plane.
fn measure_rows(cells: &mut [u32], cols: usize) {
    let mut envelope = Vec::new();
    for row in cells.chunks_exact_mut(cols) {
        for run in row.split_mut(|&distance| distance == 0).filter(|run| !run.is_empty()) {
            find_envelope(run, &mut envelope);
            let mut lowest = 0;
            for (col, cell) in (0..).zip(run) {
                if envelope.get(lowest + 1).is_some_and(|next| next.lowest_from == col) {
                    lowest += 1;
                }
                let squared = envelope[lowest].at(col);
                debug_assert!((1..1 << 30).contains(&squared));
                *cell = u32::try_from(squared).unwrap_or(u32::MAX);
            }
        }
    }
}

/// The squared distance to one wall, along a run. Columns count from the run's first cell.
#[derive(Clone, Copy)]
struct Parabola {
    wall_col: i64,
    /// The value in the wall's own column.
    least: i64,
    /// The first column in which it is the lowest.
    lowest_from: i64,
}

impl Parabola {
    fn at(self, col: i64) -> i64 {
        (col - self.wall_col).pow(2) + self.least
    }

    /// The first column in which it is below `earlier`, given that it is not so in column 0.
    fn undercuts_from(self, earlier: Self) -> i64 {
        debug_assert!(earlier.wall_col < self.wall_col && earlier.at(0) <= self.at(0));
        (self.at(0) - earlier.at(0)) / (2 * (self.wall_col - earlier.wall_col)) + 1
    }
}

/// The parabolas that are lowest somewhere in `run`, from left to right. Those of its two end walls compete.
fn find_envelope(run: &[u32], envelope: &mut Vec<Parabola>) {
    envelope.clear();
    for (wall_col, &distance) in (-1..).zip([0].iter().chain(run).chain(&[0])) {
        let mut next = Parabola { wall_col, least: i64::from(distance).pow(2), lowest_from: 0 };
        while envelope.pop_if(|last| next.at(last.lowest_from) < last.at(last.lowest_from)).is_some() {}
        if let Some(&last) = envelope.last() {
            next.lowest_from = next.undercuts_from(last);
            debug_assert!(last.lowest_from < next.lowest_from);
        }
        if usize::try_from(next.lowest_from).is_ok_and(|col| col < run.len()) {
            envelope.push(next);
        }
    }
}
