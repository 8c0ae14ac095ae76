use core::fmt;

use super::field::{CostsIter, Field};
use super::path::Path;
use crate::grid::{Grid, Pos};

/// The least cost of reaching each cell from the starts, from [`Router::costs`](crate::Router::costs).
///
/// For walkers who go the other way, toward a target, use a [`FlowField`].
#[derive(Clone, PartialEq, Eq)]
pub struct Costs(pub(crate) Field);

impl Costs {
    /// The least cost over all states, or `None` if `pos` was not reached or is outside the grid.
    #[must_use]
    pub fn get(&self, pos: impl Into<Pos>) -> Option<u64> {
        self.0.get(pos.into())
    }

    /// The cells of a route from a start to `pos` that costs what [`get`](Self::get) says.
    #[must_use]
    pub fn path_to(&self, pos: impl Into<Pos>) -> Option<Path> {
        self.0.path(pos.into(), false)
    }
}

/// The cheapest way from each cell to a start, from [`Router::flow_field`](crate::Router::flow_field).
///
/// Follow it by [`next_step`](Self::next_step). The neighbour with the lowest value may be dear to enter, or lie
/// past the corner of a wall.
#[derive(Clone, PartialEq, Eq)]
#[doc(alias = "DijkstraMap")]
pub struct FlowField(pub(crate) Field);

impl FlowField {
    /// What a walker at `pos` pays to reach the cheapest start, plus that start's own cost. `None` on a wall,
    /// outside the grid, and where no way within the cost limit leads to a start.
    #[must_use]
    pub fn get(&self, pos: impl Into<Pos>) -> Option<u64> {
        self.0.get(pos.into())
    }

    /// Where to move from `pos`. `None` where there is no value, and on a start that no other undercuts.
    #[must_use]
    pub fn next_step(&self, pos: impl Into<Pos>) -> Option<Pos> {
        self.0.next_step(pos.into())
    }

    /// The cells that [`next_step`](Self::next_step) leads through, from `pos` to a start.
    #[must_use]
    pub fn path_from(&self, pos: impl Into<Pos>) -> Option<Path> {
        self.0.path(pos.into(), true)
    }
}

macro_rules! cost_field {
    ($answer:ident) => {
        impl $answer {
            /// Each cell that has a cost, with it, in reading order.
            pub fn iter(&self) -> CostsIter<'_> {
                self.0.iter()
            }

            /// What [`get`](Self::get) says of every cell. For a whole map this is much faster than [`iter`](Self::iter).
            #[must_use]
            pub fn to_grid(&self) -> Grid<Option<u64>> {
                self.0.to_grid()
            }

            /// Whether every position and state that can be reached was. Only a cost limit makes it `false`.
            #[must_use]
            pub fn is_complete(&self) -> bool {
                self.0.complete
            }
        }

        impl<'a> IntoIterator for &'a $answer {
            type Item = (Pos, u64);
            type IntoIter = CostsIter<'a>;

            fn into_iter(self) -> CostsIter<'a> {
                self.iter()
            }
        }

        impl fmt::Debug for $answer {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.iter().fmt(f)
            }
        }
    };
}

cost_field!(Costs);
cost_field!(FlowField);
