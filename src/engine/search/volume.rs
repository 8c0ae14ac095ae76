//! `Search3`: a search over stacked floors.

use alloc::borrow::Cow;
use alloc::vec::Vec;
use core::fmt;
use core::iter::FusedIterator;

use super::breadth_first::Paused;
use super::query::Query;
use crate::bitmap::passability::Passability;
use crate::engine::answer::{Components, Distances, Path, Region, ShortestPaths};
use crate::engine::error::{SearchError, in_volume};
use crate::engine::ground::Stacked;
use crate::engine::rule::{OpenIf, PolicyGrid};
use crate::engine::strategy::{Scratch, areas, fields, steps, volume};
use crate::grid::{Frame, Grid3, Neighbourhood3, Pos, Pos3};

/// A [`Search`](crate::Search) for three dimensions, in which every move is one step.
///
/// Its options and queries are those of [`Search::over`](crate::Search::over), and so are its answers, with
/// [`Pos3`] for `Pos`.
///
/// ```
/// use gridwave::{Grid3, Search3};
///
/// let mut rock = Grid3::filled(3, 3, 3, false)?;
/// rock[(1, 0, 0)] = true;
/// let path = Search3::over(&rock, |_, &solid| !solid).start((0, 0, 0)).path_to((2, 0, 0))?;
/// assert_eq!(path.map(|path| path.steps()), Some(4));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use = "a search does nothing until a query is called"]
#[doc(alias("Search3D", "bfs3"))]
pub struct Search3<'a, T, F> {
    grid: Grid3<T, &'a [T]>,
    is_open: F,
    query: Query<'a>,
    /// The first start that is outside the grid.
    stray: Option<Pos3>,
    scratch: Option<&'a mut Scratch>,
}

impl<'a, T, F: Fn(Pos3, &T) -> bool> Search3<'a, T, F> {
    /// A search through the cells for which `is_open` holds.
    pub fn over<S: AsRef<[T]>>(grid: &'a Grid3<T, S>, is_open: F) -> Self {
        let query = Query::new(grid.size.stacked());
        Self { grid: grid.view(), is_open, query, stray: None, scratch: None }
            .neighbourhood(Neighbourhood3::SIX)
    }

    /// Sets the moves, by value or by reference. The default is [`Neighbourhood3::SIX`].
    #[doc(alias = "neighborhood")]
    pub fn neighbourhood(mut self, neighbourhood: impl Into<Cow<'a, Neighbourhood3>>) -> Self {
        self.query.moves = Cow::Owned(neighbourhood.into().stacked(self.grid.size));
        self
    }

    /// Adds a start, at distance 0.
    pub fn start(mut self, pos: impl Into<Pos3>) -> Self {
        let pos = pos.into();
        if self.grid.contains(pos) {
            self.query.starts.push(self.grid.size.stack(pos));
        } else {
            self.stray.get_or_insert(pos);
        }
        self
    }

    /// Adds several starts.
    pub fn starts(self, positions: impl IntoIterator<Item = impl Into<Pos3>>) -> Self {
        positions.into_iter().fold(self, Self::start)
    }

    /// Adds a start on every cell of the grid's six faces, or with flat moves on the rim of each floor.
    pub fn start_outside(mut self) -> Self {
        self.query.outside = true;
        self
    }

    /// Looks no farther than `steps` from a start: see [`Search::step_limit`](crate::Search::step_limit).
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

    /// A shortest path from the nearest start to `goal`, or `None` if there is none.
    ///
    /// # Errors
    /// If a start or the goal is outside the grid, or the step limit stops the search.
    pub fn path_to(self, goal: impl Into<Pos3>) -> Result<Option<Path<Pos3>>, SearchError> {
        self.path_to_nearest([goal])
    }

    /// A shortest path to whichever of `goals` is the fewest steps away.
    ///
    /// # Errors
    /// If a start or a goal is outside the grid, or the step limit stops the search.
    #[doc(alias = "nearest")]
    pub fn path_to_nearest(
        mut self,
        goals: impl IntoIterator<Item = impl Into<Pos3>>,
    ) -> Result<Option<Path<Pos3>>, SearchError> {
        let frame = self.gather()?;
        let goals: Vec<Pos> =
            goals.into_iter().map(|goal| in_volume(frame.floors, goal.into())).collect::<Result<_, _>>()?;
        let (trip, mut workspace) = self.query.request(&goals, self.scratch)?;
        let cells = volume::path(&stacked(self.grid, &self.is_open), trip, &mut workspace)?;
        Ok(cells.map(|cells| Path(frame.unstack_all(cells))))
    }

    /// A shortest path to the nearest cell that `is_goal` accepts. It is asked once a cell, nearest first.
    ///
    /// # Errors
    /// If a start is outside the grid, or the step limit stops the search.
    pub fn path_until(
        mut self,
        mut is_goal: impl FnMut(Pos3, &T) -> bool,
    ) -> Result<Option<Path<Pos3>>, SearchError> {
        let frame = self.gather()?;
        let (trip, mut workspace) = self.query.request(&[], self.scratch)?;
        let cells =
            steps::path_until(&stacked(self.grid, &self.is_open), trip, &mut workspace, &mut |bfs| {
                let mut frontier = bfs.frontier().iter().map(|&cell| frame.unstack(bfs.pos(cell)));
                frontier.find(|&pos| is_goal(pos, self.grid.cell(pos))).map(|pos| frame.stack(pos))
            })?;
        Ok(cells.map(|cells| Path(frame.unstack_all(cells))))
    }

    /// A shortest path to `goal`, or else to the cell closest to it that is in reach and within the step limit.
    ///
    /// Closeness is the number of moves if there were no walls. With flat moves it is as for
    /// [`Search::path_towards`](crate::Search::path_towards), and one more for each floor.
    ///
    /// # Errors
    /// If a start or the goal is outside the grid.
    #[doc(alias("path_toward", "closest", "best_effort"))]
    pub fn path_towards(mut self, goal: impl Into<Pos3>) -> Result<Option<Path<Pos3>>, SearchError> {
        let frame = self.gather()?;
        let goals = [in_volume(frame.floors, goal.into())?];
        let (trip, mut workspace) = self.query.request(&goals, self.scratch)?;
        let cells = volume::path_towards(&stacked(self.grid, &self.is_open), trip, &mut workspace)?;
        Ok(cells.map(|cells| Path(frame.unstack_all(cells))))
    }

    /// The steps from the nearest start to every cell in reach: see [`Search::distances`](crate::Search::distances).
    ///
    /// # Errors
    /// If a start is outside the grid, or the memory is refused.
    #[doc(alias = "distance_field")]
    pub fn distances(mut self) -> Result<Distances<Pos3>, SearchError> {
        let frame = self.gather()?;
        let (trip, mut workspace) = self.query.request(&[], self.scratch)?;
        Ok(fields::distances(&stacked(self.grid, &self.is_open), trip, &mut workspace)?.framed(frame))
    }

    /// Every shortest path from the nearest starts to `goal`: their cells and their number.
    ///
    /// # Errors
    /// If a start or the goal is outside the grid, or the step limit stops the search.
    #[doc(alias = "count_paths")]
    pub fn all_paths_to(mut self, goal: impl Into<Pos3>) -> Result<Option<ShortestPaths<Pos3>>, SearchError> {
        let frame = self.gather()?;
        let goal = in_volume(frame.floors, goal.into())?;
        let paths = self.query.all_paths_to(&stacked(self.grid, &self.is_open), goal, self.scratch)?;
        Ok(paths.map(|paths| paths.framed(frame)))
    }

    /// Everything that the starts can reach.
    ///
    /// # Errors
    /// If a start is outside the grid, or a step limit is set.
    #[doc(alias("fill", "flood_fill", "reachable"))]
    pub fn flood(mut self) -> Result<Region<Pos3>, SearchError> {
        let frame = self.gather()?;
        self.query.check_no_limit()?;
        let mut map: &dyn Passability = &stacked(self.grid, &self.is_open);
        Ok(areas::flood(&mut map, self.query.trip(&[]), false, self.scratch)?.framed(frame))
    }

    /// Groups all open cells by which can reach which. It needs no starts, and they do not change it.
    ///
    /// # Errors
    /// If some move has no opposite, a start is outside the grid, or a step limit is set.
    #[doc(alias("islands", "connected_components"))]
    pub fn components(mut self) -> Result<Components<Pos3>, SearchError> {
        let frame = self.gather()?;
        self.query.check_for_components()?;
        let map = &stacked(self.grid, &self.is_open);
        Ok(areas::label_volume(map, self.query.shape, &self.query.moves).framed(frame))
    }

    /// Each cell in reach with its distance, nearest first. It searches only as far as it is pulled.
    ///
    /// # Errors
    /// If a start is outside the grid.
    #[doc(alias = "iter")]
    pub fn breadth_first(mut self) -> Result<BreadthFirst3<'a, T, F>, SearchError> {
        self.gather()?;
        let Self { grid, is_open, query, scratch, .. } = self;
        let search = Paused::new(&stacked(grid, &is_open), query, scratch)?;
        Ok(BreadthFirst3 { grid, is_open, search })
    }

    /// Checks the starts, and adds those of the rim.
    fn gather(&mut self) -> Result<Frame<Pos3>, SearchError> {
        let floors = self.grid.size;
        self.stray.map(|start| in_volume(floors, start)).transpose()?;
        if core::mem::take(&mut self.query.outside) {
            self.query.starts.extend(self.query.moves.rim_of_floors().map(|pos| floors.stack(pos)));
        }
        Ok(Frame::of(floors))
    }
}

/// A function of its own, so that a closure's readers are compiled once and not for each query.
fn stacked<T>(grid: Grid3<T, &[T]>, is_open: &impl Fn(Pos3, &T) -> bool) -> Stacked<impl Passability> {
    let floors = grid.size;
    let policy = OpenIf(move |pos, cell: &T| is_open(floors.unpack(pos), cell));
    Stacked { floors, packed: PolicyGrid { grid: grid.packed, policy } }
}

impl<T, F> fmt::Debug for Search3<'_, T, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Search3").field("step_limit", &self.query.limit).finish_non_exhaustive()
    }
}

/// Positions with their distances, nearest first, from [`Search3::breadth_first`].
#[must_use = "iterators are lazy"]
pub struct BreadthFirst3<'a, T, F> {
    grid: Grid3<T, &'a [T]>,
    is_open: F,
    search: Paused<'a>,
}

impl<T, F> BreadthFirst3<'_, T, F> {
    /// Whether the iterator has ended at the step limit, with more cells in reach beyond it.
    #[must_use]
    pub fn limit_reached(&self) -> bool {
        self.search.cut_off
    }
}

impl<T, F: Fn(Pos3, &T) -> bool> Iterator for BreadthFirst3<'_, T, F> {
    type Item = (Pos3, u32);

    #[inline]
    fn next(&mut self) -> Option<(Pos3, u32)> {
        let (pos, distance) = self.search.next(&stacked(self.grid, &self.is_open))?;
        Some((self.grid.size.unstack(pos), distance))
    }
}

impl<T, F: Fn(Pos3, &T) -> bool> FusedIterator for BreadthFirst3<'_, T, F> {}

impl<T, F> fmt::Debug for BreadthFirst3<'_, T, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BreadthFirst3").finish_non_exhaustive()
    }
}
