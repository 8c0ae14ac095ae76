//! What a step of a field costs.

use core::ops::RangeInclusive;

use super::cost_map::{Code, CostMap};
use super::expander::Expander;
use super::ranks::{Rank, Ranks};
use super::weights::Weights;
use crate::bitmap::rows::BitRows;
use crate::grid::{Connectivity, Corners};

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

    /// As `new`, if the kernels for whole fields have these moves. Of moves between floors, the prices tell only
    /// the least weight and the greatest.
    pub(crate) fn of(expander: &Expander<'_>, payer: Payer, codes: RangeInclusive<Code>) -> Option<Self> {
        if let Some(connectivity) = expander.connectivity {
            return Self::new(connectivity, expander.weights, payer, codes);
        }
        let weights = &expander.weights_by_axes()[..expander.moves.solid_axes()];
        let weights = Weights { straight: *weights.iter().min()?, diagonal: *weights.iter().max()? };
        Self::new(Connectivity::Eight(Corners::Always), weights, payer, codes)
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
}

/// The ground that a field spreads over.
#[derive(Clone, Copy)]
pub(crate) struct Surface<'a> {
    pub(crate) open: &'a BitRows,
    pub(crate) prices: Prices,
    /// Not read if the prices are even.
    pub(crate) codes: &'a [Code],
    /// The moves, if the prices do not tell them all: some go between floors, or there are links.
    pub(crate) expander: Option<&'a Expander<'a>>,
}

impl<'a> Surface<'a> {
    pub(crate) fn new(
        expander: &'a Expander<'a>,
        open: &'a BitRows,
        prices: Prices,
        codes: &'a [Code],
    ) -> Self {
        let expander = Some(expander).filter(|expander| expander.is_solid() || !expander.links.is_empty());
        Self { open, prices, codes, expander }
    }
}
