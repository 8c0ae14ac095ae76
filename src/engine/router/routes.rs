//! The queries that return one route.

use alloc::vec::Vec;
use core::hash::Hash;

use super::builder::Router;
use super::strategy::{self, MOST_GUIDING_GOALS, Verdict};
use crate::engine::answer::Route;
use crate::engine::error::{SearchError, inside};
use crate::engine::kernel::best_first::BestFirst;
use crate::engine::move_policy::{MovePolicy, Node};
use crate::engine::scratch::Memory;
use crate::engine::terrain::{Heuristic, LeastCost, TerrainRef, straighten};
use crate::grid::Pos;

type Answer<S> = Result<Option<Route<S>>, SearchError>;

/// How far a cell is from the goal of `route_towards`.
type Gap<'a> = Option<&'a dyn Fn(Pos) -> usize>;

/// The closed node that is closest to a goal. The fields are in the order of their importance.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Closest {
    gap: usize,
    cost: u64,
    node: usize,
}

/// The estimate of one run of the general kernel.
struct Estimator<'a, P, G, B> {
    policy: &'a P,
    goals: &'a G,
    /// For terrain, it stands in for the policy's own, which would scan the whole grid for the `least` cost.
    heuristic: Option<Heuristic>,
    least: u64,
    bound: &'a B,
}

impl<P, G: AsRef<[Pos]>, B: Fn(Pos) -> u64> Estimator<'_, P, G, B> {
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "with one goal and no estimate, nothing is left of it")]
    fn estimate<T>(&self, pos: Pos, state: &P::State) -> u64
    where
        P: MovePolicy<T>,
    {
        let goals = self.goals.as_ref();
        if !(1..=MOST_GUIDING_GOALS).contains(&goals.len()) {
            return 0;
        }
        let mut nearest = u64::MAX;
        for &goal in goals {
            nearest = nearest.min(match &self.heuristic {
                Some(heuristic) => heuristic.cost(pos, goal, self.least),
                None => self.policy.estimate(pos, state, goal),
            });
        }
        nearest.max((self.bound)(pos))
    }
}

impl<T, P: MovePolicy<T>> Router<'_, T, P>
where
    P::State: Clone + Eq + Hash,
{
    /// A cheapest route to `goal`, in any state, or `None` if there is none. It uses the policy's estimate.
    ///
    /// # Errors
    /// Those of [every query](Self#errors), or if the cost limit stops the search.
    pub fn route_to(mut self, goal: impl Into<Pos>) -> Result<Option<Route<P::State>>, SearchError> {
        let goal = inside(self.grid.shape(), goal.into())?;
        self.gather_starts()?;
        self.route_to_any([goal])
    }

    /// A cheapest route that ends on `goal` in `state`. It uses the policy's estimate, which here need only stay
    /// below the cost of arriving in that state.
    ///
    /// # Errors
    /// Those of [every query](Self#errors), or if the cost limit stops the search.
    #[expect(clippy::needless_pass_by_value, reason = "as `start_with` takes it")]
    pub fn route_to_state(
        mut self,
        goal: impl Into<Pos>,
        state: P::State,
    ) -> Result<Option<Route<P::State>>, SearchError> {
        let goal = inside(self.grid.shape(), goal.into())?;
        self.gather_starts()?;
        self.best_first([goal], |node| node.pos() == goal && *node.state() == state, |_| 0, None)
    }

    /// A cheapest route to any of `goals`.
    ///
    /// ```
    /// use gridwave::{Grid, Pos, Router};
    ///
    /// let grid = Grid::from_rows([[9, 0, 1, 1]])?;
    /// let route = Router::over(&grid, |_, &cost| Some(cost)).start((0, 1)).route_to_nearest([(0, 0), (0, 3)])?;
    /// assert_eq!(route.map(|route| route.end()), Some(Pos::new(0, 3)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// Those of [every query](Self#errors), or if the cost limit stops the search.
    pub fn route_to_nearest(
        mut self,
        goals: impl IntoIterator<Item = impl Into<Pos>>,
    ) -> Result<Option<Route<P::State>>, SearchError> {
        let checked = goals.into_iter().map(|goal| inside(self.grid.shape(), goal.into()));
        let mut goals = checked.collect::<Result<Vec<Pos>, _>>()?;
        goals.sort_unstable();
        self.gather_starts()?;
        self.route_to_any(goals)
    }

    /// A cheapest route to a node that `is_goal` accepts. See [`MovePolicy`] for an example.
    ///
    /// # Errors
    /// Those of [every query](Self#errors), or if the cost limit stops the search.
    pub fn route_until(
        mut self,
        is_goal: impl FnMut(Node<'_, T, P::State>) -> bool,
    ) -> Result<Option<Route<P::State>>, SearchError> {
        self.gather_starts()?;
        self.best_first([], is_goal, |_| 0, None)
    }

    /// A cheapest route to `goal`, or else to the cell closest to it that is in reach and within the cost limit.
    ///
    /// If the node budget runs out, it gives the best route so far, so a budget holds a query to a frame. Give a
    /// [`min_cost`](crate::EntryCost::min_cost) too, or it also scans round both ends as far as its cost could lead.
    ///
    /// Of equally close cells it takes the cheapest. Closeness is as for [`path_towards`](crate::Search::path_towards),
    /// and the Manhattan distance for a policy of your own. The answer is `None` only if there is no start within
    /// the limit.
    ///
    /// ```
    /// use gridwave::{Grid, Pos, Router};
    ///
    /// let map: Grid<char> = "191#1\n111##".parse()?;
    /// let router = Router::over(&map, |_, cell| cell.to_digit(10).map(u64::from));
    /// let route = router.start((0, 0)).route_towards((0, 4))?.expect("a start");
    /// assert_eq!((route.end(), route.cost()), (Pos::new(0, 2), 4));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// Those of [every query](Self#errors), but for the node budget.
    #[doc(alias("route_toward", "closest", "best_effort", "partial"))]
    pub fn route_towards(mut self, goal: impl Into<Pos>) -> Result<Option<Route<P::State>>, SearchError> {
        let shape = self.grid.shape();
        let goal = inside(shape, goal.into())?;
        self.gather_starts()?;
        if let Verdict::Route(route) = self.shortcut(&[goal])? {
            return Ok(Some(route));
        }
        let metric =
            self.policy.__terrain(&self.grid).map(|terrain| terrain.0.expander().moves.metric(shape));
        let gap = |pos: Pos| metric.as_ref().map_or_else(|| pos.manhattan(goal), |metric| metric(pos, goal));
        // Room for the starts themselves, so that there is always a route so far.
        self.limits.nodes = self.limits.nodes.map(|nodes| nodes.max(self.starts.priced.len()));
        self.best_first([goal], |node| node.pos() == goal, |_| 0, Some(&gap))
    }

    /// `goals` is sorted.
    fn route_to_any(mut self, goals: impl AsRef<[Pos]>) -> Answer<P::State> {
        match self.shortcut(goals.as_ref())? {
            Verdict::Route(route) => Ok(Some(route)),
            Verdict::NoRoute => Ok(None),
            Verdict::Undecided => {
                self.best_first(&goals, |node| goals.as_ref().binary_search(&node.pos()).is_ok(), |_| 0, None)
            }
        }
    }

    /// What the kernels for terrain make of the query.
    fn shortcut(&mut self, goals: &[Pos]) -> Result<Verdict<P::State>, SearchError> {
        let (Some(TerrainRef(terrain)), Some(start)) =
            (self.policy.__terrain(&self.grid), self.starts.priced.first())
        else {
            return Ok(Verdict::Undecided);
        };
        let starts = self.starts.as_starts();
        let verdict = strategy::shortcut(terrain, &starts, goals, self.limits, self.scratch.as_deref_mut())?;
        Ok(verdict.in_state(&start.state))
    }

    /// The general kernel, guided toward the `goals` by the policy's estimate and by a further `bound`. With a
    /// `gap`, it settles for the closest node.
    pub(crate) fn best_first(
        self,
        goals: impl AsRef<[Pos]>,
        mut is_goal: impl FnMut(Node<'_, T, P::State>) -> bool,
        bound: impl Fn(Pos) -> u64,
        gap: Gap<'_>,
    ) -> Answer<P::State> {
        let Self { grid, policy, starts, limits, scratch, .. } = self;
        let terrain = policy.__terrain(&grid).map(|terrain| terrain.0);
        let origins = terrain.map(|_| starts.as_starts()).unwrap_or_default();
        let heuristic = terrain.map(|terrain| terrain.expander().heuristic);
        let guided = terrain.filter(|_| (1..=MOST_GUIDING_GOALS).contains(&goals.as_ref().len()));
        let mut least_cost = guided.map(|terrain| LeastCost::new(terrain, &origins, goals.as_ref(), 0));
        let mut memory = Memory::of(scratch, |scratch| &mut scratch.router);
        // It goes round again only if cheaper ground turns up than the estimate allowed for.
        loop {
            let least = least_cost.as_ref().map_or(0, LeastCost::least);
            let estimator = Estimator { policy: &policy, goals: &goals, heuristic, least, bound: &bound };
            let mut is_stale = false;
            let mut closest: Option<Closest> = None;
            let mut closed = 0;
            let mut search = BestFirst::new(&mut memory.get().best_first, grid, limits);
            let ended = search.run(
                &policy,
                &starts,
                #[inline(always)]
                |pos, state| estimator.estimate(pos, state),
                #[inline(always)]
                |node| {
                    if let Some(least_cost) = least_cost.as_mut().filter(|least_cost| !least_cost.is_final())
                    {
                        let total = node.cost().saturating_add(estimator.estimate(node.pos(), node.state()));
                        is_stale = !least_cost
                            .holds_on_the_way(node.cost(), total.min(limits.cost.unwrap_or(u64::MAX)));
                    }
                    if let Some(gap) = gap {
                        let this = Closest { gap: gap(node.pos()), cost: node.cost(), node: closed };
                        closest = Some(closest.map_or(this, |closest| closest.min(this)));
                        closed += 1;
                    }
                    is_stale || is_goal(node)
                },
            );
            let (node, cost) = match (ended, closest) {
                _ if is_stale => continue,
                (Ok(Some(cost)), _) => (search.closed().len() - 1, cost),
                (
                    Ok(None) | Err(SearchError::LimitReached { .. } | SearchError::BudgetExceeded { .. }),
                    Some(closest),
                ) => (closest.node, closest.cost),
                (Err(SearchError::LimitReached { .. }), None) if gap.is_some() => return Ok(None),
                (Ok(None), None) => return Ok(None),
                (Err(error), _) => return Err(error),
            };
            let mut route = search.trace(node, cost)?;
            if let Some(terrain) = terrain.filter(|terrain| terrain.expander().has_ties())
                && let Some(cells) =
                    straighten(terrain, &origins, route.end(), cost, &|pos| search.least(pos, 0))
            {
                route.states.resize(cells.len(), route.states[0].clone());
                route.cells = cells;
            }
            return Ok(Some(route));
        }
    }
}
