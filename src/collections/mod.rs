//! Data structures that know nothing of grids.

pub(crate) mod interner;
pub(crate) mod radix_heap;
pub(crate) mod union_find;
pub(crate) mod worklist;

/// An index or a count that its owner keeps within a `u32`.
#[inline]
#[expect(clippy::cast_possible_truncation, reason = "each owner refuses anything larger")]
const fn narrow(index: usize) -> u32 {
    debug_assert!(index <= u32::MAX as usize);
    index as u32
}
