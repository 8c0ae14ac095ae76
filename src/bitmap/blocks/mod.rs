//! How kernels number cells, and the tables that are loaded as a search comes near them.
//!
//! | Numbering | Why it differs from the grid's own |
//! |---|---|
//! | [`PaddedLayout`] | a border stands in for bounds checks; [`BlockLayout`] and [`SpanLayout`] are the same, over blocks of 8x8 and 1x64 |
//! | [`MirroredLayout`] | "toward the centre" is the same two shifts everywhere |
//! | [`RunIndex`] | a run of open cells needs one label, not one for each cell |
//!
//! [`Tags`] is the one record of what has been loaded, and so the one way of clearing.

mod layout;
mod mirrored;
mod padded;
mod runs;
mod spans;
mod table;
mod tags;

pub(crate) use layout::{BlockLayout, InStrips};
pub(crate) use mirrored::MirroredLayout;
pub(crate) use padded::PaddedLayout;
pub(crate) use runs::{Pieces, RunIndex};
pub(crate) use spans::SpanLayout;
pub(crate) use table::{Block, BlockTable};
pub(crate) use tags::Tags;
