use alloc::borrow::Cow;
use core::fmt;

use super::query::Query;
use crate::engine::rule::{CellPolicy, OpenIf, PolicyGrid};
use crate::engine::strategy::Scratch;
use crate::grid::{Grid, Neighbourhood, Pos};

/// A breadth-first search, in which every move is one step: set it up, then ask one query.
///
/// | Query | Answer |
/// |---|---|
/// | [`path_to`](Self::path_to) | a shortest path to one cell |
/// | [`path_to_nearest`](Self::path_to_nearest), [`path_until`](Self::path_until) | to the nearest of several |
/// | [`path_towards`](Self::path_towards) | to the cell closest to a goal that may be out of reach |
/// | [`all_paths_to`](Self::all_paths_to) | the cells and the number of all shortest paths |
/// | [`distances`](Self::distances) | the steps to every cell, and a flow field |
/// | [`breadth_first`](Self::breadth_first) | the cells, lazily, nearest first |
/// | [`flood`](Self::flood) | everything in reach, with callbacks and gates |
/// | [`components`](Self::components) | which cells are joined to which |
///
/// A start or goal on a wall is unreachable, and so is everything if there is no start. To every query
/// but `flood`, a gate is a wall. Which of several shortest paths comes back is deterministic, and may
/// change between versions. With eight-way moves it is a straight one: on open ground it has no more diagonals
/// than it must, and among walls seldom many more.
///
/// ```
/// use gridwave::{Grid, Neighbourhood, Search};
///
/// let grid: Grid<char> = "..#.\n....".parse()?;
/// let path = Search::over(&grid, |_, &cell| cell != '#')
///     .neighbourhood(Neighbourhood::EIGHT)
///     .start((0, 0))
///     .path_to((0, 3))?;
/// assert_eq!(path.map(|path| path.steps()), Some(3));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use = "a search does nothing until a query is called"]
#[doc(alias = "bfs")]
pub struct Search<'a, T, P> {
    pub(super) map: PolicyGrid<'a, T, P>,
    pub(super) query: Query<'a>,
    pub(super) scratch: Option<&'a mut Scratch>,
}

impl<'a, T, F: Fn(Pos, &T) -> bool> Search<'a, T, OpenIf<F>> {
    /// A search through the cells for which `is_open` holds.
    ///
    /// A closure that is first bound with `let` needs its types written out: `|pos: Pos, cell: &T|`.
    pub fn over<S: AsRef<[T]>>(grid: &'a Grid<T, S>, is_open: F) -> Self {
        Self::new(grid, OpenIf(is_open))
    }
}

impl<'a, T, P: CellPolicy<T>> Search<'a, T, P> {
    /// A search by the rules of `policy`. Pass `&mut policy` to read it afterwards.
    pub fn new<S: AsRef<[T]>>(grid: &'a Grid<T, S>, policy: P) -> Self {
        Self { map: PolicyGrid { grid: grid.view(), policy }, query: Query::new(grid.shape()), scratch: None }
    }

    /// Sets the moves, by value or by reference. The default is [`Neighbourhood::FOUR`].
    #[doc(alias = "neighborhood")]
    pub fn neighbourhood(mut self, neighbourhood: impl Into<Cow<'a, Neighbourhood>>) -> Self {
        self.query.moves = neighbourhood.into();
        self
    }

    /// Adds a start, at distance 0.
    pub fn start(mut self, pos: impl Into<Pos>) -> Self {
        self.query.starts.push(pos.into());
        self
    }

    /// Adds several starts. More than eight take one allocation that scratch memory does not save.
    pub fn starts(mut self, positions: impl IntoIterator<Item = impl Into<Pos>>) -> Self {
        self.query.starts.extend(positions.into_iter().map(Into::into));
        self
    }

    /// Adds a start, at distance 0, on every cell of the grid's [`rim`](Grid::rim).
    pub fn start_outside(mut self) -> Self {
        self.query.outside = true;
        self
    }

    /// Looks no farther than `steps` from a start.
    ///
    /// A path query that the limit stops gives [`LimitReached`](crate::SearchError::LimitReached).
    /// `Ok(None)` still means that no path exists, and is the answer whenever all that the starts can
    /// reach lies within the limit.
    #[doc(alias("max_steps", "radius"))]
    pub fn step_limit(mut self, steps: u32) -> Self {
        self.query.limit = Some(steps);
        self
    }

    /// Works in memory that the caller keeps.
    pub fn scratch(mut self, scratch: &'a mut Scratch) -> Self {
        self.scratch = Some(scratch);
        self
    }
}

impl<T, P> fmt::Debug for Search<'_, T, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Search").field("query", &self.query).finish_non_exhaustive()
    }
}
