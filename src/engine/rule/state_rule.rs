//! The policy of a walker who carries a state over the moves of a neighbourhood.
#![expect(clippy::inline_always, reason = "the rule must see each offset as a constant")]

use core::fmt;
use core::hash::Hash;
use core::marker::PhantomData;

use super::gait::Gait;
use super::move_policy::{MovePolicy, Moves, Node, Stateful};
use crate::engine::frontier::{Closed, ExpandBatch, Offers};
use crate::engine::ground::Step;
use crate::grid::{Corners, Grid, Pos};

/// Either kind of closure. Users can neither name nor implement it.
pub trait Judge<T, S> {
    /// Whether it looks only at the cell that is entered, and every move costs 1.
    const IS_ON_ENTRY: bool;

    /// The state after a step, and the step's cost.
    fn judge(&self, step: Step<'_, T>, state: &S) -> Option<(S, u64)>;
}

#[derive(Debug)]
pub struct OnEntry<F>(pub(crate) F);

impl<T, S, F: Fn(Pos, &T, &S) -> Option<S>> Judge<T, S> for OnEntry<F> {
    const IS_ON_ENTRY: bool = true;

    #[inline(always)]
    fn judge(&self, step: Step<'_, T>, state: &S) -> Option<(S, u64)> {
        self.0(step.to, step.to_cell, state).map(|next| (next, 1))
    }
}

#[derive(Debug)]
pub struct OnStep<F>(pub(crate) F);

impl<T, S, F: Fn(Step<'_, T>, &S) -> Option<(S, u64)>> Judge<T, S> for OnStep<F> {
    const IS_ON_ENTRY: bool = false;

    #[inline(always)]
    fn judge(&self, step: Step<'_, T>, state: &S) -> Option<(S, u64)> {
        self.0(step, state)
    }
}

/// The policy that [`Router::with_state`](crate::Router::with_state) and
/// [`Router::with_steps`](crate::Router::with_steps) make of their closures.
pub struct StateRule<'a, T, S, J> {
    grid: Grid<T, &'a [T]>,
    pub(crate) gait: Gait<'a>,
    judge: J,
    state: PhantomData<fn(S) -> S>,
}

impl<'a, T, S, J: Judge<T, S>> StateRule<'a, T, S, J> {
    pub(crate) fn new(grid: Grid<T, &'a [T]>, judge: J) -> Self {
        Self { grid, gait: Gait::new(grid.shape(), J::IS_ON_ENTRY.into()), judge, state: PhantomData }
    }

    /// What the rule says of entering a cell from nowhere, or of staying on it.
    #[inline(always)]
    fn on_the_spot(&self, pos: Pos, cell: &T, state: &S) -> Option<(S, u64)> {
        self.judge.judge(Step { from: pos, to: pos, from_cell: cell, to_cell: cell, offset: (0, 0) }, state)
    }

    /// Passes on each legal move: its number, the position and the index that it leads to, its state and its cost.
    #[inline(always)]
    fn each_move(
        &self,
        from: Pos,
        index: usize,
        state: &S,
        mut take: impl FnMut(usize, (Pos, usize), S, u64),
    ) {
        let Gait { expander, may_wait, .. } = &self.gait;
        let shape = self.grid.shape();
        let cells = self.grid.as_slice();
        let from_cell = &cells[index];
        // Macros, because the compiler would leave closures as they are, with offsets that are no constants.
        macro_rules! ask {
            ($to:expr, $index:expr, $offset:expr) => {
                self.judge
                    .judge(Step { from, to: $to, from_cell, to_cell: &cells[$index], offset: $offset }, state)
            };
        }
        macro_rules! offer {
            ($number:expr, $to:expr, $index:expr, $offset:expr) => {
                if let Some((next, price)) = ask!($to, $index, $offset) {
                    take($number, ($to, $index), next, price);
                }
            };
        }
        let is_inland =
            from.row > 0 && from.col > 0 && from.row + 1 < shape.rows && from.col + 1 < shape.cols;
        if is_inland && self.gait.is_four_way() && !may_wait {
            offer!(0, from.shifted((-1, 0)), index - shape.cols, (-1, 0));
            offer!(1, from.shifted((0, -1)), index - 1, (0, -1));
            offer!(2, from.shifted((0, 1)), index + 1, (0, 1));
            offer!(3, from.shifted((1, 0)), index + shape.cols, (1, 0));
            return;
        }
        let offsets = expander.moves.offsets();
        let minds_corners = expander.moves.corners() != Corners::Always;
        for number in 0..offsets.len() + usize::from(*may_wait) {
            let offset = offsets.get(number).copied().unwrap_or((0, 0));
            let mut to = from.shifted(offset);
            if !shape.contains(to) {
                let Some(across) = shape.step_across_edge(from, offset, expander.moves.wrap()) else {
                    continue;
                };
                to = across;
            }
            if !minds_corners || self.passes_corner([from, to], offset, state) {
                offer!(number, to, shape.index(to), offset);
            }
        }
    }

    #[inline(never)]
    fn passes_corner(&self, [from, to]: [Pos; 2], (down, right): (isize, isize), state: &S) -> bool {
        let is_free = |to: Pos, offset| {
            let step =
                Step { from, to, from_cell: self.grid.cell(from), to_cell: self.grid.cell(to), offset };
            self.judge.judge(step, state).is_some()
        };
        down == 0
            || right == 0
            || self.gait.expander.moves.corners().allows(
                is_free(Pos::new(to.row, from.col), (down, 0)),
                is_free(Pos::new(from.row, to.col), (0, right)),
            )
    }
}

impl<T, S: Eq + Hash, J: Judge<T, S>> ExpandBatch<S> for StateRule<'_, T, S, J> {
    fn most_moves(&self) -> usize {
        self.gait.expander.moves.offsets().len() + 1
    }

    fn expand(&self, nodes: &[Closed], offers: Offers<'_, S>) -> usize {
        // As a local, it stays in registers.
        let mut offers = offers;
        for node in nodes {
            self.each_move(
                node.pos,
                node.place.cell as usize,
                &offers.states[node.place.state as usize],
                #[inline(always)]
                |number, to, next, price| offers.offer(node, number, to, next, price),
            );
        }
        offers.kept
    }
}

impl<T, S: Eq + Hash, J: Judge<T, S>> MovePolicy<T> for StateRule<'_, T, S, J> {
    type State = S;

    fn moves(&self, node: Node<'_, T, S>, out: &mut Moves<S>) {
        let index = self.grid.shape().index(node.pos);
        self.each_move(node.pos, index, node.state, |_, (to, _), next, price| out.push(to, next, price));
    }

    fn estimate(&self, from: Pos, _: &S, goal: Pos) -> u64 {
        self.gait.estimate(from, &[goal])
    }

    fn moves_from_outside(&self, grid: &Grid<T, &[T]>, state: &S, out: &mut Moves<S>) {
        for pos in grid.rim(&self.gait.expander.moves) {
            if let Some((next, price)) = self.on_the_spot(pos, &grid[pos], state) {
                out.push(pos, next, price);
            }
        }
    }

    #[inline]
    fn __stateful(&self) -> Option<Stateful<'_, S>> {
        Some(Stateful { gait: &self.gait, batches: self })
    }
}

impl<T, S, J> fmt::Debug for StateRule<'_, T, S, J> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("StateRule").field("moves", &self.gait.expander.moves).finish_non_exhaustive()
    }
}
