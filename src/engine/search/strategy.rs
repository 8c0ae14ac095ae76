//! Which kernel serves a query. Nothing else in a `Search` chooses.

#[cfg(test)]
mod tests;

use alloc::borrow::Cow;

use super::query::Query;
use crate::bitmap::passability::Passability;
use crate::engine::kernel::{Outcome, block_bfs, greedy, hadlock, tiny_bfs};
use crate::engine::scratch::{Memory, Scratch};
use crate::grid::{Connectivity, Corners, Neighbourhood, Pos, Shape};

/// A kernel for a path between two different cells, which moves many cells at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PathKernel {
    TinyBfs,
    Hadlock,
    BlockBfs(Corners),
}

/// How to look for a path from one start to one goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct PathStrategy {
    start: Pos,
    goal: Pos,
    /// Whether to try walking straight there first.
    greedy_first: bool,
    kernel: PathKernel,
}

impl PathStrategy {
    /// `None` leaves the query to `cell_bfs`, which serves every case.
    #[inline]
    pub(super) fn choose(query: &Query<'_>, goal: Pos) -> Option<Self> {
        let start = query.lone_start().filter(|&start| start != goal)?;
        let connectivity = query.moves.connectivity()?;
        let kernel = match connectivity {
            Connectivity::Four if tiny_bfs::fits(query.shape) => PathKernel::TinyBfs,
            Connectivity::Four => PathKernel::Hadlock,
            Connectivity::Eight(corners) => PathKernel::BlockBfs(corners),
        };
        Some(Self { start, goal, greedy_first: connectivity == Connectivity::Four, kernel })
    }

    #[inline]
    pub(super) fn run(
        self,
        map: &dyn Passability,
        shape: Shape,
        limit: usize,
        scratch: Option<&mut Scratch>,
    ) -> Outcome {
        let Self { start, goal, greedy_first, kernel } = self;
        if greedy_first && let Some(cells) = greedy::path(map, start, goal, limit) {
            return Outcome::Found(cells);
        }
        match kernel {
            PathKernel::TinyBfs => tiny_bfs::path(map, shape, start, goal, limit),
            PathKernel::Hadlock => {
                let mut memory = Memory::of(scratch, |scratch| &mut scratch.hadlock);
                hadlock::path(memory.get(), map, shape, start, goal, limit)
            }
            PathKernel::BlockBfs(corners) => {
                let mut memory = Memory::of(scratch, |scratch| &mut scratch.block_bfs);
                block_bfs::path(memory.get(), map, shape, corners, start, goal, limit)
            }
        }
    }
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
