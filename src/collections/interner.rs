use alloc::vec::Vec;
use core::hash::{Hash, Hasher};

use super::narrow;

/// Numbers values from 0 in the order in which they are first seen.
pub(crate) struct Interner<V> {
    values: Vec<V>,
    /// Open addressing, at most half full. A slot holds a number plus one.
    slots: Vec<u32>,
}

impl<V> Default for Interner<V> {
    fn default() -> Self {
        Self { values: Vec::new(), slots: Vec::new() }
    }
}

impl<V: Eq + Hash> Interner<V> {
    #[inline]
    pub(crate) fn value(&self, number: u32) -> &V {
        &self.values[number as usize]
    }

    #[inline]
    pub(crate) fn number(&mut self, value: V) -> u32 {
        if size_of::<V>() == 0 {
            if self.values.is_empty() {
                self.values.push(value);
            }
            return 0;
        }
        match self.find(&value) {
            Ok(number) => number,
            Err(slot) => self.insert(slot, value),
        }
    }

    /// Forgets the values and keeps the memory. The table starts small again, so this takes constant time.
    pub(crate) fn clear(&mut self) {
        self.values.clear();
        self.slots.clear();
    }

    /// The value's number, or the empty slot where it belongs.
    #[inline]
    fn find(&self, value: &V) -> Result<u32, usize> {
        let mut hasher = FoldHasher(0);
        value.hash(&mut hasher);
        #[expect(clippy::cast_possible_truncation, reason = "any bits of the hash will do")]
        let mut slot = hasher.finish() as usize;
        loop {
            slot &= self.slots.len().wrapping_sub(1);
            match self.slots.get(slot) {
                None | Some(0) => return Err(slot),
                Some(&held) if self.value(held - 1) == value => return Ok(held - 1),
                Some(_) => slot += 1,
            }
        }
    }

    #[inline(never)]
    fn insert(&mut self, slot: usize, value: V) -> u32 {
        self.values.push(value);
        let count = self.values.len();
        if 2 * count <= self.slots.len() {
            self.slots[slot] = narrow(count);
        } else {
            self.slots.clear();
            self.slots.resize((2 * count).next_power_of_two().max(64), 0);
            for (number, value) in (1..).zip(&self.values) {
                if let Err(slot) = self.find(value) {
                    self.slots[slot] = number;
                }
            }
        }
        narrow(count - 1)
    }
}

/// Multiplies each word in and folds the halves of the product together. Fast, and not keyed.
struct FoldHasher(u64);

macro_rules! write_as_word {
    ($($method:ident: $integer:ty),*) => {$(
        #[inline]
        fn $method(&mut self, value: $integer) {
            self.write_u64(value.into());
        }
    )*};
}

impl Hasher for FoldHasher {
    write_as_word!(write_u8: u8, write_u16: u16, write_u32: u32);

    #[inline]
    fn write_usize(&mut self, value: usize) {
        self.write_u64(value as u64);
    }

    #[inline]
    #[expect(clippy::cast_possible_truncation, reason = "both halves are used")]
    fn write_u64(&mut self, value: u64) {
        // The fractional digits of pi and of the golden ratio: any odd, irregular constants would do.
        let product = u128::from(self.0 ^ value ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
        self.0 = product as u64 ^ (product >> 64) as u64;
    }

    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        let (words, rest) = bytes.as_chunks();
        for &word in words {
            self.write_u64(u64::from_le_bytes(word));
        }
        if !rest.is_empty() {
            self.write_u64(rest.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)));
        }
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}
