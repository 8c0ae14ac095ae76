//! The queries that find what is joined to what, and count no steps.

use super::Search;

use crate::engine::answer::{Components, Region};
use crate::engine::error::SearchError;
use crate::engine::rule::CellPolicy;
use crate::engine::strategy::areas;

impl<T, P: CellPolicy<T>> Search<'_, T, P> {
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
    pub fn flood(self) -> Result<Region, SearchError> {
        let Self { mut map, query, scratch } = self;
        query.check_starts()?;
        query.check_no_limit()?;
        areas::flood(&mut map, query.trip(&[]), query.outside, scratch)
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
        self.query.components(&self.map)
    }
}
