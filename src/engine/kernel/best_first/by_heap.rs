//! The search in general: the open node whose cost and estimate add up to the least is expanded next.

use alloc::vec::Vec;
use core::hash::Hash;

use super::nodes::{ClosedNode, NO_PARENT, OpenNode};
use super::{BestFirst, BestFirstMemory, Ended, KeptMove, number_of};
use crate::allowance::{Allowance, Refused};
use crate::collections::interner::Interner;
use crate::engine::cost_table::CostTable;
use crate::engine::error::{SearchError, inside};
use crate::engine::move_policy::{Move, MovePolicy, Moves, Node};
use crate::grid::{Pos, Shape, narrow};

impl<T, S: Clone + Eq + Hash> BestFirst<'_, T, S> {
    /// Takes over the nodes that wait in the list, and the `moves` that are not yet admitted, and searches on.
    #[inline(never)]
    pub(super) fn by_heap(
        &mut self,
        policy: &impl MovePolicy<T, State = S>,
        moves: &mut Moves<S>,
        estimate: impl Fn(Pos, &S) -> u64,
        mut is_goal: impl FnMut(Node<'_, T, S>) -> bool,
    ) -> Result<Ended, SearchError> {
        let mut arrivals = self.memory.nodes.list.len();
        self.fill_heap(&moves.table, &estimate)?;
        let Self { memory, grid, states, limits, budget, allowance, kept } = self;
        let BestFirstMemory { nodes, over_limit, .. } = &mut **memory;
        let grid = *grid;
        let shape = grid.shape();
        let limit = limits.cost.unwrap_or(u64::MAX);
        let mut last_state = 0;
        loop {
            let parent = nodes.last_closed();
            if let Some(kept) = kept.as_mut().filter(|_| parent != NO_PARENT) {
                keep(kept, parent, moves, shape, states, allowance)?;
            }
            let Moves { table, paid, priced, overflowing } = &mut *moves;
            let paid = *paid;
            for Move { pos, state, cost: step_cost } in priced.drain(..) {
                inside(shape, pos)?;
                let state = number_of(state, last_state, states, allowance)?;
                if step_cost > limit - paid {
                    note_over_limit(table, over_limit, pos, state, allowance)?;
                    continue;
                }
                let cost = paid + step_cost;
                if table.improve(pos, state, cost, allowance)? {
                    let total = cost.saturating_add(estimate(pos, states.value(state)));
                    nodes.heap.push(total, OpenNode::new(pos, state, cost, parent), allowance)?;
                    arrivals += 1;
                }
            }
            if !overflowing.is_empty() {
                for (pos, state) in overflowing.drain(..) {
                    inside(shape, pos)?;
                    note_over_limit(table, over_limit, pos, states.intern(state, allowance)?, allowance)?;
                }
            }
            budget.check(arrivals, states.len())?;
            let best = loop {
                let Some((_, node)) = nodes.heap.pop() else { return Ok(None) };
                // A constant where it can be, as in `number_of`.
                last_state = if size_of::<S>() == 0 { 0 } else { node.state };
                if table.holds(node.pos(), last_state, node.cost) {
                    break node;
                }
            };
            allowance.push(&mut nodes.list, best.close(shape))?;
            nodes.closed += 1;
            moves.paid = best.cost;
            let node =
                Node { grid: &grid, pos: best.pos(), state: states.value(last_state), cost: best.cost };
            if is_goal(node) {
                return Ok(Some(best.cost));
            }
            policy.moves(node, moves);
        }
    }

    #[inline(never)]
    fn fill_heap(&mut self, table: &CostTable, estimate: &dyn Fn(Pos, &S) -> u64) -> Result<(), Refused> {
        let nodes = &mut self.memory.nodes;
        nodes.heap.begin();
        nodes.uses_heap = true;
        for ClosedNode { parent, cell, state } in nodes.list.drain(nodes.closed..) {
            let pos = self.grid.shape().pos(cell as usize);
            let cost = table.least(pos, state).expect("a node is marked before it waits");
            let total = cost.saturating_add(estimate(pos, self.states.value(state)));
            nodes.heap.push(total, OpenNode::new(pos, state, cost, parent), &mut self.allowance)?;
        }
        Ok(())
    }
}

/// Numbers the states in the order in which the search is about to.
#[inline(never)]
fn keep<S: Clone + Eq + Hash>(
    kept: &mut Vec<KeptMove>,
    from: u32,
    moves: &Moves<S>,
    shape: Shape,
    states: &mut Interner<S>,
    allowance: &mut Allowance,
) -> Result<(), SearchError> {
    let priced = moves.priced.iter().map(|it| (it.pos, &it.state, it.cost));
    let overflowing = moves.overflowing.iter().map(|(pos, state)| (*pos, state, u64::MAX));
    for (pos, state, cost) in priced.chain(overflowing) {
        let cell = narrow(shape.index(inside(shape, pos)?));
        let state = states.intern(state.clone(), allowance)?;
        allowance.push(kept, KeptMove { from, cell, state, cost })?;
    }
    Ok(())
}

#[cold]
fn note_over_limit(
    table: &mut CostTable,
    over_limit: &mut Vec<(Pos, u32)>,
    pos: Pos,
    state: u32,
    allowance: &mut Allowance,
) -> Result<(), Refused> {
    if table.note_over_limit(pos, state, allowance)? {
        allowance.push(over_limit, (pos, state))
    } else {
        Ok(())
    }
}
