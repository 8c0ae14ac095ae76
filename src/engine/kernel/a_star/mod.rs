//! Routes over uneven entry costs, four-way or eight-way, by A* on flat arrays.
//!
//! It is `best_first` with all that terrain does not need taken out: costs are read a block at a time as the
//! search comes near, a wall is a rank that cannot be lowered, and the route is traced down the ranks, with no
//! parents kept.
//!
//! Invariants: the blocks round an expanded cell's own are loaded; other blocks hold leftovers. The estimate is
//! consistent, so a cell is expanded once. Only a link can be free.

pub(crate) mod unguided;

use alloc::vec::Vec;
use core::ops::RangeInclusive;

use self::unguided::Forecast;
use super::{Attempt, GaveUp, Outcome};
use crate::bitmap::padded::PaddedLayout;
use crate::bitmap::tags::Tags;
use crate::budget::{Budget, Refused, WORK_PER_NODE};
use crate::collections::bucket_ring::BucketRing;
use crate::collections::radix_heap::RadixHeap;
use crate::engine::answer::Route;
use crate::engine::ground::{
    Aim, Code, CostMap, Edge, EntryCosts, Expander, LeastCost, Payer, Prices, Rank, Ranks, Slope, Terrain,
    Trip, Way, Weights,
};
use crate::grid::{Connectivity, Pos, Shape, narrow};

const BLOCK_ROWS: usize = 4;
const BLOCK_COLS: usize = 16;

const LOADED: u8 = 1;
/// Loaded, and so are the eight blocks round it.
const SURROUNDED: u8 = 2;

/// It is stale once its cell has a lower rank.
#[derive(Clone, Copy, Default)]
struct OpenCell {
    row: u32,
    col: u32,
    rank: Rank,
}

#[derive(Default)]
pub(crate) struct AStarMemory {
    ranks: Ranks,
    codes: Vec<Code>,
    blocks: Tags,
    block_count: usize,
    open: RadixHeap<OpenCell>,
    /// In its place, where there is no estimate.
    ring: BucketRing<u32>,
}

/// The prices that the kernel works with, or `None` if the weights are 0 or too large.
pub(crate) fn prices(connectivity: Connectivity, weights: Weights) -> Option<Prices> {
    let most =
        Prices::MOST.checked_div(weights.straight.max(weights.diagonal))?.min(u64::from(CostMap::LARGE - 1));
    let prices = Prices::new(connectivity, weights, Payer::Farther, 1..=most.try_into().ok()?)?;
    (prices.cheapest() > 0 && prices.most > 1).then_some(prices)
}

/// A cheapest route over entry costs, from starts that are open.
///
/// It gives up at a cost that is 0 or too large for it, and where cheaper ground turns up than the estimate allowed
/// for, which `least_cost` then knows. With a `forecast`, it also gives up if it is likely to cover much of the grid.
pub(crate) fn route(
    memory: &mut AStarMemory,
    terrain: Terrain<'_>,
    prices: Prices,
    trip: Trip<'_>,
    least_cost: &mut LeastCost<'_>,
    mut forecast: Option<Forecast>,
    budget: &mut Budget,
) -> Attempt<Route> {
    debug_assert!(!trip.goals.is_empty());
    let mut search = AStar::begin(memory, terrain, 1..=prices.most, budget)?;
    search.memory.open.begin();
    let layout = search.memory.ranks.layout;
    // No cell costs more than `most`, and with that no estimate can overflow.
    let aim = Aim::new(terrain, trip, least_cost.least().min(prices.most.into()));
    for (start, paid) in trip.each_start() {
        let cell = layout.index(start);
        let rank = Rank::try_from(paid).ok().filter(|&paid| paid < prices.safe_rank()).ok_or(GaveUp)?;
        search.surround(start);
        if rank + 1 < search.memory.ranks.cells[cell] {
            search.lower(start, cell, rank + 1, aim.cost(start))?;
        }
    }
    let limit = trip.limit.unwrap_or(u64::MAX);
    let safe_rank = prices.safe_rank();
    let links = &*terrain.expander.links;
    while let Some((total, OpenCell { row, col, rank })) = search.memory.open.pop() {
        let pos = Pos::new(row as usize, col as usize);
        let cell = layout.index(pos);
        if search.memory.ranks.cells[cell] != rank {
            continue;
        }
        if !least_cost.holds_on_the_way(u64::from(rank - 1), total.min(limit)) {
            return Err(GaveUp);
        }
        search.surround(pos);
        if rank > safe_rank || search.has_odd_cost {
            return Err(GaveUp);
        }
        if total > limit {
            return Ok(Outcome::OverLimit);
        }
        search.budget.spend(WORK_PER_NODE as u64)?;
        if let Some(verdict) = forecast.as_mut().and_then(|it| it.note(total - u64::from(rank - 1))) {
            forecast = verdict.map(|()| None)?;
        }
        if trip.goals.contains(&pos) {
            let cost = u64::from(rank - 1);
            let slope = Ranked { memory: search.memory, blocks: search.blocks, expander: terrain.expander };
            let cells = slope.retrace(pos, cost, &mut trip.each_start(), search.budget)?.ok_or(GaveUp)?;
            return Ok(Outcome::Found(Route::new(cost, cells)));
        }
        let mut improved = prices.improvable(&search.memory.ranks, cell, |to| search.memory.codes[to]);
        while let Some(step) = improved.next_step() {
            let next = pos.shifted(step.offset);
            let to = layout.index(next);
            let offer = rank + prices.weight(step) * u32::from(search.memory.codes[to]);
            search.lower(next, to, offer, aim.cost(next))?;
        }
        for exit in links.exits(pos) {
            search.surround(exit.to);
            let to = layout.index(exit.to);
            // One too high to hold ends the search, if the search gets that far.
            let offer = Rank::try_from(exit.cost)
                .map_or(Rank::MAX, |cost| cost.saturating_add(rank))
                .min(safe_rank + 1);
            if offer < search.memory.ranks.cells[to] {
                search.lower(exit.to, to, offer, aim.cost(exit.to))?;
            }
        }
    }
    Ok(Outcome::Unreachable)
}

/// The ranks of a search. Those round each cell on the way back are loaded, since it was expanded.
struct Ranked<'a> {
    memory: &'a AStarMemory,
    blocks: Shape,
    expander: &'a Expander<'a>,
}

impl Slope for Ranked<'_> {
    fn expander(&self) -> &Expander<'_> {
        self.expander
    }

    #[inline]
    fn value(&self, pos: Pos) -> Option<u64> {
        self.memory.ranks.get(pos).map(u64::from)
    }

    #[inline]
    fn edges_back(&self, pos: Pos, take: impl FnMut(Edge)) {
        let code = |pos| self.memory.codes[self.memory.ranks.layout.index(pos)];
        // A link may lead to a block of leftovers.
        let is_loaded = |Pos { row, col }| {
            self.expander.links.is_empty()
                || self.memory.blocks.get(self.blocks.index(Pos::new(row / BLOCK_ROWS, col / BLOCK_COLS)))
                    != 0
        };
        let cost =
            |pos| Some(code(pos)).filter(|&code| code != CostMap::WALL && is_loaded(pos)).map(u64::from);
        self.expander.entry_edges(pos, Way::Into, cost, take);
    }
}

struct AStar<'a> {
    memory: &'a mut AStarMemory,
    costs: &'a dyn EntryCosts,
    /// Any other cost is odd.
    usual: RangeInclusive<Code>,
    /// The blocks, as a grid.
    blocks: Shape,
    has_odd_cost: bool,
    budget: &'a mut Budget,
}

impl<'a> AStar<'a> {
    fn begin(
        memory: &'a mut AStarMemory,
        terrain: Terrain<'a>,
        usual: RangeInclusive<Code>,
        budget: &'a mut Budget,
    ) -> Result<Self, GaveUp> {
        let costs = terrain.entry_costs().ok_or(GaveUp)?;
        let shape = terrain.expander.shape;
        let layout = PaddedLayout { shape };
        let blocks = Shape { rows: shape.rows.div_ceil(BLOCK_ROWS), cols: shape.cols.div_ceil(BLOCK_COLS) };
        if memory.ranks.cells.len() < layout.len() || memory.block_count < blocks.len() {
            let len = layout.len().max(memory.ranks.cells.len());
            let block_count = blocks.len().max(memory.block_count);
            *memory = AStarMemory::default();
            memory.codes = budget.zeroed(len)?;
            memory.ranks.cells = budget.zeroed(len)?;
            budget.hold(2 * block_count)?;
            memory.blocks = Tags::new(block_count);
            memory.block_count = block_count;
        }
        memory.ranks.layout = layout;
        memory.blocks.clear(|_| {});
        Ok(Self { memory, costs, usual, blocks, has_odd_cost: false, budget })
    }

    #[inline(always)]
    #[expect(clippy::inline_always, reason = "it runs for every node")]
    fn lower(&mut self, pos: Pos, cell: usize, rank: Rank, estimate: u64) -> Result<(), Refused> {
        debug_assert!(rank < self.memory.ranks.cells[cell]);
        self.memory.ranks.cells[cell] = rank;
        let open = OpenCell { row: narrow(pos.row), col: narrow(pos.col), rank };
        self.memory.open.push(u64::from(rank - 1) + estimate, open, self.budget)
    }

    #[inline]
    fn surround(&mut self, pos: Pos) {
        let block = Pos::new(pos.row / BLOCK_ROWS, pos.col / BLOCK_COLS);
        if self.memory.blocks.get(self.blocks.index(block)) != SURROUNDED {
            self.load_round(block);
        }
    }

    #[inline(never)]
    fn load_round(&mut self, centre: Pos) {
        for row in centre.row.saturating_sub(1)..self.blocks.rows.min(centre.row + 2) {
            for col in centre.col.saturating_sub(1)..self.blocks.cols.min(centre.col + 2) {
                let block = self.blocks.index(Pos { row, col });
                if self.memory.blocks.get(block) == 0 {
                    self.load(Pos::new(row * BLOCK_ROWS, col * BLOCK_COLS));
                    self.memory.blocks.set(block, LOADED);
                    self.budget.work += (BLOCK_ROWS * BLOCK_COLS / 4) as u64;
                }
            }
        }
        self.memory.blocks.set(self.blocks.index(centre), SURROUNDED);
    }

    /// Loads the block that begins at `origin`, with the border beside it.
    fn load(&mut self, origin: Pos) {
        let AStarMemory { ranks: Ranks { layout, cells }, codes, .. } = &mut *self.memory;
        let Shape { rows, cols } = layout.shape;
        let width = BLOCK_COLS.min(cols - origin.col);
        let (least, most) = self.usual.clone().into_inner();
        for row in origin.row..rows.min(origin.row + BLOCK_ROWS) {
            let first = layout.index(Pos::new(row, origin.col));
            let codes = &mut codes[first..first + width];
            self.costs.read_codes(Pos::new(row, origin.col), codes);
            let mut is_odd = false;
            for (rank, &code) in cells[first..first + width].iter_mut().zip(&*codes) {
                *rank = if code == CostMap::WALL { Ranks::WALL } else { Ranks::UNREACHED };
                is_odd |= (code != CostMap::WALL) & (code.wrapping_sub(least) > most - least);
            }
            self.has_odd_cost |= is_odd;
            if origin.col == 0 {
                cells[first - 1] = Ranks::WALL;
            }
            if origin.col + width == cols {
                cells[first + width] = Ranks::WALL;
            }
            let above = (row == 0).then(|| first - layout.stride());
            let below = (row + 1 == rows).then(|| first + layout.stride());
            for border in [above, below].into_iter().flatten() {
                cells[border - 1..=border + width].fill(Ranks::WALL);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::rule::{EntryCost, MovePolicy};
    use crate::grid::{Grid, Neighbourhood};
    use crate::land::{self, Land};
    use crate::maps::Rng;

    #[test]
    fn routes_match_the_oracle() {
        let memory = &mut AStarMemory::default();
        let mut found = 0;
        for seed in 0..700 {
            println!("seed {seed}");
            let rng = &mut Rng(seed);
            let land = Land::any(rng);
            let Some(prices) = land.moves.connectivity().and_then(|it| prices(it, land.weights.into()))
            else {
                continue;
            };
            let policy = EntryCost::new(&land.costs, |_, &cost| cost).neighbourhood(&land.moves);
            let policy = policy.weights(land.weights[0], land.weights[1]);
            let mut starts = land.any_starts(rng);
            starts.retain(|start| land.open[start.0]);
            let truth = land.costs_from(&starts);
            let goals: Vec<Pos> = (0..rng.pick(&[1, 1, 4])).map(|_| land.any_cell(rng)).collect();
            let least = goals.iter().filter_map(|goal| truth[goal]).min();
            // A limit that is just enough must not send the trip to the general kernel.
            let limit = least.filter(|_| rng.chance(50));
            let (cells, paid): &(Vec<_>, Vec<_>) = &starts.iter().copied().unzip();
            let trip = Trip {
                shape: land.open.shape(),
                moves: &land.moves,
                starts: cells,
                paid,
                goals: &goals,
                limit,
            };
            let terrain = policy.__insight(&land.costs.view()).unwrap().0;
            let least_cost = &mut LeastCost::new(terrain, trip, 0);
            match (0..20).find_map(|_| {
                route(memory, terrain, prices, trip, least_cost, None, &mut Budget::endless()).ok()
            }) {
                Some(Outcome::Found(Route { cells, cost, .. })) => {
                    assert_eq!(land::paid_at(&starts, cells[0]) + land.price(&cells), cost);
                    assert!(Some(cost) == least && goals.contains(&cells[cells.len() - 1]));
                    found += 1;
                }
                Some(Outcome::Unreachable) => assert_eq!(least, None),
                _ => {
                    let is_odd = |&cost: &u64| cost == 0 || cost > prices.most.into();
                    let is_large = |&cost: &u64| cost >= u64::from(prices.safe_rank());
                    assert!(
                        land.costs.as_slice().iter().flatten().any(is_odd)
                            || truth.as_slice().iter().flatten().any(is_large)
                    );
                }
            }
        }
        assert!(found > 200);
    }

    #[test]
    fn a_route_past_the_limit_or_the_ranks_is_left_to_the_general_kernel() {
        let costs = Grid::filled(1, 30, 2).unwrap();
        let policy = EntryCost::new(&costs, |_, &cost| Some(cost));
        let prices = prices(Connectivity::Four, [1, 1].into()).unwrap();
        let cost_of = |paid: u64, limit: Option<u64>| {
            let ends = [Pos::new(0, 0), Pos::new(0, 29)];
            let trip = Trip {
                paid: &[paid],
                limit,
                ..Trip::between(costs.shape(), &Neighbourhood::FOUR, &ends[..1], &ends[1..])
            };
            let terrain = policy.__insight(&costs.view()).unwrap().0;
            let least_cost = &mut LeastCost::new(terrain, trip, 0);
            let attempt = route(
                &mut AStarMemory::default(),
                terrain,
                prices,
                trip,
                least_cost,
                None,
                &mut Budget::endless(),
            );
            if let Ok(Outcome::Found(route)) = attempt { Some(route.cost) } else { None }
        };
        // The route's 29 steps cost 58.
        assert_eq!([58, 57].map(|limit| cost_of(0, Some(limit))), [Some(58), None]);
        let dearest = u64::from(prices.safe_rank()) - 1;
        assert_eq!([58, 57].map(|spare| cost_of(dearest - spare, None)), [Some(dearest), None]);
    }
}
