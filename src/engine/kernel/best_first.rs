//! The one loop behind every `Router` query: A*, which with no estimate is Dijkstra's algorithm.

use alloc::vec::Vec;
use core::hash::Hash;
use core::{iter, mem};

use crate::collections::interner::Interner;
use crate::collections::radix_heap::RadixHeap;
use crate::engine::answer::Route;
use crate::engine::cost_table::CostTable;
use crate::engine::error::{SearchError, inside};
use crate::engine::move_policy::{MovePolicy, Moves, Node};
use crate::grid::{Grid, Pos, Shape, narrow};

#[derive(Default)]
pub(in crate::engine) struct RouterMemory {
    ledger: CostTable,
    frontier: RadixHeap<OpenNode>,
    trail: Vec<ClosedNode>,
    /// The grid of the trail.
    shape: Shape,
}

/// The parent of a start.
const NOWHERE: u32 = u32::MAX;

/// A node that waits to be expanded. It is stale once the ledger has a lower cost.
#[derive(Clone, Copy, Default)]
struct OpenNode {
    cost: u64,
    row: u32,
    col: u32,
    state: u32,
    parent: u32,
}

impl OpenNode {
    #[inline]
    fn pos(self) -> Pos {
        Pos::new(self.row as usize, self.col as usize)
    }
}

/// A node that was expanded.
struct ClosedNode {
    parent: u32,
    cell: u32,
    state: u32,
}

#[derive(Clone, Copy, Debug)]
pub(in crate::engine) struct Bounds {
    pub(in crate::engine) limit: Option<u64>,
    pub(in crate::engine) budget: usize,
}

pub(in crate::engine) struct BestFirst<'a, T, S> {
    memory: &'a mut RouterMemory,
    grid: Grid<T, &'a [T]>,
    states: Interner<S>,
    bounds: Bounds,
}

impl<'a, T, S: Clone + Eq + Hash> BestFirst<'a, T, S> {
    pub(in crate::engine) fn new(
        memory: &'a mut RouterMemory,
        grid: Grid<T, &'a [T]>,
        bounds: Bounds,
    ) -> Self {
        let before = mem::replace(&mut memory.shape, grid.shape());
        let expanded = memory.trail.drain(..).map(|step| (before.pos(step.cell as usize), step.state));
        let waiting = memory.frontier.items().map(|arrival| (arrival.pos(), arrival.state));
        memory.ledger.begin(grid.shape(), expanded.chain(waiting));
        memory.frontier.begin();
        Self { memory, grid, states: Interner::default(), bounds }
    }

    /// Expands nodes, cheapest first, and returns the cost of the first that `is_goal` accepts.
    pub(in crate::engine) fn run(
        &mut self,
        policy: &impl MovePolicy<T, State = S>,
        mut starts: Moves<S>,
        estimate: impl Fn(Pos, &S) -> u64,
        is_goal: impl FnMut(Node<'_, T, S>) -> bool,
    ) -> Result<Option<u64>, SearchError> {
        // If the policy panics the ledger is lost, and the next search makes a new one.
        starts.ledger = mem::take(&mut self.memory.ledger);
        let found = self.expand(policy, &mut starts, estimate, is_goal);
        self.memory.ledger = starts.ledger;
        match found {
            Ok(None) => self.check_nothing_missed(starts.over_limit).map(|()| None),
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
        let RouterMemory { frontier, trail, .. } = &mut *self.memory;
        let (grid, states) = (self.grid, &mut self.states);
        let (shape, limit) = (grid.shape(), self.bounds.limit.unwrap_or(u64::MAX));
        let (budget, mut nodes) = (self.bounds.budget.min(NOWHERE as usize - 1), 0);
        // The starts are the moves of a node that is nowhere.
        let mut parent = NOWHERE;
        loop {
            let (ledger, paid) = (&mut moves.ledger, moves.paid);
            for (pos, state, step_cost) in moves.priced.drain(..) {
                inside(shape, pos)?;
                if step_cost > limit - paid {
                    moves.over_limit.push((pos, state));
                    continue;
                }
                let (state, cost) = (states.number(state), paid + step_cost);
                if ledger.improve(pos, state, cost) {
                    let arrival =
                        OpenNode { cost, row: narrow(pos.row), col: narrow(pos.col), state, parent };
                    frontier.push(cost.saturating_add(estimate(pos, states.value(state))), arrival);
                    nodes += 1;
                    if nodes > budget {
                        return Err(SearchError::BudgetExceeded { budget });
                    }
                }
            }
            let (pos, OpenNode { cost, state, parent: before, .. }) = loop {
                let Some(arrival) = frontier.pop() else { return Ok(None) };
                if ledger.least(arrival.pos(), arrival.state) == Some(arrival.cost) {
                    break (arrival.pos(), arrival);
                }
            };
            (parent, moves.paid) = (narrow(trail.len()), cost);
            trail.push(ClosedNode { parent: before, cell: narrow(shape.index(pos)), state });
            let node = Node { grid: &grid, pos, state: states.value(state), cost };
            if is_goal(node) {
                return Ok(Some(cost));
            }
            policy.moves(node, moves);
        }
    }

    /// A move that cost too much matters only if no cheaper way led to the same node.
    fn check_nothing_missed(&mut self, over_limit: Vec<(Pos, S)>) -> Result<(), SearchError> {
        let (shape, ledger) = (self.grid.shape(), &mut self.memory.ledger);
        for (pos, state) in over_limit {
            if ledger.least(inside(shape, pos)?, self.states.number(state)).is_none() {
                let limit = self.bounds.limit;
                return Err(limit
                    .map_or(SearchError::CostOverflow { pos }, |limit| SearchError::LimitReached { limit }));
            }
        }
        Ok(())
    }

    /// The route to the node at which `run` stopped.
    pub(in crate::engine) fn trace(&self, cost: u64) -> Route<S> {
        let RouterMemory { trail, shape, .. } = &*self.memory;
        let backwards = iter::successors(trail.last(), |step| trail.get(step.parent as usize));
        let (mut cells, mut states): (Vec<Pos>, Vec<S>) = backwards
            .map(|step| (shape.pos(step.cell as usize), self.states.value(step.state).clone()))
            .unzip();
        cells.reverse();
        states.reverse();
        Route { cost, cells, states }
    }
}
