//! The open and closed lists of the general kernel. A rule offers its moves to them directly.
//!
//! A node is a position and a state. Only an arrival that lowers its cost is opened, so a node is opened again when
//! a cheaper way to it turns up, and an estimate need only be admissible. For as long as nodes arrive in order of
//! cost, with no estimate, they wait in the closed list itself and need no heap.
#![expect(clippy::inline_always, reason = "these run for every move")]

mod cost_table;
mod marks;

use alloc::vec::Vec;
use core::hash::Hash;
use core::mem;

use self::cost_table::CostTable;
pub(crate) use self::marks::{Marks, Place};
use super::error::SearchError;
use crate::budget::{Budget, Refused, WORK_PER_NODE};
use crate::collections::interner::Interner;
use crate::collections::radix_heap::RadixHeap;
use crate::grid::{Pos, Shape, narrow};

/// The parent of a start.
const NO_PARENT: u32 = u32::MAX;
/// So that every node has a number.
const MOST_NODES: usize = NO_PARENT as usize - 1;

/// The node budget, with the default in the place of none.
pub(crate) fn most_nodes(shape: Shape, budget: &Budget) -> usize {
    let default = shape.len().saturating_mul(16).saturating_add(5_000_000);
    MOST_NODES.min(if budget.limits.nodes == usize::MAX { default } else { budget.limits.nodes })
}

/// A rule that is asked about one node at a time.
pub(crate) trait Expand<S> {
    /// Offers every move from the node that the frontier has just closed, which is at `from`.
    fn expand(&self, from: Pos, frontier: &mut Frontier<'_, S>);
}

/// A node that has just been closed.
#[derive(Clone, Copy)]
pub(crate) struct Closed {
    pub(crate) pos: Pos,
    pub(crate) place: Place,
    pub(crate) paid: u64,
    pub(crate) number: u32,
}

/// Closed nodes are numbered in order, so a parent has a lower number.
#[derive(Clone, Copy, Default)]
pub(crate) struct Arrival {
    pub(crate) place: Place,
    pub(crate) parent: u32,
}

/// It is stale once the table has a lower cost.
#[derive(Clone, Copy, Default)]
#[repr(Rust, packed(4))]
struct OpenNode {
    arrival: Arrival,
    cost: u64,
}

/// A move out of a closed node, kept for a state graph.
#[derive(Clone, Copy)]
pub(crate) struct KeptMove {
    pub(crate) from: u32,
    pub(crate) to: Place,
    pub(crate) cost: u64,
}

#[derive(Default)]
pub(crate) struct FrontierMemory {
    table: CostTable,
    /// The closed nodes, and after them any that wait in order.
    list: Vec<Arrival>,
    heap: RadixHeap<OpenNode>,
    /// Each place that was first met by a move over the limit.
    over_limit: Vec<Place>,
}

/// Never more than the cost from a position and a state to the nearest goal.
pub(crate) type Estimate<'a, S> = &'a dyn Fn(Pos, &S) -> u64;

pub(crate) struct Frontier<'a, S> {
    /// Held by value, which spares each move a load, and given back to its `home` at the end.
    memory: FrontierMemory,
    home: &'a mut FrontierMemory,
    pub(crate) budget: &'a mut Budget,
    pub(crate) shape: Shape,
    pub(crate) states: Interner<S>,
    pub(crate) estimate: Option<Estimate<'a, S>>,
    /// If it is there, every move is kept, also those that lead to nothing new.
    pub(crate) kept: Option<Vec<KeptMove>>,
    limit: Option<u64>,
    most_nodes: usize,
    arrivals: usize,
    closed: usize,
    /// The cost of the last arrival, until the heap is needed.
    in_order_up_to: Option<u64>,
    // The node that is being expanded.
    paid: u64,
    state: u32,
    parent: u32,
    /// A move that costs less than this needs no care.
    room: u64,
    failure: Option<SearchError>,
}

impl<S> Drop for Frontier<'_, S> {
    fn drop(&mut self) {
        self.budget.work += self.arrivals as u64 * WORK_PER_NODE as u64;
        mem::swap(self.home, &mut self.memory);
    }
}

impl<'a, S: Clone + Eq + Hash> Frontier<'a, S> {
    pub(crate) fn new(
        home: &'a mut FrontierMemory,
        budget: &'a mut Budget,
        shape: Shape,
        limit: Option<u64>,
    ) -> Self {
        let mut memory = mem::take(home);
        memory.table.begin(shape.len(), budget);
        memory.list.clear();
        memory.over_limit.clear();
        let most_nodes = most_nodes(shape, budget);
        Self {
            memory,
            home,
            budget,
            shape,
            states: Interner::default(),
            estimate: None,
            kept: None,
            limit,
            most_nodes,
            arrivals: 0,
            closed: 0,
            in_order_up_to: Some(0),
            paid: 0,
            state: 0,
            parent: NO_PARENT,
            room: 0,
            failure: None,
        }
    }

    /// The cost of the node that was closed last.
    #[inline]
    pub(crate) fn paid(&self) -> u64 {
        self.paid
    }

    /// The state of the node that was closed last.
    #[inline]
    pub(crate) fn state(&self) -> &S {
        self.states.value(self.state)
    }

    pub(crate) fn closed(&self) -> &[Arrival] {
        &self.memory.list[..self.closed]
    }

    /// The least cost so far.
    pub(crate) fn least(&self, place: Place) -> Option<u64> {
        self.memory.table.least(place)
    }

    /// Ends the search, at the next node.
    #[cold]
    pub(crate) fn fail(&mut self, error: SearchError) {
        self.failure.get_or_insert(error);
    }

    /// Offers a move from the node that was closed last, or at first a start. `to` is inside the grid, and the
    /// price is `None` if it does not fit a `u64`.
    #[inline(always)]
    pub(crate) fn offer(&mut self, to: Pos, state: S, price: Option<u64>) {
        let known = match size_of::<S>() {
            // As a constant, the number takes the choice of a directory out of the loop.
            0 if self.states.len() > 0 => Some(0),
            // A small state is quicker to compare than to look up.
            1..=16 if self.states.get_value(self.state) == Some(&state) => Some(self.state),
            _ => self.states.get(&state),
        };
        let Some(state) = known.or_else(|| self.number(state)) else { return };
        let place = Place { cell: narrow(self.shape.index(to)), state };
        match price {
            Some(price) if price < self.room => {
                if !self.memory.table.rules_out(place, self.paid + price) {
                    self.open(to, place, self.paid + price);
                }
            }
            _ => self.offer_with_care(to, place, price),
        }
    }

    #[inline(never)]
    fn number(&mut self, state: S) -> Option<u32> {
        self.states.intern(state, self.budget).map_err(|refused| self.fail(refused.into())).ok()
    }

    #[inline(never)]
    fn offer_with_care(&mut self, to: Pos, place: Place, price: Option<u64>) {
        let mut noted = Ok(());
        if let Some(kept) = self.kept.as_mut().filter(|_| self.parent != NO_PARENT) {
            let from = self.parent;
            noted = self.budget.push(kept, KeptMove { from, to: place, cost: price.unwrap_or(u64::MAX) });
        }
        let cost = price.and_then(|price| self.paid.checked_add(price));
        match cost.filter(|&cost| self.limit.is_none_or(|limit| cost <= limit)) {
            Some(cost) => self.open(to, place, cost),
            None => noted = noted.and(self.note_over_limit(place)),
        }
        noted.unwrap_or_else(|refused| self.fail(refused.into()));
    }

    fn note_over_limit(&mut self, place: Place) -> Result<(), Refused> {
        if self.memory.table.note_over_limit(place, self.budget)? {
            self.budget.push(&mut self.memory.over_limit, place)?;
        }
        Ok(())
    }

    #[inline(never)]
    fn open(&mut self, pos: Pos, place: Place, cost: u64) {
        self.try_to_open(pos, place, cost).unwrap_or_else(|refused| self.fail(refused.into()));
    }

    #[inline(always)]
    fn try_to_open(&mut self, pos: Pos, place: Place, cost: u64) -> Result<(), Refused> {
        if !self.memory.table.improve(place, cost, self.budget)? {
            return Ok(());
        }
        self.arrivals += 1;
        let arrival = Arrival { place, parent: self.parent };
        let estimate = self.estimate.map_or(0, |estimate| estimate(pos, self.states.value(place.state)));
        match self.in_order_up_to {
            Some(last) if estimate == 0 && last <= cost => {
                self.in_order_up_to = Some(cost);
                return self.budget.push(&mut self.memory.list, arrival);
            }
            Some(_) => self.fill_heap(place)?,
            None => {}
        }
        self.memory.heap.push(cost.saturating_add(estimate), OpenNode { arrival, cost }, self.budget)
    }

    /// Moves the waiting nodes to the heap, but for an earlier arrival at `improved`, which is stale.
    #[cold]
    fn fill_heap(&mut self, improved: Place) -> Result<(), Refused> {
        let FrontierMemory { table, list, heap, .. } = &mut self.memory;
        self.in_order_up_to = None;
        heap.begin();
        list.drain(self.closed..).filter(|arrival| arrival.place != improved).try_for_each(|arrival| {
            let cost = table.least(arrival.place).expect("a node is marked before it waits");
            heap.push(cost, OpenNode { arrival, cost }, self.budget)
        })
    }

    /// Closes the best open node. `None` if there is none, and nothing was left out.
    #[inline(always)]
    pub(crate) fn close_best(&mut self) -> Result<Option<Closed>, SearchError> {
        if self.failure.is_some() || self.arrivals > self.most_nodes {
            self.check()?;
        }
        let FrontierMemory { table, list, heap, .. } = &mut self.memory;
        let (place, cost) = if self.in_order_up_to.is_some() {
            let Some(&Arrival { place, .. }) = list.get(self.closed) else { return self.finish() };
            (place, table.least(place).expect("a node is marked before it waits"))
        } else {
            loop {
                let Some((_, OpenNode { arrival, cost })) = heap.pop() else { return self.finish() };
                if table.least(arrival.place) == Some(cost) {
                    self.budget.push(list, arrival)?;
                    break (arrival.place, cost);
                }
            }
        };
        let node = Closed {
            pos: self.shape.pos(place.cell as usize),
            place,
            paid: cost,
            number: narrow(self.closed),
        };
        self.closed += 1;
        self.paid = cost;
        self.state = place.state;
        self.parent = node.number;
        self.room = self.careless_below().saturating_sub(cost);
        Ok(Some(node))
    }

    /// An arrival that costs less than this fits a mark and the limit, and need not be kept.
    #[inline(always)]
    fn careless_below(&self) -> u64 {
        if self.kept.is_some() { 0 } else { self.limit.unwrap_or(u64::MAX).min(CostTable::MOST_IN_A_MARK) }
    }

    #[cold]
    fn check(&mut self) -> Result<(), SearchError> {
        if let Some(failure) = self.failure.take() {
            return Err(failure);
        }
        // With one state the grid itself bounds the search, so the default budget has nothing to end.
        let is_exempt = self.budget.limits.nodes == usize::MAX && self.states.len() == 1;
        if is_exempt && self.arrivals <= MOST_NODES {
            return Ok(());
        }
        Err(SearchError::BudgetExceeded { budget: self.most_nodes })
    }

    /// A move that cost too much matters only if no cheaper way led to the same node.
    #[cold]
    fn finish(&self) -> Result<Option<Closed>, SearchError> {
        match (self.memory.over_limit.iter().find(|&&place| self.least(place).is_none()), self.limit) {
            (None, _) => Ok(None),
            (Some(_), Some(limit)) => Err(SearchError::LimitReached { limit }),
            (Some(place), None) => {
                Err(SearchError::CostOverflow { pos: self.shape.pos(place.cell as usize) })
            }
        }
    }
}
