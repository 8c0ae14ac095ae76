//! The queue filling a distance field.

use alloc::vec::Vec;
use core::mem;

use super::Queue;
use super::mark::{Rank, UNREACHED, distance};
use super::visited::VisitedMap;
use crate::bitmap::passability::Passability;
use crate::grid::{Neighbourhood, Pos, Shape};

impl Queue<Rank> {
    /// With `whole`, it surveys the grid at once.
    pub(in crate::engine) fn begin_field(
        &mut self,
        shape: Shape,
        moves: &Neighbourhood,
        whole: Option<&dyn Passability>,
    ) {
        // The sheet becomes the answer, so it must not hold what a query that panicked left there.
        self.sheet = VisitedMap::default();
        match whole {
            Some(survey) => self.sheet.survey_all(shape, survey),
            None => self.sheet.begin(shape),
        }
        self.begin_rings(moves);
    }

    #[inline]
    pub(in crate::engine) fn has_taken(&self, pos: Pos) -> bool {
        distance(self.sheet.peek(pos)).is_some()
    }

    /// Takes the ring out of the field again.
    pub(in crate::engine) fn withdraw_ring(&mut self) {
        for &cell in &self.cells[self.head..self.tail] {
            self.sheet.marks[cell as usize] = UNREACHED;
        }
    }

    /// The rank of each bordered index. It uses up the search.
    pub(in crate::engine) fn take_ranks(&mut self) -> Vec<Rank> {
        mem::take(&mut self.sheet).marks
    }
}
