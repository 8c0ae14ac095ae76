//! Breadth-first search a cell at a time, for any neighbourhood and any number of starts.
//!
//! The queue holds one ring of equal distance after another. Queries step it a ring at a time and look at
//! the ring in between, so none of them has a loop of its own.

use alloc::vec::Vec;

use super::expand::{self, Exits};
pub(in crate::engine) use super::marks::Bordered;
use super::marks::{FREE, GOAL, Marks, OPEN, RING_START};
use super::survey::Survey;
use super::worklist::grow;
use crate::grid::{Corners, Neighbourhood, Pos, Shape, Wrap, narrow};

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
pub(in crate::engine) struct Queue {
    marks: Marks,
    stepper: Stepper,
    /// Bordered indices. The ring is `head..tail`, and the slots after it are spare.
    cells: Vec<u32>,
    head: usize,
    tail: usize,
    distance: u32,
    goals: Vec<u32>,
    in_the_open: bool,
    exits: Exits,
}

impl Queue {
    pub(in crate::engine) fn begin(&mut self, shape: Shape, moves: &Neighbourhood) {
        self.marks.begin(shape);
        (self.head, self.tail, self.distance) = (0, 0, 0);
        self.goals.clear();
        self.exits = Exits::new(self.marks.layout.stride());
        self.stepper = match moves.wrap() {
            Wrap::Neither if moves.moves_like(&Neighbourhood::FOUR) => Stepper::Four,
            Wrap::Neither if moves.moves_like(&Neighbourhood::EIGHT) => Stepper::Eight(moves.corners()),
            _ => Stepper::Checked,
        };
    }

    pub(in crate::engine) fn survey_all(&mut self, survey: &dyn Survey) {
        self.marks.survey_all(survey);
    }

    /// Adds a cell to the newest ring, unless it is a wall or already taken.
    #[inline]
    pub(in crate::engine) fn push(&mut self, survey: &dyn Survey, pos: Pos) {
        let index = self.marks.layout.index(pos);
        let mark = self.marks.surveyed(survey, index);
        let is_free = *mark & FREE;
        *mark &= !FREE;
        self.make_room(1);
        self.cells[self.tail] = narrow(index);
        self.tail += usize::from(is_free);
    }

    pub(in crate::engine) fn add_goal(&mut self, survey: &dyn Survey, pos: Pos) {
        let index = self.marks.layout.index(pos);
        let mark = self.marks.surveyed(survey, index);
        if *mark & (OPEN | GOAL) == OPEN {
            *mark |= GOAL;
            self.goals.push(narrow(index));
        }
    }

    /// A goal in the ring, given that none was in an earlier one. It looks through the shorter list.
    #[inline]
    pub(in crate::engine) fn goal_in_ring(&self) -> Option<u32> {
        let cells = if self.goals.len() < self.ring().len() { &self.goals } else { self.ring() };
        cells.iter().copied().find(|&cell| self.marks.bytes[cell as usize] & (GOAL | FREE) == GOAL)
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
        self.marks.layout.pos(cell)
    }

    /// Drops the earlier rings, which only `trace` needs, so that the queue stays small and in cache.
    #[inline]
    pub(in crate::engine) fn forget(&mut self) {
        if self.head >= 1024 {
            self.cells.copy_within(self.head..self.tail, 0);
            (self.head, self.tail) = (0, self.tail - self.head);
        }
    }

    /// Replaces the ring, which is not empty, by the next. `visit` sees each cell of the old one.
    #[inline]
    pub(in crate::engine) fn advance(
        &mut self,
        survey: &dyn Survey,
        moves: &Neighbourhood,
        mut visit: impl FnMut(usize),
    ) {
        let end = self.tail;
        self.marks.bytes[self.cells[self.head] as usize] |= RING_START;
        match self.stepper {
            Stepper::Four => self.expand::<4>(survey, Corners::Always, visit),
            Stepper::Eight(corners) => self.expand::<8>(survey, corners, visit),
            Stepper::Checked => {
                self.ring().iter().for_each(|&cell| visit(cell as usize));
                self.expand_checked(survey, moves);
            }
        }
        (self.head, self.distance) = (end, self.distance + 1);
    }

    #[inline]
    fn expand<const N: usize>(&mut self, survey: &dyn Survey, corners: Corners, visit: impl FnMut(usize)) {
        self.marks.surround(survey, &self.cells[self.head..self.tail]);
        self.make_room((self.tail - self.head).saturating_mul(N));
        let (ring, spare) = self.cells[self.head..].split_at_mut(self.tail - self.head);
        let (marks, stride) = (self.marks.bytes.as_mut_slice(), self.marks.layout.stride());
        if self.distance.is_multiple_of(32) {
            self.in_the_open = corners == Corners::Always && expand::is_mostly_open(marks, stride, ring);
        }
        self.tail += if self.in_the_open {
            expand::by_branching::<N>(marks, stride, ring, spare, visit)
        } else if N == 4 {
            expand::by_table(marks, stride, ring, spare, &self.exits, visit)
        } else {
            expand::by_overwriting(marks, stride, ring, spare, corners, visit)
        };
    }

    fn expand_checked(&mut self, survey: &dyn Survey, moves: &Neighbourhood) {
        let layout = self.marks.layout;
        for slot in self.head..self.tail {
            let from = layout.pos(self.cells[slot]);
            for &offset in moves.offsets() {
                let is_free = |side| *self.marks.surveyed(survey, layout.index(side)) & OPEN != 0;
                if let Some(to) = moves.pass(layout.0, from, offset, is_free) {
                    self.push(survey, to);
                }
            }
        }
    }

    #[inline]
    fn make_room(&mut self, slots: usize) {
        if self.cells.len() - self.tail < slots {
            // No cell is queued twice, so the queue never outgrows the grid by more than one cell's spare slots.
            grow(&mut self.cells, self.tail.saturating_add(slots), self.marks.layout.0.len() + 8);
        }
    }

    /// A shortest path to `goal`, which is in the ring at `distance`. It uses up the search.
    ///
    /// The rings are given back, newest first. Any cell that is still taken and leads to the path's
    /// first cell so far is then exactly one step nearer, even along one-way moves.
    pub(in crate::engine) fn trace(&mut self, moves: &Neighbourhood, goal: Pos, distance: u32) -> Vec<Pos> {
        let mut path = alloc::vec![goal; distance as usize + 1];
        let mut end = self.head;
        for &cell in &self.cells[self.head..self.tail] {
            self.marks.bytes[cell as usize] |= FREE;
        }
        for ring in (0..self.distance as usize).rev() {
            if let Some(&after) = path.get(ring + 1) {
                let is_free = |pos| self.marks.peek(pos) & OPEN != 0;
                let is_taken = |&pos: &Pos| self.marks.peek(pos) & (OPEN | FREE) == OPEN;
                let nearer = moves.sources(self.marks.layout.0, after, is_free).find(is_taken);
                path[ring] = nearer.expect("a reached cell was reached from somewhere");
            }
            end = give_back(&mut self.marks.bytes, &self.cells[..end]);
        }
        path
    }
}

/// Frees the last ring of `cells`, and returns where it starts.
#[inline(never)]
fn give_back(marks: &mut [u8], cells: &[u32]) -> usize {
    let frees_the_first = |&cell: &u32| {
        marks[cell as usize] |= FREE;
        marks[cell as usize] & RING_START != 0
    };
    cells.iter().rposition(frees_the_first).unwrap_or(0)
}
