use alloc::vec::Vec;
use core::fmt;

use smallvec::SmallVec;

use super::cost_table::CostTable;
use super::terrain::{Link, TerrainRef};
use crate::grid::{Grid, Neighbourhood, Pos};

/// A rule for the moves of a [`Router`](crate::Router).
///
/// ```
/// use gridwave::{Grid, MovePolicy, Moves, Neighbourhood, Node, Router};
///
/// /// Breaks through walls, while the bombs last.
/// struct Sapper;
///
/// impl MovePolicy<char> for Sapper {
///     type State = u8; // bombs left
///
///     fn moves(&self, node: Node<'_, char, u8>, out: &mut Moves<u8>) {
///         for next in node.grid().neighbours(node.pos(), &Neighbourhood::FOUR) {
///             if let Some(bombs) = node.state().checked_sub(u8::from(node.grid()[next] == '#')) {
///                 out.push(next, bombs, 1);
///             }
///         }
///     }
/// }
///
/// let grid: Grid<char> = ".#.#$\n...#.".parse()?;
/// let route = Router::new(&grid, Sapper).start_with((0, 0), 1).route_until(|node| *node.cell() == '$')?;
/// assert_eq!(route.map(|route| route.cost()), Some(6));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[diagnostic::on_unimplemented(
    note = "for a closure, call `Router::over` or `Router::with_moves`, or make a `StepCost`"
)]
#[allow(unused_variables, reason = "the names are for the reader")]
pub trait MovePolicy<T> {
    /// What the walker carries, or `()`. A [`Router`](crate::Router) needs it to be `Clone + Eq + Hash`.
    type State;

    /// Pushes every move that can be made from `node`.
    ///
    /// Only the cheapest arrival at each position and state is expanded. So this may read
    /// [`Node::cost`] where earlier is never worse, as with a spreading fire. Otherwise time belongs in `State`.
    fn moves(&self, node: Node<'_, T, Self::State>, out: &mut Moves<Self::State>);

    /// Never more than the true cost to `goal`. It need not be consistent; the closer, the faster the search.
    #[doc(alias = "heuristic")]
    fn estimate(&self, from: Pos, state: &Self::State, goal: Pos) -> u64 {
        0
    }

    /// Pushes the ways in for a walker who starts outside in `state`.
    ///
    /// By default these are all the outermost cells, at no cost. Override it if some are walls or have a price.
    fn moves_from_outside(&self, grid: &Grid<T, &[T]>, state: &Self::State, out: &mut Moves<Self::State>)
    where
        Self::State: Clone,
    {
        for pos in grid.rim(&Neighbourhood::FOUR) {
            out.push(pos, state.clone(), 0);
        }
    }

    /// Lets the engine see through the ready-made policies. It is no part of the API.
    #[doc(hidden)]
    #[inline]
    fn __terrain(&self, grid: &Grid<T, &[T]>) -> Option<TerrainRef<'_>> {
        None
    }
}

macro_rules! lend_policy {
    ($reference:ty) => {
        impl<T, P: MovePolicy<T> + ?Sized> MovePolicy<T> for $reference {
            type State = P::State;

            #[inline]
            fn moves(&self, node: Node<'_, T, P::State>, out: &mut Moves<P::State>) {
                (**self).moves(node, out);
            }

            #[inline]
            fn estimate(&self, from: Pos, state: &P::State, goal: Pos) -> u64 {
                (**self).estimate(from, state, goal)
            }

            fn moves_from_outside(&self, grid: &Grid<T, &[T]>, state: &P::State, out: &mut Moves<P::State>)
            where
                P::State: Clone,
            {
                (**self).moves_from_outside(grid, state, out);
            }

            #[inline]
            fn __terrain(&self, grid: &Grid<T, &[T]>) -> Option<TerrainRef<'_>> {
                (**self).__terrain(grid)
            }
        }
    };
}

lend_policy!(&P);
lend_policy!(&mut P);

/// A walker at a position, in a state, having paid a cost.
pub struct Node<'a, T, S> {
    pub(super) grid: &'a Grid<T, &'a [T]>,
    pub(super) pos: Pos,
    pub(super) state: &'a S,
    pub(super) cost: u64,
}

impl<'a, T, S> Node<'a, T, S> {
    /// Where the walker is.
    #[must_use]
    pub fn pos(&self) -> Pos {
        self.pos
    }

    /// What the walker carries.
    #[must_use]
    pub fn state(&self) -> &'a S {
        self.state
    }

    /// The cell under the walker.
    #[must_use]
    pub fn cell(&self) -> &'a T {
        self.grid.cell(self.pos)
    }

    /// The cost of the way here, with the start's.
    #[must_use]
    pub fn cost(&self) -> u64 {
        self.cost
    }

    /// The grid that is being searched.
    #[must_use]
    pub fn grid(&self) -> &'a Grid<T, &'a [T]> {
        self.grid
    }
}

impl<T, S> Clone for Node<'_, T, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, S> Copy for Node<'_, T, S> {}

impl<T, S: fmt::Debug> fmt::Debug for Node<'_, T, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut node = f.debug_struct("Node");
        node.field("pos", &self.pos).field("state", self.state).field("cost", &self.cost).finish()
    }
}

/// One move, or one start.
#[derive(Clone, Debug)]
pub(super) struct Move<S> {
    pub(super) pos: Pos,
    pub(super) state: S,
    pub(super) cost: u64,
}

/// The list that a [`MovePolicy`] fills with the moves from one node.
pub struct Moves<S> {
    /// Lent for the search, so that `push` can turn a move down.
    pub(super) table: CostTable,
    /// The cost of the node that is being expanded.
    pub(super) paid: u64,
    pub(super) priced: Vec<Move<S>>,
    /// Moves whose own cost does not fit a `u64`.
    pub(super) overflowing: Vec<(Pos, S)>,
}

impl<S> Moves<S> {
    pub(super) fn new() -> Self {
        Self { table: CostTable::default(), paid: 0, priced: Vec::new(), overflowing: Vec::new() }
    }

    /// Each position and cost, as the starts of a policy with no state.
    pub(super) fn as_starts(&self) -> SmallVec<[(Pos, u64); 2]> {
        self.priced.iter().map(|start| (start.pos, start.cost)).collect()
    }

    #[inline(always)]
    #[expect(clippy::inline_always, reason = "as `push`")]
    pub(super) fn push_link(&mut self, link: Link, state: S) {
        match link.price {
            Some(price) => self.push(link.pos, state, price),
            None => self.push_overflowing(link.pos, state),
        }
    }

    /// Adds a move to `pos`, anywhere in the grid, that leaves the walker in `state`.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "it runs for every move, and mostly returns at once")]
    pub fn push(&mut self, pos: impl Into<Pos>, state: S, step_cost: u64) {
        let pos = pos.into();
        // A state of no size needs no number. A sum that wraps is ruled out only where a cheaper way is known.
        if size_of::<S>() > 0 || !self.table.rules_out(pos, self.paid.wrapping_add(step_cost)) {
            self.priced.push(Move { pos, state, cost: step_cost });
        }
    }

    /// Adds a move whose own cost is more than `u64::MAX`, so that it is reported if the answer needs it.
    pub fn push_overflowing(&mut self, pos: impl Into<Pos>, state: S) {
        self.overflowing.push((pos.into(), state));
    }
}

impl<S: fmt::Debug> fmt::Debug for Moves<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Moves").field("priced", &self.priced).finish_non_exhaustive()
    }
}
