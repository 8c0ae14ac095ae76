//! The cheapest arrival so far at each position and state.
//!
//! The first few states each get a mark for every cell. Later ones get small pages, as they need them.

use alloc::vec;
use alloc::vec::Vec;

use super::interner::Interner;
use crate::grid::narrow;

const MOST_DENSE_STATES: usize = 64;
/// The marks that dense states may take together, unless two states need more.
const MOST_DENSE_MARKS: usize = 1 << 25;
const PAGE: usize = 16;

/// The number of no arrival. Real ones count from 1, so zeroed marks are empty.
pub(super) const NONE: u32 = 0;

#[derive(Clone, Copy, Default)]
pub(super) struct Arrival {
    pub(super) cost: u64,
    pub(super) cell: u32,
    pub(super) state: u32,
    pub(super) parent: u32,
    /// A cheaper arrival has taken its place.
    pub(super) beaten: bool,
}

#[derive(Default)]
pub(super) struct Ledger {
    pub(super) arrivals: Vec<Arrival>,
    marks: Marks,
}

#[derive(Default)]
struct Marks {
    cells: usize,
    dense_states: usize,
    /// Layers in use, and after them spare ones, all empty.
    dense: Vec<Vec<u32>>,
    in_use: usize,
    page_numbers: Interner<u64>,
    pages: Vec<[u32; PAGE]>,
}

impl Ledger {
    pub(super) fn begin(&mut self, cells: usize) {
        let marks = &mut self.marks;
        for arrival in self.arrivals.drain(..).filter(|arrival| (arrival.state as usize) < marks.in_use) {
            marks.dense[arrival.state as usize][arrival.cell as usize] = NONE;
        }
        self.arrivals.push(Arrival::default());
        marks.dense.retain(|layer| layer.len() >= cells);
        marks.page_numbers.clear();
        marks.pages.clear();
        (marks.cells, marks.in_use) = (cells, 0);
        marks.dense_states = (MOST_DENSE_MARKS / cells.max(1)).clamp(2, MOST_DENSE_STATES);
    }

    /// Records `arrival` and returns its number, unless one as cheap is known.
    #[inline]
    pub(super) fn improve(&mut self, arrival: Arrival) -> Option<u32> {
        let mark = self.marks.get(arrival.state, arrival.cell as usize);
        if *mark != NONE {
            let known = &mut self.arrivals[*mark as usize];
            if known.cost <= arrival.cost {
                return None;
            }
            known.beaten = true;
        }
        self.arrivals.push(arrival);
        *mark = narrow(self.arrivals.len() - 1);
        Some(*mark)
    }

    pub(super) fn is_reached(&mut self, state: u32, cell: usize) -> bool {
        *self.marks.get(state, cell) != NONE
    }
}

impl Marks {
    #[inline]
    fn get(&mut self, state: u32, cell: usize) -> &mut u32 {
        if (state as usize) < self.in_use {
            &mut self.dense[state as usize][cell]
        } else {
            self.get_slowly(state, cell)
        }
    }

    #[inline(never)]
    fn get_slowly(&mut self, state: u32, cell: usize) -> &mut u32 {
        if (state as usize) < self.dense_states {
            self.in_use = state as usize + 1;
            self.dense.resize_with(self.in_use.max(self.dense.len()), || vec![NONE; self.cells]);
            return &mut self.dense[state as usize][cell];
        }
        let page = self.page_numbers.number(u64::from(state) << 32 | (cell / PAGE) as u64) as usize;
        if page == self.pages.len() {
            self.pages.push([NONE; PAGE]);
        }
        &mut self.pages[page][cell % PAGE]
    }
}
