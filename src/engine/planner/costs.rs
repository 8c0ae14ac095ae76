//! The planner's own copy of the map: each cell's cost, and the same as bits.

use alloc::collections::BTreeMap;

use crate::allowance::{Allowance, Refused};
use crate::bitmap::passability::Passability;
use crate::bitmap::rows::BitRows;
use crate::bitmap::tiles::{BitTiles, OWNED};
use crate::engine::field::{Code, CostMap};
use crate::engine::terrain::EntryCosts;
use crate::grid::{Pos, Shape, narrow};

/// What an entry of a `BTreeMap<u32, u64>` takes, with its share of a half-full node.
const BYTES_PER_LARGE_COST: usize = 28;

#[derive(Clone, Default)]
pub(super) struct CellCosts {
    pub(super) map: CostMap,
    /// By index in the grid, the costs that do not fit a code.
    large: BTreeMap<u32, u64>,
    pub(super) open: BitRows,
    /// None on a grid so thin that they would be mostly empty.
    pub(super) tiles: Option<BitTiles>,
    open_count: usize,
    /// The cells whose code is `map.least`. There are some, unless none is open.
    least_count: usize,
}

impl CellCosts {
    /// Reads a grid that has some cells.
    pub(super) fn load(
        costs: &dyn EntryCosts,
        shape: Shape,
        allowance: &mut Allowance,
    ) -> Result<Self, Refused> {
        let mut this = Self::default();
        this.map.load(shape, &|first, codes| costs.read_codes(first, codes), allowance)?;
        this.map.pack(&mut this.open, allowance)?;
        this.count();
        if this.map.most == CostMap::LARGE {
            let large = this.count_of(CostMap::LARGE);
            allowance.probe(large.saturating_mul(BYTES_PER_LARGE_COST))?;
            for pos in shape.positions().filter(|&pos| this.map.code(pos) == CostMap::LARGE) {
                this.large.extend(costs.cost(pos).map(|cost| (narrow(shape.index(pos)), cost)));
            }
        }
        if shape.rows.min(shape.cols) >= OWNED / 4 {
            // From the codes, so that a closure that changes its mind cannot make the copies disagree.
            this.tiles = Some(BitTiles::whole(&this, shape, allowance)?);
        }
        Ok(this)
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.map.codes[..])
            + self.large.len() * BYTES_PER_LARGE_COST
            + self.open.bytes()
            + self.tiles.as_ref().map_or(0, BitTiles::bytes)
    }

    fn count_of(&self, wanted: Code) -> usize {
        // Narrow sums, of which a vector holds more.
        let in_chunk = |codes: &[Code]| codes.iter().map(|&code| u16::from(code == wanted)).sum::<u16>();
        self.map.codes.chunks(u16::MAX.into()).map(|codes| usize::from(in_chunk(codes))).sum()
    }

    fn count(&mut self) {
        self.open_count = self.map.codes.len() - self.count_of(CostMap::WALL);
        self.least_count = if self.open_count == 0 { 0 } else { self.count_of(self.map.least) };
    }

    #[inline]
    pub(super) fn get(&self, pos: Pos) -> Option<u64> {
        match self.map.code(pos) {
            CostMap::WALL => None,
            CostMap::LARGE => Some(self.large_cost(pos)),
            code => Some(code.into()),
        }
    }

    #[cold]
    fn large_cost(&self, pos: Pos) -> u64 {
        let index = narrow(self.map.layout.shape.index(pos));
        self.large.get(&index).copied().unwrap_or(CostMap::LARGE.into())
    }

    /// The open cells that cost more than the least.
    pub(super) fn dearer_count(&self) -> usize {
        self.open_count - self.least_count
    }

    pub(super) fn open_count(&self) -> usize {
        self.open_count
    }

    /// Changes a cell, and returns its old code. `settle` must follow.
    pub(super) fn set(&mut self, pos: Pos, cost: Option<u64>) -> Code {
        let code = CostMap::encode(cost);
        let index = narrow(self.map.layout.shape.index(pos));
        match cost.filter(|_| code == CostMap::LARGE) {
            Some(cost) => self.large.insert(index, cost),
            None => self.large.remove(&index),
        };
        let before = core::mem::replace(&mut self.map.codes[self.map.layout.index(pos)], code);
        if before != CostMap::WALL {
            self.open_count -= 1;
            self.least_count -= usize::from(before == self.map.least);
        }
        if code != CostMap::WALL {
            if code < self.map.least {
                self.map.least = code;
                self.least_count = 0;
            }
            self.map.most = if self.open_count == 0 { code } else { self.map.most.max(code) };
            self.open_count += 1;
            self.least_count += usize::from(code == self.map.least);
        }
        self.open.set(pos, cost.is_some());
        if let Some(tiles) = &mut self.tiles {
            tiles.set(pos, cost.is_some());
        }
        before
    }

    /// Makes the least cost exact again after some edits, and the greatest too if the ground is even.
    pub(super) fn settle(&mut self) {
        if self.least_count == 0 {
            self.map.measure();
            self.count();
        } else if self.dearer_count() == 0 {
            self.map.most = self.map.least;
        }
    }
}

impl Passability for CellCosts {
    fn is_open(&self, pos: Pos) -> bool {
        self.map.code(pos) != CostMap::WALL
    }

    fn open_block(&self, origin: Pos) -> u64 {
        self.open.open_block(origin)
    }

    fn open_run(&self, first: Pos, if_open: u8, bytes: &mut [u8]) {
        self.map.open_run(first, if_open, bytes);
    }
}

impl EntryCosts for CellCosts {
    fn cost(&self, pos: Pos) -> Option<u64> {
        self.get(pos)
    }

    fn read_codes(&self, first: Pos, codes: &mut [Code]) {
        codes.copy_from_slice(&self.map.codes[self.map.layout.index(first)..][..codes.len()]);
    }
}
