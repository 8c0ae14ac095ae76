//! The general kernel of the `Router`: A* (Hart, Nilsson and Raphael), which with no estimate is Dijkstra's
//! algorithm.
//!
//! A node is a position and a state. The cost table holds the least cost so far of each, and only an arrival
//! that lowers it is opened. So a node is opened again when a cheaper way to it turns up, and an estimate need
//! only be admissible. With no estimate, each node is closed once, at its least cost.

mod nodes;

use alloc::vec::Vec;
use core::hash::Hash;
use core::{iter, mem};

pub(in crate::engine) use self::nodes::ClosedNode;
use self::nodes::{NO_PARENT, Nodes, OpenNode};
use crate::collections::allowance::{Allowance, Refused};
use crate::collections::interner::Interner;
use crate::engine::answer::Route;
use crate::engine::cost_table::CostTable;
use crate::engine::error::{SearchError, inside};
use crate::engine::move_policy::{Move, MovePolicy, Moves, Node};
use crate::grid::{Grid, Pos, narrow};

#[derive(Default)]
pub(in crate::engine) struct RouterMemory {
    table: CostTable,
    nodes: Nodes,
    /// Each position and state that was first met by a move over the limit.
    over_limit: Vec<(Pos, u32)>,
}

/// What may end a search early.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::engine) struct Bounds {
    pub(in crate::engine) cost: Option<u64>,
    pub(in crate::engine) nodes: Option<usize>,
    pub(in crate::engine) bytes: Option<usize>,
}

pub(in crate::engine) struct BestFirst<'a, T, S> {
    memory: &'a mut RouterMemory,
    grid: Grid<T, &'a [T]>,
    states: Interner<S>,
    bounds: Bounds,
    allowance: Allowance,
}

impl<'a, T, S: Clone + Eq + Hash> BestFirst<'a, T, S> {
    pub(in crate::engine) fn new(
        memory: &'a mut RouterMemory,
        grid: Grid<T, &'a [T]>,
        bounds: Bounds,
    ) -> Self {
        let RouterMemory { table, nodes, over_limit } = &mut *memory;
        let (count, arrivals) = nodes.arrivals();
        table.clear(count + over_limit.len(), arrivals.chain(over_limit.drain(..)));
        let allowance = Allowance::new(bounds.bytes);
        table.begin(grid.shape(), true, &allowance);
        nodes.begin(grid.shape());
        Self { memory, grid, states: Interner::default(), bounds, allowance }
    }

    /// Closes nodes, best first, and returns the cost of the first that `is_goal` accepts.
    pub(in crate::engine) fn run(
        &mut self,
        policy: &impl MovePolicy<T, State = S>,
        mut starts: Moves<S>,
        estimate: impl Fn(Pos, &S) -> u64,
        is_goal: impl FnMut(Node<'_, T, S>) -> bool,
    ) -> Result<Option<u64>, SearchError> {
        // If the policy panics the table is lost, and the next search makes a new one.
        starts.table = mem::take(&mut self.memory.table);
        let found = self.expand(policy, &mut starts, estimate, is_goal);
        self.memory.table = starts.table;
        match found {
            Ok(None) => self.check_nothing_missed().map(|()| None),
            Err(SearchError::OutOfMemory | SearchError::MemoryLimitExceeded { .. }) => {
                // The table may hold a mark that no list does, and the caller needs the memory back.
                *self.memory = RouterMemory::default();
                found
            }
            _ => found,
        }
    }

    fn expand(
        &mut self,
        policy: &impl MovePolicy<T, State = S>,
        moves: &mut Moves<S>,
        estimate: impl Fn(Pos, &S) -> u64,
        mut is_goal: impl FnMut(Node<'_, T, S>) -> bool,
    ) -> Result<Option<u64>, SearchError> {
        let Self { memory, grid, states, bounds, allowance } = self;
        let RouterMemory { nodes, over_limit, .. } = &mut **memory;
        let grid = *grid;
        let limit = bounds.cost.unwrap_or(u64::MAX);
        let default_budget = grid.len().saturating_mul(16).saturating_add(5_000_000);
        let budget = bounds.nodes.unwrap_or(default_budget).min(NO_PARENT as usize - 1);
        let mut arrivals = 0_u64;
        // The starts are the moves of a node that is nowhere.
        let mut parent = NO_PARENT;
        loop {
            let Moves { table, paid, priced, overflowing } = &mut *moves;
            let paid = *paid;
            for Move { pos, state, cost: step_cost } in priced.drain(..) {
                inside(grid.shape(), pos)?;
                let state = states.intern(state, allowance)?;
                if step_cost > limit - paid {
                    note_over_limit(table, over_limit, pos, state, allowance)?;
                    continue;
                }
                let cost = paid + step_cost;
                let node = OpenNode::new(pos, state, cost, parent);
                nodes.expect(node, table, allowance)?;
                if table.improve(pos, state, cost, allowance)? {
                    nodes.push(node, estimate(pos, states.value(state)), table, allowance)?;
                    arrivals += 1;
                    // With one state the grid itself bounds the search, so the default has nothing to end.
                    if arrivals > budget as u64 && (bounds.nodes.is_some() || states.len() > 1) {
                        return Err(SearchError::BudgetExceeded { budget });
                    }
                }
            }
            if !overflowing.is_empty() {
                for (pos, state) in overflowing.drain(..) {
                    inside(grid.shape(), pos)?;
                    note_over_limit(table, over_limit, pos, states.intern(state, allowance)?, allowance)?;
                }
            }
            let Some(best) = nodes.close_best(table, allowance)? else { return Ok(None) };
            parent = narrow(nodes.closed().len() - 1);
            moves.paid = best.cost;
            let node =
                Node { grid: &grid, pos: best.pos(), state: states.value(best.state), cost: best.cost };
            if is_goal(node) {
                return Ok(Some(best.cost));
            }
            policy.moves(node, moves);
        }
    }

    /// A move that cost too much matters only if no cheaper way led to the same node.
    fn check_nothing_missed(&self) -> Result<(), SearchError> {
        let RouterMemory { table, over_limit, .. } = &*self.memory;
        match (over_limit.iter().find(|&&(pos, state)| table.least(pos, state).is_none()), self.bounds.cost) {
            (None, _) => Ok(()),
            (Some(_), Some(limit)) => Err(SearchError::LimitReached { limit }),
            (Some(&(pos, _)), None) => Err(SearchError::CostOverflow { pos }),
        }
    }

    pub(in crate::engine) fn closed(&self) -> &[ClosedNode] {
        self.memory.nodes.closed()
    }

    /// The route to a closed node.
    pub(in crate::engine) fn trace(&mut self, node: usize, cost: u64) -> Result<Route<S>, Refused> {
        let closed = self.memory.nodes.closed();
        let backwards = iter::successors(closed.get(node), |node| closed.get(node.parent as usize));
        let len = backwards.clone().count();
        let mut cells = self.allowance.with_capacity(len)?;
        let mut states = self.allowance.with_capacity(len)?;
        for node in backwards {
            cells.push(self.grid.shape().pos(node.cell as usize));
            states.push(self.states.value(node.state).clone());
        }
        cells.reverse();
        states.reverse();
        Ok(Route { cost, cells, states })
    }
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
