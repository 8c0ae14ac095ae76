use core::ops::Range;

use super::{GridError, Pos, Wrap};

/// The dimensions of a grid, known to fit a `u32` index even with a border one cell wide.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Shape {
    pub(crate) rows: usize,
    pub(crate) cols: usize,
}

/// An index or a count of the cells of a [`Shape`], which always fits.
#[inline]
#[expect(clippy::cast_possible_truncation, reason = "`Shape::new` has refused anything larger")]
pub(crate) const fn narrow(index: usize) -> u32 {
    debug_assert!(index <= u32::MAX as usize);
    index as u32
}

impl Shape {
    pub(crate) fn new(rows: usize, cols: usize) -> Result<Self, GridError> {
        let bordered = rows.saturating_add(2).checked_mul(cols.saturating_add(2));
        match bordered.map(u32::try_from) {
            Some(Ok(_)) => Ok(Self { rows, cols }),
            _ => Err(GridError::TooLarge { rows, cols }),
        }
    }

    #[inline]
    pub(crate) fn len(self) -> usize {
        self.rows * self.cols
    }

    #[inline]
    pub(crate) fn contains(self, pos: Pos) -> bool {
        pos.row < self.rows && pos.col < self.cols
    }

    /// The row-major index of a position inside the grid.
    #[inline]
    pub(crate) fn index(self, pos: Pos) -> usize {
        pos.row * self.cols + pos.col
    }

    #[inline]
    pub(crate) fn checked_index(self, pos: Pos) -> Option<usize> {
        self.contains(pos).then(|| self.index(pos))
    }

    #[inline]
    pub(crate) fn pos(self, index: usize) -> Pos {
        // 32-bit division is the faster one on many processors.
        let index = narrow(index);
        let cols = narrow(self.cols);
        Pos::new((index / cols) as usize, (index % cols) as usize)
    }

    /// The position after `pos` in reading order.
    #[inline]
    pub(crate) fn after(self, pos: Pos) -> Pos {
        if pos.col + 1 == self.cols { Pos::new(pos.row + 1, 0) } else { Pos::new(pos.row, pos.col + 1) }
    }

    pub(crate) fn positions(self) -> impl ExactSizeIterator<Item = Pos> + Clone {
        let mut next = Pos::default();
        (0..self.len()).map(move |_| {
            let pos = next;
            next = self.after(pos);
            pos
        })
    }

    /// The positions that are not in a window of rows and columns, in reading order.
    pub(crate) fn outside_of(self, [rows, cols]: [Range<usize>; 2]) -> impl Iterator<Item = Pos> {
        (0..if self.cols == 0 { 0 } else { self.rows }).flat_map(move |row| {
            let gap = if rows.contains(&row) { cols.clone() } else { 0..0 };
            (0..gap.start).chain(gap.end..self.cols).map(move |col| Pos { row, col })
        })
    }

    /// Where a move from `pos`, which is inside the grid, lands.
    #[inline]
    pub(crate) fn step(self, pos: Pos, (down, right): (isize, isize), wrap: Wrap) -> Option<Pos> {
        let row = shift(pos.row, down, self.rows, wrap.joins_top_to_bottom())?;
        let col = shift(pos.col, right, self.cols, wrap.joins_left_to_right())?;
        Some(Pos { row, col })
    }

    /// `step`, out of line, to keep small the loop of a caller that seldom needs it.
    #[inline(never)]
    pub(crate) fn step_across_edge(self, pos: Pos, offset: (isize, isize), wrap: Wrap) -> Option<Pos> {
        self.step(pos, offset, wrap)
    }
}

#[inline]
fn shift(at: usize, by: isize, size: usize, wraps: bool) -> Option<usize> {
    debug_assert!(!wraps || at < size, "only a cell inside the grid can cross a joined edge");
    // Sizes are below 2^31, so a sum that overflows never lands inside.
    let plain = at.wrapping_add_signed(by);
    if plain < size {
        Some(plain)
    } else if wraps {
        Some((at + by.rem_euclid(size.cast_signed()).cast_unsigned()) % size)
    } else {
        None
    }
}
