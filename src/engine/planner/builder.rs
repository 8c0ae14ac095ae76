//! Making a planner, and editing its map.

use alloc::vec::Vec;
use core::borrow::Borrow;
use core::fmt;

use smallvec::SmallVec;

use super::costs::CellCosts;
use super::labels::Labels;
use super::landmarks::{self, Landmarks};
use crate::allowance::{Allowance, Refused};
use crate::engine::error::{SearchError, inside};
use crate::engine::field::{CostMap, Prices, Rank, Weights};
use crate::engine::kernel::best_first::Limits;
use crate::engine::move_policy::MovePolicy;
use crate::engine::router::{EntryCost, OTHER_GRID, Router};
use crate::engine::terrain::Terrain;
use crate::grid::{Connectivity, Neighbourhood, Pos, Shape};

const DEFAULT_LANDMARKS: usize = 8;
/// By default there are fewer landmarks where a planner would hold more.
const DEFAULT_BYTES_PER_CELL: usize = 40;
/// Edits to more than one cell of this many are followed by building afresh.
const CELLS_PER_EDIT: usize = 128;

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
    pub(super) shape: Shape,
    pub(super) moves: Neighbourhood,
    pub(super) connectivity: Option<Connectivity>,
    pub(super) weights: Weights,
    pub(super) limits: Limits,
    pub(super) costs: CellCosts,
    pub(super) labels: Labels,
    pub(super) landmarks: Landmarks,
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
        let terrain = self.policy.__terrain(&self.grid).expect(OTHER_GRID).0;
        Ok(Planner::build(terrain, self.limits, self.landmarks)?)
    }

    /// Sets how many landmarks a [`planner`](Self::planner) keeps. No other query has any.
    ///
    /// Each takes four bytes a cell and the time of one field, and makes routes faster. None is allowed. The
    /// default is 8, or as many as keep the planner within 40 bytes a cell and the memory limit.
    pub fn landmarks(mut self, count: usize) -> Self {
        self.landmarks = Some(count);
        self
    }
}

impl Planner {
    fn build(terrain: &dyn Terrain, limits: Limits, landmarks: Option<usize>) -> Result<Self, Refused> {
        let expander = terrain.expander();
        let shape = expander.shape;
        let mut planner = Self {
            shape,
            moves: Neighbourhood::clone(&expander.moves),
            connectivity: expander.connectivity,
            weights: expander.weights,
            limits: Limits { bytes: None, ..limits },
            costs: CellCosts::default(),
            labels: Labels::default(),
            landmarks: Landmarks::default(),
            landmark_count: 0,
        };
        let Some(costs) = terrain.entry_costs().filter(|_| shape.len() > 0) else { return Ok(planner) };
        let limit = limits.bytes.unwrap_or(usize::MAX);
        let within_limit =
            |bytes: usize| if bytes > limit { Err(Refused::Limit { bytes: limit }) } else { Ok(()) };
        within_limit(shape.len().saturating_mul(size_of::<u16>() + size_of::<u32>()))?;
        let allowance = &mut Allowance::new(None);
        planner.costs = CellCosts::load(costs, shape, allowance)?;
        planner.labels = Labels::new(shape, &planner.moves, allowance)?;

        let held = planner.costs.bytes() + planner.labels.bytes();
        let per_landmark = planner.costs.map.layout.len() * size_of::<Rank>();
        let room = shape.len().saturating_mul(DEFAULT_BYTES_PER_CELL).min(limit).saturating_sub(held);
        let count = landmarks.unwrap_or(DEFAULT_LANDMARKS.min(room / per_landmark));
        planner.landmark_count = if expander.connectivity.is_some() { count } else { 0 };
        within_limit(planner.landmark_count.saturating_mul(per_landmark).saturating_add(held))?;
        planner.rebuild().map(|()| planner)
    }

    /// Makes the labels and the landmarks afresh.
    fn rebuild(&mut self) -> Result<(), Refused> {
        let allowance = &mut Allowance::new(None);
        self.landmarks = Landmarks::default();
        // At most what the labelling and the lists of runs take, which cannot be refused.
        allowance.probe(self.shape.len().saturating_mul(12))?;
        let sizes = self.labels.rebuild(&self.costs.open);
        if let Some(prices) = self.prices().filter(|_| self.landmark_count > 0) {
            self.landmarks =
                Landmarks::build(self.landmark_count, &self.costs, prices, &self.labels, &sizes, allowance)?;
        }
        Ok(())
    }

    fn prices(&self) -> Option<Prices> {
        landmarks::prices(&self.costs, self.connectivity?, self.weights)
    }

    /// What it costs to enter a cell, or `None` for a wall or outside the grid.
    #[must_use]
    pub fn get(&self, pos: impl Into<Pos>) -> Option<u64> {
        Some(pos.into()).filter(|&pos| self.shape.contains(pos)).and_then(|pos| self.costs.get(pos))
    }

    /// Whether there is a way between two cells, in constant time. A wall is joined to nothing, not even to itself,
    /// though a [`route`](Self::route) may start on one.
    ///
    /// One-way moves count here as if they went both ways, so with those `true` promises no route.
    #[must_use]
    #[doc(alias("connected", "reachable"))]
    pub fn joined(&self, one: impl Into<Pos>, other: impl Into<Pos>) -> bool {
        self.labels.get(one.into()).is_some_and(|label| self.labels.get(other.into()) == Some(label))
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
        let checked = edits.into_iter().map(|(pos, cost)| Ok((inside(self.shape, pos.into())?, cost)));
        let edits: SmallVec<[(Pos, Option<u64>); 4]> = checked.collect::<Result<_, SearchError>>()?;
        if !edits.is_empty() {
            self.edit(&edits);
        }
        Ok(())
    }

    fn edit(&mut self, edits: &[(Pos, Option<u64>)]) {
        // About what it takes to make all the labels afresh.
        let mut work = self.shape.len() / 4 + 64;
        let mut labels_hold = true;
        let mut cheaper = Vec::new();
        for &(pos, cost) in edits {
            let before = self.costs.set(pos, cost);
            if (before == CostMap::WALL) != cost.is_none() {
                labels_hold = labels_hold && self.labels.toggle(pos, &self.costs.open, &mut work).is_some();
            }
            if CostMap::encode(cost) < before {
                cheaper.push(pos);
            }
            if before == CostMap::WALL {
                self.landmarks.forget(self.costs.map.layout.index(pos));
            }
        }
        self.costs.settle();
        if edits.len() > 1 + self.shape.len() / CELLS_PER_EDIT && self.refresh().is_ok() {
            return;
        }
        if !labels_hold {
            self.labels.rebuild(&self.costs.open);
        }
        if !cheaper.is_empty() && !self.landmarks.is_empty() {
            let repaired = self.prices().map(|prices| self.landmarks.repair(&self.costs, prices, &cheaper));
            // Routes are right without landmarks, so this is no error.
            if repaired != Some(Ok(true)) {
                self.landmarks = Landmarks::default();
            }
        }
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
        if self.shape.len() > 0 {
            self.costs.map.measure();
            self.rebuild()?;
        }
        Ok(())
    }
}

impl fmt::Debug for Planner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut planner = f.debug_struct("Planner");
        planner.field("rows", &self.shape.rows).field("cols", &self.shape.cols).field("moves", &self.moves);
        planner.finish_non_exhaustive()
    }
}
