//! The open and closed lists of the best-first search.
//!
//! While nodes arrive in order of cost and with no estimate, as in a breadth-first search, the order of arrival
//! is the order of expansion. They then wait at the end of the closed list itself. The first node out of order
//! moves them to the heap, for the rest of the search.
#![expect(clippy::inline_always, reason = "these run for every node")]

use alloc::vec::Vec;

use crate::allowance::{Allowance, Refused};
use crate::collections::radix_heap::RadixHeap;
use crate::engine::cost_table::CostTable;
use crate::grid::{Pos, Shape, narrow};

/// The parent of a start.
pub(super) const NO_PARENT: u32 = u32::MAX;

/// A node that waits to be expanded. It is stale once the table has a lower cost.
#[derive(Clone, Copy, Default)]
pub(super) struct OpenNode {
    pub(super) cost: u64,
    row: u32,
    col: u32,
    pub(super) state: u32,
    parent: u32,
}

impl OpenNode {
    #[inline(always)]
    pub(super) fn new(pos: Pos, state: u32, cost: u64, parent: u32) -> Self {
        Self { cost, row: narrow(pos.row), col: narrow(pos.col), state, parent }
    }

    #[inline(always)]
    pub(super) fn pos(self) -> Pos {
        Pos::new(self.row as usize, self.col as usize)
    }

    #[inline(always)]
    fn close(self, shape: Shape) -> ClosedNode {
        ClosedNode { parent: self.parent, cell: narrow(shape.index(self.pos())), state: self.state }
    }
}

/// A node that was expanded. Nodes are numbered in that order, so a parent has a lower number.
#[derive(Clone, Copy)]
pub(in crate::engine) struct ClosedNode {
    pub(in crate::engine) parent: u32,
    pub(in crate::engine) cell: u32,
    pub(in crate::engine) state: u32,
}

#[derive(Default)]
pub(super) struct Nodes {
    shape: Shape,
    /// The closed nodes, and after them those that wait in order.
    list: Vec<ClosedNode>,
    closed: usize,
    /// The cost of the last node to wait in order. `None` once the heap has taken over.
    in_order_to: Option<u64>,
    heap: RadixHeap<OpenNode>,
}

impl Nodes {
    pub(super) fn begin(&mut self, shape: Shape) {
        self.shape = shape;
        self.list.clear();
        self.closed = 0;
        self.in_order_to = Some(0);
    }

    /// The position and state of every node that has arrived, some more than once, and how many that makes.
    pub(super) fn arrivals(&self) -> (usize, impl Iterator<Item = (Pos, u32)>) {
        let in_heap = if self.in_order_to.is_none() { self.heap.items().len() } else { 0 };
        let listed = self.list.iter().map(|node| (self.shape.pos(node.cell as usize), node.state));
        let waiting = self.heap.items().take(in_heap).map(|node| (node.pos(), node.state));
        (self.list.len() + in_heap, listed.chain(waiting))
    }

    #[inline]
    pub(super) fn closed(&self) -> &[ClosedNode] {
        &self.list[..self.closed]
    }

    /// Gets ready for an arrival, while the table still holds the costs of the nodes that wait.
    #[inline(always)]
    pub(super) fn expect(
        &mut self,
        node: OpenNode,
        table: &CostTable,
        allowance: &mut Allowance,
    ) -> Result<(), Refused> {
        let is_out_of_order = self.in_order_to.is_some_and(|last| node.cost < last)
            && table.least(node.pos(), node.state).is_none_or(|least| node.cost < least);
        if is_out_of_order { self.switch_to_heap(table, allowance) } else { Ok(()) }
    }

    #[inline(always)]
    pub(super) fn push(
        &mut self,
        node: OpenNode,
        estimate: u64,
        table: &CostTable,
        allowance: &mut Allowance,
    ) -> Result<(), Refused> {
        if let Some(last) = &mut self.in_order_to {
            debug_assert!(node.cost >= *last, "`expect` comes first");
            if estimate == 0 {
                *last = node.cost;
                return allowance.push(&mut self.list, node.close(self.shape));
            }
            self.switch_to_heap(table, allowance)?;
        }
        self.heap.push(node.cost.saturating_add(estimate), node, allowance)
    }

    /// Closes the best open node, which then is the last of `closed`.
    #[inline(always)]
    pub(super) fn close_best(
        &mut self,
        table: &CostTable,
        allowance: &mut Allowance,
    ) -> Result<Option<OpenNode>, Refused> {
        let best = if self.in_order_to.is_some() {
            let Some(&waiting) = self.list.get(self.closed) else { return Ok(None) };
            self.reopen(waiting, table)
        } else {
            loop {
                let Some((_, node)) = self.heap.pop() else { return Ok(None) };
                if table.least(node.pos(), node.state) == Some(node.cost) {
                    allowance.push(&mut self.list, node.close(self.shape))?;
                    break node;
                }
            }
        };
        self.closed += 1;
        if self.closed == NO_PARENT as usize { Err(Refused::Allocator) } else { Ok(Some(best)) }
    }

    #[inline(always)]
    fn reopen(&self, waiting: ClosedNode, table: &CostTable) -> OpenNode {
        let pos = self.shape.pos(waiting.cell as usize);
        let cost = table.least(pos, waiting.state).expect("a node is marked before it waits");
        OpenNode::new(pos, waiting.state, cost, waiting.parent)
    }

    #[cold]
    fn switch_to_heap(&mut self, table: &CostTable, allowance: &mut Allowance) -> Result<(), Refused> {
        self.heap.begin();
        self.in_order_to = None;
        for &waiting in &self.list[self.closed..] {
            let node = self.reopen(waiting, table);
            self.heap.push(node.cost, node, allowance)?;
        }
        self.list.truncate(self.closed);
        Ok(())
    }
}
