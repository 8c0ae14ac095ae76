//! The search while it is breadth-first: there is no estimate, and all moves out of one level cost the same.
//! Nodes then arrive in the order in which they are to be expanded, so they need no heap.

use core::hash::Hash;
use core::ops::ControlFlow;

use super::nodes::ClosedNode;
use super::{BestFirst, Ended, number_of};
use crate::engine::cost_table::CostTable;
use crate::engine::error::{SearchError, inside};
use crate::engine::move_policy::{Move, MovePolicy, Moves, Node};
use crate::grid::{Pos, narrow};

impl<T, S: Clone + Eq + Hash> BestFirst<'_, T, S> {
    /// Searches until it ends, or must continue by heap. Then `moves` holds those that are not yet admitted.
    #[inline(never)]
    pub(super) fn by_levels(
        &mut self,
        policy: &impl MovePolicy<T, State = S>,
        moves: &mut Moves<S>,
        estimate: &impl Fn(Pos, &S) -> u64,
        is_goal: &mut impl FnMut(Node<'_, T, S>) -> bool,
    ) -> Result<ControlFlow<Ended>, SearchError> {
        let Self { memory, grid, states, limits, budget, allowance, .. } = self;
        let nodes = &mut memory.nodes;
        let grid = *grid;
        let shape = grid.shape();
        let most = limits.cost.unwrap_or(u64::MAX).min(CostTable::MOST_IN_A_MARK);
        // The starts are the moves out of a level that has no nodes.
        let mut level_end = 0;
        let mut step = None;
        let mut last_state = 0;
        loop {
            let parent = nodes.last_closed();
            let Moves { table, paid, priced, overflowing } = &mut *moves;
            if let Some(first) = priced.first() {
                let step = *step.get_or_insert(first.cost);
                if step > most - *paid || priced.iter().any(|other| other.cost != step) {
                    return Ok(ControlFlow::Continue(()));
                }
                let cost = *paid + step;
                for Move { pos, state, .. } in priced.drain(..) {
                    inside(shape, pos)?;
                    let state = number_of(state, last_state, states, allowance)?;
                    if table.improve_small(pos, state, cost, allowance)? {
                        allowance.push(
                            &mut nodes.list,
                            ClosedNode { parent, cell: narrow(shape.index(pos)), state },
                        )?;
                    }
                }
                budget.check(nodes.list.len(), states.len())?;
            }
            if !overflowing.is_empty() {
                return Ok(ControlFlow::Continue(()));
            }
            let Some(&next) = nodes.list.get(nodes.closed) else { return Ok(ControlFlow::Break(None)) };
            if nodes.closed == level_end {
                *paid += step.take().expect("a move led to the node");
                level_end = nodes.list.len();
            }
            last_state = next.state;
            let pos = shape.pos(next.cell as usize);
            let node = Node { grid: &grid, pos, state: states.value(next.state), cost: *paid };
            debug_assert_eq!(table.least(pos, next.state), Some(node.cost));
            // No open node costs less, so with no estimate this one is the best, whatever theirs are.
            if estimate(pos, node.state) > 0 {
                return Ok(ControlFlow::Continue(()));
            }
            nodes.closed += 1;
            if is_goal(node) {
                return Ok(ControlFlow::Break(Some(node.cost)));
            }
            policy.moves(node, moves);
        }
    }
}
