use crate::grid::{Pos, Shape};

/// What a kernel for routes over entry costs is asked.
#[derive(Clone, Copy)]
pub(in crate::engine) struct Trip<'a> {
    pub(in crate::engine) shape: Shape,
    /// Each with what it has paid.
    pub(in crate::engine) starts: &'a [(Pos, u64)],
    pub(in crate::engine) goals: &'a [Pos],
    pub(in crate::engine) limit: Option<u64>,
}
