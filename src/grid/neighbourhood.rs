use alloc::borrow::Cow;
use alloc::collections::BTreeSet;

/// When an eight-way move may go diagonally. Its *sides* are the two cells that it passes between.
///
/// To a [`StepCost`](crate::StepCost), a side is free if the step from the start of the move into it is allowed.
/// So a diagonal can pass a wall that stands *between* cells, unless [`thin_walls`](crate::StepCost::thin_walls) is set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Corners {
    /// Always, even between two walls.
    #[default]
    Always,
    /// Past one wall, but not between two.
    OneSideFree,
    /// Never past a wall.
    BothSidesFree,
}

impl Corners {
    /// Whether a diagonal move is allowed, given which of its two sides are free.
    #[must_use]
    #[inline]
    pub const fn allows(self, one_side_free: bool, other_side_free: bool) -> bool {
        match self {
            Self::Always => true,
            Self::OneSideFree => one_side_free | other_side_free,
            Self::BothSidesFree => one_side_free & other_side_free,
        }
    }
}

/// Which edges of the grid are joined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Wrap {
    /// None: the grid ends at its edges.
    #[default]
    Neither,
    /// The last column is next to the first.
    #[doc(alias("Cols", "horizontal"))]
    LeftRight,
    /// The last row is next to the first.
    #[doc(alias("Rows", "vertical"))]
    TopBottom,
    /// Both pairs.
    #[doc(alias = "torus")]
    Both,
}

impl Wrap {
    /// Whether the last column is next to the first.
    #[must_use]
    #[inline]
    pub const fn joins_left_to_right(self) -> bool {
        matches!(self, Self::LeftRight | Self::Both)
    }

    /// Whether the last row is next to the first.
    #[must_use]
    #[inline]
    pub const fn joins_top_to_bottom(self) -> bool {
        matches!(self, Self::TopBottom | Self::Both)
    }
}

/// The moves that count as one step, as `(down, right)` offsets.
///
/// ```
/// use gridwave::{Corners, Grid, Neighbourhood, Wrap};
///
/// static CYLINDER: Neighbourhood = Neighbourhood::eight(Corners::BothSidesFree).wrapping(Wrap::LeftRight);
/// let grid = Grid::filled(6, 7, ())?;
/// assert_eq!(grid.neighbours((3, 6), &CYLINDER).count(), 8);
///
/// let down_or_right = Neighbourhood::from_offsets([(1, 0), (0, 1)]);
/// assert_eq!(grid.neighbours((5, 0), &down_or_right).count(), 1);
/// # Ok::<(), gridwave::GridError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[doc(alias("Neighborhood", "connectivity"))]
pub struct Neighbourhood {
    // A `Cow` lets `&Neighbourhood::FOUR` be promoted to a static, which a `SmallVec` would not.
    // The offsets are distinct and none is (0, 0).
    pub(super) offsets: Cow<'static, [(isize, isize)]>,
    pub(super) corners: Corners,
    pub(super) wrap: Wrap,
}

// Not a `const fn`: a constant that comes from a call is not promoted to a static.
macro_rules! ready_made {
    ($($offset:expr),*) => {
        Self { offsets: Cow::Borrowed(&[$($offset),*]), corners: Corners::Always, wrap: Wrap::Neither }
    };
}

impl Neighbourhood {
    /// Up, left, right and down.
    pub const FOUR: Self = ready_made!((-1, 0), (0, -1), (0, 1), (1, 0));

    /// A king's moves, whatever the corners: [`eight`](Self::eight) with [`Corners::Always`].
    pub const EIGHT: Self = ready_made!((-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1));

    /// A knight's moves, which jump over walls.
    pub const KNIGHT: Self =
        ready_made!((-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1));

    /// Hexagons in axial coordinates: the four, with up-right and down-left.
    pub const HEX: Self = ready_made!((-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0));

    /// A king's moves, with a rule for passing the corners of walls.
    #[must_use]
    pub const fn eight(corners: Corners) -> Self {
        let mut moves = Self::EIGHT;
        moves.corners = corners;
        moves
    }

    /// Any moves, as `(down, right)`. They may be one-way, and they jump over what lies between.
    ///
    /// Repeats and `(0, 0)` are dropped.
    #[must_use]
    #[doc(alias = "custom")]
    pub fn from_offsets(offsets: impl IntoIterator<Item = (isize, isize)>) -> Self {
        let mut seen = BTreeSet::from([(0, 0)]);
        let offsets = offsets.into_iter().filter(|&offset| seen.insert(offset)).collect();
        Self { offsets, corners: Corners::Always, wrap: Wrap::Neither }
    }

    /// The same moves on a grid whose edges are joined.
    #[must_use]
    pub const fn wrapping(mut self, wrap: Wrap) -> Self {
        self.wrap = wrap;
        self
    }

    /// The moves, as `(down, right)`. Those of the ready-made neighbourhoods are in reading order.
    #[must_use]
    #[inline]
    pub fn offsets(&self) -> &[(isize, isize)] {
        &self.offsets
    }

    /// The rule for diagonal moves.
    #[must_use]
    pub const fn corners(&self) -> Corners {
        self.corners
    }

    /// Which edges are joined.
    #[must_use]
    pub const fn wrap(&self) -> Wrap {
        self.wrap
    }
}

impl Default for Neighbourhood {
    fn default() -> Self {
        Self::FOUR
    }
}

impl From<Neighbourhood> for Cow<'_, Neighbourhood> {
    fn from(neighbourhood: Neighbourhood) -> Self {
        Cow::Owned(neighbourhood)
    }
}

impl<'a> From<&'a Neighbourhood> for Cow<'a, Neighbourhood> {
    fn from(neighbourhood: &'a Neighbourhood) -> Self {
        Cow::Borrowed(neighbourhood)
    }
}
