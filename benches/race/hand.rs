//! The loop that an expert would write: a padded byte map, a flat `u32` queue, and memory that is reused.
//!
//! `N` is 4 or 8 moves. `BRANCH` chooses between an `if` and a push that always writes.

use gridwave::{Grid, Pos};

const FREE: u8 = 0;
const WALL: u8 = 0xff;

pub(crate) struct Hand {
    stride: usize,
    map: Vec<u8>,
    /// A copy of the map, in which a visited cell holds one more than the move that led to it.
    marks: Vec<u8>,
    queue: Vec<u32>,
    is_goal: Vec<bool>,
    pub(crate) field: Vec<u32>,
}

#[expect(clippy::cast_possible_truncation, reason = "the maps are small, and a check would slow the rival")]
impl Hand {
    pub(crate) fn new(grid: &Grid<u8>) -> Self {
        let map = grid.map(|&cell| if cell == b'.' { FREE } else { WALL }).padded(1, WALL).into_vec();
        let (queue, field) = (vec![0; map.len()], vec![0; map.len()]);
        Self {
            stride: grid.cols() + 2,
            marks: map.clone(),
            is_goal: vec![false; map.len()],
            map,
            queue,
            field,
        }
    }

    pub(crate) fn index(&self, pos: Pos) -> usize {
        (pos.row + 1) * self.stride + pos.col + 1
    }

    pub(crate) fn is_open(&self, index: usize) -> bool {
        self.map[index] == FREE
    }

    /// What to add, with wrapping, for each move. The straight ones come first.
    pub(crate) fn moves<const N: usize>(&self) -> [usize; N] {
        let (up, down) = (self.stride.wrapping_neg(), self.stride);
        let all = [up, 1, down, usize::MAX, up - 1, up + 1, down - 1, down + 1];
        std::array::from_fn(|side| all[side])
    }

    /// The queue loop. `visit` sees each cell with its distance, and returns whether to stop.
    #[inline]
    fn search<const N: usize, const BRANCH: bool>(
        (marks, queue): (&mut [u8], &mut [u32]),
        moves: [usize; N],
        start: usize,
        mut visit: impl FnMut(usize, u32) -> bool,
    ) -> usize {
        let (mut head, mut tail, mut distance) = (0, 1, 0);
        (queue[0], marks[start]) = (start as u32, 1);
        while head < tail {
            let ring_end = tail;
            while head < ring_end {
                let at = queue[head] as usize;
                head += 1;
                if visit(at, distance) {
                    return tail;
                }
                for (side, step) in moves.into_iter().enumerate() {
                    let next = at.wrapping_add(step);
                    let (mark, came_by) = (marks[next], side as u8 + 1);
                    if !BRANCH || mark == FREE {
                        marks[next] = mark | (u8::from(mark == FREE).wrapping_neg() & came_by);
                        queue[tail] = next as u32;
                        tail += usize::from(mark == FREE);
                    }
                }
            }
            distance += 1;
        }
        tail
    }

    fn reset(&mut self, queued: usize) {
        if queued < self.map.len() / 32 {
            self.queue[..queued].iter().for_each(|&cell| self.marks[cell as usize] = FREE);
        } else {
            self.marks.copy_from_slice(&self.map);
        }
    }

    /// The steps of the path, which is traced.
    pub(crate) fn path<const N: usize, const BRANCH: bool>(
        &mut self,
        start: Pos,
        goal: Pos,
    ) -> Option<usize> {
        let moves = self.moves::<N>();
        let start = self.index(start);
        let goal = self.index(goal);
        let queued =
            Self::search::<N, BRANCH>((&mut self.marks, &mut self.queue), moves, start, |cell, _| {
                cell == goal
            });
        let steps = (self.marks[goal] != FREE).then(|| self.trace(moves, start, goal));
        self.reset(queued);
        steps
    }

    /// The steps of the four-way path to the nearest goal, which is traced.
    pub(crate) fn nearest<const BRANCH: bool>(&mut self, start: Pos, goals: &[Pos]) -> Option<usize> {
        let moves = self.moves::<4>();
        let start = self.index(start);
        self.mark_goals(goals, true);
        let is_goal = self.is_goal.as_slice();
        let mut found = None;
        let queued =
            Self::search::<4, BRANCH>((&mut self.marks, &mut self.queue), moves, start, |cell, _| {
                if is_goal[cell] {
                    found = Some(cell);
                }
                is_goal[cell]
            });
        let steps = found.map(|goal| self.trace(moves, start, goal));
        self.mark_goals(goals, false);
        self.reset(queued);
        steps
    }

    fn mark_goals(&mut self, goals: &[Pos], is_goal: bool) {
        for &goal in goals {
            let index = self.index(goal);
            self.is_goal[index] = is_goal;
        }
    }

    fn trace<const N: usize>(&self, moves: [usize; N], start: usize, mut at: usize) -> usize {
        let mut path = vec![at as u32];
        while at != start {
            at = at.wrapping_sub(moves[usize::from(self.marks[at] - 1)]);
            path.push(at as u32);
        }
        path.reverse();
        std::hint::black_box(path).len() - 1
    }

    /// Fills `field` with distances, and `u32::MAX` where there is none.
    pub(crate) fn distances<const BRANCH: bool>(&mut self, start: Pos) {
        let (moves, start, field) = (self.moves::<4>(), self.index(start), self.field.as_mut_slice());
        field.fill(u32::MAX);
        let queued =
            Self::search::<4, BRANCH>((&mut self.marks, &mut self.queue), moves, start, |cell, distance| {
                field[cell] = distance;
                false
            });
        self.reset(queued);
    }

    /// Fills `field` with labels, and returns the size of each component.
    pub(crate) fn components<const BRANCH: bool>(&mut self) -> Vec<usize> {
        let (moves, field, mut sizes) = (self.moves::<4>(), self.field.as_mut_slice(), Vec::new());
        field.fill(u32::MAX);
        let mut from = 0;
        while let Some(skipped) = self.marks[from..].iter().position(|&mark| mark == FREE) {
            from += skipped;
            let label = sizes.len() as u32;
            sizes.push(Self::search::<4, BRANCH>(
                (&mut self.marks, &mut self.queue),
                moves,
                from,
                |cell, _| {
                    field[cell] = label;
                    false
                },
            ));
        }
        self.reset(self.map.len());
        sizes
    }
}
