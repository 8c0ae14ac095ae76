//! `Router`. Its queries check their input, and `strategy` chooses a kernel.

// In this order, because the reference lists methods as it meets them.
mod builder;
mod closure;
mod routes;

mod adapters;
mod fields;
pub(super) mod strategy;

pub use adapters::{EntryCost, Reversible, StepCost};
pub use builder::Router;
pub use closure::MovesFn;

pub(super) use adapters::OTHER_GRID;
