//! The one way back down a field of costs. Of equally cheap ways it takes a straight one.
//!
//! Where a diagonal weighs one straight step, or two, ways of very different length cost the same, so there is a
//! preference at each tie. Over free ground the costs say nothing, and the way is the shortest in length.

use alloc::collections::BinaryHeap;
use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::iter;

use super::edge::{Edge, Edges, Way};
use super::expander::Expander;
use super::terrain::Terrain;
use crate::budget::{Budget, Refused, WORK_PER_NODE};
use crate::collections::interner::Interner;
use crate::grid::Pos;

/// Costs that a search has found. Each is that of a real way, though not all need be the least.
pub(crate) trait Slope {
    fn expander(&self) -> &Expander<'_>;

    fn value(&self, pos: Pos) -> Option<u64>;

    /// Passes on each step that can come just before `pos` on a way from the starts.
    fn edges_back(&self, pos: Pos, take: impl FnMut(Edge));

    /// A cell before `pos` on a way that costs `cost`, with its own cost, which is lower.
    #[inline(never)]
    fn step_back(&self, pos: Pos, cost: u64) -> Option<(Pos, u64)> {
        let wants_diagonal = self.expander().weights.prefers_diagonals();
        let mut best = None;
        let mut is_preferred = false;
        self.edges_back(pos, |edge| {
            let would_do = !is_preferred && (best.is_none() || edge.is_diagonal == wants_diagonal);
            let before = edge.price.filter(|&price| price > 0).and_then(|price| cost.checked_sub(price));
            if let Some(before) = before.filter(|_| would_do && self.value(edge.pos) == before) {
                best = Some((edge.pos, before));
                is_preferred = edge.is_diagonal == wants_diagonal;
            }
        });
        best
    }

    /// The cells from a start to `at`, which is reached for `cost`. `None` if a rule has changed its mind.
    fn retrace(
        &self,
        mut at: Pos,
        mut cost: u64,
        starts: &mut dyn Iterator<Item = (Pos, u64)>,
        budget: &mut Budget,
    ) -> Result<Option<Vec<Pos>>, Refused> {
        let mut origins = Origins::default();
        let mut cells = vec![at];
        loop {
            while let Some(before) = self.step_back(at, cost) {
                (at, cost) = before;
                budget.push(&mut cells, at)?;
            }
            if origins.include(starts, (at, cost), budget)? {
                cells.reverse();
                return Ok(Some(cells));
            }
            let is_shore =
                &mut |pos| origins.0.get(&(pos, cost)).is_some() || self.step_back(pos, cost).is_some();
            let tree = cross_free_ground(&[at], &|pos, take| self.edges_back(pos, take), is_shore, budget)?;
            let Some(shore) = tree.end else { return Ok(None) };
            let crossed = cells.len();
            for pos in iter::successors(Some(shore), |&pos| tree.parent(pos)).take_while(|&pos| pos != at) {
                budget.push(&mut cells, pos)?;
            }
            cells[crossed..].reverse();
            at = shore;
        }
    }
}

/// The starts with their costs, gathered only if the first is not the one that is asked for.
#[derive(Default)]
struct Origins(Interner<(Pos, u64)>);

impl Origins {
    fn include(
        &mut self,
        starts: &mut dyn Iterator<Item = (Pos, u64)>,
        wanted: (Pos, u64),
        budget: &mut Budget,
    ) -> Result<bool, Refused> {
        for start in starts {
            if start == wanted {
                return Ok(true);
            }
            self.0.intern(start, budget)?;
        }
        Ok(self.0.get(&wanted).is_some())
    }
}

/// The costs that the general kernel has found on terrain.
pub(crate) struct Searched<'a> {
    pub(crate) terrain: Terrain<'a>,
    /// Which of the terrain's steps lead from a cell back toward the starts.
    pub(crate) back: Way,
    pub(crate) known: &'a dyn Fn(Pos) -> Option<u64>,
}

impl Slope for Searched<'_> {
    fn expander(&self) -> &Expander<'_> {
        self.terrain.expander
    }

    fn value(&self, pos: Pos) -> Option<u64> {
        (self.known)(pos)
    }

    fn edges_back(&self, pos: Pos, mut take: impl FnMut(Edge)) {
        self.terrain.edges(pos, self.back, &mut take);
    }
}

/// The shortest ways over free steps from some sources.
#[derive(Default)]
pub(crate) struct FreeTree {
    cells: Interner<Pos>,
    ways: Vec<FreeWay>,
    /// The cell at which the search stopped.
    end: Option<Pos>,
}

#[derive(Clone, Copy)]
struct FreeWay {
    length: u32,
    parent: Option<Pos>,
}

impl FreeTree {
    pub(crate) fn parent(&self, pos: Pos) -> Option<Pos> {
        self.ways[self.cells.get(&pos)? as usize].parent
    }
}

/// Dijkstra's algorithm by length, over the `edges` that cost nothing, up to the first cell that `is_end`.
pub(crate) fn cross_free_ground(
    sources: &[Pos],
    edges: Edges<'_>,
    is_end: &mut dyn FnMut(Pos) -> bool,
    budget: &mut Budget,
) -> Result<FreeTree, Refused> {
    // Seven to five is near enough to the square root of two.
    const STRAIGHT: u32 = 5;
    const DIAGONAL: u32 = 7;
    let mut tree = FreeTree::default();
    let mut open = BinaryHeap::new();
    let mut offers: Vec<_> = sources.iter().map(|&pos| (pos, FreeWay { length: 0, parent: None })).collect();
    loop {
        for (pos, way) in offers.drain(..) {
            let number = tree.cells.intern(pos, budget)?;
            match tree.ways.get_mut(number as usize) {
                Some(known) if known.length <= way.length => continue,
                Some(known) => *known = way,
                None => budget.push(&mut tree.ways, way)?,
            }
            budget.work += WORK_PER_NODE as u64;
            open.push(Reverse(u64::from(way.length) << 32 | u64::from(number)));
        }
        let Some(Reverse(key)) = open.pop() else { return Ok(tree) };
        let number = u32::try_from(key & u64::from(u32::MAX)).expect("it is masked");
        let pos = *tree.cells.value(number);
        let length = tree.ways[number as usize].length;
        if u64::from(length) < key >> 32 {
            continue;
        }
        if is_end(pos) {
            return Ok(FreeTree { end: Some(pos), ..tree });
        }
        edges(pos, &mut |edge| {
            if edge.price == Some(0) {
                let length = length.saturating_add(if edge.is_diagonal { DIAGONAL } else { STRAIGHT });
                offers.push((edge.pos, FreeWay { length, parent: Some(pos) }));
            }
        });
    }
}
