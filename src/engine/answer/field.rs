//! What `Distances`, `Costs` and `FlowField` all hold: a value for each cell reached, and the way back from it.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;
use core::iter::{self, FusedIterator};

use super::path::Path;
use super::tree::{self, TreeNode};
use crate::budget::{Budget, Refused};
use crate::collections::sort;
use crate::engine::ground::{
    CellMap, CellMapIter, Code, Edge, EntryCosts, Expander, Kept, Slope, Terrain, Trip, Way,
};
use crate::grid::{Frame, Grid, Pos, Position, Shape};

/// The ground of a field, from which its ways back can be worked out.
#[derive(Clone)]
pub(crate) struct Footing {
    pub(crate) expander: Expander<'static>,
    /// Without them every open cell has the `even_cost`, and the field itself tells the walls.
    pub(crate) costs: Option<Kept>,
    pub(crate) even_cost: Code,
    /// Which of its steps lead from a cell back toward the starts.
    pub(crate) back: Way,
    /// The starts at which a way back ends though another may tie with them, each with its own cost, as `stop`s.
    stops: Vec<u64>,
}

fn stop(shape: Shape, pos: Pos, paid: u32) -> u64 {
    (shape.index(pos) as u64) << 32 | u64::from(paid)
}

impl Footing {
    /// On even ground of cost 1.
    pub(crate) fn new(expander: Expander<'static>, back: Way, trip: Trip<'_>) -> Box<Self> {
        let mut this = Box::new(Self { expander, costs: None, even_cost: 1, back, stops: Vec::new() });
        this.note_starts(trip);
        this
    }

    pub(crate) fn note_starts(&mut self, trip: Trip<'_>) {
        // No step is free, so nothing ties with the cheapest starts.
        let least = trip.paid.iter().copied().min();
        self.stops.clear();
        for (&pos, &paid) in trip.starts.iter().zip(trip.paid).filter(|&(_, &paid)| Some(paid) > least) {
            self.stops.extend(paid.try_into().ok().map(|paid| stop(trip.shape, pos, paid)));
        }
        sort(&mut self.stops);
    }
}

#[derive(Clone)]
pub(crate) struct Field {
    /// With a tree, the number of a cell is that of its cheapest node. With none, it is the cell's value.
    pub(crate) cells: CellMap,
    pub(crate) tree: Option<Vec<TreeNode>>,
    /// A field with no tree has one, on which no step is free.
    pub(crate) footing: Option<Box<Footing>>,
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
        let Footing { expander, costs, even_cost, back, .. } = self.footing;
        let cost = |pos: Pos| match costs {
            Some(costs) => costs.cost(pos),
            None => self.cells.is_open(pos).then_some((*even_cost).into()),
        };
        expander.entry_edges(pos, *back, cost, take);
    }
}

impl Field {
    pub(crate) fn derived(cells: CellMap, footing: Box<Footing>, complete: bool) -> Self {
        Self { cells, tree: None, footing: Some(footing), complete }
    }

    pub(crate) fn tree(cheapest: CellMap, tree: Vec<TreeNode>, complete: bool) -> Self {
        Self { cells: cheapest, tree: Some(tree), footing: None, complete }
    }

    /// Of equally cheap ways over the `terrain` that was searched, makes it give a straight one.
    pub(crate) fn straighten(
        &mut self,
        terrain: Terrain<'_>,
        back: Way,
        budget: &mut Budget,
    ) -> Result<(), Refused> {
        let Some(nodes) = &mut self.tree else { return Ok(()) };
        tree::straighten(nodes, &|pos| self.cells.get(pos), terrain, back, budget)
    }

    pub(super) fn shape(&self) -> Shape {
        self.cells.shape()
    }

    /// For a tree, only its steps mean anything.
    pub(super) fn on_footing(&self) -> Option<Derived<'_>> {
        Some(Derived { cells: &self.cells, footing: self.footing.as_ref()? })
    }

    #[inline]
    fn cost(&self, number: u32) -> u64 {
        self.tree.as_ref().map_or(number.into(), |tree| tree[number as usize].cost)
    }

    #[inline]
    pub(crate) fn get(&self, pos: Pos) -> Option<u64> {
        self.cells.get(pos).map(|number| self.cost(number))
    }

    pub(super) fn iter<P: Position>(&self, frame: Frame<P>) -> CostsIter<'_, P> {
        CostsIter { field: self, cells: self.cells.iter(), frame }
    }

    #[inline]
    pub(super) fn to_grid(&self) -> Grid<Option<u64>> {
        match &self.tree {
            None => self.cells.to_grid(u64::from),
            Some(tree) => self.cells.to_grid(|number| tree[number as usize].cost),
        }
    }

    /// The cell after a reached one on the way back, with its number. `None` on a start.
    fn after(&self, pos: Pos, number: u32) -> Option<(Pos, u32)> {
        if let Some(tree) = &self.tree {
            let parent = tree[number as usize].parent;
            return Some((self.shape().pos(tree.get(parent as usize)?.cell as usize), parent));
        }
        let slope = self.on_footing()?;
        slope.footing.stops.binary_search(&stop(self.shape(), pos, number)).err()?;
        let (before, cost) = slope.step_back(pos, number.into())?;
        Some((before, cost.try_into().ok()?))
    }

    pub(super) fn has_values_of(&self, other: &Self) -> bool {
        self.shape() == other.shape() && self.iter(Frame::PLANE).eq(other.iter(Frame::PLANE))
    }

    /// For each reached cell, the start that its way back ends on.
    pub(super) fn ends<P: Position>(&self, frame: Frame<P>) -> P::Grid<Option<P>> {
        let shape = self.shape();
        let mut ends = Grid::filled(shape.rows, shape.cols, None).expect("the field is of such a grid");
        let mut way = Vec::new();
        for (mut pos, mut number) in self.cells.iter() {
            while ends[pos].is_none() {
                match self.after(pos, number) {
                    Some(next) => {
                        way.push(pos);
                        (pos, number) = next;
                    }
                    None => ends[pos] = Some(frame.unstack(pos)),
                }
            }
            while let Some(before) = way.pop() {
                ends[before] = ends[pos];
            }
        }
        frame.unstack_grid(ends)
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
        self.complete == other.complete && self.has_values_of(other)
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
