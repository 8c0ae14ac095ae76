//! The costs that a field keeps of the map that it was made from: all of them, or those round some cells.

use alloc::vec::Vec;
use core::ops::Range;

use super::cost_map::{Code, CostMap};
use super::entry_costs::{Cheapest, EntryCosts};
use super::patches::Patches;
use crate::bitmap::bits::SIDE;
use crate::bitmap::passability::Passability;
use crate::budget::{Budget, Refused};
use crate::collections::interner::Interner;
use crate::grid::{Pos, Shape, narrow};

#[derive(Clone)]
pub(crate) enum Codes {
    Whole(CostMap),
    Near(Patches),
}

/// To a search, a cell that is not kept is a wall.
#[derive(Clone)]
pub(crate) struct Kept {
    shape: Shape,
    pub(crate) codes: Codes,
    /// By index in the grid, the cells that have had a cost too large for a code.
    large_cells: Interner<u32>,
    large_costs: Vec<u64>,
}

impl Kept {
    /// No cost is too large for a code.
    #[inline]
    pub(crate) fn new(shape: Shape, codes: Codes) -> Self {
        Self { shape, codes, large_cells: Interner::default(), large_costs: Vec::new() }
    }

    #[inline]
    pub(crate) fn whole(costs: &dyn EntryCosts, shape: Shape, budget: &mut Budget) -> Result<Self, Refused> {
        let mut map = CostMap::default();
        if shape.len() > 0 {
            map.load(shape, &|first, codes| costs.read_codes(first, codes), budget)?;
        }
        let rows = if map.most == CostMap::LARGE { shape.rows } else { 0 };
        let mut this = Self::new(shape, Codes::Whole(map));
        this.read_large(costs, 0..rows, 0..shape.cols, budget)?;
        Ok(this)
    }

    #[inline]
    pub(crate) fn near(
        costs: &dyn EntryCosts,
        patches: Patches,
        budget: &mut Budget,
    ) -> Result<Self, Refused> {
        let with_large = patches.with_large_codes();
        let mut this = Self::new(patches.shape, Codes::Near(patches));
        for [rows, cols] in with_large {
            this.read_large(costs, rows, cols, budget)?;
        }
        Ok(this)
    }

    #[inline]
    fn read_large(
        &mut self,
        costs: &dyn EntryCosts,
        rows: Range<usize>,
        cols: Range<usize>,
        budget: &mut Budget,
    ) -> Result<(), Refused> {
        for row in rows {
            for pos in cols.clone().map(|col| Pos { row, col }) {
                if self.code(pos) == CostMap::LARGE {
                    self.set(pos, costs.cost(pos), budget)?;
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn code(&self, pos: Pos) -> Code {
        match &self.codes {
            Codes::Whole(map) => map.code(pos),
            Codes::Near(patches) => patches.code(pos),
        }
    }

    #[inline(never)]
    fn large_cost(&self, pos: Pos) -> Option<u64> {
        self.large_cells.get(&narrow(self.shape.index(pos))).map(|number| self.large_costs[number as usize])
    }

    #[inline]
    pub(crate) fn knows(&self, pos: Pos) -> bool {
        self.code(pos) != CostMap::LARGE || self.large_cost(pos).is_some()
    }

    /// It cannot fail for a cost that the cell has had. If it does, the cell is as it was.
    #[inline]
    pub(crate) fn set(&mut self, pos: Pos, cost: Option<u64>, budget: &mut Budget) -> Result<(), Refused> {
        let code = CostMap::encode(cost);
        let slot = match &mut self.codes {
            Codes::Whole(map) => &mut map.codes[map.layout.index(pos)],
            Codes::Near(patches) => patches.slot(pos, budget)?,
        };
        if let Some(cost) = cost.filter(|_| code == CostMap::LARGE) {
            budget.reserve(&mut self.large_costs, 1)?;
            let number = self.large_cells.intern(narrow(self.shape.index(pos)), budget)?;
            self.large_costs.resize(self.large_cells.len(), 0);
            self.large_costs[number as usize] = cost;
        }
        *slot = code;
        Ok(())
    }
}

impl Passability for Kept {
    #[inline]
    fn is_open(&self, pos: Pos) -> bool {
        self.cost(pos).is_some()
    }

    #[inline]
    fn open_block(&self, origin: Pos) -> u64 {
        let is_open = |bit: &usize| {
            let pos = Pos::new(origin.row.saturating_add(bit / SIDE), origin.col.saturating_add(bit % SIDE));
            self.shape.contains(pos) && self.is_open(pos)
        };
        (0..SIDE * SIDE).filter(is_open).map(|bit| 1 << bit).sum()
    }

    #[inline]
    fn open_run(&self, first: Pos, if_open: u8, bytes: &mut [u8]) {
        for (col, byte) in (first.col..).zip(bytes) {
            *byte = if self.is_open(Pos { col, ..first }) { if_open } else { 0 };
        }
    }
}

impl EntryCosts for Kept {
    #[inline]
    fn cost(&self, pos: Pos) -> Option<u64> {
        match self.code(pos) {
            CostMap::WALL => None,
            CostMap::LARGE => self.large_cost(pos),
            code => Some(code.into()),
        }
    }

    #[inline]
    fn read_codes(&self, first: Pos, codes: &mut [Code]) {
        if let Codes::Whole(map) = &self.codes {
            return codes.copy_from_slice(&map.codes[map.layout.index(first)..][..codes.len()]);
        }
        for (col, code) in (first.col..).zip(codes) {
            *code = CostMap::encode(self.cost(Pos { col, ..first }));
        }
    }

    /// Codes are as quick to read.
    #[inline]
    fn read_if_even(&self, _: Pos, _: u8, _: &mut [u8]) -> bool {
        false
    }
}

impl Cheapest for Kept {
    #[inline]
    fn least_in(&self, row: usize, cols: Range<usize>) -> u64 {
        cols.filter_map(|col| self.cost(Pos { row, col })).fold(u64::MAX, u64::min)
    }
}
