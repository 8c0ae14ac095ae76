//! Which of the router's kernels serves a planner's route.

use super::builder::Planner;
use crate::allowance::Refused;
use crate::bitmap::passability::Passability;
use crate::engine::answer::Route;
use crate::engine::error::{SearchError, inside};
use crate::engine::field::CostMap;
use crate::engine::kernel::corridors;
use crate::engine::kernel::trip::Trip;
use crate::engine::router::strategy::{EntrySearch, EvenKernel, EvenSearch, Verdict};
use crate::engine::router::{EntryCost, Router};
use crate::engine::scratch::Scratch;
use crate::engine::terrain::{LeastCost, Terrain};
use crate::grid::{Grid, Pos};

/// With more dearer cells than one of this many, a route that ignores them seldom misses them all.
const CELLS_PER_DEARER: usize = 256;

impl Planner {
    /// A cheapest route from `start` to `goal`, or `None` if there is none. If the two are not
    /// [`joined`](Self::joined), that takes constant time.
    ///
    /// As with a [`Router`], the start's own cost is not counted, so a walker may leave a wall.
    ///
    /// # Errors
    /// If either is outside the grid, and those of [`Router::route_to`].
    #[doc(alias("route_to", "find_path"))]
    pub fn route(
        &self,
        start: impl Into<Pos>,
        goal: impl Into<Pos>,
        scratch: &mut Scratch,
    ) -> Result<Option<Route>, SearchError> {
        self.route_between(inside(self.shape, start.into())?, inside(self.shape, goal.into())?, scratch)
    }

    fn route_between(
        &self,
        start: Pos,
        goal: Pos,
        scratch: &mut Scratch,
    ) -> Result<Option<Route>, SearchError> {
        if start != goal && !self.may_reach(start, goal) {
            return Ok(None);
        }
        let layout = self.costs.map.layout;
        let to_goal = self.landmarks.bound_to(layout.index(goal));
        // The landmarks know nothing of walls.
        let is_on_a_wall = !self.costs.open.is_open(start);
        let bound = |pos: Pos| if pos == start && is_on_a_wall { 0 } else { to_goal(layout.index(pos)) };
        let trip = Trip { shape: self.shape, starts: &[(start, 0)], goals: &[goal], limit: self.limits.cost };
        match self.on_even_ground(trip, &|pos| to_goal(layout.index(pos)), scratch)? {
            Verdict::Route(route) => return Ok(Some(route)),
            Verdict::NoRoute => return Ok(None),
            Verdict::Undecided => {}
        }
        let grid = Grid::units(self.shape);
        let policy = EntryCost::new(&grid, |pos, ()| self.costs.get(pos));
        let policy = policy.neighbourhood(&self.moves).weights(self.weights.straight, self.weights.diagonal);
        // A large code is only a weak bound, so the router is then left to find its own.
        let least = self.costs.map.least;
        let policy = if least < CostMap::LARGE { policy.min_cost(least.into()) } else { policy };
        if self.limits.allow_fast_kernels(self.shape, 1) {
            let least_cost = LeastCost::new(&policy, trip.starts, trip.goals, 0);
            let mut search =
                EntrySearch { expander: policy.expander(), costs: &self.costs, trip, least_cost };
            match search.by_a_star(to_goal, Some(scratch))? {
                Verdict::Route(route) => return Ok(Some(route)),
                Verdict::NoRoute => return Ok(None),
                Verdict::Undecided => {}
            }
        }
        let mut router = Router::new(&grid, &policy).start(start).scratch(scratch);
        router.limits = self.limits;
        router.best_first([goal], |node| node.pos() == goal, bound, None)
    }

    fn may_reach(&self, start: Pos, goal: Pos) -> bool {
        let Some(label) = self.labels.get(goal) else { return false };
        match self.labels.get(start) {
            Some(own) => own == label,
            None => self.labels.beside(start).any(|(_, beside)| beside == label),
        }
    }

    /// Searches as if every cell had the least cost, where nearly all do.
    fn on_even_ground(
        &self,
        trip: Trip<'_>,
        bound: &dyn Fn(Pos) -> u64,
        scratch: &mut Scratch,
    ) -> Result<Verdict, Refused> {
        let (&[(start, _)], &[goal]) = (trip.starts, trip.goals) else { return Ok(Verdict::Undecided) };
        let costs = &self.costs;
        let least = costs.map.least;
        let is_even = costs.dearer_count() == 0;
        let fits = least < CostMap::LARGE
            && costs.map.code(goal) == least
            && costs.dearer_count() <= costs.open_count() / CELLS_PER_DEARER
            && self.limits.allow_fast_kernels(self.shape, 1);
        let prices = self.weights.times(least.into());
        let choose = |connectivity| EvenSearch::choose(costs, trip, connectivity, prices);
        let Some(mut search) = self.connectivity.filter(|_| fits).and_then(choose) else {
            return Ok(Verdict::Undecided);
        };
        // Landmarks know the dearer cells, so they could overestimate the ground that is searched here.
        let bound =
            Some(bound).filter(|_| is_even && !self.landmarks.is_empty() && costs.open.is_open(start));
        // Counting steps is faster than jumping, unless the landmarks show that the way winds, and it is no maze.
        let gap = start.manhattan(goal) as u64;
        let winds = |bound: &dyn Fn(Pos) -> u64| {
            bound(start) > (gap + 4 + gap / 32).saturating_mul(prices.straight)
                && !corridors::suits(costs, self.shape, [start, goal])
        };
        if let Some(tiles) = &costs.tiles
            && (matches!(search.kernel, EvenKernel::JumpPoints) || bound.is_some_and(winds))
        {
            search.kernel = EvenKernel::IndexedJumpPoints { tiles, bound };
        }
        let is_dearer = |pos: &Pos| costs.map.code(*pos) != least;
        Ok(search.run(Some(scratch))?.unless(|route| !is_even && route.cells[1..].iter().any(is_dearer)))
    }
}

/// The general kernel would give the same routes, only later. So these look at who answers.
#[cfg(test)]
mod tests {
    use core::cell::Cell;

    use super::*;
    use crate::grid::Neighbourhood;

    const START: Pos = Pos::new(20, 5);

    /// A hall that a wall all but divides.
    fn planner(moves: Neighbourhood) -> Planner {
        let hall = Grid::from_fn(40, 40, |pos| pos.col != 20 || pos.row == 0).unwrap();
        Router::over(&hall, |_, open| open.then_some(2))
            .neighbourhood(moves)
            .weights(10, 14)
            .planner()
            .unwrap()
    }

    /// Whether the search of even ground finds the route, and whether it asks the landmarks beyond the start.
    fn on_even_ground(planner: &Planner, goal: Pos) -> [bool; 2] {
        let layout = planner.costs.map.layout;
        let was_guided = Cell::new(false);
        let bound = |pos: Pos| {
            was_guided.set(was_guided.get() || pos != START);
            planner.landmarks.bound_to(layout.index(goal))(layout.index(pos))
        };
        let trip = Trip { shape: planner.shape, starts: &[(START, 0)], goals: &[goal], limit: None };
        let verdict = planner.on_even_ground(trip, &bound, &mut Scratch::new()).unwrap();
        [matches!(verdict, Verdict::Route(_)), was_guided.get()]
    }

    #[test]
    fn jumps_are_guided_on_even_ground_and_serve_while_few_cells_are_dearer() {
        let mut planner = planner(Neighbourhood::EIGHT);
        let goal = Pos::new(20, 35);
        let mut after_paving = |cols: usize, cost: Option<u64>| {
            (0..cols).for_each(|col| planner.set((39, col), cost).unwrap());
            on_even_ground(&planner, goal)
        };
        assert_eq!(after_paving(0, None), [true, true]);
        assert_eq!(after_paving(3, Some(9)), [true, false]);
        assert_eq!(after_paving(15, Some(9)), [false, false]);
        assert_eq!(after_paving(15, None), [true, true]);
        assert_eq!(after_paving(15, Some(2)), [true, true]);
    }

    #[test]
    fn four_way_routes_jump_only_where_the_way_winds() {
        let planner = planner(Neighbourhood::FOUR);
        assert_eq!(on_even_ground(&planner, Pos::new(20, 35)), [true, true]);
        assert_eq!(on_even_ground(&planner, Pos::new(3, 15)), [true, false]);
    }
}
