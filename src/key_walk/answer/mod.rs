//! What the queries of a `KeyWalk` return.

mod obstacle;
mod places;
mod stages;
mod walk;

pub use obstacle::{Cause, Obstacle};
pub(super) use places::Places;
pub use stages::{Stages, StagesIter};
pub(super) use walk::LegStart;
pub use walk::{Leg, Walk};
