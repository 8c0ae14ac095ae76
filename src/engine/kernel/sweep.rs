//! Fields on even ground by sweeps over runs of open cells: a chamfer distance transform (Rosenfeld and
//! Pfaltz) that visits only what has changed.
//!
//! The rows are swept down, then up, until nothing is dirty. A dirty run of a row lowers the cells beside it
//! in the next, in one loop that the compiler vectorises, and the gain then spreads sideways from both ends.
//! There is no queue. A run whose ranks are far above the lowest that waits is put off, as in delta-stepping
//! (Meyer and Sanders), so that little is swept from ranks that will fall again.
//!
//! Invariants, which need a diagonal to cost at least a straight step:
//! - Open neighbours in a row differ by at most a straight step. So a run is reached whole or not at all.
//! - A cell that could still lower one in the row below is dirty or put off downward, and likewise
//!   upward. A cell that
//!   was lowered from straight or diagonally above, inside a run, can lower nothing above.
#![expect(clippy::inline_always, reason = "most runs are short, so a call would be much of their cost")]

use alloc::vec::Vec;
use core::mem;
use core::ops::Range;

use crate::allowance::{Allowance, Refused};
use crate::bitmap::bits::{self, WORD};
use crate::bitmap::rows::{BitRows, for_each_run};
use crate::engine::field::{Prices, Rank, Ranks, Seed, Surface};
use crate::grid::{Connectivity, Corners, narrow};

/// Work is counted in cells relaxed. This is what it costs besides to begin a run.
pub(in crate::engine) const WORK_PER_RUN: usize = 40;

/// How far above the lowest rank that waits a run is still swept. Less makes open maps slower, and more, rooms.
const HORIZON_STEPS: u32 = 256;

const DOWN: usize = 0;
const UP: usize = 1;

#[derive(Default)]
pub(in crate::engine) struct SweepMemory {
    dirty: [Dirty; 2],
    put_off: [Dirty; 2],
    /// The dirty cells of the row that is spreading.
    sources: Vec<u64>,
}

/// The cells that have yet to spread one way.
#[derive(Default)]
struct Dirty {
    cells: BitRows,
    /// The padded rows outside these are clean.
    rows: Range<usize>,
    /// For each padded row, whether it may have any.
    has_any: Vec<bool>,
}

impl Dirty {
    #[inline]
    fn insert(&mut self, row: usize, run: Range<usize>) {
        self.cells.insert(row, run);
        self.has_any[row] = true;
        self.rows = self.rows.start.min(row)..self.rows.end.max(row + 1);
    }

    /// The first row that has any, in the order of a sweep that goes this `way`. Its cells must then be taken.
    #[inline]
    fn take_row(&mut self, way: usize, work: &mut usize) -> Option<usize> {
        while let Some(row) = if way == DOWN { self.rows.next() } else { self.rows.next_back() } {
            *work += 1;
            if mem::take(&mut self.has_any[row]) {
                if self.rows.is_empty() {
                    self.rows = Self::NO_ROWS;
                }
                return Some(row);
            }
        }
        self.rows = Self::NO_ROWS;
        None
    }

    #[expect(clippy::reversed_empty_ranges, reason = "any row then widens both ends")]
    const NO_ROWS: Range<usize> = usize::MAX..0;
}

pub(in crate::engine) fn fits(Surface { open, prices, .. }: Surface<'_>) -> bool {
    prices.is_even() && prices.diagonal >= prices.straight && safe_source(prices, open.shape().cols).is_some()
}

/// The highest rank that can spread to the next row, and along all of that, without overflow.
fn safe_source(prices: Prices, cols: usize) -> Option<Rank> {
    prices.safe_rank().checked_sub(narrow(cols + 2).checked_mul(prices.dearest())?.checked_mul(2)?)
}

/// Lowers ranks outward from `seeds`, which have theirs already, and ends after about `most_work`.
///
/// `seeds` is then replaced by the cells that have yet to spread, so it is empty if the field is finished.
pub(in crate::engine) fn spread(
    memory: &mut SweepMemory,
    ranks: &mut Ranks,
    surface @ Surface { open, prices, .. }: Surface<'_>,
    seeds: &mut Vec<Seed>,
    most_work: usize,
    allowance: &mut Allowance,
) -> Result<(), Refused> {
    let layout = ranks.layout;
    debug_assert!(fits(surface));
    let safe_source = safe_source(prices, layout.shape.cols).unwrap_or(0);
    if seeds.iter().any(|seed| seed.rank > safe_source) {
        return Ok(());
    }
    for dirty in memory.dirty.iter_mut().chain(&mut memory.put_off) {
        dirty.cells.begin(layout.shape, allowance)?;
        dirty.rows = Dirty::NO_ROWS;
        dirty.has_any.clear();
        allowance.reserve(&mut dirty.has_any, layout.shape.rows + 2)?;
        dirty.has_any.resize(layout.shape.rows + 2, false);
    }
    let mut sweep = Sweep {
        ranks: &mut ranks.cells,
        open,
        dirty: &mut memory.dirty,
        put_off: &mut memory.put_off,
        horizon: 0,
        lowest_put_off: seeds.iter().map(|seed| seed.rank).min().unwrap_or(0),
        stride: layout.stride(),
        straight: prices.straight * u32::from(prices.most),
        diagonal: prices.diagonal * u32::from(prices.most),
        safe_source,
        work: 0,
        most_work,
    };
    // From the lowest up, so that few cells are lowered twice.
    seeds.sort_unstable_by(|one, other| other.cmp(one));
    while sweep.work <= most_work
        && let Some(Seed { cell, .. }) = seeds.pop()
    {
        sweep.spread_sideways(cell as usize / sweep.stride, cell as usize % sweep.stride);
    }
    match prices.connectivity {
        Connectivity::Four => sweep.run::<false>(&mut memory.sources, Corners::BothSidesFree),
        Connectivity::Eight(corners) => sweep.run::<true>(&mut memory.sources, corners),
    }
    sweep.list_dirty(seeds, allowance)
}

struct Sweep<'a> {
    ranks: &'a mut [Rank],
    open: &'a BitRows,
    dirty: &'a mut [Dirty; 2],
    put_off: &'a mut [Dirty; 2],
    /// Runs above this rank are put off until nothing is dirty.
    horizon: Rank,
    lowest_put_off: Rank,
    stride: usize,
    straight: u32,
    diagonal: u32,
    safe_source: Rank,
    work: usize,
    most_work: usize,
}

/// A row that spreads, and the one that it lowers.
#[derive(Clone, Copy)]
struct Pass {
    way: usize,
    source: usize,
    target: usize,
}

impl Sweep<'_> {
    fn run<const DIAGONALS: bool>(&mut self, sources: &mut Vec<u64>, corners: Corners) {
        sources.resize(self.open.width(), 0);
        while self.work <= self.most_work && self.dirty.iter().any(|dirty| !dirty.rows.is_empty()) {
            let lowest = mem::replace(&mut self.lowest_put_off, Rank::MAX);
            self.horizon = lowest.saturating_add(self.straight.saturating_mul(HORIZON_STEPS));
            self.sweep_until_clean::<DIAGONALS>(sources, corners);
            mem::swap(self.dirty, self.put_off);
        }
    }

    fn sweep_until_clean<const DIAGONALS: bool>(&mut self, sources: &mut [u64], corners: Corners) {
        let mut way = DOWN;
        while self.dirty.iter().any(|dirty| !dirty.rows.is_empty()) {
            while let Some(source) = self.dirty[way].take_row(way, &mut self.work) {
                let target = if way == DOWN { source + 1 } else { source - 1 };
                self.spread_row::<DIAGONALS>(Pass { way, source, target }, sources, corners);
                if self.work > self.most_work {
                    return;
                }
            }
            way = if way == DOWN { UP } else { DOWN };
        }
    }

    #[inline]
    fn spread_row<const DIAGONALS: bool>(&mut self, pass: Pass, sources: &mut [u64], corners: Corners) {
        for (source, dirty) in sources.iter_mut().zip(self.dirty[pass.way].cells.row_mut(pass.source)) {
            *source = mem::take(dirty);
        }
        self.work += 2 * sources.len();
        let ahead = self.open.row(pass.target);
        let facing_floor = sources.iter().zip(ahead).map(|(source, open)| source & open);
        for_each_run(facing_floor, |run| self.spread_run::<DIAGONALS>(pass, run, corners));
        if DIAGONALS && corners.allows(true, false) {
            for (number, (source, open)) in sources.iter().zip(ahead).enumerate() {
                for facing_wall in bits::each(source & !open) {
                    let from = number * WORD + facing_wall.trailing_zeros() as usize;
                    self.work += 4;
                    self.step_diagonally(pass, from, from - 1, corners);
                    self.step_diagonally(pass, from, from + 1, corners);
                }
            }
        }
    }

    /// Lowers the cells beside `run`, all of which are open.
    #[inline]
    fn spread_run<const DIAGONALS: bool>(&mut self, pass: Pass, run: Range<usize>, corners: Corners) {
        let in_row = |row: usize| row * self.stride + run.start..row * self.stride + run.end;
        let [sources, targets] = (self.ranks.get_disjoint_mut([in_row(pass.source), in_row(pass.target)]))
            .expect("the runs are in two rows of the grid");
        if sources[0] > self.safe_source {
            return self.give_up(pass, run);
        }
        // A sample is enough: the order changes only the time.
        let low = sources[0].min(sources[sources.len() / 2]).min(sources[sources.len() - 1]);
        if low > self.horizon {
            self.work += WORK_PER_RUN / 2;
            self.lowest_put_off = self.lowest_put_off.min(low);
            return self.put_off[pass.way].insert(pass.source, run);
        }
        self.work += WORK_PER_RUN + run.len();
        if relax_run::<DIAGONALS>(sources, targets, self.straight, self.diagonal) {
            self.dirty[pass.way].insert(pass.target, run.clone());
            self.spread_left(pass.target, run.start);
            self.spread_right(pass.target, run.end - 1);
        }
        if DIAGONALS {
            self.step_diagonally(pass, run.start, run.start - 1, corners);
            self.step_diagonally(pass, run.end - 1, run.end, corners);
        }
    }

    /// Leaves cells dirty whose ranks are too high to spread here.
    #[cold]
    fn give_up(&mut self, pass: Pass, run: Range<usize>) {
        self.dirty[pass.way].insert(pass.source, run);
        self.work += 1;
        self.most_work = 0;
    }

    #[inline(always)]
    fn step_diagonally(&mut self, pass: Pass, from: usize, to: usize, corners: Corners) {
        let source_row = pass.source * self.stride;
        let target_row = pass.target * self.stride;
        let source = self.ranks[source_row + from];
        let is_open = |cell: usize| self.ranks[cell] != Ranks::WALL;
        if source.saturating_add(self.diagonal) < self.ranks[target_row + to]
            && corners.allows(is_open(source_row + to), is_open(target_row + from))
        {
            if source > self.safe_source {
                return self.give_up(pass, from..from + 1);
            }
            self.ranks[target_row + to] = source + self.diagonal;
            self.spread_sideways(pass.target, to);
        }
    }

    /// Spreads the gain of one cell along its run.
    fn spread_sideways(&mut self, row: usize, at: usize) {
        self.mark_dirty(row, at..at + 1);
        self.spread_left(row, at);
        self.spread_right(row, at);
    }

    #[inline]
    fn spread_left(&mut self, row: usize, at: usize) {
        let (before, from) = self.ranks[row * self.stride..].split_at_mut(at);
        let count = lower_in_steps(before.iter_mut().rev(), from[0], self.straight);
        if count > 0 {
            self.mark_dirty(row, at - count..at);
        }
    }

    #[inline]
    fn spread_right(&mut self, row: usize, at: usize) {
        let (from, after) = self.ranks[row * self.stride + at..].split_at_mut(1);
        let count = lower_in_steps(after.iter_mut(), from[0], self.straight);
        if count > 0 {
            self.mark_dirty(row, at + 1..at + 1 + count);
        }
    }

    /// Marks cells as dirty both ways.
    #[inline]
    fn mark_dirty(&mut self, row: usize, run: Range<usize>) {
        self.work += WORK_PER_RUN / 2 + 2 * run.len();
        self.dirty[DOWN].insert(row, run.clone());
        self.dirty[UP].insert(row, run);
    }

    fn list_dirty(&self, seeds: &mut Vec<Seed>, allowance: &mut Allowance) -> Result<(), Refused> {
        for dirty in self.dirty.iter().chain(&*self.put_off) {
            for row in dirty.rows.clone() {
                for (number, &word) in dirty.cells.row(row).iter().enumerate() {
                    for bit in bits::each(word) {
                        let cell = row * self.stride + number * WORD + bit.trailing_zeros() as usize;
                        allowance.push(seeds, Seed { rank: self.ranks[cell], cell: narrow(cell) })?;
                    }
                }
            }
        }
        Ok(())
    }
}

/// The cells that are relaxed at once.
const LANES: usize = 4;

/// Lowers each target to what `offers` gives for it, and tells whether any fell. It is asked for `N` at a time.
///
/// The last group overlaps the one before it, since a plain loop would take the remainder a cell at a time.
#[inline(always)]
fn relax<const N: usize>(targets: &mut [Rank], offers: impl Fn(usize) -> [Rank; N]) -> bool {
    let Some(last) = targets.len().checked_sub(N) else { return false };
    let mut gains = [0; N];
    let mut first = 0;
    loop {
        let group = &mut targets[first..first + N];
        let offers = offers(first);
        for lane in 0..N {
            let lowered = offers[lane].min(group[lane]);
            gains[lane] |= lowered ^ group[lane];
            group[lane] = lowered;
        }
        if first == last {
            return gains != [0; N];
        }
        first = last.min(first + N);
    }
}

#[inline(always)]
fn relax_straight<const N: usize>(sources: &[Rank], targets: &mut [Rank], straight: u32) -> bool {
    relax::<N>(targets, |first| {
        let ahead = &sources[first..first + N];
        core::array::from_fn(|lane| ahead[lane] + straight)
    })
}

/// Relaxes straight and diagonal steps between two runs of two cells or more. They pass every corner rule.
#[inline(always)]
fn relax_three_ways<const N: usize>(
    sources: &[Rank],
    targets: &mut [Rank],
    straight: u32,
    diagonal: u32,
) -> bool {
    let last = sources.len() - 1;
    let offer = |ahead: Rank, aside: Rank| (ahead + straight).min(aside + diagonal);
    let inner = |first: usize| {
        let sources = &sources[first..first + N + 2];
        core::array::from_fn(|lane| offer(sources[lane + 1], sources[lane].min(sources[lane + 2])))
    };
    relax::<N>(&mut targets[1..last], inner)
        | relax(&mut targets[..1], |_| [offer(sources[0], sources[1])])
        | relax(&mut targets[last..=last], |_| [offer(sources[last], sources[last - 1])])
}

/// Relaxes the steps from one run to the one beside it.
#[inline(never)]
fn relax_run<const DIAGONALS: bool>(
    sources: &[Rank],
    targets: &mut [Rank],
    straight: u32,
    diagonal: u32,
) -> bool {
    let targets = &mut targets[..sources.len()];
    match sources.len() {
        len if DIAGONALS && len >= LANES + 2 => {
            relax_three_ways::<LANES>(sources, targets, straight, diagonal)
        }
        2.. if DIAGONALS => relax_three_ways::<1>(sources, targets, straight, diagonal),
        LANES.. => relax_straight::<LANES>(sources, targets, straight),
        _ => relax_straight::<1>(sources, targets, straight),
    }
}

/// Gives cells the ranks that follow `rank` for as long as those are lower, and counts them. A wall ends it.
#[inline]
fn lower_in_steps<'a>(cells: impl Iterator<Item = &'a mut Rank>, mut rank: Rank, step: u32) -> usize {
    let mut count = 0;
    for cell in cells {
        rank += step;
        if *cell <= rank {
            break;
        }
        *cell = rank;
        count += 1;
    }
    count
}
