//! Making a planner, and editing its map.

use alloc::vec::Vec;
use core::borrow::Borrow;
use core::fmt;

use smallvec::SmallVec;

use super::landmarks;
use crate::budget::{Budget, Limits, Refused};
use crate::engine::answer::Route;
use crate::engine::error::{SearchError, inside};
use crate::engine::ground::{CostMap, Landmarks, Prepared, Rank, Terrain, Trip};
use crate::engine::router::{Request, Router};
use crate::engine::rule::{EntryCost, Insight, MovePolicy};
use crate::engine::strategy::general::{self, End};
use crate::engine::strategy::{Scratch, Workspace, areas};
use crate::engine::tuning::upkeep::CELLS_PER_EDIT;
use crate::grid::{Grid, Pos, Shape, narrow};

const DEFAULT_LANDMARKS: usize = 8;
/// By default there are fewer landmarks where a planner would hold more.
const DEFAULT_BYTES_PER_CELL: usize = 40;

/// A map that answers many routes quickly and exactly, and takes edits between them, from [`Router::planner`].
///
/// It owns a copy of the costs, and knows which cells are joined and roughly how far apart they are. Threads can
/// share one, each with its own [`Scratch`](crate::Scratch). After any edits, a route costs what a new [`Router`]
/// on the edited map would say. Moves other than four-way or eight-way, or across joined edges, are no faster
/// than with a `Router`, unless the goal is out of reach.
///
/// ```
/// use gridwave::{Grid, Router, Scratch};
///
/// let map = Grid::filled(3, 5, 1)?;
/// let mut planner = Router::over(&map, |_, &cost| Some(cost)).planner()?;
/// let mut scratch = Scratch::new();
/// planner.set_many([((0, 2), None), ((1, 2), None)])?;
/// assert_eq!(planner.route((0, 0), (0, 4), &mut scratch)?.map(|route| route.cost()), Some(8));
///
/// planner.set((2, 2), None)?;
/// assert!(!planner.joined((0, 0), (0, 4)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
#[doc(alias("index", "cache", "hierarchical", "replan"))]
pub struct Planner {
    ground: Prepared,
    /// For each route.
    cost_limit: Option<u64>,
    limits: Limits,
    /// How many a refresh makes.
    landmark_count: usize,
}

impl<T, P: MovePolicy<T>> Router<'_, T, P> {
    /// Reads the map into a [`Planner`]. The policy is an [`EntryCost`], as [`over`](Self::over) makes it.
    ///
    /// It needs no starts, and they do not change it. The cost limit and the node budget hold for each of its
    /// routes, and the memory limit for what it keeps.
    ///
    /// # Errors
    /// If a start is outside the grid, or the memory is refused or over the limit.
    ///
    /// # Panics
    /// If the policy was made for another grid.
    pub fn planner<'p, F>(mut self) -> Result<Planner, SearchError>
    where
        P: MovePolicy<T, State = ()> + Borrow<EntryCost<'p, T, F>>,
        F: Fn(Pos, &T) -> Option<u64>,
        T: 'p,
    {
        self.gather_starts()?;
        let Insight(terrain) = self.policy.__insight(&self.grid).expect("the policy is terrain");
        Ok(Planner::build(terrain, &self.request)?)
    }

    /// Sets how many landmarks a [`planner`](Self::planner) keeps. No other query has any.
    ///
    /// Each takes four bytes a cell and the time of one field, and makes routes faster. None is allowed. The
    /// default is 8, or as many as keep the planner within 40 bytes a cell and the memory limit.
    pub fn landmarks(mut self, count: usize) -> Self {
        self.request.landmarks = Some(count);
        self
    }
}

impl Planner {
    fn build(terrain: Terrain<'_>, request: &Request<'_, ()>) -> Result<Self, Refused> {
        let shape = terrain.expander.shape;
        let limit = request.limits.bytes;
        let within_limit =
            |bytes: usize| if bytes > limit { Err(Refused::Bytes { bytes: limit }) } else { Ok(()) };
        within_limit(shape.len().saturating_mul(size_of::<u16>() + size_of::<u32>()))?;
        let costs = terrain.entry_costs().expect("the policy has entry costs");
        let ground = Prepared::load(terrain.expander, costs, &mut Budget::endless())?;
        let limits = Limits { bytes: usize::MAX, ..request.limits };
        let mut planner = Self { ground, cost_limit: request.cost_limit, limits, landmark_count: 0 };
        if shape.len() == 0 {
            return Ok(planner);
        }
        let held = planner.ground.bytes();
        let per_landmark = planner.ground.map.layout.len() * size_of::<Rank>();
        let room = shape.len().saturating_mul(DEFAULT_BYTES_PER_CELL).min(limit).saturating_sub(held);
        let count = request.landmarks.unwrap_or(DEFAULT_LANDMARKS.min(room / per_landmark));
        planner.landmark_count = if terrain.expander.connectivity.is_some() { count } else { 0 };
        within_limit(planner.landmark_count.saturating_mul(per_landmark).saturating_add(held))?;
        planner.rebuild().map(|()| planner)
    }

    fn shape(&self) -> Shape {
        self.ground.shape()
    }

    /// Makes the labels and the landmarks afresh.
    fn rebuild(&mut self) -> Result<(), Refused> {
        let budget = &mut Budget::endless();
        self.ground.landmarks = Landmarks::default();
        // At most what the labelling and the lists of runs take, which cannot be refused.
        budget.probe(self.shape().len().saturating_mul(12))?;
        let sizes = self.relabel();
        self.ground.landmarks = landmarks::build(self.landmark_count, &self.ground, &sizes, budget)?;
        Ok(())
    }

    /// Makes the labels afresh, and returns the size of each component.
    fn relabel(&mut self) -> Vec<usize> {
        let components = areas::label(&self.ground, self.shape(), &self.ground.labels.joins);
        let component = |pos| components.get(pos).map_or(0, narrow);
        self.ground.labels.rebuild(&self.ground.open, components.count(), &component);
        components.sizes().to_vec()
    }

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
        let shape = self.shape();
        let starts = &[inside(shape, start.into())?];
        let goals = &[inside(shape, goal.into())?];
        let trip = Trip {
            shape,
            moves: &self.ground.expander.moves,
            starts,
            paid: &[0],
            goals,
            limit: self.cost_limit,
        };
        general::over_terrain(
            Terrain::of(&self.ground),
            trip,
            End::AnyGoal,
            &mut Workspace::new(Some(scratch), self.limits),
        )
    }

    /// A [`Router`] over the planner's map, with every query and option of [`Router::over`], and the planner's speed.
    ///
    /// It begins with the planner's moves, weights, cost limit and node budget. With other moves or weights it is
    /// as exact, and no faster than any router.
    ///
    /// ```
    /// use gridwave::{Grid, Pos, Router};
    ///
    /// let map = Grid::filled(3, 5, 1)?;
    /// let mut planner = Router::over(&map, |_, &cost| Some(cost)).planner()?;
    /// planner.set((0, 1), None)?;
    /// let route = planner.router().start((0, 0)).route_to_nearest([(0, 2), (2, 1)])?;
    /// assert_eq!(route.map(|route| route.end()), Some(Pos::new(2, 1)));
    /// assert_eq!(planner.router().start((0, 0)).cost_limit(2).costs()?.iter().count(), 4);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[expect(clippy::type_complexity, reason = "it is the type that `Router::over` gives")]
    pub fn router(&self) -> Router<'_, (), EntryCost<'_, (), impl Fn(Pos, &()) -> Option<u64>>> {
        let mut request = Request::default();
        request.cost_limit = self.cost_limit;
        request.limits = self.limits;
        Router { grid: Grid::units(self.shape()), policy: EntryCost::over(&self.ground), request }
    }

    /// What it costs to enter a cell, or `None` for a wall or outside the grid.
    #[must_use]
    pub fn get(&self, pos: impl Into<Pos>) -> Option<u64> {
        Some(pos.into()).filter(|&pos| self.shape().contains(pos)).and_then(|pos| self.ground.get(pos))
    }

    /// Whether there is a way between two cells, in constant time. A wall is joined to nothing, not even to itself,
    /// though a [`route`](Self::route) may start on one.
    ///
    /// One-way moves count here as if they went both ways, so with those `true` promises no route.
    #[must_use]
    #[doc(alias("connected", "reachable"))]
    pub fn joined(&self, one: impl Into<Pos>, other: impl Into<Pos>) -> bool {
        self.ground
            .labels
            .get(one.into())
            .is_some_and(|label| self.ground.labels.get(other.into()) == Some(label))
    }

    /// Changes what it costs to enter one cell. `None` makes it a wall.
    ///
    /// # Errors
    /// If `pos` is outside the grid.
    pub fn set(&mut self, pos: impl Into<Pos>, cost: Option<u64>) -> Result<(), SearchError> {
        self.set_many([(pos, cost)])
    }

    /// Changes many cells, in order, for less than a [`set`](Self::set) of each.
    ///
    /// # Errors
    /// If a position is outside the grid. Nothing is changed then.
    #[doc(alias("set_all", "extend", "batch"))]
    pub fn set_many(
        &mut self,
        edits: impl IntoIterator<Item = (impl Into<Pos>, Option<u64>)>,
    ) -> Result<(), SearchError> {
        let checked = edits.into_iter().map(|(pos, cost)| Ok((inside(self.shape(), pos.into())?, cost)));
        let edits: SmallVec<[(Pos, Option<u64>); 4]> = checked.collect::<Result<_, SearchError>>()?;
        if !edits.is_empty() {
            self.edit(&edits);
        }
        Ok(())
    }

    fn edit(&mut self, edits: &[(Pos, Option<u64>)]) {
        // About what it takes to make all the labels afresh.
        let mut work = self.shape().len() / 4 + 64;
        let mut labels_hold = true;
        let mut cheaper = Vec::new();
        for &(pos, cost) in edits {
            let before = self.ground.set(pos, cost);
            if (before == CostMap::WALL) != cost.is_none() {
                labels_hold =
                    labels_hold && self.ground.labels.toggle(pos, &self.ground.open, &mut work).is_some();
            }
            if CostMap::encode(cost) < before {
                cheaper.push(pos);
            }
            if before == CostMap::WALL {
                self.ground.landmarks.forget(self.ground.map.layout.index(pos));
            }
        }
        self.ground.settle();
        if edits.len() > 1 + self.shape().len() / CELLS_PER_EDIT && self.refresh().is_ok() {
            return;
        }
        if !labels_hold {
            self.relabel();
        }
        landmarks::repair(&mut self.ground, &cheaper);
    }

    /// Places the landmarks afresh, in about the time that the planner took to build.
    ///
    /// Routes are exact without it, but get slower as edits make real ways differ from those that the landmarks
    /// know: after a long wall has gone up, or a new area has been opened. Scattered edits hardly matter.
    ///
    /// # Errors
    /// If the memory is refused. The planner still works then, without landmarks.
    #[doc(alias = "rebuild")]
    pub fn refresh(&mut self) -> Result<(), SearchError> {
        if self.shape().len() > 0 {
            self.ground.map.measure();
            self.rebuild()?;
        }
        Ok(())
    }
}

impl fmt::Debug for Planner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut planner = f.debug_struct("Planner");
        planner
            .field("rows", &self.shape().rows)
            .field("cols", &self.shape().cols)
            .field("moves", &self.ground.expander.moves);
        planner.finish_non_exhaustive()
    }
}
