//! The queries that are answered from a distance field.

use alloc::borrow::Cow;
use alloc::boxed::Box;

use super::Search;
use super::query::Query;
use crate::allowance::{Allowance, Refused};
use crate::bitmap::passability::Passability;
use crate::engine::answer::{Distances, Field, ShortestPaths};
use crate::engine::cell_policy::CellPolicy;
use crate::engine::error::{SearchError, inside};
use crate::engine::field::{CellMap, CellMapBuilder, Prices, Ranks, Seed, Seeds, Surface};
use crate::engine::fill::{FieldKernel, Filled};
use crate::engine::scratch::{FieldMemory, Memory, Scratch};
use crate::grid::{Neighbourhood, Pos, narrow};

impl<T, P: CellPolicy<T>> Search<'_, T, P> {
    /// The steps from the nearest start to every cell in reach and within the step limit.
    ///
    /// The answer takes four bytes for each cell of the grid. With a step limit, the time and the answer are in
    /// proportion to the cells reached.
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
    /// If a start is outside the grid, or the memory is refused.
    pub fn distances(self) -> Result<Distances, SearchError> {
        let Self { map, query, mut scratch } = self;
        query.check_starts()?;
        let outward = query.field(&map, scratch.as_deref_mut())?;
        let homeward =
            (!query.moves.is_symmetric()).then(|| query.reversed().field(&map, scratch)).transpose()?;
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
        let field = query.field_until(&map, scratch, |pos| pos == goal)?;
        query.check_not_cut_off(!field.complete)?;
        Ok(ShortestPaths::sweep(&field, goal))
    }
}

impl Query<'_> {
    fn field(&self, map: &dyn Passability, mut scratch: Option<&mut Scratch>) -> Result<Field, Refused> {
        let Some(connectivity) = self.moves.connectivity().filter(|_| self.shape.len() > 0) else {
            return self.field_until(map, scratch, |_| false);
        };
        // A limit may keep the field small, and then the whole grid is not worth reading.
        if self.limit.is_some() {
            let mut left = CellMap::most_listed(self.shape);
            let is_large = |_| {
                left = left.saturating_sub(1);
                left == 0
            };
            let field = self.field_until(map, scratch.as_deref_mut(), is_large)?;
            if left > 0 {
                return Ok(field);
            }
        }
        let mut memory = Memory::of(scratch, |scratch| &mut scratch.field);
        let FieldMemory { open, fill, .. } = memory.get();
        let allowance = &mut Allowance::new(None);
        open.load_from(map, self.shape, allowance)?;
        let mut ranks = Ranks::unreached(open, allowance)?;
        let starts = self.each_start().filter(|&start| open.is_open(start));
        let list = starts.map(|start| Seed { rank: 1, cell: narrow(ranks.layout.index(start)) }).collect();
        let seeds = Seeds { list, resume: false };
        let surface = Surface { open, prices: Prices::steps(connectivity), codes: &[] };
        let kernel = FieldKernel::choose(surface, &seeds).unwrap_or(FieldKernel::Dial);
        let filled = kernel.fill(fill, &mut ranks, surface, seeds, self.limit.map(u64::from), allowance)?;
        let moves = Neighbourhood::clone(&self.moves);
        Ok(Field { cells: CellMap::Dense(ranks), moves, complete: filled == Filled::Whole })
    }

    /// The distances of every frontier up to the first that has a cell which `is_last`.
    fn field_until(
        &self,
        map: &dyn Passability,
        scratch: Option<&mut Scratch>,
        mut is_last: impl FnMut(Pos) -> bool,
    ) -> Result<Field, Refused> {
        let mut memory = Memory::of(scratch, |scratch| &mut scratch.cell_bfs);
        let bfs = memory.get();
        let allowance = &mut Allowance::new(None);
        let mut cells = CellMapBuilder::new(self.shape);
        self.begin(bfs, map);
        let ended = bfs.find(map, &self.moves, |bfs| {
            bfs.forget();
            let mut has_last = false;
            let noted = bfs.frontier().iter().map(|&cell| bfs.pos(cell)).try_for_each(|pos| {
                has_last |= is_last(pos);
                cells.insert(pos, bfs.distance(), allowance)
            });
            (has_last || noted.is_err()).then_some(noted)
        });
        ended.transpose()?;
        Ok(Field {
            cells: cells.finish(),
            moves: Neighbourhood::clone(&self.moves),
            complete: !bfs.is_cut_off(),
        })
    }

    /// The same starts, with every move taken backwards.
    fn reversed(&self) -> Self {
        let moves = Cow::Owned(self.moves.reversed(self.shape));
        Self { moves, starts: self.each_start().collect(), outside: false, ..*self }
    }
}
