//! Straight jumps, a word of cells at a time (Harabor and Grastien's block-based scanning).

#![expect(clippy::inline_always, reason = "the heading is then a constant")]

use crate::bitmap::bits::WORD;
use crate::bitmap::tiles::{OWNED, Place, Tiles};
use crate::grid::Pos;

/// The bits of a line that its tile owns.
const OWN_BITS: u64 = !0 >> 2 << 1;

/// The three rows and the three columns of its tile that pass a cell and its neighbours.
#[derive(Clone, Copy)]
pub(super) struct Surroundings {
    rows: [u64; 3],
    cols: [u64; 3],
    row: Place,
    col: Place,
}

#[inline(always)]
fn round(lines: &[u64; WORD], line: usize) -> [u64; 3] {
    debug_assert!((1..=OWNED).contains(&line));
    // The remainders change nothing, but spare the bounds checks.
    [lines[(line - 1) % WORD], lines[line % WORD], lines[(line + 1) % WORD]]
}

impl Surroundings {
    #[inline(always)]
    pub(super) fn of(tiles: &mut Tiles<'_>, pos: Pos) -> Self {
        Self::at(tiles, Place::of(pos.row), Place::of(pos.col))
    }

    /// Those of a neighbour, which is in the grid.
    #[inline(always)]
    pub(super) fn shifted(&self, tiles: &mut Tiles<'_>, (down, right): (isize, isize)) -> Self {
        Self::at(tiles, self.row.shifted(down), self.col.shifted(right))
    }

    #[inline(always)]
    fn at(tiles: &mut Tiles<'_>, row: Place, col: Place) -> Self {
        let tile = tiles.tile(row.band, col.band);
        Self { rows: round(&tile.rows, row.line), cols: round(&tile.cols, col.line), row, col }
    }

    #[inline(always)]
    pub(super) fn is_open(&self, (down, right): (isize, isize)) -> bool {
        self.rows[(down + 1).cast_unsigned()] >> self.col.line.wrapping_add_signed(right) & 1 == 1
    }

    /// The jump from the cell, if it ends in this tile.
    #[inline(always)]
    pub(super) fn scan(&self, (down, right): (isize, isize), cuts_corners: bool) -> Option<Jump> {
        if down == 0 {
            scan_lines(self.rows, self.col.line, right > 0, cuts_corners)
        } else {
            scan_lines(self.cols, self.row.line, down > 0, cuts_corners)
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
    if stops == 0 {
        return None;
    }
    let distance = 1 + if is_forward { stops.trailing_zeros() } else { stops.leading_zeros() } as usize;
    let is_blocked = middle >> if is_forward { from + distance } else { from - distance } & 1 == 0;
    Some(Jump { steps: distance - usize::from(is_blocked), is_blocked })
}

/// A jump that does not end in its own tile. It pauses at the first edge of a tile after `reach` steps.
#[inline(always)]
pub(super) fn scan_on<const CUTS_CORNERS: bool>(
    tiles: &mut Tiles<'_>,
    &Surroundings { row, col, .. }: &Surroundings,
    heading: (isize, isize),
    reach: usize,
) -> Jump {
    match heading {
        (-1, _) => scan_tiles::<true, false, CUTS_CORNERS>(tiles, col, row, reach),
        (1, _) => scan_tiles::<true, true, CUTS_CORNERS>(tiles, col, row, reach),
        (_, -1) => scan_tiles::<false, false, CUTS_CORNERS>(tiles, row, col, reach),
        _ => scan_tiles::<false, true, CUTS_CORNERS>(tiles, row, col, reach),
    }
}

#[inline(never)]
fn scan_tiles<const VERTICAL: bool, const FORWARD: bool, const CUTS_CORNERS: bool>(
    tiles: &mut Tiles<'_>,
    across: Place,
    along: Place,
    reach: usize,
) -> Jump {
    let mut steps = if FORWARD { OWNED - along.line } else { along.line - 1 };
    let mut band = along.band;
    while steps < reach {
        // The next tile's first cell is open, so that tile is in the grid.
        band = if FORWARD { band + 1 } else { band - 1 };
        let lines =
            if VERTICAL { &tiles.tile(band, across.band).cols } else { &tiles.tile(across.band, band).rows };
        let edge = if FORWARD { 0 } else { OWNED + 1 };
        if let Some(jump) = scan_lines(round(lines, across.line), edge, FORWARD, CUTS_CORNERS) {
            return Jump { steps: steps + jump.steps, ..jump };
        }
        steps += OWNED;
    }
    Jump { steps, is_blocked: false }
}
