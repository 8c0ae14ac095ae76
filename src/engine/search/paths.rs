//! The queries that return one path.

use super::Search;
use super::query::{End, Query};
use crate::bitmap::passability::Passability;
use crate::engine::answer::Path;
use crate::engine::cell_policy::CellPolicy;
use crate::engine::error::{SearchError, inside};
use crate::engine::kernel::cell_bfs::Queue;
use crate::engine::kernel::{Outcome, block_bfs, greedy, hadlock, tiny_bfs};
use crate::engine::scratch::{Memory, Scratch};
use crate::grid::{Neighbourhood, Pos};

impl<T, P: CellPolicy<T>> Search<'_, T, P> {
    /// A shortest path from the nearest start to `goal`, or `None` if there is none.
    ///
    /// With one start and four-way or eight-way moves that do not wrap, this runs on blocks of 64 cells.
    /// See [`Search`] for an example.
    ///
    /// # Errors
    /// If a start or the goal is outside the grid, or the step limit stops the search.
    pub fn path_to(self, goal: impl Into<Pos>) -> Result<Option<Path>, SearchError> {
        self.query.path_to(&self.map, self.scratch, goal.into())
    }

    /// A shortest path to whichever of `goals` is the fewest steps away.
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
        let mut memory = Memory::of(self.scratch, |scratch| &mut scratch.queue);
        self.query.begin(memory.get(), &self.map);
        self.query.first_path(memory.get(), &self.map, |queue| {
            queue.ring().iter().copied().find(|&cell| {
                let pos = queue.pos(cell);
                is_goal(pos, self.map.grid.cell(pos))
            })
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

impl Query<'_> {
    fn path_to(&self, survey: &dyn Passability, mut scratch: Option<&mut Scratch>, goal: Pos) -> Answer {
        match self.path_on_blocks(survey, scratch.as_deref_mut(), goal)? {
            Some(Outcome::Found(cells)) => Ok(Some(Path(cells))),
            Some(Outcome::NoPath) => Ok(None),
            // Only the queue can tell whether the starts reach anything beyond the limit.
            Some(Outcome::TooLong) | None => {
                self.path_to_nearest(survey, scratch, &mut core::iter::once(goal))
            }
        }
    }

    /// Checks the input, and runs a block kernel if one fits.
    fn path_on_blocks(
        &self,
        survey: &dyn Passability,
        scratch: Option<&mut Scratch>,
        goal: Pos,
    ) -> Result<Option<Outcome>, SearchError> {
        self.check_starts()?;
        inside(self.shape, goal)?;
        let Some(ends) = self.lone_start().filter(|&start| start != goal).map(|start| [start, goal]) else {
            return Ok(None);
        };
        let limit = self.limit.unwrap_or(u32::MAX) as usize;
        let four_way = self.moves.moves_like(&Neighbourhood::FOUR);
        Ok(if four_way && let Some(cells) = greedy::path(survey, ends, limit) {
            Some(Outcome::Found(cells))
        } else if four_way && tiny_bfs::fits(self.shape) {
            Some(tiny_bfs::path(survey, self.shape, ends, limit))
        } else if four_way {
            let mut memory = Memory::of(scratch, |scratch| &mut scratch.levels);
            Some(hadlock::path(memory.get(), survey, self.shape, ends, limit))
        } else if self.moves.moves_like(&Neighbourhood::EIGHT) {
            let mut memory = Memory::of(scratch, |scratch| &mut scratch.rings);
            Some(block_bfs::path(memory.get(), survey, self.shape, self.moves.corners(), ends, limit))
        } else {
            None
        })
    }

    fn path_to_nearest(
        &self,
        survey: &dyn Passability,
        scratch: Option<&mut Scratch>,
        goals: &mut dyn Iterator<Item = Pos>,
    ) -> Answer {
        self.check_starts()?;
        let mut memory = Memory::of(scratch, |scratch| &mut scratch.queue);
        let queue = memory.get();
        self.begin(queue, survey);
        for goal in goals {
            queue.add_goal(survey, inside(self.shape, goal)?);
        }
        self.first_path(queue, survey, Queue::goal_in_ring)
    }

    fn first_path(
        &self,
        queue: &mut Queue,
        survey: &dyn Passability,
        mut find_goal: impl FnMut(&Queue) -> Option<u32>,
    ) -> Answer {
        let end = self.each_ring(queue, survey, |queue| find_goal(queue));
        Ok(end.into_result()?.map(|cell| Path(queue.trace(&self.moves, queue.pos(cell), queue.distance()))))
    }

    fn path_towards(&self, survey: &dyn Passability, mut scratch: Option<&mut Scratch>, goal: Pos) -> Answer {
        if let Some(Outcome::Found(cells)) = self.path_on_blocks(survey, scratch.as_deref_mut(), goal)? {
            return Ok(Some(Path(cells)));
        }
        let mut memory = Memory::of(scratch, |scratch| &mut scratch.queue);
        let (queue, gap_between) = (memory.get(), self.moves.metric(self.shape));
        let mut closest: Option<(usize, Pos, u32)> = None;
        self.begin(queue, survey);
        let _: End<()> = self.each_ring(queue, survey, |queue| {
            for pos in queue.ring().iter().map(|&cell| queue.pos(cell)) {
                let gap = gap_between(pos, goal);
                if closest.is_none_or(|(least, ..)| gap < least) {
                    closest = Some((gap, pos, queue.distance()));
                }
            }
            matches!(closest, Some((0, ..))).then_some(())
        });
        Ok(closest.map(|(_, pos, distance)| Path(queue.trace(&self.moves, pos, distance))))
    }
}
