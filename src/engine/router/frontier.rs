//! A priority queue for integer keys that never fall below the last one taken: a radix heap in base 64.
//!
//! A key is filed under its highest digit that differs from the last key taken. The lowest digit's buckets
//! each hold one key, so small costs are sorted as they are filed. When those run out, the next bucket up
//! is filed again, a digit lower. Equal keys mostly come out newest first, which suits an estimate.

use alloc::vec::Vec;

use super::ledger::NONE;
use crate::grid::narrow;

const DIGIT_BITS: u32 = 6;
const BUCKETS: usize = 1 << DIGIT_BITS;
const DIGITS: usize = u64::BITS.div_ceil(DIGIT_BITS) as usize;

#[derive(Clone, Copy)]
struct Entry {
    key: u64,
    item: u32,
    next: u32,
}

/// Each bucket is a linked list through `entries`.
#[derive(Default)]
pub(super) struct Frontier {
    entries: Vec<Entry>,
    /// The list of entries that are free to use again, so that the live ones stay in cache.
    spare: u32,
    heads: Vec<[u32; BUCKETS]>,
    occupied: [u64; DIGITS],
    floor: u64,
}

impl Frontier {
    pub(super) fn begin(&mut self) {
        self.entries.clear();
        self.entries.push(Entry { key: 0, item: NONE, next: NONE });
        self.heads.clear();
        self.heads.resize(DIGITS, [NONE; BUCKETS]);
        (self.spare, self.occupied, self.floor) = (NONE, [0; DIGITS], 0);
    }

    /// A key below the last one taken is raised to it. An inconsistent estimate stays admissible that way.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "it runs for every node")]
    pub(super) fn push(&mut self, key: u64, item: u32) {
        let entry = Entry { key: key.max(self.floor), item, next: NONE };
        let mut slot = self.spare;
        if slot == NONE {
            slot = narrow(self.entries.len());
            self.entries.push(entry);
        } else {
            self.spare = core::mem::replace(&mut self.entries[slot as usize], entry).next;
        }
        self.file(slot);
    }

    #[inline]
    pub(super) fn pop(&mut self) -> Option<u32> {
        while self.occupied[0] == 0 {
            self.refile()?;
        }
        let bucket = self.occupied[0].trailing_zeros() as usize;
        let head = &mut self.heads[0][bucket];
        let entry = &mut self.entries[*head as usize];
        (*head, entry.next, self.spare) = (entry.next, self.spare, *head);
        self.occupied[0] ^= u64::from(*head == NONE) << bucket;
        self.floor = entry.key;
        Some(entry.item)
    }

    #[inline]
    fn file(&mut self, slot: u32) {
        let entry = &mut self.entries[slot as usize];
        let digit = ((entry.key ^ self.floor) | 1).ilog2() / DIGIT_BITS;
        let bucket = (entry.key >> (digit * DIGIT_BITS) & 63) as usize;
        entry.next = core::mem::replace(&mut self.heads[digit as usize][bucket], slot);
        self.occupied[digit as usize] |= 1 << bucket;
    }

    /// Files the entries of the lowest bucket again. `None` if there are none.
    fn refile(&mut self) -> Option<()> {
        let digit = self.occupied.iter().position(|&buckets| buckets != 0)?;
        let bucket = self.occupied[digit].trailing_zeros() as usize;
        self.occupied[digit] ^= 1 << bucket;
        let first = core::mem::replace(&mut self.heads[digit][bucket], NONE);
        let (mut slot, mut least) = (first, u64::MAX);
        while slot != NONE {
            let entry = self.entries[slot as usize];
            (slot, least) = (entry.next, least.min(entry.key));
        }
        (slot, self.floor) = (first, least);
        while slot != NONE {
            let next = self.entries[slot as usize].next;
            self.file(slot);
            slot = next;
        }
        Some(())
    }
}
