//! The terrain policies: costs from a closure, over any neighbourhood.

use alloc::borrow::Cow;
use core::fmt;
use core::ops::Range;

use super::cell_policy::OpenIf;
use super::move_policy::{Insight, Move, MovePolicy, Moves, Node};
use super::policy_grid::PolicyGrid;
use crate::bitmap::classify::GROUP;
use crate::bitmap::passability::Passability;
use crate::engine::frontier::{Expand, Frontier};
use crate::engine::ground::{
    Cheapest, Code, CostMap, Edge, EntryCosts, Expander, Prepared, Pricing, Step, StepCosts, Terrain, Way,
    Weights, least_of_all,
};
use crate::grid::{Grid, Neighbourhood, Pos};

/// A policy that a [`Router`](crate::Router) can run backwards, as a [`flow_field`](crate::Router::flow_field) needs:
/// an [`EntryCost`], a [`StepCost`], or a reference to one. It cannot be implemented for other types.
#[diagnostic::on_unimplemented(note = "only `EntryCost` and `StepCost` can be run backwards: try `costs`")]
pub trait Reversible<T>: MovePolicy<T, State = ()> + sealed::Sealed {}

mod sealed {
    pub trait Sealed {}
    impl<P: Sealed> Sealed for &P {}
    impl<P: Sealed> Sealed for &mut P {}
}

impl<T, P: Reversible<T>> Reversible<T> for &P {}

impl<T, P: Reversible<T>> Reversible<T> for &mut P {}

/// What a router says where it is given a policy that was made for another grid.
const OTHER_GRID: &str = "the router and its policy were made for different grids";

/// The options and traits that the two policies share. Each has a `grid`, an `expander` and what is `prepared`.
macro_rules! terrain_policy {
    ($policy:ident, $($closure:tt)*) => {
        impl<'a, T, F> $policy<'a, T, F> {
            /// Sets the moves, by value or by reference. The default is [`Neighbourhood::FOUR`].
            ///
            /// To the corner rules, a side is free if the straight move into it is allowed.
            #[must_use]
            #[doc(alias = "neighborhood")]
            pub fn neighbourhood(mut self, neighbourhood: impl Into<Cow<'a, Neighbourhood>>) -> Self {
                self.expander.moves = neighbourhood.into();
                self.expander.refresh();
                self.prepared = None;
                self
            }

            /// Multiplies the cost of a move along a row or column by `straight`, and of any other by `diagonal`.
            ///
            /// Both are 1 by default. For true lengths in thousandths, give 1000 and 1414.
            /// Two of the six moves of [`HEX`](Neighbourhood::HEX) are diagonal in this sense, so give hexes equal weights.
            #[must_use]
            #[doc(alias = "diagonal_cost")]
            pub fn weights(mut self, straight: u64, diagonal: u64) -> Self {
                self.expander.weights = Weights { straight, diagonal };
                self.expander.refresh();
                self.prepared = None;
                self
            }

            /// Promises that the closure never gives less than `cost`.
            ///
            /// The estimate needs that figure. Without it, a route query reads the cells round its ends, as far
            /// as a cheaper one could matter. If the promise is false, routes may not be the cheapest.
            #[must_use]
            pub fn min_cost(mut self, cost: u64) -> Self {
                self.expander.promised_least = Some(cost);
                self
            }
        }

        impl<T, F: $($closure)*> MovePolicy<T> for $policy<'_, T, F> {
            type State = ();

            #[inline]
            fn moves(&self, node: Node<'_, T, ()>, out: &mut Moves<()>) {
                // The estimate comes from the policy's grid, and could be too high on another.
                assert!(core::ptr::eq(node.grid().as_slice(), self.grid.as_slice()), "{OTHER_GRID}");
                let list = |Edge { pos, price, .. }| out.0.push(Move { pos, state: (), price });
                self.each_edge(node.pos(), Way::OutOf, list);}

            #[inline]
            fn estimate(&self, from: Pos, (): &(), goal: Pos) -> u64 {
                self.expander.heuristic.cost(from, goal, least_of_all(self.terrain()))
            }

            fn moves_from_outside(&self, grid: &Grid<T, &[T]>, (): &(), out: &mut Moves<()>) {
                for pos in grid.rim(&self.expander.moves) {
                    if let Some(cost) = self.cost_from_outside(pos, &grid[pos]) {
                        out.push(pos, (), cost);
                    }
                }
            }

            #[inline]
            fn __insight(&self, grid: &Grid<T, &[T]>) -> Option<Insight<'_>> {
                let is_same = core::ptr::eq(grid.as_slice(), self.grid.as_slice()) && grid.shape() == self.grid.shape();
                assert!(is_same, "{OTHER_GRID}");
                Some(Insight(self.terrain()))
            }
        }

        impl<T, F> sealed::Sealed for $policy<'_, T, F> {}

        impl<T, F: $($closure)*> Reversible<T> for $policy<'_, T, F> {}

        impl<T, F> fmt::Debug for $policy<'_, T, F> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($policy)).field("moves", &self.expander.moves).finish_non_exhaustive()
            }
        }
    };
}

/// The [`MovePolicy`] in which each cell has a cost to enter. [`Router::over`](crate::Router::over) makes one.
///
/// A start's own cost is not counted, so a walker may leave a cell that it could not enter. A walker
/// from outside pays for the first cell, unweighted.
///
/// The closure should be cheap, and must give one answer a cell: it is asked about many cells at once, any
/// number of times. The policy borrows the grid but costs nothing to make, so make one after each edit.
///
/// The engine sees through this policy, and a reference to it, but not through a type of yours that forwards to one.
/// That gets none of the fast kernels, and can be some 30 times slower: put your additions in the closure.
#[doc(alias("terrain", "weighted"))]
pub struct EntryCost<'a, T, F> {
    grid: Grid<T, &'a [T]>,
    expander: Expander<'a>,
    prepared: Option<&'a Prepared>,
    cost: F,
}

terrain_policy!(EntryCost, Fn(Pos, &T) -> Option<u64>);

impl<'a, T, F: Fn(Pos, &T) -> Option<u64>> EntryCost<'a, T, F> {
    /// The policy for routes on `grid`. A router over any other grid panics. `cost` gives `None` for a wall.
    #[must_use]
    pub fn new<S: AsRef<[T]>>(grid: &'a Grid<T, S>, cost: F) -> Self {
        Self { grid: grid.view(), expander: Expander::new(grid.shape()), prepared: None, cost }
    }

    #[inline]
    fn terrain(&self) -> Terrain<'_> {
        let costs = self.prepared.map_or(self as &dyn EntryCosts, |prepared| prepared);
        Terrain { expander: &self.expander, pricing: Pricing::Entry(costs), prepared: self.prepared }
    }

    /// What a planner knows no longer holds then.
    pub(crate) fn moves_to_change(&mut self) -> &mut Expander<'a> {
        self.prepared = None;
        &mut self.expander
    }

    fn each_edge(&self, pos: Pos, way: Way, take: impl FnMut(Edge)) {
        self.expander.entry_edges(pos, way, |pos| self.cost(pos), take);
    }

    fn cost_from_outside(&self, pos: Pos, cell: &T) -> Option<u64> {
        (self.cost)(pos, cell)
    }

    #[inline]
    fn walls(&self) -> impl Passability {
        PolicyGrid { grid: self.grid, policy: OpenIf(|pos, cell: &T| (self.cost)(pos, cell).is_some()) }
    }
}

impl<'a> EntryCost<'a, (), ()> {
    /// The policy of a planner. Until its moves or its weights are changed, kernels read what is `prepared`.
    pub(crate) fn over(prepared: &'a Prepared) -> EntryCost<'a, (), impl Fn(Pos, &()) -> Option<u64>> {
        let grid = Grid::units(prepared.shape());
        let cost = |pos, (): &()| prepared.get(pos);
        EntryCost { grid, expander: prepared.expander.lent(), prepared: Some(prepared), cost }
    }
}

impl<T, F: Fn(Pos, &T) -> Option<u64>> Cheapest for EntryCost<'_, T, F> {
    fn least_in(&self, row: usize, cols: Range<usize>) -> u64 {
        // In bytes, of which the compiler compares the most at once.
        const WALL: u8 = u8::MAX;
        const LARGE: u8 = WALL - 1;
        let cells = &self.grid.as_slice()[row * self.grid.cols()..][cols.clone()];
        let mut least = WALL;
        for (along, cell) in cells.iter().enumerate() {
            let cost = (self.cost)(Pos::new(row, cols.start + along), cell);
            least = least.min(cost.map_or(WALL, |cost| cost.min(LARGE.into()).to_le_bytes()[0]));
        }
        match least {
            WALL => u64::MAX,
            LARGE => cols.filter_map(|col| self.cost(Pos { row, col })).min().unwrap_or(u64::MAX),
            cost => cost.into(),
        }
    }

    fn has_free_step(&self, rows: Range<usize>, cols: Range<usize>) -> bool {
        let mut has_one = false;
        for row in rows {
            // With no way to panic, a loop that can find nothing is dropped whole.
            let first = row * self.grid.cols();
            let cells = self.grid.as_slice().get(first + cols.start..first + cols.end).unwrap_or_default();
            for (along, cell) in cells.iter().enumerate() {
                has_one |= (self.cost)(Pos::new(row, cols.start + along), cell) == Some(0);
            }
        }
        has_one
    }
}

impl<T, F: Fn(Pos, &T) -> Option<u64>> EntryCosts for EntryCost<'_, T, F> {
    fn cost(&self, pos: Pos) -> Option<u64> {
        (self.cost)(pos, self.grid.cell(pos))
    }

    fn read_strip(&self, rows: Range<usize>, col: usize, bytes: &mut [u8]) -> bool {
        let Some(last) = bytes.len().checked_sub(GROUP) else { return false };
        // The last group overlaps the one before it.
        for group in 0..bytes.len().div_ceil(GROUP) {
            let along = last.min(group * GROUP);
            let mut columns = [0_u8; GROUP];
            for row in rows.clone().rev() {
                let first = Pos::new(row, col + along);
                let cells = &self.grid.as_slice()[self.grid.shape().index(first)..][..GROUP];
                for (right, (byte, cell)) in columns.iter_mut().zip(cells).enumerate() {
                    *byte =
                        *byte << 1 | u8::from((self.cost)(Pos::new(row, first.col + right), cell).is_some());
                }
            }
            bytes[along..][..GROUP].copy_from_slice(&columns);
        }
        true
    }

    fn read_if_even(&self, first: Pos, cost: u8, bytes: &mut [u8]) -> bool {
        let cells = &self.grid.as_slice()[self.grid.shape().index(first)..][..bytes.len()];
        let mut differences = 0;
        for (along, (byte, cell)) in bytes.iter_mut().zip(cells).enumerate() {
            let own = (self.cost)(Pos::new(first.row, first.col + along), cell);
            *byte = u8::from(own.is_some());
            differences |= own.map_or(0, |own| own.min(u8::MAX.into()).to_le_bytes()[0] ^ cost);
        }
        differences == 0
    }

    fn read_codes(&self, first: Pos, codes: &mut [Code]) {
        let cells = &self.grid.as_slice()[self.grid.shape().index(first)..][..codes.len()];
        for (along, (code, cell)) in codes.iter_mut().zip(cells).enumerate() {
            *code = CostMap::encode((self.cost)(Pos::new(first.row, first.col + along), cell));
        }
    }
}

impl<T, F: Fn(Pos, &T) -> Option<u64>> Passability for EntryCost<'_, T, F> {
    fn is_open(&self, pos: Pos) -> bool {
        self.cost(pos).is_some()
    }

    fn open_block(&self, origin: Pos) -> u64 {
        self.walls().open_block(origin)
    }

    fn open_run(&self, first: Pos, if_open: u8, bytes: &mut [u8]) {
        self.walls().open_run(first, if_open, bytes);
    }
}

/// The [`MovePolicy`] in which a rule judges each step from one cell to the next. It supplies its own estimate.
///
/// It knows steps and no walls: a cell that no step may enter can still be left, unless the rule forbids that too.
///
/// There is no cell outside for the rule to judge. So a walker from outside begins, at no cost, on each
/// cell of the [`rim`](Grid::rim) where the rule allows a step from that cell to itself, at offset `(0, 0)`.
///
/// ```
/// use gridwave::{Grid, Router, StepCost};
///
/// // Climb at most one level at a time.
/// let hills = Grid::from_rows([[0, 3], [1, 2]])?;
/// let climb = StepCost::new(&hills, |step| (step.to_cell - step.from_cell <= 1).then_some(1));
/// let route = Router::new(&hills, climb).start((0, 0)).route_to((0, 1))?;
/// assert_eq!(route.map(|route| route.cost()), Some(3));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct StepCost<'a, T, F> {
    grid: Grid<T, &'a [T]>,
    expander: Expander<'a>,
    prepared: Option<&'a Prepared>,
    rule: F,
}

terrain_policy!(StepCost, Fn(Step<'_, T>) -> Option<u64>);

impl<T, F> StepCost<'_, T, F> {
    /// For walls that stand between cells: to the corner rules, a side is then free only if both straight
    /// steps of the way round by it are allowed. Without this, only the first is asked about.
    ///
    /// ```
    /// use gridwave::{Corners, Grid, Neighbourhood, Pos, Router, StepCost};
    ///
    /// // A fence stands between (1, 1) and each cell beside it.
    /// let yard = Grid::filled(2, 2, ())?;
    /// let pen = Pos::new(1, 1);
    /// let is_fenced = |from: Pos, to: Pos| from.manhattan(to) == 1 && (from == pen || to == pen);
    /// let fences = StepCost::new(&yard, |step| (!is_fenced(step.from, step.to)).then_some(1))
    ///     .neighbourhood(Neighbourhood::eight(Corners::BothSidesFree))
    ///     .thin_walls();
    /// assert_eq!(Router::new(&yard, fences).start((0, 0)).route_to(pen)?, None);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    #[doc(alias = "edge_walls")]
    pub fn thin_walls(mut self) -> Self {
        self.expander.has_thin_walls = true;
        self.expander.refresh();
        self
    }
}

impl<'a, T, F: Fn(Step<'_, T>) -> Option<u64>> StepCost<'a, T, F> {
    /// The policy for routes on `grid`. A router over any other grid panics. `rule` gives `None` for a step that is not allowed.
    #[must_use]
    pub fn new<S: AsRef<[T]>>(grid: &'a Grid<T, S>, rule: F) -> Self {
        Self { grid: grid.view(), expander: Expander::new(grid.shape()), prepared: None, rule }
    }

    #[inline]
    fn terrain(&self) -> Terrain<'_> {
        Terrain { expander: &self.expander, pricing: Pricing::Step(self), prepared: None }
    }

    #[inline]
    fn each_edge(&self, pos: Pos, way: Way, take: impl FnMut(Edge)) {
        self.expander.step_edges(self.grid, pos, way, &self.rule, take);
    }

    fn cost_from_outside(&self, pos: Pos, cell: &T) -> Option<u64> {
        (self.rule)(Step { from: pos, to: pos, from_cell: cell, to_cell: cell, offset: (0, 0) }).map(|_| 0)
    }
}

impl<T, F: Fn(Step<'_, T>) -> Option<u64>> StepCosts for StepCost<'_, T, F> {
    fn edges(&self, pos: Pos, way: Way, take: &mut dyn FnMut(Edge)) {
        self.each_edge(pos, way, take);
    }
}

impl<T, F: Fn(Step<'_, T>) -> Option<u64>> Expand<()> for StepCost<'_, T, F> {
    fn expand(&self, from: Pos, frontier: &mut Frontier<'_, ()>) {
        self.each_edge(
            from,
            Way::OutOf,
            #[inline(always)]
            |edge| frontier.offer(edge.pos, (), edge.price),
        );
    }
}

impl<T, F: Fn(Step<'_, T>) -> Option<u64>> Cheapest for StepCost<'_, T, F> {
    fn least_in(&self, row: usize, cols: Range<usize>) -> u64 {
        self.expander.least_in(self.grid, row, cols, &self.rule)
    }

    fn has_free_step(&self, mut rows: Range<usize>, cols: Range<usize>) -> bool {
        let if_free = |step: Step<'_, T>| (self.rule)(step).filter(|&cost| cost == 0);
        rows.any(|row| self.expander.least_in(self.grid, row, cols.clone(), if_free) == 0)
    }
}
