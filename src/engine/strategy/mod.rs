//! The only code that picks a kernel.
//!
//! Nothing is known of a map beforehand, so a cascade tries several kernels in turn. Each but the last gives up on
//! ground that does not suit it, or when the budget does not stretch to it, and all charge the one budget. The last
//! serves every case: `cell_bfs` where steps count, and `best_first` where costs do.

pub(super) mod areas;
mod end;
pub(super) mod fields;
pub(super) mod fill;
pub(super) mod flow;
pub(super) mod general;
pub(super) mod priced;
mod probe;
mod scratch;
pub(super) mod stateful;
pub(super) mod steps;
pub(super) mod volume;
mod workspace;

pub(super) use probe::Probe;
pub(super) use scratch::Memory;
pub use scratch::Scratch;
pub(super) use workspace::Workspace;
