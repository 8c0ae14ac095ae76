//! Connected components, by joining runs of open cells with a union-find.
//!
//! ```text
//!     open     . # # # . . # #      A run is numbered by the heads before it, so a cell
//!     heads    . 1 . . . . 1 .      finds its run by counting bits, and only runs need labels.
//! ```
//!
//! Where a step to the right is not a move, each open cell is a run of its own.

use alloc::vec;
use alloc::vec::Vec;

use crate::bitmap::bits;
use crate::bitmap::passability::Passability;
use crate::collections::union_find::join;
use crate::grid::{Neighbourhood, Pos, Shape, Wrap};

const WORD: usize = 64;

/// Up to 64 cells of one row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Span {
    open: u64,
    heads: u64,
    runs_before: u32,
}

impl Span {
    /// The run of the open cell whose bit is `cell`.
    #[inline]
    fn run(self, cell: u64) -> usize {
        (self.runs_before + (self.heads & (cell ^ (cell - 1))).count_ones()) as usize - 1
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::engine) struct Runs {
    pub(in crate::engine) shape: Shape,
    spans: Vec<Span>,
    /// A parent while runs are being joined, and then the component.
    labels: Vec<u32>,
    pub(in crate::engine) sizes: Vec<usize>,
}

impl Runs {
    /// `moves` is symmetric.
    pub(in crate::engine) fn label(survey: &dyn Passability, shape: Shape, moves: &Neighbourhood) -> Self {
        let moves = moves.for_reach();
        let mut runs = Self { shape, spans: Vec::new(), labels: Vec::new(), sizes: Vec::new() };
        if shape.len() > 0 {
            runs.find(survey, moves.offsets().contains(&(0, 1)));
            let eight = moves.moves_like(&Neighbourhood::EIGHT);
            if moves.wrap() == Wrap::Neither && (eight || moves.moves_like(&Neighbourhood::FOUR)) {
                runs.join_rows(eight);
            } else {
                runs.join_cells(&moves);
            }
            runs.number();
        }
        runs
    }

    pub(in crate::engine) fn component(&self, pos: Pos) -> Option<usize> {
        self.run(pos).map(|run| self.labels[run] as usize)
    }

    fn spans_per_row(&self) -> usize {
        self.shape.cols.div_ceil(WORD)
    }

    fn run(&self, pos: Pos) -> Option<usize> {
        self.shape.checked_index(pos)?;
        let (span, cell) =
            (self.spans[pos.row * self.spans_per_row() + pos.col / WORD], 1 << (pos.col % WORD));
        (span.open & cell != 0).then(|| span.run(cell))
    }

    fn find(&mut self, survey: &dyn Passability, joined_along_rows: bool) {
        let (Shape { rows, cols }, mut count) = (self.shape, 0);
        self.spans.reserve_exact(rows * self.spans_per_row());
        let mut bytes = vec![0; cols.next_multiple_of(WORD)];
        for row in 0..rows {
            survey.open_run(Pos::new(row, 0), 1, &mut bytes[..cols]);
            let mut carry = 0;
            for bytes in bytes.as_chunks::<WORD>().0 {
                let open = bits::pack_bits(bytes);
                let heads = if joined_along_rows { open & !(open << 1 | carry) } else { open };
                self.spans.push(Span { open, heads, runs_before: count });
                (count, carry) = (count + heads.count_ones(), open >> 63);
            }
        }
        self.labels = (0..count).collect();
    }

    /// Joins each run to those that it touches in the row above.
    fn join_rows(&mut self, diagonals: bool) {
        let width = self.spans_per_row();
        for (above, here) in self.spans.chunks_exact(width).zip(self.spans.chunks_exact(width).skip(1)) {
            let (mut above_carry, mut here_carry) = (0, 0);
            for (&above, &here) in above.iter().zip(here) {
                // Two runs first touch at the head of the one that begins further right.
                let (mut over, mut under) = (above.open, here.open);
                if diagonals {
                    // `run` gives the gap after a run to that run, so a run may reach one cell further.
                    (over, under) = (over | over << 1 | above_carry, under | under << 1 | here_carry);
                    (above_carry, here_carry) = (above.open >> 63, here.open >> 63);
                }
                for cell in bits::each((here.heads & over) | (above.heads & under)) {
                    join(&mut self.labels, above.run(cell), here.run(cell));
                }
            }
        }
    }

    fn join_cells(&mut self, moves: &Neighbourhood) {
        for pos in self.shape.positions() {
            let Some(run) = self.run(pos) else { continue };
            for &offset in moves.offsets().iter().filter(|&&offset| offset > (0, 0)) {
                if let Some(other) = self.shape.step(pos, offset, moves.wrap()).and_then(|to| self.run(to)) {
                    join(&mut self.labels, run, other);
                }
            }
        }
    }

    /// Turns parents into labels, in reading order, and counts the cells of each.
    fn number(&mut self) {
        let mut count = 0;
        for run in 0..self.labels.len() {
            // A parent is never a later run, so it has its label already.
            let parent = self.labels[run] as usize;
            self.labels[run] = count;
            self.labels[run] = self.labels[parent];
            count += u32::from(parent == run);
        }
        self.sizes = vec![0; count as usize];
        for span in &self.spans {
            // The cells of a span before its first head belong to a run from the span before.
            let pieces = span.heads | (span.open & 1);
            let tails = span.open & !((span.open & !span.heads) >> 1);
            let first = span.runs_before as usize - usize::from(pieces != span.heads);
            for ((head, tail), &label) in bits::each(pieces).zip(bits::each(tails)).zip(&self.labels[first..])
            {
                self.sizes[label as usize] += (tail.trailing_zeros() - head.trailing_zeros()) as usize + 1;
            }
        }
    }
}
