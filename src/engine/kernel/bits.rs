//! An 8x8 block of cells as one `u64`: a byte for each row, a bit for each column.
//!
//! ```text
//!            left          right
//!     top      0  1  2 ..  7        right: << 1, and the right edge comes out as the next block's left
//!              8  9 10 .. 15        down:  << 8, and the bottom edge comes out as the next block's top
//!              ..
//!     bottom  56 57 58 .. 63
//! ```

use crate::grid::Pos;

/// The cells along one side of a block.
pub(in crate::engine) const SIDE: usize = 8;

pub(super) const TOP_EDGE: u64 = 0xff;
pub(super) const LEFT_EDGE: u64 = 0x0101_0101_0101_0101;
pub(super) const RIGHT_EDGE: u64 = LEFT_EDGE << 7;

/// A set of cells moved one step: those that stay in the block, and those that land in the next one.
#[derive(Clone, Copy)]
pub(super) struct Moved {
    pub(super) within: u64,
    pub(super) beyond: u64,
}

#[inline]
pub(super) fn up(cells: u64) -> Moved {
    Moved { within: cells >> 8, beyond: cells << 56 }
}

#[inline]
pub(super) fn down(cells: u64) -> Moved {
    Moved { within: cells << 8, beyond: cells >> 56 }
}

#[inline]
pub(super) fn left(cells: u64) -> Moved {
    Moved { within: (cells & !LEFT_EDGE) >> 1, beyond: (cells & LEFT_EDGE) << 7 }
}

#[inline]
pub(super) fn right(cells: u64) -> Moved {
    Moved { within: (cells & !RIGHT_EDGE) << 1, beyond: (cells & RIGHT_EDGE) >> 7 }
}

/// The cells of the same block that are one four-way step from `cells`.
#[inline]
pub(super) fn beside(cells: u64) -> u64 {
    up(cells).within | down(cells).within | left(cells).within | right(cells).within
}

/// The bit of `pos` in its block.
#[inline]
pub(in crate::engine) fn bit(pos: Pos) -> u64 {
    1 << (pos.row % SIDE * SIDE + pos.col % SIDE)
}

/// The lowest of `cells`, in the block whose top left cell is `origin`.
#[inline]
pub(super) fn first(cells: u64, origin: Pos) -> Pos {
    let index = cells.trailing_zeros() as usize;
    Pos::new(origin.row + index / SIDE, origin.col + index % SIDE)
}

/// Each set bit of `word` on its own, lowest first.
#[inline]
pub(in crate::engine) fn each(mut word: u64) -> impl Iterator<Item = u64> {
    core::iter::from_fn(move || {
        let lowest = word & word.wrapping_neg();
        word ^= lowest;
        (lowest != 0).then_some(lowest)
    })
}

/// The lowest bits of eight bytes, as the eight bits of one.
#[inline]
pub(in crate::engine) fn squeeze(bytes: u64) -> u8 {
    // Byte i is multiplied up to bit 56 + i, and no two partial products meet.
    (bytes & LEFT_EDGE).wrapping_mul(0x0102_0408_1020_4080).to_be_bytes()[0]
}
