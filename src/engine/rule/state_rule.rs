//! The policy of a walker who carries a state over the moves of a neighbourhood.
#![expect(clippy::inline_always, reason = "the rule must see each offset as a constant")]

use core::fmt;
use core::hash::Hash;
use core::marker::PhantomData;

use super::gait::Gait;
use super::move_policy::{MovePolicy, Moves, Node, Stateful};
use super::offers::{ExpandBatch, Offers};
use crate::bitmap::bits::{self, SIDE};
use crate::engine::frontier::{Expand, Frontier, Place};
use crate::engine::ground::{Bearing, EntryRule, Step};
use crate::grid::{Corners, Grid, Pos};

/// Either kind of closure. Users can neither name nor implement it.
pub trait Judge<T, S> {
    /// Whether it looks only at the cell that is entered, and every move costs 1.
    const IS_ON_ENTRY: bool;

    /// The state after a step, and the step's cost.
    fn judge(&self, step: Step<'_, T>, state: &S) -> Option<(S, u64)>;

    /// The state after entering a cell, if that is all that the rule looks at.
    fn enter(&self, _: Pos, _: &T, _: &S) -> Option<S> {
        None
    }
}

#[derive(Debug)]
pub struct OnEntry<F>(pub(crate) F);

impl<T, S, F: Fn(Pos, &T, &S) -> Option<S>> Judge<T, S> for OnEntry<F> {
    const IS_ON_ENTRY: bool = true;

    #[inline(always)]
    fn judge(&self, step: Step<'_, T>, state: &S) -> Option<(S, u64)> {
        self.0(step.to, step.to_cell, state).map(|next| (next, 1))
    }

    #[inline(always)]
    fn enter(&self, pos: Pos, cell: &T, state: &S) -> Option<S> {
        self.0(pos, cell, state)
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

    /// Where a move leads, if it is legal, in which state and for what price.
    #[inline(always)]
    fn try_move(&self, from: Pos, offset: (isize, isize), state: &S) -> Option<(Pos, S, u64)> {
        let moves = &self.gait.expander.moves;
        let mut to = from.shifted(offset);
        if !self.grid.shape().contains(to) {
            to = self.grid.shape().step_across_edge(from, offset, moves.wrap())?;
        }
        if moves.corners() != Corners::Always && !self.passes_corner([from, to], offset, state) {
            return None;
        }
        let step = Step { from, to, from_cell: self.grid.cell(from), to_cell: self.grid.cell(to), offset };
        self.judge.judge(step, state).map(|(next, price)| (to, next, price))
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
    fn expand(&self, nodes: &[Place], bearing: Bearing, offers: Offers<'_, S>) -> bool {
        // As a local, it stays in registers.
        let mut offers = offers;
        let bearing = if J::IS_ON_ENTRY { Bearing::default() } else { bearing };
        let shape = self.grid.shape();
        let cells = self.grid.as_slice();
        let offsets = self.gait.offsets();
        let is_four_way = self.gait.is_four_way() && !self.gait.may_wait;
        let minds_corners = self.gait.expander.moves.corners() != Corners::Always;
        let reach = self.gait.expander.moves.reach();
        let inland = [shape.rows, shape.cols].map(|size| size.saturating_sub(reach.saturating_mul(2)));
        for &place in nodes {
            let index = place.cell as usize;
            let from = shape.pos(index);
            let Some(node) = &offers.fresh(place, bearing.estimate(from)) else { continue };
            let state = &offers.states[place.state as usize];
            // A macro, because the compiler would leave a closure as it is, with an offset that is no constant.
            macro_rules! offer {
                ($number:expr, $offset:expr, $cell:expr) => {
                    let (offset, cell) = ($offset, $cell);
                    let to = from.shifted(offset);
                    if !J::IS_ON_ENTRY || offers.is_first_entry(node, cell) {
                        let step = Step { from, to, from_cell: &cells[index], to_cell: &cells[cell], offset };
                        if let Some((next, price)) = self.judge.judge(step, state) {
                            offers.offer(node, $number, (cell, next, price), || {
                                bearing.rise(from, offset, price)
                            });
                        }
                    }
                };
            }
            if minds_corners
                || from.row.wrapping_sub(reach) >= inland[0]
                || from.col.wrapping_sub(reach) >= inland[1]
            {
                for (number, &offset) in offsets.iter().enumerate() {
                    if let Some((to, next, price)) = self.step(from, offset, state) {
                        offers.offer(node, number, (shape.index(to), next, price), || {
                            bearing.rise(from, offset, price)
                        });
                    }
                }
            } else if is_four_way {
                offer!(0, (-1, 0), index - shape.cols);
                offer!(1, (0, -1), index - 1);
                offer!(2, (0, 1), index + 1);
                offer!(3, (1, 0), index + shape.cols);
            } else {
                for (number, (&offset, &jump)) in offsets.iter().zip(offers.jumps).enumerate() {
                    offer!(number, offset, index.wrapping_add_signed(jump));
                }
            }
        }
        !offers.has_failed
    }

    #[inline(never)]
    fn step(&self, from: Pos, offset: (isize, isize), state: &S) -> Option<(Pos, S, u64)> {
        self.try_move(from, offset, state)
    }
}

impl<T, S: Clone + Eq + Hash, J: Judge<T, S>> Expand<S> for StateRule<'_, T, S, J> {
    fn expand(&self, from: Pos, frontier: &mut Frontier<'_, S>) {
        for &offset in self.gait.offsets() {
            if let Some((to, next, price)) = self.try_move(from, offset, frontier.state()) {
                frontier.offer(to, next, Some(price));
            }
        }
    }
}

impl<T, S: Clone + Eq, J: Judge<T, S>> EntryRule<S> for StateRule<'_, T, S, J> {
    fn enter(&self, pos: Pos, state: &S) -> Option<S> {
        self.judge.enter(pos, self.grid.cell(pos), state)
    }

    fn sort_block(&self, origin: Pos, state: &S, expected: &S) -> [u64; 2] {
        let shape = self.grid.shape();
        // At the edges it reads cells that are inside, and drops them afterwards.
        let col = origin.col.min(shape.cols - SIDE);
        let first = |down: usize| Pos::new((origin.row + down).min(shape.rows - 1), col);
        let cells = self.grid.as_slice();
        let (state, expected) = (state.clone(), expected.clone());
        let mut bytes = [[0; SIDE]; SIDE];
        // Column by column, the loop is too long to be unrolled. Only then is a rule that branches vectorised.
        macro_rules! read {
            ($($down:literal)*) => {
                let rows = [$(&cells[shape.index(first($down))..][..SIDE]),*];
                for along in 0..SIDE {$(
                    let verdict = self.judge.enter(Pos::new(first($down).row, col + along), &rows[$down][along], &state);
                    let is_open = u8::from(verdict.is_some());
                    let next = verdict.unwrap_or_else(|| state.clone());
                    let keeps = u8::from(next == state);
                    bytes[$down][along] = (keeps ^ 1) | ((keeps | u8::from(next == expected)) & is_open) << 1;
                )*}
            };
        }
        read!(0 1 2 3 4 5 6 7);
        let inside = bits::top_left(shape.rows - origin.row, shape.cols - origin.col);
        bits::pack_planes(|row| bytes[row]).map(|cells| cells >> (origin.col - col) & inside)
    }
}

impl<T, S: Clone + Eq + Hash, J: Judge<T, S>> MovePolicy<T> for StateRule<'_, T, S, J> {
    type State = S;

    fn moves(&self, node: Node<'_, T, S>, out: &mut Moves<S>) {
        let moves = self.gait.offsets().iter().filter_map(|&offset| self.step(node.pos, offset, node.state));
        moves.for_each(|(to, next, price)| out.push(to, next, price));
    }

    fn estimate(&self, from: Pos, _: &S, goal: Pos) -> u64 {
        self.gait.estimate(from, &[goal])
    }

    fn moves_from_outside(&self, grid: &Grid<T, &[T]>, state: &S, out: &mut Moves<S>) {
        for pos in grid.rim(&self.gait.expander.moves) {
            let step =
                Step { from: pos, to: pos, from_cell: &grid[pos], to_cell: &grid[pos], offset: (0, 0) };
            if let Some((next, price)) = self.judge.judge(step, state) {
                out.push(pos, next, price);
            }
        }
    }

    #[inline]
    fn __stateful(&self) -> Option<Stateful<'_, S>> {
        Some(Stateful {
            gait: &self.gait,
            singly: self,
            batches: self,
            entries: if J::IS_ON_ENTRY { Some(self) } else { None },
        })
    }
}

impl<T, S, J> fmt::Debug for StateRule<'_, T, S, J> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("StateRule").field("moves", &self.gait.expander.moves).finish_non_exhaustive()
    }
}
