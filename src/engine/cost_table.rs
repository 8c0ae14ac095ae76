//! The least cost so far of each position and state.
//!
//! The first few states each get a mark for every cell. Later ones get small pages, as they need them.
#![expect(clippy::inline_always, reason = "these run for every move, and mostly return at once")]

use alloc::vec;
use alloc::vec::Vec;

use crate::collections::interner::Interner;
use crate::grid::{Pos, Shape};

const MOST_DENSE_STATES: usize = 64;
/// The marks that dense states may take together, unless two states need more.
const MOST_DENSE_MARKS: usize = 1 << 24;
/// Pages are square, so that a cell and its neighbours mostly share one.
const PAGE_SIDE: usize = 4;

/// A cost plus one. It is 0 if there is none, or if that does not fit.
type Mark = u32;

#[derive(Default)]
pub(super) struct CostTable {
    shape: Shape,
    stride: usize,
    layer_len: usize,
    dense_states: usize,
    /// A layer for each state in use, and after them spare ones, all empty.
    dense: Vec<Vec<Mark>>,
    in_use: usize,
    pages: Map<[[Mark; PAGE_SIDE]; PAGE_SIDE]>,
    /// The costs that do not fit a mark.
    huge: Map<Option<u64>>,
}

/// A value for each position and state that has been asked for.
#[derive(Default)]
struct Map<V> {
    numbers: Interner<(u64, u32)>,
    values: Vec<V>,
}

impl<V: Default> Map<V> {
    #[inline(never)]
    fn entry(&mut self, pos: Pos, state: u32) -> &mut V {
        let number = self.numbers.number(((pos.row as u64) << 32 | pos.col as u64, state)) as usize;
        if number == self.values.len() {
            self.values.push(V::default());
        }
        &mut self.values[number]
    }

    fn clear(&mut self) {
        self.numbers.clear();
        self.values.clear();
    }
}

/// Whether a mark holds `cost` or less.
#[inline]
fn is_as_cheap(mark: Mark, cost: u64) -> bool {
    u64::from(mark).wrapping_sub(1) < cost.wrapping_add(1)
}

impl CostTable {
    /// `marked` has every position and state of the last search.
    pub(super) fn begin(&mut self, shape: Shape, marked: impl Iterator<Item = (Pos, u32)>) {
        for (pos, state) in marked {
            if (state as usize) < self.in_use {
                *self.mark(pos, state) = 0;
            }
        }
        // Rows that are a power of two apart would compete for the same few lines of the cache.
        self.stride = shape.cols + shape.cols / 32;
        self.layer_len = shape.rows * self.stride;
        self.dense_states = (MOST_DENSE_MARKS / self.layer_len.max(1)).clamp(2, MOST_DENSE_STATES);
        self.dense.retain(|layer| layer.len() >= self.layer_len);
        (self.shape, self.in_use) = (shape, 0);
        self.pages.clear();
        self.huge.clear();
    }

    /// Whether the first state is known to reach `pos` for `cost` or less. It may miss that.
    #[inline(always)]
    pub(super) fn rules_out(&self, pos: Pos, cost: u64) -> bool {
        let mark = || self.dense.first()?.get(pos.row * self.stride + pos.col);
        self.shape.contains(pos) && mark().is_some_and(|&mark| is_as_cheap(mark, cost))
    }

    /// Records a cost, unless one as low is known.
    #[inline(always)]
    pub(super) fn improve(&mut self, pos: Pos, state: u32, cost: u64) -> bool {
        let mark = self.mark(pos, state);
        if is_as_cheap(*mark, cost) {
            return false;
        }
        if let Some(fits) = Mark::try_from(cost).ok().and_then(|cost| cost.checked_add(1)) {
            *mark = fits;
            return true;
        }
        *mark == 0 && self.improve_huge(pos, state, cost)
    }

    #[cold]
    fn improve_huge(&mut self, pos: Pos, state: u32, cost: u64) -> bool {
        let known = self.huge.entry(pos, state);
        let is_better = known.is_none_or(|known| cost < known);
        if is_better {
            *known = Some(cost);
        }
        is_better
    }

    #[inline(always)]
    pub(super) fn least(&mut self, pos: Pos, state: u32) -> Option<u64> {
        match *self.mark(pos, state) {
            0 => *self.huge.entry(pos, state),
            mark => Some(u64::from(mark - 1)),
        }
    }

    #[inline(always)]
    fn mark(&mut self, pos: Pos, state: u32) -> &mut Mark {
        if (state as usize) < self.in_use {
            &mut self.dense[state as usize][pos.row * self.stride + pos.col]
        } else {
            self.make_mark(pos, state)
        }
    }

    #[inline(never)]
    fn make_mark(&mut self, pos: Pos, state: u32) -> &mut Mark {
        if (state as usize) < self.dense_states {
            self.in_use = state as usize + 1;
            self.dense.resize_with(self.in_use.max(self.dense.len()), || vec![0; self.layer_len]);
            return self.mark(pos, state);
        }
        let page = self.pages.entry(Pos::new(pos.row / PAGE_SIDE, pos.col / PAGE_SIDE), state);
        &mut page[pos.row % PAGE_SIDE][pos.col % PAGE_SIDE]
    }
}
