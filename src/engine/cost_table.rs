//! The least cost so far of each position and state, in a mark of four bytes.
//!
//! The first few states each get a layer, with a mark for every cell. A later state holds the mark of its
//! first cell itself, since it may never meet a second, and gets small pages for the others.
#![expect(clippy::inline_always, reason = "these run for every move, and mostly return at once")]

use alloc::vec::Vec;

use crate::allowance::{Allowance, Refused};
use crate::collections::interner::Interner;
use crate::grid::{Pos, Shape, narrow};

const MOST_LAYERS: usize = 64;
/// The marks that layers may take together, unless two layers need more.
const MOST_MARKS_IN_LAYERS: usize = 1 << 24;
/// Pages are square, so that a cell and its neighbours mostly share one.
const PAGE_SIDE: usize = 4;

/// The complement of a cost, so that zeroed memory is unseen and a greater mark is a better one.
type Mark = u32;

const UNSEEN: Mark = 0;
/// Met only by moves that cost more than the limit.
const OVER_LIMIT: Mark = 1;
/// Reached, for a cost that is kept in `huge`.
const HUGE: Mark = 2;

/// The cost in a mark. For the three that hold none, it is above any that a mark can hold.
#[inline(always)]
fn cost_in(mark: Mark) -> u64 {
    u64::from(!mark)
}

#[derive(Default)]
pub(super) struct CostTable {
    shape: Shape,
    /// Where `rules_out` looks: the grid, or nowhere.
    screened: Shape,
    stride: usize,
    /// The states below this number get layers.
    layered_states: usize,
    /// A layer for each state in use, and after them spare ones, all unseen.
    layers: Vec<Vec<Mark>>,
    layers_in_use: usize,
    /// For each later state.
    first_cells: Vec<FirstCell>,
    pages: SparseMap<[[Mark; PAGE_SIDE]; PAGE_SIDE]>,
    huge: SparseMap<u64>,
}

#[derive(Clone, Copy, Default)]
struct FirstCell {
    cell: u32,
    mark: Mark,
}

/// A value for some pairs of a cell and a state.
#[derive(Default)]
struct SparseMap<V> {
    numbers: Interner<u64>,
    values: Vec<V>,
}

impl<V: Default> SparseMap<V> {
    fn key(cell: u32, state: u32) -> u64 {
        u64::from(cell) << 32 | u64::from(state)
    }

    fn get(&self, cell: u32, state: u32) -> Option<&V> {
        self.numbers.get(&Self::key(cell, state)).map(|number| &self.values[number as usize])
    }

    fn entry(&mut self, cell: u32, state: u32, allowance: &mut Allowance) -> Result<&mut V, Refused> {
        allowance.reserve(&mut self.values, 1)?;
        let number = self.numbers.intern(Self::key(cell, state), allowance)? as usize;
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

    /// Unmarks the last search, all of whose positions and states are among the `count` of `marked`.
    pub(super) fn clear(&mut self, count: usize, marked: impl Iterator<Item = (Pos, u32)>) {
        let layer_len = self.layer_len();
        let layers = &mut self.layers[..self.layers_in_use];
        if count > layers.len() * layer_len / 16 {
            for layer in layers {
                layer[..layer_len].fill(UNSEEN);
            }
        } else {
            for (pos, state) in marked {
                if let Some(layer) = layers.get_mut(state as usize) {
                    layer[pos.row * self.stride + pos.col] = UNSEEN;
                }
            }
        }
        self.layers_in_use = 0;
        self.first_cells.clear();
        self.pages.clear();
        self.huge.clear();
    }

    /// Fits a clear table to a grid.
    pub(super) fn begin(&mut self, shape: Shape, allowance: &Allowance) {
        debug_assert_eq!(self.layers_in_use, 0);
        self.shape = shape;
        self.screened = shape;
        // Rows that are a power of two apart would compete for the same few lines of the cache.
        self.stride = shape.cols + shape.cols / 32;
        let layer_len = self.layer_len();
        // Layers are mostly empty, so they get at most half of a limit on memory.
        let affordable = allowance.limit() / 2 / size_of::<Mark>() / layer_len.max(1);
        self.layered_states = (MOST_MARKS_IN_LAYERS / layer_len.max(1)).clamp(2, MOST_LAYERS).min(affordable);
        self.layers.retain(|layer| layer.len() >= layer_len);
    }

    pub(super) fn rule_nothing_out(&mut self) {
        self.screened = Shape::default();
    }

    fn layer_len(&self) -> usize {
        self.shape.rows.saturating_mul(self.stride)
    }

    /// Whether the first state is known to reach `pos` for `cost` or less. It may miss that.
    #[inline(always)]
    pub(super) fn rules_out(&self, pos: Pos, cost: u64) -> bool {
        // The mask can only lower the cost, and puts it below the marks that hold none.
        let is_as_cheap = |&mark| cost_in(mark) <= cost & u64::from(Mark::MAX >> 1);
        let mark = || self.layers.first()?.get(pos.row * self.stride + pos.col);
        self.screened.contains(pos) && mark().is_some_and(is_as_cheap)
    }

    /// Records a cost, unless one as low is known.
    #[inline(always)]
    pub(super) fn improve(
        &mut self,
        pos: Pos,
        state: u32,
        cost: u64,
        allowance: &mut Allowance,
    ) -> Result<bool, Refused> {
        if cost <= Self::MOST_IN_A_MARK {
            self.improve_small(pos, state, cost, allowance)
        } else {
            self.improve_huge(pos, state, cost, allowance)
        }
    }

    /// `improve`, for a cost that fits a mark.
    #[inline(always)]
    #[expect(clippy::cast_possible_truncation, reason = "it fits")]
    pub(super) fn improve_small(
        &mut self,
        pos: Pos,
        state: u32,
        cost: u64,
        allowance: &mut Allowance,
    ) -> Result<bool, Refused> {
        debug_assert!(cost <= Self::MOST_IN_A_MARK);
        let offer = !(cost as Mark);
        let mark = self.mark_mut(pos, state, allowance)?;
        let is_better = offer > *mark;
        if is_better {
            *mark = offer;
        }
        Ok(is_better)
    }

    #[cold]
    fn improve_huge(
        &mut self,
        pos: Pos,
        state: u32,
        cost: u64,
        allowance: &mut Allowance,
    ) -> Result<bool, Refused> {
        let mark = self.mark_mut(pos, state, allowance)?;
        if *mark > HUGE {
            return Ok(false);
        }
        let is_new = core::mem::replace(mark, HUGE) != HUGE;
        let known = self.huge.entry(narrow(self.shape.index(pos)), state, allowance)?;
        let is_better = is_new || cost < *known;
        if is_better {
            *known = cost;
        }
        Ok(is_better)
    }

    /// Notes a move that costs more than the limit, and tells whether it is the first to lead there.
    pub(super) fn note_over_limit(
        &mut self,
        pos: Pos,
        state: u32,
        allowance: &mut Allowance,
    ) -> Result<bool, Refused> {
        let mark = self.mark_mut(pos, state, allowance)?;
        let is_first = *mark == UNSEEN;
        *mark = OVER_LIMIT.max(*mark);
        Ok(is_first)
    }

    #[inline]
    pub(super) fn least(&self, pos: Pos, state: u32) -> Option<u64> {
        let mark = self.mark(pos, state);
        if mark > HUGE { Some(cost_in(mark)) } else { self.huge_cost(pos, state) }
    }

    /// Whether a cost that was recorded is still the least.
    #[inline(always)]
    pub(super) fn holds(&self, pos: Pos, state: u32, cost: u64) -> bool {
        match self.mark(pos, state) {
            HUGE => self.huge_cost(pos, state) == Some(cost),
            mark => cost_in(mark) == cost,
        }
    }

    #[inline(always)]
    fn mark(&self, pos: Pos, state: u32) -> Mark {
        if (state as usize) < self.layers_in_use {
            self.layers[state as usize][pos.row * self.stride + pos.col]
        } else {
            self.later_mark(pos, state)
        }
    }

    #[cold]
    fn huge_cost(&self, pos: Pos, state: u32) -> Option<u64> {
        self.huge.get(narrow(self.shape.index(pos)), state).copied()
    }

    /// A page is numbered by its top left cell.
    fn page_of(&self, pos: Pos) -> u32 {
        narrow(self.shape.index(Pos::new(pos.row - pos.row % PAGE_SIDE, pos.col - pos.col % PAGE_SIDE)))
    }

    #[inline(never)]
    fn later_mark(&self, pos: Pos, state: u32) -> Mark {
        let later = (state as usize).checked_sub(self.layered_states);
        match later.and_then(|later| self.first_cells.get(later)) {
            None => UNSEEN,
            Some(first) if first.cell as usize == self.shape.index(pos) => first.mark,
            Some(_) => (self.pages.get(self.page_of(pos), state))
                .map_or(UNSEEN, |page| page[pos.row % PAGE_SIDE][pos.col % PAGE_SIDE]),
        }
    }

    #[inline(always)]
    fn mark_mut(&mut self, pos: Pos, state: u32, allowance: &mut Allowance) -> Result<&mut Mark, Refused> {
        if (state as usize) < self.layers_in_use {
            Ok(&mut self.layers[state as usize][pos.row * self.stride + pos.col])
        } else {
            self.make_mark(pos, state, allowance)
        }
    }

    #[inline(never)]
    fn make_mark(&mut self, pos: Pos, state: u32, allowance: &mut Allowance) -> Result<&mut Mark, Refused> {
        let Some(later) = (state as usize).checked_sub(self.layered_states) else {
            debug_assert_eq!(state as usize, self.layers_in_use, "states are marked in their order");
            if self.layers.len() == self.layers_in_use {
                self.layers.push(allowance.zeroed(self.layer_len())?);
            }
            self.layers_in_use += 1;
            return self.mark_mut(pos, state, allowance);
        };
        let cell = narrow(self.shape.index(pos));
        if later == self.first_cells.len() {
            allowance.push(&mut self.first_cells, FirstCell { cell, mark: UNSEEN })?;
        }
        if self.first_cells[later].cell == cell {
            return Ok(&mut self.first_cells[later].mark);
        }
        let page = self.pages.entry(self.page_of(pos), state, allowance)?;
        Ok(&mut page[pos.row % PAGE_SIDE][pos.col % PAGE_SIDE])
    }
}
