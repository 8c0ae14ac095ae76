//! Of equally cheap routes, a straight one.
//!
//! Where a diagonal weighs one straight step, or two, routes of very different length cost the same. So the
//! way back is traced again over the costs that a search has found, with a preference at each tie.

use alloc::vec;
use alloc::vec::Vec;

use super::expander::{Link, Way};
use super::traits::Terrain;
use crate::engine::field::prefers_diagonals;
use crate::grid::Pos;

/// The cell before `pos` on a way that costs `cost`, and its own cost, which is lower. `way` leads back.
pub(in crate::engine) fn straightest_step(
    terrain: &dyn Terrain,
    (pos, cost): (Pos, u64),
    way: Way,
    known: &dyn Fn(Pos) -> Option<u64>,
) -> Option<(Pos, u64)> {
    let wants_diagonal = prefers_diagonals(terrain.expander().weights);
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

/// The cells from a start to `end`. `None` if the way back needs a step that costs nothing.
pub(in crate::engine) fn straighten(
    terrain: &dyn Terrain,
    starts: &[(Pos, u64)],
    mut end: (Pos, u64),
    known: &dyn Fn(Pos) -> Option<u64>,
) -> Option<Vec<Pos>> {
    let mut cells = vec![end.0];
    while let Some(before) = straightest_step(terrain, end, Way::Into, known) {
        end = before;
        cells.push(end.0);
    }
    cells.reverse();
    starts.contains(&end).then_some(cells)
}
