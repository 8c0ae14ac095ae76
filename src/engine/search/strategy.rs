//! Which kernel serves a query. Nothing else in a `Search` chooses.

#[cfg(test)]
mod tests;

use alloc::borrow::Cow;

use super::query::Query;
use crate::bitmap::passability::Passability;
use crate::engine::kernel::corridors;
use crate::engine::kernel::hadlock::{self, Patience};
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
            Self::Corridors => job.out_of_lone_end(|lone, others| {
                let mut memory = Memory::of(scratch, |scratch| &mut scratch.corridors);
                corridors::path(memory.get(), map, shape, lone, others, limit)
            }),
            Self::Hadlock(patience) => job.into_lone_end(|others, lone| {
                let mut memory = Memory::of(scratch, |scratch| &mut scratch.hadlock);
                hadlock::path(memory.get(), map, shape, others, lone, limit, patience)
            }),
            Self::Intervals => job.out_of_lone_end(|lone, others| {
                let mut memory = Memory::of(scratch, |scratch| &mut scratch.intervals);
                intervals::path(memory.get(), map, shape, lone, others, limit)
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

    /// Runs a kernel that goes from one cell to the nearest of several.
    #[inline]
    fn out_of_lone_end(&self, kernel: impl FnOnce(Pos, &[Pos]) -> Option<Outcome>) -> Option<Outcome> {
        if let [start] = *self.starts {
            return kernel(start, self.goals);
        }
        debug_assert_eq!(self.goals.len(), 1);
        kernel(self.goals[0], self.starts).map(reversed)
    }

    /// Runs a kernel that goes from the nearest of several cells to one.
    #[inline]
    fn into_lone_end(self, kernel: impl FnOnce(&[Pos], Pos) -> Option<Outcome>) -> Option<Outcome> {
        if let [goal] = *self.goals {
            return kernel(self.starts, goal);
        }
        debug_assert_eq!(self.starts.len(), 1);
        kernel(self.goals, self.starts[0]).map(reversed)
    }
}

/// The outcome of a search that ran from the goals to the starts.
fn reversed(mut outcome: Outcome) -> Outcome {
    if let Outcome::Found(cells) = &mut outcome {
        cells.reverse();
    }
    outcome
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
