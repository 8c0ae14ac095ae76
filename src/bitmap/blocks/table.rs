use alloc::vec;
use alloc::vec::Vec;

use crate::grid::narrow;

/// Blocks are cleared in groups, so that the list of them is short.
const GROUP: usize = 8;

/// A few words for each block, all zero until a query touches them, and cleared in time with what it touched.
#[derive(Default)]
pub(crate) struct BlockTable<const WORDS: usize> {
    pub(crate) words: Vec<[u64; WORDS]>,
    /// Zero until the policy has been asked about the block. The kernel chooses what else it means.
    pub(crate) tags: Vec<u8>,
    pub(crate) tagged: usize,
    /// The groups of blocks that have a tag.
    touched: Vec<u32>,
    /// Set while `touched` may be incomplete: a policy that panics leaves it set.
    in_use: bool,
}

impl<const WORDS: usize> BlockTable<WORDS> {
    pub(crate) fn begin(&mut self, blocks: usize) {
        if self.in_use || self.words.len() < blocks {
            // Freed first, to keep the peak low. Zeroed memory is lazy, so a huge grid pays by the page.
            *self = Self::default();
            self.words = vec![[0; WORDS]; blocks.next_multiple_of(GROUP)];
            self.tags = vec![0; self.words.len()];
            self.touched.reserve_exact(blocks.div_ceil(GROUP));
        }
        for group in self.touched.drain(..) {
            self.words.as_chunks_mut().0[group as usize] = [[0; WORDS]; GROUP];
            self.tags.as_chunks_mut().0[group as usize] = [0; GROUP];
        }
        self.tagged = 0;
        self.in_use = true;
    }

    /// Ends a query that left `waiting` blocks, which may have words set but no tag yet.
    pub(crate) fn end<'a>(&mut self, waiting: impl IntoIterator<Item = &'a u32>) {
        for &block in waiting {
            if self.tags[block as usize] == 0 {
                self.words[block as usize] = [0; WORDS];
            }
        }
        self.in_use = false;
    }

    #[inline]
    pub(crate) fn tag(&mut self, block: usize, tag: u8) {
        if self.tags.as_chunks().0[block / GROUP] == [0; GROUP] {
            self.touched.push(narrow(block / GROUP));
        }
        self.tags[block] = tag;
        self.tagged += 1;
    }
}
