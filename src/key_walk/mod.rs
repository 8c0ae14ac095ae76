//! Solvers for keys and doors.
//!
//! `builder` sets a query up; `walks` and `analysis` hold the queries. `exact` plans shortest walks, `greedy`
//! makes quick ones, and `replay` records both. `rooms` answers the questions in which steps do not count.

mod analysis;
mod answer;
mod arrays;
mod builder;
mod exact;
mod greedy;
mod level;
mod lists;
mod meter;
mod replay;
mod rooms;
mod walks;

pub use answer::{Cause, Leg, Obstacle, Stages, StagesIter, Walk};
pub use builder::KeyWalk;
