//! Walks that pick up keys on the way. The builder is here; `exact` plans a walk and `replay` takes it.

mod answer;
mod exact;
mod graph;
mod heuristic;
mod multi_walker;
mod replay;
mod single_walker;
mod tree;

use alloc::vec::Vec;

pub use answer::{Leg, Walk};

use self::graph::{Graph, Objective};
use self::replay::Replay;
use crate::engine::{Search, SearchError, inside};
use crate::grid::{Grid, Pos};
use crate::policy::{Haul, KeyDoors, KeySet, Tile};

/// The shortest walk through keys and doors: set it up, then ask one query.
///
/// A walker moves four ways, picks up what it steps on, and may go back over its own steps. Each start adds
/// a walker. They share their keys, move one at a time, and their steps add up. For your own cell type,
/// [`map`](Grid::map) the grid to tiles first.
///
/// The answer is exact on any map, so the work can grow exponentially with the keys and documents: there
/// is a [budget](Self::node_budget). Mazes are easy; many loops, or several walkers in one area, are hard.
/// [`haul`](Self::haul) and [`collect_documents_greedily`](Self::collect_documents_greedily) need no budget.
///
/// ```
/// use gridwave::{Grid, KeyWalk, Pos, Tile};
///
/// let level: Grid<Tile> = "$A.@..a".parse()?;
/// let walk = KeyWalk::new(&level).start((0, 3)).walk_to((0, 0))?.expect("a way");
/// assert_eq!(walk.steps(), 9);
/// assert_eq!(walk.pickups(), [Pos::new(0, 6), Pos::new(0, 0)]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "a key walk does nothing until a query is called"]
pub struct KeyWalk<'a> {
    grid: Grid<Tile, &'a [Tile]>,
    /// Where each walker begins; `None` is outside.
    origins: Vec<Option<Pos>>,
    keys: KeySet,
    budget: usize,
}

impl<'a> KeyWalk<'a> {
    /// A search of `grid`, with no walkers and no keys yet.
    pub fn new<S: AsRef<[Tile]>>(grid: &'a Grid<Tile, S>) -> Self {
        Self { grid: grid.view(), origins: Vec::new(), keys: KeySet::new(), budget: 2_000_000 }
    }

    /// Adds a walker, who stays inside the grid. On a wall it cannot move; on a door it waits for the key.
    pub fn start(mut self, pos: impl Into<Pos>) -> Self {
        self.origins.push(Some(pos.into()));
        self
    }

    /// Adds a walker at each position.
    pub fn starts(self, positions: impl IntoIterator<Item = impl Into<Pos>>) -> Self {
        positions.into_iter().fold(self, Self::start)
    }

    /// Adds a walker outside, who may come in at any edge, and leave again to come in elsewhere.
    ///
    /// Only moves inside the grid are counted. To count the way round too, start on the border of a
    /// [`padded`](Grid::padded) grid.
    pub fn start_outside(mut self) -> Self {
        self.origins.push(None);
        self
    }

    /// Sets the keys in hand at the start.
    pub fn keys(mut self, keys: &KeySet) -> Self {
        self.keys.clone_from(keys);
        self
    }

    /// Gives up, with [`BudgetExceeded`](SearchError::BudgetExceeded), past this many nodes.
    ///
    /// A node is where the walkers stand and what they hold. It counts once for each 64 bytes that this
    /// takes, and the work of finding the moves is held in proportion. The default is 2,000,000.
    pub fn node_budget(mut self, nodes: usize) -> Self {
        self.budget = nodes;
        self
    }

    /// The shortest walk that brings a walker to `goal`, or `None` if there is none.
    ///
    /// # Errors
    /// If a start or the goal is outside the grid, or the budget runs out.
    pub fn walk_to(self, goal: impl Into<Pos>) -> Result<Option<Walk>, SearchError> {
        self.walk_to_nearest([goal])
    }

    /// The shortest walk that brings a walker to any of `goals`, or `None` if there is none.
    ///
    /// ```
    /// use gridwave::{Grid, KeyWalk, Pos, Tile};
    ///
    /// let level: Grid<Tile> = ".A@...".parse()?;
    /// let walk = KeyWalk::new(&level).start((0, 2)).walk_to_nearest([(0, 0), (0, 5)])?.expect("a way");
    /// assert_eq!(walk.cells().last(), Some(&Pos::new(0, 5)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If a start or a goal is outside the grid, or the budget runs out.
    pub fn walk_to_nearest(
        self,
        goals: impl IntoIterator<Item = impl Into<Pos>>,
    ) -> Result<Option<Walk>, SearchError> {
        let haul = self.haul()?;
        let mut goals: Vec<Pos> = goals.into_iter().map(Into::into).collect();
        for &goal in &goals {
            inside(self.grid.shape(), goal)?;
        }
        goals.retain(|goal| haul.region().contains(goal));
        (!goals.is_empty()).then(|| self.shortest(&haul, Objective::AnyOf(&goals))).transpose()
    }

    /// The shortest walk to hold every key on the map, or `None` if some key cannot be had.
    ///
    /// One copy of each key is enough.
    ///
    /// ```
    /// use gridwave::{Grid, KeyWalk, Tile};
    ///
    /// let level: Grid<Tile> = "a.@#@A.b".parse()?;
    /// let walkers = level.find_all(|&tile| tile == Tile::Start);
    /// assert_eq!(KeyWalk::new(&level).starts(walkers).collect_keys()?.map(|walk| walk.steps()), Some(5));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If a start is outside the grid, or the budget runs out.
    pub fn collect_keys(self) -> Result<Option<Walk>, SearchError> {
        let haul = self.haul()?;
        let is_lost = |tile: &Tile| matches!(*tile, Tile::Key(key) if !haul.keys().contains(key));
        self.grid.find(is_lost).is_none().then(|| self.shortest(&haul, Objective::Keys)).transpose()
    }

    /// The shortest walk that takes every document that can be reached.
    ///
    /// ```
    /// use gridwave::{Grid, KeyWalk, Tile};
    ///
    /// let level: Grid<Tile> = "$..@.$...$#$".parse()?;
    /// let walks = KeyWalk::new(&level).start((0, 3));
    /// assert_eq!(walks.clone().collect_documents()?.steps(), 12);
    /// assert_eq!(walks.collect_documents_greedily()?.steps(), 15);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If a start is outside the grid, or the budget runs out.
    pub fn collect_documents(self) -> Result<Walk, SearchError> {
        self.shortest(&self.haul()?, Objective::Documents)
    }

    /// A legal walk, not the shortest, that takes every document of the [`Haul`] from the same starts.
    ///
    /// It goes to the nearest document or new key each time, so it costs a few searches for each at most.
    /// See [`collect_documents`](Self::collect_documents) for an example.
    ///
    /// # Errors
    /// If a start is outside the grid.
    pub fn collect_documents_greedily(self) -> Result<Walk, SearchError> {
        let documents = self.haul()?.documents().len();
        let mut replay = Replay::new(self.grid, &self.origins, &self.keys);
        while replay.documents_taken() < documents && replay.fetch_nearest() {}
        Ok(replay.into_walk())
    }

    /// What the walkers can get at all, and which doors stay locked. It takes linear time, and no budget.
    ///
    /// ```
    /// use gridwave::{Grid, KeyWalk, Tile};
    ///
    /// let level: Grid<Tile> = "@aAB$b".parse()?;
    /// assert_eq!(KeyWalk::new(&level).start((0, 0)).haul()?.missing_keys().to_string(), "b");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If a start is outside the grid.
    pub fn haul(&self) -> Result<Haul, SearchError> {
        let mut doors = KeyDoors::new(&self.keys);
        let search = Search::new(&self.grid, &mut doors).starts(self.origins.iter().flatten());
        let region = if self.origins.contains(&None) { search.start_outside() } else { search }.flood()?;
        Ok(doors.into_haul(&self.grid, region))
    }

    fn shortest(&self, haul: &Haul, objective: Objective<'_>) -> Result<Walk, SearchError> {
        let graph = Graph::new(self.grid, &self.origins, &self.keys, haul, objective, self.budget)?;
        let mut replay = Replay::new(self.grid, &self.origins, &self.keys);
        for (walker, stop) in exact::plan(&graph, self.budget)? {
            replay.send(walker, stop);
        }
        Ok(replay.into_walk())
    }
}
