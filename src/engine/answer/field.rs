//! What `Distances`, `Costs` and `FlowField` all hold: a value for each cell reached, and the way back from it.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;
use core::iter::{self, FusedIterator};

use super::path::Path;
use super::tree::{self, TreeNode};
use crate::budget::{Budget, Refused};
use crate::collections::sort;
use crate::engine::ground::{CellMap, CellMapIter, Code, CostMap, Edge, Expander, Slope, Terrain, Trip, Way};
use crate::grid::{Frame, Grid, Pos, Position, Shape};

/// The ground of a field, from which its ways back can be worked out. No step on it is free.
#[derive(Clone)]
pub(crate) struct Footing {
    pub(crate) expander: Expander<'static>,
    /// Without them every open cell has the `even_cost`, and the field itself tells the walls.
    pub(crate) codes: Option<CostMap>,
    pub(crate) even_cost: Code,
    /// Which of its steps lead from a cell back toward the starts.
    pub(crate) back: Way,
}

#[derive(Clone)]
enum Trail {
    /// The numbers of the cells are their values.
    Derived {
        footing: Box<Footing>,
        /// The starts that nothing undercuts, though another may tie with them, by their index in the grid.
        stops: Vec<u64>,
    },
    /// The number of a cell is that of its cheapest node.
    Tree(Vec<TreeNode>),
}

#[derive(Clone)]
pub(crate) struct Field {
    pub(super) cells: CellMap,
    trail: Trail,
    pub(crate) complete: bool,
}

/// A field on its footing.
pub(super) struct Derived<'a> {
    cells: &'a CellMap,
    footing: &'a Footing,
}

impl Slope for Derived<'_> {
    fn expander(&self) -> &Expander<'_> {
        &self.footing.expander
    }

    #[inline]
    fn value(&self, pos: Pos) -> Option<u64> {
        self.cells.get(pos).map(u64::from)
    }

    #[inline]
    fn edges_back(&self, pos: Pos, take: impl FnMut(Edge)) {
        let Footing { expander, codes, even_cost, back } = self.footing;
        let cost = |pos: Pos| match codes {
            Some(map) => Some(map.code(pos)).filter(|&code| code != CostMap::WALL).map(u64::from),
            None => self.cells.is_open(pos).then_some((*even_cost).into()),
        };
        expander.entry_edges(pos, *back, cost, take);
    }
}

impl Field {
    pub(crate) fn derived(cells: CellMap, footing: Footing, trip: Trip<'_>, complete: bool) -> Self {
        // No step is free, so nothing ties with the cheapest starts.
        let least = trip.paid.iter().copied().min();
        let mut stops = Vec::new();
        for (&pos, &paid) in trip.starts.iter().zip(trip.paid) {
            if Some(paid) > least && cells.get(pos).map(u64::from) == Some(paid) {
                stops.push(trip.shape.index(pos) as u64);
            }
        }
        sort(&mut stops);
        Self { cells, trail: Trail::Derived { footing: Box::new(footing), stops }, complete }
    }

    pub(crate) fn tree(cheapest: CellMap, tree: Vec<TreeNode>, complete: bool) -> Self {
        Self { cells: cheapest, trail: Trail::Tree(tree), complete }
    }

    /// Of equally cheap ways over the `terrain` that was searched, makes it give a straight one.
    pub(crate) fn straighten(
        &mut self,
        terrain: Terrain<'_>,
        back: Way,
        budget: &mut Budget,
    ) -> Result<(), Refused> {
        let Trail::Tree(nodes) = &mut self.trail else { return Ok(()) };
        tree::straighten(nodes, &|pos| self.cells.get(pos), terrain, back, budget)
    }

    pub(super) fn shape(&self) -> Shape {
        self.cells.shape()
    }

    /// `None` for a tree.
    pub(super) fn on_footing(&self) -> Option<Derived<'_>> {
        let Trail::Derived { footing, .. } = &self.trail else { return None };
        Some(Derived { cells: &self.cells, footing })
    }

    #[inline]
    fn cost(&self, number: u32) -> u64 {
        match &self.trail {
            Trail::Derived { .. } => number.into(),
            Trail::Tree(tree) => tree[number as usize].cost,
        }
    }

    #[inline]
    pub(super) fn get(&self, pos: Pos) -> Option<u64> {
        self.cells.get(pos).map(|number| self.cost(number))
    }

    pub(super) fn iter<P: Position>(&self, frame: Frame<P>) -> CostsIter<'_, P> {
        CostsIter { field: self, cells: self.cells.iter(), frame }
    }

    #[inline]
    pub(super) fn to_grid(&self) -> Grid<Option<u64>> {
        match &self.trail {
            Trail::Derived { .. } => self.cells.to_grid(u64::from),
            Trail::Tree(tree) => self.cells.to_grid(|number| tree[number as usize].cost),
        }
    }

    /// The cell after a reached one on the way back, with its number. `None` on a start.
    fn after(&self, pos: Pos, number: u32) -> Option<(Pos, u32)> {
        match &self.trail {
            Trail::Derived { stops, .. }
                if stops.binary_search(&(self.shape().index(pos) as u64)).is_ok() =>
            {
                None
            }
            Trail::Derived { footing, .. } => {
                let (before, cost) = Derived { cells: &self.cells, footing }.step_back(pos, number.into())?;
                Some((before, cost.try_into().ok()?))
            }
            Trail::Tree(tree) => {
                let parent = tree[number as usize].parent;
                Some((self.shape().pos(tree.get(parent as usize)?.cell as usize), parent))
            }
        }
    }

    pub(super) fn next_step(&self, pos: Pos) -> Option<Pos> {
        Some(self.after(pos, self.cells.get(pos)?)?.0)
    }

    /// The cells from `pos` back to a start, or the other way round.
    pub(super) fn path<P: Position>(&self, frame: Frame<P>, pos: P, is_homeward: bool) -> Option<Path<P>> {
        self.way(frame.stack(pos), is_homeward).map(|cells| Path(frame.unstack_all(cells)))
    }

    fn way(&self, pos: Pos, is_homeward: bool) -> Option<Vec<Pos>> {
        let first = (pos, self.cells.get(pos)?);
        let way_back = iter::successors(Some(first), |&(pos, number)| self.after(pos, number));
        let mut cells: Vec<Pos> = way_back.map(|(pos, _)| pos).collect();
        if !is_homeward {
            cells.reverse();
        }
        Some(cells)
    }
}

/// How a field is stored, and which of several ways back it gives, is no part of the answer.
impl PartialEq for Field {
    fn eq(&self, other: &Self) -> bool {
        self.shape() == other.shape()
            && self.complete == other.complete
            && self.iter(Frame::PLANE).eq(other.iter(Frame::PLANE))
    }
}

impl Eq for Field {}

/// Cells with their costs, in reading order, from [`Costs::iter`](crate::Costs::iter) or
/// [`FlowField::iter`](crate::FlowField::iter).
#[derive(Clone)]
#[must_use = "iterators are lazy"]
pub struct CostsIter<'a, P = Pos> {
    frame: Frame<P>,
    field: &'a Field,
    cells: CellMapIter<'a>,
}

impl<P: Position> Iterator for CostsIter<'_, P> {
    type Item = (P, u64);

    #[inline]
    fn next(&mut self) -> Option<(P, u64)> {
        self.cells.next().map(|(pos, number)| (self.frame.unstack(pos), self.field.cost(number)))
    }
}

impl<P: Position> FusedIterator for CostsIter<'_, P> {}

impl<P: Position> fmt::Debug for CostsIter<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.clone()).finish()
    }
}
