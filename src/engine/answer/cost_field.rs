//! What `Costs` and `FlowField` both hold: a cost for each cell reached, and the way back from it.

use alloc::vec::Vec;
use core::iter::{self, FusedIterator};
use core::{fmt, mem};

use super::tree::{self, TreeNode};
use crate::engine::field::{CellMap, CellMapIter, Code, Prices, Ranks};
use crate::engine::terrain::{Terrain, Way};
use crate::grid::{Grid, Pos};

#[derive(Clone)]
enum Trail {
    /// The numbers of the cells are their costs, and the way back is found from the prices.
    Priced {
        prices: Prices,
        codes: Vec<Code>,
        /// The starts that nothing undercuts, though another may tie with them, in reading order.
        stops: Vec<Pos>,
    },
    /// The number of a cell is that of its cheapest node.
    Tree(Vec<TreeNode>),
}

#[derive(Clone)]
pub(crate) struct CostField {
    cells: CellMap,
    trail: Trail,
    pub(super) complete: bool,
}

impl CostField {
    pub(crate) fn priced(
        ranks: Ranks,
        prices: Prices,
        codes: Vec<Code>,
        starts: &[(Pos, u64)],
        complete: bool,
    ) -> Self {
        // No step is free, so nothing ties with the cheapest starts.
        let least = starts.iter().map(|&(_, paid)| paid).min();
        let is_stop =
            |&&(pos, paid): &&(Pos, u64)| Some(paid) > least && ranks.get(pos).map(u64::from) == Some(paid);
        let mut stops: Vec<Pos> = starts.iter().filter(is_stop).map(|&(pos, _)| pos).collect();
        stops.sort_unstable();
        Self { cells: CellMap::Dense(ranks), trail: Trail::Priced { prices, codes, stops }, complete }
    }

    pub(crate) fn tree(cheapest: CellMap, tree: Vec<TreeNode>, complete: bool) -> Self {
        Self { cells: cheapest, trail: Trail::Tree(tree), complete }
    }

    /// Of equally cheap ways over the `terrain` that was searched, makes it give a straight one.
    pub(crate) fn straighten(&mut self, terrain: &dyn Terrain, back: Way) {
        if let Trail::Tree(nodes) = &mut self.trail {
            tree::straighten(nodes, self.cells.shape(), |pos| self.cells.get(pos), terrain, back);
        }
    }

    #[inline]
    fn cost(&self, number: u32) -> u64 {
        match &self.trail {
            Trail::Priced { .. } => number.into(),
            Trail::Tree(tree) => tree[number as usize].cost,
        }
    }

    #[inline]
    pub(super) fn get(&self, pos: Pos) -> Option<u64> {
        self.cells.get(pos).map(|number| self.cost(number))
    }

    pub(super) fn iter(&self) -> CostsIter<'_> {
        CostsIter { field: self, cells: self.cells.iter() }
    }

    pub(super) fn to_grid(&self) -> Grid<Option<u64>> {
        match &self.trail {
            Trail::Priced { .. } => self.cells.to_grid(u64::from),
            Trail::Tree(tree) => self.cells.to_grid(|number| tree[number as usize].cost),
        }
    }

    /// The cells from `pos` back to a start. There are none if it was not reached.
    pub(super) fn back_from(&self, pos: Pos) -> impl Iterator<Item = Pos> {
        let (by_prices, by_parents) = match (&self.trail, &self.cells) {
            (Trail::Priced { prices, codes, stops }, CellMap::Dense(ranks)) => {
                let mut has_stopped = false;
                let goes_on =
                    move |pos: &Pos| !mem::replace(&mut has_stopped, stops.binary_search(pos).is_ok());
                (Some(prices.descend(ranks, codes, pos).take_while(goes_on)), None)
            }
            (Trail::Priced { .. }, CellMap::Listed(..)) => unreachable!("`priced` takes a whole field"),
            (Trail::Tree(tree), cells) => {
                let first = cells.get(pos).map(|number| &tree[number as usize]);
                let nodes = iter::successors(first, |node| tree.get(node.parent as usize));
                (None, Some(nodes.map(|node| cells.shape().pos(node.cell as usize))))
            }
        };
        by_prices.into_iter().flatten().chain(by_parents.into_iter().flatten())
    }
}

/// How a field is stored, and which of several ways back it gives, is no part of the answer.
impl PartialEq for CostField {
    fn eq(&self, other: &Self) -> bool {
        self.cells.shape() == other.cells.shape()
            && self.complete == other.complete
            && self.iter().eq(other.iter())
    }
}

impl Eq for CostField {}

/// Cells with their costs, in reading order, from [`Costs::iter`](crate::Costs::iter) or
/// [`FlowField::iter`](crate::FlowField::iter).
#[derive(Clone)]
#[must_use = "iterators are lazy"]
pub struct CostsIter<'a> {
    field: &'a CostField,
    cells: CellMapIter<'a>,
}

impl Iterator for CostsIter<'_> {
    type Item = (Pos, u64);

    #[inline]
    fn next(&mut self) -> Option<(Pos, u64)> {
        self.cells.next().map(|(pos, number)| (pos, self.field.cost(number)))
    }
}

impl FusedIterator for CostsIter<'_> {}

impl fmt::Debug for CostsIter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.clone()).finish()
    }
}
