//! Routes over uneven entry costs, four-way or eight-way, by A* on flat arrays.
//!
//! It is `best_first` with all that terrain does not need taken out: costs are read a block at a time as the
//! search comes near, a wall is a rank that cannot be lowered, and the route is traced down the ranks, with no
//! parents kept.
//!
//! Invariants: the blocks round an expanded cell's own are loaded; other blocks hold leftovers. The estimate is
//! consistent and no step is free, so a cell is expanded once, and the way down the ranks ends at a start.

use alloc::vec::Vec;

use super::trip::Trip;
use crate::allowance::{Allowance, Refused};
use crate::bitmap::padded::PaddedLayout;
use crate::bitmap::tags::Tags;
use crate::collections::radix_heap::RadixHeap;
use crate::engine::field::{Code, CostMap, Octile, Payer, Prices, Rank, Ranks, Weights};
use crate::engine::terrain::{EntryCosts, LeastCost};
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
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Found {
        cells: Vec<Pos>,
        cost: u64,
    },
    NoRoute,
    /// Cheaper ground turned up than the estimate allowed for. `LeastCost` knows it now.
    Stale,
    /// It met the limit, or a cost that is 0 or too large for it.
    Undecided,
}

/// The prices that the kernel works with, or `None` if the weights are 0 or too large.
pub(crate) fn prices(connectivity: Connectivity, weights: Weights) -> Option<Prices> {
    let most =
        Prices::MOST.checked_div(weights.straight.max(weights.diagonal))?.min(u64::from(CostMap::LARGE - 1));
    let prices = Prices::new(connectivity, weights, Payer::Farther, 1..=most.try_into().ok()?)?;
    (prices.cheapest() > 0 && prices.most > 1).then_some(prices)
}

/// A cheapest route. The starts are open, and `bound` is a further consistent estimate, by padded index.
pub(crate) fn route(
    memory: &mut AStarMemory,
    costs: &dyn EntryCosts,
    prices: Prices,
    trip: Trip<'_>,
    least_cost: &mut LeastCost<'_>,
    bound: impl Fn(usize) -> u64,
) -> Result<Ending, Refused> {
    let mut search = AStar::begin(memory, costs, prices, trip.shape)?;
    let layout = search.memory.ranks.layout;
    // No cell costs more than `most`, and with that no estimate can overflow.
    let least = least_cost.least().min(prices.most.into());
    let octile = Octile::new(prices.connectivity, prices.weights().times(least));
    if trip.goals.is_empty() {
        return Ok(Ending::NoRoute);
    }
    let estimate = |pos: Pos, cell: usize| octile.to_nearest(pos, trip.goals).max(bound(cell));
    for &(start, paid) in trip.starts {
        let cell = layout.index(start);
        let Some(rank) = Rank::try_from(paid).ok().filter(|&paid| paid < prices.safe_rank()) else {
            return Ok(Ending::Undecided);
        };
        search.surround(start);
        if rank + 1 < search.memory.ranks.cells[cell] {
            search.lower(start, cell, rank + 1, estimate(start, cell))?;
        }
    }
    let limit = trip.limit.unwrap_or(u64::MAX);
    let safe_rank = prices.safe_rank();
    while let Some((total, OpenCell { row, col, rank })) = search.memory.open.pop() {
        let pos = Pos::new(row as usize, col as usize);
        let cell = layout.index(pos);
        if search.memory.ranks.cells[cell] != rank {
            continue;
        }
        if !least_cost.holds_on_the_way(u64::from(rank - 1), total.min(limit)) {
            return Ok(Ending::Stale);
        }
        search.surround(pos);
        if total > limit || rank > safe_rank || search.has_odd_cost {
            return Ok(Ending::Undecided);
        }
        if trip.goals.contains(&pos) {
            let AStarMemory { ranks, codes, .. } = &*search.memory;
            let mut cells: Vec<Pos> = prices.descend(ranks, codes, pos).collect();
            cells.reverse();
            return Ok(Ending::Found { cells, cost: u64::from(rank - 1) });
        }
        let mut improved = prices.improvable(&search.memory.ranks, cell, |to| search.memory.codes[to]);
        while let Some(step) = improved.next_step() {
            let next = pos.shifted(step.offset);
            let to = layout.index(next);
            let offer = rank + prices.weight(step) * u32::from(search.memory.codes[to]);
            search.lower(next, to, offer, estimate(next, to))?;
        }
    }
    Ok(Ending::NoRoute)
}

struct AStar<'a> {
    memory: &'a mut AStarMemory,
    costs: &'a dyn EntryCosts,
    most: Code,
    /// The blocks, as a grid.
    blocks: Shape,
    has_odd_cost: bool,
    allowance: Allowance,
}

impl<'a> AStar<'a> {
    fn begin(
        memory: &'a mut AStarMemory,
        costs: &'a dyn EntryCosts,
        prices: Prices,
        shape: Shape,
    ) -> Result<Self, Refused> {
        let mut allowance = Allowance::new(None);
        let layout = PaddedLayout { shape };
        let blocks = Shape { rows: shape.rows.div_ceil(BLOCK_ROWS), cols: shape.cols.div_ceil(BLOCK_COLS) };
        if memory.ranks.cells.len() < layout.len() || memory.block_count < blocks.len() {
            let len = layout.len().max(memory.ranks.cells.len());
            let block_count = blocks.len().max(memory.block_count);
            *memory = AStarMemory::default();
            memory.codes = allowance.zeroed(len)?;
            memory.ranks.cells = allowance.zeroed(len)?;
            memory.blocks = Tags::new(block_count);
            memory.block_count = block_count;
        }
        memory.ranks.layout = layout;
        memory.blocks.clear(|_| {});
        memory.open.begin();
        Ok(Self { memory, costs, most: prices.most, blocks, has_odd_cost: false, allowance })
    }

    #[inline(always)]
    #[expect(clippy::inline_always, reason = "it runs for every node")]
    fn lower(&mut self, pos: Pos, cell: usize, rank: Rank, estimate: u64) -> Result<(), Refused> {
        debug_assert!(rank < self.memory.ranks.cells[cell]);
        self.memory.ranks.cells[cell] = rank;
        let open = OpenCell { row: narrow(pos.row), col: narrow(pos.col), rank };
        self.memory.open.push(u64::from(rank - 1) + estimate, open, &mut self.allowance)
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
        for row in origin.row..rows.min(origin.row + BLOCK_ROWS) {
            let first = layout.index(Pos::new(row, origin.col));
            let codes = &mut codes[first..first + width];
            self.costs.read_codes(Pos::new(row, origin.col), codes);
            let mut is_odd = false;
            for (rank, &code) in cells[first..first + width].iter_mut().zip(&*codes) {
                *rank = if code == CostMap::WALL { Ranks::WALL } else { Ranks::UNREACHED };
                is_odd |= (code != CostMap::WALL) & (code.wrapping_sub(1) >= self.most);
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
    use crate::engine::router::EntryCost;
    use crate::grid::Grid;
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
            let trip = Trip { shape: land.open.shape(), starts: &starts, goals: &goals, limit };
            let least_cost = &mut LeastCost::new(&policy, &starts, &goals, 0);
            let endings =
                core::iter::repeat_with(|| route(memory, &policy, prices, trip, least_cost, |_| 0).unwrap());
            match endings.take(20).find(|ending| *ending != Ending::Stale).unwrap() {
                Ending::Found { cells, cost } => {
                    assert_eq!(land::paid_at(&starts, cells[0]) + land.price(&cells), cost);
                    assert!(Some(cost) == least && goals.contains(&cells[cells.len() - 1]));
                    found += 1;
                }
                Ending::NoRoute => assert_eq!(least, None),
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
            let starts = &[(Pos::new(0, 0), paid)];
            let goals = &[Pos::new(0, 29)];
            let trip = Trip { shape: costs.shape(), starts, goals, limit };
            let least_cost = &mut LeastCost::new(&policy, starts, goals, 0);
            match route(&mut AStarMemory::default(), &policy, prices, trip, least_cost, |_| 0).unwrap() {
                Ending::Found { cost, .. } => Some(cost),
                Ending::Undecided => None,
                ending => panic!("{ending:?}"),
            }
        };
        // The route's 29 steps cost 58.
        assert_eq!([58, 57].map(|limit| cost_of(0, Some(limit))), [Some(58), None]);
        let dearest = u64::from(prices.safe_rank()) - 1;
        assert_eq!([58, 57].map(|spare| cost_of(dearest - spare, None)), [Some(dearest), None]);
    }
}
