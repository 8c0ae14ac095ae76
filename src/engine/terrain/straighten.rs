//! Of equally cheap routes, a straight one.
//!
//! Where a diagonal weighs one straight step, or two, routes of very different length cost the same. So the
//! way back is traced again over the costs that a search has found, with a preference at each tie.

use alloc::vec;
use alloc::vec::Vec;

use super::expander::{Link, Way};
use super::traits::Terrain;
use crate::grid::Pos;

/// The cell before `pos` on a way that costs `cost`, and its own cost, which is lower. `way` leads back.
pub(crate) fn straightest_step(
    terrain: &dyn Terrain,
    pos: Pos,
    cost: u64,
    way: Way,
    known: &dyn Fn(Pos) -> Option<u64>,
) -> Option<(Pos, u64)> {
    let wants_diagonal = terrain.expander().weights.prefers_diagonals();
    let mut preferred = None;
    let mut other = None;
    terrain.links(pos, way, &mut |Link { pos, is_diagonal, price }| {
        let before = price.filter(|&price| price > 0).and_then(|price| cost.checked_sub(price));
        if let Some(before) = before.filter(|_| preferred.is_none() && known(pos) == before) {
            if is_diagonal == wants_diagonal { &mut preferred } else { &mut other }
                .get_or_insert((pos, before));
        }
    });
    preferred.or(other)
}

/// The cells from a start to `at`, which is reached for `cost`. `None` if the way back needs a step that costs nothing.
pub(crate) fn straighten(
    terrain: &dyn Terrain,
    starts: &[(Pos, u64)],
    mut at: Pos,
    mut cost: u64,
    known: &dyn Fn(Pos) -> Option<u64>,
) -> Option<Vec<Pos>> {
    let mut cells = vec![at];
    while let Some(before) = straightest_step(terrain, at, cost, Way::Into, known) {
        (at, cost) = before;
        cells.push(at);
    }
    cells.reverse();
    starts.contains(&(at, cost)).then_some(cells)
}
