//! A priority queue for integer keys that never fall below the last one taken: a radix heap.
//!
//! A key is filed under its highest digit that differs from the last key taken. The lowest digit is wide, and
//! its buckets each hold one key, so most costs are sorted as they are filed. When those run out, the next bucket
//! up is filed again. Equal keys mostly come out newest first, which suits an estimate.
#![expect(clippy::inline_always, reason = "these run for every node")]

use alloc::vec::Vec;
use core::mem;

use super::narrow;

const LOW_BITS: u32 = 11;
const LOW_BUCKETS: usize = 1 << LOW_BITS;
/// Each higher digit has one word of buckets.
const HIGH_BITS: u32 = 6;
const WORDS: usize = LOW_BUCKETS / 64 + (u64::BITS - LOW_BITS).div_ceil(HIGH_BITS) as usize;

/// The end of a list. Entry 0 is never used.
const NONE: u32 = 0;

#[derive(Clone, Copy, Default)]
struct Entry<I> {
    key: u64,
    item: I,
    next: u32,
}

/// Each bucket is a linked list of entries.
struct Buckets {
    heads: Vec<u32>,
    /// A bit for each bucket that has entries. The floor's bucket may have either bit.
    occupied: [u64; WORDS],
    /// A bit for each word of `occupied` that is not 0.
    occupied_words: u64,
    floor: u64,
}

impl Default for Buckets {
    fn default() -> Self {
        Self { heads: Vec::new(), occupied: [0; WORDS], occupied_words: 0, floor: 0 }
    }
}

impl Buckets {
    /// Makes `slot` the head of the bucket for `key`, and returns the old head.
    #[inline(always)]
    fn file(&mut self, key: u64, slot: u32) -> u32 {
        let bucket = match ((key ^ self.floor) >> LOW_BITS).checked_ilog2() {
            None => low_digit(key),
            Some(bit) => {
                let digit = bit / HIGH_BITS;
                LOW_BUCKETS + 64 * digit as usize + (key >> (LOW_BITS + digit * HIGH_BITS) & 63) as usize
            }
        };
        self.occupied[bucket / 64] |= 1 << (bucket % 64);
        self.occupied_words |= 1 << (bucket / 64);
        mem::replace(&mut self.heads[bucket], slot)
    }

    /// The lowest bucket that was marked as occupied. It no longer is.
    #[inline(always)]
    fn unmark_lowest(&mut self) -> Option<usize> {
        let word = self.occupied_words.trailing_zeros() as usize;
        let bits = self.occupied.get_mut(word)?;
        let bucket = 64 * word + bits.trailing_zeros() as usize;
        *bits &= *bits - 1;
        self.occupied_words ^= u64::from(*bits == 0) << word;
        Some(bucket)
    }
}

#[inline]
fn low_digit(key: u64) -> usize {
    // The mask only shows that the cast loses nothing that matters.
    (key & 0xffff) as usize % LOW_BUCKETS
}

#[derive(Default)]
pub(crate) struct RadixHeap<I> {
    entries: Vec<Entry<I>>,
    /// The list of entries that are free to use again, so that the live ones stay in cache.
    spare: u32,
    buckets: Buckets,
}

impl<I: Copy + Default> RadixHeap<I> {
    pub(crate) fn begin(&mut self) {
        self.entries.clear();
        self.entries.push(Entry::default());
        self.buckets.heads.resize(64 * WORDS, NONE);
        while let Some(bucket) = self.buckets.unmark_lowest() {
            self.buckets.heads[bucket] = NONE;
        }
        self.buckets.heads[low_digit(self.buckets.floor)] = NONE;
        (self.spare, self.buckets.floor) = (NONE, 0);
    }

    /// Every item that is waiting, and some that were taken.
    pub(crate) fn items(&self) -> impl Iterator<Item = I> {
        self.entries.iter().skip(1).map(|entry| entry.item)
    }

    /// A key below the last one taken is raised to it. An inconsistent estimate stays admissible that way.
    #[inline(always)]
    pub(crate) fn push(&mut self, key: u64, item: I) {
        if self.spare == NONE {
            self.add_spare();
        }
        let (key, slot) = (key.max(self.buckets.floor), self.spare);
        let entry = Entry { key, item, next: self.buckets.file(key, slot) };
        self.spare = mem::replace(&mut self.entries[slot as usize], entry).next;
    }

    #[cold]
    fn add_spare(&mut self) {
        self.spare = narrow(self.entries.len());
        self.entries.push(Entry::default());
    }

    #[inline(always)]
    pub(crate) fn pop(&mut self) -> Option<I> {
        while self.buckets.heads[low_digit(self.buckets.floor)] == NONE {
            let bucket = self.buckets.unmark_lowest()?;
            if bucket < LOW_BUCKETS {
                self.buckets.floor += (bucket - low_digit(self.buckets.floor)) as u64;
            } else {
                self.refile(bucket);
            }
        }
        let head = &mut self.buckets.heads[low_digit(self.buckets.floor)];
        let entry = &mut self.entries[*head as usize];
        (*head, entry.next, self.spare) = (entry.next, self.spare, *head);
        Some(entry.item)
    }

    /// Files the entries of a bucket again, with the least of them as the floor.
    fn refile(&mut self, bucket: usize) {
        let Self { entries, buckets, .. } = self;
        let first = mem::replace(&mut buckets.heads[bucket], NONE);
        let (mut slot, mut least) = (first, u64::MAX);
        while slot != NONE {
            let entry = &entries[slot as usize];
            (slot, least) = (entry.next, least.min(entry.key));
        }
        (slot, buckets.floor) = (first, least);
        while slot != NONE {
            let entry = &mut entries[slot as usize];
            slot = mem::replace(&mut entry.next, buckets.file(entry.key, slot));
        }
    }
}
