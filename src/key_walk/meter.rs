//! What a query has used of its limits: nodes, work and memory.

use alloc::vec::Vec;
use core::cell::{Cell, RefCell};
use core::hash::Hash;

use crate::allowance::{Allowance, Refused};
use crate::collections::interner::Interner;
use crate::engine::SearchError;

/// Bounds the time where nodes are few and each takes long to expand. A unit of work is one edge followed.
const WORK_PER_NODE: u64 = 256;

#[derive(Clone, Copy, Debug)]
pub(super) struct Limits {
    pub(super) nodes: usize,
    pub(super) bytes: usize,
}

impl Limits {
    pub(super) fn work(self) -> u64 {
        (self.nodes as u64).saturating_mul(WORK_PER_NODE)
    }

    pub(super) fn budget_exceeded(self) -> SearchError {
        SearchError::BudgetExceeded { budget: self.nodes }
    }

    pub(super) fn memory_exceeded(self) -> SearchError {
        SearchError::MemoryLimitExceeded { bytes: self.bytes }
    }
}

/// Every table that grows with the level or the search is allocated through this, so that running out is an
/// error. Nothing is given back: each attempt at an answer has a meter of its own.
pub(super) struct Meter {
    pub(super) limits: Limits,
    nodes: Cell<usize>,
    work: Cell<u64>,
    allowance: RefCell<Allowance>,
    bytes_in_lists: Cell<usize>,
}

impl Meter {
    pub(super) fn new(limits: Limits) -> Self {
        Self {
            limits,
            nodes: Cell::new(0),
            work: Cell::new(0),
            allowance: RefCell::new(Allowance::new(Some(limits.bytes))),
            bytes_in_lists: Cell::new(0),
        }
    }

    pub(super) fn add_nodes(&self, nodes: usize) -> Result<(), SearchError> {
        self.nodes.set(self.nodes.get().saturating_add(nodes));
        if self.nodes.get() <= self.limits.nodes { Ok(()) } else { Err(self.limits.budget_exceeded()) }
    }

    pub(super) fn add_work(&self, work: u64) -> Result<(), SearchError> {
        self.work.set(self.work.get().saturating_add(work));
        if self.work.get() <= self.limits.work() { Ok(()) } else { Err(self.limits.budget_exceeded()) }
    }

    /// Gives `borrower` half of the bytes that are left, to allocate by itself. The meter has the other half
    /// meanwhile, and those bytes afterwards. It can lend only once.
    pub(super) fn lend_half<A>(&self, borrower: impl FnOnce(usize) -> A) -> A {
        let half = (self.limits.bytes - self.bytes_in_lists.get()) / 2;
        self.allowance.replace(Allowance::new(Some(half)));
        let answer = borrower(half);
        self.allowance.replace(Allowance::new(Some(half)));
        answer
    }

    /// The value's number, which is new if the value is.
    #[inline]
    pub(super) fn intern<V: Eq + Hash>(
        &self,
        values: &mut Interner<V>,
        value: V,
    ) -> Result<u32, SearchError> {
        values.intern(value, &mut self.allowance.borrow_mut()).map_err(|refused| self.explain(refused))
    }

    /// Makes room for `more` values.
    #[inline]
    pub(super) fn reserve<T>(&self, list: &mut Vec<T>, more: usize) -> Result<(), SearchError> {
        if list.capacity() - list.len() >= more { Ok(()) } else { self.grow(list, more) }
    }

    #[cold]
    fn grow<T>(&self, list: &mut Vec<T>, more: usize) -> Result<(), SearchError> {
        let before = list.capacity();
        self.allowance.borrow_mut().reserve(list, more).map_err(|refused| self.explain(refused))?;
        let added = (list.capacity() - before) * size_of::<T>();
        self.bytes_in_lists.set(self.bytes_in_lists.get().saturating_add(added));
        Ok(())
    }

    fn explain(&self, refused: Refused) -> SearchError {
        match refused {
            Refused::Limit { .. } => self.limits.memory_exceeded(),
            Refused::Allocator => SearchError::OutOfMemory,
        }
    }

    #[inline]
    pub(super) fn push<T>(&self, list: &mut Vec<T>, value: T) -> Result<(), SearchError> {
        self.reserve(list, 1)?;
        list.push(value);
        Ok(())
    }

    pub(super) fn with_capacity<T>(&self, capacity: usize) -> Result<Vec<T>, SearchError> {
        let mut list = Vec::new();
        self.reserve(&mut list, capacity)?;
        Ok(list)
    }

    pub(super) fn filled<T: Clone>(&self, len: usize, value: T) -> Result<Vec<T>, SearchError> {
        let mut list = self.with_capacity(len)?;
        list.resize(len, value);
        Ok(list)
    }

    pub(super) fn collect<T>(&self, values: impl IntoIterator<Item = T>) -> Result<Vec<T>, SearchError> {
        let mut values = values.into_iter();
        let mut list = self.with_capacity(values.size_hint().0)?;
        values.try_for_each(|value| self.push(&mut list, value))?;
        Ok(list)
    }
}
