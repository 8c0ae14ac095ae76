//! The general kernel of the `Router`: A* (Hart, Nilsson and Raphael), which with no estimate is Dijkstra's
//! algorithm.
//!
//! A node is a position and a state. The cost table holds the least cost so far of each, and only an arrival
//! that lowers it is opened. So a node is opened again when a cheaper way to it turns up, and an estimate need
//! only be admissible. With no estimate, each node is closed once, at its least cost.

mod answers;
mod nodes;

use alloc::vec::Vec;
use core::hash::Hash;
use core::mem;

use self::nodes::{ClosedNode, NO_PARENT, Nodes, OpenNode};
use crate::allowance::{Allowance, Refused};
use crate::collections::interner::Interner;
use crate::engine::cost_table::CostTable;
use crate::engine::error::{SearchError, inside};
use crate::engine::move_policy::{Move, MovePolicy, Moves, Node};
use crate::grid::{Grid, Pos, Shape, narrow};

#[derive(Default)]
pub(in crate::engine) struct BestFirstMemory {
    table: CostTable,
    nodes: Nodes,
    /// Each position and state that was first met by a move over the limit.
    over_limit: Vec<(Pos, u32)>,
}

/// What may end a search early.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::engine) struct Limits {
    pub(in crate::engine) cost: Option<u64>,
    pub(in crate::engine) nodes: Option<usize>,
    pub(in crate::engine) bytes: Option<usize>,
}

impl Limits {
    /// Whether a kernel that counts neither nodes nor bytes is sure to stay within these.
    pub(in crate::engine) fn allow_fast_kernels(self, shape: Shape, starts: usize) -> bool {
        let times = |factor: usize| shape.len().saturating_mul(factor).saturating_add(starts);
        self.nodes.is_none_or(|nodes| nodes >= times(8))
            && self.bytes.is_none_or(|bytes| bytes >= times(1).saturating_mul(512).saturating_add(1 << 18))
    }
}

/// A move between two nodes, kept for a state graph.
#[derive(Clone, Copy)]
struct KeptMove {
    /// The number of a closed node.
    from: u32,
    cell: u32,
    state: u32,
    cost: u64,
}

pub(in crate::engine) struct BestFirst<'a, T, S> {
    memory: &'a mut BestFirstMemory,
    grid: Grid<T, &'a [T]>,
    states: Interner<S>,
    limits: Limits,
    allowance: Allowance,
    kept: Option<Vec<KeptMove>>,
}

impl<'a, T, S: Clone + Eq + Hash> BestFirst<'a, T, S> {
    pub(in crate::engine) fn new(
        memory: &'a mut BestFirstMemory,
        grid: Grid<T, &'a [T]>,
        limits: Limits,
    ) -> Self {
        let BestFirstMemory { table, nodes, over_limit } = &mut *memory;
        let (count, arrivals) = nodes.arrivals();
        table.clear(count + over_limit.len(), arrivals.chain(over_limit.drain(..)));
        let allowance = Allowance::new(limits.bytes);
        table.begin(grid.shape(), &allowance);
        nodes.begin(grid.shape());
        Self { memory, grid, states: Interner::default(), limits, allowance, kept: None }
    }

    /// Makes the search keep every move, also those that lead to nothing new.
    pub(in crate::engine) fn keep_moves(&mut self) {
        self.memory.table.rule_nothing_out();
        self.kept = Some(Vec::new());
    }

    /// Closes every node in reach, once each, and tells whether the cost limit left none out.
    pub(in crate::engine) fn exhaust(
        &mut self,
        policy: &impl MovePolicy<T, State = S>,
        starts: &Moves<S>,
    ) -> Result<bool, SearchError> {
        match self.run(policy, starts, |_, _| 0, |_| false) {
            Ok(_) => Ok(true),
            Err(SearchError::LimitReached { .. }) => Ok(false),
            Err(error) => Err(error),
        }
    }

    /// Closes nodes, best first, and returns the cost of the first that `is_goal` accepts.
    pub(in crate::engine) fn run(
        &mut self,
        policy: &impl MovePolicy<T, State = S>,
        starts: &Moves<S>,
        estimate: impl Fn(Pos, &S) -> u64,
        is_goal: impl FnMut(Node<'_, T, S>) -> bool,
    ) -> Result<Option<u64>, SearchError> {
        // If the policy panics the table is lost, and the next search makes a new one.
        let table = mem::take(&mut self.memory.table);
        let mut priced = Vec::with_capacity(starts.priced.len().max(8));
        priced.extend_from_slice(&starts.priced);
        let mut moves = Moves { table, paid: 0, priced, overflowing: starts.overflowing.clone() };
        let found = self.expand(policy, &mut moves, estimate, is_goal);
        self.memory.table = moves.table;
        match found {
            Ok(None) => self.check_nothing_missed().map(|()| None),
            Err(SearchError::OutOfMemory | SearchError::MemoryLimitExceeded { .. }) => {
                // The table may hold a mark that no list does, and the caller needs the memory back.
                *self.memory = BestFirstMemory::default();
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
        let Self { memory, grid, states, limits, allowance, kept } = self;
        let BestFirstMemory { nodes, over_limit, .. } = &mut **memory;
        let grid = *grid;
        let limit = limits.cost.unwrap_or(u64::MAX);
        let default_budget = grid.len().saturating_mul(16).saturating_add(5_000_000);
        let budget = limits.nodes.unwrap_or(default_budget).min(NO_PARENT as usize - 1);
        let mut arrivals = 0_u64;
        // The starts are the moves of a node that is nowhere.
        let mut parent = NO_PARENT;
        let mut parents_state = 0;
        loop {
            if let Some(kept) = kept.as_mut().filter(|_| parent != NO_PARENT) {
                keep(kept, parent, moves, grid.shape(), states, allowance)?;
            }
            let Moves { table, paid, priced, overflowing } = &mut *moves;
            let paid = *paid;
            for Move { pos, state, cost: step_cost } in priced.drain(..) {
                inside(grid.shape(), pos)?;
                // Most moves keep the state, and a small one is quicker to compare than to look up.
                let is_same =
                    size_of::<S>() <= 16 && parent != NO_PARENT && state == *states.value(parents_state);
                let state = if is_same { parents_state } else { states.intern(state, allowance)? };
                if size_of::<S>() > 0 && table.rules_out_in(pos, state, paid.wrapping_add(step_cost)) {
                    continue;
                }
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
                    if arrivals > budget as u64 && (limits.nodes.is_some() || states.len() > 1) {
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
            parents_state = best.state;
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
        let BestFirstMemory { table, over_limit, .. } = &*self.memory;
        match (over_limit.iter().find(|&&(pos, state)| table.least(pos, state).is_none()), self.limits.cost) {
            (None, _) => Ok(()),
            (Some(_), Some(limit)) => Err(SearchError::LimitReached { limit }),
            (Some(&(pos, _)), None) => Err(SearchError::CostOverflow { pos }),
        }
    }

    pub(in crate::engine) fn closed(&self) -> &[ClosedNode] {
        self.memory.nodes.closed()
    }

    /// The least cost so far. States are numbered from 0 as they are met.
    pub(in crate::engine) fn least(&self, pos: Pos, state: u32) -> Option<u64> {
        self.memory.table.least(pos, state)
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
    for (pos, state, cost) in
        priced.chain(moves.overflowing.iter().map(|(pos, state)| (*pos, state, u64::MAX)))
    {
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
