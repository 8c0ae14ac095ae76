//! The general kernel of the `Router`: A* (Hart, Nilsson and Raphael), which with no estimate is Dijkstra's
//! algorithm.
//!
//! A node is a position and a state. The cost table holds the least cost so far of each, and only an arrival
//! that lowers it is opened. So a node is opened again when a cheaper way to it turns up, and an estimate need
//! only be admissible. With no estimate, each node is closed once, at its least cost.
//!
//! A search goes `by_levels` for as long as it is breadth-first, and from there on `by_heap`.

mod answers;
mod by_heap;
mod by_levels;
mod nodes;

use alloc::vec::Vec;
use core::hash::Hash;
use core::mem;
use core::ops::ControlFlow;

use self::nodes::{ClosedNode, NO_PARENT, Nodes};
use crate::allowance::{Allowance, Refused};
use crate::collections::interner::Interner;
use crate::engine::cost_table::CostTable;
use crate::engine::error::SearchError;
use crate::engine::move_policy::{MovePolicy, Moves, Node};
use crate::grid::{Grid, Pos, Shape};

#[derive(Default)]
pub(crate) struct BestFirstMemory {
    table: CostTable,
    nodes: Nodes,
    /// Each position and state that was first met by a move over the limit.
    over_limit: Vec<(Pos, u32)>,
}

/// What may end a search early.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Limits {
    pub(crate) cost: Option<u64>,
    pub(crate) nodes: Option<usize>,
    pub(crate) bytes: Option<usize>,
}

impl Limits {
    /// Whether a kernel that counts neither nodes nor bytes is sure to stay within these.
    pub(crate) fn allow_fast_kernels(self, shape: Shape, starts: usize) -> bool {
        let times = |factor: usize| shape.len().saturating_mul(factor).saturating_add(starts);
        self.nodes.is_none_or(|nodes| nodes >= times(8))
            && self.bytes.is_none_or(|bytes| bytes >= times(1).saturating_mul(512).saturating_add(1 << 18))
    }
}

/// How many nodes may arrive.
#[derive(Clone, Copy)]
struct Budget {
    nodes: usize,
    is_default: bool,
}

impl Budget {
    /// So that every node has a number.
    const MOST: usize = NO_PARENT as usize - 1;

    fn new(asked: Option<usize>, shape: Shape) -> Self {
        let default = shape.len().saturating_mul(16).saturating_add(5_000_000);
        Self { nodes: asked.unwrap_or(default).min(Self::MOST), is_default: asked.is_none() }
    }

    #[inline]
    fn check(self, arrivals: usize, states: usize) -> Result<(), SearchError> {
        // With one state the grid itself bounds the search, so the default has nothing to end.
        if arrivals <= self.nodes || (self.is_default && states == 1 && arrivals <= Self::MOST) {
            Ok(())
        } else {
            Err(SearchError::BudgetExceeded { budget: self.nodes })
        }
    }
}

/// The cost of the goal, if the search came to one.
type Ended = Option<u64>;

/// A move between two nodes, kept for a state graph.
#[derive(Clone, Copy)]
struct KeptMove {
    /// The number of a closed node.
    from: u32,
    cell: u32,
    state: u32,
    cost: u64,
}

pub(crate) struct BestFirst<'a, T, S> {
    memory: &'a mut BestFirstMemory,
    grid: Grid<T, &'a [T]>,
    states: Interner<S>,
    limits: Limits,
    budget: Budget,
    allowance: Allowance,
    kept: Option<Vec<KeptMove>>,
}

impl<'a, T, S: Clone + Eq + Hash> BestFirst<'a, T, S> {
    pub(crate) fn new(memory: &'a mut BestFirstMemory, grid: Grid<T, &'a [T]>, limits: Limits) -> Self {
        let BestFirstMemory { table, nodes, over_limit } = &mut *memory;
        let (count, arrivals) = nodes.arrivals();
        table.clear(count + over_limit.len(), arrivals.chain(over_limit.drain(..)));
        let allowance = Allowance::new(limits.bytes);
        table.begin(grid.shape(), &allowance);
        nodes.begin(grid.shape());
        let budget = Budget::new(limits.nodes, grid.shape());
        Self { memory, grid, states: Interner::default(), limits, budget, allowance, kept: None }
    }

    /// Makes the search keep every move, also those that lead to nothing new.
    pub(crate) fn keep_moves(&mut self) {
        self.memory.table.rule_nothing_out();
        self.kept = Some(Vec::new());
    }

    /// Closes every node in reach, once each, and tells whether the cost limit left none out.
    pub(crate) fn exhaust(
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
    pub(crate) fn run(
        &mut self,
        policy: &impl MovePolicy<T, State = S>,
        starts: &Moves<S>,
        estimate: impl Fn(Pos, &S) -> u64,
        mut is_goal: impl FnMut(Node<'_, T, S>) -> bool,
    ) -> Result<Ended, SearchError> {
        // If the policy panics the table is lost, and the next search makes a new one.
        let table = mem::take(&mut self.memory.table);
        let mut priced = Vec::with_capacity(starts.priced.len().max(8));
        priced.extend_from_slice(&starts.priced);
        let mut moves = Moves { table, paid: 0, priced, overflowing: starts.overflowing.clone() };
        let by_levels = match self.kept {
            None => self.by_levels(policy, &mut moves, &estimate, &mut is_goal),
            // Only the heap's loop keeps moves.
            Some(_) => Ok(ControlFlow::Continue(())),
        };
        let found = by_levels.and_then(|flow| match flow {
            ControlFlow::Break(ended) => Ok(ended),
            ControlFlow::Continue(()) => self.by_heap(policy, &mut moves, estimate, is_goal),
        });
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

    /// A move that cost too much matters only if no cheaper way led to the same node.
    fn check_nothing_missed(&self) -> Result<(), SearchError> {
        let BestFirstMemory { table, over_limit, .. } = &*self.memory;
        match (over_limit.iter().find(|&&(pos, state)| table.least(pos, state).is_none()), self.limits.cost) {
            (None, _) => Ok(()),
            (Some(_), Some(limit)) => Err(SearchError::LimitReached { limit }),
            (Some(&(pos, _)), None) => Err(SearchError::CostOverflow { pos }),
        }
    }

    pub(crate) fn closed(&self) -> &[ClosedNode] {
        self.memory.nodes.closed()
    }

    /// The least cost so far. States are numbered from 0 as they are met.
    pub(crate) fn least(&self, pos: Pos, state: u32) -> Option<u64> {
        self.memory.table.least(pos, state)
    }
}

/// The number of a state, which is `likely` to be that of the node which makes the move.
#[inline(always)]
#[expect(clippy::inline_always, reason = "it runs for every move")]
fn number_of<S: Eq + Hash>(
    state: S,
    likely: u32,
    states: &mut Interner<S>,
    allowance: &mut Allowance,
) -> Result<u32, Refused> {
    match size_of::<S>() {
        // As a constant, the number takes the choice of a layer out of the loop.
        0 => states.intern(state, allowance).map(|_| 0),
        // A small state is quicker to compare than to look up.
        1..=16 if states.get_value(likely) == Some(&state) => Ok(likely),
        _ => states.intern(state, allowance),
    }
}
