//! Routes that are found as if every open cell had the same cost.

use alloc::vec::Vec;

use super::verdict::Verdict;
use crate::allowance::Refused;
use crate::bitmap::passability::Passability;
use crate::bitmap::tiles::{BitTiles, LazyTiles};
use crate::engine::field::Weights;
use crate::engine::kernel::jump_points::{self, JumpRule};
use crate::engine::kernel::trip::Trip;
use crate::engine::kernel::{Outcome, greedy};
use crate::engine::scratch::{Memory, RouterMemory, Scratch};
use crate::engine::search::four_way_path;
use crate::grid::{Connectivity, Pos};

#[derive(Clone, Copy)]
pub(crate) enum EvenKernel<'a> {
    /// Those of a `Search`, which count steps. If they have none for these ends, it jumps.
    Steps,
    JumpPoints,
    /// On tiles that are there already, and perhaps with a further estimate.
    IndexedJumpPoints {
        tiles: &'a BitTiles,
        bound: Option<&'a dyn Fn(Pos) -> u64>,
    },
}

pub(crate) struct EvenSearch<'a> {
    pub(crate) kernel: EvenKernel<'a>,
    map: &'a dyn Passability,
    trip: Trip<'a>,
    connectivity: Connectivity,
    prices: Weights,
    rule: JumpRule,
}

impl<'a> EvenSearch<'a> {
    /// `None` if no kernel can hold the `prices` of the steps. The goals are open.
    #[inline]
    pub(crate) fn choose(
        map: &'a dyn Passability,
        trip: Trip<'a>,
        connectivity: Connectivity,
        prices: Weights,
    ) -> Option<Self> {
        let paid = trip.starts.iter().map(|&(_, paid)| paid).max()?;
        let rule = JumpRule::new(connectivity, prices, trip.shape, paid)?;
        // A `Search` has no costs for starts, and leaves no wall.
        let is_plain = |&(start, own): &(Pos, u64)| own == paid && map.is_open(start);
        let counts_steps = connectivity == Connectivity::Four && trip.starts.iter().all(is_plain);
        let kernel = if counts_steps { EvenKernel::Steps } else { EvenKernel::JumpPoints };
        Some(Self { kernel, map, trip, connectivity, prices, rule })
    }

    pub(crate) fn run(&self, scratch: Option<&mut Scratch>) -> Result<Verdict, Refused> {
        Ok(match self.search(scratch)? {
            Outcome::Found(cells) => {
                let cost = self.price(&cells);
                debug_assert!(self.trip.limit.is_none_or(|limit| cost <= limit));
                Verdict::found(cells, cost)
            }
            Outcome::NoPath if self.trip.limit.is_none() => Verdict::NoRoute,
            // Only the general kernel can tell whether the starts reach anything beyond the limit.
            Outcome::NoPath | Outcome::TooLong => Verdict::Undecided,
        })
    }

    fn search(&self, mut scratch: Option<&mut Scratch>) -> Result<Outcome, Refused> {
        let Self { map, trip, rule, .. } = *self;
        if let Some(cells) = self.straight_line() {
            return Ok(Outcome::Found(cells));
        }
        if matches!(self.kernel, EvenKernel::Steps) {
            let Some(left) = trip.limit.unwrap_or(u64::MAX).checked_sub(trip.starts[0].1) else {
                return Ok(Outcome::TooLong);
            };
            let limit = trip.limit.and_then(|_| u32::try_from(left / self.prices.straight).ok());
            let starts = trip.starts.iter().map(|&(start, _)| start);
            if let Some(outcome) =
                four_way_path(map, trip.shape, starts, trip.goals, limit, scratch.as_deref_mut())
            {
                return Ok(outcome);
            }
        }
        let mut memory = Memory::of(scratch, |scratch| &mut scratch.router);
        let RouterMemory { jump_points: memory, tiles: own_tiles, .. } = memory.get();
        if let EvenKernel::IndexedJumpPoints { tiles, bound } = self.kernel {
            jump_points::route(memory, tiles, rule, trip, bound)
        } else {
            jump_points::route(memory, LazyTiles::new(own_tiles, map, trip.shape), rule, trip, None)
        }
    }

    /// Worth trying first, since it needs no tiles.
    fn straight_line(&self) -> Option<Vec<Pos>> {
        let (&[(start, _)], &[goal], Connectivity::Eight(corners)) =
            (self.trip.starts, self.trip.goals, self.connectivity)
        else {
            return None;
        };
        let cells = greedy::line(self.map, corners, start, goal, usize::MAX)?;
        self.trip.limit.is_none_or(|limit| self.price(&cells) <= limit).then_some(cells)
    }

    fn price(&self, cells: &[Pos]) -> u64 {
        let from_there = self.trip.starts.iter().filter(|&&(start, _)| start == cells[0]);
        let paid = from_there.map(|&(_, paid)| paid).min().unwrap_or(0);
        let is_diagonal = |step: &&[Pos]| step[0].row != step[1].row && step[0].col != step[1].col;
        let diagonals = match self.connectivity {
            Connectivity::Four => 0,
            Connectivity::Eight(_) => cells.windows(2).filter(is_diagonal).count() as u64,
        };
        let straights = cells.len() as u64 - 1 - diagonals;
        paid + diagonals * self.prices.diagonal + straights * self.prices.straight
    }
}
