//! Which kernel serves a query on terrain. Nothing else in a `Router` chooses, and `best_first` serves every
//! query that is left undecided here.

use alloc::vec;
use alloc::vec::Vec;

use crate::bitmap::passability::Passability;
use crate::bitmap::tiles::LazyTiles;
use crate::collections::allowance::{Allowance, Refused};
use crate::engine::answer::{CostField, Route};
use crate::engine::field::{Payer, Prices, Seed};
use crate::engine::fill::{FieldKernel, Filled, Ground};
use crate::engine::kernel::best_first::{Bounds, RouterMemory};
use crate::engine::kernel::jump_points::{self, JumpRule, Trip};
use crate::engine::kernel::{Outcome, greedy, hadlock};
use crate::engine::scratch::{Memory, Scratch};
use crate::engine::terrain::{EntryCosts, LeastCost, Terrain};
use crate::grid::{Connectivity, Pos, narrow};

/// With more, an estimate costs more than it saves.
pub(super) const MOST_GUIDING_GOALS: usize = 16;

pub(in crate::engine) enum Verdict<R> {
    Route(R),
    NoRoute,
    Undecided,
}

impl<R> Verdict<R> {
    pub(super) fn map<S>(self, convert: impl FnOnce(R) -> S) -> Verdict<S> {
        match self {
            Self::Route(route) => Verdict::Route(convert(route)),
            Self::NoRoute => Verdict::NoRoute,
            Self::Undecided => Verdict::Undecided,
        }
    }
}

/// A kernel that finds a route as if every open cell had the same cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::engine) enum EvenKernel {
    Blocks { start: Pos, goal: Pos },
    JumpPoints(JumpRule),
}

impl EvenKernel {
    /// `prices` are those of a straight and of a diagonal step. The goals are open.
    pub(in crate::engine) fn choose(
        connectivity: Connectivity,
        prices: [u64; 2],
        trip: Trip<'_>,
        map: &dyn Passability,
    ) -> Option<Self> {
        let paid = trip.starts.iter().map(|&(_, paid)| paid).max()?;
        let rule = JumpRule::new(connectivity, prices, trip.shape, paid)?;
        match (connectivity, trip.starts, trip.goals) {
            (Connectivity::Four, &[(start, _)], &[goal]) if start != goal && map.is_open(start) => {
                Some(Self::Blocks { start, goal })
            }
            _ => (trip.goals.len() <= MOST_GUIDING_GOALS).then_some(Self::JumpPoints(rule)),
        }
    }

    pub(in crate::engine) fn run(
        self,
        map: &dyn Passability,
        prices: [u64; 2],
        trip: Trip<'_>,
        scratch: Option<&mut Scratch>,
    ) -> Result<Outcome, Refused> {
        match self {
            Self::Blocks { start, goal } => {
                let steps = trip.limit.map(|limit| limit.saturating_sub(trip.starts[0].1) / prices[0]);
                let limit = steps.map_or(u32::MAX, |steps| steps.try_into().unwrap_or(u32::MAX)) as usize;
                if let Some(cells) = greedy::path(map, start, goal, limit) {
                    return Ok(Outcome::Found(cells));
                }
                let mut memory = Memory::of(scratch, |scratch| &mut scratch.hadlock);
                Ok(hadlock::path(memory.get(), map, trip.shape, start, goal, limit))
            }
            Self::JumpPoints(rule) => {
                let mut memory = Memory::of(scratch, |scratch| &mut scratch.router);
                let RouterMemory { jump_points, tiles, .. } = memory.get();
                jump_points::route(jump_points, LazyTiles::new(tiles, map, trip.shape), rule, trip, |_| 0)
            }
        }
    }
}

/// What an `EvenKernel` found, priced.
pub(in crate::engine) fn verdict(
    outcome: Outcome,
    [straight, diagonal]: [u64; 2],
    trip: Trip<'_>,
) -> Verdict<Route> {
    match outcome {
        Outcome::Found(cells) => {
            let from_there = trip.starts.iter().filter(|&&(start, _)| start == cells[0]);
            let paid = from_there.map(|&(_, paid)| paid).min().unwrap_or(0);
            let is_diagonal = |step: &&[Pos]| step[0].row != step[1].row && step[0].col != step[1].col;
            let diagonals = cells.windows(2).filter(is_diagonal).count() as u64;
            let cost = paid + diagonals * diagonal + (cells.len() as u64 - 1 - diagonals) * straight;
            debug_assert!(trip.limit.is_none_or(|limit| cost <= limit));
            Verdict::Route(Route { cost, states: vec![(); cells.len()], cells })
        }
        Outcome::NoPath if trip.limit.is_none() => Verdict::NoRoute,
        // Only the general kernel can tell whether the starts reach anything beyond the limit.
        Outcome::NoPath | Outcome::TooLong => Verdict::Undecided,
    }
}

/// The prices of a straight and of a diagonal step into a cell of this cost.
pub(in crate::engine) fn prices_of(cost: u64, [straight, diagonal]: [u64; 2]) -> [u64; 2] {
    // A price that does not fit is far too high for any `EvenKernel`.
    [straight, diagonal].map(|weight| weight.saturating_mul(cost))
}

/// Answers a route query from entry costs, if the goals are walls or the ground turns out to be even.
///
/// It need not know that beforehand. A route that is found as if every cell had one cost is the cheapest if its
/// own cells have that cost, and none that could matter has less.
pub(super) fn shortcut(
    terrain: &dyn Terrain,
    starts: &[(Pos, u64)],
    goals: &[Pos],
    bounds: Bounds,
    scratch: Option<&mut Scratch>,
) -> Result<Verdict<Route>, Refused> {
    let Some(costs) = terrain.entry_costs() else { return Ok(Verdict::Undecided) };
    let is_start = |goal: &Pos| starts.iter().any(|(start, _)| start == goal);
    let Some(cost) = goals.iter().find_map(|&goal| costs.cost(goal)) else {
        // A few starts are quick to look through, and with many the general kernel has as much to do.
        let is_hopeless = starts.len().min(goals.len()) <= MOST_GUIDING_GOALS && !goals.iter().any(is_start);
        return Ok(if is_hopeless { Verdict::NoRoute } else { Verdict::Undecided });
    };
    let expander = terrain.expander();
    let prices = prices_of(cost, expander.weights);
    let trip = Trip { shape: expander.shape, starts, goals, limit: bounds.cost };
    let kernel = (expander.connectivity)
        .filter(|_| bounds.allow_even_kernels(trip.shape, starts.len()))
        .filter(|_| goals.iter().all(|&goal| costs.cost(goal) == Some(cost)))
        .and_then(|connectivity| EvenKernel::choose(connectivity, prices, trip, costs));
    let Some(kernel) = kernel else { return Ok(Verdict::Undecided) };
    let mut least_cost = LeastCost::new(terrain, starts, goals, cost);
    if least_cost.least() < cost {
        return Ok(Verdict::Undecided);
    }
    let mut is_cheapest =
        |route: &Route| is_all_at(costs, &route.cells[1..], cost) && least_cost.holds_for(route.cost);
    Ok(match verdict(kernel.run(costs, prices, trip, scratch)?, prices, trip) {
        Verdict::Route(route) if !is_cheapest(&route) => Verdict::Undecided,
        verdict => verdict,
    })
}

fn is_all_at(costs: &dyn EntryCosts, cells: &[Pos], cost: u64) -> bool {
    cells.iter().all(|&pos| costs.cost(pos) == Some(cost))
}

/// A field that the kernels for whole grids may be able to hold.
pub(super) struct WholeField<'a> {
    costs: &'a dyn EntryCosts,
    terrain: &'a dyn Terrain,
    connectivity: Connectivity,
    starts: &'a [(Pos, u64)],
}

impl<'a> WholeField<'a> {
    pub(super) fn choose(terrain: &'a dyn Terrain, starts: &'a [(Pos, u64)], bounds: Bounds) -> Option<Self> {
        let costs = terrain.entry_costs()?;
        let expander = terrain.expander();
        // To the kernels a start on a wall would be an open side for a diagonal.
        let fits = |&(pos, paid): &(Pos, u64)| paid < u64::from(u32::MAX / 2) && costs.is_open(pos);
        (!starts.is_empty()
            && bounds.allow_even_kernels(expander.shape, starts.len())
            && starts.iter().all(fits))
        .then_some(Self { costs, terrain, connectivity: expander.connectivity?, starts })
    }

    /// `None` if the costs turn out to be 0, too large or too far apart.
    pub(super) fn fill(
        self,
        payer: Payer,
        limit: Option<u64>,
        memory: &mut RouterMemory,
    ) -> Result<Option<CostField>, Refused> {
        let RouterMemory { cost_map, open, fill, .. } = memory;
        let allowance = &mut Allowance::new(None);
        let expander = self.terrain.expander();
        cost_map.load(
            expander.shape,
            &|row, codes| self.costs.read_codes(Pos::new(row, 0), codes),
            allowance,
        )?;
        let prices = Prices::new(self.connectivity, expander.weights, payer, [cost_map.least, cost_map.most]);
        // The way back down a field needs every step to cost something.
        let Some(prices) = prices.filter(|prices| prices.cheapest() > 0) else { return Ok(None) };
        let mut ranks = cost_map.ranks(open, allowance)?;
        let ground = Ground { open, prices, codes: &cost_map.codes };
        let Some(kernel) = FieldKernel::choose(ground, expander.shape.cols, self.starts.len()) else {
            return Ok(None);
        };
        let seed = |&(pos, paid): &(Pos, u64)| {
            Some(Seed { rank: (paid + 1).try_into().ok()?, cell: narrow(ranks.layout.index(pos)) })
        };
        let Some(seeds) = self.starts.iter().map(seed).collect() else { return Ok(None) };
        let filled = kernel.fill(fill, (&mut ranks, false), ground, seeds, limit, allowance)?;
        let codes = if prices.is_even() { Vec::new() } else { core::mem::take(&mut cost_map.codes) };
        Ok((filled != Filled::Overflowed)
            .then(|| CostField::priced(ranks, prices, codes, filled == Filled::Whole)))
    }
}
