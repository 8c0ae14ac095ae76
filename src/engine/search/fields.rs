//! The queries that are answered from a distance field.

use alloc::borrow::Cow;
use alloc::boxed::Box;

use super::Search;
use super::query::Query;
use crate::bitmap::blocks::PaddedLayout;
use crate::bitmap::passability::Passability;
use crate::engine::answer::{Distances, Field, ShortestPaths};
use crate::engine::cell_policy::CellPolicy;
use crate::engine::error::{SearchError, inside};
use crate::engine::scratch::{Memory, Scratch};
use crate::grid::{Neighbourhood, Pos};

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
        query.check_not_cut_off(!field.complete)?;
        Ok(ShortestPaths::sweep(&field, goal))
    }
}

impl Query<'_> {
    /// The distances of every frontier up to the one that holds `goal`.
    fn field(&self, map: &dyn Passability, scratch: Option<&mut Scratch>, goal: Option<Pos>) -> Field {
        let mut memory = Memory::of(scratch, |scratch| &mut scratch.field);
        let bfs = memory.get();
        let is_whole = self.limit.is_none() && goal.is_none();
        bfs.begin_field(self.shape, &self.moves, self.limit, is_whole.then_some(map));
        self.each_start().for_each(|start| bfs.add_start(map, start));
        bfs.find(map, &self.moves, |bfs| {
            bfs.forget();
            goal.filter(|&goal| bfs.has_taken(goal))
        });
        Field {
            layout: PaddedLayout { shape: self.shape },
            moves: Neighbourhood::clone(&self.moves),
            ranks: bfs.take_ranks(),
            complete: !bfs.is_cut_off(),
        }
    }

    /// The same starts, with every move taken backwards.
    fn reversed(&self) -> Self {
        let moves = Cow::Owned(self.moves.reversed(self.shape));
        Self { moves, starts: self.each_start().collect(), outside: false, ..*self }
    }
}
