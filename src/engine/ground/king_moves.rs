//! Which of a cell's neighbours a step would improve, as a set of bits.

use super::cost_map::Code;
use super::prices::Prices;
use super::ranks::{Rank, Ranks};
use crate::grid::{Connectivity, Corners};

/// The offsets of a king's moves. The straight ones come last, so that a search which takes the newest of equally
/// good nodes first prefers them.
const KING_MOVES: [(isize, isize); 8] =
    [(-1, -1), (-1, 1), (1, -1), (1, 1), (-1, 0), (0, -1), (0, 1), (1, 0)];
const STRAIGHT_MOVES_FROM: usize = 4;

#[derive(Clone, Copy)]
pub(crate) struct KingMove {
    number: usize,
    pub(crate) offset: (isize, isize),
}

/// A set of `KING_MOVES`, a bit for each.
pub(crate) struct KingMoves(u32);

impl KingMoves {
    #[inline]
    pub(crate) fn next_step(&mut self) -> Option<KingMove> {
        let number = (self.0 != 0).then(|| self.0.trailing_zeros() as usize % KING_MOVES.len())?;
        self.0 &= self.0 - 1;
        Some(KingMove { number, offset: KING_MOVES[number] })
    }
}

/// For each set of open sides, a hexadecimal digit with the diagonals that are legal. Both go by `KING_MOVES`.
const fn legal_diagonals(corners: Corners) -> u64 {
    let mut digits = 0;
    let mut sides = 0;
    while sides < 16 {
        let [up, left, right, down] = [sides & 1 != 0, sides & 2 != 0, sides & 4 != 0, sides & 8 != 0];
        let upward = corners.allows(up, left) as u64 | (corners.allows(up, right) as u64) << 1;
        let downward = corners.allows(down, left) as u64 | (corners.allows(down, right) as u64) << 1;
        digits |= (upward | downward << 2) << (4 * sides);
        sides += 1;
    }
    digits
}

impl Prices {
    #[inline]
    pub(crate) fn weight(self, step: KingMove) -> u32 {
        if step.number < STRAIGHT_MOVES_FROM { self.diagonal } else { self.straight }
    }

    /// The legal steps from a cell that would lower the rank where they land, given the code that pays for each.
    ///
    /// There is no branch but on the prices, since which neighbours improve is too hard to predict.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "it is the inner loop of two kernels")]
    pub(crate) fn improvable(self, ranks: &Ranks, cell: usize, code: impl Fn(usize) -> Code) -> KingMoves {
        let stride = ranks.layout.stride();
        let row =
            |middle: usize| -> [Rank; 3] { ranks.cells[middle - 1..middle + 2].try_into().unwrap_or([0; 3]) };
        let [above, level, below] = [row(cell - stride), row(cell), row(cell + stride)];
        // Only the price of entering a wall can wrap, and a wall's rank cannot be lowered.
        let gains = |rank: Rank, to: usize, weight: u32| {
            u32::from(level[1].wrapping_add(weight.wrapping_mul(code(to).into())) < rank)
        };
        let pack = |bits: [u32; 4]| 2 * (2 * (2 * bits[3] + bits[2]) + bits[1]) + bits[0];
        let sides = [above[1], level[0], level[2], below[1]];
        let straights = pack([
            gains(sides[0], cell - stride, self.straight),
            gains(sides[1], cell - 1, self.straight),
            gains(sides[2], cell + 1, self.straight),
            gains(sides[3], cell + stride, self.straight),
        ]) << STRAIGHT_MOVES_FROM;
        let Connectivity::Eight(corners) = self.connectivity else { return KingMoves(straights) };
        let diagonals = pack([
            gains(above[0], cell - stride - 1, self.diagonal),
            gains(above[2], cell - stride + 1, self.diagonal),
            gains(below[0], cell + stride - 1, self.diagonal),
            gains(below[2], cell + stride + 1, self.diagonal),
        ]);
        let [up, left, right, down] = sides;
        let is_open = |rank: Rank| u32::from(rank != Ranks::WALL);
        let open_sides = pack([is_open(up), is_open(left), is_open(right), is_open(down)]);
        let legal = match corners {
            Corners::Always => const { legal_diagonals(Corners::Always) },
            Corners::OneSideFree => const { legal_diagonals(Corners::OneSideFree) },
            Corners::BothSidesFree => const { legal_diagonals(Corners::BothSidesFree) },
        };
        KingMoves(straights | diagonals & (legal >> (4 * open_sides) & 0xf) as u32)
    }
}
