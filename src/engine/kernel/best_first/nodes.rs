//! The open and closed lists of the best-first search.

use alloc::vec::Vec;

use crate::collections::radix_heap::RadixHeap;
use crate::grid::{Pos, Shape, narrow};

/// The parent of a start.
pub(super) const NO_PARENT: u32 = u32::MAX;

/// A node that waits in the heap. It is stale once the table has a lower cost.
#[derive(Clone, Copy, Default)]
pub(super) struct OpenNode {
    pub(super) cost: u64,
    row: u32,
    col: u32,
    pub(super) state: u32,
    parent: u32,
}

impl OpenNode {
    #[inline]
    pub(super) fn new(pos: Pos, state: u32, cost: u64, parent: u32) -> Self {
        Self { cost, row: narrow(pos.row), col: narrow(pos.col), state, parent }
    }

    #[inline]
    pub(super) fn pos(self) -> Pos {
        Pos::new(self.row as usize, self.col as usize)
    }

    #[inline]
    pub(super) fn close(self, shape: Shape) -> ClosedNode {
        ClosedNode { parent: self.parent, cell: narrow(shape.index(self.pos())), state: self.state }
    }
}

/// A node that was expanded. Nodes are numbered in that order, so a parent has a lower number.
#[derive(Clone, Copy)]
pub(crate) struct ClosedNode {
    pub(crate) parent: u32,
    pub(crate) cell: u32,
    pub(crate) state: u32,
}

#[derive(Default)]
pub(super) struct Nodes {
    shape: Shape,
    /// The closed nodes. While the search goes by levels, the open ones wait after them.
    pub(super) list: Vec<ClosedNode>,
    pub(super) closed: usize,
    /// If not, the heap holds what an earlier search left.
    pub(super) uses_heap: bool,
    pub(super) heap: RadixHeap<OpenNode>,
}

impl Nodes {
    pub(super) fn begin(&mut self, shape: Shape) {
        self.shape = shape;
        self.list.clear();
        self.closed = 0;
        self.uses_heap = false;
    }

    /// The position and state of every node that has arrived, some more than once, and how many that makes.
    pub(super) fn arrivals(&self) -> (usize, impl Iterator<Item = (Pos, u32)>) {
        let in_heap = if self.uses_heap { self.heap.items().len() } else { 0 };
        let listed = self.list.iter().map(|node| (self.shape.pos(node.cell as usize), node.state));
        let waiting = self.heap.items().take(in_heap).map(|node| (node.pos(), node.state));
        (self.list.len() + in_heap, listed.chain(waiting))
    }

    #[inline]
    pub(super) fn closed(&self) -> &[ClosedNode] {
        &self.list[..self.closed]
    }

    /// The number of the node that is being expanded, or at first `NO_PARENT`.
    #[inline]
    pub(super) fn last_closed(&self) -> u32 {
        narrow(self.closed).wrapping_sub(1)
    }
}
