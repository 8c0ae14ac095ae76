//! Hadlock's detour levels, on blocks.
//!
//! Take a centre. A step toward it leaves `steps + manhattan` as it is, and a step away adds 2; for a wave
//! that runs outward it is the other way round. So a level is a plain flood along the *free* moves, and the
//! other moves seed the next level. On the folded grid (see `fold`) toward the centre is always up and left.

use core::mem;

use crate::bitmap::bits::{self, Moved};
use crate::bitmap::blocks::BlockTable;
use crate::bitmap::blocks::MirroredLayout;
use crate::bitmap::passability::Passability;
use crate::collections::worklist::Worklist;
use crate::grid::{Pos, Shape};

// The two waves. A block's word of the same number holds the cells closed to it: walls, and those it has taken.
pub(super) const INWARD: usize = 0;
pub(super) const OUTWARD: usize = 1;
/// Cells taken on an odd level. With the Manhattan distance this gives the steps modulo 4.
const ODD: usize = 2;
/// Three words of seeds: one for the level that runs, and one for each wave's next. They trade roles.
const SEEDS: usize = 3;
type Words = [u64; 6];

// The tags of a block.
const PLAIN: u8 = 1;
const ON_A_CREASE: u8 = 2;

#[derive(Default)]
pub(in crate::engine) struct LevelsMemory {
    table: BlockTable<6>,
    /// The blocks with seeds in each of the three words.
    lists: [Worklist; 3],
}

#[derive(Clone, Copy)]
pub(super) struct Wave {
    /// Which of the seed words holds its next level.
    seeds: usize,
    pub(super) levels: usize,
    /// The visits to blocks that its last level took.
    pub(super) visits: usize,
}

pub(super) struct Levels<'a> {
    memory: &'a mut LevelsMemory,
    survey: &'a dyn Passability,
    fold: MirroredLayout,
    pub(super) waves: [Wave; 2],
}

/// The vertical and the horizontal move toward the centre, or away from it.
#[inline]
pub(super) fn moves(inward: bool, cells: u64) -> [Moved; 2] {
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

impl<'a> Levels<'a> {
    /// Runs `search` on levels about `centre`, and leaves the memory ready for the next.
    pub(super) fn with<R>(
        memory: &'a mut LevelsMemory,
        survey: &'a dyn Passability,
        (shape, centre): (Shape, Pos),
        search: impl FnOnce(&mut Self) -> R,
    ) -> R {
        let (fold, waves) =
            (MirroredLayout::new(shape, centre), [0, 1].map(|seeds| Wave { seeds, levels: 0, visits: 0 }));
        memory.table.begin(fold.len());
        memory.lists.iter_mut().for_each(Worklist::clear);
        let mut levels = Self { memory, survey, fold, waves };
        let result = search(&mut levels);
        let LevelsMemory { table, lists } = levels.memory;
        table.end(lists.iter().flat_map(Worklist::as_slice));
        result
    }

    /// Starts a wave at `pos`. If that is a wall, the wave is spent.
    pub(super) fn seed(&mut self, wave: usize, pos: Pos) {
        let (LevelsMemory { table, lists }, (block, cell)) = (&mut *self.memory, self.fold.locate(pos));
        if table.tags[block] == 0 {
            load_block(table, self.survey, &self.fold, block);
        }
        lists[wave].offer(&mut table.words, [SEEDS + wave, wave], [(block, cell)]);
    }

    pub(super) fn is_spent(&self, wave: usize) -> bool {
        self.memory.lists[self.waves[wave].seeds].as_slice().is_empty()
    }

    pub(super) fn blocks_surveyed(&self) -> usize {
        self.memory.table.tagged
    }

    /// Gives a seeded cell to a wave, or takes it back.
    pub(super) fn toggle(&mut self, wave: usize, pos: Pos) {
        let (block, cell) = self.fold.locate(pos);
        self.memory.table.words[block][wave] ^= cell;
    }

    /// The bit of `pos`, which may be one step off the grid, and the cells of its block that a wave took on
    /// even levels and on odd ones.
    #[inline]
    pub(super) fn taken_round(&self, wave: usize, pos: Pos) -> (u64, [u64; 2]) {
        let (block, cell) = self.fold.locate(pos);
        let words = &self.memory.table.words[block];
        let taken = words[wave] & !words[1 - wave];
        (cell, [taken & !words[ODD], taken & words[ODD]])
    }

    /// Floods the next level of a wave. It stops early at a cell of the other wave, and returns that.
    #[inline(never)]
    pub(super) fn flood<const WAVE: usize>(&mut self) -> Option<Pos> {
        let LevelsMemory { table, lists } = &mut *self.memory;
        let Wave { seeds: this, levels, .. } = self.waves[WAVE];
        let next = 3 - this - self.waves[1 - WAVE].seeds;
        let [now, later] = lists.get_disjoint_mut([this, next]).expect("the roles are distinct");
        // The `min` changes nothing, but spares the loop its bounds checks.
        let [to_now, to_later] = [this, next].map(|role| [(SEEDS + role).min(SEEDS + 2), WAVE]);
        let (inward, odd, stride) =
            (WAVE == INWARD, if levels % 2 == 1 { !0 } else { 0 }, self.fold.stride());
        let mut visits = 0;

        while let Some(block) = now.pop() {
            visits += 1;
            let mut tag = table.tags[block];
            if tag == 0 {
                tag = load_block(table, self.survey, &self.fold, block);
            }
            let all = table.words.as_mut_slice();
            let words = &mut all[block];
            let seeds = mem::take(&mut words[to_now[0]]);
            let gained = slide(inward, seeds, !words[WAVE]);
            if gained == 0 {
                continue;
            }
            if gained & words[1 - WAVE] != 0 {
                return Some(self.fold.first(block, meet::<WAVE>(words, seeds, odd)));
            }
            words[WAVE] |= gained;
            words[ODD] |= gained & odd;

            let (inner, outer) = ([block - stride, block - 1], [block + stride, block + 1]);
            let (ahead, behind) = if inward { (inner, outer) } else { (outer, inner) };
            let (free, detours) = (moves(inward, gained), moves(!inward, gained));
            let [vertical, horizontal] = [0, 1].map(|axis| (behind[axis], detours[axis].beyond));
            later.offer(all, to_later, [(block, within(detours)), vertical, horizontal]);
            // A wave that heads the wrong way has nothing ahead of it, visit after visit: worth a branch.
            let onward = [0, 1].map(|axis| (ahead[axis], free[axis].beyond & !all[ahead[axis]][WAVE]));
            if onward[0].1 | onward[1].1 != 0 {
                now.offer(all, to_now, onward);
            }
            if tag == ON_A_CREASE {
                for (offer, is_inward) in self.fold.across_creases(block, gained).into_iter().flatten() {
                    let (list, words) =
                        if is_inward == inward { (&mut *now, to_now) } else { (&mut *later, to_later) };
                    list.offer(all, words, [offer]);
                }
            }
        }
        self.waves[WAVE] = Wave { seeds: next, levels: levels + 1, visits };
        None
    }
}

/// Asks the policy about a block, and returns its new tag.
#[inline(never)]
fn load_block(
    table: &mut BlockTable<6>,
    survey: &dyn Passability,
    fold: &MirroredLayout,
    block: usize,
) -> u8 {
    let bands = fold.bands(block);
    let walls = !fold.open_cells(survey, bands);
    table.words[block][..=OUTWARD].fill(walls);
    let tag = if fold.is_on_a_crease(bands) { ON_A_CREASE } else { PLAIN };
    table.tag(block, tag);
    tag
}

/// Takes the cells on the near side of the other wave, and returns those of its cells that come next.
#[cold]
fn meet<const WAVE: usize>(words: &mut Words, seeds: u64, odd: u64) -> u64 {
    let (inward, theirs) = (WAVE == INWARD, words[1 - WAVE] & !words[WAVE]);
    let gained = slide(inward, seeds, !words[WAVE] & !theirs);
    words[WAVE] |= gained;
    words[ODD] |= gained & odd;
    (seeds | within(moves(inward, gained))) & theirs
}
