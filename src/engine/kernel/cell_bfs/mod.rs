//! Breadth-first search a cell at a time, for any neighbourhood and any number of starts.
//!
//! The queue holds one ring of equal distance after another. Queries step it a ring at a time and look at
//! the ring in between, so none of them has a loop of its own.

mod expand;
mod field;
mod mark;
mod trace;
mod visited;

use alloc::vec::Vec;
use core::mem;

use self::expand::Exits;
use self::mark::Flags;
pub(in crate::engine) use self::mark::{Mark, Rank, distance};
pub(in crate::engine) use self::visited::PaddedLayout;
use self::visited::VisitedMap;
use crate::bitmap::passability::Passability;
use crate::collections::worklist::grow;
use crate::grid::{Connectivity, Corners, Neighbourhood, Pos, narrow};

/// How a ring finds the next.
#[derive(Clone, Copy, Default)]
enum Stepper {
    /// The border stands in for bounds checks.
    Four,
    Eight(Corners),
    /// Wrapping and other offsets need the position of each cell.
    #[default]
    Checked,
}

#[derive(Default)]
pub(in crate::engine) struct Queue<M = Flags> {
    sheet: VisitedMap<M>,
    stepper: Stepper,
    /// PaddedLayout indices. The ring is `head..tail`, and the slots after it are spare.
    cells: Vec<u32>,
    head: usize,
    tail: usize,
    distance: u32,
    goals: Vec<u32>,
    in_the_open: bool,
    exits: Exits,
}

impl<M: Mark> Queue<M> {
    fn begin_rings(&mut self, moves: &Neighbourhood) {
        (self.head, self.tail, self.distance, self.in_the_open) = (0, 0, 0, false);
        self.exits = Exits::new(self.sheet.layout.stride());
        self.stepper = match moves.connectivity() {
            Some(Connectivity::Four) => Stepper::Four,
            Some(Connectivity::Eight(corners)) => Stepper::Eight(corners),
            None => Stepper::Checked,
        };
    }

    /// Adds a cell to the first ring, unless it is a wall or already taken.
    pub(in crate::engine) fn start(&mut self, survey: &dyn Passability, pos: Pos) {
        self.push(survey, pos, 1);
    }

    #[inline]
    fn push(&mut self, survey: &dyn Passability, pos: Pos, rank: Rank) {
        let index = self.sheet.layout.index(pos);
        let mark = self.sheet.surveyed(survey, index);
        let is_free = mem::replace(mark, mark.take(true, rank)).is_free(rank);
        self.make_room(1);
        self.cells[self.tail] = narrow(index);
        self.tail += usize::from(is_free);
    }

    #[inline]
    pub(in crate::engine) fn ring(&self) -> &[u32] {
        &self.cells[self.head..self.tail]
    }

    #[inline]
    pub(in crate::engine) fn distance(&self) -> u32 {
        self.distance
    }

    #[inline]
    pub(in crate::engine) fn pos(&self, cell: u32) -> Pos {
        self.sheet.layout.pos(cell)
    }

    /// Drops the earlier rings, which only `trace` needs, so that the queue stays small and in cache.
    #[inline]
    pub(in crate::engine) fn forget(&mut self) {
        if self.head >= 1024 {
            self.cells.copy_within(self.head..self.tail, 0);
            (self.head, self.tail) = (0, self.tail - self.head);
        }
    }

    /// Replaces the ring, which is not empty, by the next.
    #[inline]
    pub(in crate::engine) fn advance(&mut self, survey: &dyn Passability, moves: &Neighbourhood) {
        let (end, rank) = (self.tail, self.distance + 2);
        self.sheet.marks[self.cells[self.head] as usize].start_ring();
        match self.stepper {
            Stepper::Four => self.expand::<4>(survey, Corners::Always, rank),
            Stepper::Eight(corners) => self.expand::<8>(survey, corners, rank),
            Stepper::Checked => self.expand_checked(survey, moves, rank),
        }
        (self.head, self.distance) = (end, self.distance + 1);
    }

    #[inline]
    fn expand<const N: usize>(&mut self, survey: &dyn Passability, corners: Corners, rank: Rank) {
        self.sheet.surround(survey, &self.cells[self.head..self.tail]);
        self.make_room((self.tail - self.head).saturating_mul(N));
        let (ring, spare) = self.cells[self.head..].split_at_mut(self.tail - self.head);
        let (marks, stride) = (self.sheet.marks.as_mut_slice(), self.sheet.layout.stride());
        // The first few rings are too small to judge by.
        if self.distance % 32 == 4 {
            self.in_the_open = corners == Corners::Always && expand::is_mostly_open(marks, stride, ring);
        }
        self.tail += if self.in_the_open {
            expand::by_branching::<M, N>(marks, stride, ring, spare, rank)
        } else if N == 4 {
            expand::by_table(marks, stride, ring, spare, &self.exits, rank)
        } else {
            expand::by_overwriting(marks, stride, ring, spare, corners, rank)
        };
    }

    fn expand_checked(&mut self, survey: &dyn Passability, moves: &Neighbourhood, rank: Rank) {
        let layout = self.sheet.layout;
        for slot in self.head..self.tail {
            let from = layout.pos(self.cells[slot]);
            for &offset in moves.offsets() {
                let is_free = |side| self.sheet.surveyed(survey, layout.index(side)).is_open();
                if let Some(to) = moves.pass(layout.0, from, offset, is_free) {
                    self.push(survey, to, rank);
                }
            }
        }
    }

    #[inline]
    fn make_room(&mut self, slots: usize) {
        if self.cells.len() - self.tail < slots {
            // No cell is queued twice, so the queue never outgrows the grid by more than one cell's spare slots.
            grow(&mut self.cells, self.tail.saturating_add(slots), self.sheet.layout.0.len() + 8);
        }
    }
}
