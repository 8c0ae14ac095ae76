//! The least cost so far of each cell and state.
//!
//! A mark is the complement of a cost, so that zeroed memory is unseen and a greater mark is a better one.
#![expect(clippy::inline_always, reason = "these run for every move, and mostly return at once")]

use core::mem;

use super::marks::{Mark, Marks, Place, SparseMap};
use crate::budget::{Budget, Refused};

const UNSEEN: Mark = 0;
/// Met only by moves that cost more than the limit.
const OVER_LIMIT: Mark = 1;
/// Reached, for a cost that is kept in `huge`.
const HUGE: Mark = 2;

#[derive(Default)]
pub(super) struct CostTable {
    pub(super) marks: Marks,
    huge: SparseMap<u64>,
}

impl CostTable {
    pub(super) const MOST_IN_A_MARK: u64 = !(HUGE + 1) as u64;

    /// Forgets the last search, and fits the table to a grid.
    pub(super) fn begin(&mut self, cells: usize, budget: &Budget) {
        self.marks.begin(cells, budget);
        self.huge.clear();
    }

    /// Whether a way to `place` is known for `cost` or less. It may miss that. The cost fits a mark.
    #[inline(always)]
    pub(super) fn rules_out(&self, place: Place, cost: u64) -> bool {
        debug_assert!(cost <= Self::MOST_IN_A_MARK);
        self.marks.paged(place).is_some_and(|mark| u64::from(!mark) <= cost)
    }

    /// Records a cost, unless one as low is known.
    #[inline(always)]
    pub(super) fn improve(&mut self, place: Place, cost: u64, budget: &mut Budget) -> Result<bool, Refused> {
        let mark = self.marks.get_mut(place, budget)?;
        match Mark::try_from(cost).map(|cost| !cost) {
            Ok(offer) if offer > HUGE => Ok(mem::replace(mark, offer.max(*mark)) < offer),
            _ => self.improve_huge(place, cost, budget),
        }
    }

    #[cold]
    fn improve_huge(&mut self, place: Place, cost: u64, budget: &mut Budget) -> Result<bool, Refused> {
        let mark = self.marks.get_mut(place, budget)?;
        if *mark > HUGE {
            return Ok(false);
        }
        let is_new = mem::replace(mark, HUGE) != HUGE;
        let known = self.huge.entry(place, budget)?;
        let is_better = is_new || cost < *known;
        if is_better {
            *known = cost;
        }
        Ok(is_better)
    }

    /// Notes a move that costs more than the limit, and tells whether it is the first to lead there.
    pub(super) fn note_over_limit(&mut self, place: Place, budget: &mut Budget) -> Result<bool, Refused> {
        let mark = self.marks.get_mut(place, budget)?;
        Ok(mem::replace(mark, OVER_LIMIT.max(*mark)) == UNSEEN)
    }

    #[inline(always)]
    pub(super) fn least(&self, place: Place) -> Option<u64> {
        let mark = self.marks.get(place);
        if mark > HUGE { Some(u64::from(!mark)) } else { self.huge_cost(place) }
    }

    #[cold]
    fn huge_cost(&self, place: Place) -> Option<u64> {
        self.huge.get(place).copied()
    }
}
