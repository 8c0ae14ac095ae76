//! What the queue knows of one cell: flags for a path, or a rank for a distance field.

use crate::bitmap::passability::Passability;
use crate::grid::Pos;

/// The default is a wall.
pub(in crate::engine) trait Mark: Copy + Default {
    /// Writes a wall or a free cell for each cell of a row, from `first` on.
    fn survey(survey: &dyn Passability, first: Pos, marks: &mut [Self]);
    /// Not a wall, which the corner rules still need to know once the cell is taken.
    fn is_open(self) -> bool;
    /// Open, and not in the queue yet. `rank` is the one that is being given out.
    fn is_free(self, rank: Rank) -> bool;
    /// The mark with `rank` if it is free and `wanted`, and otherwise as it is. There must be no branch.
    fn take(self, wanted: bool, rank: Rank) -> Self;
    /// Notes that the cell is the first of its ring in the queue.
    fn start_ring(&mut self) {}
}

pub(in crate::engine) type Flags = u8;

pub(super) const FREE: Flags = 1;
pub(super) const OPEN: Flags = 2;
pub(super) const RING_START: Flags = 4;
pub(super) const GOAL: Flags = 8;

impl Mark for Flags {
    #[inline]
    fn survey(survey: &dyn Passability, first: Pos, marks: &mut [Self]) {
        survey.open_run(first, OPEN | FREE, marks);
    }

    #[inline]
    fn is_open(self) -> bool {
        self & OPEN != 0
    }

    #[inline]
    fn is_free(self, _: Rank) -> bool {
        self & FREE != 0
    }

    #[inline]
    fn take(self, wanted: bool, _: Rank) -> Self {
        self & !(FREE * u8::from(wanted))
    }

    #[inline]
    fn start_ring(&mut self) {
        *self |= RING_START;
    }
}

/// One more than the distance, so that zeroed memory is walls. The field is its own marks, which halves
/// the cache lines that a ring touches.
pub(in crate::engine) type Rank = u32;

/// The rank of a free cell.
pub(super) const UNREACHED: Rank = Rank::MAX;

#[inline]
pub(in crate::engine) fn distance(rank: Rank) -> Option<u32> {
    (rank != 0 && rank != UNREACHED).then(|| rank - 1)
}

/// A wall for a byte of 0, and a free cell for one of all ones.
#[inline]
pub(super) fn widen(open: u8) -> Rank {
    i32::from(open.cast_signed()).cast_unsigned()
}

impl Mark for Rank {
    fn survey(survey: &dyn Passability, first: Pos, marks: &mut [Self]) {
        let mut open = [0; 64];
        for (marks, col) in marks.chunks_mut(open.len()).zip((first.col..).step_by(open.len())) {
            survey.open_run(Pos::new(first.row, col), !0, &mut open[..marks.len()]);
            marks.iter_mut().zip(open).for_each(|(mark, open)| *mark = widen(open));
        }
    }

    #[inline]
    fn is_open(self) -> bool {
        self != 0
    }

    #[inline]
    fn is_free(self, rank: Rank) -> bool {
        self > rank
    }

    #[inline]
    fn take(self, wanted: bool, rank: Rank) -> Self {
        self.min(if wanted { rank } else { UNREACHED })
    }
}
