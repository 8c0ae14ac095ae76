//! The one loop behind every `Router` query: A*, which with no estimate is Dijkstra's algorithm.

use alloc::vec::Vec;
use core::hash::Hash;

use super::answer::Route;
use super::frontier::Frontier;
use super::interner::Interner;
use super::ledger::{Arrival, Ledger, NONE};
use super::move_policy::{MovePolicy, Moves, Node};
use crate::engine::error::{SearchError, inside};
use crate::grid::{Grid, Pos};

#[derive(Default)]
pub(in crate::engine) struct RouterMemory {
    ledger: Ledger,
    frontier: Frontier,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Bounds {
    pub(super) limit: Option<u64>,
    pub(super) budget: usize,
}

pub(super) struct BestFirst<'a, T, S> {
    memory: &'a mut RouterMemory,
    grid: Grid<T, &'a [T]>,
    states: Interner<S>,
    bounds: Bounds,
}

impl<'a, T, S: Clone + Eq + Hash> BestFirst<'a, T, S> {
    pub(super) fn new(memory: &'a mut RouterMemory, grid: Grid<T, &'a [T]>, bounds: Bounds) -> Self {
        memory.ledger.begin(grid.shape());
        memory.frontier.begin();
        Self { memory, grid, states: Interner::default(), bounds }
    }

    /// Expands nodes, cheapest first, and returns the arrival at the first that `is_goal` accepts.
    pub(super) fn run(
        &mut self,
        policy: &impl MovePolicy<T, State = S>,
        starts: Moves<S>,
        estimate: impl Fn(Pos, &S) -> u64,
        mut is_goal: impl FnMut(Node<'_, T, S>) -> bool,
    ) -> Result<Option<u32>, SearchError> {
        let RouterMemory { ledger, frontier } = &mut *self.memory;
        let (grid, states) = (self.grid, &mut self.states);
        let (shape, limit) = (grid.shape(), self.bounds.limit.unwrap_or(u64::MAX));
        let budget = self.bounds.budget.min(u32::MAX as usize - 1);
        // The starts are the moves of a node that is nowhere.
        let (mut moves, mut parent, mut paid) = (starts, NONE, 0_u64);
        loop {
            let affordable = limit - paid;
            for (pos, state, step_cost) in moves.priced.drain(..) {
                inside(shape, pos)?;
                if step_cost > affordable {
                    moves.too_dear.push((pos, state));
                    continue;
                }
                let cost = paid + step_cost;
                let state = states.number(state);
                if let Some(arrival) = ledger.improve(pos, state, cost, parent) {
                    if arrival as usize > budget {
                        return Err(SearchError::BudgetExceeded { budget });
                    }
                    frontier.push(cost.saturating_add(estimate(pos, states.value(state))), arrival);
                }
            }
            let Some(next) = frontier.pop() else { break };
            let arrival @ Arrival { cost, state, .. } = ledger.arrivals[next as usize];
            if arrival.is_beaten() {
                continue;
            }
            let node = Node { grid: &grid, pos: arrival.pos(), state: states.value(state), cost };
            if is_goal(node) {
                return Ok(Some(next));
            }
            policy.moves(node, &mut moves);
            (parent, paid) = (next, cost);
        }
        self.check_nothing_missed(moves.too_dear).map(|()| None)
    }

    /// A move that cost too much matters only if no cheaper way led to the same node.
    fn check_nothing_missed(&mut self, too_dear: Vec<(Pos, S)>) -> Result<(), SearchError> {
        let shape = self.grid.shape();
        for (pos, state) in too_dear {
            if !self.memory.ledger.is_reached(inside(shape, pos)?, self.states.number(state)) {
                let limit = self.bounds.limit;
                return Err(limit
                    .map_or(SearchError::CostOverflow { pos }, |limit| SearchError::LimitReached { limit }));
            }
        }
        Ok(())
    }

    pub(super) fn trace(&self, goal: u32) -> Route<S> {
        let arrivals = &self.memory.ledger.arrivals;
        let (mut cells, mut states, mut at) = (Vec::new(), Vec::new(), goal);
        while at != NONE {
            let arrival = arrivals[at as usize];
            cells.push(arrival.pos());
            states.push(self.states.value(arrival.state).clone());
            at = arrival.parent;
        }
        cells.reverse();
        states.reverse();
        Route { cost: arrivals[goal as usize].cost, cells, states }
    }
}
