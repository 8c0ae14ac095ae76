//! The search for a path: its goals, and the way back from one.

use alloc::vec;
use alloc::vec::Vec;

use super::CellBfs;
use super::mark::{FREE, Flags, GOAL, LEADS_FRONTIER, Mark, OPEN};
use crate::bitmap::padded::PaddedLayout;
use crate::bitmap::passability::Passability;
use crate::engine::ground::Trip;
use crate::grid::{Neighbourhood, Pos, narrow};

impl CellBfs<Flags> {
    /// Begins a search, with the starts as its first frontier.
    pub(crate) fn begin(&mut self, map: &dyn Passability, trip: Trip<'_>) {
        self.visited.begin(PaddedLayout { shape: trip.shape });
        self.goals.clear();
        self.begin_queue(trip.moves, trip.limit);
        trip.starts.iter().for_each(|&start| self.add_start(map, start));
        trip.goals.iter().for_each(|&goal| self.add_goal(map, goal));
    }

    fn add_goal(&mut self, map: &dyn Passability, pos: Pos) {
        let index = self.visited.layout.index(pos);
        let mark = self.visited.load(map, index);
        if *mark & (OPEN | GOAL) == OPEN {
            *mark |= GOAL;
            self.goals.push(narrow(index));
        }
    }

    /// The first goal in the frontier, given that none was in an earlier one.
    #[inline]
    pub(crate) fn goal_in_frontier(&self) -> Option<Pos> {
        let is_taken_goal = |&cell: &u32| self.visited.marks[cell as usize] & (GOAL | FREE) == GOAL;
        // The shorter list tells sooner that there is none.
        if self.goals.len() < self.frontier().len() && !self.goals.iter().any(is_taken_goal) {
            return None;
        }
        self.frontier().iter().copied().find(is_taken_goal).map(|cell| self.pos(cell))
    }

    /// A shortest path to `goal`, which was in the frontier at `distance`. It uses up the search.
    ///
    /// The frontiers are released, newest first. Any cell that is still taken and leads to the path's
    /// first cell so far is then exactly one step nearer, even along one-way moves.
    pub(crate) fn trace(&mut self, moves: &Neighbourhood, goal: Pos, distance: u32) -> Vec<Pos> {
        debug_assert!(distance <= self.distance);
        let mut path = vec![goal; distance as usize + 1];
        self.release_frontier();
        let mut end = self.head;
        let has_diagonals =
            moves.is_symmetric() && !moves.offsets().iter().all(|&offset| moves.is_straight(offset));
        for step in (0..self.distance as usize).rev() {
            if let Some(&after) = path.get(step + 1) {
                path[step] = if has_diagonals {
                    self.parent(moves, after, &self.queue[..end])
                } else {
                    let shape = self.visited.layout.shape;
                    moves.sources(shape, after, |pos| self.is_open(pos)).find(|&pos| self.is_taken(pos))
                }
                .expect("a reached cell was reached from somewhere");
            }
            end = release_last_frontier(&mut self.visited.marks, &self.queue[..end]);
        }
        path
    }

    #[inline]
    fn is_open(&self, pos: Pos) -> bool {
        self.visited.peek(pos).is_open()
    }

    #[inline]
    fn is_taken(&self, pos: Pos) -> bool {
        self.visited.peek(pos) & (OPEN | FREE) == OPEN
    }

    /// The cell of the last frontier of `queue` that queued `pos`, and so gives it the straightest path: the first
    /// that is a straight move away, or else the first of all. Every move has its opposite.
    fn parent(&self, moves: &Neighbourhood, pos: Pos, queue: &[u32]) -> Option<Pos> {
        let layout = self.visited.layout;
        let earlier = |one: Pos, other: Pos| {
            let indices = [one, other].map(|pos| narrow(layout.index(pos)));
            let later = queue.iter().rfind(|cell| indices.contains(cell));
            if later == indices.first() { other } else { one }
        };
        [true, false].into_iter().find_map(|straight| {
            let offsets = moves.offsets().iter().filter(|&&offset| moves.is_straight(offset) == straight);
            let sources = offsets
                .filter_map(|&offset| moves.pass(layout.shape, pos, offset, |side| self.is_open(side)));
            sources.filter(|&source| self.is_taken(source)).reduce(earlier)
        })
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
