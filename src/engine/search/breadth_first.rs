use core::fmt;
use core::iter::FusedIterator;

use super::Search;
use super::query::Query;
use crate::bitmap::passability::Passability;
use crate::engine::error::SearchError;
use crate::engine::kernel::cell_bfs::CellBfs;
use crate::engine::rule::{CellPolicy, PolicyGrid};
use crate::engine::strategy::{Memory, Scratch, steps};
use crate::grid::Pos;

impl<'a, T, P: CellPolicy<T>> Search<'a, T, P> {
    /// Each cell in reach with its distance, nearest first. It searches only as far as it is pulled.
    ///
    /// ```
    /// use gridwave::{Grid, Pos, Search};
    ///
    /// let grid = Grid::filled(1000, 1000, true)?;
    /// let mut cells = Search::over(&grid, |_, &open| open).start((0, 0)).breadth_first()?;
    /// assert_eq!(cells.next(), Some((Pos::new(0, 0), 0)));
    /// // ...and later, from where it paused:
    /// assert_eq!(cells.take_while(|&(_, distance)| distance <= 2).count(), 5);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If a start is outside the grid.
    #[doc(alias = "iter")]
    pub fn breadth_first(self) -> Result<BreadthFirst<'a, T, P>, SearchError> {
        let search = Paused::new(&self.map, self.query, self.scratch)?;
        Ok(BreadthFirst { map: self.map, search })
    }
}

/// A search that goes on as it is pulled.
pub(super) struct Paused<'a> {
    query: Query<'a>,
    memory: Memory<'a, CellBfs>,
    /// How many cells of the frontier have been given out.
    given: usize,
    pub(super) cut_off: bool,
}

impl<'a> Paused<'a> {
    #[inline]
    pub(super) fn new(
        map: &dyn Passability,
        mut query: Query<'a>,
        scratch: Option<&'a mut Scratch>,
    ) -> Result<Self, SearchError> {
        query.gather(&[])?;
        let memory = steps::paused(map, query.trip(&[]), scratch);
        Ok(Self { query, memory, given: 0, cut_off: false })
    }

    #[inline]
    pub(super) fn next(&mut self, map: &dyn Passability) -> Option<(Pos, u32)> {
        let bfs = self.memory.get();
        if self.given > 0 && self.given == bfs.frontier().len() {
            bfs.forget();
            bfs.advance(map, &self.query.moves);
            self.given = 0;
            self.cut_off = bfs.is_cut_off();
        }
        let cell = *bfs.frontier().get(self.given)?;
        self.given += 1;
        Some((bfs.pos(cell), bfs.distance()))
    }
}

/// Positions with their distances, nearest first, from [`Search::breadth_first`].
#[must_use = "iterators are lazy"]
pub struct BreadthFirst<'a, T, P> {
    map: PolicyGrid<'a, T, P>,
    search: Paused<'a>,
}

impl<T, P> BreadthFirst<'_, T, P> {
    /// Whether the iterator has ended at the step limit, with more cells in reach beyond it.
    #[must_use]
    pub fn limit_reached(&self) -> bool {
        self.search.cut_off
    }
}

impl<T, P: CellPolicy<T>> Iterator for BreadthFirst<'_, T, P> {
    type Item = (Pos, u32);

    #[inline]
    fn next(&mut self) -> Option<(Pos, u32)> {
        self.search.next(&self.map)
    }
}

impl<T, P: CellPolicy<T>> FusedIterator for BreadthFirst<'_, T, P> {}

impl<T, P> fmt::Debug for BreadthFirst<'_, T, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BreadthFirst").field("query", &self.search.query).finish_non_exhaustive()
    }
}
