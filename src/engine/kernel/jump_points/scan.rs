//! Straight jumps, a word of cells at a time (Harabor and Grastien's block-based scanning).

#![expect(clippy::inline_always, reason = "the heading is then a constant")]

use crate::bitmap::bits::WORD;
use crate::bitmap::tiles::{BitTile, OWNED, Place, TileSource};
use crate::grid::Pos;

/// The bits of a line that its tile owns.
const OWN_BITS: u64 = !0 >> 2 << 1;

/// The three rows and the three columns of its tile that pass a cell and its neighbours.
#[derive(Clone, Copy)]
pub(super) struct Surroundings {
    rows: [u64; 3],
    cols: [u64; 3],
    /// The cell's lines in the tile.
    row: usize,
    col: usize,
}

#[inline(always)]
fn round(lines: &[u64; WORD], line: usize) -> [u64; 3] {
    debug_assert!((1..=OWNED).contains(&line));
    // The remainders change nothing, but spare the bounds checks.
    [lines[(line - 1) % WORD], lines[line % WORD], lines[(line + 1) % WORD]]
}

impl Surroundings {
    #[inline(always)]
    pub(super) fn of(tiles: &mut impl TileSource, pos: Pos) -> Self {
        let row = Place::of(pos.row);
        let col = Place::of(pos.col);
        Self::in_tile(tiles.tile(row.band, col.band), row.line, col.line)
    }

    #[inline(always)]
    fn in_tile(tile: &BitTile, row: usize, col: usize) -> Self {
        Self { rows: round(&tile.rows, row), cols: round(&tile.cols, col), row, col }
    }

    #[inline(always)]
    pub(super) fn is_open(&self, (down, right): (isize, isize)) -> bool {
        self.rows[(down + 1).cast_unsigned()] >> self.col.wrapping_add_signed(right) & 1 == 1
    }

    /// The jump from the cell, if it ends in this tile.
    #[inline(always)]
    pub(super) fn scan(&self, (down, right): (isize, isize), cuts_corners: bool) -> Option<Jump> {
        if down == 0 {
            scan_lines(self.rows, self.col, right > 0, cuts_corners)
        } else {
            scan_lines(self.cols, self.row, down > 0, cuts_corners)
        }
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

/// Jumps along the middle one of three lines, from bit `from`.
#[inline(always)]
fn scan_lines(
    [one_side, middle, other_side]: [u64; 3],
    from: usize,
    is_forward: bool,
    cuts_corners: bool,
) -> Option<Jump> {
    let behind = |line: u64| if is_forward { line << 1 } else { line >> 1 };
    let ahead = |line: u64| if is_forward { line >> 1 } else { line << 1 };
    // A path must turn just before the end of a wall beside it if it may cut the corner, and else just after.
    let forced = |side: u64| if cuts_corners { !side & ahead(side) } else { side & !behind(side) };
    let stops = !middle | (forced(one_side) | forced(other_side)) & OWN_BITS;
    let stops = if is_forward { stops >> from >> 1 } else { stops << (WORD - from) };
    (stops != 0).then(|| {
        let distance = 1 + if is_forward { stops.trailing_zeros() } else { stops.leading_zeros() } as usize;
        let is_blocked = middle >> if is_forward { from + distance } else { from - distance } & 1 == 0;
        Jump { steps: distance - usize::from(is_blocked), is_blocked }
    })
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
    let mut steps = 0;
    loop {
        let lines = if is_vertical {
            &tiles.tile(along.band, across.band).cols
        } else {
            &tiles.tile(across.band, along.band).rows
        };
        if let Some(jump) = scan_lines(round(lines, across.line), along.line, is_forward, cuts_corners) {
            return Jump { steps: steps + jump.steps, ..jump };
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
