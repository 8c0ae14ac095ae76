/// Which edges of the grid are joined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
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
