//! The least cost that an estimate must allow for, found without reading the whole grid.
//!
//! Take a window round the starts and one round the goals, each `steps` moves wide, and the least cost in
//! them. A route either stays inside the two, or takes its first `steps` moves in one and its last in the
//! other. So no route that costs less than twice `steps` of the cheapest moves can be helped by anything
//! outside, and the windows need only grow as the search gets dearer. A link in one could lead anywhere.

use core::ops::Range;

use super::terrain::Terrain;
use super::trip::Trip;
use crate::grid::{Floors, Pos};

/// Once a search has come one part in this many of the way, it scans for the whole way at once.
const NEAR_SHARE: u64 = 8;

/// Floors, rows and columns. A plain grid has one floor.
#[derive(Clone)]
struct Window([Range<usize>; 3]);

impl Window {
    const EMPTY: Self = Self([0..0, 0..0, 0..0]);

    fn round(cells: &[Pos], floors: Floors) -> Self {
        let mut hull = Self::EMPTY;
        for (number, &pos) in cells.iter().enumerate() {
            for (span, at) in hull.0.iter_mut().zip(Self::place(pos, floors)) {
                *span = if number == 0 { at..at + 1 } else { span.start.min(at)..span.end.max(at + 1) };
            }
        }
        hull
    }

    #[inline]
    fn place(pos: Pos, floors: Floors) -> [usize; 3] {
        if floors == Floors::NONE {
            [0, pos.row, pos.col]
        } else {
            <(_, _, _)>::from(floors.unstack(pos)).into()
        }
    }

    fn area(&self) -> usize {
        self.0.iter().map(Range::len).product()
    }

    /// The lesser of `least` and the least cost in the window, outside of `inner`, which it holds.
    fn least_outside_of(mut self, inner: &Self, terrain: Terrain<'_>, mut least: u64) -> u64 {
        if inner.area() == 0 {
            return self.least_cost(terrain, least);
        }
        for (axis, inner) in inner.0.iter().enumerate() {
            let outer = self.0[axis].clone();
            for side in [outer.start..inner.start, inner.end..outer.end] {
                self.0[axis] = side;
                least = self.least_cost(terrain, least);
            }
            self.0[axis] = inner.clone();
        }
        least
    }

    /// The lesser of `least` and the least cost in the window.
    fn least_cost(&self, terrain: Terrain<'_>, mut least: u64) -> u64 {
        let [floors, rows, cols] = &self.0;
        let pitch = terrain.expander.moves.floors().map_or(0, Floors::pitch);
        for floor in floors.clone() {
            let mut rows = floor * pitch + rows.start..floor * pitch + rows.end;
            while !rows.is_empty() && !cols.is_empty() && least > 0 {
                if least == 1 {
                    least = u64::from(!terrain.cheapest().has_free_step(rows, cols.clone()));
                    break;
                }
                least = least.min(terrain.cheapest().least_in(rows.start, cols.clone()));
                rows.start += 1;
            }
        }
        least
    }
}

/// The least cost on the whole grid. It is scanned for once, unless it was promised.
#[inline]
pub(crate) fn least_of_all(terrain: Terrain<'_>) -> u64 {
    terrain.expander.known_least().unwrap_or_else(|| scan_all(terrain, u64::MAX))
}

/// `least` is a cost that is known to be on the grid, or `u64::MAX`.
#[cold]
fn scan_all(terrain: Terrain<'_>, least: u64) -> u64 {
    let shape = terrain.expander.shape;
    let least = Window([0..1, 0..shape.rows, 0..shape.cols]).least_cost(terrain, least);
    terrain.expander.remember_least(least);
    least
}

pub(crate) struct LeastCost<'a> {
    terrain: Terrain<'a>,
    /// Round the starts and round the goals, and what has been scanned of each.
    ends: [Window; 2],
    scanned: [Window; 2],
    /// What the cheapest start has paid.
    paid: u64,
    least: u64,
    /// Routes that cost this much or less gain nothing from cells that have not been scanned.
    holds_up_to: u64,
    has_widened: bool,
}

impl<'a> LeastCost<'a> {
    /// It takes the policy's own figure for the whole grid if that is `good_enough`, and else looks for itself.
    pub(crate) fn new(terrain: Terrain<'a>, trip: Trip<'_>, good_enough: u64) -> Self {
        let floors = trip.moves.floors().unwrap_or(Floors::NONE);
        let mut found = Self {
            terrain,
            ends: [Window::round(trip.starts, floors), Window::round(trip.goals, floors)],
            scanned: [Window::EMPTY; 2],
            paid: trip.paid.iter().copied().min().unwrap_or(0),
            least: u64::MAX,
            holds_up_to: u64::MAX,
            has_widened: false,
        };
        match terrain.expander.known_least() {
            Some(least) if least >= good_enough => found.least = least,
            _ => found.scan(2),
        }
        found
    }

    /// Takes the policy's own figure for the whole grid, if it has one.
    pub(crate) fn take_known(&mut self) {
        if let Some(least) = self.terrain.expander.known_least() {
            self.least = least;
            self.holds_up_to = u64::MAX;
        }
    }

    #[inline]
    pub(crate) fn least(&self) -> u64 {
        self.least
    }

    /// Whether `least` holds whatever a route costs.
    #[inline]
    pub(crate) fn is_final(&self) -> bool {
        self.holds_up_to == u64::MAX
    }

    /// Whether `least`, as it stands, holds for routes of up to `cost`. If not, it has been lowered.
    #[inline]
    pub(crate) fn holds_for(&mut self, cost: u64) -> bool {
        cost <= self.holds_up_to || self.widen(cost)
    }

    /// As `holds_for`, as far as a node needs that has `cost`, and with its estimate `total`.
    ///
    /// While the goals are far, it is enough that the window round the starts alone holds every way as cheap as
    /// the node's. So a search that is shut in, or cut short, reads only what is near.
    #[inline]
    pub(crate) fn holds_on_the_way(&mut self, cost: u64, total: u64) -> bool {
        total <= self.holds_up_to || {
            let near = cost.saturating_add(cost - self.paid).saturating_add(1);
            near <= self.holds_up_to || self.widen_on_the_way(near, total)
        }
    }

    #[cold]
    fn widen_on_the_way(&mut self, near: u64, total: u64) -> bool {
        if (near - self.paid) < (total - self.paid) / NEAR_SHARE {
            self.scan_for(near, |steps| steps)
        } else {
            self.widen(total)
        }
    }

    #[cold]
    fn widen(&mut self, cost: u64) -> bool {
        // Once may be all that is asked. A search that comes back keeps getting dearer, so it gets more to spare.
        let has_widened = core::mem::replace(&mut self.has_widened, true);
        self.scan_for(cost, |steps| if has_widened { steps } else { steps / 8 + 2 })
    }

    /// Scans what routes of up to `cost` need, and some `spare` steps. Tells whether `least` still holds.
    fn scan_for(&mut self, cost: u64, spare: impl Fn(u64) -> u64) -> bool {
        let before = self.least;
        let steps = (cost - self.paid) / self.cheapest_move().max(1) / 2 + 1;
        self.scan(steps.saturating_add(spare(steps)).try_into().unwrap_or(usize::MAX));
        self.least == before
    }

    fn cheapest_move(&self) -> u64 {
        self.least.saturating_mul(self.terrain.expander.heuristic.octile.per_long)
    }

    fn scan(&mut self, steps: usize) {
        let expander = self.terrain.expander;
        let floors = expander.moves.floors().unwrap_or(Floors::NONE);
        let shape = expander.moves.floors().map_or(expander.shape, Floors::each);
        let floor_count = floors.count().max(1);
        let wrap = expander.moves.wrap();
        let margin = steps.saturating_mul(expander.heuristic.reach);
        let grow = |cells: &Range<usize>, size: usize, wraps: bool| {
            let grown = cells.start.saturating_sub(margin)..cells.end.saturating_add(margin).min(size);
            if wraps && (grown.start == 0 || grown.end == size) { 0..size } else { grown }
        };
        let windows = self.ends.each_ref().map(|Window([floors, rows, cols])| {
            Window([
                if expander.is_solid() { grow(floors, floor_count, false) } else { floors.clone() },
                grow(rows, shape.rows, wrap.joins_top_to_bottom()),
                grow(cols, shape.cols, wrap.joins_left_to_right()),
            ])
        });
        let is_near = |pos: Pos| {
            let place = Window::place(pos, floors);
            windows.iter().any(|window| window.0.iter().zip(place).all(|(span, at)| span.contains(&at)))
        };
        if windows[0].area().saturating_add(windows[1].area()) >= floor_count * shape.len()
            || expander.links.iter().any(|(end, _)| is_near(end))
        {
            self.least = expander.scanned_least().unwrap_or_else(|| scan_all(self.terrain, self.least));
            self.holds_up_to = u64::MAX;
            return;
        }
        for (window, scanned) in windows.iter().zip(&self.scanned) {
            self.least = window.clone().least_outside_of(scanned, self.terrain, self.least);
        }
        self.scanned = windows;
        self.holds_up_to = match self.cheapest_move() {
            // The estimate is 0 then, and nothing can be less.
            0 => u64::MAX,
            cheapest => cheapest.saturating_mul(steps as u64).saturating_mul(2).saturating_add(self.paid),
        };
    }
}
