use crate::grid::Pos;

/// The steps out of a cell, or those into it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Way {
    OutOf,
    Into,
}

/// A legal step, seen from one of its ends.
#[derive(Clone, Copy)]
pub(crate) struct Edge {
    /// The other end.
    pub(crate) pos: Pos,
    /// The rule's cost times the weight, if that fits.
    pub(crate) price: Option<u64>,
    pub(crate) is_diagonal: bool,
    /// Only a start can take such a step.
    pub(crate) leaves_a_wall: bool,
}

/// Passes on some steps of a cell.
pub(crate) type Edges<'a> = &'a dyn Fn(Pos, &mut dyn FnMut(Edge));
