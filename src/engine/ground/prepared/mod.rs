//! A planner's own copy of the map: each cell's cost, the same as bits, which cells are joined, and landmarks.

mod labels;
mod landmarks;

use alloc::vec::Vec;
use core::ops::Range;

use self::labels::Labels;
pub(crate) use self::landmarks::Landmarks;
use super::cost_map::{Code, CostMap};
use super::entry_costs::{Cheapest, EntryCosts};
use super::expander::Expander;
use super::stops::Stops;
use crate::bitmap::passability::Passability;
use crate::bitmap::rows::BitRows;
use crate::bitmap::tiles::{BitTiles, OWNED};
use crate::budget::{Budget, Refused};
use crate::grid::{Neighbourhood, Pos, Shape};

#[derive(Clone)]
pub(crate) struct Prepared {
    pub(crate) expander: Expander<'static>,
    pub(crate) map: CostMap,
    /// By index in the grid, the costs that do not fit a code. It is empty until there is one.
    large: Vec<u64>,
    pub(crate) open: BitRows,
    /// None on a grid so thin that they would be mostly empty.
    pub(crate) tiles: Option<BitTiles>,
    pub(crate) stops: Stops,
    pub(crate) labels: Labels,
    pub(crate) landmarks: Landmarks,
    open_count: usize,
    /// The cells whose code is `map.least`. There are some, unless none is open.
    least_count: usize,
}

impl Prepared {
    /// Reads the costs. The labels and the landmarks have yet to be built.
    #[inline]
    pub(crate) fn load(
        expander: &Expander<'_>,
        costs: &dyn EntryCosts,
        budget: &mut Budget,
    ) -> Result<Self, Refused> {
        let shape = expander.shape;
        let mut this = Self {
            expander: expander.to_static(),
            map: CostMap::default(),
            large: Vec::new(),
            open: BitRows::default(),
            tiles: None,
            stops: Stops::none(shape, budget)?,
            labels: Labels::new(shape, &expander.moves, budget)?,
            landmarks: Landmarks::default(),
            open_count: 0,
            least_count: 0,
        };
        if shape.len() == 0 {
            return Ok(this);
        }
        this.map.load(shape, &|first, codes| costs.read_codes(first, codes), budget)?;
        this.map.pack(&mut this.open, budget)?;
        this.count();
        this.settle();
        if this.map.most == CostMap::LARGE {
            this.large = budget.with_capacity(shape.len())?;
            this.large.extend(shape.positions().map(|pos| costs.cost(pos).unwrap_or(0)));
        }
        this.place_stops();
        if shape.rows.min(shape.cols) >= OWNED / 4 {
            // From the codes, so that a closure that changes its mind cannot make the copies disagree.
            this.tiles = Some(BitTiles::whole(&this, shape, budget)?);
        }
        Ok(this)
    }

    #[inline]
    pub(crate) fn shape(&self) -> Shape {
        self.expander.shape
    }

    #[inline]
    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.map.codes[..])
            + size_of_val(&self.large[..])
            + self.open.bytes()
            + self.tiles.as_ref().map_or(0, BitTiles::bytes)
            + self.stops.bytes()
            + self.labels.bytes()
            + self.expander.links.bytes()
    }

    /// The cost of every open cell, if they have the same.
    #[inline]
    pub(crate) fn even_cost(&self) -> Option<u64> {
        self.expander.promised_least.filter(|_| self.least_count == self.open_count)
    }

    #[inline]
    fn count_of(&self, wanted: Code) -> usize {
        // Narrow sums, of which a vector holds more.
        let in_chunk = |codes: &[Code]| codes.iter().map(|&code| u16::from(code == wanted)).sum::<u16>();
        self.map.codes.chunks(u16::MAX.into()).map(|codes| usize::from(in_chunk(codes))).sum()
    }

    #[inline]
    fn count(&mut self) {
        self.open_count = self.map.codes.len() - self.count_of(CostMap::WALL);
        self.least_count = if self.open_count == 0 { 0 } else { self.count_of(self.map.least) };
    }

    #[inline]
    pub(crate) fn get(&self, pos: Pos) -> Option<u64> {
        match self.map.code(pos) {
            CostMap::WALL => None,
            CostMap::LARGE => Some(self.large_cost(pos)),
            code => Some(code.into()),
        }
    }

    #[cold]
    #[inline]
    fn large_cost(&self, pos: Pos) -> u64 {
        self.large[self.shape().index(pos)].max(CostMap::LARGE.into())
    }

    /// Whether a cell, by its padded index, is open and has a neighbour of another cost. Free cells count too, since
    /// all ways across them tie.
    #[inline]
    fn is_uneven(&self, cell: usize) -> bool {
        let stride = self.map.layout.stride();
        let own = self.map.codes[cell];
        let differs = |any: bool, &code: &Code| any || code != own && code != CostMap::WALL;
        let row_differs = |middle: usize| self.map.codes[middle - 1..middle + 2].iter().fold(false, differs);
        (own != CostMap::WALL)
            & ((own == 0) | row_differs(cell - stride) | row_differs(cell) | row_differs(cell + stride))
    }

    #[inline]
    fn place_stops(&mut self) {
        if self.expander.connectivity.is_some() && (self.map.least < self.map.most || self.map.least == 0) {
            for pos in self.shape().positions() {
                self.stops.set(pos, self.is_uneven(self.map.layout.index(pos)));
            }
        }
        for (end, _) in self.expander.links.iter() {
            self.stops.set(end, true);
        }
    }

    /// Follows a change of the costs round a position, or of its links.
    #[inline]
    pub(crate) fn review_stop(&mut self, pos: Pos) {
        if self.shape().contains(pos) {
            let is_stop =
                self.is_uneven(self.map.layout.index(pos)) || !self.expander.links.exits(pos).is_empty();
            self.stops.set(pos, is_stop);
        }
    }

    #[inline]
    pub(crate) fn open_count(&self) -> usize {
        self.open_count
    }

    /// Changes a cell, and returns its old code. `settle` must follow.
    #[inline]
    pub(crate) fn set(&mut self, pos: Pos, cost: Option<u64>) -> Code {
        let code = CostMap::encode(cost);
        if let Some(cost) = cost.filter(|_| code == CostMap::LARGE) {
            let shape = self.shape();
            self.large.resize(shape.len(), 0);
            self.large[shape.index(pos)] = cost;
        }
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
        self.review_stop(pos);
        for &offset in Neighbourhood::EIGHT.offsets() {
            self.review_stop(pos.shifted(offset));
        }
        before
    }

    /// Makes the least cost exact again after some edits, and the greatest too if the ground is even.
    #[inline]
    pub(crate) fn settle(&mut self) {
        if self.least_count == 0 {
            self.map.measure();
            self.count();
        } else if self.least_count == self.open_count {
            self.map.most = self.map.least;
        }
        self.expander.refresh();
        // A large code is only a weak bound, so a search is then left to find its own.
        self.expander.promised_least = (self.map.least < CostMap::LARGE).then_some(self.map.least.into());
    }
}

impl Passability for Prepared {
    #[inline]
    fn is_open(&self, pos: Pos) -> bool {
        self.map.code(pos) != CostMap::WALL
    }

    #[inline]
    fn open_block(&self, origin: Pos) -> u64 {
        self.open.open_block(origin)
    }

    #[inline]
    fn open_run(&self, first: Pos, if_open: u8, bytes: &mut [u8]) {
        self.map.open_run(first, if_open, bytes);
    }
}

impl EntryCosts for Prepared {
    #[inline]
    fn cost(&self, pos: Pos) -> Option<u64> {
        self.get(pos)
    }

    #[inline]
    fn read_codes(&self, first: Pos, codes: &mut [Code]) {
        codes.copy_from_slice(&self.map.codes[self.map.layout.index(first)..][..codes.len()]);
    }

    #[inline]
    fn read_if_even(&self, first: Pos, cost: u8, bytes: &mut [u8]) -> bool {
        self.open_run(first, 1, bytes);
        self.even_cost() == Some(cost.into())
    }
}

impl Cheapest for Prepared {
    #[inline]
    fn least_in(&self, row: usize, cols: Range<usize>) -> u64 {
        cols.filter_map(|col| self.get(Pos { row, col })).fold(u64::MAX, u64::min)
    }
}
