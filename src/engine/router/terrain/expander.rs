//! The moves of a terrain policy: its neighbourhood, corner rule and weights.

use alloc::borrow::Cow;

use crate::engine::move_policy::{Moves, Node};
use crate::grid::{Corners, Grid, Neighbourhood, Pos};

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

pub(super) struct Expander<'a> {
    pub(super) moves: Cow<'a, Neighbourhood>,
    pub(super) straight: u64,
    pub(super) diagonal: u64,
    /// 4 or 8 if the offsets are those of a ready-made neighbourhood, for which loops are unrolled.
    unrolled: usize,
}

impl<'a> Expander<'a> {
    pub(super) fn new(moves: Cow<'a, Neighbourhood>, straight: u64, diagonal: u64) -> Self {
        let is_known =
            [&Neighbourhood::FOUR, &Neighbourhood::EIGHT].iter().any(|it| it.offsets() == moves.offsets());
        Self { unrolled: if is_known { moves.offsets().len() } else { 0 }, moves, straight, diagonal }
    }

    /// Passes on each move from `from` that `rule` and the corner rule allow, with the rule's cost.
    #[inline]
    pub(super) fn each_step<T>(
        &self,
        grid: Grid<T, &[T]>,
        from: Pos,
        rule: impl Fn(Step<'_, T>) -> Option<u64>,
        mut take: impl FnMut(Pos, bool, u64),
    ) {
        let (cells, cols, corners) = (grid.as_slice(), grid.cols(), self.moves.corners());
        let from_cell = &grid[from];
        let cost = |to: Pos, offset| {
            rule(Step { from, to, from_cell, to_cell: &cells[to.row * cols + to.col], offset })
        };
        let is_inland = from.row > 0 && from.col > 0 && from.row + 1 < grid.rows() && from.col + 1 < cols;
        if is_inland && self.unrolled > 0 {
            let to = |down, right| {
                Pos::new(from.row.wrapping_add_signed(down), from.col.wrapping_add_signed(right))
            };
            // A macro, because the compiler would leave a closure as eight calls.
            macro_rules! step {
                ($down:literal, $right:literal) => {{
                    let cost = cost(to($down, $right), ($down, $right));
                    if let Some(cost) = cost {
                        take(to($down, $right), $down != 0 && $right != 0, cost);
                    }
                    cost.is_some()
                }};
            }
            let (up, left, right, down) = (step!(-1, 0), step!(0, -1), step!(0, 1), step!(1, 0));
            if self.unrolled == 8 {
                _ = corners.allows(up, left) && step!(-1, -1);
                _ = corners.allows(up, right) && step!(-1, 1);
                _ = corners.allows(down, left) && step!(1, -1);
                _ = corners.allows(down, right) && step!(1, 1);
            }
            return;
        }
        for &(down, right) in self.moves.offsets() {
            let Some(to) = grid.offset_wrapping(from, (down, right), self.moves.wrap()) else { continue };
            let is_free = |row, col, offset| cost(Pos { row, col }, offset).is_some();
            let is_diagonal = down != 0 && right != 0;
            let is_hindered = is_diagonal
                && corners != Corners::Always
                && !corners
                    .allows(is_free(to.row, from.col, (down, 0)), is_free(from.row, to.col, (0, right)));
            if !is_hindered && let Some(cost) = cost(to, (down, right)) {
                take(to, is_diagonal, cost);
            }
        }
    }

    #[inline]
    pub(super) fn push_moves<T>(
        &self,
        node: Node<'_, T, ()>,
        rule: impl Fn(Step<'_, T>) -> Option<u64>,
        out: &mut Moves<()>,
    ) {
        let (straight, diagonal) = (self.straight, self.diagonal);
        self.each_step(
            *node.grid(),
            node.pos(),
            rule,
            #[inline(always)]
            |to, is_diagonal, cost| match cost.checked_mul(if is_diagonal { diagonal } else { straight }) {
                Some(cost) => out.push(to, (), cost),
                None => out.push_overflowing(to, ()),
            },
        );
    }
}
