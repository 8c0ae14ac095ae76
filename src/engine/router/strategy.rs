//! Which kernel serves a query on terrain. Nothing else in a `Router` chooses, and `best_first` serves every
//! query that is left undecided here.

use alloc::vec;
use alloc::vec::Vec;

use crate::bitmap::passability::Passability;
use crate::bitmap::tiles::LazyTiles;
use crate::collections::allowance::{Allowance, Refused};
use crate::engine::answer::{CostField, Route};
use crate::engine::field::{Payer, Prices, Ranks, Seed, prefers_diagonals};
use crate::engine::fill::{FieldKernel, Filled, Ground};
use crate::engine::kernel::a_star::{self, Ending};
use crate::engine::kernel::best_first::{Bounds, RouterMemory};
use crate::engine::kernel::jump_points::{self, JumpRule, Trip};
use crate::engine::kernel::{Outcome, greedy, hadlock};
use crate::engine::scratch::{Memory, Scratch};
use crate::engine::terrain::{EntryCosts, LeastCost, Terrain};
use crate::grid::{Connectivity, Neighbourhood, Pos, narrow};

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
            _ => Some(Self::JumpPoints(rule)),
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
                if let Some(cells) = jump_points::direct_route(map, rule, trip) {
                    return Ok(Outcome::Found(cells));
                }
                let mut memory = Memory::of(scratch, |scratch| &mut scratch.router);
                let RouterMemory { jump_points, tiles, .. } = memory.get();
                jump_points::route(jump_points, LazyTiles::new(tiles, map, trip.shape), rule, trip, None)
            }
        }
    }
}

/// What an `EvenKernel` found, priced.
pub(in crate::engine) fn verdict(
    outcome: Outcome,
    connectivity: Connectivity,
    [straight, diagonal]: [u64; 2],
    trip: Trip<'_>,
) -> Verdict<Route> {
    match outcome {
        Outcome::Found(cells) => {
            let from_there = trip.starts.iter().filter(|&&(start, _)| start == cells[0]);
            let paid = from_there.map(|&(_, paid)| paid).min().unwrap_or(0);
            let is_diagonal = |step: &&[Pos]| step[0].row != step[1].row && step[0].col != step[1].col;
            // Four-way routes have none, and need not be looked through.
            let diagonals = if connectivity == Connectivity::Four {
                0
            } else {
                cells.windows(2).filter(is_diagonal).count() as u64
            };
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

/// Answers a route query from entry costs, if the goals are walls or a fast kernel can hold the costs.
pub(super) fn shortcut(
    terrain: &dyn Terrain,
    starts: &[(Pos, u64)],
    goals: &[Pos],
    bounds: Bounds,
    mut scratch: Option<&mut Scratch>,
) -> Result<Verdict<Route>, Refused> {
    let Some(costs) = terrain.entry_costs() else { return Ok(Verdict::Undecided) };
    let is_start = |goal: &Pos| starts.iter().any(|(start, _)| start == goal);
    let Some(cost) = goals.iter().find_map(|&goal| costs.cost(goal)) else {
        // A few starts are quick to look through, and with many the general kernel has as much to do.
        let is_hopeless = starts.len().min(goals.len()) <= MOST_GUIDING_GOALS && !goals.iter().any(is_start);
        return Ok(if is_hopeless { Verdict::NoRoute } else { Verdict::Undecided });
    };
    let trip = Trip { shape: terrain.expander().shape, starts, goals, limit: bounds.cost };
    if goals.len() > MOST_GUIDING_GOALS || !bounds.allow_even_kernels(trip.shape, starts.len()) {
        return Ok(Verdict::Undecided);
    }
    let mut least_cost = LeastCost::new(terrain, starts, goals, cost);
    match as_if_even((terrain, costs), cost, trip, &mut least_cost, scratch.as_deref_mut())? {
        Verdict::Undecided => {
            least_cost.take_known();
            over_uneven_costs((terrain, costs), trip, &mut least_cost, |_| 0, scratch)
        }
        verdict => Ok(verdict),
    }
}

/// The ground need not be known to be even. A route that is found as if every cell had one `cost` is the cheapest
/// if its own cells have that cost, and none that could matter has less.
fn as_if_even(
    (terrain, costs): (&dyn Terrain, &dyn EntryCosts),
    cost: u64,
    trip: Trip<'_>,
    least_cost: &mut LeastCost<'_>,
    scratch: Option<&mut Scratch>,
) -> Result<Verdict<Route>, Refused> {
    let expander = terrain.expander();
    let prices = prices_of(cost, expander.weights);
    // A glance round the first goal spares most uneven ground a wasted search.
    let round_goal = Neighbourhood::EIGHT.offsets().iter().map(|&offset| trip.goals[0].shifted(offset));
    let mut round_goal = round_goal.filter(|&pos| trip.shape.contains(pos)).filter_map(|pos| costs.cost(pos));
    let looks_even =
        least_cost.least() >= cost && is_all_at(costs, trip.goals, cost) && round_goal.all(|it| it == cost);
    let Some(connectivity) = expander.connectivity.filter(|_| looks_even) else {
        return Ok(Verdict::Undecided);
    };
    let Some(kernel) = EvenKernel::choose(connectivity, prices, trip, costs) else {
        return Ok(Verdict::Undecided);
    };
    let mut is_cheapest =
        |route: &Route| is_all_at(costs, &route.cells[1..], cost) && least_cost.holds_for(route.cost);
    Ok(match verdict(kernel.run(costs, prices, trip, scratch)?, connectivity, prices, trip) {
        Verdict::Route(route) if !is_cheapest(&route) => Verdict::Undecided,
        verdict => verdict,
    })
}

/// A* on flat arrays, where it can hold the query. `bound` is a further estimate, by padded index.
pub(in crate::engine) fn over_uneven_costs(
    (terrain, costs): (&dyn Terrain, &dyn EntryCosts),
    trip: Trip<'_>,
    least_cost: &mut LeastCost<'_>,
    bound: impl Fn(usize) -> u64 + Copy,
    scratch: Option<&mut Scratch>,
) -> Result<Verdict<Route>, Refused> {
    let expander = terrain.expander();
    let prices =
        expander.connectivity.and_then(|connectivity| a_star::prices(connectivity, expander.weights));
    let Some(prices) = prices else { return Ok(Verdict::Undecided) };
    // It leaves no wall, and breaks ties only for straight steps.
    if !trip.starts.iter().all(|&(start, _)| costs.is_open(start))
        || (expander.has_ties() && prefers_diagonals(expander.weights))
    {
        return Ok(Verdict::Undecided);
    }
    let mut memory = Memory::of(scratch, |scratch| &mut scratch.router);
    loop {
        return Ok(
            match a_star::route(&mut memory.get().a_star, (costs, prices), trip, least_cost, bound)? {
                Ending::Stale => continue,
                Ending::Found { cells, cost } => {
                    Verdict::Route(Route { cost, states: vec![(); cells.len()], cells })
                }
                Ending::NoRoute => Verdict::NoRoute,
                Ending::Undecided => Verdict::Undecided,
            },
        );
    }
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
        let range = match self.costs.cost(self.starts[0].0).and_then(|cost| u8::try_from(cost).ok()) {
            Some(cost)
                if cost < u8::MAX
                    && open.load(
                        expander.shape,
                        &|first, bytes| self.costs.read_if_even(first, cost, bytes),
                        allowance,
                    )? =>
            {
                [cost.into(); 2]
            }
            _ => {
                cost_map.load(
                    expander.shape,
                    &|row, codes| self.costs.read_codes(Pos::new(row, 0), codes),
                    allowance,
                )?;
                cost_map.pack(open, allowance)?;
                [cost_map.least, cost_map.most]
            }
        };
        let prices = Prices::new(self.connectivity, expander.weights, payer, range);
        // The way back down a field needs every step to cost something. A rule that changes its mind about a
        // start is left to the general kernel too.
        let is_sound = self.starts.iter().all(|&(start, _)| open.is_open(start));
        let Some(prices) = prices.filter(|prices| is_sound && prices.cheapest() > 0) else { return Ok(None) };
        let mut ranks = Ranks::unreached(open, allowance)?;
        let ground = Ground { open, prices, codes: &cost_map.codes };
        let seed = |&(pos, paid): &(Pos, u64)| {
            Some(Seed { rank: (paid + 1).try_into().ok()?, cell: narrow(ranks.layout.index(pos)) })
        };
        let Some(seeds) = self.starts.iter().map(seed).collect::<Option<Vec<Seed>>>() else {
            return Ok(None);
        };
        let Some(kernel) = FieldKernel::choose(ground, expander.shape.cols, &seeds, false) else {
            return Ok(None);
        };
        let filled = kernel.fill(fill, (&mut ranks, false), ground, seeds, limit, allowance)?;
        let codes = if prices.is_even() { Vec::new() } else { core::mem::take(&mut cost_map.codes) };
        Ok((filled != Filled::Overflowed)
            .then(|| CostField::priced(ranks, prices, codes, filled == Filled::Whole)))
    }
}
