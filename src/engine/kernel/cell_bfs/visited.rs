//! The queue kernel's mark for each cell, inside a border of walls.
//!
//! The policy is asked about a chunk of marks when the search first comes near it. A chunk that is not
//! surveyed holds leftovers, so nothing is ever cleared but the chunks' own flags.

use alloc::vec;
use alloc::vec::Vec;

use super::mark::{Mark, Rank, widen};
use crate::bitmap::passability::Passability;
use crate::grid::{Pos, Shape, narrow};

const CHUNK: usize = 64;
const SURVEYED: u8 = 1;
/// Surveyed, and so is every chunk that one of its cells touches.
const SURROUNDED: u8 = 2;

/// Numbers the cells of a grid row by row, inside a border one cell wide.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(in crate::engine) struct PaddedLayout(pub(in crate::engine) Shape);

impl PaddedLayout {
    #[inline]
    pub(super) fn stride(self) -> usize {
        self.0.cols + 2
    }

    pub(in crate::engine) fn len(self) -> usize {
        // A grid with no cells may still have a billion columns.
        if self.0.len() == 0 { 0 } else { (self.0.rows + 2) * self.stride() }
    }

    #[inline]
    pub(in crate::engine) fn index(self, pos: Pos) -> usize {
        (pos.row + 1) * self.stride() + pos.col + 1
    }

    #[inline]
    pub(in crate::engine) fn pos(self, index: u32) -> Pos {
        let stride = narrow(self.stride());
        Pos::new((index / stride - 1) as usize, (index % stride - 1) as usize)
    }
}

#[derive(Default)]
pub(super) struct VisitedMap<M> {
    pub(super) layout: PaddedLayout,
    pub(super) marks: Vec<M>,
    chunks: Vec<u8>,
    touched: Vec<u32>,
    all_surveyed: bool,
}

impl VisitedMap<Rank> {
    /// Fills a new sheet. For a query that pays for the whole grid anyway, rows are cheaper than chunks.
    pub(super) fn survey_all(&mut self, shape: Shape, survey: &dyn Passability) {
        let layout = PaddedLayout(shape);
        (self.layout, self.marks, self.all_surveyed) = (layout, Vec::with_capacity(layout.len()), true);
        if shape.len() > 0 {
            let mut open = vec![0; layout.stride()];
            self.marks.resize(layout.stride(), 0);
            for row in 0..shape.rows {
                survey.open_run(Pos::new(row, 0), !0, &mut open[1..=shape.cols]);
                self.marks.extend(open.iter().copied().map(widen));
            }
            self.marks.resize(layout.len(), 0);
        }
    }
}

impl<M: Mark> VisitedMap<M> {
    pub(super) fn begin(&mut self, shape: Shape) {
        let layout = PaddedLayout(shape);
        if self.marks.len() < layout.len() {
            *self = Self::default();
            self.marks = vec![M::default(); layout.len()];
            self.chunks = vec![0; layout.len().div_ceil(CHUNK)];
        }
        for chunk in self.touched.drain(..) {
            self.chunks[chunk as usize] = 0;
        }
        self.layout = layout;
    }

    /// The mark of a cell, surveyed if need be.
    #[inline]
    pub(super) fn surveyed(&mut self, survey: &dyn Passability, index: usize) -> &mut M {
        if !self.all_surveyed && self.chunks[index / CHUNK] == 0 {
            self.survey_chunk(survey, index / CHUNK);
        }
        &mut self.marks[index]
    }

    /// The mark of a cell, or a wall's if it has not been surveyed.
    pub(super) fn peek(&self, pos: Pos) -> M {
        let index = self.layout.index(pos);
        if self.all_surveyed || self.chunks[index / CHUNK] != 0 { self.marks[index] } else { M::default() }
    }

    /// Surveys the eight neighbours of each of `cells`.
    #[inline]
    pub(super) fn surround(&mut self, survey: &dyn Passability, cells: &[u32]) {
        if self.all_surveyed {
            return;
        }
        let mut chunks = cells.iter().map(|&cell| cell as usize / CHUNK);
        while let Some(chunk) = chunks.find(|&chunk| self.chunks[chunk] != SURROUNDED) {
            self.surround_chunk(survey, chunk);
        }
    }

    #[inline(never)]
    fn surround_chunk(&mut self, survey: &dyn Passability, chunk: usize) {
        let (first, stride, last) = (chunk * CHUNK, self.layout.stride(), self.layout.len() - 1);
        for row_start in [first, first + stride, first.saturating_add(2 * stride)] {
            let from = row_start.saturating_sub(stride + 1);
            let to = (row_start.saturating_add(CHUNK)).saturating_sub(stride).min(last);
            for near in from / CHUNK..=to / CHUNK {
                if self.chunks[near] == 0 {
                    self.survey_chunk(survey, near);
                }
            }
        }
        self.chunks[chunk] = SURROUNDED;
    }

    #[inline(never)]
    fn survey_chunk(&mut self, survey: &dyn Passability, chunk: usize) {
        self.survey_span(survey, chunk * CHUNK, (chunk * CHUNK).saturating_add(CHUNK).min(self.layout.len()));
        self.touched.push(narrow(chunk));
        self.chunks[chunk] = SURVEYED;
    }

    fn survey_span(&mut self, survey: &dyn Passability, mut from: usize, to: usize) {
        let (Shape { rows, cols }, stride) = (self.layout.0, self.layout.stride());
        let (mut row, mut col) = (from / stride, from % stride);
        while from < to {
            let marks = &mut self.marks[from..to.min(from + stride - col)];
            from += marks.len();
            let (left, right) = (usize::from(col == 0), marks.len().min(cols + 1 - col));
            if row == 0 || row > rows || left >= right {
                marks.fill(M::default());
            } else {
                // The ends are border unless the run overwrites them.
                marks[0] = M::default();
                marks[marks.len() - 1] = M::default();
                M::survey(survey, Pos::new(row - 1, col + left - 1), &mut marks[left..right]);
            }
            (row, col) = (row + 1, 0);
        }
    }
}
