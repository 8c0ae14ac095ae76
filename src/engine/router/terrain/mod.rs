//! Costs from a closure, over any neighbourhood.

mod expander;
mod heuristic;

use alloc::borrow::Cow;
use core::cell::OnceCell;
use core::fmt;

pub use expander::Step;

use self::expander::Expander;
use self::heuristic::Heuristic;
use crate::engine::move_policy::{MovePolicy, Moves, Node};
use crate::grid::{Grid, Neighbourhood, Pos};

/// All of a terrain policy but its rule.
struct Terrain<'a, T> {
    grid: Grid<T, &'a [T]>,
    expander: Expander<'a>,
    min_cost: Option<u64>,
    /// Made when it is first needed, since that may take a scan of the grid.
    heuristic: OnceCell<Heuristic>,
}

impl<'a, T> Terrain<'a, T> {
    fn new(grid: Grid<T, &'a [T]>) -> Self {
        Self {
            grid,
            expander: Expander::new(Cow::Owned(Neighbourhood::FOUR), 1, 1),
            min_cost: None,
            heuristic: OnceCell::new(),
        }
    }

    #[inline]
    fn moves(&self, node: Node<'_, T, ()>, rule: impl Fn(Step<'_, T>) -> Option<u64>, out: &mut Moves<()>) {
        // The estimate comes from the policy's grid, and could be too high on another.
        let is_same_grid = core::ptr::eq(node.grid().as_slice(), self.grid.as_slice());
        assert!(is_same_grid, "the router and its policy were made for different grids");
        self.expander.push_moves(node, rule, out);
    }

    #[inline]
    fn estimate(&self, from: Pos, goal: Pos, scan: impl FnOnce() -> u64) -> u64 {
        let make = || Heuristic::new(self.grid, &self.expander, self.min_cost.unwrap_or_else(scan));
        self.heuristic.get_or_init(make).cost(from, goal)
    }
}

fn least(mut costs: impl Iterator<Item = u64>) -> u64 {
    // Nothing is less than 0, so that ends the scan.
    costs.try_fold(u64::MAX, |least, cost| (cost > 0).then(|| least.min(cost))).unwrap_or(0)
}

/// The options and traits that the two policies share.
macro_rules! terrain_options {
    ($policy:ident) => {
        impl<'a, T, F> $policy<'a, T, F> {
            /// Sets the moves, by value or by reference. The default is [`Neighbourhood::FOUR`].
            ///
            /// To the corner rules, a side is free if the straight move into it is allowed.
            #[must_use]
            #[doc(alias = "neighborhood")]
            pub fn neighbourhood(mut self, neighbourhood: impl Into<Cow<'a, Neighbourhood>>) -> Self {
                let Expander { straight, diagonal, .. } = self.terrain.expander;
                self.terrain.expander = Expander::new(neighbourhood.into(), straight, diagonal);
                self.terrain.heuristic.take();
                self
            }

            /// Multiplies the cost of a move along a row or column by `straight`, and of any other by `diagonal`.
            ///
            /// Both are 1 by default. For true lengths in thousandths, give 1000 and 1414.
            #[must_use]
            #[doc(alias = "diagonal_cost")]
            pub fn weights(mut self, straight: u64, diagonal: u64) -> Self {
                (self.terrain.expander.straight, self.terrain.expander.diagonal) = (straight, diagonal);
                self.terrain.heuristic.take();
                self
            }

            /// Promises that the closure never gives less than `cost`.
            ///
            /// The estimate needs that figure. Without this call the policy scans the whole grid for it,
            /// once, in its first `route_to`. If the promise is false, routes may not be the cheapest.
            #[must_use]
            pub fn min_cost(mut self, cost: u64) -> Self {
                self.terrain.min_cost = Some(cost);
                self.terrain.heuristic.take();
                self
            }
        }

        impl<T, F> fmt::Debug for $policy<'_, T, F> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($policy))
                    .field("moves", &self.terrain.expander.moves)
                    .finish_non_exhaustive()
            }
        }
    };
}

/// The [`MovePolicy`] in which each cell has a cost to enter. It supplies its own estimate.
///
/// A start's own cost is not counted, so a walker may leave a cell that it could not enter. A walker
/// from outside pays for the first cell, unweighted. See [`Router`](crate::Router) for an example.
///
/// It borrows the grid and is not `Sync`, but costs nothing to make: make one after each edit, and for each thread.
#[doc(alias("terrain", "weighted"))]
pub struct EntryCost<'a, T, F> {
    terrain: Terrain<'a, T>,
    cost: F,
}

terrain_options!(EntryCost);

impl<'a, T, F: Fn(Pos, &T) -> Option<u64>> EntryCost<'a, T, F> {
    /// The policy for routes on `grid`. A router over any other grid panics. `cost` gives `None` for a wall.
    #[must_use]
    pub fn new<S: AsRef<[T]>>(grid: &'a Grid<T, S>, cost: F) -> Self {
        Self { terrain: Terrain::new(grid.view()), cost }
    }
}

impl<T, F: Fn(Pos, &T) -> Option<u64>> MovePolicy<T> for EntryCost<'_, T, F> {
    type State = ();

    #[inline]
    fn moves(&self, node: Node<'_, T, ()>, out: &mut Moves<()>) {
        self.terrain.moves(node, |step| (self.cost)(step.to, step.to_cell), out);
    }

    #[inline]
    fn estimate(&self, from: Pos, (): &(), goal: Pos) -> u64 {
        let scan = || least(self.terrain.grid.iter().filter_map(|(pos, cell)| (self.cost)(pos, cell)));
        self.terrain.estimate(from, goal, scan)
    }

    fn moves_from_outside(&self, grid: &Grid<T, &[T]>, (): &(), out: &mut Moves<()>) {
        for pos in grid.rim(&self.terrain.expander.moves) {
            if let Some(cost) = (self.cost)(pos, &grid[pos]) {
                out.push(pos, (), cost);
            }
        }
    }
}

/// The [`MovePolicy`] in which a rule judges each step from one cell to the next. It supplies its own estimate.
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
    terrain: Terrain<'a, T>,
    rule: F,
}

terrain_options!(StepCost);

impl<'a, T, F: Fn(Step<'_, T>) -> Option<u64>> StepCost<'a, T, F> {
    /// The policy for routes on `grid`. A router over any other grid panics. `rule` gives `None` for a step that is not allowed.
    #[must_use]
    pub fn new<S: AsRef<[T]>>(grid: &'a Grid<T, S>, rule: F) -> Self {
        Self { terrain: Terrain::new(grid.view()), rule }
    }

    fn cheapest_from(&self, from: Pos) -> u64 {
        let mut cheapest = u64::MAX;
        self.terrain
            .expander
            .each_step(self.terrain.grid, from, &self.rule, |_, _, cost| cheapest = cheapest.min(cost));
        cheapest
    }
}

impl<T, F: Fn(Step<'_, T>) -> Option<u64>> MovePolicy<T> for StepCost<'_, T, F> {
    type State = ();

    #[inline]
    fn moves(&self, node: Node<'_, T, ()>, out: &mut Moves<()>) {
        self.terrain.moves(node, &self.rule, out);
    }

    #[inline]
    fn estimate(&self, from: Pos, (): &(), goal: Pos) -> u64 {
        let scan = || least(self.terrain.grid.positions().map(|pos| self.cheapest_from(pos)));
        self.terrain.estimate(from, goal, scan)
    }

    fn moves_from_outside(&self, grid: &Grid<T, &[T]>, (): &(), out: &mut Moves<()>) {
        for pos in grid.rim(&self.terrain.expander.moves) {
            let cell = &grid[pos];
            if (self.rule)(Step { from: pos, to: pos, from_cell: cell, to_cell: cell, offset: (0, 0) })
                .is_some()
            {
                out.push(pos, (), 0);
            }
        }
    }
}
