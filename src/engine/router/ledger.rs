//! The cheapest arrival so far at each position and state.
//!
//! The first few states each get a mark for every cell. Later ones get small pages, as they need them.

use alloc::vec;
use alloc::vec::Vec;

use super::interner::Interner;
use crate::grid::{Pos, Shape, narrow};

const MOST_DENSE_STATES: usize = 64;
/// The pages that dense states may take together, unless two states need more.
const MOST_DENSE_PAGES: usize = 1 << 20;
/// Marks lie in square pages, so that a cell and its neighbours mostly share a cache line.
const PAGE_SIDE: usize = 4;
type Page = [Mark; PAGE_SIDE * PAGE_SIDE];

/// An arrival's number in the low half. The high half holds its cost plus one, or 0 if that does not fit,
/// so that most moves are turned down without a look at the arrival.
type Mark = u64;

/// The number of no arrival. Real ones count from 1, so zeroed marks are empty.
pub(super) const NONE: u32 = 0;

#[derive(Clone, Copy, Default)]
pub(super) struct Arrival {
    pub(super) cost: u64,
    pub(super) state: u32,
    pub(super) parent: u32,
    /// Its top bit, which no row needs, is set once a cheaper arrival has taken this one's place.
    row: u32,
    col: u32,
}

const BEATEN: u32 = 1 << 31;

impl Arrival {
    #[inline]
    pub(super) fn pos(self) -> Pos {
        Pos::new((self.row & !BEATEN) as usize, self.col as usize)
    }

    #[inline]
    pub(super) fn is_beaten(self) -> bool {
        self.row & BEATEN != 0
    }
}

#[derive(Default)]
pub(super) struct Ledger {
    pub(super) arrivals: Vec<Arrival>,
    marks: Marks,
}

#[derive(Default)]
struct Marks {
    pages_across: usize,
    pages_per_state: usize,
    dense_states: usize,
    /// Layers in use, and after them spare ones, all empty.
    dense: Vec<Vec<Page>>,
    in_use: usize,
    page_numbers: Interner<u64>,
    loose_pages: Vec<Page>,
}

impl Ledger {
    pub(super) fn begin(&mut self, shape: Shape) {
        let marks = &mut self.marks;
        for arrival in self.arrivals.drain(..) {
            if (arrival.state as usize) < marks.in_use {
                *marks.get(arrival.state, arrival.pos()) = 0;
            }
        }
        self.arrivals.push(Arrival::default());
        marks.pages_across = shape.cols.div_ceil(PAGE_SIDE);
        marks.pages_per_state = marks.pages_across * shape.rows.div_ceil(PAGE_SIDE);
        marks.dense_states = (MOST_DENSE_PAGES / marks.pages_per_state.max(1)).clamp(2, MOST_DENSE_STATES);
        marks.dense.retain(|layer| layer.len() >= marks.pages_per_state);
        marks.in_use = 0;
        marks.page_numbers.clear();
        marks.loose_pages.clear();
    }

    /// Records an arrival and returns its number, unless one as cheap is known.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "it runs for every move, and mostly returns at once")]
    pub(super) fn improve(&mut self, pos: Pos, state: u32, cost: u64, parent: u32) -> Option<u32> {
        let mark = self.marks.get(state, pos);
        if (*mark >> 32).wrapping_sub(1) < cost.saturating_add(1) {
            return None;
        }
        if *mark != 0 {
            let known = &mut self.arrivals[(*mark & 0xffff_ffff) as usize];
            if known.cost <= cost {
                return None;
            }
            known.row |= BEATEN;
        }
        let number = narrow(self.arrivals.len());
        self.arrivals.push(Arrival { cost, state, parent, row: narrow(pos.row), col: narrow(pos.col) });
        *mark = if cost < u32::MAX.into() { (cost + 1) << 32 } else { 0 } | u64::from(number);
        Some(number)
    }

    pub(super) fn is_reached(&mut self, pos: Pos, state: u32) -> bool {
        *self.marks.get(state, pos) != 0
    }
}

impl Marks {
    #[inline]
    fn get(&mut self, state: u32, pos: Pos) -> &mut Mark {
        let number = pos.row / PAGE_SIDE * self.pages_across + pos.col / PAGE_SIDE;
        let is_dense = (state as usize) < self.in_use;
        let page =
            if is_dense { &mut self.dense[state as usize][number] } else { self.make_page(state, number) };
        &mut page[pos.row % PAGE_SIDE * PAGE_SIDE + pos.col % PAGE_SIDE]
    }

    #[inline(never)]
    fn make_page(&mut self, state: u32, number: usize) -> &mut Page {
        if (state as usize) < self.dense_states {
            self.in_use = state as usize + 1;
            self.dense.resize_with(self.in_use.max(self.dense.len()), || {
                vec![Page::default(); self.pages_per_state]
            });
            return &mut self.dense[state as usize][number];
        }
        let loose = self.page_numbers.number(u64::from(state) << 32 | number as u64) as usize;
        if loose == self.loose_pages.len() {
            self.loose_pages.push(Page::default());
        }
        &mut self.loose_pages[loose]
    }
}
