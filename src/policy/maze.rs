use core::fmt;

use crate::engine::{Access, CellPolicy, Path, Search, SearchError};
use crate::grid::{Grid, Pos};

/// The policy of a maze: each cell is open or a wall, by its value alone.
///
/// ```
/// use gridwave::{Grid, MazeDistance, Search};
///
/// let grid = Grid::from_rows([[1, 0], [1, 1]])?;
/// let distances = Search::new(&grid, MazeDistance::new(|&cell| cell == 1)).start((0, 0)).distances()?;
/// assert_eq!(distances.get((1, 1)), Some(2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy)]
pub struct MazeDistance<F> {
    is_open: F,
}

impl<F> MazeDistance<F> {
    /// A maze of the cells for which `is_open` holds.
    #[must_use]
    pub fn new<T>(is_open: F) -> Self
    where
        F: Fn(&T) -> bool,
    {
        Self { is_open }
    }
}

impl<T, F: Fn(&T) -> bool> CellPolicy<T> for MazeDistance<F> {
    #[inline]
    fn access(&self, _: Pos, cell: &T) -> Access {
        if (self.is_open)(cell) { Access::Open } else { Access::Wall }
    }
}

impl<F> fmt::Debug for MazeDistance<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MazeDistance").finish_non_exhaustive()
    }
}

/// A shortest four-way path through the cells for which `is_open` holds, or `None` if there is none.
///
/// For other moves, several starts or goals, or many queries in a row, use [`Search`].
///
/// ```
/// use gridwave::{Grid, shortest_path};
///
/// let maze: Grid<char> = "..#\n#..".parse()?;
/// let path = shortest_path(&maze, (0, 0), (1, 2), |&cell| cell != '#')?.expect("a way through");
/// assert_eq!((path.steps(), path.cells().len()), (3, 4));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If `start` or `goal` is outside the grid. One on a wall is no error: it is unreachable.
pub fn shortest_path<T, S: AsRef<[T]>>(
    grid: &Grid<T, S>,
    start: impl Into<Pos>,
    goal: impl Into<Pos>,
    is_open: impl Fn(&T) -> bool,
) -> Result<Option<Path>, SearchError> {
    Search::new(grid, MazeDistance::new(is_open)).start(start).path_to(goal)
}
