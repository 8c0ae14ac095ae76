//! Four-way paths between two cells: Hadlock's detour levels, on blocks, from both ends.
//!
//! A step toward the goal leaves `steps + manhattan` as it is, and a step away adds 2. So level k is a
//! plain flood along the free moves (see `compass`), and its other moves seed level k + 1.
//!
//! Where levels grow costly, a second wave starts at the goal and takes the same moves backwards. The
//! waves take turns, a whole level at a time. While they have not met, no path has as few detours as
//! their levels add up to; so the first cell that they share is on a shortest path.

use alloc::vec::Vec;
use core::mem;

use super::Outcome;
use super::bits::{self, Moved};
use super::compass::{Compass, FreeMoves};
use super::survey::Survey;
use super::table::BlockTable;
use super::tiling::Tiling;
use super::worklist::Worklist;
use crate::grid::{Pos, Shape};

// The words of a block. Words 0 and 1 hold the cells closed to each wave: walls, and those it has taken.
const FROM_START: usize = 0;
const FROM_GOAL: usize = 1;
/// Cells taken on an odd level. With the Manhattan distance this gives the steps modulo 4.
const ODD: usize = 2;
/// Seeds: one word for the level that runs, and one for each wave's next. They trade roles.
const SEEDS: [usize; 3] = [3, 4, 5];

/// The goal's wave starts once a level of the start's wave takes more visits than this...
const VISITS_ALONE: usize = 48;
/// ...and its visits count this many times over, since it heads away from the start in open country.
const GOAL_WAVE_WEIGHT: usize = 2;

#[derive(Default)]
pub(in crate::engine) struct DetourMemory {
    table: BlockTable<6>,
    lists: [Worklist; 2],
    spare: Worklist,
}

#[derive(Clone, Copy)]
struct Wave {
    /// The word that holds the seeds of its next level.
    seeds: usize,
    levels: usize,
    /// What its last level cost, as a guess at the next.
    visits: usize,
}

struct Detour<'a> {
    memory: &'a mut DetourMemory,
    survey: &'a dyn Survey,
    tiling: Tiling,
    ends: [Pos; 2],
    waves: [Wave; 2],
    spare_seeds: usize,
}

/// A shortest path between two different cells.
pub(in crate::engine) fn path(
    memory: &mut DetourMemory,
    survey: &dyn Survey,
    shape: Shape,
    ends: [Pos; 2],
    limit: usize,
) -> Outcome {
    let tiling = Tiling::new(shape);
    memory.table.begin(tiling);
    memory.lists.iter_mut().chain([&mut memory.spare]).for_each(Worklist::clear);
    let waves =
        [(SEEDS[0], 0), (SEEDS[1], VISITS_ALONE)].map(|(seeds, visits)| Wave { seeds, levels: 0, visits });
    let outcome = Detour { memory, survey, tiling, ends, waves, spare_seeds: SEEDS[2] }.run(limit);
    memory.table.end(memory.lists.iter().chain([&memory.spare]).flat_map(Worklist::as_slice));
    outcome
}

impl Detour<'_> {
    fn run(&mut self, limit: usize) -> Outcome {
        let [start, goal] = self.ends;
        for (side, end) in self.ends.into_iter().enumerate() {
            let block = self.tiling.block(end);
            if self.memory.table.tags[block] == 0 {
                survey_block(&mut self.memory.table, self.survey, self.tiling, goal, block);
            }
            let words = &mut self.memory.table.words[block];
            if words[side] & bits::bit(end) != 0 {
                return Outcome::NoPath;
            }
            self.memory.lists[side].offer(block, &mut words[self.waves[side].seeds], bits::bit(end));
        }
        // Until its own wave starts, the goal stands in for it.
        self.toggle_goal();
        let compasses = [Compass::new(goal, false), Compass::new(goal, true)];
        loop {
            let [ahead, behind] = self.waves;
            let side = usize::from(behind.visits < ahead.visits);
            let mut levels = [ahead.levels, behind.levels].map(|levels| levels.saturating_sub(1));
            levels[side] = self.waves[side].levels;
            let steps = start.manhattan(goal) + 2 * (levels[0] + levels[1]);
            if steps > limit {
                return Outcome::TooLong;
            }
            let meeting = if side == FROM_START {
                self.level::<FROM_START>(&compasses[side])
            } else {
                if behind.levels == 0 {
                    self.toggle_goal();
                }
                self.level::<FROM_GOAL>(&compasses[side])
            };
            if let Some(meeting) = meeting {
                return Outcome::Found(self.trace(meeting, levels, steps));
            }
            if self.memory.lists[side].as_slice().is_empty() {
                return Outcome::NoPath;
            }
        }
    }

    fn toggle_goal(&mut self) {
        let goal = self.ends[FROM_GOAL];
        self.memory.table.words[self.tiling.block(goal)][FROM_GOAL] ^= bits::bit(goal);
    }

    /// Floods the next level of one wave, and stops early at a cell of the other.
    fn level<const SIDE: usize>(&mut self, compass: &Compass) -> Option<Pos> {
        let DetourMemory { table, lists, spare } = &mut *self.memory;
        let (mut now, mut later) = (mem::take(&mut lists[SIDE]), mem::take(spare));
        let (seeds_now, seeds_later) = (self.waves[SIDE].seeds.min(5), self.spare_seeds.min(5));
        let odd = if self.waves[SIDE].levels % 2 == 1 { !0 } else { 0 };
        let (stride, mut visits, mut meeting) = (self.tiling.stride, 0, None);

        while let Some(block) = now.pop() {
            visits += 1;
            if table.tags[block] == 0 {
                survey_block(table, self.survey, self.tiling, self.ends[FROM_GOAL], block);
            }
            let free = compass.free_moves(table.tags[block]);
            let all = table.words.as_mut_slice();
            let words = &mut all[block];
            let seeds = mem::take(&mut words[seeds_now]);
            let gained = free.slide(seeds, !words[SIDE]);
            if gained == 0 {
                continue;
            }
            if gained & words[1 - SIDE] != 0 {
                meeting = Some(bits::first(meet::<SIDE>(words, free, seeds, odd), self.tiling.origin(block)));
                break;
            }
            words[SIDE] |= gained;
            words[ODD] |= gained & odd;

            let mut offer = |block: usize, cells: u64, is_free: bool| {
                let (list, word) = if is_free { (&mut now, seeds_now) } else { (&mut later, seeds_later) };
                let words = &mut all[block];
                let cells = cells & !words[SIDE];
                list.offer(block, &mut words[word], cells);
            };
            // Free moves have nothing left to take in this block, so what remains beside is a detour.
            offer(block, bits::beside(gained), false);
            let mut hand_over = |block: usize, step: fn(u64) -> Moved, free_from: u64| {
                let cells = step(gained).beyond;
                if step(free_from).beyond != 0 {
                    offer(block, cells, true);
                } else {
                    offer(block, cells, false);
                }
            };
            hand_over(block - stride, bits::up, free.up);
            hand_over(block + stride, bits::down, free.down);
            hand_over(block - 1, bits::left, free.left);
            hand_over(block + 1, bits::right, free.right);
        }

        (lists[SIDE], *spare) = (later, now);
        let visits = if SIDE == FROM_GOAL { visits * GOAL_WAVE_WEIGHT } else { visits };
        self.waves[SIDE] = Wave { seeds: seeds_later, levels: self.waves[SIDE].levels + 1, visits };
        self.spare_seeds = seeds_now;
        meeting
    }

    fn trace(&self, meeting: Pos, levels: [usize; 2], steps: usize) -> Vec<Pos> {
        let mut cells = Vec::with_capacity(steps + 1);
        self.walk_back::<FROM_START>(meeting, levels[FROM_START], &mut cells);
        cells.reverse();
        cells.push(meeting);
        self.walk_back::<FROM_GOAL>(meeting, levels[FROM_GOAL], &mut cells);
        cells
    }

    /// Pushes the cells after `from` on the way to where its wave began.
    fn walk_back<const SIDE: usize>(&self, from: Pos, level: usize, cells: &mut Vec<Pos>) {
        let goal = self.ends[FROM_GOAL];
        let (mut at, mut odd, mut heading) = (from, level % 2 == 1, 0);
        while at != self.ends[SIDE] {
            // Straight on is tried first: it is usually right, and so predictable.
            let (down, right) = [(-1, 0), (0, -1), (1, 0), (0, 1)][heading % 4];
            // Shifted by a block, so that a step off the top or left lands in the border.
            let shifted =
                Pos::new((at.row + 8).wrapping_add_signed(down), (at.col + 8).wrapping_add_signed(right));
            let words = &self.memory.table.words[shifted.row / 8 * self.tiling.stride + shifted.col / 8];
            let next = Pos::new(at.row.wrapping_add_signed(down), at.col.wrapping_add_signed(right));
            let recedes = match heading % 4 {
                0 => at.row <= goal.row,
                1 => at.col <= goal.col,
                2 => at.row >= goal.row,
                _ => at.col >= goal.col,
            };
            let odd_there = odd ^ (recedes == (SIDE == FROM_GOAL));
            let level_matches = if odd_there { words[ODD] } else { !words[ODD] };
            if words[SIDE] & !words[1 - SIDE] & level_matches & bits::bit(shifted) == 0 {
                heading += 1;
            } else {
                (at, odd) = (next, odd_there);
                cells.push(at);
            }
        }
    }
}

#[inline(never)]
fn survey_block(table: &mut BlockTable<6>, survey: &dyn Survey, tiling: Tiling, goal: Pos, block: usize) {
    let origin = tiling.origin(block);
    let walls = !survey.open_block(origin);
    table.words[block][FROM_START] = walls;
    table.words[block][FROM_GOAL] = walls;
    table.tag(block, Compass::zone(origin, goal));
}

/// Takes the cells on the near side of the other wave, and returns those of its cells that come next.
#[cold]
fn meet<const SIDE: usize>(words: &mut [u64; 6], free: FreeMoves, seeds: u64, odd: u64) -> u64 {
    let theirs = words[1 - SIDE] & !words[SIDE];
    let gained = free.slide(seeds, !words[SIDE] & !theirs);
    words[SIDE] |= gained;
    words[ODD] |= gained & odd;
    (seeds | free.step(gained)) & theirs
}
