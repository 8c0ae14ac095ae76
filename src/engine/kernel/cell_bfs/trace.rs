//! The queue in search of a path: its goals, and the way back from one.

use alloc::vec::Vec;

use super::Queue;
use super::mark::{FREE, Flags, GOAL, Mark, OPEN, RING_START};
use crate::bitmap::passability::Passability;
use crate::grid::{Neighbourhood, Pos, Shape, narrow};

impl Queue<Flags> {
    pub(in crate::engine) fn begin(&mut self, shape: Shape, moves: &Neighbourhood) {
        self.sheet.begin(shape);
        self.goals.clear();
        self.begin_rings(moves);
    }

    pub(in crate::engine) fn add_goal(&mut self, survey: &dyn Passability, pos: Pos) {
        let index = self.sheet.layout.index(pos);
        let mark = self.sheet.surveyed(survey, index);
        if *mark & (OPEN | GOAL) == OPEN {
            *mark |= GOAL;
            self.goals.push(narrow(index));
        }
    }

    /// A goal in the ring, given that none was in an earlier one. It looks through the shorter list.
    #[inline]
    pub(in crate::engine) fn goal_in_ring(&self) -> Option<u32> {
        let cells = if self.goals.len() < self.ring().len() { &self.goals } else { self.ring() };
        cells.iter().copied().find(|&cell| self.sheet.marks[cell as usize] & (GOAL | FREE) == GOAL)
    }

    /// A shortest path to `goal`, which is in the ring at `distance`. It uses up the search.
    ///
    /// The rings are given back, newest first. Any cell that is still taken and leads to the path's
    /// first cell so far is then exactly one step nearer, even along one-way moves.
    pub(in crate::engine) fn trace(&mut self, moves: &Neighbourhood, goal: Pos, distance: u32) -> Vec<Pos> {
        let mut path = alloc::vec![goal; distance as usize + 1];
        let mut end = self.head;
        for &cell in &self.cells[self.head..self.tail] {
            self.sheet.marks[cell as usize] |= FREE;
        }
        for ring in (0..self.distance as usize).rev() {
            if let Some(&after) = path.get(ring + 1) {
                let is_free = |pos| self.sheet.peek(pos).is_open();
                let is_taken = |&pos: &Pos| self.sheet.peek(pos) & (OPEN | FREE) == OPEN;
                let nearer = moves.sources(self.sheet.layout.0, after, is_free).find(is_taken);
                path[ring] = nearer.expect("a reached cell was reached from somewhere");
            }
            end = give_back(&mut self.sheet.marks, &self.cells[..end]);
        }
        path
    }
}

/// Frees the last ring of `cells`, and returns where it starts.
#[inline(never)]
fn give_back(marks: &mut [Flags], cells: &[u32]) -> usize {
    let frees_the_first = |&cell: &u32| {
        marks[cell as usize] |= FREE;
        marks[cell as usize] & RING_START != 0
    };
    cells.iter().rposition(frees_the_first).unwrap_or(0)
}
