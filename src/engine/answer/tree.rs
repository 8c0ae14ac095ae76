//! The nodes of an exhausted search, each with the one before it.

use alloc::vec::Vec;
use core::cell::Cell;

use crate::budget::{Budget, Refused};
use crate::engine::ground::{Edge, Searched, Slope, Terrain, Way, cross_free_ground};
use crate::grid::Pos;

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
    node_at: &dyn Fn(Pos) -> Option<u32>,
    terrain: Terrain<'_>,
    back: Way,
    budget: &mut Budget,
) -> Result<(), Refused> {
    let is_free =
        |node: &TreeNode| tree.get(node.parent as usize).is_some_and(|parent| parent.cost == node.cost);
    let has_free_steps = terrain.expander.is_eight_way() && tree.iter().any(is_free);
    if !has_free_steps && !terrain.expander.has_ties() {
        return Ok(());
    }
    let tree = Cell::from_mut(tree).as_slice_of_cells();
    let pos_of = |node: &Cell<TreeNode>| terrain.expander.shape.pos(node.get().cell as usize);
    let adopt = |node: &Cell<TreeNode>, parent: Option<Pos>| {
        parent.and_then(node_at).map(|parent| node.set(TreeNode { parent, ..node.get() })).is_some()
    };
    let known = &|pos| node_at(pos).map(|node| tree[node as usize].get().cost);
    let slope = Searched { terrain, back, known };
    let onward = if back == Way::Into { Way::OutOf } else { Way::Into };
    let level_edges = &|pos, take: &mut dyn FnMut(Edge)| {
        let cost = known(pos);
        terrain.edges(pos, onward, &mut |edge| {
            if edge.price == Some(0) && known(edge.pos) == cost {
                take(edge);
            }
        });
    };
    // Where a way comes onto free ground.
    let mut shores = Vec::new();
    for node in tree {
        let TreeNode { cost, parent, .. } = node.get();
        let pos = pos_of(node);
        let is_placed = parent as usize >= tree.len()
            || adopt(node, slope.step_back(pos, cost).map(|(before, _)| before));
        let mut is_shore = false;
        if is_placed && has_free_steps {
            level_edges(pos, &mut |_| is_shore = true);
        }
        if is_shore {
            budget.push(&mut shores, pos)?;
        }
    }
    if has_free_steps {
        let ways = cross_free_ground(&shores, level_edges, &mut |_| false, budget)?;
        for node in tree {
            adopt(node, ways.parent(pos_of(node)));
        }
    }
    Ok(())
}
