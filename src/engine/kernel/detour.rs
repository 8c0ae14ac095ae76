//! Four-way paths between two cells: Hadlock's detour levels, on blocks, from both ends.
//!
//! A step toward the goal leaves `steps + manhattan` as it is, and a step away adds 2. So level k is a
//! plain flood along the *free* moves, and its other moves seed level k + 1. On the folded grid (see
//! `fold`) the free moves are always up and left.
//!
//! Where levels grow costly, a second wave starts at the goal and takes the same moves backwards. The
//! waves take turns, a whole level at a time. While they have not met, no path has as few detours as
//! their levels add up to; so the first cell that they share is on a shortest path.

use alloc::vec::Vec;
use core::mem;

use super::Outcome;
use super::bits::{self, Moved};
use super::fold::Fold;
use super::survey::Survey;
use super::table::BlockTable;
use super::worklist::Worklist;
use crate::grid::{Pos, Shape};

// The words of a block. The first two hold the cells closed to each wave: walls, and those it has taken.
const FROM_START: usize = 0;
const FROM_GOAL: usize = 1;
/// Cells taken on an odd level. With the Manhattan distance this gives the steps modulo 4.
const ODD: usize = 2;
/// Seeds: one word for the level that runs, and one for each wave's next. They trade roles.
const SEEDS: [usize; 3] = [3, 4, 5];
type Words = [u64; 6];

// The tags of a block.
const PLAIN: u8 = 1;
const ON_A_CREASE: u8 = 2;

/// The goal's wave starts once blocks take more visits than this each, as they do in narrow passages.
/// In open country it would only flood the far side of the goal.
const VISITS_PER_BLOCK: usize = 8;

#[derive(Default)]
pub(in crate::engine) struct DetourMemory {
    table: BlockTable<6>,
    /// The blocks with seeds in each of the three words.
    lists: [Worklist; 3],
}

#[derive(Clone, Copy)]
struct Wave {
    /// Which of the seed words holds its next level.
    seeds: usize,
    levels: usize,
    /// What its last level cost, as a guess at the next.
    visits: usize,
}

struct Detour<'a> {
    memory: &'a mut DetourMemory,
    survey: &'a dyn Survey,
    fold: Fold,
    ends: [Pos; 2],
    waves: [Wave; 2],
}

/// A shortest path between two different cells.
pub(in crate::engine) fn path(
    memory: &mut DetourMemory,
    survey: &dyn Survey,
    shape: Shape,
    ends: [Pos; 2],
    limit: usize,
) -> Outcome {
    let fold = Fold::new(shape, ends[FROM_GOAL]);
    memory.table.begin(fold.len());
    memory.lists.iter_mut().for_each(Worklist::clear);
    let waves = [0, 1].map(|seeds| Wave { seeds, levels: 0, visits: 0 });
    let outcome = Detour { memory, survey, fold, ends, waves }.run(limit);
    memory.table.end(memory.lists.iter().flat_map(Worklist::as_slice));
    outcome
}

/// The vertical and the horizontal move toward the goal, or away from it.
#[inline]
fn moves(inward: bool, cells: u64) -> [Moved; 2] {
    if inward { [bits::up(cells), bits::left(cells)] } else { [bits::down(cells), bits::right(cells)] }
}

#[inline]
fn within([vertical, horizontal]: [Moved; 2]) -> u64 {
    vertical.within | horizontal.within
}

/// The `seeds` in `room`, and all of it that free moves reach from them.
#[inline]
fn slide(inward: bool, seeds: u64, room: u64) -> u64 {
    let mut gained = seeds & room;
    loop {
        let grown = gained | within(moves(inward, gained)) & room;
        if grown == gained {
            return gained;
        }
        gained = grown;
    }
}

impl Detour<'_> {
    fn run(&mut self, limit: usize) -> Outcome {
        for (side, end) in self.ends.into_iter().enumerate() {
            let (block, cell) = self.fold.locate(end);
            if self.memory.table.tags[block] == 0 {
                survey_block(&mut self.memory.table, self.survey, &self.fold, block);
            }
            let DetourMemory { table, lists } = &mut *self.memory;
            lists[side].offer(&mut table.words, [SEEDS[side], side], [(block, cell)]);
            if lists[side].as_slice().is_empty() {
                return Outcome::NoPath;
            }
        }
        // Until its own wave starts, the goal stands in for it.
        self.toggle_goal();
        let mut visits = 0;
        loop {
            let [ahead, behind] = self.waves;
            let is_winding = visits > VISITS_PER_BLOCK * (self.memory.table.tagged + 16);
            let side = usize::from((behind.levels > 0 || is_winding) && behind.visits < ahead.visits);
            let mut levels = [ahead.levels, behind.levels].map(|levels| levels.saturating_sub(1));
            levels[side] = self.waves[side].levels;
            let steps = self.ends[0].manhattan(self.ends[1]) + 2 * (levels[0] + levels[1]);
            if steps > limit {
                return Outcome::TooLong;
            }
            if side == FROM_GOAL && behind.levels == 0 {
                self.toggle_goal();
            }
            let meeting =
                if side == FROM_START { self.level::<FROM_START>() } else { self.level::<FROM_GOAL>() };
            if let Some(meeting) = meeting {
                return Outcome::Found(self.trace(meeting, levels, steps));
            }
            if self.memory.lists[self.waves[side].seeds].as_slice().is_empty() {
                return Outcome::NoPath;
            }
            visits += self.waves[side].visits;
        }
    }

    fn toggle_goal(&mut self) {
        let (block, cell) = self.fold.locate(self.ends[FROM_GOAL]);
        self.memory.table.words[block][FROM_GOAL] ^= cell;
    }

    /// Floods the next level of one wave, and stops early at a cell of the other.
    #[inline(never)]
    fn level<const SIDE: usize>(&mut self) -> Option<Pos> {
        let DetourMemory { table, lists } = &mut *self.memory;
        let Wave { seeds: this, levels, .. } = self.waves[SIDE];
        let next = 3 - this - self.waves[1 - SIDE].seeds;
        let [now, later] = lists.get_disjoint_mut([this, next]).expect("the roles are distinct");
        let (inward, odd, stride) =
            (SIDE == FROM_START, if levels % 2 == 1 { !0 } else { 0 }, self.fold.stride());
        let [to_now, to_later] = [this, next].map(|role| [(SEEDS[0] + role).min(SEEDS[2]), SIDE]);
        let mut visits = 0;

        while let Some(block) = now.pop() {
            visits += 1;
            let mut tag = table.tags[block];
            if tag == 0 {
                tag = survey_block(table, self.survey, &self.fold, block);
            }
            let all = table.words.as_mut_slice();
            let words = &mut all[block];
            let seeds = mem::take(&mut words[to_now[0]]);
            let gained = slide(inward, seeds, !words[SIDE]);
            if gained == 0 {
                continue;
            }
            if gained & words[1 - SIDE] != 0 {
                return Some(self.fold.first(block, meet::<SIDE>(words, seeds, odd)));
            }
            words[SIDE] |= gained;
            words[ODD] |= gained & odd;

            let (inner, outer) = ([block - stride, block - 1], [block + stride, block + 1]);
            let (ahead, behind) = if inward { (inner, outer) } else { (outer, inner) };
            let (free, detours) = (moves(inward, gained), moves(!inward, gained));
            let [vertical, horizontal] = [0, 1].map(|axis| (behind[axis], detours[axis].beyond));
            later.offer(all, to_later, [(block, within(detours)), vertical, horizontal]);
            // A wave that heads the wrong way has nothing ahead of it, visit after visit: worth a branch.
            let onward = [0, 1].map(|axis| (ahead[axis], free[axis].beyond & !all[ahead[axis]][SIDE]));
            if onward[0].1 | onward[1].1 != 0 {
                now.offer(all, to_now, onward);
            }
            if tag == ON_A_CREASE {
                for (offer, to_goal_side) in self.fold.across_creases(block, gained).into_iter().flatten() {
                    let (list, words) =
                        if to_goal_side == inward { (&mut *now, to_now) } else { (&mut *later, to_later) };
                    list.offer(all, words, [offer]);
                }
            }
        }
        self.waves[SIDE] = Wave { seeds: next, levels: levels + 1, visits };
        None
    }

    #[inline(never)]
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
        let (goal, all) = (self.ends[FROM_GOAL], self.memory.table.words.as_slice());
        let (mut at, mut odd) = (from, level % 2 == 1);
        // Each direction is followed as far as it goes: that is usually far, and so predictable.
        let mut follow = |at: &mut Pos, down: isize, right: isize| {
            while *at != self.ends[SIDE] {
                let next = Pos::new(at.row.wrapping_add_signed(down), at.col.wrapping_add_signed(right));
                let to_goal = |at: usize, goal: usize| goal.cast_signed() - at.cast_signed();
                let nears_goal = down * to_goal(at.row, goal.row) + right * to_goal(at.col, goal.col) > 0;
                let odd_there = odd ^ (nears_goal == (SIDE == FROM_START));
                let (block, cell) = self.fold.locate(next);
                let words = &all[block];
                if words[SIDE] & !words[1 - SIDE] & (if odd_there { words[ODD] } else { !words[ODD] }) & cell
                    == 0
                {
                    break;
                }
                (*at, odd) = (next, odd_there);
                cells.push(next);
            }
        };
        while at != self.ends[SIDE] {
            for (down, right) in [(-1, 0), (0, -1), (1, 0), (0, 1)] {
                follow(&mut at, down, right);
            }
        }
    }
}

/// Asks the policy about a block, and returns its new tag.
#[inline(never)]
fn survey_block(table: &mut BlockTable<6>, survey: &dyn Survey, fold: &Fold, block: usize) -> u8 {
    let bands = fold.bands(block);
    let walls = !fold.open_cells(survey, bands);
    table.words[block][..=FROM_GOAL].fill(walls);
    let tag = if fold.is_on_a_crease(bands) { ON_A_CREASE } else { PLAIN };
    table.tag(block, tag);
    tag
}

/// Takes the cells on the near side of the other wave, and returns those of its cells that come next.
#[cold]
fn meet<const SIDE: usize>(words: &mut Words, seeds: u64, odd: u64) -> u64 {
    let (inward, theirs) = (SIDE == FROM_START, words[1 - SIDE] & !words[SIDE]);
    let gained = slide(inward, seeds, !words[SIDE] & !theirs);
    words[SIDE] |= gained;
    words[ODD] |= gained & odd;
    (seeds | within(moves(inward, gained))) & theirs
}
