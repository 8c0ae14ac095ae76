//! Costs from a closure, over any neighbourhood.

use alloc::borrow::Cow;
use core::cell::OnceCell;
use core::fmt;

use crate::engine::{MovePolicy, Moves, Node};
use crate::grid::{Corners, Grid, Neighbourhood, Pos};

/// One move, as the rule of a [`StepCost`] sees it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Step<'a, T> {
    /// Where it begins.
    pub from: Pos,
    /// Where it lands.
    pub to: Pos,
    /// The cell that it leaves.
    pub from_cell: &'a T,
    /// The cell that it enters.
    pub to_cell: &'a T,
    /// Its direction, as `(down, right)`: one of the neighbourhood's offsets, also across a joined edge.
    pub offset: (isize, isize),
}

impl<T> Clone for Step<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Step<'_, T> {}

/// All of a terrain policy but its rule.
struct Terrain<'a, T> {
    grid: Grid<T, &'a [T]>,
    moves: Cow<'a, Neighbourhood>,
    straight: u64,
    diagonal: u64,
    min_cost: OnceCell<u64>,
    /// The most rows or columns that one move covers.
    reach: usize,
    has_diagonals: bool,
}

impl<'a, T> Terrain<'a, T> {
    fn new(grid: Grid<T, &'a [T]>) -> Self {
        let moves = Cow::Owned(Neighbourhood::FOUR);
        Self {
            grid,
            moves,
            straight: 1,
            diagonal: 1,
            min_cost: OnceCell::new(),
            reach: 1,
            has_diagonals: false,
        }
    }

    fn set_moves(&mut self, moves: Cow<'a, Neighbourhood>) {
        let lengths =
            moves.offsets().iter().map(|(down, right)| down.unsigned_abs().max(right.unsigned_abs()));
        self.reach = lengths.max().unwrap_or(1);
        self.has_diagonals = moves.offsets().iter().any(|&(down, right)| down != 0 && right != 0);
        self.moves = moves;
    }

    /// Passes on each move from `from` that `rule` and the corner rule allow, with the rule's cost.
    #[inline]
    fn each_step(
        &self,
        grid: &Grid<T, &[T]>,
        from: Pos,
        rule: impl Fn(Step<'_, T>) -> Option<u64>,
        mut take: impl FnMut(Step<'_, T>, u64),
    ) {
        let (from_cell, corners) = (&grid[from], self.moves.corners());
        let step = |to: Pos, offset| Step { from, to, from_cell, to_cell: &grid[to], offset };
        for &offset in self.moves.offsets() {
            let Some(to) = grid.offset_wrapping(from, offset, self.moves.wrap()) else { continue };
            let Some(cost) = rule(step(to, offset)) else { continue };
            if corners != Corners::Always && offset.0 != 0 && offset.1 != 0 {
                let by_row = rule(step(Pos::new(to.row, from.col), (offset.0, 0)));
                let by_col = rule(step(Pos::new(from.row, to.col), (0, offset.1)));
                if !corners.allows(by_row.is_some(), by_col.is_some()) {
                    continue;
                }
            }
            take(step(to, offset), cost);
        }
    }

    #[inline]
    fn moves(&self, node: Node<'_, T, ()>, rule: impl Fn(Step<'_, T>) -> Option<u64>, out: &mut Moves<()>) {
        self.each_step(node.grid(), node.pos(), rule, |Step { to, offset, .. }, cost| {
            let weight = if offset.0 != 0 && offset.1 != 0 { self.diagonal } else { self.straight };
            match cost.checked_mul(weight) {
                Some(cost) => out.push(to, (), cost),
                None => out.push_overflowing(to, ()),
            }
        });
    }

    /// The cost of the way to `goal` if nothing were in it and every move had the least cost.
    #[inline]
    fn estimate(&self, from: Pos, goal: Pos, min_cost: impl FnOnce() -> u64) -> u64 {
        let gap = |one: usize, other: usize, size: usize, wraps: bool| {
            let direct = one.abs_diff(other);
            (if wraps { direct.min(size.saturating_sub(direct)) } else { direct }) as u64
        };
        let rows = gap(from.row, goal.row, self.grid.rows(), self.moves.wrap().joins_top_to_bottom());
        let cols = gap(from.col, goal.col, self.grid.cols(), self.moves.wrap().joins_left_to_right());
        let (long, short, cheapest) = (rows.max(cols), rows.min(cols), self.straight.min(self.diagonal));
        let weights = if self.reach > 1 {
            long.div_ceil(self.reach as u64).saturating_mul(cheapest)
        } else if self.has_diagonals {
            let corner = self.diagonal.min(self.straight.saturating_mul(2));
            short.saturating_mul(corner).saturating_add((long - short).saturating_mul(cheapest))
        } else {
            (long + short).saturating_mul(self.straight)
        };
        weights.saturating_mul(*self.min_cost.get_or_init(min_cost))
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
                self.terrain.set_moves(neighbourhood.into());
                self
            }

            /// Multiplies the cost of a move along a row or column by `straight`, and of any other by `diagonal`.
            ///
            /// Both are 1 by default. For true lengths in thousandths, give 1000 and 1414.
            #[must_use]
            #[doc(alias = "diagonal_cost")]
            pub fn weights(mut self, straight: u64, diagonal: u64) -> Self {
                (self.terrain.straight, self.terrain.diagonal) = (straight, diagonal);
                self
            }

            /// Promises that the closure never gives less than `cost`.
            ///
            /// The estimate needs that figure. Without this call the policy scans the whole grid for it,
            /// once, in its first `route_to`. If the promise is false, routes may not be the cheapest.
            #[must_use]
            pub fn min_cost(mut self, cost: u64) -> Self {
                self.terrain.min_cost = OnceCell::from(cost);
                self
            }
        }

        impl<T, F> fmt::Debug for $policy<'_, T, F> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($policy))
                    .field("moves", &self.terrain.moves)
                    .finish_non_exhaustive()
            }
        }
    };
}

/// The [`MovePolicy`] in which each cell has a cost to enter. It supplies its own estimate.
///
/// A start's own cost is not counted, so a walker may leave a cell that it could not enter. A walker
/// from outside pays for the first cell, unweighted. See [`Router`](crate::Router) for an example.
#[doc(alias("terrain", "weighted"))]
pub struct EntryCost<'a, T, F> {
    terrain: Terrain<'a, T>,
    cost: F,
}

terrain_options!(EntryCost);

impl<'a, T, F: Fn(Pos, &T) -> Option<u64>> EntryCost<'a, T, F> {
    /// The policy for routes on `grid`, and no other. `cost` gives `None` for a wall.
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
        for pos in grid.rim(&self.terrain.moves) {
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
    /// The policy for routes on `grid`, and no other. `rule` gives `None` for a step that is not allowed.
    #[must_use]
    pub fn new<S: AsRef<[T]>>(grid: &'a Grid<T, S>, rule: F) -> Self {
        Self { terrain: Terrain::new(grid.view()), rule }
    }

    fn cheapest_from(&self, from: Pos) -> u64 {
        let mut cheapest = u64::MAX;
        self.terrain.each_step(&self.terrain.grid, from, &self.rule, |_, cost| cheapest = cheapest.min(cost));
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
        for pos in grid.rim(&self.terrain.moves) {
            let cell = &grid[pos];
            if (self.rule)(Step { from: pos, to: pos, from_cell: cell, to_cell: cell, offset: (0, 0) })
                .is_some()
            {
                out.push(pos, (), 0);
            }
        }
    }
}
