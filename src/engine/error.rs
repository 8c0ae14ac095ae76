use crate::budget::Refused;
use crate::grid::{Pos, Shape};

/// Why a search has no answer. That no way exists is an answer, `Ok(None)`, and not an error.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's own text explains its fields")]
pub enum SearchError {
    /// A start, a goal, a gate to open or a policy's move is at `pos`, outside the `rows` by `cols` grid.
    #[error("{pos} is outside the {rows}x{cols} grid")]
    OutsideGrid { pos: Pos, rows: usize, cols: usize },
    /// No way stays within the step or cost `limit`. A longer one may exist.
    #[error("stopped by the limit of {limit}: a longer way may exist")]
    LimitReached { limit: u64 },
    /// A step limit was set for a flood or for components, which count no steps.
    #[error("a flood or a labelling counts no steps, so it takes no step limit: ask for `distances`")]
    LimitNotSupported,
    /// Components were asked for, but some move has no opposite.
    #[error("components need moves that can be taken both ways")]
    OneWayMoves,
    /// The answer depends on a way to `pos` that costs more than `u64::MAX`.
    #[error("the cost of reaching {pos} does not fit in a u64")]
    CostOverflow { pos: Pos },
    /// The search met more than `budget` nodes before it had an answer.
    #[error("gave up after {budget} nodes: raise `node_budget`, or search fewer states")]
    BudgetExceeded { budget: usize },
    /// The search would have held more than `bytes` of memory before it had an answer.
    #[error("gave up at {bytes} bytes of memory: raise `memory_limit`, or search fewer states")]
    MemoryLimitExceeded { bytes: usize },
    /// The allocator refused memory that the search needed.
    #[error("there is no more memory for the search: set a `memory_limit`, or search fewer states")]
    OutOfMemory,
    /// With one-use keys, what is in reach depends on how they are spent, so `query` has no single answer.
    #[error("`{query}` has no single answer where keys are used up: ask for a walk, or for `soft_lock`")]
    OneUseNotSupported { query: &'static str },
}

#[doc(hidden)]
impl From<Refused> for SearchError {
    fn from(refused: Refused) -> Self {
        match refused {
            Refused::Nodes { budget } => Self::BudgetExceeded { budget },
            Refused::Bytes { bytes } => Self::MemoryLimitExceeded { bytes },
            Refused::Allocator => Self::OutOfMemory,
        }
    }
}

/// `pos`, if it is inside the grid.
#[inline]
pub(crate) fn inside(shape: Shape, pos: Pos) -> Result<Pos, SearchError> {
    if shape.contains(pos) {
        Ok(pos)
    } else {
        Err(SearchError::OutsideGrid { pos, rows: shape.rows, cols: shape.cols })
    }
}
