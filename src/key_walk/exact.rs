//! Plans the shortest walk: A* on the `Router`, where a move takes one walker to the next item.

use alloc::vec::Vec;
use core::cell::RefCell;

use smallvec::{SmallVec, smallvec};

use super::graph::{Explorer, Graph, OUTSIDE};
use super::heuristic::Heuristic;
use crate::engine::{MovePolicy, Moves, Node, Router, SearchError};
use crate::grid::{Grid, Pos};

// All that matters is in the state, so the router's grid has just these two cells.
const UNDER_WAY: Pos = Pos::new(0, 0);
const DONE: Pos = Pos::new(0, 1);

/// Bounds the time where nodes are few and each takes long to expand.
const WAYS_PER_NODE: usize = 256;

#[derive(Clone, PartialEq, Eq, Hash)]
struct Progress {
    /// The site of each walker.
    sites: SmallVec<[usize; 4]>,
    /// A bit for each item.
    held: SmallVec<[u64; 1]>,
}

impl Progress {
    fn holds(&self, item: usize) -> bool {
        self.held[item / 64] >> (item % 64) & 1 == 1
    }
}

struct KeyExpander<'a> {
    graph: &'a Graph,
    heuristic: Heuristic,
    explorer: RefCell<Explorer>,
    most_work: usize,
    /// Whether a move ends at the next site, and not at the next item.
    short_moves: bool,
}

impl MovePolicy<()> for KeyExpander<'_> {
    type State = Progress;

    fn moves(&self, node: Node<'_, (), Progress>, out: &mut Moves<Progress>) {
        let (now, graph) = (node.state(), self.graph);
        if self.explorer.borrow().work > self.most_work {
            return;
        }
        let to_go = (0..graph.wanted).filter(|&item| !now.holds(item)).take(2).count();
        for (walker, (&from, &(_, origin))) in now.sites.iter().zip(&graph.origins).enumerate() {
            graph.explore(&mut self.explorer.borrow_mut(), [from], |number, steps| {
                let site = &graph.sites[number];
                if site.needs.is_some_and(|key| !now.holds(key)) || (number == OUTSIDE && origin != OUTSIDE) {
                    return false;
                }
                // Nothing is gained by stepping over an item, so a move ends at the first.
                let item = site.gives.filter(|&item| !now.holds(item));
                if item.is_none() && (number == from || !self.short_moves) {
                    return true;
                }
                let mut next = Progress {
                    sites: SmallVec::from_slice(&now.sites),
                    held: SmallVec::from_slice(&now.held),
                };
                next.sites[walker] = number;
                if let Some(item) = item {
                    next.held[item / 64] |= 1 << (item % 64);
                }
                let is_last = to_go == 1 && item.is_some_and(|item| item < graph.wanted);
                out.push(if is_last { DONE } else { UNDER_WAY }, next, steps);
                false
            });
        }
    }

    fn estimate(&self, _: Pos, progress: &Progress, _: Pos) -> u64 {
        self.heuristic.steps_left(&progress.sites, progress.held[0])
    }
}

/// Which walker goes to which cell, in turn. Every wanted item is known to be in reach.
pub(super) fn plan(graph: &Graph, budget: usize) -> Result<Vec<(usize, Pos)>, SearchError> {
    if graph.wanted == 0 {
        return Ok(Vec::new());
    }
    let sites = graph.origins.iter().map(|origin| origin.1).collect();
    let start = Progress { sites, held: smallvec![0; graph.items.div_ceil(64)] };
    let weight = (start.sites.len() + start.held.len()).div_ceil(8);
    // With many copies of each key, a search onward from every copy would cover the same ground each time.
    let copies = graph.sites.iter().filter(|site| site.gives.is_some()).count();
    let short_moves = start.sites.len() == 1 && copies > 4 * graph.items;
    let (heuristic, most_work) = (Heuristic::new(graph, !short_moves), budget.saturating_mul(WAYS_PER_NODE));
    let expander = KeyExpander { graph, heuristic, explorer: RefCell::default(), most_work, short_moves };
    let stages = Grid::from_slice(1, 2, &[(); 2]).expect("two cells");
    let router = Router::new(&stages, &expander).start_with(UNDER_WAY, start).node_budget(budget / weight);
    // A way exists, so only one of the two budgets can keep it from being found, or from being the shortest.
    let route = router.route_to(DONE).ok().flatten().filter(|_| expander.explorer.borrow().work <= most_work);
    let route = route.ok_or(SearchError::BudgetExceeded { budget })?;

    let stops = route.states().windows(2).filter(|pair| pair[0].held != pair[1].held).filter_map(|pair| {
        let is_new = |site: usize| {
            graph.sites[site].gives.is_some_and(|item| pair[1].holds(item) && !pair[0].holds(item))
        };
        let moved = pair[0].sites.iter().zip(&pair[1].sites).position(|(before, after)| before != after);
        // A walker who starts on an item takes it without moving.
        let walker = moved.or_else(|| pair[1].sites.iter().position(|&site| is_new(site)))?;
        Some((graph.origins[walker].0, graph.sites[pair[1].sites[walker]].pos))
    });
    Ok(stops.collect())
}
