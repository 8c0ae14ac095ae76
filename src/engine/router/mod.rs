//! The `Router` builder and its queries.

mod terrain;

use alloc::vec::Vec;
use core::fmt;
use core::hash::Hash;

pub use terrain::{EntryCost, Step, StepCost};

use super::answer::{Costs, Route};
use super::error::{SearchError, inside};
use super::kernel::best_first::{BestFirst, Bounds};
use super::move_policy::{MovePolicy, Moves, Node};
use super::scratch::{Memory, Scratch};
use crate::grid::{Grid, Pos};

/// A search for the cheapest way, for rules that a cell alone cannot decide: costs, jumps, a walker with state.
///
/// Set it up, then ask one query. Only the cheapest arrival at each position and state is expanded.
/// Costs may be zero. [`EntryCost`](crate::EntryCost) and [`StepCost`](crate::StepCost) are ready-made
/// policies; [`MovePolicy`] shows how to write one.
///
/// ```
/// use gridwave::{EntryCost, Grid, Router};
///
/// let grid = Grid::from_rows([[1, 3, 1, 1], [1, 1, 1, 1]])?;
/// let terrain = EntryCost::new(&grid, |_, &cost| Some(cost));
/// let route = Router::new(&grid, terrain).start((0, 0)).route_to((0, 3))?;
/// assert_eq!(route.map(|route| route.cost()), Some(5));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// Every query fails if a start, a goal or a move is outside the grid, or the node budget runs out.
/// It fails with [`CostOverflow`](SearchError::CostOverflow) if it cannot answer without a way that
/// costs more than `u64::MAX`.
#[must_use = "a router does nothing until a query is called"]
#[doc(alias("dijkstra", "astar"))]
pub struct Router<'a, T, P: MovePolicy<T>> {
    grid: Grid<T, &'a [T]>,
    policy: P,
    starts: Moves<P::State>,
    bounds: Bounds,
    scratch: Option<&'a mut Scratch>,
}

impl<'a, T, P: MovePolicy<T>> Router<'a, T, P>
where
    P::State: Clone + Eq + Hash,
{
    /// A search by the moves of `policy`. Pass `&policy` to use it again.
    pub fn new<S: AsRef<[T]>>(grid: &'a Grid<T, S>, policy: P) -> Self {
        Self { grid: grid.view(), policy, starts: Moves::new(), bounds: Bounds::default(), scratch: None }
    }

    /// Adds a start, in the default state and at no cost.
    pub fn start(self, pos: impl Into<Pos>) -> Self
    where
        P::State: Default,
    {
        self.start_with(pos, P::State::default())
    }

    /// Adds several starts, in the default state and at no cost.
    pub fn starts(self, positions: impl IntoIterator<Item = impl Into<Pos>>) -> Self
    where
        P::State: Default,
    {
        positions.into_iter().fold(self, Self::start)
    }

    /// Adds a start in `state`, at no cost.
    pub fn start_with(self, pos: impl Into<Pos>, state: P::State) -> Self {
        self.start_with_cost(pos, state, 0)
    }

    /// Adds a start in `state`, with `cost` already paid.
    pub fn start_with_cost(mut self, pos: impl Into<Pos>, state: P::State, cost: u64) -> Self {
        self.starts.push(pos, state, cost);
        self
    }

    /// Adds a start beyond the edges, in the default state. See [`MovePolicy::moves_from_outside`].
    pub fn start_outside(self) -> Self
    where
        P::State: Default,
    {
        self.start_outside_with(P::State::default())
    }

    /// Adds a start beyond the edges, in `state`.
    #[expect(clippy::needless_pass_by_value, reason = "as `start_with` takes it")]
    pub fn start_outside_with(mut self, state: P::State) -> Self {
        self.policy.moves_from_outside(&self.grid, &state, &mut self.starts);
        self
    }

    /// Follows no way that costs more than `cost`.
    ///
    /// A route query that the limit stops gives [`LimitReached`](SearchError::LimitReached).
    /// `Ok(None)` still means that no route exists.
    #[doc(alias = "max_cost")]
    pub fn cost_limit(mut self, cost: u64) -> Self {
        self.bounds.cost = Some(cost);
        self
    }

    /// Gives up, with [`BudgetExceeded`](SearchError::BudgetExceeded), past this many nodes.
    ///
    /// A node is an arrival at a position and state that is the cheapest so far. The default is 5,000,000
    /// and 16 for each cell, and the most is `u32::MAX - 1`. It is what ends a search over unbounded states,
    /// and by default never ends one that has a single state.
    pub fn node_budget(mut self, nodes: usize) -> Self {
        self.bounds.nodes = Some(nodes);
        self
    }

    /// Gives up, with [`MemoryLimitExceeded`](SearchError::MemoryLimitExceeded), rather than allocate more.
    ///
    /// It counts the search's tables and each state's own size. It does not count what a state holds on the
    /// heap, what the scratch memory holds already, or some 12 kB that every search takes.
    pub fn memory_limit(mut self, bytes: usize) -> Self {
        self.bounds.bytes = Some(bytes);
        self
    }

    /// Works in memory that the caller keeps.
    pub fn scratch(mut self, scratch: &'a mut Scratch) -> Self {
        self.scratch = Some(scratch);
        self
    }

    /// A cheapest route to `goal`, in any state, or `None` if there is none. It uses the policy's estimate.
    ///
    /// # Errors
    /// Those of [every query](Self#errors), or if the cost limit stops the search.
    pub fn route_to(self, goal: impl Into<Pos>) -> Result<Option<Route<P::State>>, SearchError> {
        let goal = inside(self.grid.shape(), goal.into())?;
        self.route(|policy, pos, state| policy.estimate(pos, state, goal), |node| node.pos() == goal)
    }

    /// A cheapest route to any of `goals`.
    ///
    /// ```
    /// use gridwave::{EntryCost, Grid, Pos, Router};
    ///
    /// let grid = Grid::from_rows([[9, 0, 1, 1]])?;
    /// let terrain = EntryCost::new(&grid, |_, &cost| Some(cost));
    /// let route = Router::new(&grid, terrain).start((0, 1)).route_to_nearest([(0, 0), (0, 3)])?;
    /// assert_eq!(route.map(|route| route.end()), Some(Pos::new(0, 3)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// Those of [every query](Self#errors), or if the cost limit stops the search.
    pub fn route_to_nearest(
        self,
        goals: impl IntoIterator<Item = impl Into<Pos>>,
    ) -> Result<Option<Route<P::State>>, SearchError> {
        let checked = goals.into_iter().map(|goal| inside(self.grid.shape(), goal.into()));
        let mut goals = checked.collect::<Result<Vec<Pos>, _>>()?;
        goals.sort_unstable();
        // An estimate for each of many goals would cost more than it saves.
        let guides = if goals.len() <= 16 { &goals[..] } else { &[] };
        self.route(
            |policy, pos, state| {
                guides.iter().map(|&goal| policy.estimate(pos, state, goal)).min().unwrap_or(0)
            },
            |node| goals.binary_search(&node.pos()).is_ok(),
        )
    }

    /// A cheapest route to a node that `is_goal` accepts. See [`MovePolicy`] for an example.
    ///
    /// # Errors
    /// Those of [every query](Self#errors), or if the cost limit stops the search.
    pub fn route_until(
        self,
        is_goal: impl FnMut(Node<'_, T, P::State>) -> bool,
    ) -> Result<Option<Route<P::State>>, SearchError> {
        self.route(|_, _, _| 0, is_goal)
    }

    /// The least cost, over all states, of reaching each cell within the cost limit.
    ///
    /// ```
    /// use gridwave::{EntryCost, Grid, Router};
    ///
    /// let grid = Grid::from_rows([[1, 2, 3, 4]])?;
    /// let terrain = EntryCost::new(&grid, |_, &cost| Some(cost));
    /// let costs = Router::new(&grid, terrain).start((0, 0)).cost_limit(5).costs()?;
    /// assert_eq!((costs.get((0, 2)), costs.get((0, 3))), (Some(5), None));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// Those of [every query](Self#errors).
    pub fn costs(self) -> Result<Costs, SearchError> {
        let mut memory = Memory::of(self.scratch, |scratch| &mut scratch.router);
        let mut search = BestFirst::new(memory.get(), self.grid, self.bounds);
        let mut least = self.grid.map(|_| None);
        let ended = search.run(
            &self.policy,
            self.starts,
            |_, _| 0,
            |node| {
                least[node.pos()].get_or_insert(node.cost());
                false
            },
        );
        match ended {
            Ok(_) | Err(SearchError::LimitReached { .. }) => Ok(Costs { least, complete: ended.is_ok() }),
            Err(error) => Err(error),
        }
    }

    fn route(
        self,
        estimate: impl Fn(&P, Pos, &P::State) -> u64,
        is_goal: impl FnMut(Node<'_, T, P::State>) -> bool,
    ) -> Result<Option<Route<P::State>>, SearchError> {
        let mut memory = Memory::of(self.scratch, |scratch| &mut scratch.router);
        let mut search = BestFirst::new(memory.get(), self.grid, self.bounds);
        let policy = &self.policy;
        let goal = search.run(policy, self.starts, |pos, state| estimate(policy, pos, state), is_goal)?;
        Ok(goal.map(|cost| search.trace(search.closed().len() - 1, cost)).transpose()?)
    }
}

impl<T, P: MovePolicy<T>> fmt::Debug for Router<'_, T, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Router").field("bounds", &self.bounds).finish_non_exhaustive()
    }
}
