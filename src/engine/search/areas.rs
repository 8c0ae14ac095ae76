//! The queries that describe many cells at once.

use alloc::boxed::Box;

use super::Search;
use crate::engine::answer::{Components, Distances, Region, ShortestPaths};
use crate::engine::cell_policy::CellPolicy;
use crate::engine::error::{SearchError, inside};
use crate::engine::kernel::components::Runs;
use crate::engine::kernel::flood::flood;
use crate::engine::scratch::Memory;
use crate::grid::Pos;

impl<T, P: CellPolicy<T>> Search<'_, T, P> {
    /// The steps from the nearest start to every cell in reach and within the step limit.
    ///
    /// The answer takes four bytes for each cell of the grid. To look round a small part of a large grid,
    /// use [`breadth_first`](Self::breadth_first).
    ///
    /// ```
    /// use gridwave::{Grid, Pos, Search};
    ///
    /// let grid: Grid<char> = "...\n##.\n...".parse()?;
    /// let distances = Search::over(&grid, |_, &cell| cell != '#').start((0, 0)).distances()?;
    /// assert_eq!(distances.get((2, 0)), Some(6));
    /// assert_eq!(distances.next_step((2, 0)), Some(Pos::new(2, 1)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If a start is outside the grid.
    pub fn distances(self) -> Result<Distances, SearchError> {
        let Self { map, query, mut scratch } = self;
        query.check_starts()?;
        let outward = query.field(&map, scratch.as_deref_mut(), None);
        let homeward = (!query.moves.is_symmetric()).then(|| query.reversed().field(&map, scratch, None));
        Ok(Distances { outward, homeward: homeward.map(Box::new) })
    }

    /// Every shortest path from the nearest starts to `goal`: their cells and their number.
    ///
    /// ```
    /// use gridwave::{Grid, Search};
    ///
    /// let grid = Grid::filled(3, 3, true)?;
    /// let paths = Search::over(&grid, |_, &open| open).start((0, 0)).all_paths_to((2, 2))?.unwrap();
    /// assert_eq!((paths.steps(), paths.count(), paths.region().len()), (4, Some(6), 9));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If a start or the goal is outside the grid, or the step limit stops the search.
    #[doc(alias = "count_paths")]
    pub fn all_paths_to(self, goal: impl Into<Pos>) -> Result<Option<ShortestPaths>, SearchError> {
        let Self { map, query, scratch } = self;
        query.check_starts()?;
        let goal = inside(query.shape, goal.into())?;
        let field = query.field(&map, scratch, Some(goal));
        match query.limit {
            Some(steps) if !field.complete => Err(SearchError::LimitReached { limit: steps.into() }),
            _ => Ok(ShortestPaths::sweep(&field, goal)),
        }
    }

    /// Everything that the starts can reach. This is the one query that runs callbacks and opens gates.
    ///
    /// A start is met like any cell: a watched one is reported, and a gate waits. See [`CellPolicy`] for
    /// an example with a gate. For the cells within some steps, use [`distances`](Self::distances) with a limit.
    ///
    /// ```
    /// use gridwave::{Grid, Search};
    ///
    /// let grid: Grid<char> = ".###\n.#.#\n.###".parse()?;
    /// let sea = Search::over(&grid, |_, &cell| cell == '.').start_outside().flood()?;
    /// assert_eq!((sea.len(), sea.contains((1, 2))), (3, false));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If a start or a gate to open is outside the grid, or a step limit is set.
    #[doc(alias("fill", "flood_fill", "reachable"))]
    pub fn flood(mut self) -> Result<Region, SearchError> {
        self.query.check_starts()?;
        self.query.check_no_limit()?;
        let mut memory = Memory::of(self.scratch, |scratch| &mut scratch.flood);
        let blocks =
            flood(memory.get(), &mut self.map, &self.query.moves, &self.query.starts, self.query.outside)?;
        Ok(Region::from_blocks(self.query.shape, blocks))
    }

    /// Groups all open cells by which can reach which. It needs no starts, and they do not change it.
    ///
    /// ```
    /// use gridwave::{Grid, Search};
    ///
    /// let grid: Grid<char> = "..#.\n.##.".parse()?;
    /// let caves = Search::over(&grid, |_, &cell| cell == '.').components()?;
    /// assert_eq!(caves.sizes(), [3, 2]);
    /// assert!(!caves.joined((0, 0), (0, 3)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If some move has no opposite, a start is outside the grid, or a step limit is set.
    #[doc(alias("islands", "connected_components"))]
    pub fn components(self) -> Result<Components, SearchError> {
        self.query.check_starts()?;
        self.query.check_no_limit()?;
        if !self.query.moves.is_symmetric() {
            return Err(SearchError::OneWayMoves);
        }
        Ok(Components(Runs::label(&self.map, self.query.shape, &self.query.moves)))
    }
}
