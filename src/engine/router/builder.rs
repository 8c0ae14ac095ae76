use alloc::vec::Vec;
use core::borrow::Borrow;
use core::fmt;
use core::hash::Hash;

use super::request::Request;
use crate::engine::error::{SearchError, inside};
use crate::engine::ground::Trip;
use crate::engine::rule::{EntryCost, Insight, Listed, MovePolicy, Moves};
use crate::engine::strategy::general::{Origins, Rule};
use crate::engine::strategy::{Scratch, Workspace};
use crate::grid::{Grid, Neighbourhood, Pos};

/// A search for the cheapest way, for rules that a cell alone cannot decide: costs, jumps, a walker with state.
///
/// Make one with [`over`](Self::over) and a cost for each cell; with [`with_state`](Self::with_state) or
/// [`with_steps`](Self::with_steps) for a walker who carries something; with [`with_moves`](Self::with_moves) and a
/// closure that lists moves; or with [`new`](Self::new) and a [`StepCost`](crate::StepCost) or a [`MovePolicy`]
/// of your own. Set it up, then ask one query. Costs may be zero.
///
/// | Query | Answer |
/// |---|---|
/// | [`route_to`](Self::route_to), [`route_to_state`](Self::route_to_state) | a cheapest route to one cell |
/// | [`route_to_nearest`](Self::route_to_nearest), [`route_until`](Self::route_until) | to the cheapest of several |
/// | [`route_towards`](Self::route_towards) | to the cell closest to a goal that may be out of reach |
/// | [`costs`](Self::costs) | the cost from the starts to every cell |
/// | [`flow_field`](Self::flow_field) | the cost and the way from every cell to the starts |
/// | [`state_graph`](Self::state_graph) | every position and state, with the moves between them |
/// | [`planner`](Self::planner) | a map that answers many routes quickly, and takes edits |
///
/// ```
/// use gridwave::{Grid, Router};
///
/// let grid = Grid::from_rows([[1, 3, 1, 1], [1, 1, 1, 1]])?;
/// let route = Router::over(&grid, |_, &cost| Some(cost)).start((0, 0)).route_to((0, 3))?;
/// assert_eq!(route.map(|route| route.cost()), Some(5));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// Every query fails if a start, a goal, a link or a move is outside the grid, or the node budget or the memory
/// runs out.
/// It fails with [`CostOverflow`](SearchError::CostOverflow) if it cannot answer without a way that
/// costs more than `u64::MAX`.
#[must_use = "a router does nothing until a query is called"]
#[doc(alias("dijkstra", "astar"))]
pub struct Router<'a, T, P: MovePolicy<T>> {
    pub(crate) grid: Grid<T, &'a [T]>,
    pub(crate) policy: P,
    pub(crate) request: Request<'a, P::State>,
}

impl<'a, T, F: Fn(Pos, &T) -> Option<u64>> Router<'a, T, EntryCost<'a, T, F>> {
    /// A search in which `cost` gives what it costs to enter a cell, or `None` for a wall.
    ///
    /// It is short for [`new`](Self::new) with an [`EntryCost`], and takes that policy's options.
    pub fn over<S: AsRef<[T]>>(grid: &'a Grid<T, S>, cost: F) -> Self {
        Self::new(grid, EntryCost::new(grid, cost))
    }

    /// Multiplies the cost of straight and of diagonal moves: see [`EntryCost::weights`].
    ///
    /// Two of the six moves of [`HEX`](Neighbourhood::HEX) count as diagonal, so give hexes equal weights.
    pub fn weights(self, straight: u64, diagonal: u64) -> Self {
        Self { policy: self.policy.weights(straight, diagonal), ..self }
    }

    /// Adds *links*: moves both ways between two cells, each at its own cost, for stairs, ferries and portals.
    ///
    /// That cost may be 0, and is all that is paid: it is not weighted, and the cell that is entered adds nothing.
    /// A link is out of use while either end is a wall. Of several between the same cells, the cheapest counts.
    /// For moves that go one way, see [`with_moves`](Self::with_moves).
    ///
    /// ```
    /// use gridwave::{Grid, Router};
    ///
    /// let map: Grid<char> = "..#..".parse()?;
    /// let router = Router::over(&map, |_, &cell| (cell == '.').then_some(1)).links([((0, 1), (0, 4), 5)]);
    /// assert_eq!(router.start((0, 0)).route_to((0, 3))?.map(|route| route.cost()), Some(7));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[doc(alias("portal", "stairs", "teleport", "ladder"))]
    pub fn links<A: Into<Pos> + Clone, B: Into<Pos> + Clone>(
        mut self,
        links: impl IntoIterator<Item = impl Borrow<(A, B, u64)>>,
    ) -> Self {
        for link in links {
            let (one, other, cost) = link.borrow().clone();
            let ends = [one.into(), other.into()].map(|end| inside(self.grid.shape(), end));
            self.request.add_link(self.policy.moves_to_change(), ends, cost);
        }
        self
    }
}

impl<'a, T, P: MovePolicy<T>> Router<'a, T, P>
where
    P::State: Clone + Eq + Hash,
{
    /// A search by the moves of `policy`. Pass `&policy` to use it again.
    pub fn new<S: AsRef<[T]>>(grid: &'a Grid<T, S>, policy: P) -> Self {
        Self { grid: grid.view(), policy, request: Request::default() }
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
        self.request.add_start(pos.into(), state, cost);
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
    pub fn start_outside_with(mut self, state: P::State) -> Self {
        self.request.outside.push(state);
        self
    }

    /// Follows no way that costs more than `cost`.
    ///
    /// A route query that the limit stops gives [`LimitReached`](SearchError::LimitReached).
    /// `Ok(None)` still means that no route exists.
    #[doc(alias = "max_cost")]
    pub fn cost_limit(mut self, cost: u64) -> Self {
        self.request.cost_limit = Some(cost);
        self
    }

    /// Gives up, with [`BudgetExceeded`](SearchError::BudgetExceeded), past this many nodes.
    ///
    /// A node is an arrival at a position and state that is the cheapest so far. The default is 5,000,000
    /// and 16 for each cell, and the most is `u32::MAX - 1`. It is what ends a search over unbounded states,
    /// and by default never ends one that has a single state. The kernels that have no such nodes count
    /// work of the same worth, so a budget that a query fits in does not slow it down.
    pub fn node_budget(mut self, nodes: usize) -> Self {
        self.request.set_node_budget(nodes);
        self
    }

    /// Gives up, with [`MemoryLimitExceeded`](SearchError::MemoryLimitExceeded), rather than allocate more.
    ///
    /// It counts the search's tables and each state's own size. It does not count what a state holds on the
    /// heap, what the scratch memory holds already, or some 12 kB that every search takes.
    pub fn memory_limit(mut self, bytes: usize) -> Self {
        self.request.limits.bytes = bytes;
        self
    }

    /// Works in memory that the caller keeps.
    pub fn scratch(mut self, scratch: &'a mut Scratch) -> Self {
        self.request.scratch = Some(scratch);
        self
    }

    /// Adds the ways in from outside to the starts, and checks that all are inside the grid.
    pub(crate) fn gather_starts(&mut self) -> Result<(), SearchError> {
        for state in core::mem::take(&mut self.request.outside) {
            let mut ways_in = Moves(Vec::new());
            self.policy.moves_from_outside(&self.grid, &state, &mut ways_in);
            self.request.add_ways_in(ways_in.0);
        }
        self.request.check_starts(self.grid.shape())
    }

    /// Hides the policy's type, and puts the request to a `query` of `strategy`.
    #[inline]
    pub(super) fn ask<A>(
        &mut self,
        goals: &[Pos],
        query: impl FnOnce(
            &Rule<'_, P::State>,
            Trip<'_>,
            &Origins<'_, P::State>,
            &mut Workspace<'_>,
        ) -> Result<A, SearchError>,
    ) -> Result<A, SearchError> {
        self.gather_starts()?;
        let listed;
        let (rule, moves) = if let Some(Insight(terrain)) = self.policy.__insight(&self.grid) {
            (Rule::Terrain(terrain), &*terrain.expander.moves)
        } else if let Some(stateful) = self.policy.__stateful() {
            let moves = &*stateful.gait.expander.moves;
            (Rule::Stateful(stateful), moves)
        } else {
            listed = Listed::new(self.grid, &self.policy);
            (Rule::Listed(&listed), &Neighbourhood::FOUR)
        };
        let (trip, origins, mut workspace) = self.request.split(self.grid.shape(), moves, goals);
        query(&rule, trip, &origins, &mut workspace)
    }
}

impl<T, P: MovePolicy<T>> fmt::Debug for Router<'_, T, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Router").field("limits", &self.request.limits).finish_non_exhaustive()
    }
}
