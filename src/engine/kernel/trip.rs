//! What kernels are asked.

use crate::bitmap::passability::Passability;
use crate::grid::{Pos, Shape};

/// A route over entry costs.
#[derive(Clone, Copy)]
pub(crate) struct Trip<'a> {
    pub(crate) shape: Shape,
    /// Each with what it has paid.
    pub(crate) starts: &'a [(Pos, u64)],
    pub(crate) goals: &'a [Pos],
    pub(crate) limit: Option<u64>,
}

/// A four-way path of at most `limit` steps, between a `lone` cell and the nearest of some `others`.
#[derive(Clone, Copy)]
pub(crate) struct Fan<'a> {
    pub(crate) map: &'a dyn Passability,
    pub(crate) shape: Shape,
    pub(crate) lone: Pos,
    /// At least one, and none is the `lone` cell.
    pub(crate) others: &'a [Pos],
    pub(crate) limit: usize,
}
