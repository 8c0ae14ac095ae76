use super::probe::{Kernel, Probe};
use super::scratch::{Memory, Scratch};
use crate::budget::{Budget, Limits, WORK_PER_NODE};
use crate::engine::kernel::GaveUp;
use crate::engine::tuning::LEAST_BUDGET_FOR_TABLES;
use crate::grid::Shape;

/// The memory and the budget of one query.
pub(crate) struct Workspace<'a> {
    scratch: Option<&'a mut Scratch>,
    pub(super) budget: Budget,
}

impl<'a> Workspace<'a> {
    #[inline]
    pub(crate) fn new(mut scratch: Option<&'a mut Scratch>, limits: Limits) -> Self {
        if let Some(Scratch { probe, .. }) = &mut scratch {
            probe.last = None;
            probe.work = 0;
        }
        Self { scratch, budget: Budget::new(limits, WORK_PER_NODE) }
    }

    /// Whether the node budget is worth the setting up of a fast kernel.
    pub(super) fn affords_tables(&self, shape: Shape) -> bool {
        self.budget.limits.nodes >= LEAST_BUDGET_FOR_TABLES.min(shape.len().saturating_mul(WORK_PER_NODE))
    }

    #[inline]
    pub(super) fn allows(&self, kernel: Kernel) -> bool {
        self.scratch.as_ref().is_none_or(|scratch| scratch.probe.allows(kernel))
    }

    /// Runs a kernel in its `part` of the memory. If it fails, the next has all the bytes that it was allowed.
    #[inline]
    pub(super) fn run<M: Default, A, E>(
        &mut self,
        kernel: Kernel,
        part: impl FnOnce(&mut Scratch) -> &mut M,
        run: impl FnOnce(&mut M, &mut Budget) -> Result<A, E>,
    ) -> Result<A, E> {
        let bytes = self.budget.bytes;
        let mut memory = Memory::of(self.scratch.as_deref_mut(), part);
        let answer = run(memory.get(), &mut self.budget);
        if answer.is_err() && self.budget.bytes > bytes && self.budget.limits.bytes < usize::MAX {
            *memory.get() = M::default();
            self.budget.bytes = bytes;
        }
        drop(memory);
        self.note(kernel);
        answer
    }

    /// As `run`, unless the kernel is switched off.
    #[inline]
    pub(super) fn attempt<M: Default, A>(
        &mut self,
        kernel: Kernel,
        part: impl FnOnce(&mut Scratch) -> &mut M,
        run: impl FnOnce(&mut M, &mut Budget) -> Result<A, GaveUp>,
    ) -> Result<A, GaveUp> {
        if self.allows(kernel) { self.run(kernel, part, run) } else { Err(GaveUp) }
    }

    /// As `attempt`, for a kernel that needs no memory and does a known amount of `work`.
    #[inline]
    pub(super) fn glance<A>(
        &mut self,
        kernel: Kernel,
        work: usize,
        run: impl FnOnce() -> Option<A>,
    ) -> Result<A, GaveUp> {
        if !self.allows(kernel) {
            return Err(GaveUp);
        }
        self.budget.spend(work as u64)?;
        self.note(kernel);
        run().ok_or(GaveUp)
    }

    /// Frees the general kernel's memory, which the caller needs back once the allocator has refused.
    pub(super) fn free_frontier(&mut self) {
        if let Some(scratch) = &mut self.scratch {
            drop(core::mem::take(&mut scratch.frontier));
        }
    }

    /// Under a limit on memory, frees that of a general kernel that has handed over, with `bytes` spent before it.
    pub(super) fn take_back_frontier(&mut self, bytes: usize) {
        if self.budget.limits.bytes < usize::MAX {
            self.free_frontier();
            self.budget.bytes = bytes;
        }
    }

    pub(super) fn probe(&self) -> Probe {
        self.scratch.as_ref().map(|scratch| scratch.probe).unwrap_or_default()
    }

    #[inline]
    pub(super) fn note(&mut self, kernel: Kernel) {
        if let Some(scratch) = &mut self.scratch {
            scratch.probe.last = Some(kernel);
            scratch.probe.work = self.budget.work;
        }
    }
}
