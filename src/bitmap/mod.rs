//! A rule's answers as bits, loaded when a search first comes near them.

pub(crate) mod bits;
pub(crate) mod blocks;
pub(crate) mod classify;
pub(crate) mod passability;
pub(crate) mod rows;
pub(crate) mod tiles;
