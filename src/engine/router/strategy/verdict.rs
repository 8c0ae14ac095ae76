use alloc::vec;
use alloc::vec::Vec;

use crate::engine::answer::Route;
use crate::grid::Pos;

/// What a fast kernel makes of a route query.
pub(crate) enum Verdict<S = ()> {
    Route(Route<S>),
    NoRoute,
    Undecided,
}

impl Verdict {
    pub(super) fn found(cells: Vec<Pos>, cost: u64) -> Self {
        Self::Route(Route { cost, states: vec![(); cells.len()], cells })
    }

    /// Takes back a route that does not hold.
    pub(crate) fn unless(self, is_flawed: impl FnOnce(&Route) -> bool) -> Self {
        match self {
            Self::Route(route) if is_flawed(&route) => Self::Undecided,
            verdict => verdict,
        }
    }

    /// For a caller that cannot know that terrain has no state.
    pub(crate) fn in_state<S: Clone>(self, state: &S) -> Verdict<S> {
        match self {
            Self::Route(Route { cost, cells, .. }) => {
                Verdict::Route(Route { cost, states: vec![state.clone(); cells.len()], cells })
            }
            Self::NoRoute => Verdict::NoRoute,
            Self::Undecided => Verdict::Undecided,
        }
    }
}
