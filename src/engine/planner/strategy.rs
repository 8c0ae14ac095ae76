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
