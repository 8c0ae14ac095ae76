//! What users write: a `CellPolicy` for a `Search`, or a `MovePolicy` for a `Router`.

mod cell_policy;
mod gait;
mod move_policy;
mod offers;
mod policy_grid;
mod state_rule;
mod terrain_policies;

pub use cell_policy::{Access, CellPolicy, OpenIf, Wave};
pub use move_policy::{MovePolicy, Moves, Node};
pub use state_rule::StateRule;
pub use terrain_policies::{EntryCost, Reversible, StepCost};

pub(super) use cell_policy::Orders;
pub(super) use move_policy::{Insight, Listed, Listing, Move, Stateful};
pub(super) use offers::{Deferred, ExpandBatch, GUESSES, Guess, Offers, Open};
pub(super) use policy_grid::PolicyGrid;
pub(super) use state_rule::{Judge, OnEntry, OnStep};
