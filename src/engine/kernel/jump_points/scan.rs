//! Straight jumps, a word of cells at a time (Harabor and Grastien's block-based scanning).

#![expect(clippy::inline_always, reason = "the heading is then a constant")]

use crate::bitmap::bits::WORD;
use crate::bitmap::tiles::{OWNED, Place, TileSource};
use crate::grid::Pos;

/// The bits of a line that its tile owns.
const OWN_BITS: u64 = !0 >> 2 << 1;

/// The eight neighbours of a cell.
#[derive(Clone, Copy)]
pub(super) struct Surroundings([u64; 3]);

impl Surroundings {
    #[inline(always)]
    pub(super) fn of(tiles: &mut impl TileSource, pos: Pos) -> Self {
        let row = Place::of(pos.row);
        let col = Place::of(pos.col);
        let lines = &tiles.tile(row.band, col.band).rows[row.line - 1..=row.line + 1];
        Self([lines[0], lines[1], lines[2]].map(|line| line >> (col.line - 1)))
    }

    #[inline(always)]
    pub(super) fn is_open(self, (down, right): (isize, isize)) -> bool {
        self.0[(down + 1).cast_unsigned()] >> (right + 1) & 1 == 1
    }
}

/// How far a straight jump goes.
#[derive(Clone, Copy)]
pub(super) struct Jump {
    /// The open cells that it passes, with the last.
    pub(super) steps: usize,
    /// Whether a wall ends it. If not, its last cell has a forced neighbour, or is as far as it may go.
    pub(super) is_blocked: bool,
}

/// Jumps from `from` along its row or column. It pauses at the first edge of a tile after `reach` steps.
#[inline(always)]
pub(super) fn scan(
    tiles: &mut impl TileSource,
    from: Pos,
    (down, right): (isize, isize),
    cuts_corners: bool,
    reach: usize,
) -> Jump {
    debug_assert!(down.abs() + right.abs() == 1);
    let is_vertical = down != 0;
    let is_forward = down + right > 0;
    let across = Place::of(if is_vertical { from.col } else { from.row });
    let mut along = Place::of(if is_vertical { from.row } else { from.col });
    let behind = |line: u64| if is_forward { line << 1 } else { line >> 1 };
    let ahead = |line: u64| if is_forward { line >> 1 } else { line << 1 };
    // A path must turn just before the end of a wall beside it if it may cut the corner, and else just after.
    let forced = |side: u64| if cuts_corners { !side & ahead(side) } else { side & !behind(side) };
    let mut steps = 0;
    loop {
        let lines = if is_vertical {
            &tiles.tile(along.band, across.band).cols
        } else {
            &tiles.tile(across.band, along.band).rows
        };
        let lines = &lines[across.line - 1..=across.line + 1];
        let stops = !lines[1] | (forced(lines[0]) | forced(lines[2])) & OWN_BITS;
        let stops = if is_forward { stops >> along.line >> 1 } else { stops << (WORD - along.line) };
        if stops != 0 {
            let distance =
                1 + if is_forward { stops.trailing_zeros() } else { stops.leading_zeros() } as usize;
            let stop = if is_forward { along.line + distance } else { along.line - distance };
            let is_blocked = lines[1] >> stop & 1 == 0;
            return Jump { steps: steps + distance - usize::from(is_blocked), is_blocked };
        }
        // The next tile's first cell is open, so that tile is in the grid.
        steps += if is_forward { OWNED - along.line } else { along.line - 1 };
        if steps >= reach {
            return Jump { steps, is_blocked: false };
        }
        along = if is_forward {
            Place { band: along.band + 1, line: 0 }
        } else {
            Place { band: along.band - 1, line: OWNED + 1 }
        };
    }
}
