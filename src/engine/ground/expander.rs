//! The moves of a terrain policy: all of it but its closure.

use alloc::borrow::Cow;
use core::ops::Range;
use core::sync::atomic::{AtomicUsize, Ordering};

use super::edge::{Edge, Way};
use super::heuristic::Heuristic;
use super::links::Links;
use super::solid::Solid;
use super::trip::Trip;
use super::weights::Weights;
use crate::grid::{Connectivity, Corners, Grid, Layout, Neighbourhood, Pos, Shape};

/// One move, as the rule of a [`StepCost`](crate::StepCost) sees it.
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

type Offset = (isize, isize);

pub(crate) struct Expander<'a> {
    pub(crate) shape: Shape,
    pub(crate) moves: Cow<'a, Neighbourhood>,
    pub(crate) weights: Weights,
    /// The weight of a move along three axes.
    pub(crate) corner_weight: u64,
    pub(crate) links: Cow<'a, Links>,
    pub(crate) has_thin_walls: bool,
    pub(crate) promised_least: Option<u64>,
    // `refresh` derives the rest.
    pub(crate) connectivity: Option<Connectivity>,
    /// As `connectivity`, but for cells away from the edges, where it does not matter whether those are joined.
    inland: Option<Connectivity>,
    /// The same, if a move from there needs no second look at a side, and none at the floors.
    plain_inland: Option<Connectivity>,
    is_solid: bool,
    pub(crate) heuristic: Heuristic,
    /// One more than the least cost on the grid, or 0 if it is not known. Not every target has 64-bit atomics.
    scanned_least: AtomicUsize,
}

impl Clone for Expander<'_> {
    fn clone(&self) -> Self {
        self.to_static()
    }
}

impl Expander<'_> {
    pub(crate) fn new(shape: Shape) -> Self {
        Self {
            shape,
            moves: Cow::Owned(Neighbourhood::FOUR),
            weights: Weights::UNIT,
            corner_weight: 1,
            links: Cow::Owned(Links::NONE),
            has_thin_walls: false,
            promised_least: None,
            connectivity: Some(Connectivity::Four),
            inland: Some(Connectivity::Four),
            plain_inland: Some(Connectivity::Four),
            is_solid: false,
            heuristic: Heuristic::new(shape, &Neighbourhood::FOUR, Weights::UNIT, 1),
            scanned_least: AtomicUsize::new(0),
        }
    }

    /// Every move of the trip costs 1.
    pub(crate) fn of_steps(trip: Trip<'_>) -> Self {
        let mut expander = Self { moves: Cow::Owned(trip.moves.clone()), ..Self::new(trip.shape) };
        expander.refresh();
        expander
    }

    pub(crate) fn to_static(&self) -> Expander<'static> {
        let moves = Cow::Owned(Neighbourhood::clone(&self.moves));
        let links = Cow::Owned(Links::clone(&self.links));
        Expander { moves, links, scanned_least: AtomicUsize::new(0), ..*self }
    }

    /// A copy that borrows the moves and the links.
    pub(crate) fn lent(&self) -> Expander<'_> {
        let moves = Cow::Borrowed(&*self.moves);
        Expander { moves, links: Cow::Borrowed(&*self.links), scanned_least: AtomicUsize::new(0), ..*self }
    }

    /// Follows a change of an option, or of the costs.
    pub(crate) fn refresh(&mut self) {
        self.connectivity = self.moves.connectivity();
        self.inland = self.connectivity.or_else(|| self.moves.inland_connectivity());
        self.plain_inland =
            self.inland.filter(|_| !self.has_thin_walls && self.moves.layout() != Layout::Fenced);
        self.is_solid = self.moves.layout() == Layout::Solid;
        self.heuristic = Heuristic::new(self.shape, &self.moves, self.weights, self.corner_weight);
        self.scanned_least = AtomicUsize::new(0);
    }

    #[inline]
    pub(super) fn known_least(&self) -> Option<u64> {
        self.promised_least.or_else(|| self.scanned_least())
    }

    #[inline]
    pub(super) fn scanned_least(&self) -> Option<u64> {
        (self.scanned_least.load(Ordering::Relaxed) as u64).checked_sub(1)
    }

    /// A cost that does not fit is kept as a lower one, which is still a bound.
    pub(super) fn remember_least(&self, least: u64) {
        let least = usize::try_from(least).unwrap_or(usize::MAX);
        self.scanned_least.store(least.saturating_add(1), Ordering::Relaxed);
    }

    /// Whether routes of different length can cost the same on even ground.
    pub(crate) fn has_ties(&self) -> bool {
        let Weights { straight, diagonal } = self.weights;
        let axes = if self.is_eight_way() { 2 } else { self.moves.solid_axes() };
        axes > 1 && (diagonal == straight || Some(diagonal) == straight.checked_mul(2))
            || axes > 2 && self.corner_weight == diagonal
    }

    /// Whether some moves go between floors.
    #[inline]
    pub(crate) fn is_solid(&self) -> bool {
        self.is_solid
    }

    /// The moves, if some go between floors.
    pub(crate) fn solid(&self) -> Option<Solid> {
        Some(Solid {
            floors: self.moves.floors().filter(|_| self.is_solid)?,
            axes: self.moves.solid_axes(),
            corners: self.moves.corners(),
            weights: self.weights_by_axes(),
        })
    }

    /// Whether the kernels for whole fields have these moves.
    pub(crate) fn fills_whole_fields(&self) -> bool {
        self.connectivity.is_some() || self.is_solid
    }

    /// The weights of moves along one axis, two and three.
    #[inline]
    pub(crate) fn weights_by_axes(&self) -> [u64; 3] {
        [self.weights.straight, self.weights.diagonal, self.corner_weight]
    }

    pub(crate) fn is_eight_way(&self) -> bool {
        matches!(self.inland, Some(Connectivity::Eight(_)))
    }

    #[inline]
    fn edge(&self, pos: Pos, (down, right): Offset, cost: u64) -> Edge {
        let is_diagonal = down != 0 && right != 0;
        let weight = if is_diagonal { self.weights.diagonal } else { self.weights.straight };
        Edge { pos, price: cost.checked_mul(weight), is_diagonal, leaves_a_wall: false }
    }

    /// Passes on each legal step out of a cell, or into it, where a step costs what it does to enter its end.
    #[inline]
    pub(crate) fn entry_edges(
        &self,
        pos: Pos,
        way: Way,
        cost: impl Fn(Pos) -> Option<u64>,
        mut take: impl FnMut(Edge),
    ) {
        if self.is_solid || !self.links.is_empty() {
            self.rare_edges(pos, way, &cost, &mut take);
            if self.is_solid {
                return;
            }
        }
        let own = if way == Way::Into { cost(pos) } else { None };
        if way == Way::Into && own.is_none() {
            return;
        }
        let mut pass_on = |other: Pos, offset: Offset, others: Option<u64>| {
            if let Some(cost) = own.or(others) {
                take(Edge { leaves_a_wall: others.is_none(), ..self.edge(other, offset, cost) });
            }
        };
        if let Some(connectivity) = self.connectivity_round(pos) {
            let take = |offset, others| pass_on(pos.shifted(offset), offset, others);
            return self.each_king_move(connectivity, |offset| cost(pos.shifted(offset)), take);
        }
        self.each_offset(way, |_, toward| {
            if let Some(other) = self.moves.pass(self.shape, pos, toward, |side| cost(side).is_some()) {
                pass_on(other, toward, cost(other));
            }
        });
    }

    /// `entry_edges` for callers that are not worth a copy of it, which takes some 5 kB.
    #[inline(never)]
    pub(crate) fn shared_edges(
        &self,
        pos: Pos,
        way: Way,
        cost: &dyn Fn(Pos) -> Option<u64>,
        take: &mut dyn FnMut(Edge),
    ) {
        self.entry_edges(pos, way, cost, take);
    }

    /// The links, and all the steps if some go between floors. Out of line, to keep small the callers' loops.
    #[inline(never)]
    fn rare_edges(&self, pos: Pos, way: Way, cost: &dyn Fn(Pos) -> Option<u64>, take: &mut dyn FnMut(Edge)) {
        for exit in self.links.exits(pos).iter().filter(|exit| cost(pos).is_some() && cost(exit.to).is_some())
        {
            take(Edge { pos: exit.to, price: Some(exit.cost), is_diagonal: false, leaves_a_wall: false });
        }
        if let Some(solid) = self.solid() {
            solid.edges(pos, way, cost, take);
        }
    }

    /// Passes on each legal step out of a cell, or into it, where a `rule` judges each step.
    #[inline]
    pub(crate) fn step_edges<T>(
        &self,
        grid: Grid<T, &[T]>,
        pos: Pos,
        way: Way,
        rule: impl Fn(Step<'_, T>) -> Option<u64>,
        mut take: impl FnMut(Edge),
    ) {
        if let Some(connectivity) = self.connectivity_round(pos).filter(|_| way == Way::OutOf) {
            let from_cell = grid.cell(pos);
            return self.each_king_move(
                connectivity,
                #[inline(always)]
                |offset| {
                    let to = pos.shifted(offset);
                    rule(Step { from: pos, to, from_cell, to_cell: grid.cell(to), offset })
                },
                #[inline(always)]
                |offset, cost| {
                    if let Some(cost) = cost {
                        take(self.edge(pos.shifted(offset), offset, cost));
                    }
                },
            );
        }
        self.each_offset(way, |offset, toward| {
            let Some(other) = self.shape.step(pos, toward, self.moves.wrap()) else { return };
            let ends = if way == Way::OutOf { [pos, other] } else { [other, pos] };
            if let Some(cost) = self.cost(grid, ends, offset, &rule) {
                take(self.edge(other, offset, cost));
            }
        });
    }

    /// The connectivity, if the moves from `pos` need no check of the edges and no second look at a side.
    #[inline]
    fn connectivity_round(&self, Pos { row, col }: Pos) -> Option<Connectivity> {
        let is_inland = row > 0 && col > 0 && row + 1 < self.shape.rows && col + 1 < self.shape.cols;
        self.plain_inland.filter(|_| is_inland)
    }

    /// Passes on each offset, with the one that leads to the step's other end.
    ///
    /// Of equally good nodes the newest is expanded first, so the moves that straighten a route come last.
    #[inline]
    fn each_offset(&self, way: Way, mut take: impl FnMut(Offset, Offset)) {
        let last = self.weights.prefers_diagonals();
        for round in u8::from(!self.is_eight_way())..2 {
            for &offset @ (down, right) in self.moves.offsets() {
                if !self.is_eight_way() || ((down != 0 && right != 0) == last) == (round == 1) {
                    take(
                        offset,
                        if way == Way::OutOf { offset } else { Neighbourhood::undo(self.shape, offset) },
                    );
                }
            }
        }
    }

    /// Passes on what `ask` says of each move that the corner rule allows, in the order of `each_offset`.
    #[inline]
    fn each_king_move<V>(
        &self,
        connectivity: Connectivity,
        ask: impl Fn(Offset) -> Option<V>,
        mut take: impl FnMut(Offset, Option<V>),
    ) {
        let sides = [ask((-1, 0)), ask((0, -1)), ask((0, 1)), ask((1, 0))];
        let [up, left, right, down] = sides.each_ref().map(Option::is_some);
        // Macros, because the compiler would leave closures and loops as they are, with offsets that are no constants.
        macro_rules! straights {
            () => {
                let [up, left, right, down] = sides;
                take((-1, 0), up);
                take((0, -1), left);
                take((0, 1), right);
                take((1, 0), down);
            };
        }
        macro_rules! diagonals {
            () => {
                diagonals!((-1, -1) up left, (-1, 1) up right, (1, -1) down left, (1, 1) down right)
            };
            ($($offset:tt $one:ident $other:ident),*) => {
                if let Connectivity::Eight(corners) = connectivity {
                    $(if corners.allows($one, $other) {
                        take($offset, ask($offset));
                    })*
                }
            };
        }
        if self.weights.prefers_diagonals() {
            straights!();
            diagonals!();
        } else {
            diagonals!();
            straights!();
        }
    }

    /// The least that the rule asks for a step from these cells. It may count one that a corner forbids.
    pub(crate) fn least_in<T>(
        &self,
        grid: Grid<T, &[T]>,
        row: usize,
        cols: Range<usize>,
        rule: impl Fn(Step<'_, T>) -> Option<u64>,
    ) -> u64 {
        let shape = grid.shape();
        let mut least = u64::MAX;
        for &offset in self.moves.offsets() {
            let mut from = Pos::new(row, cols.start);
            while from.col < cols.end {
                let Some(to) = shape.step(from, offset, self.moves.wrap()) else {
                    from.col += 1;
                    continue;
                };
                // Both ends move along their rows together, until one meets an edge.
                let len = (cols.end - from.col).min(shape.cols - to.col);
                let [from_cells, to_cells] =
                    [from, to].map(|pos| &grid.as_slice()[shape.index(pos)..][..len]);
                for (along, (from_cell, to_cell)) in from_cells.iter().zip(to_cells).enumerate() {
                    let [from, to] = [from, to].map(|pos| Pos::new(pos.row, pos.col + along));
                    least =
                        least.min(rule(Step { from, to, from_cell, to_cell, offset }).unwrap_or(u64::MAX));
                }
                from.col += len;
            }
        }
        least
    }

    /// The rule's cost for a step, if the corner rule allows it too.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "it runs for every move")]
    fn cost<T>(
        &self,
        grid: Grid<T, &[T]>,
        [from, to]: [Pos; 2],
        (down, right): Offset,
        rule: &impl Fn(Step<'_, T>) -> Option<u64>,
    ) -> Option<u64> {
        let ask = |from: Pos, to: Pos, offset| {
            rule(Step { from, to, from_cell: grid.cell(from), to_cell: grid.cell(to), offset })
        };
        let is_free = |side: Pos, first_leg, second_leg| {
            ask(from, side, first_leg).is_some()
                && (!self.has_thin_walls || ask(side, to, second_leg).is_some())
        };
        let corners = self.moves.corners();
        let is_clear = down == 0
            || right == 0
            || corners == Corners::Always
            || corners.allows(
                is_free(Pos::new(to.row, from.col), (down, 0), (0, right)),
                is_free(Pos::new(from.row, to.col), (0, right), (down, 0)),
            );
        if is_clear { ask(from, to, (down, right)) } else { None }
    }
}
