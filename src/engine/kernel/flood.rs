//! The flood: spreads inside a block until nothing changes, then hands its edges to the neighbours.
//!
//! It is the only kernel that runs callbacks and opens gates.

use alloc::vec;
use alloc::vec::Vec;
use core::mem;

use crate::bitmap::bits::{self, SIDE, down, left, right, up};
use crate::bitmap::blocks::BlockLayout;
use crate::bitmap::blocks::BlockTable;
use crate::collections::worklist::Worklist;
use crate::engine::cell_policy::PolicyGrid;
use crate::engine::cell_policy::{Access, CellPolicy, Orders, Wave};
use crate::engine::error::{SearchError, inside};
use crate::grid::{Neighbourhood, Pos, Wrap};

// The words of a block.
/// Cells that the wave need not touch again: walls, those it has entered, and gates that it waits at.
const DONE: usize = 0;
/// Watched cells and gates.
const SPECIAL: usize = 1;
const SHUT: usize = 2;
/// Cells that the wave has touched and not yet dealt with.
const TOUCHED: usize = 3;

/// The columns that are surveyed together.
const STRIP: usize = 32 * SIDE;

#[derive(Default)]
pub(in crate::engine) struct FloodMemory {
    table: BlockTable<4>,
    active: Worklist,
    orders: Orders,
}

/// Why a flood ended early.
enum Halt {
    Stopped,
    Failed(SearchError),
}

struct Flood<'a, 'g, T, P> {
    memory: &'a mut FloodMemory,
    map: &'a mut PolicyGrid<'g, T, P>,
    tiling: BlockLayout,
    reached: Vec<u64>,
}

/// The cells reached, a word for each block of the grid's `BlockLayout`.
pub(in crate::engine) fn flood<T, P: CellPolicy<T>>(
    memory: &mut FloodMemory,
    map: &mut PolicyGrid<'_, T, P>,
    moves: &Neighbourhood,
    starts: &[Pos],
    from_outside: bool,
) -> Result<Vec<u64>, SearchError> {
    let tiling = BlockLayout::new(map.grid.shape());
    memory.table.begin(tiling.len());
    memory.active.clear();
    memory.orders.to_open.clear();
    memory.orders.stop = false;
    let mut flood = Flood { memory, map, tiling, reached: vec![0; tiling.len()] };
    for &start in starts {
        flood.touch([(tiling.block(start), bits::bit(start))]);
    }
    if from_outside {
        tiling.outside_of(moves.interior(tiling.shape)).for_each(|rim| flood.touch([rim]));
    }

    let moves = moves.for_reach();
    let ended = match moves.wrap() {
        Wrap::Neither if moves.moves_like(&Neighbourhood::FOUR) => {
            flood.run(bits::beside, Flood::hand_over_edges)
        }
        Wrap::Neither if moves.moves_like(&Neighbourhood::EIGHT) => {
            flood.run(around, Flood::hand_over_edges_and_corners)
        }
        _ => flood.run(|_| 0, |flood, block, cells| flood.step_each(&moves, block, cells)),
    };
    let Flood { memory, reached, .. } = flood;
    memory.table.end(memory.active.as_slice());
    match ended {
        Ok(()) | Err(Halt::Stopped) => Ok(reached),
        Err(Halt::Failed(error)) => Err(error),
    }
}

/// The cells of the same block that are at most one eight-way step from `cells`.
#[inline]
fn around(cells: u64) -> u64 {
    let wide = left(cells).within | cells | right(cells).within;
    up(wide).within | wide | down(wide).within
}

/// Whether no two of `cells` touch, even at a corner. Then they cut nothing off, and the rest fills at once.
#[inline]
fn are_lone(cells: u64) -> bool {
    // With no masks, the end of a row seems to touch the start of the next. That errs on the safe side.
    cells & (cells << 1 | cells << (SIDE - 1) | cells << SIDE | cells << (SIDE + 1)) == 0
}

impl<T, P: CellPolicy<T>> Flood<'_, '_, T, P> {
    /// `spread` moves cells inside their block, if it can, and `pass_on` does the rest.
    #[inline]
    fn run(
        &mut self,
        spread: impl Fn(u64) -> u64,
        pass_on: impl Fn(&mut Self, usize, u64),
    ) -> Result<(), Halt> {
        let spreads = spread(1) != 0;
        while let Some(block) = self.memory.active.pop() {
            self.survey_once(block);
            let before = self.reached[block];
            let mut touched = mem::take(&mut self.memory.table.words[block][TOUCHED]);
            loop {
                let words = &mut self.memory.table.words[block];
                // The wave halts at special cells, so that each is reported before what lies behind it.
                let plain = !words[DONE] & !words[SPECIAL];
                let (mut entered, mut front) = (0, touched & plain);
                if are_lone(!plain) && front != 0 && spreads {
                    (entered, front, touched) = (plain, 0, !0);
                }
                while front != 0 {
                    entered |= front;
                    touched |= spread(front);
                    front = touched & plain & !entered;
                }
                words[DONE] |= entered;
                self.reached[block] |= entered;
                let special = touched & !words[DONE];
                if special == 0 {
                    break;
                }
                touched = special | spread(self.meet(block, special)?);
            }
            // Nothing is ever reached in a border block, which has no neighbours to hand to.
            if self.reached[block] != before {
                pass_on(self, block, self.reached[block] ^ before);
            }
        }
        Ok(())
    }

    #[inline]
    fn touch<const N: usize>(&mut self, offers: [(usize, u64); N]) {
        self.memory.active.offer(&mut self.memory.table.words, [TOUCHED, DONE], offers);
    }

    #[inline]
    fn hand_over_edges(&mut self, block: usize, cells: u64) {
        let stride = self.tiling.stride;
        let [left, right, up, down] =
            [left(cells), right(cells), up(cells), down(cells)].map(|moved| moved.beyond);
        self.touch([(block - 1, left), (block + 1, right), (block - stride, up), (block + stride, down)]);
    }

    #[inline]
    fn hand_over_edges_and_corners(&mut self, block: usize, cells: u64) {
        let (left, right) = (left(cells), right(cells));
        for (block, cells) in
            [(block - 1, left.beyond), (block, left.within | cells | right.within), (block + 1, right.beyond)]
        {
            self.touch(self.tiling.column_offers(block, [cells; 3]));
        }
    }

    /// Wrapping and other offsets, a cell at a time.
    fn step_each(&mut self, moves: &Neighbourhood, block: usize, cells: u64) {
        let origin = self.tiling.origin(block);
        for from in bits::each(cells).map(|cell| bits::first(cell, origin)) {
            for &offset in moves.offsets() {
                if let Some(to) = self.tiling.shape.step(from, offset, moves.wrap()) {
                    self.touch([(self.tiling.block(to), bits::bit(to))]);
                }
            }
        }
    }

    /// Runs the callbacks for special cells that the wave touches, and returns those that it enters.
    /// It ends early at one that gives an order.
    #[inline]
    fn meet(&mut self, block: usize, cells: u64) -> Result<u64, Halt> {
        let (origin, grid) = (self.tiling.origin(block), self.map.grid);
        let (shut, mut entered) = (self.memory.table.words[block][SHUT], 0);
        for cell in bits::each(cells) {
            let (pos, orders) = (bits::first(cell, origin), &mut self.memory.orders);
            let mut is_open = shut & cell == 0;
            if !is_open {
                self.map.policy.blocked(pos, grid.cell(pos), &mut Wave(orders));
                // Most often a gate opens itself or nothing.
                is_open = !orders.stop && orders.to_open.pop_if(|gate| *gate == pos).is_some();
                self.memory.table.words[block][SHUT] ^= if is_open { cell } else { 0 };
            }
            if is_open {
                entered |= cell;
                self.map.policy.reached(pos, grid.cell(pos), &mut Wave(orders));
            }
            if orders.stop || !orders.to_open.is_empty() {
                // A gate that this opens is waited at only if its turn has come.
                self.memory.table.words[block][DONE] |= cells & (cell | (cell - 1));
                self.reached[block] |= entered;
                return self.obey().map(|()| entered);
            }
        }
        self.memory.table.words[block][DONE] |= cells;
        self.reached[block] |= entered;
        Ok(entered)
    }

    fn obey(&mut self) -> Result<(), Halt> {
        while let Some(pos) = self.memory.orders.to_open.pop() {
            let block = self.tiling.block(inside(self.tiling.shape, pos).map_err(Halt::Failed)?);
            self.survey_once(block);
            let words = &mut self.memory.table.words[block];
            let gate = words[SHUT] & bits::bit(pos);
            let waited_at = gate & words[DONE];
            words[SHUT] ^= gate;
            words[DONE] ^= waited_at;
            self.touch([(block, waited_at)]);
        }
        if self.memory.orders.stop { Err(Halt::Stopped) } else { Ok(()) }
    }

    #[inline]
    fn survey_once(&mut self, block: usize) {
        if self.memory.table.tags[block] == 0 {
            self.load_block(block);
        }
    }

    /// Surveys the strip of blocks that holds `block`. A flood tends to need them all, and long rows read faster.
    #[inline(never)]
    fn load_block(&mut self, block: usize) {
        let (origin, shape, table) = (self.tiling.origin(block), self.tiling.shape, &mut self.memory.table);
        if !shape.contains(origin) {
            table.words[block][DONE] = !0;
            return table.tag(block, 1);
        }
        let first = Pos::new(origin.row, origin.col - origin.col % STRIP);
        let (mut rows, width) = ([[Access::Wall.flags(); STRIP]; SIDE], STRIP.min(shape.cols - first.col));
        for (row, bytes) in (first.row..shape.rows).zip(&mut rows) {
            self.map.access_run(Pos::new(row, first.col), &mut bytes[..width]);
        }
        for (along, block) in (0..width.div_ceil(SIDE)).zip(self.tiling.block(first)..) {
            let [passable, special] = bits::pack_planes(|row| rows[row].as_chunks().0[along]);
            let words = &mut table.words[block];
            (words[DONE], words[SPECIAL], words[SHUT]) =
                (!(passable | special), special, special & !passable);
            table.tag(block, 1);
        }
    }
}
