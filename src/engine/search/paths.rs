//! The queries that return one path.

use smallvec::SmallVec;

use super::Search;
use super::query::Query;
use super::strategy::{MOST_PAIRS, PathJob, path_kernels};
use crate::bitmap::passability::Passability;
use crate::engine::answer::Path;
use crate::engine::cell_policy::CellPolicy;
use crate::engine::error::{SearchError, inside};
use crate::engine::kernel::Outcome;
use crate::engine::kernel::cell_bfs::CellBfs;
use crate::engine::scratch::{Memory, Scratch};
use crate::grid::{Pos, Shape};

impl<T, P: CellPolicy<T>> Search<'_, T, P> {
    /// A shortest path from the nearest start to `goal`, or `None` if there is none.
    ///
    /// With up to 64 starts, and four-way or eight-way moves that do not wrap, this runs on blocks of cells.
    /// See [`Search`] for an example.
    ///
    /// # Errors
    /// If a start or the goal is outside the grid, or the step limit stops the search.
    pub fn path_to(self, goal: impl Into<Pos>) -> Result<Option<Path>, SearchError> {
        self.query.path_to(&self.map, self.scratch, &[goal.into()])
    }

    /// A shortest path to whichever of `goals` is the fewest steps away.
    ///
    /// From one start, up to 64 goals run on blocks of cells, as [`path_to`](Self::path_to) does.
    ///
    /// ```
    /// use gridwave::{Grid, Pos, Search};
    ///
    /// let grid = Grid::filled(12, 12, true)?;
    /// let path = Search::over(&grid, |_, &open| open).start((0, 0)).path_to_nearest([(11, 11), (2, 3)])?;
    /// assert_eq!(path.map(|path| path.end()), Some(Pos::new(2, 3)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If a start or a goal is outside the grid, or the step limit stops the search.
    pub fn path_to_nearest(
        self,
        goals: impl IntoIterator<Item = impl Into<Pos>>,
    ) -> Result<Option<Path>, SearchError> {
        self.query.path_to_nearest(&self.map, self.scratch, &mut goals.into_iter().map(Into::into))
    }

    /// A shortest path to the nearest cell that `is_goal` accepts. It is asked once a cell, nearest first.
    ///
    /// ```
    /// use gridwave::{Grid, Search};
    ///
    /// let grid: Grid<char> = "$#...$".parse()?;
    /// let path = Search::over(&grid, |_, &cell| cell != '#').start((0, 2)).path_until(|_, &cell| cell == '$')?;
    /// assert_eq!(path.map(|path| path.steps()), Some(3));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If a start is outside the grid, or the step limit stops the search.
    pub fn path_until(self, mut is_goal: impl FnMut(Pos, &T) -> bool) -> Result<Option<Path>, SearchError> {
        self.query.check_starts()?;
        let mut memory = Memory::of(self.scratch, |scratch| &mut scratch.cell_bfs);
        self.query.begin(memory.get(), &self.map);
        self.query.first_path(memory.get(), &self.map, |bfs| {
            let mut frontier = bfs.frontier().iter().map(|&cell| bfs.pos(cell));
            frontier.find(|&pos| is_goal(pos, self.map.grid.cell(pos)))
        })
    }

    /// A shortest path to `goal`, or else to the cell closest to it that is in reach and within the step limit.
    ///
    /// Of equally close cells it takes the one with the shortest path. Closeness ignores walls: it is the
    /// number of eight-way or hex moves in those neighbourhoods and the Manhattan distance in all others,
    /// across the joined edges too. The answer is `None` only if no start is open.
    ///
    /// ```
    /// use gridwave::{Grid, Pos, Search};
    ///
    /// let grid: Grid<char> = "...#.".parse()?;
    /// let path = Search::over(&grid, |_, &cell| cell != '#').start((0, 0)).path_towards((0, 4))?;
    /// assert_eq!(path.map(|path| path.end()), Some(Pos::new(0, 2)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If a start or the goal is outside the grid.
    #[doc(alias("path_toward", "closest", "best_effort"))]
    pub fn path_towards(self, goal: impl Into<Pos>) -> Result<Option<Path>, SearchError> {
        self.query.path_towards(&self.map, self.scratch, goal.into())
    }
}

type Answer = Result<Option<Path>, SearchError>;

/// The cell that is closest to the goal so far.
#[derive(Clone, Copy)]
struct Closest {
    pos: Pos,
    gap: usize,
    distance: u32,
}

impl Query<'_> {
    fn path_to(&self, map: &dyn Passability, mut scratch: Option<&mut Scratch>, goals: &[Pos]) -> Answer {
        match self.path_on_bits(map, scratch.as_deref_mut(), goals)? {
            Some(Outcome::Found(cells)) => Ok(Some(Path(cells))),
            Some(Outcome::NoPath) => Ok(None),
            // Only `cell_bfs` can tell whether the starts reach anything beyond the limit.
            Some(Outcome::TooLong) | None => self.path_by_cells(map, scratch, &mut goals.iter().copied()),
        }
    }

    fn path_to_nearest(
        &self,
        map: &dyn Passability,
        scratch: Option<&mut Scratch>,
        goals: &mut dyn Iterator<Item = Pos>,
    ) -> Answer {
        // Only as many are held as fit on the stack.
        let mut first = SmallVec::<[Pos; MOST_PAIRS]>::new();
        while let Some(goal) = goals.next() {
            if first.len() == MOST_PAIRS {
                return self.path_by_cells(map, scratch, &mut first.into_iter().chain([goal]).chain(goals));
            }
            first.push(goal);
        }
        self.path_to(map, scratch, &first)
    }

    /// Checks the input, and runs the fast kernels if they fit.
    fn path_on_bits(
        &self,
        map: &dyn Passability,
        mut scratch: Option<&mut Scratch>,
        goals: &[Pos],
    ) -> Result<Option<Outcome>, SearchError> {
        self.check_starts()?;
        for &goal in goals {
            inside(self.shape, goal)?;
        }
        let limit = self.limit.unwrap_or(u32::MAX) as usize;
        let corners = self.moves.corners();
        let job = PathJob { map, shape: self.shape, corners, starts: &self.starts, goals, limit };
        let kernels = path_kernels(self, goals).unwrap_or_default();
        Ok(kernels.iter().find_map(|kernel| kernel.run(&job, scratch.as_deref_mut())))
    }

    fn path_by_cells(
        &self,
        map: &dyn Passability,
        scratch: Option<&mut Scratch>,
        goals: &mut dyn Iterator<Item = Pos>,
    ) -> Answer {
        self.check_starts()?;
        let mut memory = Memory::of(scratch, |scratch| &mut scratch.cell_bfs);
        let bfs = memory.get();
        self.begin(bfs, map);
        for goal in goals {
            bfs.add_goal(map, inside(self.shape, goal)?);
        }
        self.first_path(bfs, map, CellBfs::goal_in_frontier)
    }

    /// The path to the first cell that `find_goal` picks from a frontier.
    fn first_path(
        &self,
        bfs: &mut CellBfs,
        map: &dyn Passability,
        mut find_goal: impl FnMut(&CellBfs) -> Option<Pos>,
    ) -> Answer {
        let goal = bfs.find(map, &self.moves, |bfs| find_goal(bfs));
        self.check_not_cut_off(bfs.is_cut_off())?;
        Ok(goal.map(|goal| Path(bfs.trace(&self.moves, goal, bfs.distance()))))
    }

    fn path_towards(&self, map: &dyn Passability, mut scratch: Option<&mut Scratch>, goal: Pos) -> Answer {
        if let Some(Outcome::Found(cells)) = self.path_on_bits(map, scratch.as_deref_mut(), &[goal])? {
            return Ok(Some(Path(cells)));
        }
        let mut memory = Memory::of(scratch, |scratch| &mut scratch.cell_bfs);
        let bfs = memory.get();
        let gap_between = self.moves.metric(self.shape);
        let mut closest: Option<Closest> = None;
        self.begin(bfs, map);
        bfs.find(map, &self.moves, |bfs| {
            for pos in bfs.frontier().iter().map(|&cell| bfs.pos(cell)) {
                let gap = gap_between(pos, goal);
                if closest.is_none_or(|closest| gap < closest.gap) {
                    closest = Some(Closest { pos, gap, distance: bfs.distance() });
                }
            }
            closest.filter(|closest| closest.gap == 0)
        });
        Ok(closest.map(|closest| Path(bfs.trace(&self.moves, closest.pos, closest.distance))))
    }
}

/// A four-way path for another engine, by the same fast kernels. `None` if none of them fits.
pub(crate) fn four_way_path(
    map: &dyn Passability,
    shape: Shape,
    starts: impl Iterator<Item = Pos>,
    goals: &[Pos],
    limit: Option<u32>,
    scratch: Option<&mut Scratch>,
) -> Option<Outcome> {
    let mut query = Query::new(shape);
    query.starts.extend(starts);
    query.limit = limit;
    query.path_on_bits(map, scratch, goals).ok()?
}
