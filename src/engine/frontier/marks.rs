//! Four bytes for each cell and state, all 0 at first. Memory follows what is touched.
//!
//! The first states each get a directory of pages. A later state holds the mark of its first cell itself, since
//! it may never meet a second, and gets small hashed pages for the others.
#![expect(clippy::inline_always, reason = "these run for every move, and mostly return at once")]

use alloc::vec::Vec;

use crate::budget::{Budget, Refused};
use crate::collections::interner::Interner;
use crate::grid::narrow;

const PAGE: usize = 64;
const SMALL_PAGE: usize = 4;
/// The entries that the directories may have together, unless one needs more.
const MOST_ENTRIES: usize = 1 << 20;
/// A page for each of more states would be mostly waste, where every node has a state of its own.
const MOST_PAGED_STATES: usize = 1024;
/// The first cell of a state that has none yet.
const NO_CELL: u32 = u32::MAX;

pub(crate) type Mark = u32;

/// A cell, by its index in the grid, and the number of a state.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Place {
    pub(crate) cell: u32,
    pub(crate) state: u32,
}

#[derive(Default)]
pub(crate) struct Marks {
    /// The entries of one state's directory.
    pages_per_state: u32,
    paged_states: usize,
    /// For each state in turn, one more than the number of each of its pages, or 0.
    directory: Vec<u32>,
    /// The entry that each page has there.
    entries: Vec<u32>,
    pages: Vec<[Mark; PAGE]>,
    /// For each later state.
    first_cells: Vec<FirstCell>,
    small_pages: SparseMap<[Mark; SMALL_PAGE]>,
}

#[derive(Clone, Copy)]
struct FirstCell {
    cell: u32,
    mark: Mark,
}

/// The number of the page that holds a place, or one that no page has.
#[inline(always)]
fn page_of(directory: &[u32], pages_per_state: u32, Place { cell, state }: Place) -> usize {
    // The directory has only zeroes after the paged states.
    let entry = u64::from(state) * u64::from(pages_per_state) + u64::from(cell / narrow(PAGE));
    let page = usize::try_from(entry).ok().and_then(|entry| directory.get(entry));
    page.map_or(usize::MAX, |&page| (page as usize).wrapping_sub(1))
}

impl Marks {
    /// Forgets the last search, in time with what that touched, and fits the table to a grid.
    pub(crate) fn begin(&mut self, cells: usize, budget: &Budget) {
        self.entries.drain(..).for_each(|entry| self.directory[entry as usize] = 0);
        self.pages.clear();
        self.first_cells.clear();
        self.small_pages.clear();
        let pages_per_state = cells.div_ceil(PAGE).max(1);
        // A state's directory and first page may be mostly empty, so they get a small part of a limit on memory.
        let bytes_per_state = pages_per_state * size_of::<u32>() + size_of::<[Mark; PAGE]>();
        let affordable = budget.limits.bytes / 16 / bytes_per_state;
        self.paged_states = (MOST_ENTRIES / pages_per_state).clamp(1, MOST_PAGED_STATES).min(affordable);
        self.pages_per_state = narrow(pages_per_state);
    }

    /// The mark of a place, if it is on a page that exists.
    #[inline(always)]
    pub(super) fn paged(&self, place: Place) -> Option<Mark> {
        let page = self.pages.get(page_of(&self.directory, self.pages_per_state, place))?;
        Some(page[place.cell as usize % PAGE])
    }

    #[inline(always)]
    pub(crate) fn get(&self, place: Place) -> Mark {
        self.paged(place).unwrap_or_else(|| self.later_mark(place))
    }

    #[inline(always)]
    pub(crate) fn get_mut(&mut self, place: Place, budget: &mut Budget) -> Result<&mut Mark, Refused> {
        let page = page_of(&self.directory, self.pages_per_state, place);
        if page < self.pages.len() {
            Ok(&mut self.pages[page][place.cell as usize % PAGE])
        } else {
            self.make_mark(place, budget)
        }
    }

    fn small_page(place: Place) -> Place {
        Place { cell: place.cell / narrow(SMALL_PAGE), ..place }
    }

    #[inline(never)]
    fn later_mark(&self, place: Place) -> Mark {
        let later = (place.state as usize).checked_sub(self.paged_states);
        match later.and_then(|later| self.first_cells.get(later)) {
            None => 0,
            Some(first) if first.cell == place.cell => first.mark,
            Some(_) => (self.small_pages.get(Self::small_page(place)))
                .map_or(0, |page| page[place.cell as usize % SMALL_PAGE]),
        }
    }

    #[inline(never)]
    fn make_mark(&mut self, place: Place, budget: &mut Budget) -> Result<&mut Mark, Refused> {
        let Some(later) = (place.state as usize).checked_sub(self.paged_states) else {
            self.add_page(place, budget)?;
            return self.get_mut(place, budget);
        };
        while later >= self.first_cells.len() {
            budget.push(&mut self.first_cells, FirstCell { cell: NO_CELL, mark: 0 })?;
        }
        let first = &mut self.first_cells[later];
        if first.cell == place.cell || first.cell == NO_CELL {
            first.cell = place.cell;
            return Ok(&mut first.mark);
        }
        let page = self.small_pages.entry(Self::small_page(place), budget)?;
        Ok(&mut page[place.cell as usize % SMALL_PAGE])
    }

    fn add_page(&mut self, place: Place, budget: &mut Budget) -> Result<(), Refused> {
        let first = place.state as usize * self.pages_per_state as usize;
        let len = first + self.pages_per_state as usize;
        if self.directory.is_empty() {
            self.directory = budget.zeroed(len)?;
        } else if let Some(more) = len.checked_sub(self.directory.len()) {
            budget.reserve(&mut self.directory, more)?;
            self.directory.resize(len, 0);
        }
        let entry = first + place.cell as usize / PAGE;
        budget.reserve(&mut self.entries, 1)?;
        budget.push(&mut self.pages, [0; PAGE])?;
        self.entries.push(narrow(entry));
        self.directory[entry] = narrow(self.pages.len());
        Ok(())
    }
}

/// A value for some places.
#[derive(Default)]
pub(super) struct SparseMap<V> {
    numbers: Interner<u64>,
    values: Vec<V>,
}

impl<V: Default> SparseMap<V> {
    fn key(place: Place) -> u64 {
        u64::from(place.cell) << 32 | u64::from(place.state)
    }

    pub(super) fn get(&self, place: Place) -> Option<&V> {
        self.numbers.get(&Self::key(place)).map(|number| &self.values[number as usize])
    }

    pub(super) fn entry(&mut self, place: Place, budget: &mut Budget) -> Result<&mut V, Refused> {
        budget.reserve(&mut self.values, 1)?;
        let number = self.numbers.intern(Self::key(place), budget)? as usize;
        if number == self.values.len() {
            self.values.push(V::default());
        }
        Ok(&mut self.values[number])
    }

    pub(super) fn clear(&mut self) {
        self.numbers.clear();
        self.values.clear();
    }
}
