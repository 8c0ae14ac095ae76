//! The cells at which a jump must stop, since the ground round them is not even or a link ends there.

use alloc::vec::Vec;

use crate::bitmap::bits::WORD;
use crate::budget::{Budget, Refused};
use crate::grid::{Pos, Shape};

#[derive(Clone)]
pub(crate) struct Stops {
    shape: Shape,
    /// A bit for each cell, row after row, and again column after column.
    by_rows: Vec<u64>,
    by_cols: Vec<u64>,
    count: usize,
}

impl Stops {
    pub(crate) fn none(shape: Shape, budget: &mut Budget) -> Result<Self, Refused> {
        let words = shape.len().div_ceil(WORD);
        Ok(Self { shape, by_rows: budget.zeroed(words)?, by_cols: budget.zeroed(words)?, count: 0 })
    }

    pub(crate) fn bytes(&self) -> usize {
        2 * size_of_val(&self.by_rows[..])
    }

    pub(crate) fn count(&self) -> usize {
        self.count
    }

    #[inline]
    fn index_by_cols(&self, pos: Pos) -> usize {
        pos.col * self.shape.rows + pos.row
    }

    #[inline]
    pub(crate) fn contains(&self, pos: Pos) -> bool {
        let index = self.shape.index(pos);
        self.by_rows[index / WORD] >> (index % WORD) & 1 == 1
    }

    #[inline]
    pub(crate) fn set(&mut self, pos: Pos, is_stop: bool) {
        if self.contains(pos) != is_stop {
            let by_rows = self.shape.index(pos);
            let by_cols = self.index_by_cols(pos);
            self.by_rows[by_rows / WORD] ^= 1 << (by_rows % WORD);
            self.by_cols[by_cols / WORD] ^= 1 << (by_cols % WORD);
            self.count = if is_stop { self.count + 1 } else { self.count - 1 };
        }
    }

    /// The steps to the first stop along a row or a column, if that is within `most`, which stay inside the grid.
    #[inline]
    pub(crate) fn first_along(&self, from: Pos, (down, right): (isize, isize), most: usize) -> Option<usize> {
        let (words, origin) = match down {
            0 => (&self.by_rows, self.shape.index(from)),
            _ => (&self.by_cols, self.index_by_cols(from)),
        };
        let mut steps = 1;
        while steps <= most {
            let index = origin.wrapping_add_signed((down + right) * steps.cast_signed());
            let bit = index % WORD;
            let (clear, left) = if down + right > 0 {
                ((words[index / WORD] >> bit).trailing_zeros(), WORD - bit)
            } else {
                ((words[index / WORD] << (WORD - 1 - bit)).leading_zeros(), bit + 1)
            };
            if clear < u64::BITS {
                return Some(steps + clear as usize).filter(|&steps| steps <= most);
            }
            steps += left;
        }
        None
    }
}
