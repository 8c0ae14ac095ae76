use crate::grid::Pos;

/// What ends a route, besides that there is none.
pub(crate) enum End<'a, S> {
    AnyGoal,
    /// A node that the closure accepts, given its position, state and cost. The goals only guide the search.
    Accepted(&'a mut dyn FnMut(Pos, &S, u64) -> bool),
    /// The lone goal, or else the node that is closest to it.
    Closest,
}

impl<S> End<'_, S> {
    pub(super) fn reborrow(&mut self) -> End<'_, S> {
        match self {
            Self::AnyGoal => End::AnyGoal,
            Self::Accepted(accepts) => End::Accepted(*accepts),
            Self::Closest => End::Closest,
        }
    }
}
