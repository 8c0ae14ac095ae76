use alloc::boxed::Box;
use alloc::vec::Vec;
use core::{fmt, iter};

use super::Path;
use crate::bitmap::blocks::PaddedLayout;
use crate::grid::{Neighbourhood, Pos};

/// The steps from the nearest start, along `moves`.
#[derive(Clone, Eq)]
pub(in crate::engine) struct Field {
    pub(in crate::engine) layout: PaddedLayout,
    pub(in crate::engine) moves: Neighbourhood,
    /// For each index of the layout, one more than the distance. It is 0 or `u32::MAX` where there is none.
    pub(in crate::engine) ranks: Vec<u32>,
    pub(in crate::engine) complete: bool,
}

#[inline]
fn distance(rank: u32) -> Option<u32> {
    (rank != 0 && rank != u32::MAX).then(|| rank - 1)
}

/// The ranks also tell walls from open cells out of reach, which is no part of the answer.
impl PartialEq for Field {
    fn eq(&self, other: &Self) -> bool {
        self.layout == other.layout
            && self.moves == other.moves
            && self.complete == other.complete
            && self.ranks.iter().copied().map(distance).eq(other.ranks.iter().copied().map(distance))
    }
}

impl Field {
    #[inline]
    pub(super) fn get(&self, pos: Pos) -> Option<u32> {
        self.layout.shape.checked_index(pos)?;
        distance(self.ranks[self.layout.index(pos)])
    }

    /// The cells that come just before `pos` on a shortest path. On a small wrapped grid some may repeat.
    pub(super) fn before(&self, pos: Pos) -> impl Iterator<Item = Pos> {
        let nearer = self.get(pos).and_then(|distance| distance.checked_sub(1));
        // The open sides of a move that was made are no farther than its end, so they were reached.
        let sources =
            nearer.map(|_| self.moves.sources(self.layout.shape, pos, |side| self.get(side).is_some()));
        sources.into_iter().flatten().filter(move |&source| self.get(source) == nearer)
    }

    /// The cells from `pos` back to a start.
    pub(super) fn retrace(&self, pos: Pos) -> Option<Vec<Pos>> {
        let mut cells = Vec::with_capacity(self.get(pos)? as usize + 1);
        cells.extend(iter::successors(Some(pos), |&at| self.before(at).next()));
        Some(cells)
    }
}

/// The steps from the nearest start to every cell, from [`distances`](crate::Search::distances).
///
/// It is also a flow field: start it at a target, and any number of walkers can ask for their
/// [`next_step`](Self::next_step). With one-way moves the way back is not the way there, and both are
/// kept: `next_step` and `path_from` always make legal moves toward a start.
#[derive(Clone, PartialEq, Eq)]
#[doc(alias("FlowField", "DijkstraMap"))]
pub struct Distances {
    pub(in crate::engine) outward: Field,
    /// The field of the reversed moves, where those differ.
    pub(in crate::engine) homeward: Option<Box<Field>>,
}

impl Distances {
    /// The steps from the nearest start to `pos`, or `None` if it was not reached or is outside the grid.
    #[must_use]
    pub fn get(&self, pos: impl Into<Pos>) -> Option<u32> {
        self.outward.get(pos.into())
    }

    /// Each reached cell with its distance, in reading order.
    pub fn iter(&self) -> impl Iterator<Item = (Pos, u32)> {
        self.outward.layout.shape.positions().filter_map(|pos| Some((pos, self.get(pos)?)))
    }

    /// The reached cell with the greatest distance; of several, the first in reading order.
    #[must_use]
    #[doc(alias("furthest", "max"))]
    pub fn farthest(&self) -> Option<(Pos, u32)> {
        self.iter().min_by_key(|&(_, distance)| core::cmp::Reverse(distance))
    }

    /// Whether every cell that can be reached is here. Only a step limit makes it `false`.
    #[must_use]
    pub fn is_complete(&self) -> bool {
        self.outward.complete
    }

    /// The move from `pos` toward the nearest start. `None` on a start, and where no way leads to one.
    #[must_use]
    pub fn next_step(&self, pos: impl Into<Pos>) -> Option<Pos> {
        self.homeward().before(pos.into()).next()
    }

    /// A shortest path from `pos` to the nearest start.
    #[must_use]
    pub fn path_from(&self, pos: impl Into<Pos>) -> Option<Path> {
        self.homeward().retrace(pos.into()).map(Path)
    }

    /// A shortest path from the nearest start to `pos`.
    #[must_use]
    pub fn path_to(&self, pos: impl Into<Pos>) -> Option<Path> {
        let mut cells = self.outward.retrace(pos.into())?;
        cells.reverse();
        Some(Path(cells))
    }

    fn homeward(&self) -> &Field {
        self.homeward.as_deref().unwrap_or(&self.outward)
    }
}

impl fmt::Debug for Distances {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}
