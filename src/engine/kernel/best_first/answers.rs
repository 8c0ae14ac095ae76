//! What is read from the closed list once a search has ended.

use core::hash::Hash;
use core::iter;

use super::BestFirst;
use crate::allowance::Refused;
use crate::collections::interner::Interner;
use crate::engine::answer::{CostField, GraphMove, Route, StateGraph, TreeNode};
use crate::engine::field::CellMapBuilder;
use alloc::vec::Vec;

impl<T, S: Clone + Eq + Hash> BestFirst<'_, T, S> {
    /// The route to a closed node.
    pub(crate) fn trace(&mut self, node: usize, cost: u64) -> Result<Route<S>, Refused> {
        let closed = self.memory.nodes.closed();
        let mut cells = self.allowance.with_capacity(64)?;
        let mut states = Vec::new();
        for node in iter::successors(closed.get(node), |node| closed.get(node.parent as usize)) {
            self.allowance.push(&mut cells, self.grid.shape().pos(node.cell as usize))?;
            self.allowance.push(&mut states, self.states.value(node.state).clone())?;
        }
        cells.reverse();
        states.reverse();
        Ok(Route { cost, cells, states })
    }

    /// Each closed node of an exhausted search, so in order of cost.
    fn tree(&mut self) -> Result<Vec<TreeNode>, Refused> {
        let closed = self.memory.nodes.closed();
        let mut tree = self.allowance.with_capacity(closed.len())?;
        tree.extend(closed.iter().map(|node| {
            let cost = self.memory.table.least(self.grid.shape().pos(node.cell as usize), node.state);
            TreeNode { cost: cost.expect("a closed node has a cost"), cell: node.cell, parent: node.parent }
        }));
        Ok(tree)
    }

    pub(crate) fn cost_field(&mut self, complete: bool) -> Result<CostField, Refused> {
        let shape = self.grid.shape();
        let tree = self.tree()?;
        let mut cheapest = CellMapBuilder::new(shape);
        for (number, node) in (0..).zip(&tree) {
            cheapest.insert(shape.pos(node.cell as usize), number, &mut self.allowance)?;
        }
        Ok(CostField::tree(cheapest.finish(), tree, complete))
    }

    pub(crate) fn into_state_graph(mut self, complete: bool) -> Result<StateGraph<S>, Refused> {
        let tree = self.tree()?;
        let mut nodes = Interner::default();
        for node in self.memory.nodes.closed() {
            nodes.intern((node.cell, node.state), &mut self.allowance)?;
        }
        debug_assert_eq!(nodes.len(), tree.len(), "with no estimate, no node is closed twice");
        let kept = self.kept.unwrap_or_default();
        let mut moves = self.allowance.with_capacity(kept.len())?;
        moves.extend(kept.iter().map(|it| GraphMove {
            from: it.from,
            to: nodes.get(&(it.cell, it.state)),
            cost: it.cost,
        }));
        Ok(StateGraph { shape: self.grid.shape(), states: self.states, nodes, tree, moves, complete })
    }
}
