//! The open cells of a whole grid as rows of bits, inside a border of walls.
//!
//! Rows and bits count as in `PaddedLayout`: the cell `(row, col)` is bit `col + 1` of row `row + 1`.

use alloc::vec::Vec;
use core::ops::Range;

use super::bits::{self, SIDE, WORD};
use super::passability::Passability;
use crate::budget::{Budget, Refused};
use crate::grid::{Pos, Shape};

#[derive(Clone, Default)]
pub(crate) struct BitRows {
    shape: Shape,
    /// The words of a row.
    width: usize,
    words: Vec<u64>,
}

impl BitRows {
    /// Makes every cell of a grid, which has some, a wall.
    pub(crate) fn begin(&mut self, shape: Shape, budget: &mut Budget) -> Result<(), Refused> {
        debug_assert!(shape.len() > 0);
        self.shape = shape;
        self.width = (shape.cols + 2).div_ceil(WORD);
        // With a word to spare, so that two can be read from any place.
        let len = (shape.rows + 2) * self.width + 1;
        self.words.clear();
        budget.reserve(&mut self.words, len)?;
        self.words.resize(len, 0);
        Ok(())
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.words[..])
    }

    #[inline]
    pub(crate) fn width(&self) -> usize {
        self.width
    }

    #[inline]
    pub(crate) fn row(&self, padded_row: usize) -> &[u64] {
        &self.words[padded_row * self.width..][..self.width]
    }

    #[inline]
    pub(crate) fn row_mut(&mut self, padded_row: usize) -> &mut [u64] {
        &mut self.words[padded_row * self.width..][..self.width]
    }

    /// A row, and the one below or above it.
    #[inline]
    pub(crate) fn pair_mut(&mut self, padded_row: usize, is_downward: bool) -> [&mut [u64]; 2] {
        pair(&mut self.words, self.width, padded_row, is_downward)
    }

    /// Reads a grid, which has some cells. `read_row` writes 1 for each open cell of a row and 0 for each wall,
    /// or gives `false` to give up, which this then returns.
    pub(crate) fn load(
        &mut self,
        shape: Shape,
        read_row: &dyn Fn(Pos, &mut [u8]) -> bool,
        budget: &mut Budget,
    ) -> Result<bool, Refused> {
        self.begin(shape, budget)?;
        let mut bytes = budget.zeroed(self.width * WORD)?;
        for row in 0..shape.rows {
            if !read_row(Pos::new(row, 0), &mut bytes[..shape.cols]) {
                return Ok(false);
            }
            // The bits make room for the border, not the bytes, so that no load straddles two fresh stores.
            let mut carry = 0;
            for (word, bytes) in self.row_mut(row + 1).iter_mut().zip(bytes.as_chunks().0) {
                let open = bits::pack_bits(bytes);
                *word = open << 1 | carry;
                carry = open >> (WORD - 1);
            }
        }
        Ok(true)
    }

    pub(crate) fn load_from(
        &mut self,
        map: &dyn Passability,
        shape: Shape,
        budget: &mut Budget,
    ) -> Result<(), Refused> {
        let read_row = |first: Pos, bytes: &mut [u8]| {
            map.open_run(first, 1, bytes);
            true
        };
        self.load(shape, &read_row, budget).map(drop)
    }

    pub(crate) fn shape(&self) -> Shape {
        self.shape
    }

    pub(crate) fn set(&mut self, pos: Pos, is_open: bool) {
        let bit = pos.col + 1;
        let word = &mut self.row_mut(pos.row + 1)[bit / WORD];
        *word = *word & !(1 << (bit % WORD)) | u64::from(is_open) << (bit % WORD);
    }

    /// Estimates from some of the rows.
    pub(crate) fn sample(&self) -> Sample {
        // An odd step, since mazes alternate between two kinds of row.
        let step = (self.shape.rows / 8).min(7) | 1;
        let mut sample = Sample { open_cells: 0, overlaps: 0 };
        for row in (1..=self.shape.rows).step_by(step) {
            let mut carry = 0;
            for (&word, &below) in self.row(row).iter().zip(self.row(row + 1)) {
                let both = word & below;
                sample.open_cells += step * word.count_ones() as usize;
                sample.overlaps += step * (both & !(both << 1 | carry)).count_ones() as usize;
                carry = both >> (WORD - 1);
            }
        }
        sample
    }
}

pub(crate) struct Sample {
    pub(crate) open_cells: usize,
    /// The stretches along which a row and the next are both open.
    pub(crate) overlaps: usize,
}

/// A row of `items`, and the one below or above it.
#[inline]
pub(crate) fn pair<T>(items: &mut [T], width: usize, row: usize, is_downward: bool) -> [&mut [T]; 2] {
    let first = (row - usize::from(!is_downward)) * width;
    let (upper, lower) = items[first..].split_at_mut(width);
    let lower = &mut lower[..width];
    if is_downward { [upper, lower] } else { [lower, upper] }
}

/// Sets the same bits, at least one, in each of some rows of words.
#[inline(always)]
#[expect(clippy::inline_always, reason = "it runs for every run of a sweep")]
pub(crate) fn insert_run<const N: usize>(mut rows: [&mut [u64]; N], run: Range<usize>) {
    debug_assert!(!run.is_empty());
    let mut set = |number: usize, mask: u64| {
        for row in &mut rows {
            row[number] |= mask;
        }
    };
    let last = run.end - 1;
    let mut number = run.start / WORD;
    let mut mask = !0 << (run.start % WORD);
    while number < last / WORD {
        set(number, mask);
        number += 1;
        mask = !0;
    }
    set(number, mask & !0 >> (WORD - 1 - last % WORD));
}

/// Calls `visit` with each run of set bits in a row of words, whose last bit is clear.
#[inline(always)]
#[expect(clippy::inline_always, reason = "what `visit` works on then stays in registers")]
pub(crate) fn for_each_run(words: impl Iterator<Item = u64>, mut visit: impl FnMut(Range<usize>)) {
    let mut carry = 0;
    // The first bit of the newest run.
    let mut start = 0;
    for (number, word) in words.enumerate() {
        let after_set = word << 1 | carry;
        carry = word >> (WORD - 1);
        if word == after_set {
            continue;
        }
        let starts = word & !after_set;
        let newest = |starts: u64, start: usize| {
            starts.checked_ilog2().map_or(start, |bit| number * WORD + bit as usize)
        };
        for end in bits::each(after_set & !word) {
            visit(newest(starts & (end - 1), start)..number * WORD + end.trailing_zeros() as usize);
        }
        start = newest(starts, start);
    }
    debug_assert_eq!(carry, 0);
}

impl Passability for BitRows {
    #[inline]
    fn is_open(&self, pos: Pos) -> bool {
        let bit = pos.col + 1;
        self.words[(pos.row + 1) * self.width + bit / WORD] >> (bit % WORD) & 1 == 1
    }

    fn open_block(&self, origin: Pos) -> u64 {
        if !self.shape.contains(origin) {
            return 0;
        }
        let bit = origin.col + 1;
        let mut word = (origin.row + 1) * self.width + bit / WORD;
        let mut block = 0;
        for row in 0..SIDE.min(self.shape.rows - origin.row) {
            let pair = u128::from(self.words[word + 1]) << WORD | u128::from(self.words[word]);
            block |= u64::from((pair >> (bit % WORD)).to_le_bytes()[0]) << (row * SIDE);
            word += self.width;
        }
        block & bits::top_left(SIDE, self.shape.cols - origin.col)
    }

    fn open_run(&self, first: Pos, if_open: u8, bytes: &mut [u8]) {
        for (col, byte) in (first.col..).zip(bytes) {
            *byte = if self.is_open(Pos::new(first.row, col)) { if_open } else { 0 };
        }
    }
}
