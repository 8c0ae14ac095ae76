use alloc::boxed::Box;
use core::fmt;
use core::iter::FusedIterator;

use super::field::Field;
use super::path::Path;
use crate::engine::ground::{CellMapIter, Slope};
use crate::grid::{Grid, Pos};

/// The steps from the nearest start to every cell, from [`distances`](crate::Search::distances).
///
/// It is also a flow field: start it at a target, and any number of walkers can ask for their
/// [`next_step`](Self::next_step). With one-way moves the way back is not the way there, and both are
/// kept: `next_step` and `path_from` always make legal moves toward a start.
#[derive(Clone)]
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
        self.homeward().next_step(pos.into())
    }

    /// A shortest path from `pos` to the nearest start.
    #[must_use]
    pub fn path_from(&self, pos: impl Into<Pos>) -> Option<Path> {
        self.homeward().path(pos.into(), true)
    }

    /// A shortest path from the nearest start to `pos`.
    #[must_use]
    pub fn path_to(&self, pos: impl Into<Pos>) -> Option<Path> {
        self.outward.path(pos.into(), false)
    }

    fn homeward(&self) -> &Field {
        self.homeward.as_deref().unwrap_or(&self.outward)
    }
}

impl PartialEq for Distances {
    fn eq(&self, other: &Self) -> bool {
        let [own, others] = [self, other]
            .map(|it| it.outward.on_footing().map(|it| it.expander().moves.clone().into_owned()));
        own == others && self.outward == other.outward && self.homeward == other.homeward
    }
}

impl Eq for Distances {}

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
