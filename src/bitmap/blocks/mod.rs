//! The grid as blocks of 8x8 cells.

mod layout;
mod mirrored;
mod table;

pub(crate) use layout::BlockLayout;
pub(crate) use mirrored::MirroredLayout;
pub(crate) use table::BlockTable;
