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

/// Where the last of `offsets` lands, unless that is the centre or where an earlier one does, as on a small grid.
#[inline(never)]
fn wrapped(shape: Shape, centre: Pos, offsets: &[(isize, isize)], wrap: Wrap) -> Option<Pos> {
    let mut landings = offsets.iter().rev().map(|&offset| shape.step(centre, offset, wrap));
    landings.next()?.filter(|&pos| pos != centre && landings.all(|earlier| earlier != Some(pos)))
}

impl Iterator for Neighbours<'_> {
    type Item = Pos;

    #[inline(always)]
    #[expect(
        clippy::inline_always,
        reason = "only then does a constant neighbourhood fold into the caller's loop"
    )]
    fn next(&mut self) -> Option<Pos> {
        loop {
            let offset = *self.offsets.get(self.tried)?;
            self.tried += 1;
            let landing = match self.wrap {
                Wrap::Neither => self.shape.step(self.centre, offset, Wrap::Neither),
                wrap => wrapped(self.shape, self.centre, &self.offsets[..self.tried], wrap),
            };
            if landing.is_some() {
                return landing;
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
        // No move lands in an empty shape. The offsets stay as they are, so that constant ones stay constant.
        let (shape, wrap) = if self.contains(centre) {
            (self.shape(), neighbourhood.wrap())
        } else {
            (Shape::default(), Wrap::Neither)
        };
        Neighbours { shape, centre, offsets: neighbourhood.offsets(), wrap, tried: 0 }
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
