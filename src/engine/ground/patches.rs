//! The codes of some parts of a large grid, in square patches.

use alloc::vec::Vec;
use core::ops::Range;

use super::cost_map::{Code, CostMap};
use super::entry_costs::EntryCosts;
use super::expander::Expander;
use crate::budget::{Budget, Refused};
use crate::collections::interner::Interner;
use crate::grid::{Floors, Pos, Shape, Wrap, narrow};

const SIDE: usize = 16;

/// A cell that was not read has the code `LARGE`.
#[derive(Clone)]
pub(crate) struct Patches {
    pub(super) shape: Shape,
    /// The index in the grid of each one's first cell.
    origins: Interner<u32>,
    /// `SIDE` rows for each.
    rows: Vec<[Code; SIDE]>,
}

impl Patches {
    /// Reads every cell that is within so many of the expander's `moves` of a centre, but for links. `None` if,
    /// overlaps and all, that is more than `most_cells`.
    #[inline]
    pub(crate) fn round(
        centres: &[Pos],
        moves: usize,
        most_cells: usize,
        expander: &Expander<'_>,
        costs: &dyn EntryCosts,
        budget: &mut Budget,
    ) -> Result<Option<Self>, Refused> {
        let shape = expander.shape;
        let offsets = expander.moves.offsets().iter();
        let longest = offsets.map(|&(down, right)| down.unsigned_abs().max(right.unsigned_abs())).max();
        let floors = expander.solid().map(|solid| solid.floors);
        let radius = if floors.is_some() { moves } else { moves.saturating_mul(longest.unwrap_or(0)) };
        let pitch = floors.map_or(shape.rows, Floors::pitch);
        let floor_count = shape.rows.div_ceil(pitch.max(1));
        let across = |size: usize| radius.saturating_mul(2).saturating_add(1).min(size);
        if (across(floor_count) * across(pitch) * across(shape.cols)).saturating_mul(centres.len())
            > most_cells
        {
            return Ok(None);
        }
        // Flat moves may join the edges of each floor, and then a way comes out far from where the stack would.
        let pitch = expander.moves.floors().map_or(pitch, Floors::pitch);
        let height = expander.moves.floors().map_or(shape.rows, |floors| floors.each().rows);
        let wraps = expander.moves.wrap() != Wrap::Neither;
        let mut this = Self { shape, origins: Interner::default(), rows: Vec::new() };
        for centre in centres {
            let own = centre.row / pitch;
            let climb = if floors.is_some() { moves } else { 0 };
            for floor in own.saturating_sub(climb)..=own.saturating_add(climb).min((shape.rows - 1) / pitch) {
                for row in firsts(centre.row % pitch, radius, height, floor * pitch, wraps) {
                    for col in firsts(centre.col, radius, shape.cols, 0, wraps) {
                        this.origins.intern(narrow(shape.index(Pos { row, col })), budget)?;
                    }
                }
            }
        }
        this.rows = budget.with_capacity(this.origins.len() * SIDE)?;
        this.rows.resize(this.origins.len() * SIDE, [CostMap::WALL; SIDE]);
        for (&origin, codes) in this.origins.values().iter().zip(this.rows.chunks_exact_mut(SIDE)) {
            let [rows, cols] = window(shape, origin);
            for (row, codes) in rows.zip(codes) {
                costs.read_codes(Pos::new(row, cols.start), &mut codes[..cols.len()]);
            }
        }
        Ok(Some(this))
    }

    /// No open cell that was read costs less.
    #[inline]
    pub(crate) fn least(&self) -> Code {
        self.rows.as_flattened().iter().copied().fold(CostMap::WALL, Code::min)
    }

    /// The rows and the columns of each patch that has a cost too large for a code.
    #[inline]
    pub(super) fn with_large_codes(&self) -> Vec<[Range<usize>; 2]> {
        let patches = self.origins.values().iter().zip(self.rows.chunks_exact(SIDE));
        let large = patches.filter(|(_, codes)| codes.as_flattened().contains(&CostMap::LARGE));
        large.map(|(&origin, _)| window(self.shape, origin)).collect()
    }

    #[inline]
    fn origin(&self, pos: Pos) -> u32 {
        narrow(self.shape.index(Pos::new(pos.row / SIDE * SIDE, pos.col / SIDE * SIDE)))
    }

    #[inline(never)]
    pub(super) fn code(&self, pos: Pos) -> Code {
        let patch = self.origins.get(&self.origin(pos));
        patch
            .map_or(CostMap::LARGE, |patch| self.rows[patch as usize * SIDE + pos.row % SIDE][pos.col % SIDE])
    }

    #[inline]
    pub(super) fn slot(&mut self, pos: Pos, budget: &mut Budget) -> Result<&mut Code, Refused> {
        budget.reserve(&mut self.rows, SIDE)?;
        let patch = self.origins.intern(self.origin(pos), budget)?;
        self.rows.resize(self.origins.len() * SIDE, [CostMap::LARGE; SIDE]);
        Ok(&mut self.rows[patch as usize * SIDE + pos.row % SIDE][pos.col % SIDE])
    }
}

/// The rows and the columns of a patch.
#[inline]
fn window(shape: Shape, origin: u32) -> [Range<usize>; 2] {
    let Pos { row, col } = shape.pos(origin as usize);
    [row..shape.rows.min(row + SIDE), col..shape.cols.min(col + SIDE)]
}

/// Along an axis of `size` cells from `base`, whose ends are joined if it `wraps`: where each patch begins that comes within
/// `radius` of `centre`.
#[inline]
fn firsts(
    centre: usize,
    radius: usize,
    size: usize,
    base: usize,
    wraps: bool,
) -> impl Iterator<Item = usize> {
    let radius = radius.min(size);
    let end = centre + radius + 1;
    let near = centre.saturating_sub(radius)..end;
    let spans = [near, 0..end.saturating_sub(size), size + centre - radius..size];
    spans
        .into_iter()
        .take(if wraps { 3 } else { 1 })
        .filter(|span| !span.is_empty())
        .flat_map(move |span| ((base + span.start) / SIDE * SIDE..base + span.end.min(size)).step_by(SIDE))
}
