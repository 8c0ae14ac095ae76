//! Eight-way paths between two cells: breadth-first rings, on blocks, from both ends.
//!
//! An eight-way ring runs along rows and columns, so one visit to a block moves up to eight cells of it.
//! The smaller ring moves next, and the first cell that the two waves share is on a shortest path.

use alloc::vec::Vec;
use core::mem;

use super::Outcome;
use crate::bitmap::bits::{self, down, left, right, up};
use crate::bitmap::blocks::BlockLayout;
use crate::bitmap::blocks::BlockTable;
use crate::bitmap::passability::Passability;
use crate::collections::worklist::Worklist;
use crate::grid::{Corners, Neighbourhood, Pos, Shape};

// The words of a block. Words 0 and 1 hold the cells closed to each wave: walls, and those it has taken.
/// The two low bits of each cell's distance from its wave's end.
const PHASE: [usize; 2] = [2, 3];
/// Cells offered to the ring that is being made.
const OFFERED: usize = 4;

#[derive(Default)]
pub(in crate::engine) struct RingsMemory {
    table: BlockTable<5>,
    /// Each wave's outermost ring, as blocks and their cells.
    rings: [Vec<(usize, u64)>; 2],
    offered: Worklist,
}

struct Rings<'a> {
    memory: &'a mut RingsMemory,
    survey: &'a dyn Passability,
    tiling: BlockLayout,
    corners: Corners,
    radii: [usize; 2],
}

/// A shortest path between two different cells.
pub(in crate::engine) fn path(
    memory: &mut RingsMemory,
    survey: &dyn Passability,
    shape: Shape,
    corners: Corners,
    ends: [Pos; 2],
    limit: usize,
) -> Outcome {
    let tiling = BlockLayout::new(shape);
    memory.table.begin(tiling.len());
    memory.offered.clear();
    let outcome = Rings { memory, survey, tiling, corners, radii: [0; 2] }.run(ends, limit);
    memory.table.end(memory.offered.as_slice());
    outcome
}

impl Rings<'_> {
    fn run(&mut self, ends: [Pos; 2], limit: usize) -> Outcome {
        for (side, end) in ends.into_iter().enumerate() {
            self.offer(side, [(self.tiling.block(end), bits::bit(end))]);
            self.take_ring(side);
        }
        loop {
            let side = usize::from(self.memory.rings[1].len() < self.memory.rings[0].len());
            if self.memory.rings[side].is_empty() {
                return Outcome::NoPath;
            }
            if self.radii[0] + self.radii[1] >= limit {
                return Outcome::TooLong;
            }
            if self.corners == Corners::Always {
                self.offer_ring(side, |_, _, cells| [cells; 4]);
            } else {
                self.offer_ring(side, Self::diagonal_movers);
            }
            self.radii[side] += 1;
            if let Some(meeting) = self.take_ring(side) {
                let mut cells = Vec::with_capacity(self.radii[0] + self.radii[1] + 1);
                self.walk_back(0, meeting, &mut cells);
                cells.reverse();
                cells.push(meeting);
                self.walk_back(1, meeting, &mut cells);
                return Outcome::Found(cells);
            }
        }
    }

    /// The cells of a block that are not walls. A cell that both waves have taken ends the search.
    #[inline]
    fn open(&mut self, block: usize) -> u64 {
        if self.memory.table.tags[block] == 0 {
            self.load_block(block);
        }
        let words = &self.memory.table.words[block];
        !(words[0] & words[1])
    }

    #[inline(never)]
    fn load_block(&mut self, block: usize) {
        let walls = !self.survey.open_block(self.tiling.origin(block));
        self.memory.table.words[block][..2].fill(walls);
        self.memory.table.tag(block, 1);
    }

    /// Which of `cells` the corner rule lets go up-left, up-right, down-left and down-right.
    #[inline]
    fn diagonal_movers(&mut self, block: usize, cells: u64) -> [u64; 4] {
        let (stride, here) = (self.tiling.stride, self.open(block));
        let free_above = down(here).within | down(self.open(block - stride)).beyond;
        let free_below = up(here).within | up(self.open(block + stride)).beyond;
        let free_left = right(here).within | right(self.open(block - 1)).beyond;
        let free_right = left(here).within | left(self.open(block + 1)).beyond;
        let both = self.corners == Corners::BothSidesFree;
        [(free_above, free_left), (free_above, free_right), (free_below, free_left), (free_below, free_right)]
            .map(|(one, other)| cells & if both { one & other } else { one | other })
    }

    /// Moves a wave's ring one step in all eight directions: first sideways, then up and down.
    #[inline(never)]
    fn offer_ring(&mut self, side: usize, diagonal_movers: impl Fn(&mut Self, usize, u64) -> [u64; 4]) {
        let (ring, tiling) = (mem::take(&mut self.memory.rings[side]), self.tiling);
        for &(block, cells) in &ring {
            let [up_left, up_right, down_left, down_right] = diagonal_movers(self, block, cells);
            let leftward = [left(up_left), left(cells), left(down_left)];
            let rightward = [right(up_right), right(cells), right(down_right)];
            let staying = [0, 1, 2].map(|row| leftward[row].within | cells | rightward[row].within);
            self.offer(side, tiling.column_offers(block, staying));
            if leftward[1].beyond != 0 {
                self.offer(side, tiling.column_offers(block - 1, leftward.map(|moved| moved.beyond)));
            }
            if rightward[1].beyond != 0 {
                self.offer(side, tiling.column_offers(block + 1, rightward.map(|moved| moved.beyond)));
            }
        }
        self.memory.rings[side] = ring;
    }

    #[inline]
    fn offer<const N: usize>(&mut self, side: usize, offers: [(usize, u64); N]) {
        self.memory.offered.offer(&mut self.memory.table.words, [OFFERED, side & 1], offers);
    }

    /// Makes the offered cells a wave's new ring, and stops early at a cell of the other wave.
    fn take_ring(&mut self, side: usize) -> Option<Pos> {
        let phase = [1, 2].map(|bit| if self.radii[side] & bit == 0 { 0 } else { !0 });
        self.memory.rings[side].clear();
        while let Some(block) = self.memory.offered.pop() {
            let open = self.open(block);
            let words = &mut self.memory.table.words[block];
            let cells = mem::take(&mut words[OFFERED]) & open;
            let shared = cells & words[1 - side];
            if shared != 0 {
                return Some(bits::first(shared, self.tiling.origin(block)));
            }
            words[side] |= cells;
            words[PHASE[0]] |= cells & phase[0];
            words[PHASE[1]] |= cells & phase[1];
            if cells != 0 {
                self.memory.rings[side].push((block, cells));
            }
        }
        None
    }

    /// Pushes the cells after `from` on the way to where its wave began.
    fn walk_back(&self, side: usize, from: Pos, cells: &mut Vec<Pos>) {
        let has = |pos: Pos, word: usize| {
            self.memory.table.words[self.tiling.block(pos)][word] & bits::bit(pos) != 0
        };
        let is_free = |pos: Pos| !(has(pos, 0) && has(pos, 1));
        // The move that served last is tried first: it usually serves again.
        let (moves, mut at, mut heading) = (Neighbourhood::eight(self.corners), from, 0);
        for distance in (0..self.radii[side]).rev() {
            let phase = [distance & 1 != 0, distance & 2 != 0];
            let is_next =
                |&pos: &Pos| has(pos, side) && is_free(pos) && PHASE.map(|word| has(pos, word)) == phase;
            at = loop {
                match moves.pass(self.tiling.shape, at, moves.offsets()[heading], is_free).filter(is_next) {
                    Some(next) => break next,
                    None => heading = (heading + 1) % 8,
                }
            };
            cells.push(at);
        }
    }
}
