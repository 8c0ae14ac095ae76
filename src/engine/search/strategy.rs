//! Which kernel serves a query. Nothing else in a `Search` chooses.

#[cfg(test)]
mod tests;

use alloc::borrow::Cow;

use super::query::Query;
use crate::bitmap::passability::Passability;
use crate::engine::kernel::corridors;
use crate::engine::kernel::hadlock::{self, Patience};
use crate::engine::kernel::trip::Fan;
use crate::engine::kernel::{Outcome, block_bfs, greedy, intervals, tiny_bfs};
use crate::engine::scratch::{Memory, Scratch};
use crate::grid::{Connectivity, Corners, Neighbourhood, Pos, Shape};

/// The most pairs of a start and a goal that the kernels on bits are given.
pub(super) const MOST_PAIRS: usize = hadlock::MOST_STARTS;

/// A kernel for paths, other than `cell_bfs`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PathKernel {
    // Four-way, between any ends.
    Greedy,
    TinyBfs,
    // Four-way, with a lone start or a lone goal.
    Corridors,
    Hadlock(Patience),
    Intervals,
    // Eight-way, between any ends.
    Line,
    BlockBfs,
}

/// The kernels to try in turn. Nothing is known of the map beforehand, so each but the last soon gives up on
/// ground that does not suit it. `None` leaves the query to `cell_bfs`, which serves every case.
#[inline]
pub(super) fn path_kernels(query: &Query<'_>, goals: &[Pos]) -> Option<&'static [PathKernel]> {
    let starts = query.starts.as_slice();
    let are_few = !query.outside && (1..=MOST_PAIRS).contains(&starts.len().saturating_mul(goals.len()));
    if !are_few || starts.iter().any(|start| goals.contains(start)) {
        return None;
    }
    match query.moves.connectivity()? {
        Connectivity::Four if tiny_bfs::fits(query.shape) => Some(&[PathKernel::Greedy, PathKernel::TinyBfs]),
        Connectivity::Four if starts.len() == 1 || goals.len() == 1 => Some(&[
            PathKernel::Greedy,
            PathKernel::Corridors,
            PathKernel::Hadlock(Patience::UnlessSmooth),
            PathKernel::Intervals,
            PathKernel::Hadlock(Patience::Endless),
        ]),
        Connectivity::Four => None,
        Connectivity::Eight(_) => Some(&[PathKernel::Line, PathKernel::BlockBfs]),
    }
}

/// What a path kernel is asked. There is a start and a goal, and no start is a goal.
#[derive(Clone, Copy)]
pub(super) struct PathJob<'a> {
    pub(super) map: &'a dyn Passability,
    pub(super) shape: Shape,
    pub(super) corners: Corners,
    pub(super) starts: &'a [Pos],
    pub(super) goals: &'a [Pos],
    pub(super) limit: usize,
}

impl PathKernel {
    /// A shortest path from the nearest start to the nearest goal. `None` if the kernel gives up.
    #[inline]
    pub(super) fn run(self, job: &PathJob<'_>, scratch: Option<&mut Scratch>) -> Option<Outcome> {
        let PathJob { map, shape, corners, starts, goals, limit } = *job;
        match self {
            Self::Greedy => {
                let (start, goal) = job.nearest_pair(Pos::manhattan)?;
                greedy::path(map, start, goal, limit).map(Outcome::Found)
            }
            Self::TinyBfs => Some(tiny_bfs::path(map, shape, starts, goals, limit)),
            Self::Corridors if !corridors::suits(map, shape, [starts[0], goals[0]]) => None,
            Self::Corridors => job.as_fan(Lone::First, |fan| {
                let mut memory = Memory::of(scratch, |scratch| &mut scratch.corridors);
                corridors::path(memory.get(), fan)
            }),
            Self::Hadlock(patience) => job.as_fan(Lone::Last, |fan| {
                let mut memory = Memory::of(scratch, |scratch| &mut scratch.hadlock);
                hadlock::path(memory.get(), fan, patience)
            }),
            Self::Intervals => job.as_fan(Lone::First, |fan| {
                let mut memory = Memory::of(scratch, |scratch| &mut scratch.intervals);
                intervals::path(memory.get(), fan)
            }),
            Self::Line => {
                let (start, goal) = job.nearest_pair(|start, goal| {
                    let steps = start.row.abs_diff(goal.row).max(start.col.abs_diff(goal.col));
                    (steps, start.manhattan(goal))
                })?;
                greedy::line(map, corners, start, goal, limit).map(Outcome::Found)
            }
            Self::BlockBfs => {
                let mut memory = Memory::of(scratch, |scratch| &mut scratch.block_bfs);
                Some(block_bfs::path(memory.get(), map, shape, corners, starts, goals, limit))
            }
        }
    }
}

impl PathJob<'_> {
    /// The start and the goal that would be nearest on open ground.
    #[inline]
    fn nearest_pair<K: Ord>(&self, length: impl Fn(Pos, Pos) -> K) -> Option<(Pos, Pos)> {
        let pairs = self.starts.iter().flat_map(|&start| self.goals.iter().map(move |&goal| (start, goal)));
        pairs.min_by_key(|&(start, goal)| length(start, goal))
    }

    /// Runs a kernel for a `Fan`, backwards if the `lone` end of its paths is not the job's.
    #[inline]
    fn as_fan(&self, lone: Lone, kernel: impl FnOnce(Fan<'_>) -> Option<Outcome>) -> Option<Outcome> {
        let (own_end, other_end) = match lone {
            Lone::First => (self.starts, self.goals),
            Lone::Last => (self.goals, self.starts),
        };
        let is_backwards = own_end.len() > 1;
        let (lone, others) = if is_backwards { (other_end, own_end) } else { (own_end, other_end) };
        debug_assert_eq!(lone.len(), 1);
        let mut outcome =
            kernel(Fan { map: self.map, shape: self.shape, lone: lone[0], others, limit: self.limit })?;
        if is_backwards && let Outcome::Found(cells) = &mut outcome {
            cells.reverse();
        }
        Some(outcome)
    }
}

/// Where a kernel's paths have the lone cell.
#[derive(Clone, Copy)]
enum Lone {
    First,
    Last,
}

/// How a flood or a labelling spreads. They count no steps, so any moves that reach the same cells will do.
pub(super) struct ReachStrategy<'a> {
    pub(super) moves: Cow<'a, Neighbourhood>,
    /// With one, the kernel moves a word of cells at once.
    pub(super) connectivity: Option<Connectivity>,
}

impl<'a> ReachStrategy<'a> {
    pub(super) fn choose(query: &'a Query<'_>) -> Self {
        let moves = query.moves.for_reach();
        Self { connectivity: moves.connectivity(), moves }
    }
}
