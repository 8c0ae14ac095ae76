//! A field of view, by symmetric shadowcasting (Albert Ford).
//!
//! Each quadrant is scanned in rows of growing depth. A sector of light is bounded by two slopes, and a wall takes
//! from it the slopes that cross the wall's middle, from side to side.
//!
//! ```text
//!     depth 3    . . .     . .       A wall is seen if any light falls on it. A clear cell is seen only if light
//!     depth 2      . . . # .         falls on its centre, which is what makes sight mutual.
//!     depth 1        . . .
//!                      @
//! ```
//!
//! Cells beyond the disc or the grid are not scanned: they could shade only cells that are beyond it too.

use alloc::vec::Vec;
use core::ops::Range;

use crate::grid::{Pos, Shape, narrow};

/// `across / depth`, in half cells, so `depth` is even. A grid's sides are below 2^31, so a product with one fits.
#[derive(Clone, Copy)]
struct Slope {
    across: i64,
    depth: i64,
}

impl Slope {
    /// Through the side of a cell that faces the lower columns.
    #[inline]
    fn before(col: i64, depth: i64) -> Self {
        Self { across: 2 * col - 1, depth: 2 * depth }
    }

    #[inline]
    fn mirrored(self) -> Self {
        Self { across: -self.across, ..self }
    }

    /// The first column at `depth` on which light falls, if it begins at this slope.
    #[inline]
    fn first_lit(self, depth: i64) -> i64 {
        (self.across * depth + self.depth / 2).div_euclid(self.depth)
    }

    /// Whether the centre of a cell is in shadow, if light begins at this slope.
    #[inline]
    fn misses_centre(self, col: i64, depth: i64) -> bool {
        col * self.depth < self.across * depth
    }
}

/// The light between two slopes.
#[derive(Clone, Copy)]
struct Sector {
    start: Slope,
    end: Slope,
}

/// A quarter of the view. Its rows may be the grid's rows, or its columns.
struct Quadrant {
    /// Where depth 0 is, on the axis along which depth grows, and where column 0 is, on the other.
    origin: Pos,
    is_transposed: bool,
    is_backward: bool,
    /// The last depth, and the first and last columns, that are inside the grid.
    max_depth: i64,
    min_col: i64,
    max_col: i64,
}

impl Quadrant {
    #[inline]
    fn new(shape: Shape, origin: Pos, is_transposed: bool, is_backward: bool) -> Self {
        let turned = |row, col| if is_transposed { Pos::new(col, row) } else { Pos::new(row, col) };
        let origin = turned(origin.row, origin.col);
        let last = turned(shape.rows - 1, shape.cols - 1);
        Self {
            origin,
            is_transposed,
            is_backward,
            max_depth: signed(if is_backward { origin.row } else { last.row - origin.row }),
            min_col: -signed(origin.col),
            max_col: signed(last.col - origin.col),
        }
    }

    #[inline]
    #[expect(clippy::cast_possible_truncation, reason = "the cell is inside the grid")]
    fn pos(&self, col: i64, depth: i64) -> Pos {
        debug_assert!(depth <= self.max_depth && (self.min_col..=self.max_col).contains(&col));
        let down = if self.is_backward { -depth } else { depth };
        let pos = self.origin.shifted((down as isize, col as isize));
        if self.is_transposed { Pos::new(pos.col, pos.row) } else { pos }
    }
}

/// Rectangles of rows and columns, which may overlap, that make up what is seen from `origin`.
pub(crate) fn shadowcast(
    shape: Shape,
    origin: Pos,
    radius: usize,
    is_clear: impl Fn(Pos) -> bool,
) -> Vec<[Range<usize>; 2]> {
    debug_assert!(shape.contains(origin));
    // No two cells are further apart than this, and its square fits.
    let radius = signed(radius.min(shape.rows + shape.cols));
    // Enough for a room, so that a small view does not spend its time on growing.
    let mut seen = Vec::with_capacity(64);
    seen.push(rectangle(origin, origin));
    let mut sectors = Vec::new();
    let mut deeper = Vec::new();
    for (is_transposed, is_backward) in [(false, false), (false, true), (true, false), (true, true)] {
        let quadrant = Quadrant::new(shape, origin, is_transposed, is_backward);
        let diagonal = Slope { across: 2, depth: 2 };
        sectors.clear();
        sectors.push(Sector { start: diagonal.mirrored(), end: diagonal });
        for depth in 1..=radius.min(quadrant.max_depth) {
            let room = radius * radius - depth * depth;
            // How far the row reaches to each side. Until it meets the disc, the diagonals bound it.
            let reach = if depth * depth <= room { depth } else { room.isqrt() };
            let row =
                Row { depth, min_col: quadrant.min_col.max(-reach), max_col: quadrant.max_col.min(reach) };
            for sector in sectors.drain(..) {
                let cols = row.scan(sector, |col| is_clear(quadrant.pos(col, depth)), &mut deeper);
                if !cols.is_empty() {
                    seen.push(rectangle(quadrant.pos(cols.start, depth), quadrant.pos(cols.end - 1, depth)));
                }
            }
            if deeper.is_empty() {
                break;
            }
            core::mem::swap(&mut sectors, &mut deeper);
        }
    }
    seen
}

/// The cells of a quadrant at one depth that are inside both the grid and the disc.
struct Row {
    depth: i64,
    min_col: i64,
    max_col: i64,
}

impl Row {
    /// The columns that are seen in `sector`. What is left of its light goes to `deeper`.
    #[inline]
    fn scan(&self, sector: Sector, is_clear: impl Fn(i64) -> bool, deeper: &mut Vec<Sector>) -> Range<i64> {
        let depth = self.depth;
        // The end of a sector is the start of its mirror image.
        let mirrored_end = sector.end.mirrored();
        let first = sector.start.first_lit(depth).max(self.min_col);
        let last = (-mirrored_end.first_lit(depth)).min(self.max_col);
        let mut seen = first..last + 1;
        let mut col = first;
        while col <= last {
            let gap_start = col;
            while col <= last && is_clear(col) {
                col += 1;
            }
            if col > gap_start {
                let mut gap =
                    Sector { start: Slope::before(gap_start, depth), end: Slope::before(col, depth) };
                // Only the outermost cells can be lit in part.
                if gap_start == first {
                    gap.start = sector.start;
                    seen.start += i64::from(sector.start.misses_centre(first, depth));
                }
                if col > last {
                    gap.end = sector.end;
                    seen.end -= i64::from(mirrored_end.misses_centre(-last, depth));
                }
                deeper.push(gap);
            }
            // Past the wall that ended the gap.
            col += 1;
        }
        seen
    }
}

#[inline]
fn rectangle(top_left: Pos, bottom_right: Pos) -> [Range<usize>; 2] {
    debug_assert!(top_left.row <= bottom_right.row && top_left.col <= bottom_right.col);
    [top_left.row..bottom_right.row + 1, top_left.col..bottom_right.col + 1]
}

#[inline]
fn signed(cells: usize) -> i64 {
    i64::from(narrow(cells))
}
