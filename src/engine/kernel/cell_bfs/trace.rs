//! The search for a path: its goals, and the way back from one.

use alloc::vec;
use alloc::vec::Vec;

use super::CellBfs;
use super::mark::{FREE, Flags, GOAL, LEADS_FRONTIER, Mark, OPEN};
use crate::bitmap::blocks::PaddedLayout;
use crate::bitmap::passability::Passability;
use crate::grid::{Neighbourhood, Pos, Shape, narrow};

impl CellBfs<Flags> {
    /// Begins a search with no starts and no goals.
    pub(in crate::engine) fn begin(&mut self, shape: Shape, moves: &Neighbourhood, limit: Option<u32>) {
        self.visited.begin(PaddedLayout { shape });
        self.goals.clear();
        self.begin_queue(moves, limit);
    }

    pub(in crate::engine) fn add_goal(&mut self, map: &dyn Passability, pos: Pos) {
        let index = self.visited.layout.index(pos);
        let mark = self.visited.load(map, index);
        if *mark & (OPEN | GOAL) == OPEN {
            *mark |= GOAL;
            self.goals.push(narrow(index));
        }
    }

    /// A goal in the frontier, given that none was in an earlier one. It looks through the shorter list.
    #[inline]
    pub(in crate::engine) fn goal_in_frontier(&self) -> Option<Pos> {
        let cells = if self.goals.len() < self.frontier().len() { &self.goals } else { self.frontier() };
        let is_taken_goal = |&&cell: &&u32| self.visited.marks[cell as usize] & (GOAL | FREE) == GOAL;
        cells.iter().find(is_taken_goal).map(|&cell| self.pos(cell))
    }

    /// A shortest path to `goal`, which was in the frontier at `distance`. It uses up the search.
    ///
    /// The frontiers are released, newest first. Any cell that is still taken and leads to the path's
    /// first cell so far is then exactly one step nearer, even along one-way moves.
    pub(in crate::engine) fn trace(&mut self, moves: &Neighbourhood, goal: Pos, distance: u32) -> Vec<Pos> {
        debug_assert!(distance <= self.distance);
        let mut path = vec![goal; distance as usize + 1];
        self.release_frontier();
        let mut end = self.head;
        for step in (0..self.distance as usize).rev() {
            if let Some(&after) = path.get(step + 1) {
                let is_open = |pos| self.visited.peek(pos).is_open();
                let is_taken = |&pos: &Pos| self.visited.peek(pos) & (OPEN | FREE) == OPEN;
                let nearer = moves.sources(self.visited.layout.shape, after, is_open).find(is_taken);
                path[step] = nearer.expect("a reached cell was reached from somewhere");
            }
            end = release_last_frontier(&mut self.visited.marks, &self.queue[..end]);
        }
        path
    }
}

/// Frees the last frontier of `queue`, and returns where it starts.
#[inline(never)]
fn release_last_frontier(marks: &mut [Flags], queue: &[u32]) -> usize {
    let releases_the_leader = |&cell: &u32| {
        let mark = &mut marks[cell as usize];
        mark.release();
        *mark & LEADS_FRONTIER != 0
    };
    queue.iter().rposition(releases_the_leader).unwrap_or(0)
}
