use alloc::boxed::Box;
use alloc::vec::Vec;
use core::iter::FusedIterator;
use core::{fmt, iter};

use super::path::Path;
use crate::engine::field::{CellMap, CellMapIter};
use crate::grid::{Grid, Neighbourhood, Pos};

/// The steps from the nearest start, along `moves`.
#[derive(Clone)]
pub(crate) struct Field {
    pub(crate) cells: CellMap,
    pub(crate) moves: Neighbourhood,
    pub(crate) complete: bool,
}

/// How a field is stored is no part of the answer.
impl PartialEq for Field {
    fn eq(&self, other: &Self) -> bool {
        self.cells.shape() == other.cells.shape()
            && self.moves == other.moves
            && self.complete == other.complete
            && self.cells.iter().eq(other.cells.iter())
    }
}

impl Eq for Field {}

impl Field {
    /// The cells that come just before `pos` on a shortest path. On a small wrapped grid some may repeat.
    pub(super) fn before(&self, pos: Pos) -> impl Iterator<Item = Pos> {
        let nearer = self.cells.get(pos).and_then(|distance| distance.checked_sub(1));
        // The open sides of a move that was made are no farther than its end, so they were reached.
        let is_open = |side| self.cells.get(side).is_some();
        let sources = nearer.map(|_| self.moves.sources(self.cells.shape(), pos, is_open));
        sources.into_iter().flatten().filter(move |&source| self.cells.get(source) == nearer)
    }

    /// One of them. A move along a row or column is the shorter, so it is taken wherever it gains a step.
    fn step_back(&self, pos: Pos) -> Option<Pos> {
        let mut before = self.before(pos);
        let is_straight = |source: &Pos| source.row == pos.row || source.col == pos.col;
        let first = before.next()?;
        Some(if is_straight(&first) { first } else { before.find(is_straight).unwrap_or(first) })
    }

    /// The cells from `pos` back to a start.
    fn retrace(&self, pos: Pos) -> Option<Vec<Pos>> {
        let mut cells = Vec::with_capacity(self.cells.get(pos)? as usize + 1);
        cells.extend(iter::successors(Some(pos), |&at| self.step_back(at)));
        Some(cells)
    }
}

/// The steps from the nearest start to every cell, from [`distances`](crate::Search::distances).
///
/// It is also a flow field: start it at a target, and any number of walkers can ask for their
/// [`next_step`](Self::next_step). With one-way moves the way back is not the way there, and both are
/// kept: `next_step` and `path_from` always make legal moves toward a start.
#[derive(Clone, PartialEq, Eq)]
#[doc(alias = "DijkstraMap")]
pub struct Distances {
    pub(crate) outward: Field,
    /// The field of the reversed moves, where those differ.
    pub(crate) homeward: Option<Box<Field>>,
}

impl Distances {
    /// The steps from the nearest start to `pos`, or `None` if it was not reached or is outside the grid.
    #[must_use]
    pub fn get(&self, pos: impl Into<Pos>) -> Option<u32> {
        self.outward.cells.get(pos.into())
    }

    /// Each reached cell with its distance, in reading order.
    pub fn iter(&self) -> DistancesIter<'_> {
        DistancesIter(self.outward.cells.iter())
    }

    /// What [`get`](Self::get) says of every cell. For a whole map this is much faster than [`iter`](Self::iter).
    #[must_use]
    pub fn to_grid(&self) -> Grid<Option<u32>> {
        self.outward.cells.to_grid(|distance| distance)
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
        self.homeward().step_back(pos.into())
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

impl<'a> IntoIterator for &'a Distances {
    type Item = (Pos, u32);
    type IntoIter = DistancesIter<'a>;

    fn into_iter(self) -> DistancesIter<'a> {
        self.iter()
    }
}

impl fmt::Debug for Distances {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.iter().fmt(f)
    }
}

/// Cells with their distances, in reading order, from [`Distances::iter`].
#[derive(Clone)]
#[must_use = "iterators are lazy"]
pub struct DistancesIter<'a>(CellMapIter<'a>);

impl Iterator for DistancesIter<'_> {
    type Item = (Pos, u32);

    #[inline]
    fn next(&mut self) -> Option<(Pos, u32)> {
        self.0.next()
    }
}

impl FusedIterator for DistancesIter<'_> {}

impl fmt::Debug for DistancesIter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.clone()).finish()
    }
}
