//! `Router3`: a router over stacked floors.

use alloc::borrow::Cow;
use alloc::vec::Vec;
use core::borrow::Borrow;
use core::fmt;

use super::request::Request;
use crate::collections::sort;
use crate::engine::answer::{Costs, FlowField, Route};
use crate::engine::error::{SearchError, in_volume};
use crate::engine::ground::{EntryCosts, Expander, Prepared, Pricing, Stacked, Terrain, Trip, Weights};
use crate::engine::rule::EntryCost;
use crate::engine::strategy::general::{self, End, Rule};
use crate::engine::strategy::{Scratch, Workspace, flow, volume};
use crate::grid::{Frame, Grid3, Neighbourhood3, Pos, Pos3};

type Answer = Result<Option<Route<(), Pos3>>, SearchError>;

/// A [`Router`](crate::Router) for three dimensions, in which each cell has a cost to enter.
///
/// Its options and queries are those of [`Router::over`](crate::Router::over), and so are its answers, with
/// [`Pos3`] for `Pos`.
///
/// ```
/// use gridwave::{Grid3, Neighbourhood, Neighbourhood3, Pos3, Router3};
///
/// let house = Grid3::filled(2, 4, 4, 1)?;
/// let route = Router3::over(&house, |_, &cost| Some(cost))
///     .neighbourhood(Neighbourhood3::flat(Neighbourhood::FOUR))
///     .links([((0, 3, 3), (1, 3, 3), 5)]) // stairs
///     .start((0, 0, 0))
///     .route_to((1, 0, 0))?
///     .expect("a way");
/// assert_eq!((route.cost(), route.cells()[7]), (17, Pos3::new(1, 3, 3)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// Every query fails if a start, a goal or the end of a link is outside the grid, the node budget or the memory
/// runs out, or it cannot answer without a way that costs more than `u64::MAX`.
#[must_use = "a router does nothing until a query is called"]
#[doc(alias("Router3D", "dijkstra3", "astar3"))]
pub struct Router3<'a, T, F> {
    pub(crate) grid: Grid3<T, &'a [T]>,
    pub(crate) cost: F,
    pub(crate) expander: Expander<'a>,
    /// What a planner knows, for as long as the moves are its own.
    pub(crate) prepared: Option<&'a Prepared>,
    pub(crate) request: Request<'a, ()>,
}

impl<'a, T, F: Fn(Pos3, &T) -> Option<u64>> Router3<'a, T, F> {
    /// A search in which `cost` gives what it costs to enter a cell, or `None` for a wall.
    ///
    /// A start's own cost is not counted. The closure should be cheap, and must give one answer a cell.
    pub fn over<S: AsRef<[T]>>(grid: &'a Grid3<T, S>, cost: F) -> Self {
        let expander = Expander::new(grid.size.stacked());
        Self { grid: grid.view(), cost, expander, prepared: None, request: Request::default() }
            .neighbourhood(Neighbourhood3::SIX)
    }

    /// Sets the moves, by value or by reference. The default is [`Neighbourhood3::SIX`].
    #[doc(alias = "neighborhood")]
    pub fn neighbourhood(mut self, neighbourhood: impl Into<Cow<'a, Neighbourhood3>>) -> Self {
        self.expander.moves = Cow::Owned(neighbourhood.into().stacked(self.grid.size));
        self.with_other_moves()
    }

    /// Multiplies the cost of a move along one axis by `straight`, along two by `diagonal`, and along three by
    /// `corner`. All are 1 by default. For true lengths in thousandths, give 1000, 1414 and 1732.
    pub fn weights(mut self, straight: u64, diagonal: u64, corner: u64) -> Self {
        self.expander.weights = Weights { straight, diagonal };
        self.expander.corner_weight = corner;
        self.with_other_moves()
    }

    /// Adds moves both ways between two cells, each at its own cost: see [`Router::links`](crate::Router::links).
    #[doc(alias("portal", "stairs", "teleport", "ladder"))]
    pub fn links<A: Into<Pos3> + Clone, B: Into<Pos3> + Clone>(
        mut self,
        links: impl IntoIterator<Item = impl Borrow<(A, B, u64)>>,
    ) -> Self {
        for link in links {
            let (one, other, cost) = link.borrow().clone();
            let ends = [one.into(), other.into()].map(|end| self.inside(end));
            self.request.add_link(&mut self.expander, ends, cost);
        }
        self.with_other_moves()
    }

    fn with_other_moves(mut self) -> Self {
        self.expander.refresh();
        self.prepared = None;
        self
    }

    /// Promises that no cell costs less: see [`EntryCost::min_cost`].
    pub fn min_cost(mut self, cost: u64) -> Self {
        self.expander.promised_least = Some(cost);
        self
    }

    /// Adds a start, at no cost.
    pub fn start(self, pos: impl Into<Pos3>) -> Self {
        self.start_with_cost(pos, (), 0)
    }

    /// Adds several starts, at no cost.
    pub fn starts(self, positions: impl IntoIterator<Item = impl Into<Pos3>>) -> Self {
        positions.into_iter().fold(self, Self::start)
    }

    /// Adds a start with `cost` already paid. The state is `()`, as for a router from `Router::over`.
    pub fn start_with_cost(mut self, pos: impl Into<Pos3>, state: (), cost: u64) -> Self {
        match self.inside(pos.into()) {
            Ok(pos) => self.request.add_start(pos, state, cost),
            Err(error) => self.request.fail(error),
        }
        self
    }

    /// Adds a start beyond the faces of the grid, or with flat moves beyond the edges of each floor. A walker from
    /// there pays for the first cell, unweighted.
    pub fn start_outside(mut self) -> Self {
        self.request.outside.push(());
        self
    }

    /// Follows no way that costs more: see [`Router::cost_limit`](crate::Router::cost_limit).
    #[doc(alias = "max_cost")]
    pub fn cost_limit(mut self, cost: u64) -> Self {
        self.request.cost_limit = Some(cost);
        self
    }

    /// Gives up past this many nodes: see [`Router::node_budget`](crate::Router::node_budget).
    pub fn node_budget(mut self, nodes: usize) -> Self {
        self.request.set_node_budget(nodes);
        self
    }

    /// Gives up rather than allocate more: see [`Router::memory_limit`](crate::Router::memory_limit).
    pub fn memory_limit(mut self, bytes: usize) -> Self {
        self.request.limits.bytes = bytes;
        self
    }

    /// Works in memory that the caller keeps.
    pub fn scratch(mut self, scratch: &'a mut Scratch) -> Self {
        self.request.scratch = Some(scratch);
        self
    }

    /// A cheapest route to `goal`, or `None` if there is none.
    ///
    /// # Errors
    /// Those of [every query](Self#errors), or if the cost limit stops the search.
    pub fn route_to(mut self, goal: impl Into<Pos3>) -> Result<Option<Route<(), Pos3>>, SearchError> {
        let goal = self.inside(goal.into())?;
        self.route(&[goal], End::AnyGoal)
    }

    /// A cheapest route to any of `goals`.
    ///
    /// # Errors
    /// Those of [every query](Self#errors), or if the cost limit stops the search.
    #[doc(alias = "nearest")]
    pub fn route_to_nearest(
        mut self,
        goals: impl IntoIterator<Item = impl Into<Pos3>>,
    ) -> Result<Option<Route<(), Pos3>>, SearchError> {
        let mut goals =
            goals.into_iter().map(|goal| self.inside(goal.into())).collect::<Result<Vec<Pos>, _>>()?;
        sort(&mut goals);
        self.route(&goals, End::AnyGoal)
    }

    /// A cheapest route to a node that `is_goal` accepts.
    ///
    /// ```
    /// use gridwave::{Grid3, Router3};
    ///
    /// let mine = Grid3::from_vec(2, 1, 2, vec![1, 4, 2, 9])?;
    /// let route = Router3::over(&mine, |_, &cost| Some(cost)).start((0, 0, 0)).route_until(|node| *node.cell() == 9)?;
    /// assert_eq!(route.map(|route| route.cost()), Some(11));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// Those of [every query](Self#errors), or if the cost limit stops the search.
    pub fn route_until(
        mut self,
        mut is_goal: impl FnMut(Node3<'_, T>) -> bool,
    ) -> Result<Option<Route<(), Pos3>>, SearchError> {
        let grid = &self.grid.clone();
        self.route(
            &[],
            End::Accepted(&mut |pos, (), cost| is_goal(Node3 { grid, pos: grid.size.unstack(pos), cost })),
        )
    }

    /// A cheapest route to `goal`, or else to the cell closest to it: see
    /// [`Router::route_towards`](crate::Router::route_towards), and for closeness
    /// [`Search3::path_towards`](crate::Search3::path_towards).
    ///
    /// # Errors
    /// Those of [every query](Self#errors), but for the node budget.
    #[doc(alias("route_toward", "closest", "best_effort", "partial"))]
    pub fn route_towards(mut self, goal: impl Into<Pos3>) -> Result<Option<Route<(), Pos3>>, SearchError> {
        let goal = self.inside(goal.into())?;
        self.come_in(true);
        // Room for the starts themselves, so that there is always a route so far.
        self.request.limits.nodes = self.request.limits.nodes.max(self.request.starts.len());
        self.route(&[goal], End::Closest)
    }

    /// The least cost of reaching each cell within the cost limit: see [`Router::costs`](crate::Router::costs).
    ///
    /// # Errors
    /// Those of [every query](Self#errors).
    #[doc(alias("range", "reachable"))]
    pub fn costs(mut self) -> Result<Costs<Pos3>, SearchError> {
        let field = self.ask(|terrain, request| {
            let (trip, origins, mut workspace) =
                request.split(terrain.expander.shape, &terrain.expander.moves, &[]);
            general::costs(&Rule::Terrain(terrain), trip, &origins, &mut workspace)
        });
        Ok(Costs(field?, self.frame()))
    }

    /// The cost and the way from each cell to the cheapest start: see [`Router::flow_field`](crate::Router::flow_field).
    ///
    /// # Errors
    /// Those of [every query](Self#errors).
    #[doc(alias("dijkstra_map", "integration_field"))]
    pub fn flow_field(mut self) -> Result<FlowField<Pos3>, SearchError> {
        self.come_in(false);
        Ok(FlowField(self.search(&[], flow::build)?, self.frame()))
    }

    pub(crate) fn frame(&self) -> Frame<Pos3> {
        Frame::of(self.grid.size)
    }

    fn inside(&self, pos: Pos3) -> Result<Pos, SearchError> {
        in_volume(self.grid.size, pos)
    }

    /// Turns a start outside into starts on the rim.
    fn come_in(&mut self, pays: bool) {
        if !core::mem::take(&mut self.request.outside).is_empty() {
            for pos in self.expander.moves.rim_of_floors() {
                // A flow keeps the walls too, which an edit may free.
                if let Some(cost) = if pays { (self.cost)(pos, self.grid.cell(pos)) } else { Some(0) } {
                    self.request.add_start(self.grid.size.stack(pos), (), cost);
                }
            }
        }
    }

    /// The goals are sorted.
    fn route(&mut self, goals: &[Pos], end: End<'_, ()>) -> Answer {
        let route =
            self.search(goals, |terrain, trip, workspace| volume::route(terrain, trip, end, workspace));
        Ok(route?.map(|route| route.framed(self.frame())))
    }

    fn search<A>(
        &mut self,
        goals: &[Pos],
        query: impl FnOnce(Terrain<'_>, Trip<'_>, &mut Workspace<'_>) -> Result<A, SearchError>,
    ) -> Result<A, SearchError> {
        self.ask(|terrain, request| {
            let (trip, _, mut workspace) =
                request.split(terrain.expander.shape, &terrain.expander.moves, goals);
            query(terrain, trip, &mut workspace)
        })
    }

    /// Checks the input, and hides the rule's type.
    pub(crate) fn ask<A>(
        &mut self,
        query: impl FnOnce(Terrain<'_>, &mut Request<'a, ()>) -> Result<A, SearchError>,
    ) -> Result<A, SearchError> {
        self.come_in(true);
        self.request.check_starts(self.expander.shape)?;
        let own = stacked(&self.grid, &self.cost);
        let costs = self.prepared.map_or(&own as &dyn EntryCosts, |prepared| prepared);
        let terrain =
            Terrain { expander: &self.expander, pricing: Pricing::Entry(costs), prepared: self.prepared };
        query(terrain, &mut self.request).map_err(|error| error.framed(Frame::of(self.grid.size)))
    }
}

/// A function of its own, so that a closure's readers are compiled once and not for each query.
fn stacked<'a, T>(grid: &'a Grid3<T, &[T]>, cost: &'a impl Fn(Pos3, &T) -> Option<u64>) -> impl EntryCosts {
    let floors = grid.size;
    Stacked { floors, packed: EntryCost::new(&grid.packed, move |pos, cell| cost(floors.unpack(pos), cell)) }
}

impl<T, F> fmt::Debug for Router3<'_, T, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Router3").field("limits", &self.request.limits).finish_non_exhaustive()
    }
}

/// A walker at a position, having paid a cost: the [`Node`](crate::Node) of a [`Router3`].
pub struct Node3<'a, T> {
    grid: &'a Grid3<T, &'a [T]>,
    pos: Pos3,
    cost: u64,
}

impl<'a, T> Node3<'a, T> {
    /// Where the walker is.
    #[must_use]
    pub fn pos(&self) -> Pos3 {
        self.pos
    }

    /// The cell under the walker.
    #[must_use]
    pub fn cell(&self) -> &'a T {
        self.grid.cell(self.pos)
    }

    /// The cost of the way here, with the start's.
    #[must_use]
    pub fn cost(&self) -> u64 {
        self.cost
    }

    /// The grid that is being searched.
    #[must_use]
    pub fn grid(&self) -> &'a Grid3<T, &'a [T]> {
        self.grid
    }
}

impl<T> Clone for Node3<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Node3<'_, T> {}

impl<T> fmt::Debug for Node3<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Node3").field("pos", &self.pos).field("cost", &self.cost).finish()
    }
}
