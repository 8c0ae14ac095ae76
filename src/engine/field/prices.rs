//! What a step of a field costs, and the way back down one.

use core::ops::RangeInclusive;

use super::cost_map::{Code, CostMap};
use super::ranks::{Rank, Ranks};
use super::weights::Weights;
use crate::bitmap::rows::BitRows;
use crate::grid::{Connectivity, Pos, narrow};

/// Which of a step's two cells sets its price, as a field spreads from one to the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Payer {
    /// For walkers who go the way that the field spreads.
    Farther,
    /// For walkers who come toward the seeds.
    Nearer,
    /// A bound on both.
    Cheaper,
}

impl Payer {
    #[inline]
    pub(crate) fn pick(self, nearer: Code, farther: Code) -> Code {
        match self {
            Self::Farther => farther,
            Self::Nearer => nearer,
            Self::Cheaper => nearer.min(farther),
        }
    }
}

/// A step costs its weight times the code of its payer. No price is above `MOST`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Prices {
    pub(crate) connectivity: Connectivity,
    pub(crate) straight: u32,
    /// With four-way moves, the same as `straight`.
    pub(crate) diagonal: u32,
    pub(crate) payer: Payer,
    /// A higher code counts as `most`. If the two are equal the ground is even, and no codes are read.
    pub(crate) least: Code,
    pub(crate) most: Code,
}

impl Prices {
    pub(crate) const MOST: u64 = 1 << 28;

    /// Every step costs 1.
    pub(crate) fn steps(connectivity: Connectivity) -> Self {
        Self { connectivity, straight: 1, diagonal: 1, payer: Payer::Nearer, least: 1, most: 1 }
    }

    /// `None` if a step may cost too much for a field of `u32`s.
    pub(crate) fn new(
        connectivity: Connectivity,
        Weights { straight, diagonal }: Weights,
        payer: Payer,
        codes: RangeInclusive<Code>,
    ) -> Option<Self> {
        let (least, most) = codes.into_inner();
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

    #[inline]
    pub(crate) fn weights(self) -> Weights {
        Weights { straight: self.straight.into(), diagonal: self.diagonal.into() }
    }

    pub(crate) fn is_even(self) -> bool {
        self.least == self.most
    }

    pub(crate) fn cheapest(self) -> u32 {
        self.straight.min(self.diagonal) * u32::from(self.least)
    }

    pub(crate) fn dearest(self) -> u32 {
        self.straight.max(self.diagonal) * u32::from(self.most)
    }

    /// The highest rank from which a few more steps cannot overflow.
    pub(crate) fn safe_rank(self) -> Rank {
        Ranks::UNREACHED - 1 - 3 * self.dearest()
    }

    /// Passes on each legal step between an open cell and a neighbour, with its price if `cell` is the farther.
    /// Those that straighten a path come first, and it ends at the first for which `visit` gives a value.
    #[inline]
    pub(crate) fn find_step<V>(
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
        let up = cell - stride;
        let left = cell - 1;
        let right = cell + 1;
        let down = cell + stride;
        let prefers_diagonals = self.weights().prefers_diagonals();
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
    pub(crate) fn descend<'a>(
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

/// The ground that a field spreads over.
#[derive(Clone, Copy)]
pub(crate) struct Surface<'a> {
    pub(crate) open: &'a BitRows,
    pub(crate) prices: Prices,
    /// Not read if the prices are even.
    pub(crate) codes: &'a [Code],
}
