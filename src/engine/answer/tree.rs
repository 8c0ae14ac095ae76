//! The nodes of an exhausted search, each with the one before it.

use crate::engine::terrain::{Terrain, Way, straightest_step};
use crate::grid::{Pos, Shape};

/// A position and state that a search reached.
#[derive(Clone, Copy)]
pub(crate) struct TreeNode {
    pub(crate) cost: u64,
    /// Its index in the grid.
    pub(crate) cell: u32,
    /// The node before it. For a start, this is past the end of the tree.
    pub(crate) parent: u32,
}

/// Gives each node of a tree over `terrain`, but the starts, the parent that makes its way straight.
pub(super) fn straighten(
    tree: &mut [TreeNode],
    shape: Shape,
    node_at: impl Fn(Pos) -> Option<u32>,
    terrain: &dyn Terrain,
    back: Way,
) {
    if !terrain.expander().has_ties() {
        return;
    }
    for number in 0..tree.len() {
        let TreeNode { cost, cell, parent } = tree[number];
        let known = |pos| node_at(pos).map(|node| tree[node as usize].cost);
        if (parent as usize) < tree.len()
            && let Some((before, _)) = straightest_step(terrain, shape.pos(cell as usize), cost, back, &known)
        {
            tree[number].parent = node_at(before).unwrap_or(parent);
        }
    }
}
