//! Routes through a volume, by A* from both ends (Pijls and Post's NBA*).
//!
//! In three dimensions a goal in a pocket makes A* fill all the open space on the way, where a search from the
//! pocket is soon out of it. So the two sides take turns. Once they have met, each also drops the nodes from which,
//! by what the other has searched, no cheaper route can lead on.
//!
//! Invariant: unless `best` is a cheapest route, each side has an open node on one. So a side that is spent, or
//! whose least total is no less than `best`, ends the search.

mod bricks;

pub(crate) use self::bricks::LONGEST_READ;
use self::bricks::{Bricks, Read};
use super::{Attempt, GaveUp, Outcome};
use crate::budget::{Budget, WORK_PER_NODE};
use crate::collections::radix_heap::RadixHeap;
use crate::engine::answer::Route;
use crate::engine::ground::{
    Aim, Code, CostMap, Edge, Expander, Prices, Rank, Ranks, Slope, Solid, Trip, Way,
};
use crate::grid::{Corners, Cube, Pos, Pos3, narrow};

const FORWARD: usize = 0;
const BACKWARD: usize = 1;

const FACES: u32 = Cube::BY_AXES[0].0;
const ALL_ROUND: u32 = FACES | Cube::BY_AXES[1].0 | Cube::BY_AXES[2].0;

/// From this rank or a lower one, no step can overflow.
#[expect(clippy::cast_possible_truncation, reason = "it fits")]
const SAFE_RANK: Rank = Ranks::UNREACHED - 2 - Prices::MOST as Rank;

pub(crate) struct Ground<'a> {
    /// Some of its moves go between floors.
    pub(crate) expander: &'a Expander<'a>,
    pub(crate) read: Read<'a>,
    /// To the goals, and to the starts. They need hold only along the cheapest routes.
    pub(crate) aims: [Aim<'a>; 2],
}

/// It is stale once its cell has a lower rank.
#[derive(Clone, Copy, Default)]
struct OpenCell {
    /// Its floor, row and column.
    pos: [u32; 3],
    rank: Rank,
}

#[derive(Default)]
pub(crate) struct BidirectionalMemory {
    bricks: Bricks,
    open: [RadixHeap<OpenCell>; 2],
}

/// A cheapest route from the starts that are open. It gives up after `most_nodes`, and at a price that is 0 or too
/// large for it.
#[inline]
pub(crate) fn route(
    memory: &mut BidirectionalMemory,
    ground: &Ground<'_>,
    trip: Trip<'_>,
    most_nodes: usize,
    budget: &mut Budget,
) -> Attempt<Route> {
    let solid = ground.expander.solid().ok_or(GaveUp)?;
    let most = solid.dearest_code(Prices::MOST).ok_or(GaveUp)?;
    memory.bricks.begin(solid.floors, budget)?;
    memory.open.iter_mut().for_each(RadixHeap::begin);
    let bound = trip.limit.map_or(u64::MAX, |limit| limit.saturating_add(1));
    let weights = solid.narrow_weights();
    let kinds = solid.kinds_in_order();
    let mut search = Search {
        memory,
        ground,
        solid,
        weights,
        kinds,
        least: most,
        most,
        best: bound,
        meeting: None,
        waiting: [0; 2],
        budget,
    };
    let ends = trip.each_start().map(|start| (FORWARD, start));
    for (side, (pos, paid)) in ends.chain(trip.goals.iter().map(|&goal| (BACKWARD, (goal, 0)))) {
        search.arrive(side, pos, 1, paid)?;
    }
    search.run(most_nodes)?;
    let Some(meeting) = search.meeting else {
        return Ok(if trip.limit.is_some() { Outcome::OverLimit } else { Outcome::Unreachable });
    };
    let Search { memory, best, budget, .. } = search;
    let mut half = |side: usize, ends: &mut dyn Iterator<Item = (Pos, u64)>| {
        let slope = Ranked { bricks: &memory.bricks, expander: ground.expander, solid, side };
        slope.retrace(meeting, slope.value(meeting).ok_or(GaveUp)?, ends, budget)?.ok_or(GaveUp)
    };
    let mut cells = half(FORWARD, &mut trip.each_start())?;
    cells.extend(half(BACKWARD, &mut trip.goals.iter().map(|&goal| (goal, 0)))?.iter().rev().skip(1));
    Ok(Outcome::Found(Route::new(best, cells)))
}

struct Search<'a> {
    memory: &'a mut BidirectionalMemory,
    ground: &'a Ground<'a>,
    solid: Solid,
    /// Those of the moves along one axis, two and three.
    weights: [u32; 3],
    /// The order in which those kinds are opened.
    kinds: [usize; 3],
    /// No open cell that is loaded has a lower code.
    least: Code,
    /// The highest code whose prices fit.
    most: Code,
    /// The cost of the route through the `meeting`, or until there is one, more than any that is wanted.
    best: u64,
    meeting: Option<Pos>,
    /// The entries of each open list.
    waiting: [usize; 2],
    budget: &'a mut Budget,
}

impl Search<'_> {
    #[inline]
    fn run(&mut self, most_nodes: usize) -> Result<(), GaveUp> {
        // No open node of a side has a lower total.
        let mut least_totals = [0_u64; 2];
        let mut nodes = 0;
        loop {
            // Pohl's rule: the side with fewer open nodes is the one that is shut in.
            let side = usize::from(self.waiting[BACKWARD] < self.waiting[FORWARD]);
            let Some((total, cell)) = self.memory.open[side].pop() else { return Ok(()) };
            self.waiting[side] -= 1;
            let pos = Pos3::new(cell.pos[0] as usize, cell.pos[1] as usize, cell.pos[2] as usize);
            let slot = self.memory.bricks.slot(pos);
            if self.memory.bricks.ranks[side][slot] != cell.rank {
                continue;
            }
            if total >= self.best {
                return Ok(());
            }
            least_totals[side] = total;
            if self.meeting.is_some() {
                let onward = least_totals[1 - side].saturating_sub(self.estimate(1 - side, pos));
                if onward.saturating_add(u64::from(cell.rank - 1)) >= self.best {
                    continue;
                }
            }
            nodes += 1;
            if nodes > most_nodes {
                return Err(GaveUp);
            }
            self.budget.spend(WORK_PER_NODE as u64)?;
            if self.solid.moves() == Cube::BY_AXES[0] {
                self.expand::<FACES>(side, pos, slot)?;
            } else {
                self.expand::<ALL_ROUND>(side, pos, slot)?;
            }
            for exit in self.ground.expander.links.exits(self.solid.floors.stack(pos)) {
                self.arrive(side, exit.to, cell.rank, exit.cost)?;
            }
        }
    }

    #[inline(always)]
    #[expect(clippy::inline_always, reason = "it runs for every node")]
    fn estimate(&self, side: usize, pos: Pos3) -> u64 {
        self.ground.aims[side].cost_in_volume(pos, self.solid.floors)
    }

    /// Takes the steps from a cell, all of which land on cells that are `NEAR` it.
    #[inline(never)]
    fn expand<const NEAR: u32>(&mut self, side: usize, pos: Pos3, slot: usize) -> Result<(), GaveUp> {
        let rank = self.memory.bricks.ranks[side][slot];
        // A step backward costs what the cell that it leaves does. Forward, it costs at least the least.
        let own = self.memory.bricks.codes[slot];
        let least = u32::from(if side == FORWARD { self.least } else { own });
        let offers = self.weights.map(|weight| rank + weight * least);
        let mut slots = [0; Cube::CELLS];
        let mut open = 0;
        let mut gains = 0;
        let ranks = self.memory.bricks.ranks[side].as_slice();
        let seen = self.memory.bricks.look_round::<NEAR>(
            pos,
            #[inline(always)]
            |number: usize, slot: usize| {
                slots[number] = slot;
                open |= u32::from(ranks[slot] != Ranks::WALL) << number;
                gains |= u32::from(offers[Cube::kind(number)] < ranks[slot]) << number;
            },
        );
        if seen.is_none() {
            self.load(pos, Cube(NEAR))?;
            return self.expand::<NEAR>(side, pos, slot);
        }
        if NEAR != FACES && open != NEAR && self.solid.corners != Corners::Always {
            gains &= Cube(open).clear_moves(self.solid.corners).0;
        }
        gains &= self.solid.moves().0;
        for kind in self.kinds {
            for number in Cube(gains & Cube::BY_AXES[kind].0).numbers() {
                let Bricks { codes, ranks, .. } = &self.memory.bricks;
                let offer = rank
                    + self.weights[kind]
                        * u32::from(if side == FORWARD { codes[slots[number]] } else { own });
                if offer < ranks[side][slots[number]] {
                    let [up, down, right] = Cube::offset(number);
                    let to = Pos3::new(
                        pos.floor.wrapping_add_signed(up),
                        pos.row.wrapping_add_signed(down),
                        pos.col.wrapping_add_signed(right),
                    );
                    self.lower(side, to, slots[number], offer)?;
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn load(&mut self, pos: Pos3, near: Cube) -> Result<(), GaveUp> {
        let floors = self.solid.floors;
        let codes = self.memory.bricks.load(floors, self.ground.read, pos, near, self.budget)?;
        self.least = codes.iter().copied().fold(self.least, Code::min);
        let is_odd =
            |any: bool, &code: &Code| any | (code != CostMap::WALL) & (code.wrapping_sub(1) >= self.most);
        if codes.iter().fold(false, is_odd) { Err(GaveUp) } else { Ok(()) }
    }

    /// Comes to a cell at any distance, for a `price` above a `rank`.
    #[cold]
    #[inline]
    fn arrive(&mut self, side: usize, pos: Pos, rank: Rank, price: u64) -> Result<(), GaveUp> {
        let pos = self.solid.floors.unstack(pos);
        self.load(pos, Cube::CENTRE)?;
        let slot = self.memory.bricks.slot(pos);
        let offer =
            Rank::try_from(price).map_or(Rank::MAX, |price| price.saturating_add(rank)).min(SAFE_RANK + 1);
        if offer < self.memory.bricks.ranks[side][slot] { self.lower(side, pos, slot, offer) } else { Ok(()) }
    }

    #[inline]
    fn lower(&mut self, side: usize, pos: Pos3, slot: usize, rank: Rank) -> Result<(), GaveUp> {
        if rank > SAFE_RANK {
            return Err(GaveUp);
        }
        let estimate = self.estimate(side, pos);
        let BidirectionalMemory { bricks, open } = &mut *self.memory;
        bricks.ranks[side][slot] = rank;
        let cost = u64::from(rank - 1);
        // Of equal meetings the last is kept, since the moves that straighten a route come last.
        let is_best = |total: u64| total < self.best || total == self.best && self.meeting.is_some();
        let rest = Ranks::value(bricks.ranks[1 - side][slot]);
        if let Some(rest) = rest.filter(|&rest| is_best(cost + u64::from(rest))) {
            self.best = cost + u64::from(rest);
            self.meeting = Some(self.solid.floors.stack(pos));
        }
        let total = cost.saturating_add(estimate);
        if total < self.best {
            let cell = OpenCell { pos: [narrow(pos.floor), narrow(pos.row), narrow(pos.col)], rank };
            self.waiting[side] += 1;
            open[side].push(total, cell, self.budget)?;
        }
        Ok(())
    }
}

/// The ranks of one side. The cells round each on the way back are loaded, since it was expanded.
struct Ranked<'a> {
    bricks: &'a Bricks,
    expander: &'a Expander<'a>,
    solid: Solid,
    side: usize,
}

impl Ranked<'_> {
    /// Between two floors there may be more rows than the border has.
    #[inline]
    fn slot(&self, pos: Pos) -> usize {
        let pos = self.solid.floors.unstack(pos);
        if self.solid.floors.contains(pos) { self.bricks.slot(pos) } else { 0 }
    }
}

impl Slope for Ranked<'_> {
    #[inline]
    fn expander(&self) -> &Expander<'_> {
        self.expander
    }

    #[inline]
    fn value(&self, pos: Pos) -> Option<u64> {
        Ranks::value(self.bricks.ranks[self.side][self.slot(pos)]).map(u64::from)
    }

    #[inline]
    fn edges_back(&self, pos: Pos, take: impl FnMut(Edge)) {
        let cost = |pos| {
            Some(self.bricks.codes[self.slot(pos)]).filter(|&code| code != CostMap::WALL).map(u64::from)
        };
        self.expander.entry_edges(pos, if self.side == FORWARD { Way::Into } else { Way::OutOf }, cost, take);
    }
}
