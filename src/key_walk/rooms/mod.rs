//! Questions in which steps do not count, answered on the graph of rooms and doors.
//!
//! Every step can be taken back and an opened door stays open. So it does not matter where the walkers stand,
//! or in which order they pick things up: only which places they have come to.

mod flood;
mod graph;
mod obstacle;
mod required;
mod shortage;
mod spender;
mod stages;

pub(super) use graph::Rooms;
pub(super) use obstacle::obstacle;
pub(super) use required::required_keys;
pub(super) use shortage::short_keys;
pub(super) use spender::Spender;
pub(super) use stages::stages;
