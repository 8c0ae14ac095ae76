use alloc::vec;
use alloc::vec::Vec;

use crate::grid::narrow;

/// A few words for each block, all zero until a query touches them, and cleared in time with what it touched.
#[derive(Default)]
pub(super) struct BlockTable<const WORDS: usize> {
    pub(super) words: Vec<[u64; WORDS]>,
    /// Zero until the policy has been asked about the block. The kernel chooses what else it means.
    pub(super) tags: Vec<u8>,
    pub(super) touched: Vec<u32>,
    /// Set while `touched` may be incomplete: a policy that panics leaves it set.
    in_use: bool,
}

impl<const WORDS: usize> BlockTable<WORDS> {
    pub(super) fn begin(&mut self, blocks: usize) {
        if self.in_use || self.words.len() < blocks {
            // Freed first, to keep the peak low. Zeroed memory is lazy, so a huge grid pays by the page.
            *self = Self::default();
            self.words = vec![[0; WORDS]; blocks];
            self.tags = vec![0; blocks];
            self.touched.reserve_exact(blocks);
        }
        for block in self.touched.drain(..) {
            self.words[block as usize] = [0; WORDS];
            self.tags[block as usize] = 0;
        }
        self.in_use = true;
    }

    /// Ends a query that left `waiting` blocks, which may have words set but no tag yet.
    pub(super) fn end<'a>(&mut self, waiting: impl IntoIterator<Item = &'a u32>) {
        for &block in waiting {
            if self.tags[block as usize] == 0 {
                self.words[block as usize] = [0; WORDS];
            }
        }
        self.in_use = false;
    }

    pub(super) fn tag(&mut self, block: usize, tag: u8) {
        self.tags[block] = tag;
        self.touched.push(narrow(block));
    }
}
