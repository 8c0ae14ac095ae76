use alloc::vec::Vec;

use crate::grid::narrow;

/// A stack of block numbers with a push that does not branch on its condition.
#[derive(Default)]
pub(super) struct Worklist {
    slots: Vec<u32>,
    len: usize,
}

impl Worklist {
    /// Always writes the slot, then keeps it or not: whether a block has work is too hard to predict.
    #[inline]
    fn push_if(&mut self, wanted: bool, block: usize) {
        if self.len >= self.slots.len() {
            self.slots = grown(core::mem::take(&mut self.slots));
        }
        self.slots[self.len] = narrow(block);
        self.len += usize::from(wanted);
    }

    /// Adds `cells` to those that `block` has `waiting`, and lists the block if they are its first.
    #[inline]
    pub(super) fn offer(&mut self, block: usize, waiting: &mut u64, cells: u64) {
        let (was_idle, has_work) = (*waiting == 0, cells != 0);
        self.push_if(was_idle & has_work, block);
        *waiting |= cells;
    }

    #[inline]
    pub(super) fn pop(&mut self) -> Option<usize> {
        self.len = self.len.checked_sub(1)?;
        Some(self.slots[self.len] as usize)
    }

    #[inline]
    pub(super) fn as_slice(&self) -> &[u32] {
        &self.slots[..self.len]
    }

    pub(super) fn clear(&mut self) {
        self.len = 0;
    }
}

/// By value, so that a list's address never escapes and its fields can stay in registers.
#[cold]
fn grown(mut slots: Vec<u32>) -> Vec<u32> {
    slots.resize((2 * slots.len()).max(64), 0);
    slots
}
