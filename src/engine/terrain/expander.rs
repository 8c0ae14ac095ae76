//! The moves of a terrain policy: all of it but its closure.

use alloc::borrow::Cow;
use core::ops::Range;
use core::sync::atomic::{AtomicUsize, Ordering};

use super::heuristic::Heuristic;
use crate::engine::field::Weights;
use crate::grid::{Connectivity, Corners, Grid, Neighbourhood, Pos, Shape};

/// One move, as the rule of a [`StepCost`](crate::StepCost) sees it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Step<'a, T> {
    /// Where it begins.
    pub from: Pos,
    /// Where it lands.
    pub to: Pos,
    /// The cell that it leaves.
    pub from_cell: &'a T,
    /// The cell that it enters.
    pub to_cell: &'a T,
    /// Its direction, as `(down, right)`: one of the neighbourhood's offsets, also across a joined edge.
    pub offset: (isize, isize),
}

impl<T> Clone for Step<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Step<'_, T> {}

/// The steps out of a cell, or those into it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Way {
    OutOf,
    Into,
}

/// A legal step, seen from one of its ends.
#[derive(Clone, Copy)]
pub(crate) struct Link {
    /// The other end.
    pub(crate) pos: Pos,
    pub(crate) is_diagonal: bool,
    /// The rule's cost times the weight, if that fits.
    pub(crate) price: Option<u64>,
}

pub(crate) struct Expander<'a> {
    pub(crate) shape: Shape,
    pub(crate) moves: Cow<'a, Neighbourhood>,
    pub(crate) weights: Weights,
    pub(crate) has_thin_walls: bool,
    pub(crate) promised_least: Option<u64>,
    // `refresh` derives the rest.
    pub(crate) connectivity: Option<Connectivity>,
    /// As `connectivity`, but for cells away from the edges, where it does not matter whether those are joined.
    inland: Option<Connectivity>,
    pub(crate) heuristic: Heuristic,
    /// Of equally good nodes the newest is expanded first, so the moves that straighten a route come last.
    diagonals_last: bool,
    /// One more than the least cost on the grid, or 0 if it is not known. Not every target has 64-bit atomics.
    scanned_least: AtomicUsize,
}

impl Expander<'_> {
    pub(crate) fn new(shape: Shape) -> Self {
        Self {
            shape,
            moves: Cow::Owned(Neighbourhood::FOUR),
            weights: Weights::UNIT,
            has_thin_walls: false,
            promised_least: None,
            connectivity: Some(Connectivity::Four),
            inland: Some(Connectivity::Four),
            heuristic: Heuristic::new(shape, &Neighbourhood::FOUR, Weights::UNIT),
            diagonals_last: false,
            scanned_least: AtomicUsize::new(0),
        }
    }

    /// Follows a change of an option.
    pub(crate) fn refresh(&mut self) {
        self.connectivity = self.moves.connectivity();
        self.inland = self.connectivity.or_else(|| self.moves.inland_connectivity());
        self.heuristic = Heuristic::new(self.shape, &self.moves, self.weights);
        self.diagonals_last = self.weights.prefers_diagonals();
        self.scanned_least = AtomicUsize::new(0);
    }

    #[inline]
    pub(super) fn known_least(&self) -> Option<u64> {
        self.promised_least.or_else(|| self.scanned_least())
    }

    #[inline]
    pub(super) fn scanned_least(&self) -> Option<u64> {
        (self.scanned_least.load(Ordering::Relaxed) as u64).checked_sub(1)
    }

    /// A cost that does not fit is kept as a lower one, which is still a bound.
    pub(super) fn remember_least(&self, least: u64) {
        let least = usize::try_from(least).unwrap_or(usize::MAX);
        self.scanned_least.store(least.saturating_add(1), Ordering::Relaxed);
    }

    /// Whether eight-way routes of different length can cost the same on even ground.
    pub(crate) fn has_ties(&self) -> bool {
        let Weights { straight, diagonal } = self.weights;
        (diagonal == straight || Some(diagonal) == straight.checked_mul(2))
            && matches!(self.inland, Some(Connectivity::Eight(_)))
    }

    #[inline]
    pub(crate) fn link(&self, pos: Pos, is_diagonal: bool, cost: u64) -> Link {
        let weight = if is_diagonal { self.weights.diagonal } else { self.weights.straight };
        Link { pos, is_diagonal, price: cost.checked_mul(weight) }
    }

    /// Passes on each legal step from `from`: where it lands, whether it is diagonal, and the rule's cost.
    #[inline]
    pub(crate) fn each_step<T>(
        &self,
        grid: Grid<T, &[T]>,
        from: Pos,
        rule: impl Fn(Step<'_, T>) -> Option<u64>,
        mut take: impl FnMut(Pos, bool, u64),
    ) {
        let shape = grid.shape();
        let from_cell = grid.cell(from);
        let Some(connectivity) = self.inland else {
            debug_assert_eq!(self.moves.corners(), Corners::Always, "only a king's moves have a corner rule");
            for &offset @ (down, right) in self.moves.offsets() {
                let plain = Some(from.shifted(offset)).filter(|&to| shape.contains(to));
                if let Some(to) = plain.or_else(|| shape.step_across_edge(from, offset, self.moves.wrap()))
                    && let Some(cost) = rule(Step { from, to, from_cell, to_cell: grid.cell(to), offset })
                {
                    take(to, down != 0 && right != 0, cost);
                }
            }
            return;
        };
        let is_inland =
            from.row > 0 && from.col > 0 && from.row + 1 < shape.rows && from.col + 1 < shape.cols;
        if !is_inland || self.has_thin_walls {
            return self.each_step_checked(grid, from, &rule, &mut take);
        }
        // Macros, because the compiler would leave closures as eight calls.
        macro_rules! cost {
            ($offset:expr) => {{
                let to = from.shifted($offset);
                rule(Step { from, to, from_cell, to_cell: grid.cell(to), offset: $offset })
            }};
        }
        macro_rules! take {
            ($offset:expr, $is_diagonal:literal, $cost:expr) => {
                if let Some(cost) = $cost {
                    take(from.shifted($offset), $is_diagonal, cost);
                }
            };
        }
        let up = cost!((-1, 0));
        let left = cost!((0, -1));
        let right = cost!((0, 1));
        let down = cost!((1, 0));
        macro_rules! straights {
            () => {
                take!((-1, 0), false, up);
                take!((0, -1), false, left);
                take!((0, 1), false, right);
                take!((1, 0), false, down);
            };
        }
        if self.diagonals_last {
            straights!();
        }
        if let Connectivity::Eight(corners) = connectivity {
            macro_rules! diagonal {
                ($offset:expr, $one:ident, $other:ident) => {
                    if corners.allows($one.is_some(), $other.is_some()) {
                        take!($offset, true, cost!($offset));
                    }
                };
            }
            diagonal!((-1, -1), up, left);
            diagonal!((-1, 1), up, right);
            diagonal!((1, -1), down, left);
            diagonal!((1, 1), down, right);
        }
        if !self.diagonals_last {
            straights!();
        }
    }

    #[inline(never)]
    fn each_step_checked<T>(
        &self,
        grid: Grid<T, &[T]>,
        from: Pos,
        rule: &impl Fn(Step<'_, T>) -> Option<u64>,
        take: &mut impl FnMut(Pos, bool, u64),
    ) {
        for is_diagonal in [!self.diagonals_last, self.diagonals_last] {
            for &offset @ (down, right) in self.moves.offsets() {
                if is_diagonal == (down != 0 && right != 0)
                    && let Some(to) = grid.shape().step(from, offset, self.moves.wrap())
                    && let Some(cost) = self.cost(grid, [from, to], offset, rule)
                {
                    take(to, is_diagonal, cost);
                }
            }
        }
    }

    /// The least that the rule asks for a step from these cells. It may count one that a corner forbids.
    pub(crate) fn least_in<T>(
        &self,
        grid: Grid<T, &[T]>,
        row: usize,
        cols: Range<usize>,
        rule: impl Fn(Step<'_, T>) -> Option<u64>,
    ) -> u64 {
        let shape = grid.shape();
        let mut least = u64::MAX;
        for &offset in self.moves.offsets() {
            let mut from = Pos::new(row, cols.start);
            while from.col < cols.end {
                let Some(to) = shape.step(from, offset, self.moves.wrap()) else {
                    from.col += 1;
                    continue;
                };
                // Both ends move along their rows together, until one meets an edge.
                let len = (cols.end - from.col).min(shape.cols - to.col);
                let [from_cells, to_cells] =
                    [from, to].map(|pos| &grid.as_slice()[shape.index(pos)..][..len]);
                for (along, (from_cell, to_cell)) in from_cells.iter().zip(to_cells).enumerate() {
                    let [from, to] = [from, to].map(|pos| Pos::new(pos.row, pos.col + along));
                    least =
                        least.min(rule(Step { from, to, from_cell, to_cell, offset }).unwrap_or(u64::MAX));
                }
                from.col += len;
            }
        }
        least
    }

    pub(crate) fn links<T>(
        &self,
        grid: Grid<T, &[T]>,
        pos: Pos,
        way: Way,
        rule: impl Fn(Step<'_, T>) -> Option<u64>,
        take: &mut dyn FnMut(Link),
    ) {
        let shape = grid.shape();
        for &offset @ (down, right) in self.moves.offsets() {
            let toward_other = if way == Way::OutOf { offset } else { Neighbourhood::undo(shape, offset) };
            let Some(other) = shape.step(pos, toward_other, self.moves.wrap()) else { continue };
            let ends = if way == Way::OutOf { [pos, other] } else { [other, pos] };
            if let Some(cost) = self.cost(grid, ends, offset, &rule) {
                take(self.link(other, down != 0 && right != 0, cost));
            }
        }
    }

    /// The rule's cost for a step, if the corner rule allows it too.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "it runs for every move")]
    fn cost<T>(
        &self,
        grid: Grid<T, &[T]>,
        [from, to]: [Pos; 2],
        (down, right): (isize, isize),
        rule: &impl Fn(Step<'_, T>) -> Option<u64>,
    ) -> Option<u64> {
        let ask = |from: Pos, to: Pos, offset| {
            rule(Step { from, to, from_cell: grid.cell(from), to_cell: grid.cell(to), offset })
        };
        let is_free = |side: Pos, first_leg, second_leg| {
            ask(from, side, first_leg).is_some()
                && (!self.has_thin_walls || ask(side, to, second_leg).is_some())
        };
        let corners = self.moves.corners();
        let is_clear = down == 0
            || right == 0
            || corners == Corners::Always
            || corners.allows(
                is_free(Pos::new(to.row, from.col), (down, 0), (0, right)),
                is_free(Pos::new(from.row, to.col), (0, right), (down, 0)),
            );
        if is_clear { ask(from, to, (down, right)) } else { None }
    }
}
