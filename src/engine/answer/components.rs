use alloc::vec;
use alloc::vec::Vec;
use core::fmt;
use core::iter::FusedIterator;
use core::ops::Range;

use crate::bitmap::runs::Pieces;
use crate::bitmap::runs::RunIndex;
use crate::grid::{Grid, Pos};

/// The open cells of a grid, grouped by which can reach which, from [`components`](crate::Search::components).
/// Or all its cells, grouped by which belong together, from [`Grid::regions`].
///
/// Labels count from 0, in the reading order of each component's first cell.
#[derive(Clone)]
pub struct Components {
    pub(crate) runs: RunIndex,
    /// The label of each run.
    pub(crate) labels: Vec<u32>,
    pub(crate) sizes: Vec<usize>,
}

impl Components {
    /// The label of the component that holds `pos`, or `None` for a wall or outside the grid.
    #[must_use]
    #[doc(alias = "label")]
    pub fn get(&self, pos: impl Into<Pos>) -> Option<usize> {
        self.runs.run_at(pos.into()).map(|run| self.labels[run] as usize)
    }

    /// The number of components.
    #[must_use]
    #[doc(alias = "len")]
    pub fn count(&self) -> usize {
        self.sizes.len()
    }

    /// The number of cells in each component, by label.
    #[must_use]
    pub fn sizes(&self) -> &[usize] {
        &self.sizes
    }

    /// Whether two cells are in the same component. A wall is joined to nothing, not even to itself.
    #[must_use]
    #[doc(alias("connected", "same"))]
    pub fn joined(&self, one: impl Into<Pos>, other: impl Into<Pos>) -> bool {
        self.get(one).is_some_and(|label| self.get(other) == Some(label))
    }

    /// Each open cell with its label, in reading order.
    pub fn iter(&self) -> ComponentsIter<'_> {
        ComponentsIter {
            pieces: self.runs.pieces(),
            labels: &self.labels,
            row: 0,
            cols: 0..0,
            label: 0,
            left: self.sizes.iter().sum(),
        }
    }

    /// The bounding box of each component, by label. It takes one pass over the runs of open cells.
    ///
    /// The box is in the grid's own rows and columns, so that of a component that lies across joined edges
    /// reaches from one to the other.
    ///
    /// ```
    /// use gridwave::{Grid, Search};
    ///
    /// let grid: Grid<char> = "x...\n..xx\n...x".parse()?;
    /// let boxes = Search::over(&grid, |_, &cell| cell == 'x').components()?.bounds();
    /// let island = boxes[1];
    /// assert_eq!((island.row_range(), island.col_range()), (1..3, 2..4));
    /// assert_eq!(grid.cropped(island.top_left(), island.rows(), island.cols())?, "xx\n.x".parse::<Grid<char>>()?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    #[doc(alias("bounding_boxes", "bbox", "extents"))]
    pub fn bounds(&self) -> Vec<Bounds> {
        let mut boxes: Vec<Bounds> = Vec::with_capacity(self.count());
        for piece in self.runs.pieces() {
            let label = self.labels[piece.run] as usize;
            if let Some(bounds) = boxes.get_mut(label) {
                bounds.top_left.col = bounds.top_left.col.min(piece.cols.start);
                bounds.end = Pos::new(piece.row + 1, bounds.end.col.max(piece.cols.end));
            } else {
                debug_assert_eq!(label, boxes.len(), "labels are in reading order");
                let top_left = Pos::new(piece.row, piece.cols.start);
                boxes.push(Bounds { top_left, end: Pos::new(piece.row + 1, piece.cols.end) });
            }
        }
        boxes
    }

    /// A grid of the size that was searched, with the label of each cell, and `None` for walls.
    ///
    /// ```
    /// use gridwave::{Grid, Search};
    ///
    /// let grid: Grid<char> = "..#.".parse()?;
    /// let caves = Search::over(&grid, |_, &cell| cell == '.').components()?;
    /// assert_eq!(caves.to_grid().as_slice(), [Some(0), Some(0), None, Some(1)]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    #[doc(alias("labels", "dense"))]
    #[expect(clippy::missing_panics_doc, reason = "it cannot")]
    pub fn to_grid(&self) -> Grid<Option<u32>> {
        let shape = self.runs.shape();
        let mut cells = vec![None; shape.len()];
        for piece in self.runs.pieces() {
            cells[piece.row * shape.cols..][piece.cols].fill(Some(self.labels[piece.run]));
        }
        Grid::from_vec(shape.rows, shape.cols, cells).expect("a grid of this shape was searched")
    }
}

impl<'a> IntoIterator for &'a Components {
    type Item = (Pos, usize);
    type IntoIter = ComponentsIter<'a>;

    fn into_iter(self) -> ComponentsIter<'a> {
        self.iter()
    }
}

/// Equal if the grids have the same size, and each cell has the same label.
impl PartialEq for Components {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        if self.runs == other.runs {
            self.labels == other.labels
        } else {
            // Other moves, or another rule, can cut the same components into other runs.
            self.runs.shape() == other.runs.shape() && self.iter().eq(other)
        }
    }
}

impl Eq for Components {}

impl fmt::Debug for Components {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Components").field("sizes", &self.sizes()).finish_non_exhaustive()
    }
}

/// The least rectangle that holds a component, from [`Components::bounds`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[doc(alias("BoundingBox", "Rect"))]
pub struct Bounds {
    top_left: Pos,
    /// One past the last row and the last column.
    end: Pos,
}

impl Bounds {
    /// Its first row and first column.
    #[must_use]
    pub fn top_left(self) -> Pos {
        self.top_left
    }

    /// The number of its rows.
    #[must_use]
    #[doc(alias = "height")]
    pub fn rows(self) -> usize {
        self.row_range().len()
    }

    /// The number of its columns.
    #[must_use]
    #[doc(alias = "width")]
    pub fn cols(self) -> usize {
        self.col_range().len()
    }

    /// The rows of the grid that it covers.
    #[must_use]
    pub fn row_range(self) -> Range<usize> {
        self.top_left.row..self.end.row
    }

    /// The columns of the grid that it covers.
    #[must_use]
    pub fn col_range(self) -> Range<usize> {
        self.top_left.col..self.end.col
    }
}

/// Each open cell with its label, in reading order, from [`Components::iter`].
#[derive(Clone)]
#[must_use = "iterators are lazy"]
pub struct ComponentsIter<'a> {
    pieces: Pieces<'a>,
    labels: &'a [u32],
    // What is left of the piece in hand.
    row: usize,
    cols: Range<usize>,
    label: usize,
    left: usize,
}

impl Iterator for ComponentsIter<'_> {
    type Item = (Pos, usize);

    #[inline]
    fn next(&mut self) -> Option<(Pos, usize)> {
        if self.cols.is_empty() {
            let piece = self.pieces.next()?;
            self.row = piece.row;
            self.cols = piece.cols;
            self.label = self.labels[piece.run] as usize;
        }
        self.left -= 1;
        Some((Pos::new(self.row, self.cols.next()?), self.label))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left, Some(self.left))
    }
}

impl ExactSizeIterator for ComponentsIter<'_> {}

impl FusedIterator for ComponentsIter<'_> {}

impl fmt::Debug for ComponentsIter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ComponentsIter").field("left", &self.left).finish_non_exhaustive()
    }
}
