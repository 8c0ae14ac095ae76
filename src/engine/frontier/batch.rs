//! Expands several nodes of one key together, for rules whose moves are a neighbourhood's.
//!
//! Closing, offering and opening are then three tight loops, of which only the second is compiled for each rule.
//! It writes down every move and keeps those that are improvements: a branch on that could not be predicted.
//!
//! Any of the nodes could have been the next, so the order of costs is that of a search that takes one at a time.
#![expect(clippy::inline_always, reason = "these run for every move")]

use alloc::vec::Vec;
use core::hash::Hash;
use core::mem;

use super::marks::{Mark, Pages};
use super::{Arrival, Closed, Frontier, FrontierMemory, OpenNode, Place};
use crate::budget::Refused;
use crate::collections::interner::Interner;
use crate::engine::error::SearchError;
use crate::engine::tuning::batch::{CLOSED_PER_EXTRA_NODE, MOST_NODES, MOST_OFFERS};
use crate::grid::{Pos, narrow};

const GUESSES: usize = 256;

/// A rule that is asked about several nodes at a time.
pub(crate) trait ExpandBatch<S> {
    /// No node has more moves than this.
    fn most_moves(&self) -> usize;

    /// Offers every move from each of the nodes, and tells how many of the offers were kept.
    fn expand(&self, nodes: &[Closed], offers: Offers<'_, S>) -> usize;
}

#[derive(Default)]
pub(super) struct BatchMemory {
    nodes: Vec<Closed>,
    improvements: Vec<Improvement>,
    /// For a state and a move, hashed, the number of the state that they last led to. It is checked before use.
    guesses: Vec<u32>,
}

/// An arrival that is marked already, and has yet to be opened.
#[derive(Clone, Copy, Default)]
struct Improvement {
    arrival: Arrival,
    cost: u32,
}

/// A move that needs a new state, a new page or care. It is offered singly after the rest.
struct Deferred<S> {
    from: u32,
    to: Pos,
    state: S,
    price: u64,
}

/// Takes the moves of one batch.
pub(crate) struct Offers<'a, S> {
    /// By their numbers.
    pub(crate) states: &'a [S],
    numbers: &'a Interner<S>,
    guesses: &'a mut [u32; GUESSES],
    pages: Pages<'a>,
    careless_below: u64,
    improvements: &'a mut [Improvement],
    pub(crate) kept: usize,
    deferred: &'a mut Vec<Deferred<S>>,
}

impl<S: Eq + Hash> Offers<'_, S> {
    /// Offers the node's move of this `number`, which leads to the position and the index `to`.
    #[inline(always)]
    pub(crate) fn offer(&mut self, from: &Closed, number: usize, to: (Pos, usize), state: S, price: u64) {
        let guess =
            &mut self.guesses[(from.place.state as usize).wrapping_mul(13).wrapping_add(number) % GUESSES];
        let is_numbered = self.states.get(*guess as usize) == Some(&state)
            || look_up(self.numbers, &state).map(|found| *guess = found).is_some();
        let place = Place { cell: narrow(to.1), state: *guess };
        if is_numbered
            && price < self.careless_below.saturating_sub(from.paid)
            && let Some(mark) = self.pages.get(place)
        {
            #[expect(clippy::cast_possible_truncation, reason = "a cost that needs no care fits a mark")]
            let cost = (from.paid + price) as Mark;
            let before = mark.replace(mark.get().max(!cost));
            self.improvements[self.kept] =
                Improvement { arrival: Arrival { place, parent: from.number }, cost };
            self.kept += usize::from(before < !cost);
        } else {
            defer(self.deferred, Deferred { from: from.number, to: to.0, state, price });
        }
    }
}

#[cold]
#[inline(never)]
fn look_up<S: Eq + Hash>(numbers: &Interner<S>, state: &S) -> Option<u32> {
    numbers.get(state)
}

#[cold]
#[inline(never)]
fn defer<S>(deferred: &mut Vec<Deferred<S>>, offer: Deferred<S>) {
    deferred.push(offer);
}

impl<S: Clone + Eq + Hash> Frontier<'_, S> {
    /// Closes nodes, best first, up to one that `is_last`.
    #[inline]
    pub(crate) fn run_in_batches(
        &mut self,
        rule: &dyn ExpandBatch<S>,
        mut is_last: impl FnMut(Closed, &Self) -> bool,
    ) -> Result<Option<Closed>, SearchError> {
        let mut batch = mem::take(&mut self.memory.batch);
        let most = (MOST_OFFERS / rule.most_moves().max(1)).clamp(1, MOST_NODES);
        batch.improvements.resize(most * rule.most_moves(), Improvement::default());
        batch.guesses.resize(GUESSES, 0);
        batch.nodes.reserve(most);
        let mut deferred = Vec::new();
        let last = loop {
            self.close_batch(&mut batch.nodes, most)?;
            let last = batch.nodes.iter().copied().find(|&node| is_last(node, self));
            if last.is_some() || batch.nodes.is_empty() {
                break last;
            }
            self.expand_batch(rule, &mut batch, &mut deferred)?;
        };
        self.memory.batch = batch;
        Ok(last)
    }

    /// Closes the best open node, and others of its key.
    #[inline(never)]
    fn close_batch(&mut self, nodes: &mut Vec<Closed>, most: usize) -> Result<(), SearchError> {
        nodes.clear();
        let Some(first) = self.close_best()? else { return Ok(()) };
        nodes.push(first);
        let FrontierMemory { table, list, heap, .. } = &mut self.memory;
        let shape = self.shape;
        let closed =
            |place: Place, paid, number| Closed { pos: shape.pos(place.cell as usize), place, paid, number };
        if self.in_order_up_to.is_some() {
            let waiting = list[self.closed..].iter().take(most - 1).map(|arrival| arrival.place);
            let peers = waiting.take_while(|&place| table.least(place) == Some(first.paid));
            nodes.extend(
                peers.zip(first.number + 1..).map(|(place, number)| closed(place, first.paid, number)),
            );
        } else {
            // An estimate may lead straight to the goal, and then all but one node of a batch are wasted.
            let most = if self.estimate.is_some() {
                most.min(1 + self.closed / CLOSED_PER_EXTRA_NODE)
            } else {
                most
            };
            self.budget.reserve(list, most)?;
            while nodes.len() < most
                && let Some(OpenNode { arrival, cost }) = heap.pop_equal()
            {
                if table.least(arrival.place) == Some(cost) {
                    nodes.push(closed(arrival.place, cost, narrow(list.len())));
                    list.push(arrival);
                }
            }
        }
        self.closed += nodes.len() - 1;
        Ok(())
    }

    #[inline(never)]
    fn expand_batch(
        &mut self,
        rule: &dyn ExpandBatch<S>,
        BatchMemory { nodes, improvements, guesses }: &mut BatchMemory,
        deferred: &mut Vec<Deferred<S>>,
    ) -> Result<(), Refused> {
        let offers = Offers {
            careless_below: self.careless_below(),
            states: self.states.values(),
            numbers: &self.states,
            guesses: guesses.first_chunk_mut().expect("the guesses are made before the first batch"),
            pages: self.memory.table.marks.pages(),
            improvements,
            kept: 0,
            deferred,
        };
        let kept = rule.expand(nodes, offers);
        self.open_all(&improvements[..kept])?;
        if !deferred.is_empty() {
            for Deferred { from, to, state, price } in deferred.drain(..) {
                self.set_out_from(nodes[(from - nodes[0].number) as usize]);
                self.offer(to, state, Some(price));
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn open_all(&mut self, improvements: &[Improvement]) -> Result<(), Refused> {
        self.arrivals += improvements.len();
        if let Some(last) = self.in_order_up_to {
            let mut costs = improvements.iter().map(|it| u64::from(it.cost));
            let newest = costs.try_fold(last, |last, cost| (last <= cost).then_some(cost));
            if newest.is_some() && self.estimate.is_none() {
                self.in_order_up_to = newest;
                self.budget.reserve(&mut self.memory.list, improvements.len())?;
                self.memory.list.extend(improvements.iter().map(|it| it.arrival));
                return Ok(());
            }
            self.fill_heap(&|waiting| improvements.iter().any(|it| it.arrival.place == waiting))?;
        }
        for &Improvement { arrival, cost } in improvements {
            let Place { cell, state } = arrival.place;
            let estimate =
                self.estimate.map_or(0, |it| it(self.shape.pos(cell as usize), self.states.value(state)));
            let cost = u64::from(cost);
            self.memory.heap.push(cost.saturating_add(estimate), OpenNode { arrival, cost }, self.budget)?;
        }
        Ok(())
    }
}
