//! Dial's algorithm on a dense table of cell and state, with costs that a consistent estimate has reduced.
//!
//! It is `best_first` with what a well-filled table does not need taken out: there are no pages, no heap and no
//! parents. The route is found by asking the rule again about the moves into each of its cells.

use alloc::vec::Vec;
use core::hash::Hash;
use core::{iter, mem};

use super::{Attempt, GaveUp, Outcome};
use crate::budget::{Budget, WORK_PER_NODE};
use crate::collections::bucket_ring::{BucketRing, MOST_BUCKETS};
use crate::collections::interner::Interner;
use crate::engine::answer::Route;
use crate::engine::frontier::{Place, most_nodes};
use crate::engine::ground::{Bearing, Trip};
use crate::engine::rule::{Deferred, ExpandBatch, GUESSES, Guess, Offers, Open};
use crate::engine::tuning::state_dial::{
    BUCKETS_OF_GRACE, BUCKETS_PER_NODE, NODES_PER_CALL, marks_earned_by,
};
use crate::grid::{Neighbourhood, narrow};

/// From a node of a lower key, no move's cost is too great for a mark.
const MOST_KEY: u64 = u32::MAX as u64 - 2 * MOST_BUCKETS;

/// The state and the cost of a node, unless it is stale: it has then been shown before.
pub(crate) type Fresh<'a, 's, S> = &'a dyn Fn(Place) -> Option<(&'s S, u64)>;
/// Of some nodes of the least key, picks one at which the search ends.
pub(crate) type FindEnd<'a, S> = &'a mut dyn FnMut(&[Place], Fresh<'_, '_, S>) -> Option<Place>;

/// The walker, and what an earlier search has learnt of it.
pub(crate) struct Course<'a, S> {
    pub(crate) rule: &'a dyn ExpandBatch<S>,
    pub(crate) offsets: &'a [(isize, isize)],
    pub(crate) bearing: Bearing,
    /// Whether the rule looks only at the cell that is entered. There is then no bearing.
    pub(crate) is_on_entry: bool,
    /// One for each start.
    pub(crate) first_states: &'a [S],
    /// There are at least so many states, and at least so many nodes to close.
    pub(crate) known_states: usize,
    pub(crate) known_nodes: usize,
}

struct Table<S> {
    states: Interner<S>,
    /// The complement of the least cost so far: a layer of `cells` for each state.
    marks: Vec<u32>,
    cells: usize,
}

impl<S: Eq + Hash> Table<S> {
    fn mark(&mut self, Place { cell, state }: Place) -> &mut u32 {
        &mut self.marks[state as usize * self.cells + cell as usize]
    }

    /// A new state gets a layer, if the `nodes` so far have earned it.
    fn place(&mut self, cell: usize, state: S, nodes: usize, budget: &mut Budget) -> Result<Place, GaveUp> {
        let state = self.states.intern(state, budget)?;
        let len = self
            .states
            .len()
            .checked_mul(self.cells)
            .filter(|&len| u32::try_from(len).is_ok())
            .ok_or(GaveUp)?;
        if len > self.marks.len() {
            (len / 2 <= marks_earned_by(nodes)).then_some(()).ok_or(GaveUp)?;
            budget.reserve(&mut self.marks, self.cells)?;
            self.marks.resize(len, 0);
        }
        Ok(Place { cell: narrow(cell), state })
    }

    /// The node, if this is the cheapest way to it so far.
    fn improve(&mut self, place: Place, cost: u64) -> Result<Option<Open>, GaveUp> {
        let mark = !u32::try_from(cost).ok().filter(|&cost| cost < u32::MAX).ok_or(GaveUp)?;
        let known = self.mark(place);
        Ok((mark > mem::replace(known, mark.max(*known))).then_some(Open { place, mark }))
    }
}

/// A cheapest route to a node that `find_end` picks.
///
/// It gives up at a move that is too dear for the ring, where most buckets are empty, and where most of the table
/// would be. It leaves its count of nodes in the budget.
pub(crate) fn route<S: Clone + Eq + Hash>(
    ring: &mut BucketRing<Place>,
    course: &Course<'_, S>,
    trip: Trip<'_>,
    find_end: FindEnd<'_, S>,
    budget: &mut Budget,
) -> Attempt<Route<S>> {
    let Course { rule, bearing, known_nodes, .. } = course;
    let cells = trip.shape.len();
    let marks = budget.zeroed(course.known_states.saturating_mul(cells))?;
    let mut table = Table { states: Interner::default(), marks, cells };
    let key_at = |cell: usize, cost: u64| cost.saturating_add(bearing.estimate(trip.shape.pos(cell)));
    let keys = trip.each_start().map(|(start, paid)| key_at(trip.shape.index(start), paid));
    let first_key = keys.min().ok_or(GaveUp)?;
    let mut starts = budget.with_capacity(trip.starts.len())?;
    ring.begin();
    for ((start, paid), state) in trip.each_start().zip(course.first_states) {
        let cell = trip.shape.index(start);
        let place = table.place(cell, state.clone(), *known_nodes, budget)?;
        if let Some(open) = table.improve(place, paid)? {
            ring.push(key_at(cell, paid) - first_key, place, budget)?;
            starts.push(open);
        }
    }
    let most_nodes = most_nodes(trip.shape, budget);
    let guesses = &mut [Guess::default(); GUESSES];
    let jump = |&(down, right): &(isize, isize)| {
        down.wrapping_mul(trip.shape.cols.cast_signed()).wrapping_add(right)
    };
    let jumps = &course.offsets.iter().map(jump).collect::<Vec<_>>();
    let deferred = &mut Vec::new();
    let mut wave = Vec::new();
    let entered = &mut Vec::new();
    let mut key = first_key;
    loop {
        if ring.current().is_empty() {
            let Some(rise) = ring.advance() else { return Ok(Outcome::Unreachable) };
            key += rise as u64;
            budget.work += rise as u64 / 4;
        }
        if key > MOST_KEY || key - first_key > budget.nodes as u64 * BUCKETS_PER_NODE + BUCKETS_OF_GRACE {
            return Err(GaveUp);
        }
        wave.clear();
        mem::swap(&mut wave, ring.current());
        let fresh = |place: Place| {
            let cost = u64::from(!table.marks[place.state as usize * cells + place.cell as usize]);
            (key_at(place.cell as usize, cost) == key).then(|| (table.states.value(place.state), cost))
        };
        if trip.limit.is_some_and(|limit| key > limit) && wave.iter().any(|&place| fresh(place).is_some()) {
            return Ok(Outcome::OverLimit);
        }
        if let Some(place) = find_end(&wave, &fresh) {
            let end = Open { place, mark: *table.mark(place) };
            return trace(table, course, trip, &starts, end, budget).map(Outcome::Found);
        }
        budget.work += (wave.len() * WORK_PER_NODE) as u64;
        budget.nodes += wave.len();
        if budget.nodes > most_nodes {
            return Err(GaveUp);
        }
        for nodes in wave.chunks(NODES_PER_CALL) {
            let Table { states: numbers, marks, .. } = &mut table;
            if course.is_on_entry && entered.len() < marks.len() {
                budget.reserve(entered, marks.len() - entered.len())?;
                entered.resize(marks.len(), false);
            }
            let states = numbers.values();
            let offers = Offers {
                states,
                numbers,
                jumps,
                guesses,
                marks,
                entered,
                cells,
                ring,
                key,
                budget,
                deferred,
                has_failed: false,
            };
            rule.expand(nodes, *bearing, offers).then_some(()).ok_or(GaveUp)?;
            while let Some(Deferred { from, cell, state, price }) = deferred.pop() {
                let place = table.place(cell, state, budget.nodes.max(*known_nodes), budget)?;
                let cost = price.saturating_add((!from.mark).into());
                if table.improve(place, cost)?.is_some() {
                    ring.push(key_at(cell, cost).wrapping_sub(key), place, budget)?;
                }
            }
        }
    }
}

/// Walks back from `end` by moves whose prices fit the costs. It takes one that costs something at once, and
/// searches breadth-first over those that are free.
fn trace<S: Clone + Eq + Hash>(
    mut table: Table<S>,
    course: &Course<'_, S>,
    trip: Trip<'_>,
    starts: &[Open],
    end: Open,
    budget: &mut Budget,
) -> Result<Route<S>, GaveUp> {
    let shape = trip.shape;
    let mut origins = Interner::default();
    for start in starts.iter().filter(|start| *table.mark(start.place) == start.mark) {
        origins.intern(start.place, budget)?;
    }
    // Each node with the one after it on the way. A node that is listed loses its mark.
    let mut queue = alloc::vec![(end, usize::MAX)];
    *table.mark(end.place) = 0;
    let mut head = 0;
    'nodes: loop {
        // The queue runs out only if the rule has changed its mind.
        let &(node, _) = queue.get(head).ok_or(GaveUp)?;
        if origins.get(&node.place).is_some() {
            break;
        }
        let to = shape.pos(node.place.cell as usize);
        for &offset in course.offsets {
            let Some(from) = shape.step(to, Neighbourhood::undo(shape, offset), trip.moves.wrap()) else {
                continue;
            };
            for state in 0..narrow(table.states.len()) {
                let place = Place { cell: narrow(shape.index(from)), state };
                let mark = *table.mark(place);
                let leads_here = |price: u32| {
                    let step = course.rule.step(from, offset, table.states.value(state));
                    step.is_some_and(|(_, next, cost)| {
                        cost == u64::from(price) && next == *table.states.value(node.place.state)
                    })
                };
                if mark.checked_sub(node.mark).is_some_and(leads_here) {
                    *table.mark(place) = 0;
                    budget.push(&mut queue, (Open { place, mark }, head))?;
                    if mark > node.mark {
                        head = queue.len() - 1;
                        continue 'nodes;
                    }
                }
            }
        }
        head += 1;
    }
    let mut route = Route { cost: (!end.mark).into(), cells: Vec::new(), states: Vec::new() };
    for (node, _) in iter::successors(queue.get(head), |&&(_, after)| queue.get(after)) {
        budget.push(&mut route.cells, shape.pos(node.place.cell as usize))?;
        budget.push(&mut route.states, table.states.value(node.place.state).clone())?;
    }
    Ok(route)
}
