use alloc::vec::Vec;

use super::narrow;

/// A stack of the blocks that have cells waiting.
#[derive(Default)]
pub(crate) struct Worklist {
    slots: Vec<u32>,
    len: usize,
}

impl Worklist {
    /// Adds cells to the `waiting` word of blocks, less those in their `closed` word, and lists each block
    /// that had none waiting.
    ///
    /// It always writes the slot, then keeps it or not: whether a block gets work is too hard to predict.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "as a call, its arrays go through memory")]
    pub(crate) fn offer<const N: usize, const WORDS: usize>(
        &mut self,
        table: &mut [[u64; WORDS]],
        [waiting, closed]: [usize; 2],
        offers: [(usize, u64); N],
    ) {
        if self.len + N > self.slots.len() {
            grow(&mut self.slots, self.len + N, table.len() + 8);
        }
        let (slots, mut listed) = (&mut self.slots[self.len..][..N], 0);
        for (block, cells) in offers {
            let words = &mut table[block];
            let (before, cells) = (words[waiting], cells & !words[closed]);
            words[waiting] = before | cells;
            slots[listed] = narrow(block);
            listed += usize::from(before == 0) & usize::from(cells != 0);
        }
        self.len += listed;
    }

    #[inline]
    pub(crate) fn pop(&mut self) -> Option<usize> {
        self.len = self.len.checked_sub(1)?;
        Some(self.slots[self.len] as usize)
    }

    #[inline]
    pub(crate) fn as_slice(&self) -> &[u32] {
        &self.slots[..self.len]
    }

    pub(crate) fn clear(&mut self) {
        self.len = 0;
    }
}

/// Makes `slots` as long as `wanted` or longer, but not longer than the `most` that can ever be needed.
#[cold]
pub(crate) fn grow(slots: &mut Vec<u32>, wanted: usize, most: usize) {
    let len = wanted.max(2 * slots.len()).max(64).min(most).max(slots.len());
    // Growing holds two copies for a moment, so a list that is getting large takes all its room at once.
    slots.reserve_exact(if len > most / 8 { most.max(len) } else { len } - slots.len());
    slots.resize(len, 0);
}
