//! Which moves are free in the detour search, block by block.
//!
//! ```text
//!      v >  |  v  |  < v        From the start, a move toward the goal G is free.
//!     ------+-----+------       From the goal, it is the same moves taken backwards.
//!        >  |  G  |  <          Only blocks in the goal's band of rows or columns hold
//!     ------+-----+------       both directions of an axis, so nine zones cover the grid.
//!      ^ >  |  ^  |  < ^
//! ```

use super::bits::{self, LEFT_EDGE, SIDE};
use crate::grid::Pos;

/// The cells of one block from which a move in each direction is free.
#[derive(Clone, Copy)]
pub(super) struct FreeMoves {
    pub(super) up: u64,
    pub(super) down: u64,
    pub(super) left: u64,
    pub(super) right: u64,
}

impl FreeMoves {
    /// The cells of the same block that one free move reaches.
    #[inline]
    pub(super) fn step(self, cells: u64) -> u64 {
        bits::up(cells & self.up).within
            | bits::down(cells & self.down).within
            | bits::left(cells & self.left).within
            | bits::right(cells & self.right).within
    }

    /// `seeds`, and every cell that free moves reach from them without leaving `room`.
    #[inline]
    pub(super) fn slide(self, seeds: u64, room: u64) -> u64 {
        let (mut gained, mut front) = (0, seeds & room);
        while front != 0 {
            gained |= front;
            front = self.step(front) & room & !gained;
        }
        gained
    }
}

/// For the bands before, at and after the goal's: the cells with a free move back, and forth.
type Axis = [[u64; 2]; 4];

pub(super) struct Compass {
    rows: Axis,
    cols: Axis,
}

impl Compass {
    pub(super) fn new(goal: Pos, from_goal: bool) -> Self {
        let flip = if from_goal { !0 } else { 0 };
        let axis = |before: u64, line: u64| {
            [[0, !0], [!(before | line), before], [!0, 0], [0, 0]].map(|band| band.map(|cells| cells ^ flip))
        };
        let (top_bit, left_bit) = (1 << (goal.row % SIDE * SIDE), 1 << (goal.col % SIDE));
        Self {
            rows: axis(top_bit - 1, top_bit * 0xff),
            cols: axis((left_bit - 1) * LEFT_EDGE, left_bit * LEFT_EDGE),
        }
    }

    /// The zone of the block at `origin`. It is never 0, so it serves as the block's tag.
    pub(super) fn zone(origin: Pos, goal: Pos) -> u8 {
        let band = |at: usize, goal: usize| u8::from(at / SIDE >= goal / SIDE) + u8::from(at > goal);
        0x10 | band(origin.row, goal.row) << 2 | band(origin.col, goal.col)
    }

    #[inline]
    pub(super) fn free_moves(&self, zone: u8) -> FreeMoves {
        let [up, down] = self.rows[usize::from(zone >> 2 & 3)];
        let [left, right] = self.cols[usize::from(zone & 3)];
        FreeMoves { up, down, left, right }
    }
}
