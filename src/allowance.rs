//! Growth that can be refused, by a limit or by the allocator, where a `Vec` alone would abort.

use alloc::vec;
use alloc::vec::Vec;

/// A smaller allocation is no more likely to fail than the many that are not checked at all.
const SMALLEST_PROBE: usize = 1 << 21;

/// Who refused memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Refused {
    Limit { bytes: usize },
    Allocator,
}

/// The bytes that one query may allocate. Room that a vector already has is free.
#[derive(Debug)]
pub(crate) struct Allowance {
    limit: usize,
    spent: usize,
}

impl Allowance {
    pub(crate) fn new(limit: Option<usize>) -> Self {
        Self { limit: limit.unwrap_or(usize::MAX), spent: 0 }
    }

    pub(crate) fn limit(&self) -> usize {
        self.limit
    }

    /// Makes room for `more` items.
    #[inline]
    pub(crate) fn reserve<T>(&mut self, items: &mut Vec<T>, more: usize) -> Result<(), Refused> {
        if items.capacity() - items.len() < more { self.grow(items, more) } else { Ok(()) }
    }

    #[inline(always)]
    #[expect(clippy::inline_always, reason = "it runs for every node")]
    pub(crate) fn push<T>(&mut self, items: &mut Vec<T>, item: T) -> Result<(), Refused> {
        self.reserve(items, 1)?;
        items.push(item);
        Ok(())
    }

    /// An empty vector with room for `len` items.
    pub(crate) fn with_capacity<T>(&mut self, len: usize) -> Result<Vec<T>, Refused> {
        let mut items = Vec::new();
        self.reserve(&mut items, len).map(|()| items)
    }

    /// Zeroes that the system maps lazily, so that a short query on a huge grid pays by the page.
    pub(crate) fn zeroed<T: Copy + From<u8>>(&mut self, len: usize) -> Result<Vec<T>, Refused> {
        // No call that can be refused gives lazy zeroes.
        self.probe(len.saturating_mul(size_of::<T>()))?;
        Ok(vec![T::from(0); len])
    }

    /// Asks for room and hands it back, ahead of an allocation that cannot be refused.
    pub(crate) fn probe(&mut self, bytes: usize) -> Result<(), Refused> {
        self.charge(bytes, bytes)?;
        if bytes >= SMALLEST_PROBE {
            let mut room = Vec::<u8>::new();
            room.try_reserve_exact(bytes).map_err(|_| Refused::Allocator)?;
            // Without this the compiler would drop the request, and take it as granted.
            core::hint::black_box(&room);
        }
        Ok(())
    }

    /// Spends `kept` bytes, of a `peak` that is held for a moment.
    fn charge(&mut self, peak: usize, kept: usize) -> Result<(), Refused> {
        if self.spent.saturating_add(peak) > self.limit {
            return Err(Refused::Limit { bytes: self.limit });
        }
        self.spent = self.spent.saturating_add(kept);
        Ok(())
    }

    #[cold]
    fn grow<T>(&mut self, items: &mut Vec<T>, more: usize) -> Result<(), Refused> {
        let before = items.capacity();
        let capacity = items.len().saturating_add(more).max(before.saturating_mul(2)).max(16);
        // The old buffer is still held while its items move.
        let bytes = |items: usize| items.saturating_mul(size_of::<T>());
        self.charge(bytes(capacity), bytes(capacity - before))?;
        items.try_reserve_exact(capacity - items.len()).map_err(|_| Refused::Allocator)
    }
}
