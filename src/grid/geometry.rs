//! What the engine needs to know about a neighbourhood on a grid of a given shape.

use alloc::borrow::Cow;
use alloc::collections::BinaryHeap;
use core::ops::Range;

use super::{Corners, Neighbourhood, Pos, Shape, Wrap};

/// The two kinds of moves that have fast kernels. Neither wraps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Connectivity {
    Four,
    Eight(Corners),
}

impl Neighbourhood {
    /// Whether these are plain four-way or eight-way moves. `None` for any others, and if edges are joined.
    #[inline]
    pub(crate) fn connectivity(&self) -> Option<Connectivity> {
        if self.wrap == Wrap::Neither { self.inland_connectivity() } else { None }
    }

    /// The connectivity that these moves would have if no edges were joined.
    #[inline]
    pub(crate) fn inland_connectivity(&self) -> Option<Connectivity> {
        if self.moves_like(&Self::FOUR) {
            Some(Connectivity::Four)
        } else {
            self.moves_like(&Self::EIGHT).then_some(Connectivity::Eight(self.corners))
        }
    }

    /// Whether the offsets are those of `other`, in any order. That has few, as the ready-made ones do.
    #[inline]
    fn moves_like(&self, other: &Self) -> bool {
        self.offsets.len() == other.offsets.len()
            && (self.offsets == other.offsets || self.offsets.iter().all(|it| other.offsets.contains(it)))
    }

    /// Whether every move has its opposite.
    pub(crate) fn is_symmetric(&self) -> bool {
        let opposite = |&(down, right): &(isize, isize)| down.checked_neg().zip(right.checked_neg());
        // Negation reverses the order, so each sorted offset must face its opposite at the other end.
        let face_each_other =
            |sorted: &[_]| sorted.iter().map(opposite).eq(sorted.iter().rev().copied().map(Some));
        match self.offsets.len() {
            ..=32 => self.offsets.iter().all(|it| opposite(it).is_some_and(|it| self.offsets.contains(&it))),
            _ => face_each_other(&BinaryHeap::from(self.offsets.to_vec()).into_sorted_vec()),
        }
    }

    /// The offset that undoes `offset` on a grid of this shape.
    pub(crate) fn undo(shape: Shape, (down, right): (isize, isize)) -> (isize, isize) {
        // `isize::MIN` has no opposite. One lap shorter lands on the same cell, or also off the grid.
        let negate =
            |by: isize, size: usize| by.checked_neg().unwrap_or(isize::MAX - (size.max(1) - 1).cast_signed());
        (negate(down, shape.rows), negate(right, shape.cols))
    }

    /// These moves, each taken backwards.
    pub(crate) fn reversed(&self, shape: Shape) -> Self {
        let undone = Self::from_offsets(self.offsets.iter().map(|&offset| Self::undo(shape, offset)));
        Self { offsets: undone.offsets, ..*self }
    }

    /// Where `offset` leads from `pos`, if that is inside the grid and the corner rule lets it pass.
    #[inline]
    pub(crate) fn pass(
        &self,
        shape: Shape,
        pos: Pos,
        offset: (isize, isize),
        mut is_free: impl FnMut(Pos) -> bool,
    ) -> Option<Pos> {
        let to = shape.step(pos, offset, self.wrap)?;
        let (down, right) = offset;
        let unhindered = self.corners == Corners::Always || down == 0 || right == 0;
        (unhindered
            || self.corners.allows(is_free(Pos::new(to.row, pos.col)), is_free(Pos::new(pos.row, to.col))))
        .then_some(to)
    }

    /// Moves that reach the same cells and need no corner rule.
    pub(crate) fn for_reach(&self) -> Cow<'_, Self> {
        // A diagonal with a free side can be made as two straight moves.
        match self.corners {
            Corners::Always => Cow::Borrowed(self),
            _ => Cow::Owned(Self::FOUR.wrapping(self.wrap)),
        }
    }

    /// The cells from which one move leads to `pos`. On a small wrapped grid some may repeat.
    pub(crate) fn sources(
        &self,
        shape: Shape,
        pos: Pos,
        is_free: impl Fn(Pos) -> bool + Copy,
    ) -> impl Iterator<Item = Pos> {
        self.offsets
            .iter()
            .filter_map(move |&offset| self.pass(shape, pos, Self::undo(shape, offset), is_free))
    }

    /// The rows and the columns of the cells that no move reaches from beyond an edge.
    pub(crate) fn interior(&self, shape: Shape) -> [Range<usize>; 2] {
        [
            interior(shape.rows, self.wrap.joins_top_to_bottom(), self.offsets.iter().map(|&(down, _)| down)),
            interior(
                shape.cols,
                self.wrap.joins_left_to_right(),
                self.offsets.iter().map(|&(_, right)| right),
            ),
        ]
    }

    /// The cells that are not in the `interior`, in reading order.
    pub(crate) fn rim(&self, shape: Shape) -> impl Iterator<Item = Pos> + use<> {
        shape.outside_of(self.interior(shape))
    }

    /// How far apart two cells are when walls are ignored.
    pub(crate) fn metric(&self, shape: Shape) -> impl Fn(Pos, Pos) -> usize + use<> {
        let eight = self.moves_like(&Self::EIGHT);
        let hex = self.moves_like(&Self::HEX);
        let wrap = self.wrap;
        let length = move |down: isize, right: isize| {
            let rows = down.unsigned_abs();
            let cols = right.unsigned_abs();
            if eight || (hex && down.signum() != right.signum()) { rows.max(cols) } else { rows + cols }
        };
        // The offset along one axis, directly and the other way round.
        let both_ways = |from: usize, to: usize, size: usize, wraps: bool| {
            let direct = to.cast_signed() - from.cast_signed();
            [direct, if wraps { direct - direct.signum() * size.cast_signed() } else { direct }]
        };
        move |from, to| {
            let downs = both_ways(from.row, to.row, shape.rows, wrap.joins_top_to_bottom());
            let [right, round] = both_ways(from.col, to.col, shape.cols, wrap.joins_left_to_right());
            let [direct, wrapped] = downs.map(|down| length(down, right).min(length(down, round)));
            direct.min(wrapped)
        }
    }
}

/// The stretch of one axis that no move reaches from beyond its ends.
fn interior(size: usize, wraps: bool, moves: impl Iterator<Item = isize> + Clone) -> Range<usize> {
    if wraps {
        return 0..size;
    }
    let back = moves.clone().fold(0, isize::min);
    let forth = moves.fold(0, isize::max);
    let first = forth.unsigned_abs().min(size);
    first..size.saturating_sub(back.unsigned_abs()).max(first)
}
