//! An estimate from landmarks (Goldberg and Harrelson): whole fields, each spread from one cell. By the triangle
//! inequality, no way between two cells costs less than their values differ.
//!
//! A step is priced by the cheaper of its two cells, so that one field limits both directions.
//!
//! Invariant: in each field, the ends of a step differ by no more than it costs. They need not be exact. So a new
//! wall or a dearer cell needs no repair, and a cheaper one needs only its gains spread.

use alloc::vec::Vec;

use crate::engine::ground::ranks::{Rank, Ranks};

#[derive(Clone, Default)]
pub(crate) struct Landmarks {
    pub(crate) count: usize,
    /// For each index of the padded layout, its rank in each field. A wall's mean nothing.
    pub(crate) ranks: Vec<Rank>,
}

impl Landmarks {
    /// Differences of values up to this fit an `i32`.
    pub(crate) const MOST_VALUE: u64 = 1 << 30;

    /// Gives a cell that has just opened no value, until its neighbours' gains are spread.
    pub(crate) fn forget(&mut self, cell: usize) {
        self.ranks[cell * self.count..][..self.count].fill(Ranks::UNREACHED);
    }

    /// The estimate between two open cells, by their padded indices.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "it runs for every node")]
    pub(crate) fn between(&self, one: usize, other: usize) -> u64 {
        let gap = |(one, other): (&Rank, &Rank)| one.wrapping_sub(*other).cast_signed().wrapping_abs();
        let widest = if self.count == 8 {
            // The usual number, for which the loop is unrolled.
            let cells = self.ranks.as_chunks::<8>().0;
            cells[one].iter().zip(&cells[other]).map(gap).fold(0, i32::max)
        } else {
            let of = |cell: usize| &self.ranks[cell * self.count..][..self.count];
            of(one).iter().zip(of(other)).map(gap).fold(0, i32::max)
        };
        widest.unsigned_abs().into()
    }
}
