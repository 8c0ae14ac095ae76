//! What kernels are asked.

use crate::bitmap::passability::Passability;
use crate::grid::{Pos, Shape};

/// A route over entry costs.
#[derive(Clone, Copy)]
pub(in crate::engine) struct Trip<'a> {
    pub(in crate::engine) shape: Shape,
    /// Each with what it has paid.
    pub(in crate::engine) starts: &'a [(Pos, u64)],
    pub(in crate::engine) goals: &'a [Pos],
    pub(in crate::engine) limit: Option<u64>,
}

/// A four-way path of at most `limit` steps, between a `lone` cell and the nearest of some `others`.
#[derive(Clone, Copy)]
pub(in crate::engine) struct Fan<'a> {
    pub(in crate::engine) map: &'a dyn Passability,
    pub(in crate::engine) shape: Shape,
    pub(in crate::engine) lone: Pos,
    /// At least one, and none is the `lone` cell.
    pub(in crate::engine) others: &'a [Pos],
    pub(in crate::engine) limit: usize,
}
