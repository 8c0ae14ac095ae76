//! What a step of a field costs, and the way back down one.

use super::cost_map::{Code, CostMap};
use super::ranks::{Rank, Ranks};
use crate::grid::{Connectivity, Corners, Pos, narrow};

/// Which of a step's two cells sets its price, as a field spreads from one to the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::engine) enum Payer {
    /// For walkers who go the way that the field spreads.
    Farther,
    /// For walkers who come toward the seeds.
    Nearer,
    /// A bound on both.
    Cheaper,
}

impl Payer {
    #[inline]
    pub(in crate::engine) fn pick(self, nearer: Code, farther: Code) -> Code {
        match self {
            Self::Farther => farther,
            Self::Nearer => nearer,
            Self::Cheaper => nearer.min(farther),
        }
    }
}

/// The offsets of a king's moves. The straight ones come last, so that a search which takes the newest of equally
/// good nodes first prefers them.
const KING_MOVES: [(isize, isize); 8] =
    [(-1, -1), (-1, 1), (1, -1), (1, 1), (-1, 0), (0, -1), (0, 1), (1, 0)];
const STRAIGHT_MOVES_FROM: usize = 4;

#[derive(Clone, Copy)]
pub(in crate::engine) struct KingMove {
    number: usize,
    pub(in crate::engine) offset: (isize, isize),
}

/// A set of `KING_MOVES`, a bit for each.
pub(in crate::engine) struct KingMoves(u32);

impl KingMoves {
    #[inline]
    pub(in crate::engine) fn next_step(&mut self) -> Option<KingMove> {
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

/// A step costs its weight times the code of its payer. No price is above `MOST`.
#[derive(Clone, Copy, Debug)]
pub(in crate::engine) struct Prices {
    pub(in crate::engine) connectivity: Connectivity,
    pub(in crate::engine) straight: u32,
    /// With four-way moves, the same as `straight`.
    pub(in crate::engine) diagonal: u32,
    pub(in crate::engine) payer: Payer,
    /// A higher code counts as `most`. If the two are equal the ground is even, and no codes are read.
    pub(in crate::engine) least: Code,
    pub(in crate::engine) most: Code,
}

impl Prices {
    pub(in crate::engine) const MOST: u64 = 1 << 28;

    /// Every step costs 1.
    pub(in crate::engine) fn steps(connectivity: Connectivity) -> Self {
        Self { connectivity, straight: 1, diagonal: 1, payer: Payer::Nearer, least: 1, most: 1 }
    }

    /// `None` if a step may cost too much for a field of `u32`s.
    pub(in crate::engine) fn new(
        connectivity: Connectivity,
        [straight, diagonal]: [u64; 2],
        payer: Payer,
        [least, most]: [Code; 2],
    ) -> Option<Self> {
        let diagonal = if connectivity == Connectivity::Four { straight } else { diagonal };
        let dearest = straight.max(diagonal).checked_mul(most.into())?;
        let prices = Self {
            connectivity,
            straight: straight.try_into().ok()?,
            diagonal: diagonal.try_into().ok()?,
            payer,
            least,
            most,
        };
        (most < CostMap::LARGE && dearest <= Self::MOST).then_some(prices)
    }

    pub(in crate::engine) fn is_even(self) -> bool {
        self.least == self.most
    }

    pub(in crate::engine) fn cheapest(self) -> u32 {
        self.straight.min(self.diagonal) * u32::from(self.least)
    }

    pub(in crate::engine) fn dearest(self) -> u32 {
        self.straight.max(self.diagonal) * u32::from(self.most)
    }

    /// The highest rank from which a few more steps cannot overflow.
    pub(in crate::engine) fn safe_rank(self) -> Rank {
        Ranks::UNREACHED - 1 - 3 * self.dearest()
    }

    #[inline]
    pub(in crate::engine) fn weight(self, step: KingMove) -> u32 {
        if step.number < STRAIGHT_MOVES_FROM { self.diagonal } else { self.straight }
    }

    /// The legal steps from a cell that would lower the rank where they land, given the code that pays for each.
    ///
    /// There is no branch but on the prices, since which neighbours improve is too hard to predict.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "it is the inner loop of two kernels")]
    pub(in crate::engine) fn improvable(
        self,
        ranks: &Ranks,
        cell: usize,
        code: impl Fn(usize) -> Code,
    ) -> KingMoves {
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

    /// Passes on each legal step between an open cell and a neighbour, with its price if `cell` is the farther.
    /// Those that straighten a path come first, and it ends at the first for which `visit` gives a value.
    #[inline]
    pub(in crate::engine) fn find_step<V>(
        self,
        cell: usize,
        stride: usize,
        codes: &[Code],
        is_open: impl Fn(usize) -> bool,
        mut visit: impl FnMut(usize, u32) -> Option<V>,
    ) -> Option<V> {
        let mut step = |other: usize, weight: u32| {
            let code = if self.is_even() { self.most } else { self.payer.pick(codes[other], codes[cell]) };
            if is_open(other) { visit(other, weight * u32::from(code.min(self.most))) } else { None }
        };
        let [up, left, right, down] = [cell - stride, cell - 1, cell + 1, cell + stride];
        let prefers_diagonals = prefers_diagonals([self.straight.into(), self.diagonal.into()]);
        for is_diagonal in [prefers_diagonals, !prefers_diagonals] {
            let found = match (is_diagonal, self.connectivity) {
                (false, _) => {
                    [up, left, right, down].into_iter().find_map(|other| step(other, self.straight))
                }
                (true, Connectivity::Four) => None,
                (true, Connectivity::Eight(corners)) => {
                    [(up, left), (up, right), (down, left), (down, right)]
                        .into_iter()
                        .filter(|&(one, other)| corners.allows(is_open(one), is_open(other)))
                        .find_map(|(one, other)| {
                            step(one.wrapping_add(other).wrapping_sub(cell), self.diagonal)
                        })
                }
            };
            if found.is_some() {
                return found;
            }
        }
        None
    }

    /// The cells from `pos` down a field that was filled at these prices, none of which is 0, to a seed.
    pub(in crate::engine) fn descend<'a>(
        self,
        ranks: &'a Ranks,
        codes: &'a [Code],
        pos: Pos,
    ) -> impl Iterator<Item = Pos> {
        debug_assert!(self.cheapest() > 0);
        let layout = ranks.layout;
        let is_open = |cell: usize| ranks.cells[cell] != Ranks::WALL;
        let mut at: Option<usize> = None;
        let mut first = ranks.get(pos).map(|_| layout.index(pos));
        // Not `successors`, which would work one step ahead.
        core::iter::from_fn(move || {
            at = first.take().or_else(|| {
                let cell = at?;
                let is_before =
                    |other: usize, price| ranks.cells[cell].checked_sub(price) == Some(ranks.cells[other]);
                self.find_step(cell, layout.stride(), codes, is_open, |other, price| {
                    is_before(other, price).then_some(other)
                })
            });
            at.map(|cell| layout.pos(narrow(cell)))
        })
    }
}

/// Whether, of two ways that cost the same at these weights, the one with more diagonals is the shorter.
#[inline]
pub(in crate::engine) fn prefers_diagonals([straight, diagonal]: [u64; 2]) -> bool {
    diagonal.saturating_mul(2) > straight.saturating_mul(3)
}
