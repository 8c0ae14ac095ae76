//! The least cost so far of each cell and state, in a mark of four bytes. Memory follows what is touched.
//!
//! The first states each get a directory of pages. A later state holds the mark of its first cell itself, since
//! it may never meet a second, and gets small hashed pages for the others.
#![expect(clippy::inline_always, reason = "these run for every move, and mostly return at once")]

use alloc::vec::Vec;
use core::mem;

use crate::budget::{Budget, Refused};
use crate::collections::interner::Interner;
use crate::grid::narrow;

const PAGE: usize = 64;
const SMALL_PAGE: usize = 4;
/// The entries that the directories may have together, unless one needs more.
const MOST_ENTRIES: usize = 1 << 20;
/// A page for each of more states would be mostly waste, where every node has a state of its own.
const MOST_PAGED_STATES: usize = 1024;

/// The complement of a cost, so that zeroed memory is unseen and a greater mark is a better one.
type Mark = u32;

const UNSEEN: Mark = 0;
/// Met only by moves that cost more than the limit.
const OVER_LIMIT: Mark = 1;
/// Reached, for a cost that is kept in `huge`.
const HUGE: Mark = 2;

/// A cell, by its index in the grid, and the number of a state.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Place {
    pub(crate) cell: u32,
    pub(crate) state: u32,
}

#[derive(Default)]
pub(super) struct CostTable {
    /// The entries of one state's directory.
    pages_per_state: usize,
    paged_states: usize,
    /// For each state in turn, one more than the number of each of its pages, or 0.
    directory: Vec<u32>,
    /// The entry that each page has there.
    entries: Vec<u32>,
    pages: Vec<[Mark; PAGE]>,
    /// For each later state.
    first_cells: Vec<FirstCell>,
    small_pages: SparseMap<[Mark; SMALL_PAGE]>,
    huge: SparseMap<u64>,
}

#[derive(Clone, Copy)]
struct FirstCell {
    cell: u32,
    mark: Mark,
}

/// A value for some places.
#[derive(Default)]
struct SparseMap<V> {
    numbers: Interner<u64>,
    values: Vec<V>,
}

impl<V: Default> SparseMap<V> {
    fn key(place: Place) -> u64 {
        u64::from(place.cell) << 32 | u64::from(place.state)
    }

    fn get(&self, place: Place) -> Option<&V> {
        self.numbers.get(&Self::key(place)).map(|number| &self.values[number as usize])
    }

    fn entry(&mut self, place: Place, budget: &mut Budget) -> Result<&mut V, Refused> {
        budget.reserve(&mut self.values, 1)?;
        let number = self.numbers.intern(Self::key(place), budget)? as usize;
        if number == self.values.len() {
            self.values.push(V::default());
        }
        Ok(&mut self.values[number])
    }

    fn clear(&mut self) {
        self.numbers.clear();
        self.values.clear();
    }
}

impl CostTable {
    pub(super) const MOST_IN_A_MARK: u64 = !(HUGE + 1) as u64;

    /// Forgets the last search, in time with what that touched, and fits the table to a grid.
    pub(super) fn begin(&mut self, cells: usize, budget: &Budget) {
        self.entries.drain(..).for_each(|entry| self.directory[entry as usize] = 0);
        self.pages.clear();
        self.first_cells.clear();
        self.small_pages.clear();
        self.huge.clear();
        self.pages_per_state = cells.div_ceil(PAGE).max(1);
        // A state's directory and first page may be mostly empty, so they get a small part of a limit on memory.
        let bytes_per_state = self.pages_per_state * size_of::<u32>() + size_of::<[Mark; PAGE]>();
        let affordable = budget.limits.bytes / 16 / bytes_per_state;
        self.paged_states = (MOST_ENTRIES / self.pages_per_state).clamp(1, MOST_PAGED_STATES).min(affordable);
    }

    /// The mark of a place, if it is on a page that exists.
    #[inline(always)]
    fn paged(&self, Place { cell, state }: Place) -> Option<(usize, usize)> {
        // The directory has only zeroes after the paged states.
        let entry =
            (state as usize).saturating_mul(self.pages_per_state).saturating_add(cell as usize / PAGE);
        let page = (*self.directory.get(entry)? as usize).wrapping_sub(1);
        (page < self.pages.len()).then_some((page, cell as usize % PAGE))
    }

    /// Whether a way to `place` is known for `cost` or less. It may miss that. The cost fits a mark.
    #[inline(always)]
    pub(super) fn rules_out(&self, place: Place, cost: u64) -> bool {
        debug_assert!(cost <= Self::MOST_IN_A_MARK);
        self.paged(place).is_some_and(|(page, slot)| u64::from(!self.pages[page][slot]) <= cost)
    }

    /// Records a cost, unless one as low is known.
    #[inline(always)]
    pub(super) fn improve(&mut self, place: Place, cost: u64, budget: &mut Budget) -> Result<bool, Refused> {
        let mark = self.mark_mut(place, budget)?;
        match Mark::try_from(cost).map(|cost| !cost) {
            Ok(offer) if offer > HUGE => Ok(mem::replace(mark, offer.max(*mark)) < offer),
            _ => self.improve_huge(place, cost, budget),
        }
    }

    #[cold]
    fn improve_huge(&mut self, place: Place, cost: u64, budget: &mut Budget) -> Result<bool, Refused> {
        let mark = self.mark_mut(place, budget)?;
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
        let mark = self.mark_mut(place, budget)?;
        Ok(mem::replace(mark, OVER_LIMIT.max(*mark)) == UNSEEN)
    }

    #[inline(always)]
    pub(super) fn least(&self, place: Place) -> Option<u64> {
        let mark =
            self.paged(place).map_or_else(|| self.later_mark(place), |(page, slot)| self.pages[page][slot]);
        if mark > HUGE { Some(u64::from(!mark)) } else { self.huge_cost(place) }
    }

    #[cold]
    fn huge_cost(&self, place: Place) -> Option<u64> {
        self.huge.get(place).copied()
    }

    fn small_page(place: Place) -> Place {
        Place { cell: place.cell / narrow(SMALL_PAGE), ..place }
    }

    #[inline(never)]
    fn later_mark(&self, place: Place) -> Mark {
        let later = (place.state as usize).checked_sub(self.paged_states);
        match later.and_then(|later| self.first_cells.get(later)) {
            None => UNSEEN,
            Some(first) if first.cell == place.cell => first.mark,
            Some(_) => (self.small_pages.get(Self::small_page(place)))
                .map_or(UNSEEN, |page| page[place.cell as usize % SMALL_PAGE]),
        }
    }

    #[inline(always)]
    fn mark_mut(&mut self, place: Place, budget: &mut Budget) -> Result<&mut Mark, Refused> {
        match self.paged(place) {
            Some((page, slot)) => Ok(&mut self.pages[page][slot]),
            None => self.make_mark(place, budget),
        }
    }

    #[inline(never)]
    fn make_mark(&mut self, place: Place, budget: &mut Budget) -> Result<&mut Mark, Refused> {
        let Some(later) = (place.state as usize).checked_sub(self.paged_states) else {
            self.add_page(place, budget)?;
            return self.mark_mut(place, budget);
        };
        debug_assert!(later <= self.first_cells.len(), "states are marked in their order");
        if later == self.first_cells.len() {
            budget.push(&mut self.first_cells, FirstCell { cell: place.cell, mark: UNSEEN })?;
        }
        if self.first_cells[later].cell == place.cell {
            return Ok(&mut self.first_cells[later].mark);
        }
        let page = self.small_pages.entry(Self::small_page(place), budget)?;
        Ok(&mut page[place.cell as usize % SMALL_PAGE])
    }

    fn add_page(&mut self, place: Place, budget: &mut Budget) -> Result<(), Refused> {
        let first = place.state as usize * self.pages_per_state;
        let len = first + self.pages_per_state;
        if self.directory.is_empty() {
            self.directory = budget.zeroed(len)?;
        } else if let Some(more) = len.checked_sub(self.directory.len()) {
            budget.reserve(&mut self.directory, more)?;
            self.directory.resize(len, 0);
        }
        let entry = first + place.cell as usize / PAGE;
        budget.reserve(&mut self.entries, 1)?;
        budget.push(&mut self.pages, [UNSEEN; PAGE])?;
        self.entries.push(narrow(entry));
        self.directory[entry] = narrow(self.pages.len());
        Ok(())
    }
}
