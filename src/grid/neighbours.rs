use core::iter::FusedIterator;

use super::{Grid, Neighbourhood, Pos, Shape, Wrap};

/// The positions one move from a cell, from [`Grid::neighbours`].
#[derive(Clone, Debug)]
#[must_use = "iterators are lazy"]
#[doc(alias = "Neighbors")]
pub struct Neighbours<'a> {
    shape: Shape,
    centre: Pos,
    offsets: &'a [(isize, isize)],
    wrap: Wrap,
    tried: usize,
}

impl Neighbours<'_> {
    /// On a small wrapped grid, two offsets can land on one cell, or on the centre.
    fn repeats(self, pos: Pos) -> bool {
        let lands_there = |&offset| self.shape.step(self.centre, offset, self.wrap) == Some(pos);
        pos == self.centre || self.offsets[..self.tried - 1].iter().any(lands_there)
    }
}

impl Iterator for Neighbours<'_> {
    type Item = Pos;

    #[inline]
    fn next(&mut self) -> Option<Pos> {
        loop {
            let offset = *self.offsets.get(self.tried)?;
            self.tried += 1;
            if let Some(pos) = self.shape.step(self.centre, offset, self.wrap)
                && (self.wrap == Wrap::Neither || !self.clone().repeats(pos))
            {
                return Some(pos);
            }
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (0, Some(self.offsets.len() - self.tried))
    }
}

impl FusedIterator for Neighbours<'_> {}

impl<T, S> Grid<T, S> {
    /// The position `(down, right)` away from `pos`, or `None` if either is outside the grid.
    #[must_use]
    #[inline]
    pub fn offset(&self, pos: impl Into<Pos>, offset: (isize, isize)) -> Option<Pos> {
        self.offset_wrapping(pos, offset, Wrap::Neither)
    }

    /// [`offset`](Self::offset) on a grid whose edges are joined.
    #[must_use]
    #[inline]
    pub fn offset_wrapping(&self, pos: impl Into<Pos>, offset: (isize, isize), wrap: Wrap) -> Option<Pos> {
        let pos = pos.into();
        if self.contains(pos) { self.shape().step(pos, offset, wrap) } else { None }
    }

    /// The positions one move from `pos`, in the order of the offsets: each once, and never `pos` itself.
    ///
    /// It does not borrow the grid, so the loop may write cells. It knows no walls, so it ignores
    /// corner rules. A position outside the grid has no neighbours.
    #[doc(alias = "neighbors")]
    #[inline]
    pub fn neighbours<'a>(&self, pos: impl Into<Pos>, neighbourhood: &'a Neighbourhood) -> Neighbours<'a> {
        let centre = pos.into();
        let offsets = if self.contains(centre) { neighbourhood.offsets() } else { &[] };
        Neighbours { shape: self.shape(), centre, offsets, wrap: neighbourhood.wrap(), tried: 0 }
    }

    /// The cells that one move reaches from beyond an edge that does not wrap, in reading order.
    ///
    /// For four-way and eight-way moves these are the outermost cells. A search from outside begins on them.
    ///
    /// ```
    /// use gridwave::{Grid, Neighbourhood};
    ///
    /// assert_eq!(Grid::filled(4, 5, ())?.rim(&Neighbourhood::FOUR).count(), 14);
    /// # Ok::<(), gridwave::GridError>(())
    /// ```
    #[doc(alias("border", "edge"))]
    pub fn rim(&self, neighbourhood: &Neighbourhood) -> impl Iterator<Item = Pos> + use<T, S> {
        neighbourhood.rim(self.shape())
    }
}
