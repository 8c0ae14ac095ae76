//! The cascade for ways over terrain, up to the general kernel.

use alloc::vec::Vec;
use core::ops::Range;

use super::probe::Kernel;
use super::steps;
use super::workspace::Workspace;
use crate::bitmap::tiles::{Tiles, strip_by_rows};
use crate::engine::answer::Route;
use crate::engine::ground::{
    Aim, CostMap, EntryCosts, LeastCost, Prepared, Stops, Terrain, Trip, Way, Weights,
};
use crate::engine::kernel::a_star::unguided::Forecast;
use crate::engine::kernel::a_star::{self, unguided};
use crate::engine::kernel::jump_points::{self, JumpRule, UnevenGround};
use crate::engine::kernel::{Attempt, GaveUp, Outcome, corridors};
use crate::engine::tuning::MOST_GUIDING_GOALS;
use crate::engine::tuning::jump_points::CELLS_PER_STOP;
use crate::grid::{Connectivity, Corners, Neighbourhood, Pos};

/// Answers a route query, if no goal can be reached or a fast kernel can hold the costs.
pub(super) fn route(terrain: Terrain<'_>, trip: Trip<'_>, workspace: &mut Workspace<'_>) -> Attempt<Route> {
    let Some(cost) = cost_of_goal(terrain, trip, workspace)? else { return Ok(Outcome::Unreachable) };
    let (costs, connectivity) = terrain.entry_costs().zip(terrain.expander.connectivity).ok_or(GaveUp)?;
    // A planner's least cost is exact. A promise may be lower than the ground round these ends.
    let least_cost = LeastCost::new(terrain, trip, if terrain.prepared.is_some() { 0 } else { cost });
    let mut cascade = Cascade { terrain, costs, connectivity, trip, least_cost, workspace };
    let by_bits = match terrain.prepared {
        Some(prepared) => cascade.on_prepared(prepared),
        None => cascade.as_if_even(cost),
    };
    match by_bits.or_else(|GaveUp| cascade.by_cells())? {
        // Only the general kernel can tell whether the starts reach anything beyond the limit.
        Outcome::Unreachable if trip.limit.is_some() => Ok(Outcome::OverLimit),
        outcome => Ok(outcome),
    }
}

/// What it costs to enter a goal that may be in reach, or `None` if none is. It gives up where no fast kernel would pay.
pub(super) fn cost_of_goal(
    terrain: Terrain<'_>,
    trip: Trip<'_>,
    workspace: &Workspace<'_>,
) -> Result<Option<u64>, GaveUp> {
    debug_assert!(trip.goals.is_sorted());
    if trip.starts.iter().any(|start| trip.goals.binary_search(start).is_ok()) {
        return Err(GaveUp);
    }
    let Some(&goal) = trip.goals.iter().find(|&&goal| may_reach(terrain, trip.starts, goal)) else {
        return Ok(None);
    };
    if trip.starts.is_empty()
        || trip.goals.len() > MOST_GUIDING_GOALS
        || !workspace.affords_tables(trip.shape)
    {
        return Err(GaveUp);
    }
    terrain.entry_costs().and_then(|costs| costs.cost(goal)).map(Some).ok_or(GaveUp)
}

/// `false` only if no way leads from a start to the goal, which is not one.
fn may_reach(terrain: Terrain<'_>, starts: &[Pos], goal: Pos) -> bool {
    if let Some(prepared) = terrain.prepared {
        return prepared.labels.may_lead(starts, goal);
    }
    if let Some(costs) = terrain.entry_costs() {
        return costs.is_open(goal);
    }
    let mut has_a_way_in = false;
    terrain.edges(goal, Way::Into, &mut |_| has_a_way_in = true);
    has_a_way_in
}

struct Cascade<'a, 'w> {
    terrain: Terrain<'a>,
    costs: &'a dyn EntryCosts,
    connectivity: Connectivity,
    trip: Trip<'a>,
    least_cost: LeastCost<'a>,
    workspace: &'a mut Workspace<'w>,
}

impl<'a> Cascade<'a, '_> {
    fn on_prepared(&mut self, prepared: &Prepared) -> Attempt<Route> {
        let Prepared { stops, map, .. } = prepared;
        if let Some(cost) = prepared.even_cost().filter(|_| stops.count() == 0) {
            return self.on_even_ground(cost);
        }
        if map.most >= CostMap::LARGE || stops.count() > prepared.open_count() / CELLS_PER_STOP {
            return Err(GaveUp);
        }
        let uneven = UnevenGround {
            stops,
            expander: self.terrain.expander,
            cost: &|pos| prepared.get(pos),
            are_goals: false,
        };
        self.by_jumps(self.trip, Some(uneven), self.rule(map.most.into())?)
    }

    /// The ground need not be known to be even. A route that is found as if every cell had one `cost` is the
    /// cheapest if its own cells have that cost, and none that could matter has less.
    fn as_if_even(&mut self, cost: u64) -> Attempt<Route> {
        let Self { terrain: Terrain { expander, .. }, costs, trip, .. } = *self;
        let all_have_it = |cells: &[Pos]| cells.iter().all(|&pos| costs.cost(pos) == Some(cost));
        // A glance round the first goal spares most uneven ground a wasted search.
        let round_goal = Neighbourhood::EIGHT.offsets().iter().map(|&offset| trip.goals[0].shifted(offset));
        let mut round_goal =
            round_goal.filter(|&pos| trip.shape.contains(pos)).filter_map(|pos| costs.cost(pos));
        if round_goal.any(|own| own != cost) || self.least_cost.least() < cost || !all_have_it(trip.goals) {
            return Err(GaveUp);
        }
        let outcome = if expander.links.is_empty() {
            self.on_even_ground(cost)?
        } else {
            self.among_stops(trip, &mut expander.links.iter().map(|(end, _)| end), false, cost)?
        };
        match outcome {
            Outcome::Found(route)
                if !all_have_it(&route.cells[1..]) || !self.least_cost.holds_for(route.cost) =>
            {
                Err(GaveUp)
            }
            outcome => Ok(outcome),
        }
    }

    fn most_paid(&self) -> u64 {
        self.trip.paid.iter().copied().max().unwrap_or(0)
    }

    /// For the cheapest ground, where none costs more than `most`.
    fn rule(&self, most: u64) -> Result<JumpRule, GaveUp> {
        let weights = self.terrain.expander.weights;
        let rule = JumpRule::new(self.connectivity, weights.times(most), self.trip.shape, self.most_paid());
        Ok(rule.ok_or(GaveUp)?.at(weights.times(self.least_cost.least().min(most))))
    }

    fn starts_are_open(&self) -> bool {
        self.trip.starts.iter().all(|&start| self.costs.is_open(start))
    }

    /// An estimate, if there is more to it than the octile distance. Landmarks know nothing of a wall.
    fn aim(&self) -> Option<Aim<'a>> {
        let prepared =
            self.terrain.prepared.filter(|prepared| prepared.landmarks.count > 0 && self.starts_are_open());
        (prepared.is_some() || !self.terrain.expander.links.is_empty())
            .then(|| Aim::new(Terrain { prepared, ..self.terrain }, self.trip, self.least_cost.least()))
    }

    fn on_even_ground(&mut self, cost: u64) -> Attempt<Route> {
        let rule = self.rule(cost)?;
        let paid = self.most_paid();
        let trip = self.trip;
        // Only jumping forwards has costs for starts, and leaves a wall.
        if !self.starts_are_open() || trip.paid.iter().any(|&own| own != paid) {
            return self.by_jumps(trip, None, rule);
        }
        let steps = self.count_steps(self.terrain.expander.weights.times(cost), paid);
        let attempt = steps.or_else(|GaveUp| self.by_jumps(trip, None, rule));
        if attempt.is_ok() || trip.starts.len() <= trip.goals.len() {
            return attempt;
        }
        // The rays of many starts run over each other, where those from the other end meet the nearest start first.
        let paid = &[paid; MOST_GUIDING_GOALS][..trip.goals.len()];
        let backwards = Trip { starts: trip.goals, paid, goals: &trip.starts[..1], ..trip };
        trip.goals.iter().all(|&goal| self.costs.is_open(goal)).then_some(()).ok_or(GaveUp)?;
        Ok(self.among_stops(backwards, &mut trip.starts.iter().copied(), true, cost)?.map(|mut route| {
            route.cells.reverse();
            route
        }))
    }

    /// Jumps as if every cell had one `cost`, between stops that are the ends of links, or else `are_goals`.
    fn among_stops(
        &mut self,
        trip: Trip<'_>,
        cells: &mut dyn Iterator<Item = Pos>,
        are_goals: bool,
        cost: u64,
    ) -> Attempt<Route> {
        let Self { terrain: Terrain { expander, .. }, costs, .. } = *self;
        let rule = self.rule(cost)?;
        let mut stops = Stops::none(trip.shape, &mut self.workspace.budget)?;
        cells.for_each(|cell| stops.set(cell, true));
        let uneven = UnevenGround {
            stops: &stops,
            expander,
            cost: &|pos| costs.is_open(pos).then_some(cost),
            are_goals,
        };
        let attempt = self.by_jumps(trip, Some(uneven), rule);
        self.workspace.budget.bytes -= stops.bytes();
        attempt
    }

    fn by_jumps(
        &mut self,
        trip: Trip<'_>,
        uneven: Option<UnevenGround<'_>>,
        rule: JumpRule,
    ) -> Attempt<Route> {
        let Self { terrain, costs, .. } = *self;
        let aim = self.aim().filter(|_| !uneven.is_some_and(|uneven| uneven.are_goals));
        let read = &|rows: Range<usize>, col, bytes: &mut [u8]| {
            if !costs.read_strip(rows.clone(), col, bytes) {
                strip_by_rows(costs, rows, col, bytes);
            }
        };
        let whole = terrain.prepared.and_then(|prepared| prepared.tiles.as_ref());
        self.workspace.attempt(
            Kernel::JumpPoints,
            |scratch| &mut scratch.jump_points,
            |(memory, own_tiles), budget| {
                let tiles = Tiles::new(whole, own_tiles, read, trip.shape, budget)?;
                jump_points::route(memory, tiles, uneven, rule, trip, aim.as_ref(), budget)
            },
        )
    }

    /// Four-way, the kernels of a `Search`. Eight-way, only the straight line, and a maze with no room for a diagonal.
    fn count_steps(&mut self, prices: Weights, paid: u64) -> Attempt<Route> {
        let Self { costs, connectivity, trip, .. } = *self;
        let route_of = |cells: Vec<Pos>| {
            let steps = cells.len() - 1;
            let is_diagonal = |pair: &&[Pos]| pair[0].row != pair[1].row && pair[0].col != pair[1].col;
            let diagonals = if connectivity == Connectivity::Four {
                0
            } else {
                cells.windows(2).filter(is_diagonal).count()
            };
            Route::new(
                paid + diagonals as u64 * prices.diagonal + (steps - diagonals) as u64 * prices.straight,
                cells,
            )
        };
        let Some(left) = trip.limit.unwrap_or(u64::MAX).checked_sub(paid) else {
            return Ok(Outcome::OverLimit);
        };
        let in_steps = Trip { paid: &[], limit: trip.limit.map(|_| left / prices.straight), ..trip };
        match (connectivity, trip.starts, trip.goals) {
            // Jumping is faster where the landmarks show that the way winds, and it is no maze.
            (Connectivity::Four, &[start], &[goal])
                if self.aim().is_some_and(|aim| {
                    winds(aim.cost(start) / prices.straight, start.manhattan(goal) as u64)
                }) && !corridors::suits(costs, trip.shape, [start, goal]) =>
            {
                Err(GaveUp)
            }
            (Connectivity::Four, ..) => Ok(steps::four_way(costs, in_steps, self.workspace)?.map(route_of)),
            (Connectivity::Eight(corners), [_], [_]) => {
                match steps::straight_at_the_goal(costs, in_steps, connectivity, self.workspace).map(route_of)
                {
                    Ok(route) if route.cost - paid <= left => Ok(Outcome::Found(route)),
                    Ok(_) => Ok(Outcome::OverLimit),
                    Err(GaveUp) if corners == Corners::BothSidesFree && self.terrain.prepared.is_none() => {
                        Ok(steps::by_corridors(costs, in_steps, self.workspace)?.map(route_of))
                    }
                    Err(GaveUp) => Err(GaveUp),
                }
            }
            (Connectivity::Eight(_), ..) => Err(GaveUp),
        }
    }

    /// Where a weak estimate lets A* cover most of the grid, it is faster to go without. A* also gives up at a cell that is free.
    fn by_cells(&mut self) -> Attempt<Route> {
        let Self { terrain, costs, connectivity, trip, .. } = *self;
        let paid = self.most_paid();
        let fits = connectivity == Connectivity::Four
            && terrain.expander.links.is_empty()
            && trip.paid.iter().all(|&own| own == paid)
            && self.starts_are_open();
        if !fits {
            return self.by_a_star(false);
        }
        self.least_cost.take_known();
        let is_weak = terrain.prepared.is_none_or(|prepared| prepared.landmarks.count == 0)
            && unguided::suits(costs, [trip.starts[0], trip.goals[0]], self.least_cost.least());
        if let Ok(outcome) = self.by_a_star(is_weak) {
            return Ok(outcome);
        }
        let attempt = self.workspace.attempt(
            Kernel::Unguided,
            |scratch| &mut scratch.a_star,
            |memory, budget| unguided::route(memory, terrain, trip, paid, budget),
        );
        attempt.or_else(|GaveUp| if is_weak { self.by_a_star(false) } else { Err(GaveUp) })
    }

    fn by_a_star(&mut self, may_yield: bool) -> Attempt<Route> {
        let Self { terrain, connectivity, trip, .. } = *self;
        let expander = terrain.expander;
        // The kernel leaves no wall, and breaks ties only for straight steps.
        let fits = self.starts_are_open() && !(expander.has_ties() && expander.weights.prefers_diagonals());
        let prices = a_star::prices(connectivity, expander.weights).filter(|_| fits).ok_or(GaveUp)?;
        self.least_cost.take_known();
        // It goes round again only if cheaper ground turns up than the estimate allowed for.
        loop {
            let least = self.least_cost.least();
            let attempt = self.workspace.attempt(
                Kernel::AStar,
                |scratch| &mut scratch.a_star,
                |memory, budget| {
                    a_star::route(
                        memory,
                        terrain,
                        prices,
                        trip,
                        &mut self.least_cost,
                        may_yield.then(|| Forecast::new(trip.shape)),
                        budget,
                    )
                },
            );
            if attempt.is_ok() || self.least_cost.least() == least {
                return attempt;
            }
        }
    }
}

/// Whether a way of at least so many `steps` is no longer all but straight.
fn winds(steps: u64, straight: u64) -> bool {
    steps > straight + 4 + straight / 32
}
