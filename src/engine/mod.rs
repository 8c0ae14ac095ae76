//! The two engines: `Search` over a `CellPolicy`, and `Router` over a `MovePolicy`.

mod answer;
mod cell_policy;
mod cost_table;
mod error;
mod kernel;
mod move_policy;
mod router;
mod scratch;
mod search;

pub use answer::*;
pub use cell_policy::{Access, CellPolicy, OpenIf, Wave};
pub use error::SearchError;
pub(crate) use error::inside;
pub use move_policy::{MovePolicy, Moves, Node};
pub use router::{EntryCost, Router, Step, StepCost};
pub use scratch::Scratch;
pub use search::{BreadthFirst, Search};
