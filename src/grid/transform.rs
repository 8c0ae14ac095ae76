use super::{Grid, GridError, Pos, Shape};

impl<T, S: AsRef<[T]>> Grid<T, S> {
    /// A grid of the same size, with `convert` applied to each cell in reading order.
    #[must_use]
    pub fn map<U>(&self, convert: impl FnMut(&T) -> U) -> Grid<U> {
        Grid::assemble(self.shape(), self.as_slice().iter().map(convert).collect())
    }
}

impl<T: Clone, S: AsRef<[T]>> Grid<T, S> {
    /// A copy inside a border of `fill`, `width` cells wide. Each position moves by `(width, width)`.
    ///
    /// ```
    /// let grid: gridwave::Grid<char> = "ab".parse()?;
    /// let padded = grid.padded(1, '#');
    /// assert_eq!(padded.to_string(), "####\n#ab#\n####");
    /// assert_eq!(padded.cropped((1, 1), grid.rows(), grid.cols())?, grid);
    /// # Ok::<(), gridwave::GridError>(())
    /// ```
    ///
    /// # Panics
    /// Where [`try_padded`](Self::try_padded) returns an error.
    #[must_use]
    #[track_caller]
    pub fn padded(&self, width: usize, fill: T) -> Grid<T> {
        match self.try_padded(width, fill) {
            Ok(grid) => grid,
            Err(error) => panic!("cannot pad by {width}: {error}"),
        }
    }

    /// [`padded`](Self::padded), for a width that may be unreasonable.
    ///
    /// # Errors
    /// If the new grid is too large, or the allocator refuses it.
    pub fn try_padded(&self, width: usize, fill: T) -> Result<Grid<T>, GridError> {
        let grown = |size: usize| size.saturating_add(width.saturating_mul(2));
        let mut padded = Grid::filled(grown(self.rows()), grown(self.cols()), fill)?;
        for (row, cells) in self.as_slice().chunks(self.cols().max(1)).enumerate() {
            let first = padded.shape().index(Pos::new(row + width, width));
            padded.as_mut_slice()[first..][..cells.len()].clone_from_slice(cells);
        }
        Ok(padded)
    }

    /// A copy of the window of `rows` by `cols` cells that begins at `top_left`.
    ///
    /// # Errors
    /// If the window reaches outside the grid.
    #[doc(alias("crop", "subgrid"))]
    pub fn cropped(&self, top_left: impl Into<Pos>, rows: usize, cols: usize) -> Result<Grid<T>, GridError> {
        let top_left = top_left.into();
        if top_left.row.saturating_add(rows) > self.rows() || top_left.col.saturating_add(cols) > self.cols()
        {
            return Err(GridError::WindowOutside { top_left, rows, cols });
        }
        Ok(self.gather(Shape { rows, cols }, |row, col| (top_left.row + row, top_left.col + col)))
    }

    /// A copy whose rows are this grid's columns.
    #[must_use]
    #[doc(alias = "transpose")]
    pub fn transposed(&self) -> Grid<T> {
        self.gather(self.turned_shape(), |row, col| (col, row))
    }

    /// A mirror image, with left and right swapped.
    #[must_use]
    #[doc(alias = "flip_horizontal")]
    pub fn flipped_left_right(&self) -> Grid<T> {
        self.gather(self.shape(), |row, col| (row, self.cols() - 1 - col))
    }

    /// A mirror image, with top and bottom swapped.
    #[must_use]
    #[doc(alias = "flip_vertical")]
    pub fn flipped_top_bottom(&self) -> Grid<T> {
        self.gather(self.shape(), |row, col| (self.rows() - 1 - row, col))
    }

    /// A copy turned a quarter clockwise.
    #[must_use]
    #[doc(alias = "rotate_right")]
    pub fn rotated_clockwise(&self) -> Grid<T> {
        self.gather(self.turned_shape(), |row, col| (self.rows() - 1 - col, row))
    }

    /// A copy turned a quarter anticlockwise.
    #[must_use]
    #[doc(alias("rotate_left", "rotated_counterclockwise"))]
    pub fn rotated_anticlockwise(&self) -> Grid<T> {
        self.gather(self.turned_shape(), |row, col| (col, self.cols() - 1 - row))
    }

    /// A copy turned upside down.
    #[must_use]
    #[doc(alias = "rotate_180")]
    pub fn rotated_half(&self) -> Grid<T> {
        self.gather(self.shape(), |row, col| (self.rows() - 1 - row, self.cols() - 1 - col))
    }

    fn turned_shape(&self) -> Shape {
        Shape { rows: self.cols(), cols: self.rows() }
    }

    fn gather(&self, shape: Shape, source: impl Fn(usize, usize) -> (usize, usize)) -> Grid<T> {
        Grid::assemble(shape, shape.positions().map(|pos| self[source(pos.row, pos.col)].clone()).collect())
    }
}
