//! The cascade for ways over terrain, up to the general kernel.

use alloc::vec::Vec;

use super::probe::Kernel;
use super::steps;
use super::workspace::Workspace;
use crate::bitmap::tiles::Tiles;
use crate::engine::answer::Route;
use crate::engine::ground::{Aim, EntryCosts, LeastCost, Terrain, Trip, Way, Weights};
use crate::engine::kernel::jump_points::{self, JumpRule};
use crate::engine::kernel::{Attempt, GaveUp, Outcome, a_star, corridors};
use crate::engine::tuning::MOST_GUIDING_GOALS;
use crate::engine::tuning::jump_points::CELLS_PER_DEARER;
use crate::grid::{Connectivity, Neighbourhood, Pos};

/// Answers a route query, if no goal can be reached or a fast kernel can hold the costs.
pub(super) fn route(terrain: Terrain<'_>, trip: Trip<'_>, workspace: &mut Workspace<'_>) -> Attempt<Route> {
    debug_assert!(trip.goals.is_sorted());
    if trip.starts.iter().any(|start| trip.goals.binary_search(start).is_ok()) {
        return Err(GaveUp);
    }
    let Some(&goal) = trip.goals.iter().find(|&&goal| may_reach(terrain, trip.starts, goal)) else {
        return Ok(Outcome::Unreachable);
    };
    let costs = terrain.entry_costs().ok_or(GaveUp)?;
    let cost = costs.cost(goal).ok_or(GaveUp)?;
    let connectivity = terrain.expander.connectivity.ok_or(GaveUp)?;
    if trip.starts.is_empty()
        || trip.goals.len() > MOST_GUIDING_GOALS
        || !workspace.affords_tables(trip.shape)
    {
        return Err(GaveUp);
    }
    // A planner's least cost is exact. A promise may be lower than the ground round these ends.
    let least_cost = LeastCost::new(terrain, trip, if terrain.prepared.is_some() { 0 } else { cost });
    let mut cascade = Cascade { terrain, costs, connectivity, trip, least_cost, workspace };
    match cascade.as_if_even(cost).or_else(|GaveUp| cascade.by_a_star())? {
        // Only the general kernel can tell whether the starts reach anything beyond the limit.
        Outcome::Unreachable if trip.limit.is_some() => Ok(Outcome::OverLimit),
        outcome => Ok(outcome),
    }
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

impl Cascade<'_, '_> {
    /// The ground need not be known to be even. A route that is found as if every cell had one `cost` is the
    /// cheapest if its own cells have that cost, and none that could matter has less.
    fn as_if_even(&mut self, cost: u64) -> Attempt<Route> {
        let Self { terrain, costs, trip, .. } = *self;
        let is_even = terrain.prepared.is_some_and(|prepared| prepared.even_cost() == Some(cost));
        let all_have_it = |cells: &[Pos]| is_even || cells.iter().all(|&pos| costs.cost(pos) == Some(cost));
        let looks_even = if let Some(prepared) = terrain.prepared {
            prepared.dearer_count() <= prepared.open_count() / CELLS_PER_DEARER
        } else {
            // A glance round the first goal spares most uneven ground a wasted search.
            let round_goal =
                Neighbourhood::EIGHT.offsets().iter().map(|&offset| trip.goals[0].shifted(offset));
            round_goal
                .filter(|&pos| trip.shape.contains(pos))
                .filter_map(|pos| costs.cost(pos))
                .all(|it| it == cost)
        };
        if !looks_even
            || !terrain.expander.links.is_empty()
            || self.least_cost.least() < cost
            || trip.goals.iter().any(|&goal| costs.cost(goal) != Some(cost))
        {
            return Err(GaveUp);
        }
        match self.on_even_ground(terrain.expander.weights.times(cost), is_even)? {
            Outcome::Found(route)
                if !all_have_it(&route.cells[1..]) || !self.least_cost.holds_for(route.cost) =>
            {
                Err(GaveUp)
            }
            outcome => Ok(outcome),
        }
    }

    fn on_even_ground(&mut self, prices: Weights, is_known_even: bool) -> Attempt<Route> {
        let Self { terrain, costs, connectivity, trip, .. } = *self;
        let paid = trip.paid.iter().copied().max().unwrap_or(0);
        let rule = JumpRule::new(connectivity, prices, trip.shape, paid).ok_or(GaveUp)?;
        // Landmarks know the dearer cells, so they could overestimate ground that is only taken to be even.
        let aim = Aim::new(terrain, trip, self.least_cost.least());
        let are_open = trip.starts.iter().all(|&start| costs.is_open(start));
        let aim = Some(aim).filter(|aim| is_known_even && aim.has_landmarks() && are_open);
        // The kernels that count steps have no costs for starts, and leave no wall.
        if are_open && trip.paid.iter().all(|&own| own == paid) {
            let steps = self.count_steps(prices, paid, aim.as_ref());
            if let Ok(outcome) = steps {
                return Ok(outcome);
            }
        }
        let whole = terrain.prepared.and_then(|prepared| prepared.tiles.as_ref());
        self.workspace.attempt(
            Kernel::JumpPoints,
            |scratch| &mut scratch.jump_points,
            |(memory, own_tiles), budget| {
                let tiles = Tiles::new(whole, own_tiles, costs, trip.shape, budget)?;
                jump_points::route(memory, tiles, rule, trip, aim.as_ref(), budget)
            },
        )
    }

    /// Four-way, the kernels of a `Search`. Eight-way, only the straight line, which needs no tiles.
    fn count_steps(&mut self, prices: Weights, paid: u64, aim: Option<&Aim<'_>>) -> Attempt<Route> {
        let Self { costs, connectivity, trip, .. } = *self;
        let priced = |cells: Vec<Pos>| {
            let steps = cells.len() - 1;
            let diagonals = match connectivity {
                Connectivity::Four => 0,
                Connectivity::Eight(_) => cells[0].manhattan(cells[steps]) - steps,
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
                if aim.is_some_and(|aim| {
                    winds(aim.cost(start) / prices.straight, start.manhattan(goal) as u64)
                }) && !corridors::suits(costs, trip.shape, [start, goal]) =>
            {
                Err(GaveUp)
            }
            (Connectivity::Four, ..) => Ok(steps::on_bits(costs, in_steps, self.workspace)?.map(priced)),
            (Connectivity::Eight(_), [_], [_]) => {
                let route =
                    priced(steps::straight_at_the_goal(costs, in_steps, connectivity, self.workspace)?);
                if route.cost - paid <= left { Ok(Outcome::Found(route)) } else { Ok(Outcome::OverLimit) }
            }
            (Connectivity::Eight(_), ..) => Err(GaveUp),
        }
    }

    fn by_a_star(&mut self) -> Attempt<Route> {
        let Self { terrain, costs, connectivity, trip, .. } = *self;
        let expander = terrain.expander;
        // The kernel leaves no wall, and breaks ties only for straight steps.
        let fits = trip.starts.iter().all(|&start| costs.is_open(start))
            && !(expander.has_ties() && expander.weights.prefers_diagonals());
        let prices = a_star::prices(connectivity, expander.weights).filter(|_| fits).ok_or(GaveUp)?;
        self.least_cost.take_known();
        // It goes round again only if cheaper ground turns up than the estimate allowed for.
        loop {
            let least = self.least_cost.least();
            let attempt = self.workspace.attempt(
                Kernel::AStar,
                |scratch| &mut scratch.a_star,
                |memory, budget| a_star::route(memory, terrain, prices, trip, &mut self.least_cost, budget),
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
