//! A rule's answers as bits, loaded through `passability`, and the ways in which kernels number cells.
//!
//! | Numbering | Why it differs from the grid's own |
//! |---|---|
//! | `padded` | a border stands in for bounds checks; `rows` is the same in bits, and `blocks` over 8x8 or 1x64 cells |
//! | `MirroredLayout` | "toward the centre" is the same two shifts everywhere |
//! | `runs` | a run of open cells needs one label, not one for each cell |
//! | `tiles` | columns can be scanned like rows, and only the tiles that are used take memory |
//!
//! A table that is laid over the whole grid records what it has loaded in `tags`, and is cleared from those.

pub(crate) mod bits;
pub(crate) mod blocks;
pub(crate) mod classify;
pub(crate) mod padded;
pub(crate) mod passability;
pub(crate) mod rows;
pub(crate) mod runs;
pub(crate) mod tags;
pub(crate) mod tiles;
